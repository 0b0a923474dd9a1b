"""Write a project to a file: atomically, and never over an input."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from mqmkit.core.errors import InputError
from mqmkit.core.model import Notify
from mqmkit.core.options import listed
from mqmkit.formats.base import Export, Original
from mqmkit.formats.table import writer_for
from mqmkit.services.inputs import Opened
from mqmkit.services.views import View, view_of, viewed
from mqmkit.services.workspace import location_of
from mqmkit.store import projects
from mqmkit.store.database import Store
from mqmkit.store.projects import Project


def require_writable(path: Path, opened: Opened, options: Any) -> None:
    if path.is_dir() or not path.parent.is_dir():
        cause = "that is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"{path}: {cause}; name a file in a folder that exists")
    named = (
        file for name in ("source", "target", "reference", "profile", "glossary") for file in listed(options.get(name))
    )
    inputs = map(Path, [*opened.paths, location_of(options), *named])
    if path.exists() and any(used.exists() and path.samefile(used) for used in inputs):
        raise InputError(f"{path} is an input, and is never written over; name another file")


def check_output(path: Path, opened: Opened, options: Any) -> None:
    """Refuse an output before the work that it is to hold is done."""
    require_writable(path, opened, options)
    writer_for(path, options.get("format"))


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which replaces `path` if all goes well."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".mqmkit-") as folder:
        yield (draft := Path(folder, path.name))
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)


@contextmanager
def exported(
    store: Store, project: Project, view: View, notify: Notify, *, all_layers: bool = True
) -> Iterator[Export]:
    with tempfile.TemporaryDirectory(prefix="mqmkit-") as folder:

        @cache
        def fetch(number: int, name: str) -> Path:
            path = Path(folder, str(number))
            with store.read() as db, path.open("wb") as stream:
                stream.writelines(projects.file_parts(db, project.id, name))
            return path

        with store.read() as db:
            files = projects.file_formats(db, project.id)
        originals = [Original(name, files[name], partial(fetch, number, name)) for number, name in enumerate(files)]
        translations = partial(viewed, store, project, view, all_layers=all_layers)
        yield Export(project.name, view.profile, translations, view.layers, project.mode, originals, notify)


def write_project(
    store: Store,
    project: Project,
    view: View,
    path: Path,
    format: str | None,
    notify: Notify,
    *,
    all_layers: bool = True,
) -> None:
    """`all_layers` also writes the layers that the view ignores, where the format can hold them."""
    write = writer_for(path, format).write
    assert write is not None
    with exported(store, project, view, notify, all_layers=all_layers) as export, atomically(path) as draft:
        write(export, draft)


def convert(opened: Opened, path: Path, options: Any, notify: Notify) -> None:
    """`options` are `WriteOptions`. Every layer is written, unless they name some."""
    check_output(path, opened, options)
    store, project = opened.store, opened.project
    view = view_of(store, project, options)
    write_project(store, project, view, path, options.get("format"), notify, all_layers="layer" not in options)
