"""The `local` reader, which needs no key."""

from corrigenda.workflows.local.reader import LocalReader

__all__ = ["LocalReader"]
