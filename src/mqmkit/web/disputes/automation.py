"""Automation rules: their page and their API."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from mqmkit.core.workflow import Event, Rule, Trigger, occasion
from mqmkit.services import automation
from mqmkit.web.calls import Administering, Id
from mqmkit.web.openapi import returns
from mqmkit.web.responses import Json, page

router = APIRouter(tags=["Workflow"])


class NewRule(BaseModel):
    trigger: Trigger
    step: str = Field("", description="For the trigger `step`: the one that finishes.")
    client: str = Field("", description="Only this client's projects.")


class Switch(BaseModel):
    active: bool


@router.get("/automation", include_in_schema=False)
def automation_page(call: Administering) -> Response:
    steps, clients = automation.choices(call.store)
    shown = {"rules": automation.rules(call.store), "events": automation.recent_events(call.store)}
    words = {"occasion": occasion, "state_of": automation.state_of}
    return page(call, "disputes/automation.html", steps=steps, clients=clients, **shown, **words)


@router.get("/api/automation/rules", responses=returns(list[Rule]))
def list_rules(call: Administering) -> Json:
    """The rules that start a project's quality run by themselves."""
    return Json(automation.rules(call.store))


@router.post("/api/automation/rules", status_code=201, responses=returns(Rule, 201))
def add_rule(call: Administering, body: NewRule) -> Json:
    """Add a rule, and turn it on."""
    return Json(automation.add_rule(call.store, body.trigger, body.step, body.client), 201)


@router.patch("/api/automation/rules/{rule_id}", responses=returns(Rule))
def switch_rule(call: Administering, rule_id: Id, body: Switch) -> Json:
    """Turn a rule on or off."""
    return Json(automation.set_active(call.store, rule_id, body.active))


@router.delete("/api/automation/rules/{rule_id}", status_code=204)
def remove_rule(call: Administering, rule_id: Id) -> None:
    """Remove a rule."""
    automation.remove_rule(call.store, rule_id)


@router.get("/api/automation/events", responses=returns(list[Event]))
def list_events(call: Administering) -> Json:
    """What the rules did last, newest first."""
    return Json(automation.recent_events(call.store))
