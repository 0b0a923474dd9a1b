"""The TSV files of WMT's MQM evaluations and of Google's Marot viewer: a row an error."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

import msgspec
from msgspec.structs import replace
from rapidfuzz import fuzz

from mqmkit.core.errors import InputError
from mqmkit.core.languages import normalise
from mqmkit.core.model import DEFAULT_SYSTEM, MAIN, Issue, Notify, Rating, Record, Segment, Side, Span, Translation
from mqmkit.core.segments import SegmentKey, by_segment
from mqmkit.core.spans import carry, with_spans
from mqmkit.formats import delimited
from mqmkit.formats.base import Export, Format, InputFile, ReadOptions
from mqmkit.formats.language_names import in_path, joined_pair, language_of
from mqmkit.formats.reading import in_language
from mqmkit.formats.text import head_text
from mqmkit.formats.writing import Losses, spelled

_HEADER = ("system", "doc", "docSegId", "globalSegId", "rater", "source", "target", "category", "severity", "metadata")
_COLUMNS = [name.lower() for name in _HEADER]
_OLDER = {"docid": "docsegid", "segid": "globalsegid", "comment": "metadata", "note": "metadata"}
_REQUIRED = {"system", "rater", "source", "target", "category", "severity"}
_SEVERITIES = {"noerror", "minor", "major", "critical", "neutral"}
_NO_ERROR = {"no-error", "no_error", "no error", "noerror", "hotw-test"}  # the last is an attention check
_MARK = re.compile("(</?v>)")
_ONE_LINE = str.maketrans("\t\r\n", "   ")


class _Evaluation(Record, frozen=True):
    source_language: str = ""
    target_language: str = ""


class _Metadata(Record, frozen=True):
    """Marot's first three keys, then ours."""

    note: str | None = None
    corrected_translation: str | None = None
    evaluation: _Evaluation | None = None
    machine: bool = False
    probability: float = 100
    suggestion: str | None = None
    on_source: bool = False  # for an issue with no span


_METADATA = msgspec.json.Decoder(_Metadata)
_NO_METADATA = _Metadata()


class _Item(msgspec.Struct, gc=False):
    """The rows of one translation, which may lie anywhere in the file."""

    target: str
    issues: dict[str, list[Issue]]  # by rater
    machines: tuple[str, ...] = ()
    correction: str | None = None


def _column(cell: str) -> str:
    name = re.sub("[^a-z]", "", cell[:40].lower())
    return _OLDER.get(name, name)


def _is_heading(cell: str) -> bool:
    return _column(cell) in _COLUMNS


def _is_header(cells: list[str]) -> bool:
    return set(map(_column, cells)) >= _REQUIRED


def sniff(head: bytes) -> bool:
    text = head_text(head)
    if not re.search("severity|no.error|minor|major", text, re.I):
        return False
    cells = text.lstrip().partition("\n")[0].split("\t")
    headless = len(cells) in (9, 10) and cells[2].isdigit() and _column(cells[8]) in _SEVERITIES
    return headless or any(map(_is_header, delimited.head_rows(text, delimited.separator_of(text, _is_heading))[:10]))


def read(file: InputFile, options: ReadOptions, notify: Notify) -> Iterator[Translation]:
    translations = _translations(file, options)
    return in_language(lambda: translations, options.target_lang, file.name)


def _records(file: InputFile, options: ReadOptions) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each row's cells, in the order of the newer header."""
    rows = delimited.rows(file, options.encoding, _is_heading, tabs_quoted=False)
    first = list(islice(rows, 10))
    at = next((at for at, (_, cells) in enumerate(first) if _is_header(cells)), None)
    header = list(_HEADER) if at is None else first[at][1]
    names = [_column(cell) for cell in header]
    in_order = itemgetter(*(names.index(name) if name in names else -1 for name in _COLUMNS))
    needed = max(names.index(name) for name in _REQUIRED) + 1
    for line, cells in chain(first[0 if at is None else at + 1 :], rows):
        if cells == header:  # files were joined
            continue
        if len(cells) < needed or any(cells[len(names) :]):
            raise InputError(
                f"{file.name}, line {line}: {len(cells)} cells, where the columns are {', '.join(names[:needed])}; "
                "the row is cut off, or a text has a tab or a line break in it: correct the row"
            )
        cells += [""] * (len(names) + 1 - len(cells))
        yield line, in_order(cells)


