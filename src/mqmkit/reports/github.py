"""Findings as the workflow commands that GitHub Actions shows beside a pull request's lines."""

from collections.abc import Iterator
from pathlib import Path

from mqmkit.analysis.gate import Gate
from mqmkit.core.profile import Profile
from mqmkit.reports.base import Report
from mqmkit.reports.findings_text import details, title
from mqmkit.reports.terminal import visible

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(gate: Gate, profile: Profile) -> Iterator[str]:
    """The worst come first: GitHub shows only ten errors and ten warnings of a step."""
    ranks = {name: rank for rank, name in enumerate(profile.severities)}
    for command, findings in (("error", gate.having("failing")), ("warning", gate.having("tolerated"))):
        for finding in sorted(findings, key=lambda own: -ranks.get(own.issue.severity or "", 0)):
            segment = finding.translation.segment
            where = "" if segment.line else f"segment {segment.id}: "
            values = {"file": finding.path, "line": str(segment.line or ""), "title": where + title(finding)}
            properties = (f"{name}={visible(value).translate(_PROPERTY)}" for name, value in values.items() if value)
            yield f"::{command} {','.join(properties)}::{details(finding).translate(_DATA)}"


def write(report: Report, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(line + "\n" for line in annotations(report.gate(), report.profile))
