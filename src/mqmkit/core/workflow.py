"""The steps that a project moves through, and the rules that start a run by themselves."""

from typing import Literal

from mqmkit.core.errors import ConflictError
from mqmkit.core.model import Record

DEFAULT_STEPS = ("review", "rebuttal", "arbitration", "closed")
Trigger = Literal["import", "step"]


class ClosedError(ConflictError):
    """A closed project is read-only."""

    def __init__(
        self, message: str = "this project is closed, and so read-only; a manager can reopen its workflow"
    ) -> None:
        super().__init__(message)


class Move(Record, frozen=True):
    step: str  # the one that the project came to
    author: str
    time: float


class Workflow(Record, frozen=True, omit_defaults=False):
    steps: tuple[str, ...] = DEFAULT_STEPS  # the last one closes the project, whatever its name
    step: str = DEFAULT_STEPS[0]
    moves: tuple[Move, ...] = ()

    @property
    def closed(self) -> bool:
        return self.step == self.steps[-1]


class Rule(Record, frozen=True, omit_defaults=False):
    """Start the quality run when an import completes, or when a step finishes."""

    id: int
    trigger: Trigger
    step: str
    client: str  # empty for every client
    active: bool


class Event(Record, frozen=True, omit_defaults=False):
    """Something that happened while a rule was active for it."""

    id: int
    project_id: int
    project: str
    trigger: Trigger
    step: str
    author: str
    time: float
    state: Literal["waiting", "started", "done", "failed"]
    run_id: int | None
    resumed: int  # how often its run was taken up again after a crash
    outcome: str


def occasion(cause: Rule | Event) -> str:
    return "an import completes" if cause.trigger == "import" else f"the step {cause.step} finishes"
