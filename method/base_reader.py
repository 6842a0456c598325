"""What a reader declares about itself, so that nothing else need know which reader it has."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from corrigenda.core.answers import Draft
from corrigenda.core.cache import Cache
from corrigenda.core.cases import Correction
from corrigenda.core.contract import Contract
from corrigenda.core.question import Playbook, Question
from corrigenda.method.plain_proposer import plain_proposer
from corrigenda.method.proposal import Brief, Proposal
from corrigenda.workflows.lessons import Lesson, Lessons
from corrigenda.workflows.reader import Reader, Task


@dataclass(frozen=True)
class ReaderSetup:
    """What a project gives a reader that it opens by name."""

    folder: Path
    cache: Cache
    """For costly results. `forget` erases whatever is kept under a contract's id."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The reader's own table in the config."""
    weights: str = "shipped"


class BaseReader(ABC):
    """A reader that lawyers can correct. Only `name` and `read` have no default."""

    lesson_kinds: ClassVar[frozenset[str]] = frozenset({"guidance"})
    """What it can apply. Precedents need no mention, since the graph applies them."""
    takes_model: ClassVar[bool] = False
    """Whether `--model` means anything. It arrives as the setting `model`."""
    free: ClassVar[bool] = False
    """Whether it may be run unasked, as `doctor` and `calibrate` would like to."""
    samples: ClassVar[bool] = False
    """Whether it can answer differently when nothing has changed."""
    extracts: ClassVar[bool] = False
    """Whether it can only copy passages, and so can invent no quote."""

    confidence_is: Literal["measured", "stated", "unused"] = "stated"
    """The gate takes a measured one as it is. Any other reader's answers get a second opinion and
    a chance, which a stated confidence can only lower."""

    runs: int = 1
    """How many runs must agree before a case counts as fixed."""
    concurrency: int = 1
    """How many contracts a batch may give it at once."""
    replay_limit: int = 64
    replay_chars: float = float("inf")
    """A change is replayed on at most so many stored contracts, with so much text in all."""

    @classmethod
    def open(cls, setup: ReaderSetup) -> Self:
        """Make the reader for a project. This should load no model and call no server."""
        return cls()

    @property
    @abstractmethod
    def name(self) -> str:
        """Names the model and weights. It must change whenever the answers could."""

    @abstractmethod
    def read(self, contract: Contract, tasks: Sequence[Task]) -> Sequence[Draft]:
        """One draft for each task."""

    def propose(self, brief: Brief) -> Iterator[Proposal]:
        """Changes that might make a correction's case pass, the most general first."""
        return plain_proposer(brief, guidance="guidance" in self.lesson_kinds)

    def accepts(self, lesson: Lesson) -> bool:
        """A lesson that it does not accept is never shown to it."""
        return lesson.kind in {"precedent", *self.lesson_kinds} and not lesson.fitted

    def usable(self, lessons: Lessons) -> Lessons:
        return tuple(filter(self.accepts, lessons))

    def keeps_lessons_of(self, name: str) -> bool:
        """Whether lessons tested under that name stand. If not, their cases are taught afresh."""
        return name == self.name

    def understand(self, playbook: Playbook, message: str) -> Sequence[Correction]:
        """The corrections in a message that code could not read."""
        return ()

    def has_seen(self, contract: Contract) -> bool:
        """Whether it was trained on this contract, so that its answers there prove nothing."""
        return False

    def is_trained(self, question: Question) -> bool:
        """Whether it has weights for the question as worded, which a rewording could give up."""
        return False

    def try_out(self, contract: Contract, task: Task) -> None:
        """Raise if a model that it needs does not run here. It must cost nothing."""
        if self.free:
            self.read(contract, [task])


class PlainReader(BaseReader):
    """Any object with `name` and `read`. What else it declares is optional, so is probed for."""

    lesson_kinds = frozenset({"guidance", "cue", "step"})

    def __init__(self, own: Reader) -> None:
        self.own = own
        limits = "runs", "concurrency", "replay_limit", "replay_chars"
        for limit in (*limits, "confidence_is", "propose"):
            if hasattr(own, limit):
                setattr(self, limit, getattr(own, limit))

    @property
    def name(self) -> str:
        return self.own.name

    def read(self, contract: Contract, tasks: Sequence[Task]) -> Sequence[Draft]:
        return self.own.read(contract, tasks)


def declared(reader: Reader) -> BaseReader:
    return reader if isinstance(reader, BaseReader) else PlainReader(reader)
