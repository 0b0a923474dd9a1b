"""The LLM marker: the user's own model finds the errors, and mqmkit places and prices them."""

from mqmkit.core.errors import InputError
from mqmkit.core.marking import MarkOptions
from mqmkit.markers.base import Marker, Setup
from mqmkit.markers.llm.endpoint import choose_endpoint
from mqmkit.markers.llm.marker import LlmMarker

LIMITS = {"batch_size": 100, "concurrency": 512, "samples": 50}


def create(setup: Setup) -> Marker:
    """It reads no key and sends nothing until it has to ask."""
    check_options(setup.options)
    return LlmMarker(setup)


def check_options(options: MarkOptions) -> None:
    """Call this before options are stored: among other things it refuses a key that stands in them."""
    choose_endpoint(options, lambda note: None)
    for name, limit in LIMITS.items():
        value = getattr(options, name)
        if value is not None and not 1 <= value <= limit:
            raise InputError(f"--{name.replace('_', '-')} is {value}; give a number from 1 to {limit}")
    for name in ("timeout", "token_budget"):
        value = getattr(options, name)
        if value is not None and not value > 0:
            raise InputError(f"--{name.replace('_', '-')} is {value:g}; give a number above 0")
