"""The review editor: its page and its API."""

from fastapi import APIRouter

from mqmkit.web.editor import page, reading, writing

router = APIRouter(routes=[route for module in (page, reading, writing) for route in module.router.routes])
