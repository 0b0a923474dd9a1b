"""Findings as JUnit XML: a suite a file, and a test case for each finding that the baseline does not list."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from mqmkit.analysis.gate import VERDICT, Finding, Gate
from mqmkit.analysis.scorecard import Scorecard
from mqmkit.core.phrases import plural
from mqmkit.reports.base import Report
from mqmkit.reports.findings_text import details, place, reason, title
from mqmkit.reports.terminal import points, visible

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def write(report: Report, path: Path) -> None:
    gate = report.gate()
    root = etree.Element("testsuites", name=_safe(f"mqmkit {report.name}"))
    _scores(_element(root, "testsuite", name="scores"), report.card, gate)
    by_file: dict[str, list[Finding]] = {name: [] for name in sorted(gate.paths.values())}
    for finding in gate.findings:
        if finding.status != "known":
            by_file[finding.path].append(finding)
    for name, findings in by_file.items():
        _findings(_element(root, "testsuite", name=name or report.name), name or report.name, findings)
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    with path.open("wb") as stream:
        etree.ElementTree(root).write(stream, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _scores(suite: etree._Element, card: Scorecard, gate: Gate) -> None:
    for totals in card.systems:
        case = _element(suite, "testcase", classname="scores", name=f"{totals.system} {totals.target_lang}".strip())
        figures = "no score" if totals.raw_score is None else f"score {totals.raw_score:.2f}"
        figures += f", {points(totals.penalty)} penalty points in {plural(totals.words, 'word')}"
        if totals.allowed_penalty is not None:
            figures += f", {points(totals.allowed_penalty)} allowed, {totals.critical:,} critical"
        if waiting := totals.unrated + totals.failed:
            _element(case, "error", type="incomplete", message=f"{plural(waiting, 'translation')} unrated or failed")
        elif totals.verdict == "fail" and (not gate.decides or VERDICT in gate.fail_on):
            _element(case, "failure", type=VERDICT, message=figures)
        _element(case, "system-out").text = _safe(f"{figures}; {card.signature}")


def _findings(suite: etree._Element, file: str, findings: Sequence[Finding]) -> None:
    if not findings:
        _element(suite, "testcase", classname=file, name="no new findings", file=file)
    names: Counter[str] = Counter()  # servers drop a case whose name recurs
    for finding in findings:
        own = finding.translation
        name = " ".join(filter(None, [own.target_lang, own.segment.key or own.segment.id, title(finding)]))
        names[name] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""
        case = _element(suite, "testcase", classname=file, name=name, file=file, line=str(own.segment.line or ""))
        if finding.status == "failing":
            told = _element(case, "failure", type=finding.issue.severity or "", message=reason(finding))
        else:
            told = _element(case, "system-out")
        told.text = "\n".join(map(_safe, [place(finding), *details(finding).split("\n")]))


def _element(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, tag, {name: _safe(value) for name, value in attributes.items() if value})


def _safe(text: str) -> str:
    return visible(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
