"""The HTML report: one file with no script and nothing remote. Its charts are styled tables, which read and print."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from mqmkit.analysis.redelivery import OUTCOMES
from mqmkit.analysis.scorecard import Totals
from mqmkit.core.model import DEFAULT_SYSTEM
from mqmkit.core.phrases import plural
from mqmkit.core.profile import KUDOS as KUDOS
from mqmkit.reports import naming, redelivery_text
from mqmkit.reports.base import Entry, Report
from mqmkit.reports.grids import figure
from mqmkit.reports.highlights import quoted, runs
from mqmkit.reports.scorecard_text import grounds
from mqmkit.reports.terminal import points
from mqmkit.reports.tones import severity_ranks

LISTED = 500  # translations with their issues; also the rows of any other table
CHARTED = 24  # systems and languages that get charts of their own
_MARKS = 40  # of one translation


class TypeRow(NamedTuple):
    path: str
    counts: Counter[str]
    sizes: dict[str, float]  # of the bar's parts: points, or in classic mode counts
    size: float


def write(report: Report, path: Path) -> None:
    files = resources.files(__package__)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"points": points, "plural": plural, "figure": figure, "name": naming.name_of}
    template = environment.from_string((files / "report.html").read_text(encoding="utf-8"))
    card = report.card
    entries, total = _costliest(report.entries(), classic=card.mode == "classic")
    systems = sorted(card.systems, key=lambda own: (own.target_lang, own.raw_score is None, -(own.raw_score or 0)))
    redelivery = report.redelivery(LISTED)
    page = template.render(
        report=report,
        card=card,
        profile=report.profile,
        style=(files / "report.css").read_text(encoding="utf-8"),
        about=naming.about(report),
        caveats=list(naming.caveats(report)),
        grounds=grounds(card, report.profile),
        systems=systems,
        longest=max(max(_normed(own.penalty, own), _normed(own.allowed_penalty, own)) for own in systems) or 1,
        normed=_normed,
        errors=sum(own.count for totals in systems for own in totals.issues),
        severities=report.profile.error_severities,
        ranks=severity_ranks(report.profile),
        type_rows=lambda totals: _type_rows(totals, priced=card.mode == "mqm"),
        blocks=[*report.blocks, *filter(None, [naming.documents_block(card)])],
        redelivery=redelivery,
        changes=redelivery and redelivery_text.summary(redelivery),
        earlier=redelivery_text.open_first(redelivery) if redelivery else [],
        entries=entries,
        total=total,
        runs=runs,
        quoted=quoted,
        rtl=naming.runs_right_to_left,
        **{"OUTCOMES": OUTCOMES, "LISTED": LISTED, "CHARTED": CHARTED, "MARKS": _MARKS, "DEFAULT": DEFAULT_SYSTEM},
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def _costliest(entries: Iterable[Entry], *, classic: bool) -> tuple[Sequence[Entry], int]:
    """Those to list, in input order, and how many have something to show."""
    total = 0

    def worth_showing(entry: Entry) -> bool:
        nonlocal total
        wanted = bool(entry.marks or entry.state == "empty" or (classic and entry.penalty))
        total += wanted
        return wanted

    chosen = heapq.nlargest(LISTED, filter(worth_showing, entries), key=lambda entry: entry.penalty or 0)
    return sorted(chosen, key=lambda entry: entry.translation.position), total


def _type_rows(totals: Totals, *, priced: bool) -> list[TypeRow]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sizes: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for own in totals.issues:
        counts[own.type][own.severity] = own.count
        sizes[own.type][own.severity] = own.penalty if priced else own.count
    if totals.empty and priced:
        sizes[plural(totals.empty, "empty target")] = {"": totals.empty_penalty}
    rows = (TypeRow(path, counts[path], own, sum(own.values())) for path, own in sizes.items())
    return sorted(rows, key=lambda row: -row.size)


def _normed(penalty: float | None, totals: Totals) -> float:
    return 1000 * (penalty or 0) / max(1, totals.words)
