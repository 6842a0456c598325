"""One correction, with the means to try lessons on it before they are proposed."""

from dataclasses import dataclass
from functools import cached_property

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.method.proposal import Brief
from corrigenda.workflows.asking import rehearse
from corrigenda.workflows.checking import Checked
from corrigenda.workflows.lessons import Lessons
from corrigenda.workflows.local import LocalReader
from corrigenda.workflows.local.belief import Belief
from corrigenda.workflows.reader import Task


@dataclass(frozen=True)
class Study:
    reader: LocalReader
    brief: Brief

    @cached_property
    def cases(self) -> list[tuple[Case, Contract]]:
        """The question's cases, with the new one last."""
        return [*self.brief.earlier, (self.brief.case, self.brief.contract)]

    @cached_property
    def trained(self) -> bool:
        return self.reader.is_trained(self.brief.question)

    @cached_property
    def one_sided(self) -> bool:
        """Corrections alone show where a workflow fails, and so overstate the need to change it."""
        return all(case.kind == "correction" for case, _ in self.cases)

    def prior(self, contract: Contract) -> Belief:
        return self.reader.prior(self.reader.features(contract), self.brief.question)

    def read(self, contract: Contract, lessons: Lessons) -> Checked:
        return rehearse(self.reader, contract, Task(question=self.brief.question, lessons=lessons))

    def failing(self, lessons: Lessons) -> list[tuple[Case, Contract]]:
        """The new case if these lessons fail it, and the earlier ones that they would break."""
        return [
            (case, contract)
            for case, contract in self.cases
            if not self.passes(case, contract, lessons)
            and (case is self.brief.case or self.passes(case, contract, self.brief.lessons))
        ]

    def passes(self, case: Case, contract: Contract, lessons: Lessons) -> bool:
        checked = self.read(contract, lessons)
        return case.met_by(checked.answer, checked.quotes)
