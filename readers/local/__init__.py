"""The `local` reader, which needs no key."""

from corrigenda.readers.local.reader import LocalReader

__all__ = ["LocalReader"]
