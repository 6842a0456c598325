"""Errors that a user can act on. Each message is one line: what happened, and what to do next."""

ASK = "Tell whoever runs this desk; its log says what to do."


class CorrigendaError(Exception):
    """Base of every error that is shown to users without a traceback.

    Advice that needs a terminal goes in `hint`. It ends `str(error)`, after a semicolon if the
    message has no stop. `plain` is for a lawyer at the desk, and ends with `desk` instead.
    """

    def __init__(self, *args: object, hint: str = "", desk: str = ASK) -> None:
        super().__init__(*args)
        self.hint, self.desk = hint, desk

    def __str__(self) -> str:
        message = super().__str__()
        if not self.hint:
            return message
        return f"{message}{'' if message.endswith(('.', ':')) else ';'} {self.hint}"

    @property
    def plain(self) -> str:
        if not self.hint:
            return str(self)
        return f"{super().__str__().rstrip('.:')}. {self.desk}".rstrip()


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


class AccountError(CorrigendaError):
    """An account could not be made, found or changed."""


class RoleError(AccountError):
    """Whoever is acting may not do that."""


class SignInError(AccountError):
    """Someone could not show who she is."""


class GuessingError(SignInError):
    """Too many wrong guesses came before this one, so it was not tried."""
