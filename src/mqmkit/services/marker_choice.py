"""The markers that a browser may choose. It names an endpoint of this machine, and never gives an address or a key."""

import os
from dataclasses import dataclass, field
from typing import Any, ClassVar

from msgspec.structs import replace

from mqmkit.core.errors import InputError
from mqmkit.core.marking import MarkOptions
from mqmkit.core.model import Mode, Record
from mqmkit.markers import table
from mqmkit.services.settings import user_settings

SETTINGS = "settings"
_OF_AN_ENDPOINT = ("provider", "base_url", "api_key_env", "model")
_TITLES = {
    "auto": "the built-in markers",
    "rules": "the rules",
    "offline": "the offline marker",
    "memory": "the reviewers' earlier marks",
}


@dataclass(frozen=True)
class MarkerChoice:
    markers: list[str] = field(default_factory=lambda: ["auto"])
    endpoint: str | None = None  # for llm: the id of one of `endpoints`; None for the first
    model: str | None = None
    threshold: float | None = None
    style_notes: str = ""

    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}


class LlmEndpoint(Record, frozen=True):
    id: str
    host: str
    model: str  # the one that the settings name, if any


def endpoints() -> list[LlmEndpoint]:
    """The one in the user's settings, then each provider whose key is in the environment."""
    found = []
    for name, options in _configured().items():
        host = host_of(MarkOptions(**{"model": "any", **options}))
        found.append(LlmEndpoint(name, host, options.get("model", "")))
    return found


def _configured() -> dict[str, dict[str, Any]]:
    from mqmkit.markers.llm.providers import PROVIDERS

    own = {name: value for name, value in user_settings().items() if name in _OF_AN_ENDPOINT}
    keyed = {
        name: {"provider": name}
        for name, provider in PROVIDERS.items()
        if provider.url and any(os.environ.get(variable, "").strip() for variable in provider.key_variables)
    }
    return ({SETTINGS: own} if own.keys() - {"api_key_env"} else {}) | keyed


def host_of(marker: MarkOptions) -> str:
    """Where an LLM marker sends the text. Raises for options that it would refuse."""
    from mqmkit.markers.llm.endpoint import choose_endpoint

    return choose_endpoint(marker, lambda message: None).host


def marker_from(choice: MarkerChoice, mode: Mode, assigned: MarkOptions | None = None) -> MarkOptions:
    """What the page does not offer, such as disabled rules, is kept from the `assigned` one."""
    from mqmkit.services.marking import marker_for

    if not (names := table.expanded(choice.markers, mode)):
        raise InputError("no marker was chosen; choose one")
    if choice.threshold is not None and not 0 <= choice.threshold <= 100:
        raise InputError("the threshold is a percentage; give 0 to 100")
    options: Any = {name: value for name, value in user_settings().items() if name not in _OF_AN_ENDPOINT}
    marker = marker_for(options, assigned or MarkOptions())
    assert marker is not None
    endpoint = dict.fromkeys(_OF_AN_ENDPOINT) | (_endpoint(choice) if "llm" in names else {})
    markers = tuple(name.lower() for name in choice.markers)
    return replace(marker, markers=markers, threshold=choice.threshold, style_notes=choice.style_notes, **endpoint)


def _endpoint(choice: MarkerChoice) -> dict[str, Any]:
    configured = _configured()
    if not (options := configured.get(choice.endpoint or next(iter(configured), ""))):
        raise InputError("this machine has no such LLM endpoint; name one in settings.toml, or set a provider's key")
    model = (choice.model or "").strip() or options.get("model")
    if not model:
        raise InputError("an LLM marker needs a model; give its name")
    # Where the settings name the endpoint only through their model, another model could send the text elsewhere.
    chosen: dict[str, Any] = options | {"model": model}
    if host_of(MarkOptions(**chosen)) != (host := host_of(MarkOptions(**(chosen | options)))):
        raise InputError(f"{host} does not serve the model {model!r}; check its name")
    return chosen


def described(marker: MarkOptions) -> str:
    """As it reads in a sentence: `the rules and gpt-5`."""
    return " and ".join(_TITLES.get(name, marker.model or name) for name in marker.markers)
