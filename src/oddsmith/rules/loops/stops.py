"""Where a loop's play is merged: from its variables to a call of a @state function."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from oddsmith.errors import quoted
from oddsmith.rules.forks import Site
from oddsmith.rules.loops.copies import (
    FLAT_LIST,
    FLAT_SET,
    SCALARS,
    UNSET,
    Freezer,
    Layout,
    UncopiableError,
    in_order,
    thawed,
)
from oddsmith.rules.loops.cutting.blocks import CodeBlock
from oddsmith.rules.loops.liveness import Liveness, Needed
from oddsmith.rules.loops.outside import Outside
from oddsmith.rules.loops.pieces import Linker, Pieces
from oddsmith.rules.loops.reading.names import is_temporary, quote
from oddsmith.rules.loops.reading.obstacles import cannot_merge
from oddsmith.rules.loops.reading.order import unordered_kinds
from oddsmith.rules.players import Figures
from oddsmith.rules.replay import Cut
from oddsmith.rules.states import Rule, running, state

_AMOUNTS = frozenset({int, float, Fraction, Figures})
_PAID = ("paid",)  # in place of a layout, for a gain


@dataclass
class Merging:
    """What all the stops of one rule share."""

    outside: Outside
    linker: Linker
    wanted: Collection[str]
    pays_numbers: bool  # not where a number that is returned may stand for a player
    horizon: Collection[tuple[Rule, Any]] | None = None  # if set, any other state is cut off
    readers: dict[Rule, dict[str, Site]] = field(default_factory=dict)  # why each is in a state


class Stop:
    """Called with the variables that a block needs, it gives their gain plus the state's call."""

    def __init__(
        self, block: CodeBlock, pieces: Pieces, liveness: Liveness, merging: Merging
    ) -> None:
        self._block, self._merging = block, merging
        self._variables = pieces.variables(block)
        self._names = [pieces.label(variable, block.scope) for variable in self._variables]
        self._needs = [liveness.needs[block][variable] for variable in self._variables]
        self._body = pieces.body(block)
        self._states: dict[tuple[Layout, ...], Rule] = {}
        self._shortcuts: dict[tuple[type, ...], Rule] = {}

    def __call__(self, *values: Any) -> Any:
        kinds = tuple(map(type, values))
        if (shortcut := self._shortcuts.get(kinds)) is None and SCALARS.issuperset(kinds):
            shortcut = self._shortcuts[kinds] = self._written(self._frozen(values)[1])
        call = shortcut(*values) if shortcut else self._call(values)
        if (horizon := self._merging.horizon) is None or (call.rule, call.key) in horizon:
            return call
        running.get().unbounded = True
        return Cut

    def as_function(self, *values: Any) -> Rule | None:
        """Plain Python that does the same for any values of these types, if there is any.

        Lists and sets must hold only values that cannot change, and have one name each.
        """
        layouts = self._frozen(values)[1]
        is_plain = self._merging.horizon is None and {*layouts} <= {
            None,
            _PAID,
            FLAT_LIST,
            FLAT_SET,
        }
        return self._written(layouts) if is_plain else None

    def _call(self, values: tuple[Any, ...]) -> Any:
        contents, layouts = self._frozen(values)
        kept = [each for each, layout in zip(contents, layouts, strict=True) if layout is not _PAID]
        call = self._state(layouts)(*kept)
        if len(kept) < len(values):
            for value, weight, layout in zip(values, self._needs, layouts, strict=True):
                if layout is _PAID and value and weight:
                    call += value * weight
        return call

    def _frozen(
        self, values: tuple[Any, ...], may_sort: bool = True
    ) -> tuple[list[Any], tuple[Layout, ...]]:
        contents = list(values)
        layouts: list[Layout] = [None] * len(values)
        freezer = Freezer(self._merging.outside)
        for at, (value, need) in enumerate(zip(values, self._needs, strict=True)):
            if type(need) is not Needed and self._is_payable(value, need):
                layouts[at] = _PAID
            elif type(value) not in SCALARS:
                try:
                    unordered = self._unordered[at] if may_sort else ()
                    contents[at], layouts[at] = freezer.freeze(value, unordered)
                except UncopiableError as error:
                    raise self._uncopiable(at, error.args[0]) from None
        if may_sort and freezer.has_shared and any(self._unordered):
            return self._frozen(values, may_sort=False)  # its other name may mind the order
        return contents, tuple(layouts)

    @cached_property
    def _unordered(self) -> list[list[type]]:
        return [unordered_kinds(*variable, self._merging.wanted) for variable in self._variables]

    def _is_payable(self, value: Any, weight: Any) -> bool:
        if type(value) not in _AMOUNTS:
            return False
        return self._merging.pays_numbers or not weight or Figures in (type(value), type(weight))

    def _uncopiable(self, at: int, thing: object) -> Exception:
        name, block = self._names[at], self._block
        holder = "a value that it is working on" if is_temporary(name) else f"the variable {name}"
        what = "a generator" if hasattr(thing, "gi_code") else quoted(thing)
        reason = (
            f"{holder} holds {what}, which cannot be copied or compared. Use numbers, text, lists,"
            " sets, dicts, decks or simple objects."
        )
        return cannot_merge(reason, block.scope.site(block.at))

    def _written(self, layouts: tuple[Layout, ...]) -> Rule:
        linker, at = self._merging.linker, self._block.at
        gains, given = [], []
        columns = self._names, layouts, self._needs, self._unordered
        for name, layout, weight, unordered in zip(*columns, strict=True):
            if layout is _PAID:
                gains += [name if weight == 1 else f"{name} * {linker.constant(weight)}"] * bool(
                    weight
                )
            elif layout == FLAT_LIST:
                given.append(f"{linker.constant(in_order if list in unordered else tuple)}({name})")
            else:
                given.append(f"{linker.constant(frozenset)}({name})" if layout else name)
        call = f"{linker.constant(self._state(layouts))}({', '.join(given)})"
        body = [quote(f"return {' + '.join([call, *gains])}", at)]
        return linker.function(self._block.scope, self._names, body)  # type: ignore[no-any-return]

    def _state(self, layouts: tuple[Layout, ...]) -> Rule:
        """The @state function that takes the frozen values, and plays on from them."""
        if (known := self._states.get(layouts)) is not None:
            return known
        linker, block = self._merging.linker, self._block
        names = [name for name, x in zip(self._names, layouts, strict=True) if x is not _PAID]
        changing = {name: x for name, x in zip(self._names, layouts, strict=True) if x}
        lines = [f"{name} = 0" for name, layout in changing.items() if layout is _PAID]
        changing = {name: layout for name, layout in changing.items() if layout is not _PAID}
        thaw = partial(thawed, tuple(changing.values()))
        if {*changing.values()} <= {FLAT_LIST, FLAT_SET}:
            makers = {name: list if x == FLAT_LIST else set for name, x in changing.items()}
            lines += [f"{name} = {linker.constant(makers[name])}({name})" for name in makers]
        else:
            listed = ", ".join(changing)
            lines.append(f"{listed}, = {linker.constant(thaw)}(({listed},))")
        body = [*(quote(line, block.at) for line in lines), *self._body]
        function = linker.function(block.scope, names, body)
        function._oddsmith_variables = partial(_variables, names, list(changing), thaw)
        needs = zip(self._names, self._needs, strict=True)
        self._merging.readers[function] = {
            name: need.site if isinstance(need, Needed) else block.scope.site(block.at)
            for name, need in needs
        }
        return self._states.setdefault(layouts, state(function))


def _variables(
    names: list[str], changing: list[str], thaw: Callable[..., Any], values: tuple[Any, ...]
) -> dict[str, Any]:
    """A state as the user would name it."""
    named = dict(zip(names, values, strict=True))
    if changing:
        named.update(zip(changing, thaw([named[name] for name in changing]), strict=True))
    return {name: x for name, x in named.items() if x is not UNSET and not is_temporary(name)}
