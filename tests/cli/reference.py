"""Write docs/reference.md from the commands and options themselves."""

from pathlib import Path

import typer

from mqmkit.cli import COMMANDS, load_command
from mqmkit.core.options import SettableOptions, declared, flag

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
FILES = {"repository": "mqmkit.toml", "user": "settings.toml"}


def cell(text):
    return " ".join(text.split()).replace("|", "\\|")


def commands(path, command):
    yield path, command
    for name, below in getattr(command, "commands", {}).items():
        yield from commands(f"{path} {name}", below)


def spelled(option):
    return f"`{cell(option.get_help_record(typer.Context(typer.core.TyperCommand(None)))[0])}`"


def page():
    shared = declared(SettableOptions)
    rows, lines = {}, []
    for path, command in (own for name in COMMANDS for own in commands(name, load_command(name))):
        arguments = [own.metavar or own.name.upper() for own in command.params if own.param_type_name == "argument"]
        options = [own for own in command.params if own.param_type_name == "option"]
        common = [own for own in options if own.name in shared and own.help == shared[own.name][1].help]
        rows |= {own.name: own for own in common}
        lines += ["", f"### {' '.join(['mqmkit', path, *arguments])}", "", (command.help or "").strip()]
        if rest := [own for own in options if own not in common]:
            lines += [
                "",
                "| Option | |",
                "|---|---|",
                *(f"| {spelled(own)} | {cell(own.help or '')} |" for own in rest),
            ]
        if common:
            lines += ["", f"[Also](#settings): {' '.join(f'`{flag(own.name)}`' for own in common)}"]
    lines += [
        "",
        "## Settings",
        "",
        "Options that commands share. In a [settings file](projects.md#settings-files), leave out the `--`.",
    ]
    lines += ["", "| Option | | May stand in |", "|---|---|---|"]
    for name, (_, about) in shared.items():
        option = spelled(rows[name]) if name in rows else f"`{flag(name)[2:]}`"
        lines.append(f"| {option} | {cell(about.help)} | {', '.join(FILES[own] for own in about.settable)} |")
    return "\n".join(["# Commands and settings", "", "Generated from the code.", "", "## Commands", *lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
