"""Changes for the `local` reader. See docs/learning.md."""

from corrigenda.method.local.proposer import local_proposer

__all__ = ["local_proposer"]
