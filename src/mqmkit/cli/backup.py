"""`mqmkit backup`, `restore` and `move`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from mqmkit.cli.console import confirm, say
from mqmkit.cli.inputs import for_workspace
from mqmkit.cli.options import Yes
from mqmkit.core.errors import NotFoundError
from mqmkit.core.options import WorkspaceOptions
from mqmkit.services import backups
from mqmkit.services.workspace import location_of, open_workspace, workspace_exists
from mqmkit.store.database import Store

_File = Annotated[Path, typer.Argument(metavar="FILE", help="The backup.")]


def _existing(given: WorkspaceOptions) -> Store:
    options = for_workspace(given)
    if not workspace_exists(options):
        raise NotFoundError(f"there is no workspace at {location_of(options)}; name yours with --db")
    return open_workspace(options)


def backup(file: _File, **options: Unpack[WorkspaceOptions]) -> None:
    """It is safe while the server runs. The file is a SQLite workspace, readable by you only."""
    with _existing(options) as store:
        backups.back_up(store, file)
    say(f"Backed up {store.label} to {file}.")


def restore(file: _File, yes: Yes = False, **options: Unpack[WorkspaceOptions]) -> None:
    """It is safe while the server runs. What the workspace holds now is backed up first."""
    with open_workspace(for_workspace(options)) as store:
        if not backups.is_empty(store):
            confirm(f"Replace all that is in {store.label} with {file}?", yes)
        saved = backups.restore(store, file)
    say(f"Restored {store.label}." + (f" What it held before is in {saved}." if saved else ""))


def move(
    url: Annotated[str, typer.Argument(metavar="URL", help="Such as postgresql://USER@HOST/DATABASE.")],
    **options: Unpack[WorkspaceOptions],
) -> None:
    """The old workspace is left as it is. Stop its server first, so that nobody goes on working there."""
    with _existing(options) as store:
        label = backups.move(store, url)
    say(f"Copied {store.label} to {label}. From now on, name that one with --db or MQMKIT_DB.")
