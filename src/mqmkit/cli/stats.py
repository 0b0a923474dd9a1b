"""`mqmkit stats`."""

from typing import Unpack

from mqmkit.analysis.options import StatsOptions
from mqmkit.cli.analyses import Outputs, analyse
from mqmkit.cli.options import AsJson, Inputs
from mqmkit.services.results.analyses import statistics_of


def stats(
    inputs: Inputs = None, output: Outputs = None, as_json: AsJson = False, **options: Unpack[StatsOptions]
) -> None:
    """The tables are types, severities, annotators, systems, documents, type-annotator and type-system.

    Several annotators' files of one text are aligned, as by `agree`.
    """
    analyse(statistics_of, inputs, output, as_json, options, StatsOptions)
