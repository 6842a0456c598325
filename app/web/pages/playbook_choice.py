"""Choosing a whole playbook: a shipped one, an earlier one, or one from a file. And exporting."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import FormData, UploadFile

from corrigenda.core.errors import CorrigendaError, PlaybookError, RoleError
from corrigenda.core.playbook import SHIPPED
from corrigenda.core.playbook_files import MEDIA_TYPES, Format, read_playbook
from corrigenda.core.playbook_sheets.headings import HEADINGS
from corrigenda.core.playbook_sheets.reading import Reading
from corrigenda.core.typed import printable
from corrigenda.export.words import count, short_name
from corrigenda.project.sources import File
from corrigenda.web.downloads import download
from corrigenda.web.failures import told
from corrigenda.web.notices import Notice
from corrigenda.web.pages.visit import Posting, Viewing, Visit
from corrigenda.web.playbook_uploads import Held, as_query, layouts_in

router = APIRouter(prefix="/playbook")
held = Held()
GONE = "That file is no longer on the desk. Choose it again."
CHANGED = "Nothing was saved, because the result is not the one that you saw. Read it again."


async def _form(request: Request) -> FormData:
    return await request.form()


Sent = Annotated[FormData, Depends(_form)]


@router.get("/export/{format}")
def export_playbook(visit: Viewing, format: Format) -> Response:
    data = visit.project.export_playbook(format)
    return download(data, f"playbook.{format}", MEDIA_TYPES[format])


@router.get("/choose")
def choice_page(visit: Viewing) -> Response:
    return visit.page("playbook_choice.html", earlier=visit.project.earlier_playbooks())


@router.post("/import")
def upload_playbook(visit: Posting, form: Sent) -> Response:
    if not (isinstance(sent := form.get("file"), UploadFile) and sent.filename):
        return _refused(visit, "Choose the file that holds your playbook.")
    key = held.put(File(printable(short_name(sent.filename))[-200:], sent.file.read()))
    return visit.go(f"/playbook/replace?start={key}")


@router.get("/replace")
def replacement_page(visit: Viewing, start: str = "") -> Response:
    fields = visit.request.query_params
    try:
        chosen = _chosen(start, fields)
        replacement = visit.project.replace_playbook(chosen, by=visit.by, dry_run=True)
    except RoleError:
        raise
    except CorrigendaError as error:
        return _refused(visit, told(error))
    return visit.page(
        "playbook_replacement.html",
        start=start,
        reading=chosen if isinstance(chosen, Reading) else None,
        layouts=layouts_in(fields),
        replacement=replacement,
        headings=HEADINGS,
    )


@router.post("/replace")
def replace_playbook(visit: Posting, form: Sent) -> Response:
    again = f"/playbook/replace?{as_query(form)}"
    if "preview" not in form:  # She asked to see the file read as she now says.
        return visit.go(again)
    try:
        chosen = _chosen(str(form.get("start", "")), form)
        done = visit.project.replace_playbook(chosen, by=visit.by, preview=str(form["preview"]))
    except PlaybookError as error:
        return _refused(visit, told(error))
    if not done.saved:
        return visit.go(again, Notice(CHANGED, warning=True))
    playbook, touched = done.playbook, any(each.outdates for each in done.changes)
    title = f"“{playbook.name}” is the playbook, with {count(len(playbook.questions), 'question')}."
    lines = ["The one before is under “Import or start afresh”, should you want it back."]
    lines += ["Some confirmed answers now wait under Decisions."] * touched
    return visit.go("/playbook", Notice(title, tuple(lines), warning=touched))


def _chosen(start: str, fields: Mapping[str, object]) -> str | int | Reading:
    """Never a path, so that no request can name a file on the server."""
    if start in SHIPPED:
        return start
    if start.isdecimal() and len(start) < 10:
        return int(start)
    if not (file := held.get(start)):
        raise PlaybookError(GONE)
    return read_playbook(file.data, file.name, layouts_in(fields))


def _refused(visit: Visit, problem: str) -> Response:
    return visit.go("/playbook/choose", Notice(problem, ("Nothing was changed.",), warning=True))
