"""Takes the page's questions to the workers, and its work to the store."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from oddsmith.errors import OddsmithError
from oddsmith.limits import UPLOAD_BYTES
from oddsmith.web.store import WorkStore, Write
from oddsmith.web.watching import Watched
from oddsmith.web.workers import PageWorkers, Reply, refusal

_REMEMBERED, _LARGEST_REMEMBERED = 200, 200_000  # answers, and the bytes of one with its question
_GONE = refusal(499, "The question was withdrawn.")


class Desk:
    """Recent answers are remembered, since typing goes to and fro."""

    def __init__(self, served: str | None, home: str) -> None:
        self._watched = Watched(served)
        self._remembered: dict[tuple[str, bytes], Reply] = {}
        self.workers = PageWorkers(served, home, self._watched)
        self.store = WorkStore(home)

    async def question(self, request: Request) -> Response:
        body = await _body(request, "application/json")
        return _response(await self._reply(request, body) if isinstance(body, bytes) else body)

    async def saved(self, _: Request) -> Response:
        """Changes when the served file does, or anything that it reads."""
        await self._notice_saves()
        return JSONResponse({"saved": self._watched.edition})

    async def work(self, request: Request) -> Response:
        """The page calls this with each change, and every so often besides."""
        if not isinstance(body := await _body(request, "application/json"), bytes):
            return _response(body)
        await self._notice_saves()
        kept = await _stored(lambda: self.store.exchange(*_changes(body)))
        return _response((200, json.dumps(kept | {"saved": self._watched.edition}).encode()))

    async def add_file(self, request: Request) -> Response:
        if not isinstance(body := await _body(request, "application/octet-stream"), bytes):
            return _response(body)
        return JSONResponse(await _stored(lambda: {"key": self.store.add_file(body)}))

    async def file(self, request: Request) -> Response:
        try:
            data = await run_in_threadpool(self.store.file, request.path_params["key"])
        except OddsmithError as error:
            return _response(refusal(404, str(error)))
        return Response(data, media_type="application/octet-stream")

    async def _notice_saves(self) -> None:
        if self._watched.have_changed():
            self._remembered = {}
            await self.workers.renew()

    async def _reply(self, request: Request, body: bytes) -> Reply:
        await self._notice_saves()
        key, remembered = (request.path_params["question"], body), self._remembered
        if key in remembered:
            return remembered[key]
        reply = await _while_wanted(asyncio.ensure_future(self.workers.ask(*key)), request)
        if not reply[1].startswith(b'{"error"') and len(body) + len(reply[1]) < _LARGEST_REMEMBERED:
            remembered[key] = reply
            if len(remembered) > _REMEMBERED:
                del remembered[next(iter(remembered))]
        return reply


def too_large() -> str:
    return str(UPLOAD_BYTES.spent("This file", "Use the command line."))


def _response(reply: Reply) -> Response:
    return Response(reply[1], reply[0], media_type="application/json")


async def _stored(job: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    try:
        return await run_in_threadpool(job)
    except OddsmithError as error:
        return {"error": str(error)}


def _changes(body: bytes) -> tuple[int, list[Write]]:
    try:
        sent = json.loads(body)
        writes = [Write(str(i), int(b), str(e), dict(x)) for i, b, e, x in sent["writes"]]
        return int(sent["since"]), writes
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise OddsmithError("Send a JSON object with since and writes.") from None


async def _body(request: Request, kind: str) -> bytes | Reply:
    """What was sent, or why it is refused."""
    # No other site can send either type without first asking, and being refused.
    if not request.headers.get("content-type", "").startswith(kind):
        return refusal(415, f"Send this as {kind}.")
    # In JSON a file is base64, and so a third longer.
    most = UPLOAD_BYTES.value * (4 if kind.endswith("json") else 3) // 3
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > most:
                return refusal(413, too_large())
            chunks.append(chunk)
    except ClientDisconnect:
        return _GONE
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
