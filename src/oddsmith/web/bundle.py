"""The browser's chart library, which vl-convert holds and takes some seconds to put together.

That is done once, in a process of its own, and a copy is kept in the data folder.
"""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from oddsmith.errors import OddsmithError
from oddsmith.report.files import write_whole

_PROGRAM = """
import os, sys
from oddsmith.report.images import converter
if hasattr(os, "nice"):
    os.nice(15)  # the first answer comes first
sys.stdout.buffer.write(converter().javascript_bundle().encode())
"""


class Bundle:
    def __init__(self, home: str) -> None:
        try:
            edition = version("vl-convert-python")
        except PackageNotFoundError:
            edition = "absent"
        self._tag = {"etag": f'"{edition}"'}
        self._copy = Path(home) / f"vega-{edition}.js"
        self._script = b""
        with suppress(OSError):
            self._script = self._copy.read_bytes()
        self._building = asyncio.Lock()

    @property
    def is_ready(self) -> bool:
        return bool(self._script)

    async def serve(self, request: Request) -> Response:
        if request.headers.get("if-none-match") == self._tag["etag"]:
            return Response(status_code=304, headers=self._tag)
        async with self._building:
            if not self._script and (script := await _build()):
                self._script = script
                with suppress(OddsmithError):
                    write_whole(self._copy, script)
        if not self._script:
            return PlainTextResponse("The chart library could not be built.", 503)
        return Response(self._script, headers=self._tag, media_type="text/javascript")


async def _build() -> bytes:
    """The script, or nothing if that failed, so that the next request tries again."""
    command = (sys.executable, "-P", "-c", _PROGRAM)
    builder = await asyncio.create_subprocess_exec(*command, stdout=PIPE, stderr=DEVNULL)
    try:
        script, _ = await builder.communicate()
        return script if builder.returncode == 0 else b""
    finally:
        with suppress(ProcessLookupError):
            builder.kill()
        await builder.wait()
