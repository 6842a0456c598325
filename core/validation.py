"""Why a value was refused, in plain words and never pydantic's own."""

from collections.abc import Mapping
from typing import Any

CAUSES = {
    "missing": "is missing",
    "value_error": "{error}",
    "json_invalid": "is not valid JSON",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "is empty or too short",
    "string_too_long": "may have at most {max_length} characters",
    "string_unicode": "holds characters that are not valid Unicode",
    "string_pattern_mismatch": "is not written in a form that is known",
    "too_short": "has too few entries; it needs {min_length}",
    "too_long": "has too many entries; it takes {max_length}",
}
WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "decimal": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "a set of named fields",
    "model": "a set of named fields",
}
"""By the first word of the problem's type, such as `int_parsing`."""


def cause_of(problem: Mapping[str, Any], *, unknown: str = "is not a known setting") -> str:
    """What follows a field's name, for one of a `ValidationError`'s problems."""
    kind = problem["type"]
    if kind == "extra_forbidden":
        return unknown
    if kind in CAUSES:
        limits = dict(problem.get("ctx", {}))
        if "expected" in limits:
            limits["expected"] = limits["expected"].replace("'", '"')
        return CAUSES[kind].format_map(limits)
    wanted = WANTED.get(kind.partition("_")[0])
    return f"must be {wanted}" if wanted else "has a value that cannot be used"
