import base64
import json
import os
import re
import signal
import socket

import pytest

from oddsmith.web.worker import respond
from tests.web.conftest import eventually, serving

STUCK = """
import os, pathlib, time
pathlib.Path(__file__).with_name("pid").write_text(f"{os.getpid()} ")
time.sleep(600)
"""


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_the_page_gives_the_commands_own_figures(server, cli):
    _, answer = server.ask("odds", {"rolls": "4d6kh3", "download": "json", "exact": "on"})
    assert answer["text"] == cli("odds 4d6kh3 --json --exact").out.strip()


def test_a_browser_that_has_the_chart_library_is_not_sent_it_again(server):
    first, script = server.get("/vega.js")
    again, nothing = server.get("/vega.js", **{"If-None-Match": first.headers["ETag"]})
    assert b"vegaEmbed" in script
    assert (again.status, nothing) == (304, b"")


@pytest.mark.parametrize("chance", ["Exactly", "At least"])
def test_one_kind_of_chance_is_shown_with_its_own_caption(server, chance):
    _, answer = server.ask("odds", {"rolls": "50d6\n40d8", "chart": chance.lower()})
    assert re.findall("<h3>(Exactly|At least|At most)", answer["html"]) == [chance]
    assert ("For a range" in answer["html"]) == (chance != "Exactly")
    assert len(answer["charts"]) == 1


def test_a_mistake_comes_with_its_place(server):
    status, answer = server.ask("odds", {"rolls": "d6\n2d6+"})
    assert (status, answer["place"]["text"], answer["place"]["start"]) == (200, "2d6+", 4)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_are_turned_away(server, headers):
    assert server.ask("odds", {"rolls": "d6"}, **headers)[0] == 403


def test_a_plain_form_post_is_refused(server):
    assert server.ask("odds", {"rolls": "d6"}, **{"Content-Type": "text/plain"})[0] == 415


@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"rolls": 3}', b'{"rolls": [[]]}', b"\xff", b"[" * 100_000], ids=len
)
def test_a_request_that_is_not_a_form(server, body):
    assert "JSON object" in server.ask("odds", body)[1]["error"]


def test_nothing_sent_is_run_or_opened(server, tmp_path):
    trace, code, rolls = tmp_path / "ran", tmp_path / "mine.py", tmp_path / "rolls.txt"
    code.write_text(f"open({str(trace)!r}, 'w')")
    rolls.write_text("1 2 3 4 5 6")
    upload = {"upload": base64.b64encode(code.read_bytes()).decode(), "filename": str(code)}
    for question, fields in [
        ("streaks", {"specs": f"{code}:luck", "run": "3"}),
        ("export", {"specs": f"{code}:luck", "lang": "c"}),
        ("balance", {"cast": str(code), "served": str(code), "track": "9"}),
        ("balance", {"track": "9", **upload}),
        ("fair", {"rolls": str(rolls)}),
        ("live", {"die": "d6", "rolls": str(rolls)}),
        ("fair", {"files": [[str(rolls), str(rolls)]]}),
        ("streaks", {"specs": [{"family": "written", "text": f"{code}:d6"}], "run": "3"}),
        ("streaks", {"specs": [{"family": "served", "own": "luck"}], "run": "3"}),
        ("collect", {"source": "dice", "dice": str(rolls)}),
        ("collect", {"source": "randomizer", "specs": str(rolls)}),
        ("audit", {"sheet": "player,result\na,hit", "specs": f"{code}:luck"}),
        ("anydice", {"program": str(rolls)}),
        ("race", {"cast": "name,rule\na,d6\nb,d4", "track": "9", "play": [f"{code}:f"]}),
        ("race", {"cast": "name,rule\na,d6\nb,d4", "track": "9", "board": str(rolls)}),
        ("solve", {"rule": f"{code}:f", "served": str(code)}),
    ]:
        status, answer = server.ask(question, fields)
        assert (status, "error" in answer) == (200, True), fields
    assert not trace.exists()


