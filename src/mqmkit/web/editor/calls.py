"""The remit of a request to the editor, which is the only thing that its routes hand to the services."""

from typing import Annotated

from fastapi import Path, Query

from mqmkit.core import limits
from mqmkit.services.remit import Remit, reviewer_remit
from mqmkit.web.calls import ProjectCall

API = "/api/projects/{project_id}/editor"
Position = Annotated[int, Path(ge=1, le=limits.TRANSLATIONS, description="The translation's place, from 1.")]
Layer = Annotated[str | None, Query(description="A layer, or `people`. Default: what the project scores.")]
Rater = Annotated[str | None, Query(description="Under `people`: whose layer. Default: your own.")]


def remit_of(call: ProjectCall, layer: str | None) -> Remit:
    return reviewer_remit(call.store, call.project, call.actor.name, layer)
