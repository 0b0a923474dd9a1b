"""The formats that a project can be downloaded in, and the name that each file gets."""

import re
from pathlib import Path

from mqmkit.core.model import Record
from mqmkit.store import projects
from mqmkit.store.database import Store
from mqmkit.store.projects import Project


class Download(Record, frozen=True):
    format: str
    title: str
    name: str
    original: bool  # the project was imported from this format


def downloads(store: Store, project: Project) -> list[Download]:
    """The project's own formats come first."""
    from mqmkit.formats.table import WRITABLE

    with store.read() as db:
        imported = set(projects.file_formats(db, project.id).values())
    every = [Download(own.name, own.title, download_name(project, own.name), own.name in imported) for own in WRITABLE]
    return sorted(every, key=lambda own: not own.original)


def download_name(project: Project, format: str) -> str:
    from mqmkit.formats.table import writer_for

    stem = re.sub(r"[^\w.-]+", "-", project.name)[:50].strip("-.") or "project"
    extensions = writer_for(Path(stem), format or "?").extensions
    return f"{stem}-mqm{extensions[0] if extensions else '.xlf'}"