def _translations(file: InputFile, options: ReadOptions) -> list[Translation]:
    sources: dict[tuple[str, str, str], tuple[str, int]] = {}
    items: dict[tuple[str, tuple[str, str, str]], _Item] = {}
    declared: dict[str, _Evaluation] = {}
    for line, (system, doc, in_doc, overall, rater, source, target, kind, severity, extra) in _records(file, options):
        (source, source_spans), (target, target_spans) = _unmarked(source), _unmarked(target)
        kind, severity, rater = kind.strip(), severity.strip(), rater.strip()
        # With no ids, the source tells the segments apart.
        place = (
            (doc.strip(), in_doc.strip(), overall.strip()) if in_doc or overall else (doc.strip(), "", f"\n{source}")
        )
        first_source, _ = sources.setdefault(place, (source, line))
        if (item := items.get((system.strip(), place))) is None:
            item = items[system.strip(), place] = _Item(target, {})
        for text, first in ((source, first_source), (target, item.target)):
            if text != first and text.strip() != first.strip() and fuzz.ratio(text, first) < 80:
                raise InputError(
                    f"{file.name}, line {line}: an earlier row has another text for segment {overall or in_doc} of "
                    f"{system}; give each segment an id of its own"
                )
        metadata = _metadata(extra)
        if metadata.evaluation:
            declared[place[0]] = metadata.evaluation
        item.correction = item.correction if metadata.corrected_translation is None else metadata.corrected_translation
        if not (rater or kind or severity):  # only carries the texts
            continue
        issues = item.issues.setdefault(rater or MAIN, [])
        if metadata.machine:
            item.machines += (rater or MAIN,)
        if not (kind or severity) or kind.lower() in _NO_ERROR or severity.lower() in _NO_ERROR:
            continue
        side: Side = "source" if not target_spans and (source_spans or metadata.on_source) else "target"
        issue = Issue(
            kind or "Other",
            severity or None,
            side,
            probability=metadata.probability,
            comment=metadata.note or "",
            suggestion=metadata.suggestion,
            author="" if rater == MAIN else rater,
        )
        issue = with_spans(issue, target_spans or source_spans)
        issues.append(carry(issue, target, item.target) if side == "target" else carry(issue, source, first_source))
    segments = _segments(file, sources, declared)
    return [
        Translation(
            segments[place][0],
            item.target,
            system,
            segments[place][1],
            correction=item.correction,
            ratings=tuple(
                Rating(rater, "machine" if rater in item.machines else "reviewed", tuple(issues))
                for rater, issues in item.issues.items()
            ),
        )
        for (system, place), item in items.items()
    ]


def _segments(
    file: InputFile, sources: dict[tuple[str, str, str], tuple[str, int]], declared: dict[str, _Evaluation]
) -> dict[tuple[str, str, str], tuple[Segment, str]]:
    """Each place's segment and target language. Marot lets the overall id be a constant."""
    overall_ids = len({(doc, overall) for doc, _, overall in sources}) == len(sources)
    in_name = in_path(file.name)[:2] if in_path(file.name).source else joined_pair(file.name)
    languages = {doc: _languages(doc, declared) or in_name for doc in {place[0] for place in sources}}
    segments = {}
    for number, (place, (source, line)) in enumerate(sources.items(), 1):
        doc, in_doc, overall = place
        name = (overall_ids and not overall.startswith("\n") and overall) or in_doc or str(number)
        source_lang, target_lang = languages[doc]
        segments[place] = Segment(name, source or None, doc, source_lang, file=file.name, line=line), target_lang
    return segments


def _languages(doc: str, declared: dict[str, _Evaluation]) -> tuple[str, str] | None:
    if doc not in declared and ":" in doc:
        pair = doc.rpartition(":")[2]
        for dash in re.finditer("-", pair):
            source, target = language_of(pair[: dash.start()]), language_of(pair[dash.end() :])
            if source and target:
                return source, target
    stated = declared.get(doc) or next(iter(declared.values()), None)  # Marot's files say it once
    return (normalise(stated.source_language), normalise(stated.target_language)) if stated else None


