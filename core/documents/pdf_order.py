"""A page's reading order: down the page, except where columns or table cells stand side by side.

Geometry finds a gutter, but cannot tell two columns from a table's rows. The order of drawing
usually can, since word processors finish one cell or column before they start the next.
"""

import math
import re
from collections import Counter
from itertools import groupby
from statistics import median

from corrigenda.core.documents.pdf_lines import Piece, merged, rows_of

Row = list[Piece]
Block = list[Piece]
"""Lines to be read one after another."""

_DEEPEST = 4
_CANDIDATES = 6


def blocks_of(rows: list[Row], depth: int = 0) -> list[Block]:
    gutters = _gutters(rows) if depth < _DEEPEST else []
    splits = [(x, _bands(rows, x)) for x in gutters]
    x, bands = max(splits, key=lambda split: _weight(*split), default=(0.0, []))
    if not _weight(x, bands):
        return [[merged(row) for row in rows]] if rows else []
    blocks = []
    for band in bands:
        for part in _read_apart(band, x) or [band]:
            blocks += blocks_of(part, depth + 1)
    return blocks


def _gutters(rows: list[Row]) -> list[float]:
    """The places just left of where several pieces start, other than the margin."""
    margin = min((row[0].left for row in rows), default=0)
    starts = Counter(
        round(piece.left / 2) * 2
        for row in rows
        for piece in row
        if piece.left - margin > 3 * piece.height
    )
    return [left - 3.0 for left, count in starts.most_common(_CANDIDATES) if count > 1]


def _bands(rows: list[Row], x: float) -> list[list[Row]]:
    """Runs of rows that leave a gutter clear at `x`, and the runs between them."""

    def clear(row: Row) -> bool:
        return not any(piece.left < x < piece.right + 0.3 * piece.height for piece in row)

    return [list(band) for _, band in groupby(rows, clear)]


def _weight(x: float, bands: list[list[Row]]) -> int:
    return sum(len(band) for band in bands if _read_apart(band, x))


def _read_apart(band: list[Row], x: float) -> list[list[Row]]:
    """The parts of `band` in reading order, or nothing if it reads straight across."""
    pieces = [piece for row in band for piece in row]
    left = [piece for piece in pieces if piece.right <= x]
    right = [piece for piece in pieces if piece.left >= x]
    if len(left) < 2 or len(right) < 2 or len(left) + len(right) < len(pieces):
        return []
    groups = _side_by_side(pieces, x)
    if all(len(rows_of(group)) == 1 for group in groups):
        # Drawn line by line across the page, so only the wording can show that it is columns.
        sides = [rows_of(left), rows_of(right)]
        return sides if all(map(_is_wrapped_prose, sides)) else []
    if sum(piece.text.endswith(":") for piece in left) > 0.6 * len(left) and len(groups) == 1:
        return []  # A form, whose values were filled in after its labels.
    parts: list[list[Row]] = []
    for group in groups:
        sides = [rows_of(p for p in group if (p.left >= x) == side) for side in (False, True)]
        parts += _led_in(*sides) or filter(None, sides)
    return parts


def _side_by_side(pieces: list[Piece], x: float) -> list[list[Piece]]:
    """Pieces drawn in one go down one side are a cell; cells that stand level are a group."""
    cells: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.order):
        last = cells[-1][-1] if cells else None
        if last and (last.left < x) == (piece.left < x) and piece.bottom > last.top:
            cells[-1].append(piece)
        else:
            cells.append([piece])
    groups: list[list[Piece]] = []
    bottom = -math.inf
    for cell in sorted(cells, key=lambda cell: cell[0].top):
        if cell[0].top + cell[0].height / 2 > bottom:
            groups.append([])
        groups[-1] += cell
        bottom = max(bottom, *(piece.bottom for piece in cell))
    return groups


def _led_in(left: list[Row], right: list[Row]) -> list[list[Row]]:
    """Both cells as one part, if the left is a label or a defined term that opens the right."""
    if not (left and right and left[0][0].is_level_with(right[0][0])):
        return []
    label = " ".join(merged(row).text for row in left)
    prose = any(merged(row).text[0].islower() for row in right)
    if len(left) > 1 and not (prose and len(label) < 60 and not re.search("[:_].", label)):
        return []
    first = merged(right[0])
    return [[[first._replace(text=f"{label}\t{first.text}")], *right[1:]]]


def _is_wrapped_prose(rows: list[Row]) -> bool:
    lines = [merged(row).text for row in rows]
    return (
        len(lines) >= 5
        and median(len(line) for line in lines) >= 25
        and sum(line[0].islower() for line in lines) >= 0.35 * len(lines)
    )
