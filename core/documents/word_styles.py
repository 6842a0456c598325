"""Word's styles, as far as they hide, strike or number wording."""

from typing import NamedTuple

from corrigenda.core.documents.word_package import Element, W, by_attribute, is_on, value

_LONGEST_CHAIN = 32
"""Styles may be based on each other in a circle."""


class Style(NamedTuple):
    id: str | None
    based_on: str | None
    list_id: str | None
    list_level: str | None
    switches: dict[str, bool]


def style_of(element: Element) -> Style:
    """What a style, a paragraph or a list level sets itself."""
    return Style(
        id=element.get(W + "styleId"),
        based_on=value(element, "basedOn"),
        list_id=value(element, "pPr", "numPr", "numId"),
        list_level=value(element, "pPr", "numPr", "ilvl"),
        switches=_switches(element.find(W + "rPr")),
    )


class Styles:
    def __init__(self, part: Element | None) -> None:
        styles = by_attribute(part, "style", "styleId")
        self._styles = {id: style_of(style) for id, style in styles.items()}

    def chain(self, id: str | None) -> list[Style]:
        """A style and those that it is based on, nearest first."""
        chain: list[Style] = []
        while id in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[id])
            id = chain[-1].based_on
        return chain

    def switches(self, run: Element | None, paragraph_style: str | None) -> set[str]:
        """Which of vanish, strike and dstrike are on, given a run's own properties."""
        state: dict[str, bool] = {}
        for style in reversed(self.chain(value(run, "rStyle")) + self.chain(paragraph_style)):
            state |= style.switches
        return {name for name, on in (state | _switches(run)).items() if on}


def _switches(properties: Element | None) -> dict[str, bool]:
    if properties is None:
        return {}
    found = properties.iterchildren(W + "vanish", W + "strike", W + "dstrike")
    return {str(switch.tag).removeprefix(W): is_on(switch) for switch in found}
