"""A process that answers the page's questions one at a time, so that it can be stopped.

Each message is a 4-byte length and then that many bytes. A question is its name on one line and
then the browser's JSON; an answer is a 3-digit HTTP status and then its body.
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
from oddsmith.web.door import Page
from oddsmith.web.form import Form

_SPARE_SECONDS, _LONGEST_TIMER = 5, 2_000_000


def respond(question: str, body: bytes, served: str | None) -> tuple[int, object]:
    """A refusal is an ordinary answer: a browser would log each half-typed roll as a failure."""
    try:
        with worded_for(Page(question)):
            return 200, answer(Form(question, _fields(body), served))
    except TextError as error:
        place = {"text": error.text, "start": error.start, "end": error.end}
        return 200, {"error": error.problem, "place": place}
    except OddsmithError as error:
        with worded_for(Page(question)):
            return 200, {"error": str(error)}
    except MemoryError:
        return 200, {"error": "This needs more memory than the computer can give."}
    except Exception:
        traceback.print_exc()
        return 500, {"error": "Oddsmith itself went wrong. The terminal that runs it says where."}


def _fields(body: bytes) -> dict[str, str]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not all(isinstance(v, str) for v in fields.values()):
        raise OddsmithError("A request must be a JSON object whose values are all text.")
    return fields


def work(questions: BinaryIO, answers: BinaryIO, served: str | None) -> None:
    while size := int.from_bytes(questions.read(4)):
        question, _, body = questions.read(size).partition(b"\n")
        _die_in(PAGE_SECONDS.value + _SPARE_SECONDS)
        status, content = respond(question.decode(), body, served)
        message = b"%d%s" % (status, json.dumps(content, separators=(",", ":")).encode())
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
        work(questions, answers, settings["served"])


if __name__ == "__main__":
    main()
