"""Proposals, a project's workflow, and automation: their pages and their API."""

from fastapi import APIRouter

from mqmkit.web.disputes import automation, proposals, workflow

router = APIRouter(routes=[route for module in (proposals, workflow, automation) for route in module.router.routes])
