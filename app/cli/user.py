"""`user`: accounts for a shared desk."""

import sys
from typing import Annotated

import typer

from corrigenda.cli.base import AsJson, By, ProjectDir, app, open_project
from corrigenda.cli.output import count, emit, say, warn
from corrigenda.core.accounts import ROLES, Account, Role, a
from corrigenda.core.errors import AccountError

users = typer.Typer(no_args_is_help=True, help="Accounts and roles, for a shared desk.")
app.add_typer(users, name="user", rich_help_panel="Set up")
Name = Annotated[str, typer.Argument(metavar="NAME", help="The account's name.")]
Email = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Her address at the firm's sign-on provider.")
]
ROLE = "|".join(ROLES)


@users.command()
def add(
    name: Name,
    role: Annotated[
        str | None,
        typer.Option(metavar=ROLE, help="Default: admin for the first account, else reviewer."),
    ] = None,
    email: Email = None,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Add an account. From the first on, everyone signs in and is held to a role.

    The password is asked for, or read from standard input. With `--email` there is none.
    """
    opened = open_project(project)
    first = not opened.has_accounts()
    chosen = _role(role or ("admin" if first else "reviewer"))
    # Listing needs an admin too, so that nobody types a password only to be refused.
    has_admin = any(each.role == "admin" for each in opened.accounts())
    password = None if email else _password()
    added = opened.add_account(name, chosen, password=password, email=email, by=by)
    _report(added, f"Added {added.name} as {a(added.role)}.", as_json)
    if first:
        warn("From now on everyone signs in at the desk, and a shared token opens nothing.")
    if not has_admin and chosen != "admin":
        warn("There is no admin yet. Add one with --role admin.")


@users.command("list")
def list_users(
    changes: Annotated[
        bool, typer.Option("--changes", help="List who changed which account, and when.")
    ] = False,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """List the accounts, with each one's role and ways of signing in."""
    opened = open_project(project)
    if changes:
        for change in opened.account_changes():
            when = change.at[:16].replace("T", " ")
            line = f"{when} UTC, {change.name}: {change.what} By {change.by}."
            emit(change) if as_json else say(line)
        return
    accounts = opened.accounts()
    for each in accounts:
        sign_on = "single sign-on" if each.linked else each.email and f"invited as {each.email}"
        ways = [each.has_password and "password", sign_on, each.has_token and "API token"]
        listed = ", ".join(str(way) for way in ways if way) or "cannot sign in"
        _report(each, f"{each.name}: {each.role} ({listed})", as_json)
    if not as_json:
        say(f"{count(len(accounts), 'account')}.")


@users.command()
def remove(name: Name, by: By = None, project: ProjectDir = None, as_json: AsJson = False) -> None:
    """Remove an account, which ends its sessions and its token. Her work stays."""
    removed = open_project(project).remove_account(name, by=by)
    _report(removed, f"Removed {removed.name}.", as_json)


@users.command("role")
def set_role(
    name: Name,
    to: Annotated[str | None, typer.Argument(metavar=ROLE, help="The new role.")] = None,
    role: Annotated[str | None, typer.Option(metavar="ROLE", help="The same, by name.")] = None,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Change an account's role. It applies at once. Example: `corrigenda user role ana teacher`"""
    if bool(to) == bool(role):
        raise typer.BadParameter(f"give one role: {', '.join(ROLES)}.")
    chosen = _role(to or role or "")
    changed = open_project(project).set_role(name, chosen, by=by)
    _report(changed, f"{changed.name} is now {a(changed.role)}.", as_json)


@users.command()
def password(
    name: Name, by: By = None, project: ProjectDir = None, as_json: AsJson = False
) -> None:
    """Set a password, which ends the account's sessions. It is asked for, or read from input."""
    changed = open_project(project).set_password(name, _password(), by=by)
    _report(changed, f"{changed.name} has a new password, and was signed out.", as_json)


@users.command()
def token(
    name: Name,
    revoke: Annotated[bool, typer.Option("--revoke", help="End it, and make no other.")] = False,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Print a new API token, in place of the account's last. It is never shown again."""
    opened = open_project(project)
    if revoke:
        changed = opened.revoke_token(name, by=by)
        _report(changed, f"{changed.name}'s API token was revoked.", as_json)
    else:
        made = opened.new_token(name, by=by)
        emit({"name": name, "token": made}) if as_json else say(made)


@users.command()
def invite(
    name: Name,
    email: Email = None,
    subject: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The provider's identifier, if it verifies no addresses."),
    ] = None,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Say who an account is at the firm's sign-on provider. With neither option, nobody is."""
    changed = open_project(project).invite(name, email, subject=subject, by=by)
    _report(changed, f"{changed.name} is invited as {subject or email or 'nobody'}.", as_json)


def _report(account: Account, words: str, as_json: bool) -> None:
    emit(account) if as_json else say(words)


def _role(typed: str) -> Role:
    for role in ROLES:
        if role == typed.strip().casefold():
            return role
    raise typer.BadParameter(f"{typed} is no role. Choose from {', '.join(ROLES)}.")


def _password() -> str:
    """Never an argument, which other users of the machine could see."""
    from corrigenda.core.typed import decode_typed

    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    if line := decode_typed(sys.stdin.buffer.read()).partition("\n")[0]:
        return line
    raise AccountError("Standard input holds no password. Send it as the first line.")
