"""Where a project's changes were made."""

from collections.abc import Iterable

from mqmkit.store import history
from mqmkit.store.database import Store
from mqmkit.store.history import Change


def places_of(store: Store, changes: Iterable[Change]) -> dict[int, tuple[str, int]]:
    """The layer and position of each change that touched just one rating, by the change's id."""
    with store.read() as db:
        return {
            change.id: (layer, positions[0])
            for change in changes
            if change.ratings == 1
            for layer, positions in history.touched_by(db, change.id).items()
        }
