"""The editor's page, with all that it needs to know of the project."""

from fastapi import APIRouter, Response

from mqmkit.services.access import Permission, allows
from mqmkit.services.decision_tree import questions
from mqmkit.web.calls import Viewing
from mqmkit.web.display import severity_ranks
from mqmkit.web.editor.calls import Layer, remit_of
from mqmkit.web.responses import page

router = APIRouter(include_in_schema=False)


@router.get("/projects/{project_id}/editor")
def editor_page(call: Viewing, layer: Layer = None) -> Response:
    remit, project = remit_of(call, layer), call.project
    profile = project.profile
    ranks = severity_ranks(profile)
    types = [
        {
            "path": path,
            "name": node.name,
            "above": [above.path for above in profile.lineage(path)[:-1]],
            "description": node.description,
            "display": node.display,
            "inSource": "omission" in node.name.casefold() or node.name.casefold() in ("source issue", "source error"),
        }
        for path, node in profile.types.items()
    ]
    setup = {
        "project": project.id,
        "created": project.created,
        "author": remit.author,
        "layer": remit.name,
        "mayEdit": allows(call.actor, Permission.REVIEW, project),
        "mode": project.mode,
        "unfinished": project.settings.unfinished,
        "catalog": {
            "name": profile.name,
            "types": types,
            "severities": [{"name": n, "multiplier": m, "rank": ranks[n]} for n, m in profile.severities.items()],
            "questions": questions(profile),
        },
    }
    return page(call, "editor.html", setup=setup, remit=remit)
