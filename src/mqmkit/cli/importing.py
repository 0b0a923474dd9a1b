"""`mqmkit import`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from mqmkit.cli.console import notify, say, say_json
from mqmkit.cli.inputs import for_input
from mqmkit.cli.options import AsJson
from mqmkit.cli.projects import summary
from mqmkit.cli.run import mark_and_report
from mqmkit.core.options import ImportOptions
from mqmkit.reports.terminal import plural, visible
from mqmkit.services.inputs import Opened
from mqmkit.services.jobs import import_files
from mqmkit.services.workspace import open_workspace


def import_(
    files: Annotated[list[str] | None, typer.Argument(metavar="FILE...", help="Files, folders or zips.")] = None,
    as_json: AsJson = False,
    **options: Unpack[ImportOptions],
) -> int:
    """The profile and the mode are frozen now. With --marker, the marker is assigned and run."""
    paths, options = for_input(files, options, ImportOptions, files_only=True)
    with open_workspace(options) as store:
        project = import_files(store, [Path(path) for path in paths], options, notify)
        size = plural(project.size, "translation")
        imported = visible(f"Imported {project.name}: {size}, profile {project.profile.name}, {project.mode} mode.")
        (notify if as_json else say)(imported)
        if project.settings.marker:
            return mark_and_report(Opened(store, project), project.settings.marker, as_json)
        if as_json:
            say_json(summary(project))
    return 0
