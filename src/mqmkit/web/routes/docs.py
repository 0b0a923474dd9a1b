"""The API's description, as OpenAPI and as a page."""

from typing import Any

from fastapi import APIRouter, Response

from mqmkit.web.calls import Entering
from mqmkit.web.openapi import description
from mqmkit.web.responses import Json, page

router = APIRouter(include_in_schema=False)


@router.get("/api/openapi.json")
def openapi_document(call: Entering) -> Json:
    return Json(description(call.request.app))


@router.get("/docs")
def docs_page(call: Entering) -> Response:
    document = description(call.request.app)
    groups: dict[str, list[dict[str, Any]]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            groups.setdefault(operation.get("tags", ["Other"])[0], []).append(
                operation | {"method": method, "path": path}
            )
    schemas = document["components"]["schemas"]
    return page(call, "docs.html", groups=groups, schemas=schemas, address=str(call.request.base_url).rstrip("/"))
