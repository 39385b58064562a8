import sys
from math import inf, nan

import numpy as np
import pytest

from oddsmith import choose, d, figures, roll, solve, state
from oddsmith.engine import native

HALF = 0.5


def awkward(amounts, counts, marks, factor, times):
    """Each thing that a kernel may do, where machine code could differ from Python."""
    total = 0
    head, tail = counts[:2], counts[2:]
    for count in tail:
        total += count * HALF
    for at in range(1, len(amounts)):
        amounts[at - 1], amounts[at] = amounts[at], max(amounts[at - 1], -factor)
        marks[at] = not amounts[at] < total and (amounts[at] != amounts[at] or at % 2 == 1)
        if marks[at]:
            continue
        head[at % 2] += times // 2 if amounts[at] else marks[at - 1] + int(factor)
    while True:
        times -= 1
        if times < head[-1] or min(times, 0):
            break
    amounts[-1] = abs(total - 9) / 7
    return times


def outcome(work):
    arrays = (
        np.array([nan, 1.0, -inf, -0.0, 3.0, 2.0]),
        np.array([-7, 2, -3, 5], np.int32),
        np.zeros(6, bool),
    )
    return native.run(awkward, *arrays, 2.5, 30, work=work), repr([x.tolist() for x in arrays])


@pytest.fixture(autouse=True)
def fresh():
    native._work.pop(awkward, None)
    native._compiled.cache_clear()


def test_machine_code_does_just_what_python_does():
    pytest.importorskip("llvmlite")
    assert outcome(work=0) == outcome(work=10**9)
    assert native._compiled(awkward, ("float64[]", "int32[]", "bool[]", "float64", "int64"))


def test_kernels_run_as_they_are_without_llvm(monkeypatch):
    monkeypatch.setitem(sys.modules, "llvmlite", None)
    assert outcome(work=0) == outcome(work=10**9)
    native._compiled.cache_clear()


def test_every_kernel_can_be_compiled(monkeypatch):
    pytest.importorskip("llvmlite")

    @state
    def tug(rope=0):
        pull = roll(d(3)) * choose([1, -1], by="ab"[rope % 2])
        return figures(a=rope > 0, b=2) if abs(rope) > 3 else figures(b=1) + tug(rope + pull)

    @state
    def climb(height=0):
        return 0 if height > 5 else 1 + climb(max(0, height + roll(d(4)) - 2))

    def answers():
        return solve(tug).figures, solve(climb).distribution

    monkeypatch.setattr("oddsmith.engine.solve._Solver.quick_exact", lambda *_: None)
    monkeypatch.setattr(native, "WORTH_COMPILING", 10**18)
    slowly = answers()
    monkeypatch.setattr(native, "WORTH_COMPILING", 0)
    assert answers() == slowly
