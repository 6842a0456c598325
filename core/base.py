"""What every record shares: immutability and a stable hash."""

import hashlib
import json

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable value."""

    model_config = ConfigDict(frozen=True)


def digest(*parts: object) -> str:
    """A short hash of JSON values and records that is the same on every machine."""
    data = json.dumps(parts, sort_keys=True, default=lambda record: record.model_dump(mode="json"))
    return hashlib.sha256(data.encode()).hexdigest()[:16]
