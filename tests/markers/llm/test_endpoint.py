"""Choosing an endpoint sends nothing: the providers' real hosts appear here only as strings."""

import pytest

from mqmkit.core.errors import InputError
from mqmkit.core.marking import MarkOptions
from mqmkit.markers.base import RunStopped
from mqmkit.markers.llm.endpoint import choose_endpoint
from tests.llm_server import Reply, error, issue, marks
from tests.markers.llm.helpers import Cache, mark

KEY = "sk-test-0123456789abcdef"
CHAT = "/chat/completions"


def chosen(model="m", notify=print, **options):
    return choose_endpoint(MarkOptions(model=model, **options), notify)


@pytest.mark.parametrize(
    ("options", "provider", "url", "variable"),
    [
        ({"model": "gpt-5-mini"}, "openai", "https://api.openai.com/v1" + CHAT, "OPENAI_API_KEY"),
        ({"model": "o3"}, "openai", "https://api.openai.com/v1" + CHAT, "OPENAI_API_KEY"),
        ({"model": "claude-haiku-4-5"}, "anthropic", "https://api.anthropic.com/v1/messages", "ANTHROPIC_API_KEY"),
        (
            {"model": "gemini-2.5-flash"},
            "gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai" + CHAT,
            "GEMINI_API_KEY",
        ),
        (
            {"base_url": "https://API.anthropic.com/v1/"},
            "anthropic",
            "https://API.anthropic.com/v1/messages",
            "ANTHROPIC_API_KEY",
        ),
        (
            {"base_url": "https://acme.openai.azure.com/", "model": "gpt-4o"},
            "azure",
            "https://acme.openai.azure.com/openai/v1" + CHAT,
            "AZURE_OPENAI_API_KEY",
        ),
        (
            {"base_url": f"https://acme.openai.azure.com/openai/deployments/d{CHAT}?api-version=2024-10-21"},
            "azure",
            f"https://acme.openai.azure.com/openai/deployments/d{CHAT}?api-version=2024-10-21",
            "AZURE_OPENAI_API_KEY",
        ),
        ({"provider": "Ollama"}, "ollama", "http://127.0.0.1:11434/api/chat", None),
        ({"base_url": "http://localhost:11434/v1"}, "ollama", "http://localhost:11434/api/chat", None),
        ({"base_url": "http://localhost:8080"}, "compatible", "http://localhost:8080/v1" + CHAT, None),
        ({"base_url": "http://api.openai.com/v1"}, "openai", "http://api.openai.com/v1" + CHAT, None),
        ({"base_url": "https://api.openai.com.test/v1"}, "compatible", "https://api.openai.com.test/v1" + CHAT, None),
        ({"base_url": "https://a.test/v1", "model": "gpt-5"}, "openai", "https://a.test/v1" + CHAT, None),
        ({"base_url": "https://a.test", "provider": "anthropic"}, "anthropic", "https://a.test/v1/messages", None),
        ({"base_url": "https://a.test/x", "api_key_env": "MINE"}, "compatible", "https://a.test/x" + CHAT, "MINE"),
    ],
)
def test_the_endpoint_and_its_key(options, provider, url, variable):
    endpoint = chosen(**options)
    assert (endpoint.provider.name, endpoint.url, next(iter(endpoint.key_variables), None)) == (provider, url, variable)


@pytest.mark.parametrize(
    "model", ["llama3", "gpt-oss-20b", "gpt-4o:latest", "openai/gpt-5", "o1x", "gpt4all", "gemma3"]
)
def test_a_model_that_anyone_may_serve_names_no_endpoint(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(InputError, match="--base-url"):
        chosen(model)


def test_a_gateway_in_the_environment_is_not_bypassed_and_gets_no_key(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.test/v1")
    monkeypatch.setenv("OLLAMA_HOST", "0.0.0.0")
    notes = []
    endpoint = chosen("gpt-5", notes.append)
    assert (endpoint.host, endpoint.key_variables) == ("gateway.test", ())
    assert "OPENAI_BASE_URL" in notes[0]
    assert chosen(provider="ollama").url == "http://127.0.0.1:11434/api/chat"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": None}, "--model"),
        ({"provider": "nobody"}, "no provider"),
        ({"provider": "azure", "base_url": None}, "--base-url"),
        ({"base_url": "localhost:8080"}, "not a URL"),
        ({"base_url": "http://localhost:port"}, "not a URL"),
        ({"base_url": f"https://me:{KEY}@a.test/v1"}, "--api-key-env"),
        ({"base_url": f"https://a.test/v1?key={KEY}"}, "--api-key-env"),
        ({"base_url": f"https://a.test/v1?{KEY}"}, "--api-key-env"),
        ({"api_key_env": KEY}, "not the key"),
        ({"api_key_env": "AIzaSyLooksLikeAName"}, "not the key"),
    ],
)
def test_bad_options_are_refused_without_repeating_a_secret(options, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        chosen(**{"base_url": "http://127.0.0.1:1"} | options)
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize("provider", [None, "openai", "azure", "gemini", "anthropic", "ollama"])
def test_no_key_of_the_environment_reaches_another_server(provider, serve, monkeypatch):
    for name in (
        "OPENAI_API_KEY",
        "AZURE_OPENAI_API_KEY",
        "GEMINI_API_KEY",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
    ):
        monkeypatch.setenv(name, KEY)
    server = serve()
    mark(server, "Gut.", provider=provider)
    assert KEY not in repr(server.requests[0])


@pytest.mark.parametrize(
    ("provider", "header", "value"),
    [
        (None, "authorization", f"Bearer {KEY}"),
        ("azure", "api-key", KEY),
        ("anthropic", "authorization", f"Bearer {KEY}"),
    ],
)
def test_a_named_key_is_sent(provider, header, value, serve, monkeypatch):
    monkeypatch.setenv("MINE", KEY + "\n")
    server = serve()
    mark(server, "Gut.", provider=provider, api_key_env="MINE")
    assert server.requests[0].headers[header] == value


def test_a_missing_key_stops_before_anything_is_sent(serve):
    server = serve()
    with pytest.raises(RunStopped, match="set the environment variable NOT_SET"):
        mark(server, "Gut.", api_key_env="NOT_SET")
    assert not server.requests


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve()
    with pytest.raises(RunStopped, match="redirects"):
        mark(serve(lambda _: Reply(status=307, headers={"location": elsewhere.url + CHAT})), "Gut.")
    assert not elsewhere.requests


def test_a_local_server_is_not_reached_through_a_proxy(serve, monkeypatch):
    proxy, server = serve(), serve()
    for name, value in {"http_proxy": proxy.root, "no_proxy": ""}.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setenv(name.upper(), value)
    mark(server, "Gut.")
    assert (len(proxy.requests), len(server.requests)) == (0, 1)


@pytest.mark.parametrize(
    "script",
    [
        lambda _: error(401, f"Incorrect key {KEY}, or sk-test-01*******cdef"),
        lambda _: error(400, "x" * 225 + KEY),
        lambda _: Reply(body=f"<p>{KEY}</p>"),
        lambda _: f"Your key is {KEY}",
        marks({"Gut.": [issue("Gut", reason=KEY)]}),
    ],
)
def test_an_echoed_key_is_never_kept(script, serve, monkeypatch):
    monkeypatch.setenv("MINE", KEY)
    cache = Cache()
    try:
        result = mark(serve(script), "Gut.", api_key_env="MINE", replies=cache)
    except RunStopped as stop:
        result = stop
    assert "[key]" in repr(result)
    assert "sk-test" not in repr((result, cache))
