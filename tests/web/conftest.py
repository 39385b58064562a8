import http.client
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Server:
    def __init__(self, process, home):
        self.process, self.home = process, home
        self.address = process.stdout.readline().split()[3]
        self.port = urlsplit(self.address).port

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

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

    def ask(self, question, fields, **headers):
        connection = self.send(question, fields, **headers)
        reply = connection.getresponse()
        status, text = reply.status, reply.read().decode()
        connection.close()
        return status, json.loads(text) if text.startswith("{") else text


@contextmanager
def serving(home, *arguments, port=0):
    """A real `oddsmith serve` that keeps its work in `home`. It must end quietly on Ctrl-C."""
    command = [
        sys.executable,
        "-m",
        "oddsmith",
        "serve",
        f"--port={port}",
        "--no-browser",
        *arguments,
    ]
    folder = os.environ | {"ODDSMITH_HOME": str(home)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=folder
    ) as run:
        try:
            yield Server(run, home)
        finally:
            run.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            _, errors = run.communicate(timeout=30)
    assert "Traceback" not in errors


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def home(server, tmp_path):
    """A data folder with only the chart library, which takes seconds to build."""
    server.get("/vega.js")
    return shutil.copytree(server.home, tmp_path / "home", ignore=shutil.ignore_patterns("work.*"))


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def visiting(browser, server, **options):
    """A window. It may cause no console error, and no request to anywhere but our servers."""
    faults = []

    def heard(said):
        if said.type == "error" and "net::ERR_" not in said.text:  # some tests stop the server
            faults.append(said.text)

    own = ("http://127.0.0.1:", "blob:", "data:")
    with browser.new_context(base_url=server.address, **options) as context:
        context.set_default_timeout(90_000)
        context.on("console", heard)
        context.on("weberror", lambda raised: faults.append(raised.error))
        context.on("dialog", lambda asked: asked.accept())
        context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def fresh_server(server):
    server.get("/vega.js")
    (server.home / "work.sqlite").unlink(missing_ok=True)
    return server


@pytest.fixture
def page(browser, fresh_server):
    with visiting(browser, fresh_server) as opened:
        yield opened
