"""Characters of the Symbol and Wingdings fonts, which files store as private code points."""

_BOXES = {0x6F: "☐", 0x71: "☐", 0x72: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☒"}
_WINGDINGS = _BOXES | {0xFB: "✗", 0xFC: "✓"}
_WINGDINGS_2 = {0xA3: "☐", 0x51: "☒", 0x52: "☒", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"}
_SYMBOL = {0x2D: "-", 0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xBE: "—"}
_MARKS = {0xD2: "®", 0xD3: "©", 0xD4: "™", 0xE2: "®", 0xE3: "©", 0xE4: "™"}


def symbol(font: str, code: int) -> str:
    """What `font` draws for `code`. Shapes that carry no meaning become bullets."""
    code, font = code & 0xFF, font.lower().replace(" ", "")
    if code == 0x20:
        return " "
    if "wingdings" in font:
        return (_WINGDINGS_2 if "wingdings2" in font else _WINGDINGS).get(code, "•")
    return (_SYMBOL | _MARKS).get(code, chr(code) if 0x20 < code < 0x40 else "•")
