"""An account for each role, named after it."""

from contextlib import contextmanager
from functools import partial

import argon2
import pytest

from corrigenda.core.accounts import ROLES

PASSWORD = "quince orchard lantern"


@contextmanager
def quick_hashes():
    """Argon2 at its lowest cost, and no name from the environment."""
    cheap = partial(argon2.PasswordHasher, time_cost=1, memory_cost=8, parallelism=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(argon2, "PasswordHasher", cheap)
        patch.delenv("CORRIGENDA_USER", raising=False)
        yield


def hire(project):
    for role in reversed(ROLES):
        project.add_account(role, role, password=PASSWORD)
    return project


def sign_in(visitor, name, password=PASSWORD):
    return visitor.open("/sign-in").press("Sign in", name=name, password=password)


def contents(project):
    """Every row of the database, and the two files that people edit."""
    db = project.workspace.store.db
    tables = [row["name"] for row in db.rows("SELECT name FROM sqlite_master WHERE type = 'table'")]
    files = {path.name: path.read_bytes() for path in project.folder.glob("*.toml")}
    return {name: db.rows(f'SELECT * FROM "{name}"') for name in tables} | files
