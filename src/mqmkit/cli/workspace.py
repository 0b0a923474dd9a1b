"""Open the workspace, or one of its projects, as a command's options and the user's settings name it."""

from collections.abc import Iterator
from contextlib import contextmanager

from mqmkit.cli.inputs import for_workspace
from mqmkit.core.options import WorkspaceOptions
from mqmkit.services.workspace import open_workspace, project_named
from mqmkit.store.database import Store
from mqmkit.store.projects import Project


def opened(options: WorkspaceOptions) -> Store:
    return open_workspace(for_workspace(options))


@contextmanager
def opened_project(name: str, options: WorkspaceOptions) -> Iterator[tuple[Store, Project]]:
    with opened(options) as store:
        yield store, project_named(store, name)
