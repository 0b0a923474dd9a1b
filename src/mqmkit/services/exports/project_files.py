"""A whole project, or one annotator's work, as a project file; and what opening one adds to the translations."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from mqmkit.core.errors import InputError
from mqmkit.core.marking import LogEntry, Run
from mqmkit.core.model import MAIN, Notify, Term, Translation
from mqmkit.formats import project_file
from mqmkit.formats.base import Export, InputFile
from mqmkit.services.campaigns import desks, transfer
from mqmkit.services.disputes import transfer as disputes
from mqmkit.services.editor import grid
from mqmkit.services.editor.remit import Remit
from mqmkit.store import campaigns, history, projects, runs
from mqmkit.store.database import Store
from mqmkit.store.history import Change, Entry
from mqmkit.store.positions import BLOCK, block_positions, chunks
from mqmkit.store.projects import LayerKind, Project, Settings


class _About(msgspec.Struct):
    size: int
    settings: Settings
    layers: dict[str, LayerKind] = {}
    glossary: list[Term] = []
    changes: list[Change] = []
    runs: list[Run] = []


class _Logged(msgspec.Struct):
    run: int
    entries: dict[int, list[LogEntry]]  # by position


@dataclass(frozen=True)
class _Part:
    """What another part of mqmkit keeps about a project, as one record."""

    kind: type
    pack: Callable[[Store, Project], object]
    unpack: Callable[[Store, Project, Any], None]


_PARTS = {
    "campaign": _Part(transfer.Packed, transfer.packed, transfer.unpack),
    "disputes": _Part(disputes.Packed, disputes.packed, disputes.unpack),  # last, as it may close the project
}


def write_whole(store: Store, project: Project, export: Export, path: Path) -> None:
    with store.read() as db:
        layers, glossary = projects.layer_kinds(db, project.id), projects.glossary(db, project.id)
        changes, every_run = history.newest(db, project.id, None)[::-1], runs.of_project(db, project.id)[::-1]

    def entries() -> Iterator[Entry]:
        for number in range(project.size // BLOCK + 1):
            with store.read() as db:
                block = [
                    own for name in layers for own in history.entries(db, project.id, block_positions(number), name)
                ]
            yield from block

    def logs() -> Iterator[_Logged]:
        for run in every_run:
            logged = _Logged(run.id, {})
            with store.read() as db:
                for entry in runs.log(db, run.id):
                    logged.entries.setdefault(entry.position, []).append(entry)
            yield logged

    about = _About(project.size, project.settings, layers, glossary, changes, every_run)
    parts: dict[str, Iterable[object]] = {"about": [about], "history": entries(), "logs": logs()}
    project_file.write(export, parts | {name: [part.pack(store, project)] for name, part in _PARTS.items()}, path)


def remit_of(store: Store, project: Project, layer: str) -> Remit:
    """What one person's file holds: in a campaign their blinded work, otherwise every translation in their layer."""
    with store.read() as db:
        seats = campaigns.seats(db, project.id, layer)
        if seats and desks.step_of(desks.campaign_of(db, project), seats[0].annotator) == "training":
            raise InputError(f"{layer} has yet to do the training, which gives feedback; they do it by their link")
        if not seats and project.settings.blind:
            raise InputError(f"{project.name} is in a blind campaign, and {layer} is none of its annotators")
    return desks.annotator_remit(store, project, layer) if seats else Remit(project, layer, layer, (layer,), layer)


def write_layer(store: Store, project: Project, layer: str, export: Export, path: Path) -> None:
    """The layer is `main` in the file, so that its holder can work on it as on any project."""
    remit = remit_of(store, project, layer)
    positions = range(1, project.size + 1) if remit.positions is None else sorted(remit.positions)

    def own(item: Translation) -> Translation:
        segment = replace(item.segment, file=path.name, line=0, place=str(item.position))
        if remit.project.desk:  # each annotator has their own numbers, so only the texts can align two files
            digest = hashlib.sha256(msgspec.json.encode([segment.source, item.target, item.target_lang]))
            segment = replace(segment, doc="", id=digest.hexdigest()[:10])
        return replace(item, segment=segment, ratings=tuple(replace(r, layer=MAIN, version=0) for r in item.ratings))

    def translations() -> Iterator[Translation]:
        return (own(item) for chunk in chunks(positions) for item in grid.read(store, remit, chunk))

    about = _About(len(positions), Settings(unfinished=remit.project.settings.unfinished, annotator=layer))
    alone = dataclasses.replace(export, translations=translations, originals=(), unfinished=about.settings.unfinished)
    project_file.write(dataclasses.replace(alone, marker_layers=frozenset()), {"about": [about]}, path)


def restore(store: Store, project: Project, parts: Mapping[str, InputFile], notify: Notify) -> None:
    """Add all else to a project that was just imported from a project file."""

    def records(name: str, kind: Any) -> Iterator[Any]:
        if name in parts:
            decode = msgspec.json.Decoder(kind).decode
            with parts[name].path.open("rb") as lines:
                try:
                    yield from map(decode, lines)
                except msgspec.DecodeError as error:
                    raise InputError(f"{parts[name].name}: damaged ({error}); get a new copy of it") from None

    about: _About | None = next(records("about", _About), None)
    if about is None or about.size != project.size:
        raise InputError(f"{project.name}: the project file lacks some of its translations; get a new copy of it")
    settings = replace(about.settings, unfinished=project.settings.unfinished)
    # A file from elsewhere must not choose where text and keys go, or which model is loaded.
    if settings.marker and (settings.marker.uses_llm or settings.marker.encoder):
        notify("The file's marker names an LLM or an encoder, so it was left unassigned.")
        settings = replace(settings, marker=None)
    with store.write() as db:
        projects.set_settings(db, project.id, settings)
        projects.add_layers(db, project.id, about.layers, overriding=True)
        projects.set_glossary(db, project.id, about.glossary)
        changes = history.restore_changes(db, project.id, about.changes)
        new_runs = {run.id: runs.create(db, _moved(run, project, changes)).id for run in about.runs}
        project = projects.get(db, project.id)
    for chunk in chunks(records("history", Entry)):
        keys = {(entry.position, entry.before.layer, entry.version) for entry in chunk}
        if len(keys) < len(chunk) or not all(_fits(entry, project, changes) for entry in chunk):
            raise InputError(f"{parts['history'].name}: it does not fit the project; get a new copy of the file")
        with store.write() as db:
            history.restore_entries(db, project.id, [replace(own, change=changes[own.change]) for own in chunk])
    for logged in records("logs", _Logged):
        if logged.run in new_runs:
            with store.write() as db:
                runs.add_log(db, new_runs.pop(logged.run), logged.entries)
    for name, part in _PARTS.items():
        for record in records(name, part.kind):
            part.unpack(store, project, record)


def _moved(run: Run, project: Project, changes: Mapping[int, int]) -> Run:
    state = "interrupted" if run.state == "running" else run.state
    change, cleared_by = (changes.get(own or 0) for own in (run.change, run.cleared_by))
    return replace(run, project_id=project.id, state=state, change=change, cleared_by=cleared_by)


def _fits(entry: Entry, project: Project, changes: Mapping[int, int]) -> bool:
    profile = project.profile
    known = all(i.type in profile.types and i.severity in (None, *profile.severities) for i in entry.before.issues)
    return known and entry.change in changes and 1 <= entry.position <= project.size
