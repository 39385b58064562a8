"""A process that answers the page's questions one at a time, so that it can be stopped.

Each message is a 4-byte length and then that many bytes. A question is its name on one line and
then the browser's JSON; an answer is a 3-digit HTTP status, a line of JSON with the files read
for it, and then its body.
"""

import faulthandler
import json
import os
import signal
import sys
import traceback
from typing import BinaryIO

from oddsmith.advice import worded_for
from oddsmith.errors import OddsmithError, TextError
from oddsmith.limits import PAGE_SECONDS, allow
from oddsmith.web.answers import answer
from oddsmith.web.door import PageDoor
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer, readings
from oddsmith.web.watching import Reads

_SPARE_SECONDS, _LONGEST_TIMER = 5, 2_000_000


def respond(question: str, body: bytes, served: str | None, home: str = "") -> tuple[int, Answer]:
    """A refusal is an ordinary answer: a browser would log each half-typed roll as a failure."""
    offers: Answer = {}
    with worded_for(PageDoor(question)):
        try:
            status, content = 200, answer(Form(question, _fields(body), served, home, offers))
        except OddsmithError as error:
            status, content = 200, _refusal(error)
        except MemoryError:
            status, content = 200, {"error": "This needs more memory than the computer can give."}
        except Exception:
            traceback.print_exc()
            problem = "Oddsmith itself went wrong. The terminal that runs it says where."
            status, content = 500, {"error": problem}
    return status, content | {"offers": offers}


def _refusal(error: OddsmithError) -> Answer:
    refusal: Answer = {"error": error.problem, "option": error.option}
    if isinstance(error, TextError):
        refusal["place"] = {"text": error.text, "start": error.start, "end": error.end}
    return refusal | {"alternatives": readings(error.alternatives)}


def _fields(body: bytes) -> Answer:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise OddsmithError("A request must be a JSON object.")
    return fields


def work(questions: BinaryIO, answers: BinaryIO, served: str | None, home: str) -> None:
    reads = Reads() if served else None
    while size := int.from_bytes(questions.read(4)):
        question, _, body = questions.read(size).partition(b"\n")
        _die_in(PAGE_SECONDS.value + _SPARE_SECONDS)
        status, content = respond(question.decode(), body, served, home)
        parts = [reads.take() if reads else {}, content]
        lines = "\n".join(json.dumps(part, separators=(",", ":"), default=str) for part in parts)
        message = f"{status}{lines}".encode()
        _die_in(0)
        answers.write(len(message).to_bytes(4) + message)
        answers.flush()


def _die_in(seconds: int) -> None:
    """The server keeps the deadline; this ends a stuck worker whose server has died. 0 is never."""
    seconds = min(seconds, _LONGEST_TIMER)
    if sys.platform != "win32":
        signal.alarm(seconds)  # far cheaper than the thread that faulthandler starts each time
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if sys.platform != "win32":
        os.nice(3)  # the server and the browser come first
    # A rules file may print or read, and must not reach the pipes.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    settings = json.loads(sys.argv[1])
    with allow(**settings["limits"]):
        work(questions, answers, settings["served"], settings["home"])


if __name__ == "__main__":
    main()
