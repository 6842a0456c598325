"""The reader, gate and proposer that a config asks for. Making them loads no model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from corrigenda.core.answers import Draft
from corrigenda.core.cache import Cache
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.core.typed import explain, read_typed
from corrigenda.method.bench import Bench
from corrigenda.method.plain import plain_proposer
from corrigenda.method.proposal import Proposer
from corrigenda.project.config import Config
from corrigenda.verifier.calibration import PUBLISHED, Calibration
from corrigenda.verifier.gate import Gate
from corrigenda.verifier.support import HHEM, SupportModel
from corrigenda.workflows.llm import OpenAIReader
from corrigenda.workflows.local import LocalReader
from corrigenda.workflows.local.trained import load_weights
from corrigenda.workflows.reader import Reader, Task

if TYPE_CHECKING:
    from corrigenda.workflows.local.trained import Weights


class SecondOpinion:
    """The local reader, on the questions that it was trained for."""

    def __init__(self, weights: "Weights", cache: Cache) -> None:
        self._weights, self._reader = weights, LocalReader(weights=weights, cache=cache)
        self.name = self._reader.name

    def read(self, contract: Contract, tasks: Sequence[Task]) -> Sequence[Draft]:
        trained = [Task(question=t.question) for t in tasks if self._weights.covers(t.question)]
        return self._reader.read(contract, trained) if trained else []


@dataclass
class Engine:
    folder: Path
    config: Config
    cache: Cache
    own_reader: Reader | None = None
    own_support: SupportModel | None = None

    @cached_property
    def weights(self) -> "Weights | None":
        if self.config.weights == "none":
            return None
        shipped = self.config.weights == "shipped"
        return load_weights(None if shipped else self.folder / self.config.weights)

    @cached_property
    def reader(self) -> Reader:
        if self.own_reader is not None:
            return self.own_reader
        if self.config.reader == "local":
            return LocalReader(weights=self.weights, cache=self.cache)
        opinion = SecondOpinion(self.weights, self.cache) if self.weights else None
        return OpenAIReader(self.config.openai, cache=self.cache, second_opinion=opinion)

    @cached_property
    def gate(self) -> Gate:
        support = self.own_support or self.config.support_model or HHEM
        return Gate(support, calibration=self._calibration(), cache=self.cache)

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.reader, self.gate)

    @cached_property
    def proposer(self) -> Proposer:
        if isinstance(self.reader, LocalReader):
            from corrigenda.method.local import local_proposer

            return local_proposer(self.reader)
        if isinstance(self.reader, OpenAIReader):
            from corrigenda.method.llm import llm_proposer

            return llm_proposer(self.reader)
        proposer: Proposer = getattr(self.reader, "propose", plain_proposer)
        return proposer

    def _calibration(self) -> Calibration | None:
        if self.config.calibration in ("default", "published"):
            return PUBLISHED if self.config.calibration == "published" else None
        path = self.folder / self.config.calibration
        try:
            return Calibration.model_validate_json(read_typed(path))
        except ValidationError as error:
            raise ProjectError(f"{path} is not a calibration: {explain(error)}.") from error
