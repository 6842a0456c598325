"""The review desk: server-rendered pages and a JSON API, both thin callers of `Project`."""

from corrigenda.web.application import create_app

__all__ = ["create_app"]
