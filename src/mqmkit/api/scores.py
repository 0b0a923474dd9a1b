"""`check` and `score`."""

from dataclasses import dataclass
from typing import Any, Unpack

from mqmkit.analysis.scorecard import Scorecard, Totals, Verdict
from mqmkit.api.datasets import Dataset, Input, loaded, opened_input, warn
from mqmkit.core.marking import LogEntry, Run
from mqmkit.core.options import CheckOptions, ScoreOptions, checked
from mqmkit.services import jobs
from mqmkit.services.runs import log_of
from mqmkit.services.scoring import scorecard
from mqmkit.services.views import view_of


@dataclass(frozen=True)
class CheckResult(Dataset):
    """The marked translations, with their scorecard, and the run's record and log."""

    scorecard: Scorecard
    run: Run
    log: tuple[LogEntry, ...]

    @property
    def verdict(self) -> Verdict | None:
        return self.scorecard.verdict

    @property
    def systems(self) -> tuple[Totals, ...]:
        return self.scorecard.systems

    def to_dict(self) -> dict[str, Any]:
        return self.scorecard.to_dict()


def check(input: Input = None, **options: Unpack[CheckOptions]) -> CheckResult:
    """Mark the errors, and score them. Raises `InputError` for bad input, and `MqmkitError` if the run is stopped."""
    options = checked(options, CheckOptions)
    with opened_input(input, options) as opened:
        done = jobs.check(opened, options, warn, lambda run: None)
        if done.run.error:
            warn(done.run.error)
        log = tuple(log_of(opened.store, done.run))
        return CheckResult(
            **vars(loaded(opened, done.project, done.view)), scorecard=done.scorecard, run=done.run, log=log
        )


def score(input: Input = None, **options: Unpack[ScoreOptions]) -> Scorecard:
    """Score the marks that are already there."""
    options = checked(options, ScoreOptions)
    with opened_input(input, options) as opened:
        view = view_of(opened.store, opened.project, options)
        return scorecard(opened.store, opened.project, view, by_doc="by" in options)
