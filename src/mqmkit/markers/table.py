"""The markers, by name."""

from collections.abc import Iterable
from importlib import import_module

from mqmkit.core.errors import InputError
from mqmkit.core.model import Mode
from mqmkit.markers.base import Marker, Setup

LOCAL = ("rules", "offline", "memory")  # what `auto` means
MARKERS = (*LOCAL, "llm")  # each is a module here with `create(setup)`


def expanded(names: Iterable[str], mode: Mode) -> tuple[str, ...]:
    chosen = {own for name in names for own in (LOCAL if name.lower() == "auto" else [name.lower()])}
    if unknown := sorted(chosen - set(MARKERS)):
        raise InputError(f"there is no marker {unknown[0]!r}; --marker takes auto, {', '.join(MARKERS)}")
    if mode == "classic" and chosen != {"llm"}:
        raise InputError("in classic mode only an LLM can give the score; use --marker llm and no other")
    return tuple(name for name in MARKERS if name in chosen)


def create(name: str, setup: Setup) -> Marker:
    marker: Marker = import_module(f"mqmkit.markers.{name}").create(setup)
    return marker
