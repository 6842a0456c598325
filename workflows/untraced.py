"""Running a review graph on our own behalf, with nothing leaving the machine."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from langsmith import tracing_context

from corrigenda.core.answers import Answer
from corrigenda.core.contract import Contract
from corrigenda.workflows.graph import ReviewGraph


@contextmanager
def untraced() -> Iterator[None]:
    """LangGraph uploads its state, contract and all, if one of several variables is set."""
    # With tracing off, LangChain raises on seeing either of these obsolete variables.
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(name, None)
    with tracing_context(enabled=False):
        yield


def run_graph(
    graph: ReviewGraph, contract: Contract, questions: Sequence[int] = ()
) -> tuple[Answer, ...]:
    with untraced():
        result = graph.invoke({"document": contract, "questions": list(questions)})
    return tuple(Answer.model_validate(answer) for answer in result["answers"])
