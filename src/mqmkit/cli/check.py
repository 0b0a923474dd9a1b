"""`mqmkit check`."""

from typing import Annotated, Unpack

import typer

from mqmkit.cli.console import in_colour, notify, progress_bar, say, say_json
from mqmkit.cli.inputs import for_input
from mqmkit.cli.options import AsJson, DryRun, Inputs, Output
from mqmkit.cli.run import report_run, say_estimate
from mqmkit.core.options import CheckOptions, FormatOptions
from mqmkit.reports.marks_text import log_text, marks_text
from mqmkit.reports.scorecard_text import scorecard_text
from mqmkit.services import exporting, jobs, marking, runs
from mqmkit.services.inputs import Opened, open_input
from mqmkit.services.views import viewed


class _Options(CheckOptions, FormatOptions, total=False):
    pass


def check(
    inputs: Inputs = None,
    output: Output = None,
    as_json: AsJson = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print the scorecard without the marks.")] = False,
    log: Annotated[bool, typer.Option("--log", help="Also list gated and discarded findings, on stderr.")] = False,
    dry_run: DryRun = False,
    **options: Unpack[_Options],
) -> int:
    """Exits with 0 for pass, 1 for fail, 2 for bad input, 3 for incomplete and 4 for anything else."""
    paths, options = for_input(inputs, options, _Options)
    with open_input(paths, options, notify) as opened:
        if output:
            exporting.check_output(output, opened, options)
        if dry_run:
            marker = marking.marker_to_check_with(opened.project, options)
            say_estimate(*marking.estimate(opened, marker, notify, marking.glossary_in(options, notify)), as_json)
            return 0
        with progress_bar() as progress:
            checked = jobs.check(opened, options, notify, progress)
        if output:
            exporting.write_project(opened.store, checked.project, checked.view, output, options.get("format"), notify)
        for line in log_text(runs.log_of(opened.store, checked.run) if log else ()):
            notify(line)
        report_run(opened.store, checked.run)
        if as_json:
            say_json(checked.scorecard)
        else:
            show(opened, checked, marks=not quiet)
        return checked.exit_code


def show(opened: Opened, checked: jobs.Checked, *, marks: bool = True) -> None:
    view, colour = checked.view, in_colour()
    if marks:
        in_scope = (own for own in viewed(opened.store, checked.project, view) if own.in_scope(view.unfinished))
        for paragraph in marks_text(in_scope, view.profile, view.mode, colour):
            say(paragraph)
    say(scorecard_text(checked.scorecard, view.profile, colour))
