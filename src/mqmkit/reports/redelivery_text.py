"""What a redelivery changed, in words."""

from mqmkit.analysis.redelivery import OUTCOMES, EarlierError, Redelivery
from mqmkit.core.phrases import plural
from mqmkit.reports.terminal import table, visible

LISTED = 30


def summary(own: Redelivery) -> list[str]:
    changes = {"unchanged": own.unchanged, "changed": own.changed, "new": own.added, "gone": own.removed}
    translations = ", ".join(f"{count:,} {what}" for what, count in changes.items() if count)
    fates = f"{own.fixed:,} fixed, {own.still_there:,} still there, {own.unknown:,} cannot be told"
    return [
        f"Translations since {own.previous}: {translations}; {plural(own.reviews_kept, 'review')} kept.",
        f"Of {plural(own.marked, 'error')} marked there: {fates}." if own.marked else "No error was marked there.",
    ]


def open_first(own: Redelivery) -> list[EarlierError]:
    order = list(OUTCOMES)
    return sorted(own.errors, key=lambda error: order.index(error.outcome))


def redelivery_text(own: Redelivery, *, listing: bool = True) -> str:
    lines = [visible(line) for line in summary(own)]
    if listing and own.errors:
        rows = [
            (OUTCOMES[e.outcome], e.id[:40], e.target_lang, f"{e.severity or ''} {e.type}", e.quote[:40], e.reason)
            for e in open_first(own)[:LISTED]
        ]
        lines += ["", table(("Outcome", "Segment", "Language", "Error", "Marked", "Because"), rows)]
        if own.marked > LISTED:
            lines.append(f"… and {own.marked - LISTED:,} more; --json and the Excel scorecard list them all.")
    return "\n".join(lines)
