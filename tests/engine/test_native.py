import sys

import numpy as np
import pytest

from oddsmith.engine import native


def weigh(amounts, factor, times):
    for at in range(len(amounts)):
        amounts[at] = amounts[at - 1] * factor + times
    return len(amounts)


@pytest.fixture
def fresh(monkeypatch, tmp_path):
    """Runs the kernel as a new process would, and says whether it had to be compiled."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    compile_it = native._compiled

    def run():
        compiled, amounts = [], np.array([1.0, 2.0])
        monkeypatch.setattr(native, "_ready", {})
        monkeypatch.setattr(
            native, "_compiled", lambda *key: compiled.append(key) or compile_it(*key)
        )
        native._paths.cache_clear()
        assert native.run(weigh, amounts, 0.5, 3, work=10**9) == 2
        assert amounts.tolist() == [4.0, 5.0]
        return bool(compiled)

    return run


def test_code_is_kept_and_a_damaged_copy_is_made_again(fresh, tmp_path):
    pytest.importorskip("numba")
    assert fresh()
    assert not fresh()
    [kept] = (tmp_path / "cache").iterdir()
    for damaged in b"", kept.read_bytes()[:-9]:
        kept.write_bytes(damaged)
        assert fresh()
    assert not fresh()


def test_a_full_disk_only_costs_time(fresh, monkeypatch):
    pytest.importorskip("numba")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert fresh()
    assert fresh()


def test_kernels_run_as_they_are_without_numba(fresh, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    fresh()
    assert not native._ready
