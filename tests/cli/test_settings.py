import pytest

from tests.building import mqmkit
from tests.llm_server import LlmServer


def repository(tmp_path, text):
    (tmp_path / ".git").mkdir()
    (tmp_path / "mqmkit.toml").write_text(text, encoding="utf-8")


def test_options_and_paths_come_from_the_repository(bad, tmp_path, monkeypatch):
    repository(tmp_path, 'paths = ["bad.jsonl"]\nmarker = "rules"\nthreshold = 100\n')
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    assert mqmkit("check").exit_code == 0
    assert mqmkit("check", "--threshold", "50").exit_code == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('base-url = "http://127.0.0.1:1"', "cannot be set here"),
        ('api_key_env = "SECRET"', "cannot be set here"),
        ('provider = "ollama"', "cannot be set here"),
        ('db = "x.db"', "cannot be set here"),
        ('glossary = "../secrets.csv"', "outside"),
        ('glossary = "a://../../secrets.csv"', "outside"),
        ('glossary = ["../secrets.csv", "://"]', "outside"),
        ('marker = "llm"\nmodel = "fake"', "only you can say where"),
        ('threshold = "high"', "threshold"),
        ("treshold = 5", "no setting"),
        ("marker = rules", "not TOML"),
    ],
)
def test_what_a_repository_may_not_say(good, tmp_path, line, message):
    repository(tmp_path, line)
    result = mqmkit("check", good)
    assert (result.exit_code, message in result.stderr, "mqmkit.toml" in result.stderr) == (2, True, True)


def test_a_repositorys_marker_never_turns_a_recalculation_into_a_run(bad, tmp_path):
    mqmkit("import", bad, "--name", "p")
    repository(tmp_path, 'marker = "rules"\nprofile = "wmt"')
    assert "only recalculated" in mqmkit("run", "p").stderr
    assert "profile:core" in mqmkit("score", "p").stdout


def test_a_key_stays_with_the_endpoint_that_it_was_named_for(good, own_home, monkeypatch):
    monkeypatch.setenv("MY_KEY", "secret-1234")
    with LlmServer() as mine, LlmServer() as other:
        settings = f'model = "fake"\nbase-url = "{mine.url}"\napi-key-env = "MY_KEY"'
        (own_home / "settings.toml").write_text(settings, encoding="utf-8")
        mqmkit("import", good, "--name", "p", "--marker", "llm", "--no-cache")
        mqmkit("run", "p", "--base-url", other.url)
        mqmkit("check", good, "--marker", "llm", "--base-url", other.url)
    assert [request.headers["authorization"] for request in mine.requests] == ["Bearer secret-1234"]
    assert ["secret" in str(request.headers) for request in other.requests] == [False, False]
    assert not any(b"secret-1234" in path.read_bytes() for path in own_home.iterdir())


def test_a_repositorys_pattern_follows_no_link_out_of_it(bad, tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    repository(inner, 'paths = "*.jsonl"')
    try:
        (inner / "de.jsonl").symlink_to(bad)
    except OSError:
        pytest.skip("this account may not make links")
    monkeypatch.chdir(inner)
    result = mqmkit("check", "--marker", "rules")
    assert (result.exit_code, "outside" in result.stderr, result.stdout) == (2, True, "")
