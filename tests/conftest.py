"""Fixtures for all tests. No test touches the user's own workspace, settings or keys."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts background jobs with Ctrl-C ignored, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With MQMKIT_NO_SKIPS set, as in CI, a test that would skip fails."""
    report = yield
    if report.skipped and os.environ.get("MQMKIT_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"nothing may skip here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MQMKIT_HOME", str(home))
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL", "_AUTH_TOKEN")) or name == "MQMKIT_DB":
            monkeypatch.delenv(name)
    return home


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("MQMKIT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set MQMKIT_DATA to the folder of public test data (docs/development.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def encoder():
    """Skips where the offline marker's encoder can be neither found nor downloaded."""
    from mqmkit.core.profile_xml import shipped
    from mqmkit.markers import offline
    from mqmkit.markers.base import RunIncomplete, Setup

    try:
        offline.create(Setup(shipped("core"))).close()
    except RunIncomplete as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def postgres():
    from tests.postgresql import Postgres, binaries

    if not binaries():
        pytest.skip("install the PostgreSQL server (initdb and pg_ctl)")
    with Postgres() as server:
        yield server


@pytest.fixture
def database():
    return "sqlite"


def pytest_generate_tests(metafunc):
    """The tests of the store and of the services run on both databases."""
    if "database" in metafunc.fixturenames and {"store", "services"} & set(metafunc.definition.path.parts[-3:-1]):
        metafunc.parametrize("database", ["sqlite", "postgresql"])


@pytest.fixture
def store(database, own_home, request, monkeypatch):
    """The default workspace of the test, so that commands see it too."""
    from mqmkit.store.database import Store

    url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else None
    if url:
        monkeypatch.setenv("MQMKIT_DB", url)
    with Store(url, durable=False) as opened:
        yield opened
