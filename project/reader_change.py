"""What a change of reader affects."""

from corrigenda.memory.store import Store
from corrigenda.method.base_reader import BaseReader
from corrigenda.project.results import ReaderChange
from corrigenda.workflows.workflow import Workflow


def reader_change(store: Store, workflow: Workflow, reader: BaseReader) -> ReaderChange:
    """What it would mean for `reader` to take over from the one in `workflow`."""
    if workflow.reader == reader.name:
        message = f"The reader is {reader.name} already."
        return ReaderChange(before=reader.name, after=reader.name, message=message)
    asked = workflow.fingerprints
    reviews = store.reviews.count()
    idle = sum(not reader.accepts(lesson) for id in asked for lesson in workflow.learned(id))
    cases = sum(case.teaches and case.question in asked for case in store.cases.in_force())
    return ReaderChange(
        before=workflow.reader,
        after=reader.name,
        reviews=reviews,
        lessons=idle,
        cases=cases,
        message=f"The reader changes from {workflow.reader} to {reader.name}."
        f" Reviews outdated: {reviews}. Lessons that it cannot use, and will not see: {idle}."
        f" Confirmed answers to teach it, by reading their contracts again: {cases}.",
    )
