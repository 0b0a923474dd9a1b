"""What the commands that manage a workspace share."""

import typer

from mqmkit.cli.inputs import for_workspace
from mqmkit.core.options import WorkspaceOptions
from mqmkit.services.workspace import open_workspace
from mqmkit.store.database import Store


def opened(options: WorkspaceOptions) -> Store:
    return open_workspace(for_workspace(options))


def group(name: str, help: str) -> typer.Typer:
    return typer.Typer(name=name, help=help, rich_markup_mode=None, add_completion=False)
