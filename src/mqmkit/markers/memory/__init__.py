"""The review memory as a marker: it proposes again what people marked."""

from collections.abc import Sequence

from mqmkit.markers.base import Item, Marker, Outcome, Setup


class MemoryMarker(Marker):
    name = "memory"

    def __init__(self, setup: Setup) -> None:
        self._memory = setup.memory

    def mark(self, items: Sequence[Item]) -> list[Outcome]:
        return [Outcome(self._memory.proposals(item.translation) if self._memory else ()) for item in items]


def create(setup: Setup) -> Marker:
    return MemoryMarker(setup)
