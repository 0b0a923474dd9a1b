"""What the tests of the pages share."""

from tests.building import until


def marked(type="Mistranslation", severity="major", start=0, end=2, **rating):
    issue = {"type": type, "severity": severity, "start": start, "end": end}
    return [{"layer": "main", "state": "reviewed", "issues": [issue], **rating}]


CLEAN = [{"layer": "main", "state": "reviewed"}]
TABLETS = {"source": "Take 2 tablets with a glass of cold water daily.", "target": "20 Tabletten täglich einnehmen."}
DOOR = {"source": "Close the door before you leave the room at night.", "target": "Schließen Sie nachts die Tür."}
REVIEWED = [{**TABLETS, "ratings": marked()}, {**DOOR, "ratings": CLEAN}]  # 5 points in 20 words


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def newest_run(client, project_id):
    return {"state": "running", "totals": {}} | ok(client.get(f"/api/projects/{project_id}/quality"))["runs"][0]


def ended_run(client, project_id):
    return until(lambda: (run := newest_run(client, project_id))["state"] != "running" and run)


def score(client, project_id):
    return ok(client.get(f"/api/projects/{project_id}/scorecard"))["systems"][0]["raw_score"]


def name_endpoint(home, server):
    (home / "settings.toml").write_text(f'model = "fake"\nbase-url = "{server.url}"\nconcurrency = 1', encoding="utf-8")