@pytest.mark.skipif(os.name == "nt", reason="it looks for the worker with a signal")
def test_slow_work_blocks_nothing_and_stops_when_unwanted(tmp_path):
    (tmp_path / "cast.py").write_text(STUCK)
    pid = tmp_path / "pid"
    with serving(tmp_path, tmp_path / "cast.py") as server:
        slow = server.send("balance", {"track": "9"})
        assert eventually(lambda: pid.exists() and pid.read_text())
        assert "3.5" in server.ask("odds", {"rolls": "d6"})[1]["html"]
        assert is_running(int(pid.read_text()))
        slow.close()
        assert eventually(lambda: not is_running(int(pid.read_text())))


@pytest.mark.skipif(os.name == "nt", reason="it looks for the worker with a signal")
def test_a_worker_that_died_while_idle_is_replaced(tmp_path):
    (tmp_path / "cast.py").write_text(STUCK.replace("time.sleep(600)", ""))
    with serving(tmp_path, tmp_path / "cast.py") as server:
        server.ask("names", {})
        pid = int((tmp_path / "pid").read_text())
        os.kill(pid, signal.SIGKILL)
        assert eventually(lambda: not is_running(pid))
        server.get("/api/ping")  # by its reply, the server has heard of the death
        assert "3.5" in server.ask("odds", {"rolls": "d6"})[1]["html"]


@pytest.mark.parametrize("hang_up", [True, False])
def test_ctrl_c_ends_the_server_in_the_middle_of_work(tmp_path, hang_up):
    (tmp_path / "cast.py").write_text(STUCK)
    with serving(tmp_path, tmp_path / "cast.py") as server:
        slow = server.send("balance", {"track": "9"})
        assert eventually((tmp_path / "pid").exists)
        if hang_up:
            slow.close()
    assert server.process.returncode is not None
    slow.close()


def test_work_and_uploads_have_limits(tmp_path):
    (tmp_path / "cast.py").write_text(STUCK)
    limits = ["--limit", "page_seconds=2", "--limit", "upload_bytes=1000"]
    with serving(tmp_path, tmp_path / "cast.py", *limits) as server:
        assert "--limit page_seconds" in server.ask("balance", {"track": "9"})[1]["error"]
        assert "serve --limit upload_bytes" in server.ask("fair", {"rolls": "1 " * 999})[1]["error"]


def test_a_missing_file_and_a_busy_port(cli):
    assert "no file called" in cli.refusal("serve --no-browser absent.py")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in cli.refusal(f"serve --no-browser --port {taken.getsockname()[1]}")


def test_only_the_served_file_can_give_a_rule_or_a_policy(tmp_path):
    trace, other, rules = tmp_path / "ran", tmp_path / "other.py", tmp_path / "rules.py"
    other.write_text(f"open({str(trace)!r}, 'w')")
    rules.write_text(
        "from os import getcwd\nfrom oddsmith import choose\n"
        "def game():\n    return choose([1, 2])\n"
    )
    for fields in [
        {"rule": f"{other}:f"},
        {"rule": "getcwd"},
        {"rule": "game", "policy": [[f"{other}:f"]]},
        {"rule": "game", "policy": [["random", f"me={other}:f"]]},
        {"rule": "game", "rival": str(other)},
    ]:
        status, answer = respond("solve", json.dumps(fields).encode(), str(rules))
        assert (status, "error" in answer) == (200, True), fields
    assert not trace.exists()


def test_data_and_packages_that_the_served_file_reads_are_watched(tmp_path):
    (tmp_path / "lib").mkdir()
    module, data, cast = tmp_path / "lib/__init__.py", tmp_path / "bonus.txt", tmp_path / "cast.py"
    module.write_text("TIMES = 1")
    data.write_text("1")
    cast.write_text(
        "from lib import TIMES\nfrom oddsmith import ability\n"
        f"BONUS = int(open({str(data)!r}).read())\n"
        "@ability\ndef owl(move):\n    return move() + BONUS * TIMES\n"
    )
    with serving(tmp_path, cast) as server:

        def mean():
            text = server.ask("balance", {"track": "9", "download": "json"})[1]["text"]
            return json.loads(text)["results"][0]["mean"]

        before = mean(), server.get("/api/saved")[1]
        data.write_text("2")
        assert (before[0], mean()) == (4.5, 5.5)
        assert server.get("/api/saved")[1] != before[1]
        module.write_text("TIMES = 3")
        assert mean() == 9.5
