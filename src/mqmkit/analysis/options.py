"""The options of `stats`, `agree` and `compare`, declared as in `core.options`."""

from typing import Annotated, TypedDict

from mqmkit.core.options import About, ExclusionOptions, LayerOptions


class ReportOptions(TypedDict, total=False):
    format: Annotated[
        str, About("text, csv, json, latex, svg, png or pdf, where the extension does not tell.", "NAME", ())
    ]
    table: Annotated[str, About("Print or save just this table, in full; `all` prints every one.", "NAME", ())]


class StatsOptions(LayerOptions, ExclusionOptions, ReportOptions, total=False):
    pass


class ResamplingOptions(StatsOptions, total=False):
    resamples: Annotated[int, About("Bootstrap resamples; 0 gives no intervals. Default: 1000.", "N", (), (0, 100_000))]
    seed: Annotated[int, About("The seed of the resampling. Default: 0.", "N", (), (0, 2**32 - 1))]
