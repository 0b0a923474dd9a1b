"""Write a file that a user asked for: atomically, and never over an input."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mqmkit.core.errors import InputError
from mqmkit.core.options import listed
from mqmkit.services.inputs import Opened
from mqmkit.services.workspace import location_of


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


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which replaces `path` if all goes well."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".mqmkit-") as folder:
        yield (draft := Path(folder, path.name))
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
