"""The routes. The server only passes questions to its workers, so it is never busy itself."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from oddsmith.errors import OddsmithError
from oddsmith.limits import UPLOAD_BYTES
from oddsmith.report.html import STYLE
from oddsmith.web.bundle import Bundle
from oddsmith.web.desk import Desk, too_large
from oddsmith.web.guard import Guard
from oddsmith.web.store import data_folder

_STATIC = Path(__file__).with_name("static")


class Files(StaticFiles):
    def file_response(self, *arguments, **options) -> Response:  # type: ignore[no-untyped-def]
        response = super().file_response(*arguments, **options)
        # Windows's registry may call .js plain text, which a browser will not run as a module.
        if str(arguments[0]).endswith(".js"):
            response.headers["content-type"] = "text/javascript"
        return response


def application(served: str | None = None) -> Starlette:
    home = data_folder()
    desk, bundle = Desk(served, home), Bundle(home)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await desk.workers.start()
        with suppress(OddsmithError):  # the page says so, when it first asks for its work
            desk.store.tidy()
        try:
            yield
        finally:
            await desk.workers.close()

    async def page(_: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    async def report_style(_: Request) -> Response:
        return Response(STYLE, media_type="text/css")

    async def ping(_: Request) -> Response:
        return Response(status_code=204)

    async def about(_: Request) -> Response:
        uploads = {"upload_bytes": UPLOAD_BYTES.value, "too_large": too_large()}
        kept = {"store": str(desk.store.path), "has_library": bundle.is_ready}
        return JSONResponse(uploads | kept)

    routes = [
        Route("/api/ping", ping),
        Route("/api/about", about),
        Route("/api/saved", desk.saved),
        Route("/api/work", desk.work, methods=["POST"]),
        Route("/api/files", desk.add_file, methods=["POST"]),
        Route("/api/files/{key}", desk.file),
        Route("/api/{question}", desk.question, methods=["POST"]),
        Route("/", page),
        Route("/report.css", report_style),
        Route("/vega.js", bundle.serve),
        Mount("/static", Files(directory=_STATIC)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard)], lifespan=lifespan)
