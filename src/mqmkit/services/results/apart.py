"""Analyses for a server: heavy work goes to a child process, and results are kept until the project changes."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from mqmkit.reports.analyses import Analysis
from mqmkit.services.background import Background
from mqmkit.services.children import Reporter
from mqmkit.services.results.saving import IMAGES, R, write_analysis
from mqmkit.services.workspace import project_by_id
from mqmkit.store import projects, runs
from mqmkit.store.database import Store
from mqmkit.store.positions import revisions
from mqmkit.store.projects import Project

SMALL = 2_000  # translations: up to here, an analysis takes less than starting a process


def analysed(
    background: Background, analysis: Callable[[Store, Project, Any], R], project: Project, options: Mapping[str, Any]
) -> R:
    """The values of `options` must be hashable."""
    with background.store.read() as db:
        marking = tuple((run.id, run.state) for run in runs.of_project(db, project.id))
        state = tuple(revisions(db, project.id)), tuple(projects.layer_kinds(db, project.id)), marking
    result: R = _kept(background, analysis, project, tuple(options.items()), state)
    return result


@lru_cache(maxsize=6)
def _kept(background: Background, analysis: Any, project: Project, options: Any, state: object) -> Any:
    if project.size <= SMALL:
        return analysis(background.store, project, dict(options))
    return background.spawn(_analyse, background.store.location, project.id, analysis, dict(options)).result()


def _analyse(reporter: Reporter, location: str, project_id: int, analysis: Any, options: Any) -> Any:
    with Store(location) as store:
        return analysis(store, project_by_id(store, project_id), options)


def write_apart(
    background: Background, result: Analysis, project: Project, path: Path, format: str, table: str | None
) -> None:
    """`write_analysis`, with Matplotlib kept out of the server, which would never get its memory back."""
    if format in IMAGES:
        background.spawn(_write, result, project, path, format, table).result()
    else:
        write_analysis(result, project, path, format, table)


def _write(reporter: Reporter, *arguments: Any) -> None:
    write_analysis(*arguments)
