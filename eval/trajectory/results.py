"""From chats to counts. Repeats are added together, and intervals are clustered by contract."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from corrigenda.core.answers import Usage
from corrigenda.core.base import Record
from corrigenda.eval.intervals import Estimate, Rate, rate, ratio
from corrigenda.eval.trajectory.journal import Place, Transcript
from corrigenda.eval.trajectory.protocol import Run
from corrigenda.eval.trajectory.scores import Scored, flips, score

COUNTED = ("right", "invented", "invented_attempted", "blocked", "failed", "needs_review")


class Flips(Record):
    fixed: int = 0
    broken: int = 0


class Difference(Record):
    """This arm's rate less another's, paired on the same answers."""

    accuracy: Estimate
    broken_so_far: Estimate
    invented: Estimate


class Row(Record):
    """One arm at one checkpoint. Flips and costs are those since the previous checkpoint."""

    arm: str
    checkpoint: int
    """How many teaching contracts the arm has met."""
    answers: int
    """Labelled questions on the probes, over all repeats."""
    right: int
    """Equal to the label, flagged or not. A false quote does not make the answer wrong."""
    invented: int
    """A yes or no delivered with a quote that is not in the contract, or with none."""
    invented_attempted: int
    """Those, and answers for which such a quote was tried and withheld."""
    blocked: int
    """Withheld by the arm's own checks. Never right, so right to blocked is broken."""
    failed: int
    """No answer, or two that differ. Never right."""
    needs_review: int
    fixed: int
    broken: int
    broken_so_far: int
    broken_unflagged: int
    """Broken answers that were delivered with no `needs_review`."""
    since_first: Flips
    noise: Flips | None
    """Flips when this probe was answered again, with no correction in between."""
    accuracy: Rate
    broken_rate: Rate
    right_by_repeat: tuple[int, ...]
    broken_by_repeat: tuple[int, ...]
    versus: dict[str, Difference]
    corrections: int
    teaching_usage: Usage
    probe_usage: Usage
    model: str | None
    invented_by_construction: bool


@dataclass(frozen=True)
class Stage:
    """An arm's probe answers at one checkpoint and at the one before, repeat after repeat."""

    arm: str
    checkpoint: int
    since: int | None
    before: list[Scored]
    answers: list[Scored]
    broken_so_far: Counter[str]
    """By contract, over every checkpoint up to this one."""


class Results:
    """Whole repeats are counted; if there is none yet, the first one's finished checkpoints."""

    def __init__(self, run: Run) -> None:
        self.run = run
        missing = [p.repeat for p in run.places if p not in run.chats and p.kind != "rerun"]
        self.repeats = max(1, min(missing, default=run.settings.repeats))
        self.stages: list[Stage] = []
        for arm in run.arms:
            last: Stage | None = None
            for checkpoint in run.sample.checkpoints:
                if not (answers := self._scored(Place(arm, 0, "probe", checkpoint))):
                    break
                since, before = (last.checkpoint, last.answers) if last else (None, answers)
                broken = Counter(answers[at].contract for at in flips(before, answers)[1])
                broken.update(last.broken_so_far if last else {})
                self.stages.append(last := Stage(arm, checkpoint, since, before, answers, broken))
        self.rows = [self._row(stage) for stage in self.stages]

    def chats(self, arm: str, kind: str, since: int, until: int) -> dict[Place, Transcript]:
        """The counted chats of this kind after `since` teaching contracts and up to `until`."""
        return {
            place: chat
            for place, chat in self.run.chats.items()
            if (place.arm, place.kind) == (arm, kind)
            and place.repeat < self.repeats
            and since < place.taught <= until
        }

    def _scored(self, first: Place) -> list[Scored]:
        """Nothing, unless every probe of every counted repeat was answered."""
        sample, scored = self.run.sample, []
        for repeat in range(self.repeats):
            for position, example in enumerate(sample.probes):
                chat = self.run.chats.get(first._replace(repeat=repeat, position=position))
                if chat is None:
                    return []
                scored += score(sample.playbook, example, chat.responses)
        return scored

    def _row(self, stage: Stage) -> Row:
        name, checkpoint, answers = stage.arm, stage.checkpoint, stage.answers
        arm, size = self.run.arms[name], len(answers) // self.repeats
        first = next(each for each in self.stages if each.arm == name)
        fixed, broken = map(set, flips(stage.before, answers))
        rerun = self._scored(Place(name, 0, "rerun", checkpoint))
        taught = self.chats(name, "teach", stage.since or 0, checkpoint).values()
        probed = self.chats(name, "probe", checkpoint - 1, checkpoint).values()
        rivals = [s for s in self.stages if s.checkpoint == checkpoint and s.arm != name]
        right = [at for at, answer in enumerate(answers) if answer.right]
        return Row(
            arm=name,
            checkpoint=checkpoint,
            answers=len(answers),
            **{count: sum(getattr(answer, count) for answer in answers) for count in COUNTED},
            fixed=len(fixed),
            broken=len(broken),
            broken_so_far=stage.broken_so_far.total(),
            broken_unflagged=sum(
                answers[at].answer is not None and not answers[at].needs_review for at in broken
            ),
            since_first=_flips(first.answers, answers),
            noise=_flips(answers, rerun) if rerun else None,
            accuracy=rate((answer.contract, answer.right) for answer in answers),
            broken_rate=rate((answer.contract, at in broken) for at, answer in enumerate(answers)),
            right_by_repeat=self._by_repeat(right, size),
            broken_by_repeat=self._by_repeat(broken, size),
            versus={rival.arm: _difference(stage, rival) for rival in rivals},
            corrections=sum(len(chat.feedback.corrections) for chat in taught if chat.feedback),
            teaching_usage=_cost(taught),
            probe_usage=_cost(probed),
            model=arm.model,
            invented_by_construction=arm.extracts,
        )

    def _by_repeat(self, positions: Collection[int], size: int) -> tuple[int, ...]:
        counts = Counter(at // size for at in positions)
        return tuple(counts[repeat] for repeat in range(self.repeats))


def _flips(before: Sequence[Scored], after: Sequence[Scored]) -> Flips:
    fixed, broken = flips(before, after)
    return Flips(fixed=len(fixed), broken=len(broken))


def _cost(chats: Collection[Transcript]) -> Usage:
    """`seconds` is the chats' whole time, not the model's alone."""
    usage = sum((chat.usage for chat in chats), Usage())
    return usage.model_copy(update={"seconds": round(sum(chat.seconds for chat in chats), 1)})


def _difference(ours: Stage, theirs: Stage) -> Difference:
    sizes = Counter(answer.contract for answer in ours.answers)

    def totals(stage: Stage) -> dict[str, Counter[str]]:
        answers = stage.answers
        return {
            "accuracy": Counter(a.contract for a in answers if a.right),
            "broken_so_far": stage.broken_so_far,
            "invented": Counter(a.contract for a in answers if a.invented),
        }

    own, other = totals(ours), totals(theirs)
    return Difference(
        **{
            name: ratio([own[name][c] - other[name][c] for c in sizes], list(sizes.values()))
            for name in own
        }
    )
