"""The worker processes behind the page: kept warm, held to a deadline, stopped when unwanted."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from weakref import WeakKeyDictionary

from oddsmith.limits import PAGE_SECONDS, allowed
from oddsmith.web.watching import Watched

_MOST_BUSY = 4
_KEPT_READY = 2  # so that a quick question need not wait while a slow one runs
# Seconds that unwanted work may take to finish, which is cheaper than a new worker. A worker's
# first question of a kind has longer: that is mostly imports, which a new one would only repeat.
_GRACE, _FIRST_GRACE = 1, 4
# One question should not take every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")

Reply = tuple[int, bytes]


def refusal(status: int, message: str) -> Reply:
    return status, json.dumps({"error": message}).encode()


class PageWorkers:
    def __init__(self, served: str | None, home: str, watched: Watched) -> None:
        self._watched = watched
        self._settings = json.dumps({"served": served, "home": home, "limits": allowed()})
        self._idle: list[Process] = []
        self._alive: set[Process] = set()
        self._dismissed: set[Process] = set()
        self._has_met: WeakKeyDictionary[Process, set[str]] = WeakKeyDictionary()
        self._places = asyncio.Semaphore(_MOST_BUSY)
        self._closed = False

    async def start(self) -> None:
        self._idle += [await self._hire() for _ in range(_KEPT_READY)]

    async def ask(self, question: str, body: bytes) -> Reply:
        """Cancelling this stops the work."""
        async with self._places:
            worker = await self._take()
            met = self._has_met.setdefault(worker, set())
            grace = _GRACE if question in met else _FIRST_GRACE
            met.add(question)
            talk = asyncio.ensure_future(_exchange(worker, question.encode() + b"\n" + body))
            try:
                if not (await asyncio.wait([talk], timeout=PAGE_SECONDS.value))[0]:
                    advice = "Ask something smaller, or use the command line."
                    return refusal(200, str(PAGE_SECONDS.spent("This question", advice)))
            except asyncio.CancelledError:
                await asyncio.wait([talk], timeout=grace)
                raise
            finally:
                await self._release(worker, fit=talk.done() and talk.result() is not None)
        if (reply := talk.result()) is None:
            return refusal(500, "The work stopped, perhaps for want of memory.")
        reads, _, content = reply[3:].partition(b"\n")
        self._watched.add(json.loads(reads))
        return int(reply[:3]), content

    async def renew(self) -> None:
        """Replace every worker, since each remembers the modules that a rules file imported."""
        self._dismissed |= self._alive
        idle, self._idle = self._idle, []
        for worker in idle:
            await self._release(worker, fit=False)

    async def close(self) -> None:
        """Waits out every question: asyncio hangs if it is torn down while a process starts."""
        self._closed = True
        await asyncio.gather(*map(self._fire, list(self._alive)))
        for _ in range(_MOST_BUSY):
            await self._places.acquire()
        await asyncio.gather(*map(self._fire, list(self._alive)))

    async def _take(self) -> Process:
        """The worker that answered last, which has the most loaded, unless it has since died."""
        while self._idle:
            worker = self._idle.pop()
            if worker.returncode is None:
                return worker
            await self._fire(worker)
        return await self._hire()

    async def _hire(self) -> Process:
        # -P keeps the user's folder off the import path, where a random.py would shadow Python's.
        command = (sys.executable, "-P", "-m", "oddsmith.web.worker", self._settings)
        worker = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, env=_ONE_THREAD | dict(os.environ)
        )
        self._alive.add(worker)
        return worker

    async def _release(self, worker: Process, fit: bool) -> None:
        if fit and worker not in self._dismissed:
            self._idle.append(worker)
            return
        await self._fire(worker)
        if not self._closed and len(self._idle) < _KEPT_READY:
            self._idle.insert(0, await self._hire())

    async def _fire(self, worker: Process) -> None:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
        self._alive.discard(worker)
        self._dismissed.discard(worker)


async def _exchange(worker: Process, message: bytes) -> bytes | None:
    """The worker's reply, or None if it has died."""
    assert worker.stdin and worker.stdout
    try:
        worker.stdin.write(len(message).to_bytes(4) + message)
        await worker.stdin.drain()
        return await worker.stdout.readexactly(int.from_bytes(await worker.stdout.readexactly(4)))
    except (asyncio.IncompleteReadError, OSError):
        return None
