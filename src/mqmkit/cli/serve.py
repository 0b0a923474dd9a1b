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


def serve(
    port: Port = None,
    no_browser: NoBrowser = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on. Default: 127.0.0.1.", show_default=False)
    ] = "127.0.0.1",
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Share it: the address that people type.")
    ] = None,
    **options: Unpack[WorkspaceOptions],
) -> None:
    """It answers on this machine only, and the link that it prints signs you in.

    With --url, or a --host beyond this machine, it is a team's server: only accounts (`mqmkit users`) and annotators'
    personal links get in, and it logs as JSON.
    """
    from mqmkit.web import server

    with open_workspace(for_workspace(options), serving=True) as store:
        if shared := server.shared_url(store, host, port, url):
            with server.listen(server.DEFAULT_PORT if port is None else port, host) as listener:
                server.serve_team(store, listener, shared)
        else:
            with server.listen(port, host) as listener:
                server.serve(store, listener, say, browser=not no_browser)
