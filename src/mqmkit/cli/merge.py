"""`mqmkit merge`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from mqmkit.cli.console import notify, say
from mqmkit.cli.options import ProjectName
from mqmkit.cli.workspace import opened
from mqmkit.core.options import WorkspaceOptions
from mqmkit.reports.terminal import visible
from mqmkit.services.exports import merging
from mqmkit.services.workspace import local_user, project_named


def merge(
    name: ProjectName,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Project files (.mqm).", exists=True)],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="In a conflict, take the file's review.")] = False,
    **options: Unpack[WorkspaceOptions],
) -> int:
    """Where both sides reviewed a segment differently, the project's review stays, and the exit code is 3."""
    conflicts = False
    with opened(options) as store:
        for path in files:
            merged = merging.merge(store, project_named(store, name), path, local_user(), notify, overwrite=overwrite)
            say(visible(f"{path.name}: {merged.summary}"))
            conflicts = conflicts or bool(merged.conflicts)
    if conflicts:
        notify("--overwrite takes the file's reviews instead; the project's then stay in the history.")
    return 3 if conflicts else 0
