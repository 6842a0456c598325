"""Letting background work give way to the requests that someone is waiting for.

Python runs one thread at a time, and a page gives up its turn at every row that it reads. Beside
a busy thread it then waits for each next turn.
"""

import threading

from starlette.types import ASGIApp, Message, Receive, Scope, Send

PAUSE_SECONDS = 0.03
"""The longest wait at each step, so that work still ends on a desk that is never idle."""


class Traffic:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._requests: set[int] = set()

    def begin(self, scope: Scope) -> None:
        with self._changed:
            self._requests.add(id(scope))

    def end(self, scope: Scope) -> None:
        """The request has its answer, or now only waits for the background work."""
        with self._changed:
            self._requests.discard(id(scope))
            self._changed.notify_all()

    def give_way(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._requests, PAUSE_SECONDS)


class Counted:
    """Middleware that tells `traffic` of each request."""

    def __init__(self, app: ASGIApp, traffic: Traffic) -> None:
        self._app, self._traffic = app, traffic

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def answering(message: Message) -> None:
            self._traffic.end(scope)
            await send(message)

        if scope["type"] == "http":
            self._traffic.begin(scope)
        try:
            await self._app(scope, receive, answering)
        finally:
            self._traffic.end(scope)
