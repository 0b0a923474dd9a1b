"""`mqmkit serve`."""

from typing import Annotated, Unpack

import typer

from mqmkit.cli.console import say
from mqmkit.cli.inputs import for_workspace
from mqmkit.core.options import WorkspaceOptions
from mqmkit.services.workspace import open_workspace

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="The port. Default: 8765, or the next that is free.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Print the link without opening it.")]


def serve(port: Port = None, no_browser: NoBrowser = False, **options: Unpack[WorkspaceOptions]) -> None:
    """It answers on this machine only, and the link that it prints signs you in."""
    from mqmkit.web import server

    with server.listen(port) as listener, open_workspace(for_workspace(options)) as store:
        server.serve(store, listener, say, browser=not no_browser)
