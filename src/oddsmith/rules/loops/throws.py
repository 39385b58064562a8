"""Many dice that are thrown only to be scored become one roll, with a face for each score.

    dice = [roll(d(6)) for _ in range(left)]
    points, used = score(dice)

has 46,656 paths in every state of a Farkle turn. But these lines need only `left`, and leave only
`points` and `used`. So they are followed once for each `left`, and added up by what they leave.
"""

import ast
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from fractions import Fraction
from typing import Any

from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.rules.branches import identity
from oddsmith.rules.forks import option_text
from oddsmith.rules.loops.copies import Freezer, are_fixed, thawed
from oddsmith.rules.loops.cutting.blocks import BlockJump, CodeBlock
from oddsmith.rules.loops.liveness import Liveness, Needed
from oddsmith.rules.loops.outside import Outside
from oddsmith.rules.loops.reading.effects import ANY_LOOP, Effect
from oddsmith.rules.loops.reading.names import bound, nodes_run, quote, read
from oddsmith.rules.loops.reading.order import unordered_kinds
from oddsmith.rules.loops.reading.scopes import Variable, called_name
from oddsmith.rules.loops.stops import Merging
from oddsmith.rules.replay import Trace, replaying
from oddsmith.rules.states import Rule, running
from oddsmith.rules.trees import ends, ways_of
from oddsmith.rules.verbs import roll

_FEW_PATHS = 30  # fewer are left as they are
_LEAVING = ast.Return | ast.Raise | BlockJump | ast.FunctionDef | ast.Import | ast.ImportFrom

Frozen = tuple[tuple[Any, ...], tuple[Any, ...]]  # layouts, and contents


def join_throws(blocks: Sequence[CodeBlock], liveness: Liveness, merging: Merging) -> bool:
    """Put a `ScoredThrow` in place of such lines. True if there were any."""
    if any(Effect.UNREAD in block.forks for block in blocks):
        return False  # it may hold a choice, which a simulation finds by the rolls before it
    found = [(block, size) for block in blocks if (size := _lines_of_a_throw(block, liveness))]
    written = [_as_throw(block, size, liveness, merging) for block, size in found]
    for (block, size), statement in zip(found, written, strict=True):
        block.body[:size] = [statement] if statement else block.body[:size]
    return any(written)


def _lines_of_a_throw(block: CodeBlock, liveness: Liveness) -> int:
    """How many statements, from the first, need nothing that varies but what the first needs."""
    if Effect.WIDE not in block.forks or block.forks & (Effect.CHOICE | ANY_LOOP):
        return 0
    scope, first = block.scope, block.body[0]
    calls = (node for node in nodes_run(first) if isinstance(node, ast.Call))
    has_many = Effect.HANDFUL in block.forks or "pool" in map(called_name, calls)
    given = {each for each in scope.variables_read(first) if not each.scope.is_steady(each.name)}
    if not isinstance(first, ast.Assign) or not (has_many or not given):
        return 0
    size = 0
    for statement in block.body:
        nodes = list(nodes_run(statement))
        if any(isinstance(node, _LEAVING) for node in nodes) or any(
            map(scope.helper, read(statement))
        ):
            break
        needed = liveness.inputs(block, block.body[: size + 1], ())
        if any(x not in given and not x.scope.is_steady(x.name) for x in needed):
            break
        size += 1
    return size if has_many or Effect.SEVERAL in block.forks else 0


def _as_throw(block: CodeBlock, size: int, liveness: Liveness, merging: Merging) -> Any:
    scope, lines = block.scope, block.body[:size]
    touched = {scope.variable(name) for name in bound(*lines)}
    left = sorted((x for x in liveness.needs_after(block, size) if x in touched), key=_name)
    taken = sorted(liveness.inputs(block, lines, left), key=_name)
    is_needed = (isinstance(liveness.needs[block].get(x), Needed) for x in taken)
    if not left or not all(is_needed) or liveness.unsure.intersection(taken):
        return None
    names, given = ", ".join(map(_name, left)), [*map(_name, taken)]
    body = [*deepcopy(lines), quote(f"return {names},", lines[-1])]
    unordered = [unordered_kinds(*variable, merging.wanted) for variable in left]
    throw = ScoredThrow(merging.linker.function(scope, given, body), unordered, merging.outside)
    return quote(f"{names}, = {merging.linker.constant(throw)}({', '.join(given)})", lines[0])


def _name(variable: Variable) -> str:
    return variable.name


class ScoredThrow:
    """Called in place of `lines`, it gives what they would, by one roll if that saves paths."""

    def __init__(self, lines: Rule, unordered: list[list[type]], outside: Outside) -> None:
        self._lines, self._unordered, self._outside = lines, unordered, outside
        self._known: dict[Any, tuple[Die, dict[str, Frozen]] | None] = {}

    def __call__(self, *values: Any) -> Any:
        replay = running.get()
        if replay.is_playing or not are_fixed(values):
            return self._lines(*values)
        if (key := identity(values)) not in self._known:
            with replay.untimed():
                self._known[key] = self._worked_out(values)
        if (known := self._known[key]) is None:
            return self._lines(*values)
        die, faces = known
        return thawed(*faces[roll(die)])

    def _worked_out(self, values: tuple[Any, ...]) -> tuple[Die, dict[str, Frozen]] | None:
        """Each face is named by one of the throws that it stands for."""
        try:
            with replaying() as replay:
                trace = replay.trace(lambda: self._frozen(self._lines(*values)))
        except OddsmithError:
            return None  # the rule will meet it again, and can say what led there
        is_luck = all(fork.by is None for fork in trace.shape if fork)
        is_saving = len(trace.results) >= max(_FEW_PATHS, 2 * len(set(trace.results)))
        if replay.unbounded or replay.hidden or not is_luck or not is_saving:
            return None
        chances, faces = _added_up(trace)
        return Die(chances), faces

    def _frozen(self, results: tuple[Any, ...]) -> Frozen:
        as_they_are: list[list[type]] = [[]] * len(results)
        for unordered in (self._unordered, as_they_are):
            freezer = Freezer(self._outside)
            contents, layouts = zip(*map(freezer.freeze, results, unordered), strict=True)
            if not freezer.has_shared:  # if it has, another name may mind the order
                break
        return layouts, contents


def _added_up(trace: Trace) -> tuple[dict[str, Fraction], dict[str, Frozen]]:
    """The chance of each different result, and that result, by the first path that gives it."""
    names: dict[Any, str] = {}
    faces: dict[str, Frozen] = {}
    ways: dict[tuple[str, int], int] = defaultdict(int)  # by name, and out of how many
    for (layouts, contents), path in ends(trace):
        if (name := names.get(key := (layouts, identity(contents)))) is None:
            name = ", ".join(option_text(event.result) for event in path)
            name = names[key] = f"{name} ({len(names)})" if name in faces else name
            faces[name] = layouts, contents
        count, total = ways_of(path)
        ways[name, total] += count
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for (name, total), count in ways.items():
        chances[name] += Fraction(count, total)
    return chances, faces
