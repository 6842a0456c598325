"""What the API's request bodies share."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

By = Annotated[
    str | None,
    Query(
        max_length=80,
        description="The reviewer's name. Required with a shared token; ignored with accounts.",
    ),
]
Text = Annotated[str, Field(max_length=100_000)]


class Body(BaseModel):
    """A misspelt field is refused: were `dry_run` ignored, a preview would be adopted."""

    model_config = ConfigDict(extra="forbid")
