"""The remit of whoever is asking: a reviewer's whole project, a translator's part of it, or an annotator's desk."""

from dataclasses import replace
from functools import lru_cache

from mqmkit.core.team import Grant
from mqmkit.services.campaigns.desks import annotator_remit
from mqmkit.services.editor.remit import Remit, reviewer_remit
from mqmkit.services.team.access import Actor, Permission, allows, grants_on
from mqmkit.services.team.users import covers
from mqmkit.store import accounts
from mqmkit.store.database import Store
from mqmkit.store.projects import Project


def remit_for(store: Store, actor: Actor, project: Project, layer: str | None = None) -> Remit:
    """A translator gets the marks that are scored, whatever `layer` says, and no totals that hold others' work."""
    if actor.linked_to is not None:
        return annotator_remit(store, project, actor.name)
    if allows(actor, Permission.VIEW, project):
        return reviewer_remit(store, project, actor.name, layer)
    remit = reviewer_remit(store, project, actor.name)
    positions = _covered(store, project.id, project.created, tuple(grants_on(actor, project)))
    if len(positions) == project.size:
        return replace(remit, choices=())
    return replace(remit, choices=(), positions=positions, hidden=frozenset({"totals"}))


@lru_cache(maxsize=64)
def _covered(store: Store, project_id: int, created: float, grants: tuple[Grant, ...]) -> frozenset[int]:
    """Keyed as `users.parts_of` is."""
    with store.read() as db:
        parts = accounts.positions_by_part(db, project_id)
    return frozenset(at for part, own in parts.items() if any(covers(grant, *part) for grant in grants) for at in own)
