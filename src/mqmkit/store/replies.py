"""The cache of LLM replies. Each belongs to the projects that used it, and goes with the last of them."""

import math

from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError

from mqmkit.store import projects
from mqmkit.store.database import Store
from mqmkit.store.tables import replies


def cache_owner(store: Store) -> int:
    """The hidden project that owns the replies of a store that is nothing but a cache."""
    with store.write() as db:
        hidden = projects.hidden_since(db, math.inf)
        return hidden[0] if hidden else projects.create_hidden(db, projects.DEFAULT_CLIENT, "mqm")


class Replies:
    def __init__(self, store: Store, project_id: int) -> None:
        self._store, self._project_id = store, project_id

    def get(self, key: str) -> str | None:
        """A key covers the whole prompt, so another project's reply tells nothing that this one did not send."""
        with self._store.read() as db:
            rows = db.execute(select(replies.c.project_id, replies.c.reply).where(replies.c.key == key))
            found: dict[int, str] = dict(rows.all())
        if found and self._project_id not in found:
            self.put(key, reply := next(iter(found.values())))
            return reply
        return found.get(self._project_id)

    def put(self, key: str, reply: str) -> None:
        try:
            with self._store.write() as db:
                db.execute(insert(replies), {"project_id": self._project_id, "key": key, "reply": reply})
        except IntegrityError:
            return  # another process was quicker, or the project was deleted meanwhile
