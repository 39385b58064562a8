"""A smoke test in a stock Firefox, driven by its own Marionette protocol."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.web.conftest import PATIENCE, eventually

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
ANSWER = "return document.querySelector('#answer[data-state=fresh]:has(figure svg)')?.innerText"


@contextmanager
def firefox(path, profile):
    """Gives a function that sends one command. A message is its length, a colon, and JSON."""
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    port = profile / "MarionetteActivePort"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = "127.0.0.1", int(eventually(lambda: port.exists() and port.read_text()))
            with (
                socket.create_connection(address, PATIENCE) as line,
                line.makefile("rb") as replies,
            ):

                def receive():
                    size = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                    return json.loads(replies.read(int(size)))

                def send(name, **given):
                    message = json.dumps([0, 1, f"WebDriver:{name}", given]).encode()
                    line.sendall(b"%d:%s" % (len(message), message))
                    *_, error, result = receive()
                    assert error is None
                    return result.get("value")

                receive()
                send("NewSession")
                yield send
        finally:
            process.terminate()


def test_a_roll_is_typed_charted_and_kept(program, server, tmp_path):
    server.get("/vega.js")
    server.forget()
    with firefox(program("firefox-esr", "firefox"), tmp_path) as send:

        def says(words):
            return eventually(
                lambda: words in (send("ExecuteScript", script=ANSWER, args=[]) or "")
            )

        send("Navigate", url=f"{server.address}#odds?v=1&rolls=d6")
        assert says("3.5")
        [box] = send("FindElement", using="css selector", value="textarea").values()
        send("ElementSendKeys", id=box, text="+100")
        assert says("103.5")
        send("Refresh")
        assert says("103.5")
        send("Navigate", url=f"{server.address}#fair")
        assert says("biased (blue)")
