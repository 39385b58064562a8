"""How quickly the page answers, in a real Chromium, and its server while it is busy.

A keystroke is timed from the key's own event to the frame after its chart is in the page. Each one
makes a roll that the server has not seen. A visit is timed from the start of its navigation.
"""

import http.client
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from benchmarks.harness import ODDSMITH, Measure

JSON = {"Content-Type": "application/json"}
HEAVY = {"die": "d100", "power": "99%"}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Notes when the first table and the first chart are in the page, and times each keystroke.
STOPWATCH = """
window.first = {};
window.keys = [];
let pressed = null;
addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
addEventListener("input", () => (window.before = document.querySelector("figure svg")), true);
new MutationObserver(() => {
  const chart = document.querySelector("#answer[data-state=fresh] figure svg");
  if (document.querySelector("#answer table")) first.table ??= performance.now();
  if (chart) first.chart ??= performance.now();
  if (!chart || chart === window.before || pressed === null) return;
  const since = pressed;
  pressed = null;
  requestAnimationFrame(() => setTimeout(() => keys.push(performance.now() - since)));
}).observe(document, { subtree: true, childList: true, attributes: true });
"""


@contextmanager
def serving(home: str) -> Iterator[str]:
    command = [ODDSMITH, "serve", "--port", "0", "--no-browser"]
    folder = os.environ | {"ODDSMITH_HOME": home}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=folder) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[3]
        finally:
            server.send_signal(signal.SIGINT)


def measures() -> Iterator[Measure]:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        with serving(home) as address:
            page = browser.new_page()
            yield from _visit(page, address, "A computer's very first visit")
            page.wait_for_selector(".drawing svg", timeout=120_000)
            page.close()
        with serving(home) as address:
            page = browser.new_page()
            yield from _visit(page, address, "A new browser, at a server just started")
            yield _keystrokes(page)
            page.close()
            yield from _while_busy(urlsplit(address).netloc)


def _visit(page: Any, address: str, name: str) -> Iterator[Measure]:
    page.add_init_script(STOPWATCH)
    page.goto(address, wait_until="commit")
    page.wait_for_selector("#answer[data-state=fresh] figure svg", timeout=120_000)
    first = page.evaluate("first")
    lag, detail = first["chart"] - first["table"], f"both at {first['chart']:,.0f} ms"
    yield Measure(f"{name}: chart after tables", lag, "ms", at_most=0, detail=detail)


def _keystrokes(page: Any) -> Measure:
    box = page.get_by_label("Rolls, one on each line")
    for done, key in enumerate("123456789" * 3):
        if key == "1":
            box.fill(f"{4 + done // 9}d6kh3+")
        else:
            box.evaluate("box => box.setSelectionRange(box.value.length - 1, box.value.length)")
        box.press(key)
        while page.evaluate("keys.length") <= done:
            page.wait_for_timeout(100)
    times = page.evaluate("keys")
    detail = f"median of {len(times)}; {min(times):.0f} to {max(times):.0f} ms"
    return Measure("A keystroke to a painted chart", median(times), "ms", detail=detail)


def _while_busy(host: str) -> Iterator[Measure]:
    line, serial = http.client.HTTPConnection(host), count()

    def typical() -> float:
        taken = []
        for _ in range(100):
            # The serial number defeats the server's memory of answers.
            question = {"rolls": "4d6kh3", "chart": "exactly", "serial": next(serial)}
            start = time.perf_counter()
            line.request("POST", "/api/odds", json.dumps(question).encode(), JSON)
            assert b"12.24" in line.getresponse().read()
            taken.append(time.perf_counter() - start)
        return median(taken)

    idle = typical()
    heavy = http.client.HTTPConnection(host)
    heavy.request("POST", "/api/plan", json.dumps(HEAVY).encode(), JSON)
    time.sleep(0.3)
    busy = typical()
    heavy.sock.setblocking(False)
    try:
        assert not heavy.sock.recv(1), "the heavy request ended too soon to measure"
    except BlockingIOError:
        heavy.close()
    yield Measure("The server's answer for 4d6kh3, worked afresh", 1000 * idle, "ms")
    yield Measure("The same, busy over idle", busy / idle, at_most=2)
