"""Makes a project with every kind of record in it, for later releases to open.

python -m tests.released.make_project NAME
"""

import hashlib
import json
import os
import sys
from pathlib import Path

from corrigenda import Contract, Correction, Cue, File, Filters, Guidance, Precedent, Step
from corrigenda.core.changes import Change
from corrigenda.memory.batches import BatchFile
from corrigenda.memory.database import now
from tests.support import deals
from tests.support.samples import CONSENT, CORRECTION, SAMPLES, new_project
from tests.support.staff import PASSWORD

PROJECTS = Path(__file__).with_name("projects")
SIDE = "Larch Foods Ltd"


def contents(project):
    """All that a user stored, as the public API gives it."""

    def dump(records, **options):
        return [record.model_dump(mode="json", **options) for record in records]

    # A later reader or gate outdates the answers, and that is no loss.
    outdated = {"outdated": True, "workflow": True, "answers": {"__all__": {"outdated"}}}
    store, ids = project.workspace.store, [row.contract for row in project.grid()]
    return {
        "originals": {
            id: hashlib.sha256(kept.data).hexdigest()
            for id in ids
            if (kept := project.original(id))
        },
        "redlines": {id: points for id in ids if (points := store.redlines.latest(id))},
        "playbook": project.playbook.model_dump(mode="json"),
        "contracts": dump(project.contract(row.contract) for row in project.grid()),
        "reviews": dump(project.reviews(), exclude=outdated),
        "cases": dump(project.cases(withdrawn=True)),
        "pending": dump(project.pending()),
        "conflicts": dump(project.conflicts()),
        "log": dump(project.log(), exclude={"learned"}),
        "accounts": dump(project.accounts()),
        "account_changes": dump(project.account_changes()),
        "renamings": {id: [*map(list, names)] for id in ids if (names := project.renamings(id))},
        "batches": [
            dump([project.batches.get(number), *project.batch_files(number)])
            for number in project.batches.numbers()
        ],
        "found": project.find(Filters(text="ninety")),
        "lessons": {id: dump(lessons) for id, lessons in project.workflow().lessons.items()},
    }


def make(folder):
    def sample(name):
        return project.read(SAMPLES / name).model_copy(update={"name": name})

    with new_project(folder) as project:
        acquisition, mutual, research, supplier = map(
            sample, sorted(p.name for p in SAMPLES.iterdir())
        )
        twin = Contract(name="twin.txt", text=f"Second copy.\n\n{supplier.text}")
        for contract in (acquisition, mutual, research, supplier):
            project.review(contract)
        project.approve(mutual, [4, 5, 7], by="associate")
        project.correct(supplier, CORRECTION, by="partner")
        project.correct(
            twin, Correction(question=6, answer="no", quotes=(CONSENT,)), by="associate"
        )
        project.correct(supplier, 'Question 17 needs to be "not mentioned".', by="partner")
        project.undo(by="partner")
        project.correct(research, "Q14 no, because of a side letter", only_here=True, by="partner")
        project.correct(acquisition, "Q16 yes", pending=True, by="agent")
        gone = Contract(name="gone.txt", text="The Recipient shall not make any copy.")
        project.correct(gone, "Q14 yes", by="partner")
        project.forget(gone, by="partner")
        _add_worded_lessons(project, project.approve(supplier, [14], by="partner")[0].case)
        _add_a_negotiation(project)
        project.review(research)
        _add_a_desk(project, mutual, acquisition)
        (folder / "contents.json").write_text(json.dumps(contents(project), indent=0) + "\n")
        project.workspace.store.db.scrub(wait=0)
    for lock in folder.glob(".*.lock"):
        lock.unlink()


def _add_a_negotiation(project):
    """Values, a side, an original file, a redline, and words that wait behind one another."""
    asked = project.playbook.questions
    more = [
        q.model_copy(update={"number": q.number + len(asked)}) for q in deals.PLAYBOOK.questions
    ]
    project.set_playbook(project.playbook.model_copy(update={"questions": (*asked, *more)}))
    text = deals.deal(more="6. Notice. Either party may end it on ninety (90) days' notice.").text
    file = File("deal.txt", text.encode())
    project.review(file, we_are=SIDE)
    project.approve(file, ["secrecy"], by="associate")
    project.correct(
        file, Correction(question="secrecy", answer="yes", value="2 years"), by="partner"
    )
    for name in ("partner", "associate"):
        project.correct(file, Correction(question="cap", answer="not mentioned"), by=name)
    project.redline(file, by="partner")


def _add_a_desk(project, mutual, acquisition):
    """People, a batch, a new name, a retraction that was undone, and a reviewer's correction."""
    project.add_account("partner", "admin", password=PASSWORD, by="partner")
    project.add_account("associate", "admin", email="associate@firm.example", by="partner")
    for name, role in {"trainee": "reviewer", "counsel": "teacher", "leaver": "viewer"}.items():
        project.add_account(name, role, password=PASSWORD, by="partner")
    project.remove_account("leaver", by="partner")
    project.new_token("trainee", by="trainee")
    project.rename(mutual, "NDA.txt", folder="Larch Foods", by="trainee")
    files = [
        BatchFile(file="empty.pdf", fate="refused", error="empty.pdf is empty."),
        BatchFile(file=mutual.name, fate="known", contract=mutual.id),
    ]
    project.batches.add(project.batches.begin("upload", by="trainee"), files)
    project.reinstate(project.retract(mutual, 4, by="partner").retraction, by="partner")
    project.correct(acquisition, 'Q3 "not mentioned"', only_here=True, by="trainee")


def _add_worded_lessons(project, case):
    """The kinds that a language model would draft, so that their format is kept as well."""
    lessons = (
        Guidance(words="Copying that needs consent is not allowed.", cases=(case,)),
        Cue(words="reproduce", cases=(case,)),
        Precedent(passage="The Recipient shall make no copy.", answer="no", cases=(case,)),
        Step(when="yes", look_for="a consent condition", then="no", cases=(case,)),
    )
    workflow = project.workflow().with_lessons("nda-17", lessons)
    change = Change(kind="learned", question="nda-17", case=case, by="partner", at=now())
    workflow = workflow.model_copy(update={"number": workflow.number + 1})
    project.workspace.ledger.append(workflow, change)


if __name__ == "__main__":
    os.environ["CORRIGENDA_USER"] = "associate"
    make(PROJECTS / sys.argv[1])
