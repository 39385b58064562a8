"""Sharing independent jobs between this process and others, or an executor.

Local helpers are fresh interpreters that never import `__main__`: they start the same way on every
platform, and a script needs no main guard. Answers come back in the jobs' order.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, Generic, TypeVar
from warnings import warn

from oddsmith.errors import OddsmithError, quoted
from oddsmith.parallel.parcels import pack, run_batch
from oddsmith.report.figures import as_whole
from oddsmith.report.progress import progress

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_WORTH_SHARING = 1.5  # seconds of work left; a helper takes about half of one to start
_TRIAL = 0.1  # seconds of work from which the rest is estimated
_IMPORTS = 1.0  # seconds
_LARGEST_BATCH = 16
_UNSENDABLE = (pickle.PicklingError, AttributeError, ImportError, TypeError)
_TASKS = 256  # handed to an executor, whose size is unknown


class Crew:
    """Who does the work: an executor, or up to `workers` processes counting this one.

    `functions` are the user's own, which the work calls.
    """

    def __init__(
        self,
        workers: object,
        executor: Executor | None,
        functions: Sequence[Callable[..., Any]] = (),
    ) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise OddsmithError(
                f"The executor must be a concurrent.futures.Executor, not {quoted(executor)}."
                " For Dask, pass client.get_executor()."
            )
        if executor is not None and workers is not None:
            raise OddsmithError("Give a number of workers or somewhere else to run, not both.")
        self._workers = _cores() if workers is None else as_whole(workers, "The number of workers")
        self._executor = executor
        self._functions = functions

    def map(self, label: str, work: Callable[[Job], Answer], jobs: Sequence[Job]) -> list[Answer]:
        with progress(label, len(jobs)) as reached:
            if self._executor is None:
                return self._locally(work, jobs, reached)
            return _on_executor(self._executor, pack(work, self._functions), jobs, reached)

    def _locally(
        self, work: Callable[[Job], Answer], jobs: Sequence[Job], reached: Callable[[int], None]
    ) -> list[Answer]:
        queue: _JobQueue[Job, Answer] = _JobQueue(jobs, self._workers)
        alone, clock = self._workers > 1, _Clock()
        with ExitStack() as helpers:
            for index in queue.for_leader():
                queue.answers[index] = work(jobs[index])
                reached(len(queue.answers))
                if alone and (seconds := clock.left(queue.left)) > _WORTH_SHARING:
                    alone = False
                    wanted = min(self._workers - 1, queue.left - 1, int(2 * seconds))
                    # What cannot be sent, such as a rule that holds an open file, is done here.
                    with suppress(OddsmithError, OSError):
                        parcel = pack(work, self._functions)
                        for _ in range(wanted):
                            helpers.enter_context(_helper(parcel, queue))
        if queue.troubles:
            warn(
                f"The work could not be shared, and was slower ({queue.troubles[0]}).", stacklevel=1
            )
        return [queue.answers[index] for index in range(len(jobs))]


class _Clock:
    """Estimates the time left. The first job pays for imports, so counts only if it is long."""

    def __init__(self) -> None:
        self._done = 0
        self._start = monotonic()

    def left(self, jobs: int) -> float:
        self._done += 1
        spent = monotonic() - self._start
        if self._done == 1:
            self._start += spent
            return (spent - _IMPORTS) * jobs
        return spent / (self._done - 1) * jobs if spent > _TRIAL else 0.0


class _JobQueue(Generic[Job, Answer]):
    """The jobs not yet taken, the answers so far, and a sign from each helper that is at work."""

    def __init__(self, jobs: Sequence[Job], workers: int) -> None:
        self.jobs = jobs
        self.left = len(jobs)
        self.answers: dict[int, Answer] = {}
        self.working: list[Event] = []
        self.troubles: list[str] = []  # why jobs or answers could not be passed along
        self._workers = workers
        self._lock = Lock()

    @property
    def has_plenty(self) -> bool:
        return self.left > 2 * self._workers

    def take(self, most: int = _LARGEST_BATCH) -> range:
        """Batches shrink towards the end, so that everybody finishes together."""
        with self._lock:
            first = len(self.jobs) - self.left
            size = min(self.left, most, 1 + self.left // (8 * self._workers))
            self.left -= size
            return range(first, first + size)

    def for_leader(self) -> Iterator[int]:
        """Fresh jobs, then any that a helper dropped. One still starting up is not waited for."""
        while fresh := self.take(1):
            yield fresh[0]
        for finished in self.working:
            while not finished.wait(_TRIAL):  # Windows cannot interrupt a wait with no end
                pass
        yield from (index for index in range(len(self.jobs)) if index not in self.answers)


@contextmanager
def _helper(parcel: bytes, queue: _JobQueue[Job, Answer]) -> Iterator[None]:
    """Keeps one more process busy with the queue's jobs until the block ends."""
    start = (
        "import sys; sys.path[:] = sys.argv[1:]; import oddsmith.parallel.helper as h; h.serve()"
    )
    process = subprocess.Popen(
        [sys.executable, "-c", start, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
    )
    feeder = Thread(target=_feed, args=(process, parcel, queue), daemon=True)
    try:
        feeder.start()
        yield
    finally:
        process.kill()
        feeder.join()
        with suppress(OSError), process:
            pass


def _feed(process: "subprocess.Popen[bytes]", parcel: bytes, queue: _JobQueue[Job, Answer]) -> None:
    orders, replies = process.stdin, process.stdout
    assert orders and replies

    def order(message: object) -> None:
        pickle.dump(message, orders)
        orders.flush()

    finished, batches = Event(), deque[range]()
    try:
        order(parcel)
        pickle.load(replies)
        queue.working.append(finished)
        while True:
            # A second batch waits its turn, so that the helper is not idle while this thread is.
            while len(batches) < 1 + queue.has_plenty and (batch := queue.take()):
                batches.append(batch)
                order([queue.jobs[index] for index in batch])
            if not batches:
                break
            queue.answers.update(zip(batches.popleft(), pickle.load(replies), strict=True))
    except (OSError, EOFError, pickle.UnpicklingError):
        pass  # the helper stopped: the leader does its jobs, and so meets and reports any error
    except _UNSENDABLE as error:
        queue.troubles.append(f"{type(error).__name__}: {error}")
    finally:
        finished.set()


def _on_executor(
    executor: Executor, parcel: bytes, jobs: Sequence[Job], reached: Callable[[int], None]
) -> list[Any]:
    size = 1 + len(jobs) // _TASKS
    answers: list[Any] = []
    futures = []
    try:
        for start in range(0, len(jobs), size):
            futures.append(executor.submit(run_batch, parcel, jobs[start : start + size]))
        for future in futures:
            answers += future.result()
            reached(len(answers))
    except OddsmithError:
        raise
    except Exception as error:
        raise OddsmithError(
            f"The workers failed ({type(error).__name__}: {error}). Check that they are running,"
            " with the same versions of Python and Oddsmith, and can import what the rules import."
        ) from error
    finally:
        for future in futures:
            future.cancel()
    return answers


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
