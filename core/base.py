"""What every record shares: immutability and a stable hash."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable value."""

    model_config = ConfigDict(frozen=True)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        # pydantic copies cached properties too, and a hash of the old value would be wrong.
        for name in copy.__dict__.keys() - type(self).model_fields.keys():
            del copy.__dict__[name]
        return copy


def digest(*parts: object) -> str:
    """A short hash of JSON values and records that is the same on every machine."""
    data = json.dumps(parts, sort_keys=True, default=lambda record: record.model_dump(mode="json"))
    return hashlib.sha256(data.encode()).hexdigest()[:16]
