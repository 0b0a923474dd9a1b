import pytest

import mqmkit
from tests.building import mark, project_of, reviewed, translation


@pytest.mark.filterwarnings("ignore::mqmkit.MqmkitWarning")
def test_both_reports_are_downloaded_with_the_projects_score(store, client, tmp_path):
    project = project_of(store, [translation("s", "t", reviewed(mark()), words=25)])
    address = f"/api/projects/{project.id}/download?format="
    (path := tmp_path / "x.xlsx").write_bytes(client.get(address + "xlsx").content)
    assert mqmkit.score(path).systems[0].raw_score == 80
    page = client.get(address + "html")
    assert "80.00" in page.text
    assert page.headers["content-disposition"].startswith("attachment")
