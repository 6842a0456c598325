import mimetypes

from corrigenda.web.assets import FOLDER

TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def test_assets_have_their_types_whatever_the_machine_says(project, serve, monkeypatch):
    mimetypes.init()
    for suffix in TYPES:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("desk.js")[0] == "text/plain"
    visitor = serve(project)
    for path in FOLDER.iterdir():
        reply = visitor.get(f"/static/{path.name}")
        assert reply.headers["content-type"].partition(";")[0] == TYPES[path.suffix]
        assert reply.content == path.read_bytes()
