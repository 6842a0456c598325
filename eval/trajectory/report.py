"""Writes report.html, trajectory.svg and results.jsonl. The page loads and runs nothing."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from corrigenda.core.question import Question
from corrigenda.eval.trajectory.chart import draw_chart, styles
from corrigenda.eval.trajectory.render import render
from corrigenda.eval.trajectory.results import Results
from corrigenda.eval.trajectory.scores import Invention, Scored, flips
from corrigenda.project.config import write_private


@dataclass(frozen=True)
class Said:
    taught: int
    words: str
    outcome: str | None


@dataclass(frozen=True)
class Breakage:
    """The answers to one question that broke between two checkpoints."""

    question: Question
    repeat: int
    since: int
    until: int
    answers: list[tuple[Scored, Scored]]
    corrections: list[Said]


def write_report(
    folder: Path, results: Results, record: Mapping[str, Any], warnings: Sequence[str]
) -> None:
    rows, run = results.rows, results.run
    chart = draw_chart(rows) if rows else ""
    last = {row.arm: row for row in rows}
    page = render(
        "report.html",
        results=results,
        rows=rows,
        arms=[run.arms[name] for name in last],
        sample=run.sample,
        settings=run.settings,
        record=record,
        warnings=warnings,
        chart=chart,
        style=styles(rows),
        pairs=list(combinations(last, 2)),
        files={example.contract.id: example.contract.name for example in run.sample.probes},
        breakages={arm: list(_breakages(results, arm)) for arm in last},
        inventions={arm: list(_inventions(results, arm)) for arm in last},
        outcomes={arm: _outcomes(results, arm, row.checkpoint) for arm, row in last.items()},
    )
    write_private(folder / "report.html", page)
    lines = (json.dumps(row.model_dump(mode="json")) + "\n" for row in rows)
    write_private(folder / "results.jsonl", "".join(lines))
    if chart:
        write_private(folder / "trajectory.svg", chart + "\n")


def _breakages(results: Results, arm: str) -> Iterator[Breakage]:
    for stage in results.stages:
        if stage.arm != arm or stage.since is None:
            continue
        size = len(stage.answers) // results.repeats
        groups: dict[tuple[int, int], list[tuple[Scored, Scored]]] = {}
        for at in flips(stage.before, stage.answers)[1]:
            key = at // size, stage.answers[at].question
            groups.setdefault(key, []).append((stage.before[at], stage.answers[at]))
        chats = results.chats(arm, "teach", 0, stage.checkpoint)
        for (repeat, number), answers in sorted(groups.items()):
            said = [
                Said(place.taught, correction.words, chat.outcomes.get(number))
                for place, chat in sorted(chats.items())
                if place.repeat == repeat and chat.feedback
                for correction in chat.feedback.corrections
                if correction.question == number
            ]
            question = results.run.sample.playbook.question(number)
            yield Breakage(question, repeat + 1, stage.since, stage.checkpoint, answers, said)


def _inventions(results: Results, arm: str) -> Iterator[tuple[int, Scored, Invention]]:
    for stage in results.stages:
        for answer in stage.answers if stage.arm == arm else ():
            yield from ((stage.checkpoint, answer, each) for each in answer.inventions)


def _outcomes(results: Results, arm: str, until: int) -> Counter[str]:
    chats = results.chats(arm, "teach", 0, until).values()
    return Counter(outcome for chat in chats for outcome in chat.outcomes.values())
