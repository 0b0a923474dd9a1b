"""Campaigns: the manager's page, the annotator's, and the second pass."""

from fastapi import APIRouter

from mqmkit.web.campaigns import adjudicating, annotating, managing

router = APIRouter(routes=[route for module in (managing, annotating, adjudicating) for route in module.router.routes])
