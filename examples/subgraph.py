"""The whole review inside your own LangGraph agent, pausing when an answer needs a lawyer."""

import tempfile
from pathlib import Path
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from corrigenda import Project


class Matter(TypedDict, total=False):
    path: str
    text: str
    answers: list[dict[str, Any]]


def fetch(state: Matter) -> Matter:
    return {"text": Path(state["path"]).read_text("utf-8")}


with tempfile.TemporaryDirectory() as folder, Project.init(folder, untrained=True) as project:
    builder = StateGraph(Matter)
    builder.add_node("fetch", fetch).add_node("review", project.graph(interrupt=True))
    builder.add_edge(START, "fetch").add_edge("fetch", "review")
    agent = builder.compile(checkpointer=InMemorySaver())

    thread = {"configurable": {"thread_id": "matter-1"}}
    path = Path(__file__).parent / "contracts/supplier-nda.txt"
    state = agent.invoke({"path": str(path)}, thread)  # Or: await agent.ainvoke(...)
    for pause in state.get("__interrupt__", ()):
        print("Needs a lawyer:", [answer["question"] for answer in pause.value["needs_review"]])
        reply = {"correct": 'Question 13 needs to be "not mentioned".', "by": "associate"}
        state = agent.invoke(Command(resume=reply), thread)
    for answer in state["answers"]:
        print(answer["question"], answer["answer"], answer["status"])
