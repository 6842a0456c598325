"""Errors that a user can act on. Each message is one line: what happened, and what to do next."""


class CorrigendaError(Exception):
    """Base of every error that is shown to users without a traceback."""


class DocumentError(CorrigendaError):
    """A file could not be read as a contract."""


class PlaybookError(CorrigendaError):
    """A playbook or data set is invalid, or has no such question."""


class ModelError(CorrigendaError):
    """A model could not be loaded, or gave no usable reply."""


class StoreError(CorrigendaError):
    """The database refused a write or could not be opened."""


class CorrectionError(CorrigendaError):
    """A correction could not be read or checked."""


class QueueError(StoreError):
    """The PostgreSQL queue could not be reached or used."""


class ProjectError(CorrigendaError):
    """A project is missing or misconfigured, or has no such contract or change."""
