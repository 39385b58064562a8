import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from oddsmith import OddsmithError, ability, allow, balance, limits, race
from oddsmith.parallel import Crew, cluster, workers
from tests.abilities import brute


@pytest.fixture
def eager(monkeypatch):
    """Helpers start at once, however little there is to do."""
    monkeypatch.setattr(workers._Clock, "left", lambda self, jobs: 60)


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen

    def record(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return processes


def after_a_helper(flag, then):
    """Work in which this process waits, from its second job, until a helper has taken some."""
    leader, deadline = os.getpid(), time.monotonic() + 30

    def work(job):
        if os.getpid() != leader:
            print("noise")
            flag.touch()
        while job and not flag.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        time.sleep(0.01 * (os.getpid() == leader))
        return then(job, os.getpid() == leader)

    return work


def test_a_helper_shares_the_work_under_the_same_limits(eager, started, tmp_path):
    work = after_a_helper(
        tmp_path / "flag", lambda job, leads: (job, leads, limits.RULE_STEPS.value)
    )
    with allow(rule_steps=7):
        jobs, leads, steps = zip(*Crew(2, None).map("Jobs", work, range(300)), strict=True)
    assert (jobs, set(leads), set(steps)) == (tuple(range(300)), {True, False}, {7})
    assert [process.poll() is None for process in started] == [False]


def test_a_helper_that_dies_loses_nothing(eager, tmp_path):
    work = after_a_helper(tmp_path / "flag", lambda job, leads: job if leads else os._exit(1))
    assert Crew(2, None).map("Jobs", work, range(20)) == list(range(20))


def test_an_interruption_ends_the_helpers(eager, started):
    def work(job):
        if job == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Crew(3, None).map("Jobs", work, range(50))
    assert [process.poll() is None for process in started] == [False, False]


def test_a_small_job_starts_no_process(started):
    assert Crew(8, None).map("Jobs", abs, range(-9, 0)) == list(range(9, 0, -1))
    assert not started


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\n"
        "from oddsmith.parallel import Crew\n"
        f"open({str(tmp_path / 'runs')!r}, 'a').write('x')\n"
        "leader = os.getpid()\n"
        "def work(job):\n"
        "    time.sleep(0.1 * (os.getpid() == leader))\n"
        "    return os.getpid()\n"
        "print(len(set(Crew(2, None).map('Jobs', work, range(500)))))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert (done.stdout, (tmp_path / "runs").read_text()) == ("2\n", "x")


def test_what_cannot_be_sent_is_done_here_or_refused(eager):
    lock = threading.Lock()
    cast = {name: ability(lambda move: move() + lock.locked()) for name in "abcd"}
    assert len(balance(cast, track=5, pairs=True, workers=2)) == 12
    with ThreadPoolExecutor() as pool, pytest.raises(OddsmithError, match="cannot be sent"):
        balance(cast, track=5, executor=pool)


def questions(cast, **who):
    return [
        balance(cast, track=9, base="d3", partner="push", **who).records(exact=True),
        balance(cast, "pick+double", track=9, sweep="tokens=0..2", **who).records(exact=True),
        race(cast, "push", "slip", "double", matrix=True, track=5, **who).records(),
    ]


def test_any_executor_gives_the_same_answers():
    spawned = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with ThreadPoolExecutor(3) as threads, spawned:
        answers = [questions(brute.CAST, executor=pool) for pool in (threads, spawned)]
        with pytest.raises(OddsmithError, match="not both"):
            balance(brute.CAST, track=5, executor=threads, workers=2)
    assert answers == [questions(brute.CAST, workers=1)] * 2
    with pytest.raises(OddsmithError, match="The workers failed"):
        balance(brute.CAST, track=5, executor=threads)


def test_a_dask_cluster_needs_no_rules_file(cli, rules, monkeypatch):
    distributed = pytest.importorskip("distributed")
    neighbour = rules("def boost(rolled): return rolled + 2", "dask_neighbour.py")
    path = rules("""
        import dask_neighbour
        @ability
        def boosted(move): return dask_neighbour.boost(move())
        @ability(tokens=1)
        def saver(move):
            first = move()
            return move() if spend() else first
        @ability
        def fragile(move): return 6 // (8 - move())
    """)
    line = "balance --track 9 --with boosted"
    expected = cli.results(line, path)
    packing = workers.pack

    def pack_and_delete(*arguments):
        parcel = packing(*arguments)
        path.unlink()
        neighbour.unlink()
        return parcel

    monkeypatch.setattr(workers, "pack", pack_and_delete)
    on_loopback = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    no_pages = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0, threads_per_worker=2, scheduler_kwargs=no_pages, **on_loopback
    ) as local:
        line += f" --scheduler {local.scheduler_address}"
        monkeypatch.setattr(cluster, "PATIENCE", 1)
        assert "has no workers" in cli.refusal(line, path)
        local.scale(1)
        monkeypatch.setattr(cluster, "PATIENCE", 60)
        assert cli.results(line, path) == expected
    assert "8 - move()" in expected[-1]["problem"]
