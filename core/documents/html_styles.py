"""As much of CSS as decides whether wording shows, and how it is laid out in lines."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

_NUMBERING = {
    **dict.fromkeys(("1", "decimal"), "decimal"),
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
    "none": "none",
}
_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|font-size|white-space|list-style|text-decoration"
    r"|break-before|break-after|page-break-before|page-break-after)(?:-type|-line)?\s*:([^;!]*)"
)
_ZERO = re.compile(r"0(?:\.0*)?(?:px|pt|em|rem|%)?")
_SHEET = re.compile(r"<style\b[^<>]*>([^<]*(?:<!--[^<]*)?)", re.IGNORECASE)


class Style(NamedTuple):
    hidden: bool
    struck: bool
    block: bool
    preformatted: bool
    breaks_before: bool
    breaks_after: bool
    numbering: str | None


class Sheet:
    """A page's own rules for a tag, a class or an id. Longer selectors are not followed."""

    def __init__(self, page: str) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        for sheet in _SHEET.finditer(page):
            css = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet[1].lower())
            depth, selectors, text = 0, "", ""
            for token in re.findall(r"[{}]|[^{}]+", css):
                if token == "{":
                    depth, selectors = depth + 1, text.rpartition(";")[2]
                elif token == "}":
                    depth = max(0, depth - 1)
                    # Rules inside @media apply only to some screens or to print.
                    declarations = {} if depth else _declarations(text)
                    for selector in selectors.split(","):
                        self._rules[selector.strip()] |= declarations
                    selectors = ""
                text = "" if token in "{}" else token

    def style(self, tag: str, attributes: Mapping[str, str]) -> Style:
        names = [f".{name}" for name in attributes.get("class", "").lower().split()]
        names.append(f"#{attributes.get('id', '').lower()}")
        css: dict[str, str] = {}
        for selector in (tag, *(prefix + name for name in names for prefix in ("", tag))):
            css |= self._rules.get(selector, {})
        css |= _declarations(attributes.get("style", "").lower())
        # Pages set a container's font size to 0 to close gaps, then restore it inside.
        tiny = tag in ("span", "font", "p") and _ZERO.fullmatch(css.get("font-size", ""))
        return Style(
            hidden="hidden" in attributes
            or css.get("display") == "none"
            or css.get("visibility") in ("hidden", "collapse")
            or bool(tiny or _ZERO.fullmatch(css.get("opacity", ""))),
            struck=tag in ("s", "strike") or "line-through" in css.get("text-decoration", ""),
            block=css.get("display") == "block",
            preformatted=css.get("white-space") == "pre",
            breaks_before=css.get("break-before") in ("always", "page"),
            breaks_after=css.get("break-after") in ("always", "page"),
            numbering=_NUMBERING.get(css.get("list-style") or attributes.get("type", "")),
        )


def _declarations(css: str) -> dict[str, str]:
    return {name.removeprefix("page-"): value.strip() for name, value in _DECLARATION.findall(css)}
