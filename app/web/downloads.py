"""Files that the browser saves."""

from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

from corrigenda.web.export_job import ExportJob
from corrigenda.web.failures import StaleError

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def download(data: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    return Response(data, media_type=media_type, headers=_attachment(name))


def download_export(job: ExportJob) -> Response:
    if job.busy or job.error:
        raise job.error or StaleError("That export is not finished yet.")
    counts = {
        "Content-Length": job.size,
        "X-Contracts": job.total,
        "X-Unreviewed": job.unreviewed,
        "X-Outdated": job.outdated,
    }
    headers = _attachment(job.name) | {name: str(number) for name, number in counts.items()}
    return StreamingResponse(job.chunks(), media_type=job.media_type, headers=headers)


def _attachment(name: str) -> dict[str, str]:
    """Always an attachment, so that an uploaded HTML file never runs as a page of the desk."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
