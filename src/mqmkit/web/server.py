"""Serve the application on loopback."""

import errno
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from mqmkit.core.errors import InputError
from mqmkit.services.access import local_secret
from mqmkit.store.database import Store
from mqmkit.web.app import create_app

DEFAULT_PORT = 8765


def listen(port: int | None) -> socket.socket:
    """With no port named: the default one, or the next that is free."""
    for own in range(DEFAULT_PORT, DEFAULT_PORT + 20) if port is None else [port]:
        try:
            listener = socket.create_server(("127.0.0.1", own))
        except OSError as error:
            cause = "is in use by another program" if error.errno == errno.EADDRINUSE else "is not open to you"
        else:
            # Connections inherit this. Without it, each answer's body waits 40 ms for its headers' acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"port {own} {cause}; choose another with --port N")


def server_for(store: Store, secret: str, tickets: set[str] | None = None) -> uvicorn.Server:
    """It keeps no access log, which would hold the link's token."""
    config = uvicorn.Config(
        create_app(store, secret, tickets),
        log_level="warning",
        access_log=False,
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)


def serve(store: Store, listener: socket.socket, say: Callable[[str], None], *, browser: bool, path: str = "/") -> None:
    """Until Ctrl+C. `path` is the page that the link opens."""
    secret, ticket = local_secret(), secrets.token_urlsafe(32)
    server = server_for(store, secret, {ticket})
    link = f"http://127.0.0.1:{listener.getsockname()[1]}{path}?token="
    say(f"mqmkit is running. This link signs you in, so keep it to yourself:\n\n    {link}{secret}\n\nCtrl+C stops it.")
    if browser:
        threading.Thread(target=webbrowser.open, args=[link + ticket], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run([listener])
