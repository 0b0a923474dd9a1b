"""The kinds of parameter and body that several routes take."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

Name = Annotated[str, Field(max_length=200)]
Number = Annotated[int, Field(ge=1, lt=2**31)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
Password = Annotated[str, Field(max_length=2000)]
Repeatable = Annotated[list[str] | None, Query()]

# For a route's `openapi_extra=`: its body is a file's bytes.
BYTES: dict[str, Any] = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
