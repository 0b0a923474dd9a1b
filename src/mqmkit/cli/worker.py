"""`mqmkit worker`."""

import logging
import signal
from threading import Event
from typing import Annotated, Unpack

import typer

from mqmkit.cli.workspace import opened
from mqmkit.core.logs import log_as_json
from mqmkit.core.options import WorkspaceOptions
from mqmkit.services.running.worker import Worker


def worker(
    concurrency: Annotated[int, typer.Option(min=1, max=512, metavar="N", help="Batches at once.")] = 16,
    **options: Unpack[WorkspaceOptions],
) -> None:
    """While any worker is running, runs go to the workers. Each needs the LLM keys in its own environment.

    Ctrl-C or SIGTERM lets it finish the batches in hand. A killed worker's batches go to the others.
    """
    stop = Event()

    def finish(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    with opened(options) as store:
        hand = Worker(store)
        log_as_json()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, finish)
        logging.getLogger("mqmkit.worker").info("started", extra={"db": store.label, "concurrency": concurrency})
        hand.work(concurrency, stop)
