"""Short ways to build translations, projects and command lines in tests."""

import json
import os
import subprocess
import sys
import time

from typer.testing import CliRunner

from mqmkit.cli import app
from mqmkit.core.model import Issue, Rating, Segment, Translation
from mqmkit.formats.base import Delivery
from mqmkit.services.imports.importing import import_delivery
from mqmkit.store import translations


def translation(source="Take 2 tablets.", target="2 Tabletten nehmen.", *ratings, id="1", doc="", words=None, **more):
    segment = Segment(id, source, doc, "en", words=words)
    return Translation(segment, target, **{"target_lang": "de", **more}, ratings=ratings)


def mark(severity="major", type="Accuracy/Mistranslation", start=0, end=1, **more):
    return Issue(type, severity, start=start, end=end, **more)


def reviewed(*issues, layer="main"):
    return Rating(layer, "reviewed", issues)


def project_of(store, items, name="p", notify=lambda message: None, profile=None, **options):
    return import_delivery(store, Delivery((), items), name, options, notify, profile=profile)


def stored(store, project, layers=None):
    return list(translations.stream(store, project.id, project.size, layers))


def jsonl(path, *lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def mqmkit(*arguments, input=None):
    """Run a command in this process."""
    return CliRunner().invoke(app, [str(argument) for argument in arguments], input=input, catch_exceptions=False)


def done(*arguments, code=0):
    """Run a command that must end with this code."""
    result = mqmkit(*arguments)
    assert result.exit_code == code, result.output
    return result


def printed(*arguments):
    return done(*arguments).stdout


def started(*arguments, **environment):
    """Start a command in a process of its own."""
    command = [sys.executable, "-m", "mqmkit", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=os.environ | environment)


def until(probe, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found
