"""Read a glossary, from a table or from TBX, as terms that serve in either direction."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, permutations
from pathlib import Path

from mqmkit.core import limits
from mqmkit.core.errors import InputError
from mqmkit.core.model import Notify, Term
from mqmkit.formats import delimited, workbook
from mqmkit.formats.base import InputFile
from mqmkit.formats.columns import LANGUAGE, ROLES, Column, folded, headed, heading
from mqmkit.formats.delimited import Row
from mqmkit.formats.language_names import language_of
from mqmkit.formats.reading import listed
from mqmkit.formats.text import head_of, head_text

_HEADINGS = {
    "source": "term|source term|benennung",
    "target": "preferred|preferred term|preferred translation|approved term|approved translation|use",
    "forbidden": "forbidden|forbidden term|forbidden terms|forbidden translation|do not use|don't use|avoid|deprecated"
    "|banned|prohibited|verboten",
    "status": "status|term status|usage|usage status|state|administrative status",
    "note": "definition|usage note|example",
    "keep": "do not translate|dnt|untranslatable",
    "ignore": "part of speech|pos|gender|case sensitive",
}
_ROLES = ROLES | {name: role for role, names in _HEADINGS.items() for name in names.split("|")}
_FORBIDDEN = re.compile(
    "forbidden|deprecated|superseded|prohibited|banned|rejected|obsolete|avoid|blacklist|verboten|abgelehnt|interdit"
    "|prohibido|do not use|don.t use|not ?(?:recommended|allowed|approved)|disallowed"
)
_ALLOWED = re.compile(
    "preferred|admitted|approved|allowed|accepted|standard|recommended|required|mandatory|valid|final|active|legal"
    "|regulated|bevorzugt|erlaubt|^ok$|^use$|^$"
)
_YES = {"yes", "y", "true", "1", "x", "ja", "wahr", "oui", "vrai", "✓"}
_NO = {"", "no", "n", "false", "0", "-", "nein", "falsch", "non", "faux"}


def read_glossary(path: Path, notify: Notify) -> list[Term]:
    file = InputFile(path.name, path)
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{file.name}: larger than the limit of {limits.FILE_BYTES:,} bytes; split the glossary")
        head = head_of(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; name the glossary's CSV, Excel or TBX file") from None
    if head.startswith((b"PK", workbook.OLD_EXCEL)) and b"\0" in head[:30]:
        sheets = workbook.sheets(file, None, notify)
        terms = [
            term
            for name, rows in sheets
            for term in _terms(rows, f"{file.name}, sheet {name}", notify, needs_header=len(sheets) > 1, ragged=True)
        ]
    elif re.match(r"\s*<(\?xml|!|martif|tbx)", head_text(head), re.I):
        from mqmkit.formats.xml.tbx import read_terms

        terms = read_terms(file)
    else:
        rows = delimited.rows(file, None, lambda cell: bool(heading(cell, _ROLES)[0]))
        terms = list(_terms(rows, file.name, notify, needs_header=False, ragged=False))
    if not terms:
        raise InputError(f"{file.name}: no terms found; give each a row, under the headers source and target")
    return list(dict.fromkeys(terms))


def _header(cells: list[str]) -> list[Column] | None:
    columns = [column if not column.system else replace(column, role="") for column in headed(cells, _ROLES)]
    roles = [column.role for column in columns]
    languages = {column.language for column in columns if column.role == LANGUAGE}
    sides = len(languages) + ("source" in roles) + ("target" in roles or "forbidden" in roles)
    return columns if sides > 1 or (roles == ["forbidden"]) else None


def _terms(rows: Iterator[Row], where: str, notify: Notify, *, needs_header: bool, ragged: bool) -> Iterator[Term]:
    first = list(islice(rows, 30))
    widest = 0
    for at, (_, cells) in enumerate(first):
        width = sum(bool(cell.strip()) for cell in cells)
        if width > widest and (columns := _header(cells)):
            first = first[at + 1 :]
            break
        widest = max(widest, width)
    else:
        if needs_header:
            notify(f"{where}: passed over, as no header names the terms' columns")
            return
        columns = _guessed([cells for _, cells in first], where)
        notify(f"{where}: no header, so the first column is taken as the source term and the second as its translation")
    unknown: dict[str, None] = {}
    for line, cells in chain(first, rows):
        if not ragged and any(map(str.strip, cells[len(columns) :])):
            raise InputError(
                f"{where}, line {line}: {len(cells)} cells under {len(columns)} headers; "
                'put a term that has the separator in it in "…"'
            )
        yield from _row_terms(
            list(zip(columns, (" ".join(cell.split()) for cell in cells), strict=False)), columns, unknown
        )
    if unknown:
        notify(f"{where}: terms with the status {listed(list(unknown))} count as allowed; write forbidden to ban one")


def _guessed(rows: list[list[str]], where: str) -> list[Column]:
    """Without a header: the term, its translation, then a status or notes."""
    width = max(map(len, rows), default=2)
    used = [at for at in range(width) if any(at < len(cells) and cells[at].strip() for cells in rows)]
    if rows and len(used) < 2:
        raise InputError(
            f"{where}: only one column; give each term its translation, under the headers source and target"
        )
    columns = [Column(at, "", "note") for at in range(max(width, 4))]
    for at, role in zip(used, ("source", "target"), strict=False):
        columns[at] = Column(at, "", role)
    for at in used[2:]:
        values = [folded(cells[at]) for cells in rows if at < len(cells) and cells[at].strip()]
        if all(len(value) < 25 and (_FORBIDDEN.match(value) or _ALLOWED.match(value)) for value in values):
            columns[at] = Column(at, "", "status")
    return columns


def _row_terms(row: list[tuple[Column, str]], columns: list[Column], unknown: dict[str, None]) -> Iterator[Term]:
    def cell(role: str) -> str:
        return next((text for column, text in row if column.role == role and text), "")

    source_lang, target_lang = language_of(cell("source_lang")), language_of(cell("target_lang"))
    sides = [column for column in columns if column.role in ("source", "target", LANGUAGE)]
    source = next((column for column in sides if column.role == "source"), None) or next(
        (column for column in sides if column.role == LANGUAGE), None
    )
    language = {c.at: c.language or (source_lang if c is source else target_lang) for c in sides}
    texts = {column.at: text for column, text in row}
    source_text, source_language = (texts.get(source.at, ""), language[source.at]) if source else ("", "")
    targets = [column for column in sides if column is not source]
    note = "; ".join(text for column, text in row if column.role == "note" and text)
    banned: set[int] = set()  # the columns whose term is forbidden
    for column, text in row:
        concerned = [side for side in sides if side.language == column.language] if column.language else targets
        value = folded(text)
        if (column.role == "status" and _FORBIDDEN.search(value)) or (column.role == "forbidden" and value in _YES):
            banned.update(side.at for side in concerned)
        elif column.role == "status" and not _ALLOWED.search(value):
            unknown[text] = None
        elif column.role == "forbidden" and value not in _NO:
            tag = column.language or (language[targets[0].at] if len(targets) == 1 else target_lang)
            for word in filter(None, map(str.strip, re.split("[;|,]", text))):
                yield Term(source_text, word, source_language, tag, True, note)
    if source_text and (folded(cell("keep")) in _YES or folded(cell("status")) in ("do not translate", "dnt")):
        texts |= {column.at: source_text for column in targets if not texts.get(column.at)}
    for a, b in permutations(sides, 2):
        text, translation = texts.get(a.at, ""), texts.get(b.at, "")
        # The other direction is open only where both languages are known, as a term with none fits any text.
        reverse = text and language[a.at] and language[b.at] and language[a.at] != language[b.at]
        if translation and (a is source or (reverse and a.at not in banned)) and (text or b.at in banned):
            yield Term(text, translation, language[a.at], language[b.at], b.at in banned, note)
