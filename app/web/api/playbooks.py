"""Starting, importing, exporting, reordering and trying out the playbook."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import Field, Json

from corrigenda.core.base import Record
from corrigenda.core.playbook_files import MEDIA_TYPES, Format, read_playbook
from corrigenda.core.playbook_sheets.reading import Reading
from corrigenda.core.playbook_sheets.sheets import Layout
from corrigenda.core.question import Playbook, Question
from corrigenda.core.typed import printable
from corrigenda.export.words import short_name
from corrigenda.project.playbooks.earlier import EarlierPlaybook
from corrigenda.project.playbooks.replacement import Replacement, Start
from corrigenda.project.playbooks.tryout import LARGEST_SAMPLE, SAMPLE, Tryout
from corrigenda.web import playbook_edits
from corrigenda.web.api.base import Body, By
from corrigenda.web.desk import Desk, OpenDesk
from corrigenda.web.downloads import download
from corrigenda.web.failures import StaleError

router = APIRouter(prefix="/playbook", tags=["Playbook"])


class Replacing(Body):
    start: Literal["nda", "nda-negotiation", "commercial", "empty"] | int | Playbook
    """A shipped playbook, an earlier one's workflow, or one of your own."""
    preview: str | None = None
    """Without it nothing is saved. Send back the one that you got, to save that result."""


class Imported(Record):
    reading: Reading
    replacement: Replacement


class Moving(Body):
    question: int | str
    to: int
    version: str
    """That of the playbook which you read."""


class Trying(Body):
    question: Question
    start: int = Field(default=0, ge=0)
    count: int = Field(default=SAMPLE, ge=1, le=LARGEST_SAMPLE)


@router.post("/replace")
def start_playbook(desk: OpenDesk, body: Replacing, by: By = None) -> Replacement:
    """What another playbook would add, reword and remove. With its `preview`, replace it."""
    return _replace(desk, body.start, body.preview, by)


@router.post("/import")
def import_playbook(
    desk: OpenDesk,
    file: UploadFile,
    layouts: Annotated[Json[dict[str, Layout]] | None, Form()] = None,
    preview: Annotated[str | None, Form()] = None,
    by: By = None,
) -> Imported:
    """What was understood from an .xlsx, .csv or .toml file. With its `preview`, import it.

    `layouts` corrects the guesses, by sheet: `{"Sheet1": {"columns": {"C": "wording"}}}`.
    """
    name = printable(short_name(file.filename or ""))
    reading = read_playbook(file.file.read(), name, layouts or {})
    return Imported(reading=reading, replacement=_replace(desk, reading, preview, by))


@router.get("/export/{format}", response_class=Response)
def export_playbook(desk: OpenDesk, format: Format) -> Response:
    """The playbook as a file that can be edited and imported again."""
    data = desk.project.export_playbook(format)
    return download(data, f"playbook.{format}", MEDIA_TYPES[format])


@router.get("/earlier")
def earlier_playbooks(desk: OpenDesk) -> list[EarlierPlaybook]:
    """The playbooks to go back to, newest first."""
    return desk.project.earlier_playbooks()


@router.post("/move")
def move_question(desk: OpenDesk, body: Moving, by: By = None) -> Question:
    """Put a question in another place, and number them all from 1. No answer is outdated."""
    with desk.project.locked():
        playbook_edits.require_version(desk.project, body.version)
        return desk.project.move_question(body.question, body.to, by=desk.signature(by))


@router.post("/try")
def try_question(desk: OpenDesk, body: Trying, by: By = None) -> Tryout:
    """Answer a new or edited question on some stored contracts. Nothing is stored."""
    name = desk.signature(by)
    return desk.project.try_question(body.question, start=body.start, count=body.count, by=name)


def _replace(desk: Desk, start: Start, preview: str | None, by: str | None) -> Replacement:
    name = desk.signature(by)
    done = desk.project.replace_playbook(start, by=name, dry_run=preview is None, preview=preview)
    if preview is not None and not done.saved:
        raise StaleError("The result is not the one that you previewed, so nothing was saved.")
    return done
