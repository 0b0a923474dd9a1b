"""The LLM marker: the user's own model finds the errors, and mqmkit places and prices them."""

from mqmkit.markers.base import Marker, Setup
from mqmkit.markers.llm.marker import LlmMarker


def create(setup: Setup) -> Marker:
    """Refuses bad options, such as a URL that holds a key. It reads no key and sends nothing."""
    return LlmMarker(setup)
