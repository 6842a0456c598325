"""What every record shares: immutability and a stable hash."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable value."""

    model_config = ConfigDict(frozen=True)
    HASHED: ClassVar[frozenset[str] | None] = None
    """For a record whose hash is stored: the fields that it had when first released. Never edit it.

    Any later field counts only where it is set, so adding one changes no stored hash.
    """

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        # pydantic copies cached properties too, and a hash of the old value would be wrong.
        for name in copy.__dict__.keys() - type(self).model_fields.keys():
            del copy.__dict__[name]
        return copy


def digest(*parts: object) -> str:
    """A short hash of JSON values and records that is the same on every machine."""
    data = json.dumps(parts, sort_keys=True, default=hashed_fields)
    return hashlib.sha256(data.encode()).hexdigest()[:16]


def hashed_fields(record: Record) -> dict[str, object]:
    """What a record's hash covers."""
    if record.HASHED is None:
        return record.model_dump(mode="json")
    fields = type(record).model_fields
    return {
        name: value
        for name, value in record.__dict__.items()
        if name in record.HASHED
        or (name in fields and value != fields[name].get_default(call_default_factory=True))
    }
