"""`mqmkit compare`."""

from typing import Unpack

from mqmkit.analysis.options import ResamplingOptions
from mqmkit.cli.analyses import Outputs, analyse
from mqmkit.cli.options import AsJson, Inputs
from mqmkit.services.results.analyses import comparison_of


def compare(
    inputs: Inputs = None, output: Outputs = None, as_json: AsJson = False, **options: Unpack[ResamplingOptions]
) -> None:
    """Each target language has its own ranking, on the segments that are rated for all its systems.

    The tables are ranking, pairs and types.
    """
    analyse(comparison_of, inputs, output, as_json, options, ResamplingOptions)
