"""The protocol. Every chat starts from a copy of the memory; only a teaching chat's is kept."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from corrigenda.core.dataset import Example
from corrigenda.core.errors import CorrigendaError, ModelError
from corrigenda.core.meter import metering
from corrigenda.eval.trajectory.agent import Arm
from corrigenda.eval.trajectory.journal import (
    Journal,
    Place,
    Transcript,
    copy_memory,
    erase,
    without_key,
)
from corrigenda.eval.trajectory.lawyer import give_feedback
from corrigenda.eval.trajectory.sample import Sample
from corrigenda.eval.trajectory.scores import score
from corrigenda.eval.trajectory.settings import Settings
from corrigenda.readers.openai.failures import BadReplyError, PromptTooLongError

log = logging.getLogger("corrigenda")
OUTAGES = 3
"""So many chats lost in a row mean a dead server or a bad key, which is no result."""
Progress = Callable[[str, int, int], None]


class StoppedError(CorrigendaError):
    """The run stopped early, and can be resumed."""


def schedule(settings: Settings, sample: Sample, arms: Sequence[Arm]) -> Iterator[Place]:
    """Arms keep in step, so that a run cut short still compares them."""
    probes = range(len(sample.probes))
    for repeat in range(settings.repeats):
        for since, until in zip((0, *sample.checkpoints), sample.checkpoints, strict=False):
            for arm in arms:
                yield from (Place(arm.name, repeat, "teach", n + 1) for n in range(since, until))
                yield from (Place(arm.name, repeat, "probe", until, n) for n in probes)
        for arm in arms:
            if arm.samples and settings.noise:
                yield from (Place(arm.name, repeat, "rerun", until, n) for n in probes)


class Run:
    def __init__(
        self, settings: Settings, sample: Sample, arms: Sequence[Arm], journal: Journal
    ) -> None:
        self.settings, self.sample, self.journal = settings, sample, journal
        self.arms = {arm.name: arm for arm in arms}
        self.places = list(schedule(settings, sample, arms))
        self.chats = {place: chat for place in self.places if (chat := journal.read(place))}

    def finish(self, progress: Progress) -> None:
        """Hold the chats that remain. A probe that an outage cost is tried again."""
        lost: dict[str, list[Place]] = {name: [] for name in self.arms}
        for done, place in enumerate(self.places):
            earlier = self.chats.get(place)
            if earlier and (place.kind == "teach" or not earlier.outage):
                continue
            progress(f"{place.arm}: {place.kind} {place.taught}", done, len(self.places))
            self._check_cap()
            chat = self.chats[place] = self._hold(place)
            streak = lost[place.arm]
            if chat.responses or not chat.outage:
                streak.clear()
            if chat.outage:
                streak.append(place)
            if len(streak) == OUTAGES:
                for each in reversed(streak):
                    self.journal.drop(each)
                    del self.chats[each]
                raise StoppedError(
                    f"{place.arm} failed {OUTAGES} chats in a row, which are not counted: "
                    f"{chat.error} The same command resumes the run."
                )
            if place.kind == "probe" and place.position == len(self.sample.probes) - 1:
                where = f" of repeat {place.repeat + 1}" * (self.settings.repeats > 1)
                cost = f" The run has used {self.spent:,} tokens." * bool(self.spent)
                log.info("%s finished checkpoint %d%s.%s", place.arm, place.taught, where, cost)

    @property
    def spent(self) -> int:
        return sum(c.usage.input_tokens + c.usage.output_tokens for c in self.chats.values())

    def example(self, place: Place) -> Example:
        if place.kind == "teach":
            return self.sample.teaching[place.repeat][place.taught - 1]
        return self.sample.probes[place.position]

    def _check_cap(self) -> None:
        cap, spent = self.settings.max_tokens, self.spent
        if cap is not None and spent >= cap:
            raise StoppedError(
                f"The run has used {spent:,} tokens, and its cap is {cap:,}. "
                "Repeat the command with a higher --max-tokens to resume."
            )

    def _hold(self, place: Place) -> Transcript:
        teaching, memory = place.kind == "teach", self.journal.scratch / "project"
        erase(self.journal.scratch)
        if known := place.taught - teaching:
            copy_memory(self.journal.memory(place.arm, place.repeat, known), memory)
        else:
            memory.mkdir(parents=True)

        example, began = self.example(place), time.monotonic()
        said: dict[str, Any] = {}
        with metering() as meter:
            agent = self.arms[place.arm].start(memory)
            try:
                said["responses"] = tuple(agent.answer(example.contract))
                feedback = teaching and give_feedback(
                    self.sample.playbook,
                    example,
                    score(self.sample.playbook, example, said["responses"]),
                    mode=self.settings.feedback,
                    seed=(self.settings.seed, place.repeat),
                )
                if feedback:
                    said["feedback"] = feedback
                    said["outcomes"] = agent.learn(example.contract, feedback) or {}
            except ModelError as error:
                said["error"] = without_key(str(error))
                said["outage"] = not isinstance(error, BadReplyError | PromptTooLongError)
            finally:
                getattr(agent, "close", lambda: None)()
        seconds = round(time.monotonic() - began, 3)
        chat = Transcript(file=example.contract.name, usage=meter.usage, seconds=seconds, **said)
        self.journal.write(place, chat, memory if teaching else None)
        return chat
