"""The routes. The server only passes questions to its workers, so it is never busy itself."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from oddsmith.limits import UPLOAD_BYTES
from oddsmith.report.html import STYLE
from oddsmith.web.bundle import Bundle
from oddsmith.web.guard import Guard
from oddsmith.web.workers import PageWorkers, Reply, refusal

_STATIC = Path(__file__).with_name("static")
_REMEMBERED, _LARGEST_REMEMBERED = 200, 200_000  # answers, and the bytes of one with its question
_GONE = refusal(499, "The question was withdrawn.")


class Files(StaticFiles):
    def file_response(self, *arguments, **options) -> Response:  # type: ignore[no-untyped-def]
        response = super().file_response(*arguments, **options)
        # Windows's registry may call .js plain text, which a browser will not run as a module.
        if str(arguments[0]).endswith(".js"):
            response.headers["content-type"] = "text/javascript"
        return response


class Desk:
    """Takes the page's questions. Recent answers are remembered, since typing goes to and fro."""

    def __init__(self, served: str | None) -> None:
        self.served = served
        self.workers = PageWorkers(served)
        self.remembered: dict[tuple[str, bytes], Reply] = {}
        self.saved_at = _saved_at(served)

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        await self.workers.start()
        try:
            yield
        finally:
            await self.workers.close()

    async def question(self, request: Request) -> Response:
        status, content = await self._reply(request)
        return Response(content, status, media_type="application/json")

    async def saved(self, _: Request) -> Response:
        """When the served file was last saved. The page asks often, and refreshes on a change."""
        await self._notice_saves()
        return JSONResponse({"saved": self.saved_at})

    async def _notice_saves(self) -> None:
        if (now := _saved_at(self.served)) != self.saved_at:
            self.saved_at, self.remembered = now, {}
            await self.workers.renew()

    async def _reply(self, request: Request) -> Reply:
        # No other site can send this type without first asking, and being refused.
        if not request.headers.get("content-type", "").startswith("application/json"):
            return refusal(415, "Send the question as application/json.")
        try:
            body = await _body(request)
        except ClientDisconnect:
            return _GONE
        if body is None:
            return refusal(413, str(UPLOAD_BYTES.spent("This file", "Use the command line.")))
        await self._notice_saves()
        key, remembered = (request.path_params["question"], body), self.remembered
        if key in remembered:
            return remembered[key]
        reply = await _while_wanted(asyncio.ensure_future(self.workers.ask(*key)), request)
        if not reply[1].startswith(b'{"error"') and len(body) + len(reply[1]) < _LARGEST_REMEMBERED:
            remembered[key] = reply
            if len(remembered) > _REMEMBERED:
                del remembered[next(iter(remembered))]
        return reply


def application(served: str | None = None) -> Starlette:
    desk = Desk(served)

    async def page(_: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    async def report_style(_: Request) -> Response:
        return Response(STYLE, media_type="text/css")

    async def ping(_: Request) -> Response:
        return Response(status_code=204)

    routes = [
        Route("/api/ping", ping),
        Route("/api/saved", desk.saved),
        Route("/api/{question}", desk.question, methods=["POST"]),
        Route("/", page),
        Route("/report.css", report_style),
        Route("/vega.js", Bundle().serve),
        Mount("/static", Files(directory=_STATIC)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard)], lifespan=desk.lifespan)


async def _body(request: Request) -> bytes | None:
    """What was sent, or None if it is too much. Base64 makes a file a third longer."""
    chunks, size = [], 0
    async for chunk in request.stream():
        size += len(chunk)
        if 3 * size > 4 * UPLOAD_BYTES.value:
            return None
        chunks.append(chunk)
    return b"".join(chunks)


async def _while_wanted(work: asyncio.Future[Reply], request: Request) -> Reply:
    """The page hangs up on a question when it has a newer one, and that stops the work."""
    hung_up: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, hung_up], return_when=asyncio.FIRST_COMPLETED)
        return work.result() if work.done() else _GONE
    finally:
        work.cancel()
        hung_up.cancel()


def _saved_at(served: str | None) -> str:
    """Changes when the file does, or any Python file beside it, which it may import."""
    stamps = []
    if served:
        for path in [Path(served), *sorted(Path(served).parent.glob("*.py"))]:
            with suppress(OSError):  # an editor may be in the middle of saving
                stamps.append((path.stat().st_mtime_ns, path.stat().st_size))
    return str(hash(tuple(stamps)))
