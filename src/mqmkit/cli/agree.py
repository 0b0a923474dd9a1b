"""`mqmkit agree`."""

from typing import Annotated, Unpack

import typer

from mqmkit.analysis.options import ResamplingOptions
from mqmkit.cli.analyses import Outputs, analyse
from mqmkit.cli.options import AsJson, Inputs
from mqmkit.services.results.analyses import agreement_of
from mqmkit.services.results.evaluating import evaluation_of

_EVALUATE = (
    "Give the precision and recall of the marker in this layer, against people's layers (or --layer), else against"
    " what reviewers kept. -o NAME.xml saves the thresholds that follow as a new profile."
)


def agree(
    inputs: Inputs = None,
    output: Outputs = None,
    as_json: AsJson = False,
    evaluate: Annotated[str | None, typer.Option(metavar="LAYER", help=_EVALUATE)] = None,
    **options: Unpack[ResamplingOptions],
) -> None:
    """Give a file for each annotator, or a file or a project that has several raters.

    The tables are measures, pairs, annotators and confusion.
    """

    if evaluate:
        given = {**options, "marker_layer": evaluate}
        analyse(evaluation_of, inputs, output, as_json, given, ResamplingOptions, must_align=True)
    else:
        analyse(agreement_of, inputs, output, as_json, options, ResamplingOptions, must_align=True)
