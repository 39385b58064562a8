"""Starting the server, on loopback only."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from oddsmith.advice import Option, worded_for
from oddsmith.errors import OddsmithError
from oddsmith.sheets.source import load
from oddsmith.web.app import application
from oddsmith.web.door import PageDoor

_HOST = "127.0.0.1"
# A bookmark names its port, so the same one is tried first each time.
_USUAL_PORTS = range(8620, 8630)


def serve(file: str | None, port: int | None, ready: Callable[[str], None]) -> None:
    """Run until Ctrl-C. `ready` is given the page's address; port 0 is any free one."""
    if file is not None:
        load(os.path.abspath(file))  # noqa: PTH100 - a missing file is told now, not on the page
    with _listen(port) as listener:
        config = uvicorn.Config(
            application(file), log_level="critical", ws="none", timeout_graceful_shutdown=1
        )
        ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        with suppress(KeyboardInterrupt), worded_for(PageDoor()):
            asyncio.run(uvicorn.Server(config).serve([listener]))


def _listen(port: int | None) -> socket.socket:
    for number in [*_USUAL_PORTS, 0] if port is None else [port]:
        with suppress(OSError, OverflowError):
            listener = socket.create_server((_HOST, number))
            # Without this, each small reply waits 40 ms for the browser's acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise OddsmithError(
        f"Port {port} is in use or not allowed. Choose another, or drop {Option('port')}."
    )
