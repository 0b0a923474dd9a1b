"""The templates' filters: how figures and messages read on a page."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from markupsafe import Markup, escape

from mqmkit.core.kinds import severity_for
from mqmkit.core.profile import CRITICAL, Profile
from mqmkit.reports.terminal import plural, points


def severity_ranks(profile: Profile) -> dict[str, int]:
    """For the classes `sev-0` (costs nothing) to `sev-3` (critical), whatever the profile calls its severities."""
    names = list(profile.severities)
    steps = [names.index(severity_for(profile, name)) for name in ("major", CRITICAL)]
    three = CRITICAL in names or sum(multiplier > 0 for multiplier in profile.severities.values()) > 2
    return {
        name: 0 if not multiplier else 1 if at < steps[0] else 3 if at >= steps[1] and three else 2
        for at, (name, multiplier) in enumerate(profile.severities.items())
    }


def sentence(message: str) -> Markup:
    """A message of the services, with a full stop and with its `commands` as code. A file's name keeps its case."""
    first = message.partition(" ")[0]
    text = (message[:1].upper() + message[1:] if first.isalpha() else message) + ("" if message[-1:] in ".?" else ".")
    parts = text.split("`")
    return Markup().join(Markup("<code>{}</code>").format(p) if at % 2 else escape(p) for at, p in enumerate(parts))


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


FILTERS: dict[str, Callable[..., Any]] = {
    "number": lambda value: f"{value:,}",
    "score": lambda value: "–" if value is None else f"{value:.2f}",
    "points": points,
    "plural": plural,
    "moment": lambda seconds: f"{datetime.fromtimestamp(seconds):%d %b %Y, %H:%M}".lstrip("0"),
    "duration": duration,
    "sentence": sentence,
    "severity_ranks": severity_ranks,
}
