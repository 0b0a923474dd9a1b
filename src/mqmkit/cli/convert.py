"""`mqmkit convert`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from mqmkit.cli.console import notify
from mqmkit.cli.inputs import for_input
from mqmkit.cli.options import Inputs
from mqmkit.core.options import WriteOptions
from mqmkit.services.exports import exporting
from mqmkit.services.imports.inputs import open_input


def convert(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")],
    inputs: Inputs = None,
    **options: Unpack[WriteOptions],
) -> None:
    """The extension of the output chooses its format. What a format cannot hold is reported."""
    paths, options = for_input(inputs, options, WriteOptions)
    with open_input(paths, options, notify) as opened:
        exporting.convert(opened, output, options, notify)
    notify(f"Wrote {output}.")
