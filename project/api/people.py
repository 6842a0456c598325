"""Accounts, and what each may do."""

from typing import Self

from corrigenda.core.accounts import Account, AccountChange, Role, account_key
from corrigenda.project.accounts import changes, seats
from corrigenda.project.accounts.roles import needs, require, seated
from corrigenda.project.api.base import Base
from corrigenda.project.authors import author


class People(Base):
    @needs("anyone")
    def has_accounts(self) -> bool:
        """From the first account on, roles are enforced."""
        return self.workspace.store.accounts.exist()

    @needs("anyone")
    def acting_as(self, name: str) -> Self:
        """This project for one account, which acts as herself whatever `by` says."""
        person = self._person(name) or changes.find(self.workspace, name)
        if account_key(person.name) != account_key(name):
            require(person, "admin", "Acting as someone else")
        return seated(self, seats.signed_in(changes.find(self.workspace, name)))

    @needs("admin")
    def accounts(self) -> list[Account]:
        return self.workspace.store.accounts.all()

    @needs("admin")
    def account_changes(self) -> list[AccountChange]:
        """Who did what to which account, oldest first."""
        return self.workspace.store.accounts.changes()

    @needs("admin")
    def add_account(
        self,
        name: str,
        role: Role,
        *,
        password: str | None = None,
        email: str | None = None,
        by: str | None = None,
    ) -> Account:
        """She signs in with the `password`, or through the firm's provider as `email`."""
        return changes.add(self.workspace, name, role, password, email, by=author(by))

    @needs("admin")
    def remove_account(self, name: str, *, by: str | None = None) -> Account:
        """Her sessions and her token end. Her work stays, under her name."""
        return changes.remove(self.workspace, name, by=author(by))

    @needs("admin")
    def set_role(self, name: str, role: Role, *, by: str | None = None) -> Account:
        return changes.set_role(self.workspace, name, role, by=author(by))

    @needs("admin")
    def invite(
        self,
        name: str,
        email: str | None = None,
        *,
        subject: str | None = None,
        by: str | None = None,
    ) -> Account:
        """Say who she is at the provider, by address or by its own identifier, or by neither."""
        return changes.invite(self.workspace, name, email, subject, by=author(by))

    @needs("viewer")
    def set_password(self, name: str, password: str, *, by: str | None = None) -> Account:
        """It ends her sessions."""
        self._require_own(name)
        return changes.set_password(self.workspace, name, password, by=author(by))

    @needs("viewer")
    def new_token(self, name: str, *, by: str | None = None) -> str:
        """An API token in place of her last. It is stored as a hash, so cannot be shown again."""
        self._require_own(name)
        return changes.new_token(self.workspace, name, by=author(by))

    @needs("viewer")
    def revoke_token(self, name: str, *, by: str | None = None) -> Account:
        self._require_own(name)
        return changes.revoke_token(self.workspace, name, by=author(by))

    def _require_own(self, name: str) -> None:
        if (person := self._person()) and account_key(person.name) != account_key(name):
            require(person, "admin", "Changing someone else's account")
