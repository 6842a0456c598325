"""The trajectory chart: one SVG that stands alone or inside the report."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle

from corrigenda.eval.trajectory.render import render
from corrigenda.eval.trajectory.results import Row

COLOURS = ("#0b62a4", "#d55e00", "#6b7280", "#00875f", "#a64d8a", "#b58100")
DASHES = ("none", "7 4", "2 4")
"""Lines differ in more than colour, for print and for lines that lie on each other."""
WIDTH, HEIGHT, LABEL = 210, 200, 13
"""Of each panel's plot, and of one label."""
Rows = Sequence[Row]


@dataclass(frozen=True)
class Line:
    colour: str
    dash: str
    points: list[tuple[float, float]]
    label: str
    label_y: float


@dataclass(frozen=True)
class Panel:
    title: str
    subtitle: str
    ticks: list[tuple[float, str]]
    lines: list[Line]
    note: Sequence[str]


def styles(rows: Rows) -> dict[str, tuple[str, str]]:
    arms = dict.fromkeys(row.arm for row in rows)
    return dict(zip(arms, zip(cycle(COLOURS), cycle(DASHES)), strict=False))


def draw_chart(rows: Rows) -> str:
    style = styles(rows)
    arms = [[row for row in rows if row.arm == arm] for arm in style]
    checkpoints = sorted({row.checkpoint for row in rows})
    first, span = checkpoints[0], checkpoints[-1] - checkpoints[0] or 1
    xs = {point: round(12 + (point - first) / span * (WIDTH - 24), 1) for point in checkpoints}

    def panel(
        title: str,
        subtitle: str,
        of: Callable[[Rows], list[float]],
        unit: str = "",
        note: Sequence[str] = (),
    ) -> Panel:
        series = [of(own) for own in arms]
        values = [value for each in series for value in each]
        ticks = _ticks(min(values) if unit else 0, max(values), most=100 if unit else math.inf)

        def y(value: float) -> float:
            return round(HEIGHT * (ticks[-1] - value) / (ticks[-1] - ticks[0]), 1)

        ends = _spread([y(each[-1]) for each in series])
        lines = [
            Line(
                *style[own[0].arm],
                points=[(xs[row.checkpoint], y(v)) for row, v in zip(own, each, strict=True)],
                label=f"{each[-1]:.1f}{unit}" if unit else f"{each[-1]:,}" * any(values),
                label_y=end,
            )
            for own, each, end in zip(arms, series, ends, strict=True)
        ]
        return Panel(title, subtitle, [(y(tick), f"{tick:,}{unit}") for tick in ticks], lines, note)

    total = f"{rows[0].answers:,}"
    extracting = [own[0].arm for own in arms if own[0].invented_by_construction]
    whose = ["every arm"] if len(extracting) == len(arms) > 1 else extracting
    panels = [
        panel(
            "Accuracy",
            f"of {total} answers on unseen contracts",
            lambda own: [100 * row.right / row.answers for row in own],
            unit="%",
        ),
        panel(
            "Learned wrong rules",
            "right answers broken, running total",
            lambda own: [row.broken_so_far for row in own],
        ),
        panel(
            "Invented citations",
            f"delivered, of {total} answers",
            lambda own: [row.invented for row in own],
            note=("0 by construction for", ", ".join(whose)) if extracting else (),
        ),
    ]
    shown = checkpoints[:: math.ceil(len(checkpoints) / 9)]
    return render(
        "chart.svg",
        panels=panels,
        style=style,
        xs={point: xs[point] for point in shown},
        width=WIDTH,
        height=HEIGHT,
    )


def _ticks(low: float, high: float, *, most: float) -> list[int]:
    """Round numbers that take in both ends."""
    steps = (size * 10**power for power in range(12) for size in (1, 2, 5))
    step = next(step for step in steps if high - low <= 5 * step)
    bottom, top = math.floor(low / step) * step, math.ceil(high / step) * step
    if top == bottom:
        bottom, top = (bottom - 4, top) if top + 4 > most else (bottom, top + 4)
    return list(range(bottom, top + 1, step))


def _spread(heights: Sequence[float]) -> list[float]:
    """Labels move up from the axis until none overlaps."""
    placed, floor = list(heights), math.inf
    for at in sorted(range(len(heights)), key=lambda at: (-heights[at], -at)):
        placed[at] = floor = min(heights[at], floor - LABEL)
    overshoot = max(0.0, -LABEL / 2 - min(placed))
    return [round(height + overshoot, 1) for height in placed]
