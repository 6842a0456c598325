from contextlib import ExitStack

import pytest

from tests.app.web.desk import A, B, Visitor, serving


@pytest.fixture
def scripted(scripted):
    """Here the project already holds two reviewed contracts."""
    for contract in (A, B):
        scripted.review(contract)
    return scripted


@pytest.fixture
def reader(scripted):
    return scripted.workspace.engine.own_reader


@pytest.fixture
def serve():
    """Serves a project, and returns its first visitor."""
    with ExitStack() as stack:

        def start(project, **options):
            return stack.enter_context(Visitor(stack.enter_context(serving(project, **options))))

        yield start


@pytest.fixture
def visitor(scripted, serve):
    return serve(scripted)


@pytest.fixture
def partner(visitor):
    """A second person at the same desk."""
    with Visitor(visitor.base_url) as other:
        other.open("/").press("Save name", name="partner")
        yield other
