"""What the results of all analyses share."""

from typing import Any

import msgspec


class Basis(msgspec.Struct, frozen=True):
    """What an analysis looked at."""

    signature: str
    layers: tuple[str, ...]
    ignored_layers: tuple[str, ...] = ()
    excluded_types: tuple[str, ...] = ()


class Result(msgspec.Struct, frozen=True):
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dict(msgspec.json.decode(msgspec.json.encode(self)))


def share(part: float, whole: float | None) -> float | None:
    return part / whole if whole else None
