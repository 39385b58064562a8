import http.client
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 120  # seconds that anything may take before a test gives up


class Server:
    def __init__(self, process, home):
        self.process, self.home = process, home
        self.address = process.stdout.readline().split()[3]
        self.port = urlsplit(self.address).port

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def get(self, path, **headers):
        with closing(self.connect()) as connection:
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            return reply, reply.read()

    def send(self, question, fields, **headers):
        connection = self.connect()
        body = fields if isinstance(fields, bytes) else json.dumps(fields)
        headers = {"Content-Type": "application/json", **headers}
        connection.request("POST", f"/api/{question}", body, headers)
        return connection

    def forget(self):
        """Empties the store, even while an old window's request is reading it."""
        with closing(sqlite3.connect(self.home / "work.sqlite", timeout=PATIENCE)) as database:
            database.executescript("DELETE FROM items; DELETE FROM files;")

    def ask(self, question, fields, **headers):
        connection = self.send(question, fields, **headers)
        reply = connection.getresponse()
        status, text = reply.status, reply.read().decode()
        connection.close()
        return status, json.loads(text) if text.startswith("{") else text


def eventually(job):
    """What the job gives, once that is anything."""
    deadline = time.monotonic() + PATIENCE
    while not (found := job()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@contextmanager
def serving(home, *arguments, port=0):
    """A real `oddsmith serve` that keeps its work in `home`. It must end quietly on Ctrl-C."""
    command = [sys.executable, "-m", "oddsmith", "serve", f"--port={port}", "--no-browser"]
    command += [*arguments]
    folder = os.environ | {"ODDSMITH_HOME": str(home)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=folder
    ) as run:
        try:
            yield Server(run, home)
        finally:
            run.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            _, errors = run.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors


@pytest.fixture(autouse=True)
def _spare_the_real_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ODDSMITH_HOME", str(tmp_path / "unused"))


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home"), f"--limit=page_seconds={PATIENCE}") as running:
        running.get("/api/ping")  # by its reply, the store has been made
        yield running


@pytest.fixture
def home(server, tmp_path):
    """A data folder with only the chart library, which takes seconds to build."""
    server.get("/vega.js")
    return shutil.copytree(server.home, tmp_path / "home", ignore=shutil.ignore_patterns("work.*"))


@pytest.fixture(scope="package")
def window(program, server):
    """One window for all the tests, since a new one costs seconds; and the faults that it meets:
    a console error, or a request to anywhere but our servers."""
    from playwright.sync_api import expect, sync_playwright

    faults = []

    def heard(said):
        # Some tests stop the server, and between tests the window is on a page with no icon.
        is_expected = "net::ERR_" in said.text or said.location["url"].endswith("favicon.ico")
        if said.type == "error" and not is_expected:
            faults.append(said.text)

    own = ("http://127.0.0.1:", "blob:", "data:")
    expect.set_options(timeout=1000 * PATIENCE)
    path = program("chromium", "chromium-browser", "google-chrome")
    server.get("/vega.js")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])
        context = browser.new_context(
            base_url=server.address,
            permissions=["clipboard-read", "clipboard-write"],
            reduced_motion="reduce",
        )
        context.set_default_timeout(1000 * PATIENCE)
        context.on("console", heard)
        context.on("weberror", lambda raised: faults.append(raised.error))
        context.on("dialog", lambda asked: asked.accept())
        context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield context.new_page(), faults
        browser.close()


@pytest.fixture
def page(window, server):
    """The window, as a new user's."""
    from tests.web.steps import leave, start_afresh

    page, faults = window
    faults.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    start_afresh(page, server)
    yield page
    for each in page.context.pages:
        each.unroute_all(behavior="ignoreErrors")
        leave(each)
        if each is not page:
            each.close()
    assert faults == []
