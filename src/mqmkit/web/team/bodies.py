"""What the requests of this package share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Name = Annotated[str, Field(max_length=200)]
Password = Annotated[str, Field(max_length=2000)]
Number = Annotated[int, Field(ge=1, lt=2**31)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")
