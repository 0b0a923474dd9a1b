from playwright.sync_api import expect

from mqmkit.services.workspace import project_named
from tests.building import jsonl, mqmkit, stored
from tests.campaigns import error
from tests.services.test_project_files import save


def test_a_persons_file_goes_out_and_comes_back(page, axe, store, tmp_path):
    db = ("--db", store.location)
    line = {"source": "Open the lid.", "target": "Öffnet den Deckel.", "ratings": [{"layer": "ann", "issues": []}]}
    mqmkit("import", jsonl(tmp_path / "p.jsonl", line), *db)
    project = project_named(store, "p")
    page.goto(f"/projects/{project.id}/downloads")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the work of ann").click()
    mqmkit("import", download.value.path(), "--name", "away", *db)
    save(store, "away", 1, error())
    mqmkit("convert", "away", "-o", tmp_path / "back.mqm", *db)
    page.get_by_label("Project files that came back").set_input_files(tmp_path / "back.mqm")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("#merged")).to_have_text("back.mqm: 1 taken into ann, 0 already there.", timeout=30_000)
    assert stored(store, project)[0].rating("ann").penalty == 5
    axe(page)
