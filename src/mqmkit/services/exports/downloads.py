"""The formats that a project can be downloaded in, and the name that each file gets."""

import re
from pathlib import Path

from mqmkit.core.model import Record
from mqmkit.store import projects, proposals
from mqmkit.store.database import Store
from mqmkit.store.projects import Project


class Download(Record, frozen=True):
    format: str
    title: str
    name: str
    original: bool  # the project was imported from this format


def downloads(store: Store, project: Project) -> list[Download]:
    from mqmkit.services.exports.exporting import outputs

    with store.read() as db:
        imported = set(projects.file_formats(db, project.id).values())
    kinds = outputs(store, project)
    return [Download(own.name, own.title, download_name(project, own.name), own.name in imported) for own in kinds]


def corrected_downloads(store: Store, project: Project) -> list[Download]:
    """None until there is a correction."""
    from mqmkit.services.exports.exporting import corrected_outputs

    with store.read() as db:
        kinds = corrected_outputs(store, project) if proposals.has_corrections(db, project.id) else []
    return [Download(own.name, own.title, download_name(project, own.name, corrected=True), False) for own in kinds]


def download_name(project: Project, format: str, *, corrected: bool = False) -> str:
    from mqmkit.services.exports.exporting import output_for

    stem = re.sub(r"[^\w.-]+", "-", project.name)[:50].strip("-.") or "project"
    extensions = output_for(Path(stem), format or "?").extensions
    return f"{stem}-{'corrected' if corrected else 'mqm'}{extensions[0] if extensions else '.xlf'}"