def _metadata(cell: str) -> _Metadata:
    if not cell:
        return _NO_METADATA
    try:
        return _METADATA.decode(cell)
    except (msgspec.DecodeError, RecursionError):
        if cell.startswith('{"'):  # another tool's metadata, which uses one of these keys in its own way
            return _NO_METADATA
        return _Metadata(note=cell)  # in older files this column is the rater's comment


def _unmarked(cell: str) -> tuple[str, list[Span]]:
    """The text and its marked spans. A `<v>` that is never closed runs to the end."""
    if "v>" not in cell:
        return cell, []
    text, spans, start = "", [], None
    for piece in _MARK.split(cell):
        if piece == "<v>":
            start = len(text) if start is None else start
        elif piece != "</v>":
            text += piece
        elif start is not None:
            spans.append((start, len(text)))
            start = None
    return text, spans if start is None else [*spans, (start, len(text))]


def write(export: Export, path: Path) -> None:
    losses = Losses(export, "WMT TSV", {"marks", "corrections", "suggested fixes", "probabilities"}, "wmt")
    pairs = {(item.segment.source_lang, item.target_lang) for item in export.translations()}
    numbers: dict[SegmentKey, int] = {}
    sizes: Counter[str] = Counter()
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write("\t".join(_HEADER) + "\n")
        for (_, _, use), item in by_segment(losses.watch(export.translations())):
            segment = item.segment
            # Marot keeps one text for a document, segment and system, so each language needs documents of its own.
            suffix = f":{segment.source_lang or 'und'}-{item.target_lang or 'und'}" if len(pairs) > 1 else ""
            doc = segment.doc.removesuffix(suffix) + suffix
            evaluation = None if sizes[doc] else _Evaluation(segment.source_lang, item.target_lang)
            if (key := (doc, segment.id, use)) not in numbers:
                sizes[doc] += 1
                numbers[key] = sizes[doc]
            if any(_storable(text) != text for text in (item.target, item.text("source"))):
                losses.changed["translations in which a tab, a line break or <v> was replaced"] += 1
            for rater, issue, machine in _rows(item):
                metadata = _Metadata(None, item.correction, evaluation, machine)
                verdict = ["No-error" if rater else ""] * 2
                if issue:
                    on_source = issue.side == "source" and not issue.spans
                    metadata = replace(
                        metadata, note=issue.comment or None, suggestion=issue.suggestion, on_source=on_source
                    )
                    if issue.probability < 100:
                        metadata = replace(metadata, probability=issue.probability)
                    verdict = [issue.type, (issue.severity or "").capitalize()]
                cells = [item.system or DEFAULT_SYSTEM, doc, str(numbers[key]), segment.id, rater]
                cells += [_marked(item, "source", issue), _marked(item, "target", issue), *verdict]
                cells.append(msgspec.json.encode(metadata).decode())
                stream.write("\t".join(cell.translate(_ONE_LINE) for cell in cells) + "\n")
                evaluation = None


def _rows(item: Translation) -> list[tuple[str, Issue | None, bool]]:
    """A row for each issue, one for a clean rating, and one with no rater where nobody looked."""
    rows: list[tuple[str, Issue | None, bool]] = []
    for rating in item.ratings:
        if rating.rated:
            issues: list[Issue | None] = [issue for issue in rating.issues if not issue.false_positive]
            rows += [(rating.layer, issue, rating.state == "machine") for issue in issues or [None]]
    return rows or [("", None, False)]


def _storable(text: str) -> str:
    """As long as the text, so that offsets hold."""
    return text.translate(_ONE_LINE).replace("<v>", "‹v›").replace("</v>", "‹/v›")


def _marked(item: Translation, side: Side, issue: Issue | None) -> str:
    spans = sorted(issue.spans) if issue and issue.side == side else []
    tags = [tag for start, end in spans for tag in ((start, "<v>"), (end, "</v>"))]
    return spelled(_storable(item.text(side)), item.codes_of(side), tags)


FORMAT = Format("wmt", "WMT TSV", (".wmt.tsv", ".mqm.tsv"), sniff, read, write, profile="wmt")
