from contextlib import ExitStack

import pytest
from tenacity import wait_none

from mqmkit.markers.llm import client
from tests.llm_server import LlmServer


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *script, **settings: stack.enter_context(LlmServer(*script, **settings))


@pytest.fixture(autouse=True)
def no_back_off(monkeypatch):
    monkeypatch.setattr(client, "BACK_OFF", wait_none())


@pytest.fixture(autouse=True)
def no_ambient_endpoint(monkeypatch):
    for name in ("OLLAMA_HOST", "AZURE_OPENAI_ENDPOINT"):
        monkeypatch.delenv(name, raising=False)
