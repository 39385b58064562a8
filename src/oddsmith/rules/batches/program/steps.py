"""A rule as a list of steps, with the registers that are still needed at each (liveness)."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from oddsmith.rules.batches.program.scopes import StepScope

Address = tuple[int, ...]  # the step's place in what its parent was cut into, after the parent's


@dataclass(eq=False)
class Step:
    """By itself, only a place to jump to."""

    reads: Sequence[str] = field(default=(), kw_only=True)
    writes: Sequence[str] = field(default=(), kw_only=True)
    address: Address = field(default=(), init=False)
    place: int = field(default=0, init=False)
    needed: frozenset[str] = field(default=frozenset(), init=False)  # on arriving
    needed_after: frozenset[str] = field(default=frozenset(), init=False)


@dataclass(eq=False)
class StepJump(Step):
    """Rows go to `target`: all of them, or those for which the register that it reads is False."""

    target: Step
    if_set: bool = False  # go if the register has any value at all, instead


@dataclass(eq=False)
class Move(Step):
    """Gives a register the value of another, or else the constant."""

    constant: Any = None


class Delete(Step):
    """Leaves the register that it writes with no value."""


class Return(Step):
    """Rows end here, with the register that it reads as their result."""


class Unfit(Step):
    """A statement that batches cannot run. It matters only if a row gets here."""


@dataclass(eq=False)
class Compute(Step):
    """An assignment. It is run whole, until it proves quicker to cut it into smaller steps."""

    statement: ast.stmt
    scope: StepScope
    inputs: Sequence[str]  # the names of what it reads
    outputs: Sequence[str]  # and of what it writes
    walked: frozenset[str]  # the registers that enclosing loops are going through
    callers: tuple[Any, ...]  # the functions that it is inside
    is_cut: bool = False  # if so, the smaller steps come next


def has_loop(steps: Sequence[Step]) -> bool:
    places = {step: place for place, step in enumerate(steps)}
    return any(isinstance(step, StepJump) and places[step.target] < places[step] for step in steps)


class StepList:
    def __init__(self, steps: list[Step], parameters: Sequence[str]) -> None:
        self.steps = steps
        self.parameters = parameters  # registers
        # A list is held by value, which is right unless it is both shared and changed.
        self.shares = self.changes = False
        self._analyse()

    def cut(self, step: Compute, smaller: list[Step]) -> None:
        for place, part in enumerate(smaller):
            part.address = (*step.address, place)
        self.steps[step.place + 1 : step.place + 1] = smaller
        step.is_cut = True
        self._analyse()

    def _analyse(self) -> None:
        for place, step in enumerate(self.steps):
            step.place, step.needed = place, frozenset()
        is_settled = False
        while not is_settled:
            is_settled, following = True, frozenset[str]()
            for step in reversed(self.steps):
                if isinstance(step, StepJump):
                    following = step.target.needed | (following if step.reads else frozenset())
                elif isinstance(step, Return | Unfit):
                    following = frozenset()
                step.needed_after = following
                if not (isinstance(step, Compute) and step.is_cut):
                    following = following.difference(step.writes).union(step.reads)
                is_settled &= following == step.needed
                step.needed = following
