"""Each dialect against the loopback server; OpenAI's and Anthropic's also against the types of their own SDKs."""

import typing

import pytest

from mqmkit.core.marking import Usage
from mqmkit.markers.llm.providers import PROVIDERS
from tests.llm_server import Reply, issue, marks
from tests.markers.llm.helpers import mark

TARGET = "20 Tabletten nehmen."


@pytest.mark.parametrize(
    ("provider", "path", "cached"),
    [
        ("compatible", "/v1/chat/completions", 800),
        ("openai", "/v1/chat/completions", 800),
        ("azure", "/openai/v1/chat/completions", 800),
        ("gemini", "/v1beta/openai/chat/completions", 800),
        ("anthropic", "/v1/messages", 800),
        ("ollama", "/api/chat", 0),
    ],
)
def test_each_provider_marks_and_counts(provider, path, cached, serve):
    server = serve(marks({TARGET: [issue("20")]}))
    [outcome] = mark(server, TARGET, provider=provider, base_url=server.root)
    assert server.requests[0].path == path
    assert [finding.span for finding in outcome.findings] == [(0, 2)]
    assert outcome.usage == Usage(1, 1000, cached, 50)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("finish", ["length", "refusal", "content_filter"])
def test_a_reply_that_did_not_end_well_fails_even_if_it_parses(provider, finish, serve):
    server = serve(lambda _: Reply({"segments": [{"id": 1, "issues": []}]}, finish))
    [outcome] = mark(server, TARGET, provider=provider)
    assert outcome.failure
    assert outcome.usage.output_tokens == 50


def body(serve, **options):
    server = serve()
    mark(server, TARGET, **options)
    return server.requests[0].body


def test_the_quirks(serve):
    reasoning = body(serve, model="o3")
    assert reasoning["store"] is False
    assert not {"temperature", "max_tokens"} & reasoning.keys()
    assert "temperature" in body(serve, model="gpt-4.1")
    assert "prompt_cache_options" not in body(serve, model="gpt-5.5")
    assert body(serve, model="gpt-6-sol")["messages"][0]["content"][0]["prompt_cache_breakpoint"]
    assert "store" not in body(serve, provider="gemini")
    assert "temperature" not in body(serve, provider="anthropic")
    ollama = body(serve, provider="ollama")
    assert (ollama["truncate"], ollama["options"]["num_ctx"]) == (False, 8192)


def test_ollamas_context_grows_with_the_text(serve):
    server = serve()
    mark(server, "Wort " * 9000, provider="ollama")
    options = server.requests[0].body["options"]
    assert options["num_ctx"] > 9000 + options["num_predict"]


def fits(value, kind):
    """Whether JSON has only the fields, and all the required ones, of an SDK's parameter type."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, type) and hasattr(kind, "__total__"):
        hints = typing.get_type_hints(kind, include_extras=True)
        required = {name for name, hint in hints.items() if typing.get_origin(hint) is typing.Required}
        known = isinstance(value, dict) and required <= value.keys() <= hints.keys()
        return known and all(fits(value[name], hints[name]) for name in value)
    if origin is typing.Literal:
        return value in arguments
    if origin in (typing.Required, typing.Annotated):
        return fits(value, arguments[0])
    if origin is typing.Union:
        return any(fits(value, each) for each in arguments)
    if origin and isinstance(value, list):
        return all(fits(each, arguments[0]) for each in value)
    return isinstance(value, origin or kind)


@pytest.mark.parametrize("options", [{"model": "gpt-4.1"}, {"model": "gpt-6-sol"}, {"provider": "azure"}, {}])
def test_the_body_is_one_that_openais_sdk_knows(options, serve):
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming as Parameters

    sent = body(serve, **options)
    assert fits(sent, Parameters)
    assert not fits(sent | {"response_format": {"type": "json_schema", "schema": {}}}, Parameters)


def test_the_request_is_the_one_that_anthropics_sdk_sends(serve, monkeypatch):
    import anthropic
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming as Parameters

    monkeypatch.setenv("MINE", "secret")
    server = serve()
    mark(server, TARGET, provider="anthropic", api_key_env="MINE")
    with anthropic.Anthropic(api_key="secret", base_url=server.root, max_retries=0) as sdk:
        message = sdk.messages.create(**server.requests[0].body)
    ours, theirs = server.requests
    assert fits(ours.body, Parameters)
    assert (ours.path, ours.body) == (theirs.path, theirs.body)
    assert ours.headers["authorization"] == theirs.headers["authorization"]
    assert ours.headers["anthropic-version"] <= theirs.headers["anthropic-version"]  # a date; ours is pinned
    assert message.usage.cache_read_input_tokens == 800
