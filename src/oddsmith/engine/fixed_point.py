"""The two ways to solve Bellman's equation v = T(v), whatever form the backup T is stored in.

Value iteration applies T until nothing moves. Policy iteration (Howard's) solves the linear
equations of one way of playing, switches to any better options, and repeats.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from oddsmith.report.progress import progress

Block = TypeVar("Block")
Picks = TypeVar("Picks")
Worths = TypeVar("Worths")


class Iterated(NamedTuple, Generic[Picks, Worths]):
    """The last policy tried and its values. It is `stable` if no switch would improve it."""

    policy: Picks
    values: Worths
    stable: bool


def policy_iteration(
    policy: Picks,
    evaluate: Callable[[Picks], Worths],
    improve: Callable[[Picks, Worths], Picks | None],
    *,
    key: Callable[[Picks], Hashable] | None = None,
    most: float = 200,
) -> Iterated[Picks, Worths]:
    """`improve` gives None for a policy that cannot be bettered.

    With two or more players the switches can go round in a circle, which a `key` finds at once.
    """
    seen: set[Hashable] = set()
    while True:
        values = evaluate(policy)
        if (better := improve(policy, values)) is None:
            return Iterated(policy, values, True)
        seen.add(key(policy) if key else len(seen))
        if len(seen) >= most or (key and key(better) in seen):
            return Iterated(policy, values, False)
        policy = better


def value_iteration(
    blocks: Callable[[], Iterable[Block]],
    back_up: Callable[[Block], float],
    tolerance: float,
    *,
    loops: Callable[[Block], bool] = lambda _: False,
    is_done: Callable[[], bool] = lambda: True,
    label: str = "Solving",
    count: int | None = None,
) -> None:
    """Gauss-Seidel over `count` blocks of positions, those nearest to the end first.

    `back_up` applies T to a block in place, gives the largest change, and raises when its budget
    is spent. A block that `loops` back into itself is repeated until it settles. One sweep is
    enough unless blocks lead to later ones; then sweeps go on until `is_done`, or nothing moves.
    """
    with progress(label, count) as reached:
        while True:
            most = 0.0
            for done, block in enumerate(blocks()):
                most = max(most, change := back_up(block))
                while change > tolerance and loops(block):
                    change = back_up(block)
                reached(done)
            if most <= tolerance or is_done():
                return
