"""The desk's scripts, styles and pictures."""

from pathlib import Path, PurePath

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

FOLDER = Path(__file__).with_name("static")
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class Assets(StaticFiles):
    """Python takes types from Windows' registry, where any program may have changed them.

    A browser refuses a script or a style sheet that comes under another type.
    """

    def __init__(self) -> None:
        super().__init__(directory=FOLDER)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if response.status_code != 304 and (known := TYPES.get(PurePath(path).suffix)):
            response.headers["content-type"] = known
        return response
