"""Contract-review agents that lawyers can correct.

The public names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corrigenda.core.answers import Answer, Draft, Failure, Move, Quote, Review, Usage
    from corrigenda.core.cases import Correction
    from corrigenda.core.contract import Contract
    from corrigenda.core.dataset import load_dataset
    from corrigenda.core.documents import read_contract
    from corrigenda.core.errors import CorrigendaError
    from corrigenda.core.playbook import Playbook, Question, load_playbook
    from corrigenda.core.playbook_files import read_playbook
    from corrigenda.core.playbook_sheets.sheets import Layout
    from corrigenda.method.base_reader import BaseReader, ReaderSetup
    from corrigenda.method.proposal import Brief, Proposal
    from corrigenda.project.api import Project
    from corrigenda.project.grid.filters import Filters
    from corrigenda.project.node import verifier_node
    from corrigenda.project.redlines.points import Choice
    from corrigenda.project.results import CorrectionResult
    from corrigenda.project.sources import File
    from corrigenda.verifier.calibration import Calibration
    from corrigenda.verifier.quotes import QuoteIndex, QuoteMatch, check_quote
    from corrigenda.verifier.score import Score, score
    from corrigenda.workflows.lessons import Cue, Guidance, Precedent, Step
    from corrigenda.workflows.reader import Reader, Task

__all__ = [
    "Answer", "BaseReader", "Brief", "Calibration", "Choice", "Contract", "Correction",
    "CorrectionResult", "CorrigendaError", "Cue", "Draft", "Failure", "File", "Filters",
    "Guidance", "Layout", "Move", "Playbook", "Precedent",
    "Project", "Proposal", "Question", "Quote", "QuoteIndex", "QuoteMatch", "Reader", "ReaderSetup",
    "Review", "Score", "Step", "Task", "Usage", "check_quote", "load_dataset", "load_playbook",
    "read_contract", "read_playbook", "score", "verifier_node",
]  # fmt: skip

_HOMES = {
    "core.answers": "Answer Draft Failure Move Quote Review Usage",
    "core.cases": "Correction",
    "core.contract": "Contract",
    "core.dataset": "load_dataset",
    "core.documents": "read_contract",
    "core.errors": "CorrigendaError",
    "core.playbook": "Playbook Question load_playbook",
    "core.playbook_files": "read_playbook",
    "core.playbook_sheets.sheets": "Layout",
    "method.base_reader": "BaseReader ReaderSetup",
    "method.proposal": "Brief Proposal",
    "project.api": "Project",
    "project.grid.filters": "Filters",
    "project.redlines.points": "Choice",
    "project.sources": "File",
    "project.node": "verifier_node",
    "project.results": "CorrectionResult",
    "verifier.calibration": "Calibration",
    "verifier.quotes": "QuoteIndex QuoteMatch check_quote",
    "verifier.score": "Score score",
    "workflows.lessons": "Cue Guidance Precedent Step",
    "workflows.reader": "Reader Task",
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"corrigenda.{home}"), name)
    raise AttributeError(f"module 'corrigenda' has no attribute {name!r}")
