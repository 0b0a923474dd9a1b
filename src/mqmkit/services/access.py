"""Who may do what. It is decided here and nowhere else, and what no rule grants is denied."""

import secrets
from dataclasses import dataclass
from enum import StrEnum

from mqmkit.core.errors import InputError
from mqmkit.core.folders import data_folder
from mqmkit.services.campaigns.links import holder_of
from mqmkit.services.importing import local_user
from mqmkit.store.database import Store
from mqmkit.store.projects import Project


class Permission(StrEnum):
    # On the workspace
    ENTER = "enter"  # the list of the projects that one may view, and the API's description
    IMPORT = "import"
    VIEW_PROFILES = "view profiles"
    EDIT_PROFILES = "edit profiles"
    # On one project
    VIEW = "view"  # its texts, its scores and every layer's marks
    REVIEW = "review"  # change marks
    OPEN_EDITOR = "open the editor"  # on one's remit: with VIEW the whole project, for an annotator their desk
    MARK = "mark"  # change marks within one's remit
    ADJUDICATE = "adjudicate"  # see every annotator's marks, and decide those of main
    RUN = "run"  # assign a marker; start and cancel runs
    EXPORT = "export"
    MANAGE = "manage"  # its settings, and undoing anyone's change
    DELETE = "delete"


class Role(StrEnum):
    OWNER = "owner"  # the person at this machine
    ANNOTATOR = "annotator"  # holds a campaign's personal link
    ADJUDICATOR = "adjudicator"  # the same, once annotation has ended, if the manager chose them


_GRANTS: dict[Role, frozenset[Permission]] = {
    Role.OWNER: frozenset(Permission),
    Role.ANNOTATOR: frozenset({Permission.OPEN_EDITOR, Permission.MARK}),
    Role.ADJUDICATOR: frozenset({Permission.OPEN_EDITOR, Permission.ADJUDICATE}),
}


@dataclass(frozen=True)
class Actor:
    name: str  # the author of their changes
    role: Role
    linked_to: int | None = None  # the one project that a personal link works for; their layer is `name`


class ForbiddenError(InputError):
    """The actor is known, and may not do this."""


def allows(actor: Actor, permission: Permission, project: Project | None = None) -> bool:
    """`project` is the one that the permission is wanted on; None for the workspace."""
    if actor.linked_to is not None and (project is None or project.id != actor.linked_to):
        return False
    return permission in _GRANTS.get(actor.role, ())


def require(actor: Actor, permission: Permission, project: Project | None = None) -> None:
    if not allows(actor, permission, project):
        raise ForbiddenError(f"you lack the permission to {permission} here; ask whoever runs this server")


def identify(credential: str, secret: str, store: Store) -> Actor | None:
    """Whom a link, a cookie or a Bearer token stands for. `secret` is the local user's."""
    if credential and secrets.compare_digest(credential.encode(errors="replace"), secret.encode()):
        return Actor(local_user(), Role.OWNER)
    if holder := holder_of(store, credential):
        seat, stage = holder
        role = Role.ADJUDICATOR if seat.annotator.adjudicates and stage == "adjudication" else Role.ANNOTATOR
        return Actor(seat.annotator.name, role, seat.project_id)
    return None


def local_secret() -> str:
    """Made once, and kept where only this user can read it. Deleting the file signs every browser out."""
    path = data_folder() / "web-token"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    if not (secret := path.read_text(encoding="utf-8").strip()):
        path.write_text(secret := secrets.token_urlsafe(32), encoding="utf-8")
    return secret
