"""Open input that may be several annotators' files of one text."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace as changed
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from mqmkit.analysis.alignment import Alignment, NotCopiesError, Overlay, annotator_names, place
from mqmkit.core.errors import InputError
from mqmkit.core.model import MAIN, Notify, Translation
from mqmkit.formats.base import Delivery, InputFile
from mqmkit.formats.documents import distinct_names
from mqmkit.formats.unpacking import expanded
from mqmkit.services.importing import open_files
from mqmkit.services.inputs import Opened, open_input, opened_delivery, project_name

_IDENTICAL = 0.5  # the share of identical translations from which files are copies, not different systems
_NEARLY_IDENTICAL = 0.95  # the mean similarity that does as well


@contextmanager
def open_copies(
    inputs: Sequence[str | Path], options: Any, notify: Notify, *, must_align: bool
) -> Iterator[tuple[Opened, Any]]:
    """The project, and the options to view it with: where files were aligned, their annotators are the layers.

    Without `must_align`, files that are not copies of one text are opened as any delivery is.
    """
    notify = cache(notify)
    paths = [] if project_name(inputs, options) else expanded([Path(name) for name in inputs])
    with ExitStack() as stack:
        aligned = None
        if len(paths) > 1 and not options.get("target"):
            notes: list[str] = []
            try:
                deliveries = [stack.enter_context(open_files([path], options, notes.append)) for path in paths]
                copies = [list(delivery.translations) for delivery in deliveries]
            except InputError:
                if must_align:
                    raise  # otherwise they may be files that can only be read together
            else:
                aligned = _aligned(paths, copies, notes, must_align)
                del copies
        if aligned is None:
            yield stack.enter_context(open_input(inputs, options, notify)), options
            return
        for note in notes:
            notify(note)
        catalog = next((delivery.catalog for delivery in deliveries if delivery.catalog), None)
        whole = Delivery(_files(deliveries), aligned[0], catalog)
        opened = stack.enter_context(opened_delivery(whole, options, notify, paths))
        yield opened, {"layer": aligned[1], **options}


def _files(deliveries: Sequence[Delivery]) -> list[InputFile]:
    files: dict[str, InputFile] = {}
    for number, delivery in enumerate(deliveries, 1):
        for file in delivery.files:
            name = f"{number}/{file.name}" if file.name in files else file.name
            files[name] = changed(file, name=name)
    return list(files.values())


def _aligned(
    paths: Sequence[Path], copies: list[list[Translation]], notes: list[str], must_align: bool
) -> tuple[list[Translation], list[str]] | None:
    """The translations with everyone's ratings, and the annotators."""
    layers = [list(dict.fromkeys(r.layer for item in items for r in item.ratings if r.rated)) for items in copies]
    if not all(layers):
        if must_align:
            raise InputError(f"{paths[layers.index([])]}: nothing in it is rated; give files that annotators marked")
        return None
    stems = [path.stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else distinct_names([path.as_posix() for path in paths])
    renamed = annotator_names(names, layers)
    alignment = Alignment(_relabelled(copies[0], layers[0], renamed[0]))
    overlays = []
    for path, items, own, new in list(zip(paths, copies, layers, renamed, strict=True))[1:]:
        items = _relabelled(items, own, new)
        try:
            overlay = alignment.overlay(str(path), items)
        except NotCopiesError:
            if must_align:
                raise
            return None
        if not must_align and overlay.shared and not _is_copy(overlay):
            return None
        if overlay.mismatch:
            raise NotCopiesError(overlay.mismatch)
        alignment.add(overlay, items)
        overlays.append(overlay)
        notes += _notes(path.name if names is stems else str(path), overlay, items[0])
    if not must_align and not any(overlay.shared for overlay in overlays):
        return None
    people = (
        new.get(layer, layer)
        for own, new in zip(layers, renamed, strict=True)
        for layer in own
        if len(own) == 1 or layer != MAIN
    )
    return alignment.translations, list(people)


def _is_copy(overlay: Overlay) -> bool:
    """Two systems' outputs can be much alike. Lone systems with different names stay two unless all is the same."""
    if len(overlay.renamed) == 1 and all(*overlay.renamed.items()):
        return overlay.identical == overlay.shared
    return overlay.identical >= _IDENTICAL * overlay.shared or overlay.similarity >= _NEARLY_IDENTICAL * overlay.shared


def _relabelled(items: list[Translation], layers: list[str], names: dict[str, str]) -> list[Translation]:
    return [
        replace(
            item,
            ratings=tuple(replace(r, layer=names.get(r.layer, r.layer)) for r in item.ratings if r.layer in layers),
        )
        for item in items
    ]


def _notes(name: str, overlay: Overlay, first: Translation) -> Iterator[str]:
    if not overlay.shared:
        yield f"{place(name, first)}: neither this nor any other translation of it is in the files before it"
        return
    if len(overlay.renamed) > 1:
        pairs = ", ".join(f"{own} is {theirs}" for own, theirs in overlay.renamed.items())
        yield f"{name}: its systems are paired by column: {pairs}"
    if differing := overlay.shared - overlay.identical:
        yield f"{name}: {differing:,} of {overlay.shared:,} texts differ from the first copy; marks were carried across"
    if overlay.slipped:
        yield (
            f"{name}: in {len(overlay.slipped):,} of them, one file seems to have a text in another system's column,"
            f" first at {place('', overlay.slipped[0])}; they are paired as they stand"
        )
