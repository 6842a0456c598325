"""What a language model adds to corrections. It drafts and parses; the same tests decide."""

from corrigenda.method.llm.free_form import parse_free_form
from corrigenda.method.llm.proposer import llm_proposer

__all__ = ["llm_proposer", "parse_free_form"]
