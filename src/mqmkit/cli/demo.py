"""`mqmkit demo`."""

from typing import Annotated

import typer

from mqmkit.cli.check import show
from mqmkit.cli.console import notify, progress_bar
from mqmkit.cli.run import report_run
from mqmkit.core.options import CheckOptions
from mqmkit.services import jobs
from mqmkit.services.inputs import Opened, open_input


def demo(no_serve: Annotated[bool, typer.Option("--no-serve", help="Only print the result.")] = False) -> None:
    """The marks are made now, by the same markers as `mqmkit check` uses."""
    with open_input([jobs.SAMPLE / "delivery.xlf"], {}, notify) as opened:
        _mark_and_show(opened)


def _mark_and_show(opened: Opened) -> None:
    options: CheckOptions = {"glossary": jobs.SAMPLE / "glossary.csv", "marker": "auto"}
    with progress_bar() as progress:
        checked = jobs.check(opened, options, notify, progress)
        if checked.run.error:
            notify(f"{checked.run.error} The demo goes on with the rules alone.")
            checked = jobs.check(opened, {**options, "marker": "rules"}, notify, progress)
    report_run(opened.store, checked.run)
    show(opened, checked)
