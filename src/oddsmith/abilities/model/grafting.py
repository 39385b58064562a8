"""From an ability's paths and the turn beneath it, to the turn of the two together.

The turn beneath is grafted in at each call of `move()`. A team therefore costs the sum of its
members' paths, not their product, and choices beneath still see the whole turn.
"""

from collections.abc import Callable
from itertools import product, zip_longest
from math import prod

from oddsmith.abilities.cast.ability import Ability
from oddsmith.abilities.cast.touches import Shove, Swap
from oddsmith.abilities.model.paths import Paths
from oddsmith.abilities.model.turn import (
    AGAINST,
    FIRST,
    OVERSPENT,
    Builder,
    Deed,
    Landing,
    Node,
    OptionTaken,
    Touch,
    Turn,
)
from oddsmith.engine.backup import Pick
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import TURN_BRANCHES
from oddsmith.report.words import count_of
from oddsmith.rules import ME, RIVAL
from oddsmith.rules.forks import Fork
from oddsmith.rules.mistakes import placed
from oddsmith.rules.replay import Cut

Spent = tuple[int, ...]
Before = tuple[Spent, tuple[Deed, ...]]  # the tokens spent beneath so far, and what has been done


class _Continuations(dict[Before, int]):
    """The node to carry on from, after whatever has gone before. Each is made when first wanted."""

    def __init__(self, make: Callable[[Before], int]) -> None:
        self._make = make

    def __missing__(self, before: Before) -> int:
        self[before] = self._make(before)
        return self[before]


class Graft:
    """`owner` is counted from the mover, among this many `teams`.

    `beneath` gives the turn beneath as it is after some touches.
    """

    def __init__(
        self,
        ability: Ability,
        owner: int,
        teams: int,
        paths: Paths,
        beneath: Callable[[tuple[Touch, ...]], Turn],
    ) -> None:
        self._own = (ability.tokens,) if ability.tokens else ()
        self.tokens = self._own + beneath(()).tokens
        self._name, self._owner, self._teams = ability.name, owner, teams
        self._paths, self._beneath = paths, beneath
        self._builder = Builder()
        self._befores = [(spent, ()) for spent in _spendings(paths, beneath(()))]
        self._most_spent = self._befores[-1][0]
        self._ends: dict[tuple[int, int], _Continuations] = {}
        self._copies: dict[tuple[int, ...], int] = {}

    def nodes(self) -> tuple[Node, ...]:
        # A path that was cut is given any ending at all: the turn's tail covers it.
        any_end = self._paths.any_end
        start = self._paths.fold(
            lambda end: self._end(any_end if end is Cut else end), self._onward
        )
        return self._builder.reached_from(start[self._befores[0]])

    def _end(self, end: tuple[int, int]) -> _Continuations:
        if end not in self._ends:
            move, own, add = end[0], end[1:] if self._own else (), self._builder.add
            self._ends[end] = _Continuations(
                lambda before: add(Landing(move, own + before[0], before[1]))
            )
        return self._ends[end]

    def _onward(self, fork: Fork, branches: list[_Continuations]) -> _Continuations:
        onward = _Continuations(lambda before: self._fork(fork, branches, before))
        for before in self._befores:  # made now, from the ends up, so that recursion stays shallow
            onward[before] = self._fork(fork, branches, before)
        return onward

    def _fork(self, fork: Fork, branches: list[_Continuations], before: Before) -> int:
        if fork.verb == "move":
            return self._move(dict(zip(fork.options, branches, strict=True)), before)
        if isinstance(touch := fork.options[0], Shove | Swap):
            return branches[0][before[0], before[1] + self._touch(fork, touch)]
        children = [branch[before] for branch in branches]
        if type(fork.options[0]) is OptionTaken:
            notes = (option._replace(owner=self._owner) for option in fork.options)
            children = list(map(self._builder.noted, children, notes))
        if fork.by is not None:
            return self._builder.pick(children, self._chooser(fork))
        rolled = self._builder.roll(children, fork.weights)
        # A habit of spending gives way when the tokens are gone.
        return self._builder.pick([rolled, children[0]], FIRST) if fork.verb == "spend" else rolled

    def _move(self, branches: dict[int, _Continuations], before: Before) -> int:
        spent, done = before
        turn = self._beneath(tuple(deed for deed in done if type(deed) is Touch))
        onward = {}
        for end in turn.landings:
            total = spent and tuple(map(sum, zip_longest(spent, end.spent, fillvalue=0)))
            is_open = end.move in branches and all(map(int.__le__, total, self._most_spent))
            onward[end] = branches[end.move][total, done + end.deeds] if is_open else OVERSPENT
        key = id(turn), *onward.values()
        if key not in self._copies:
            self._copies[key] = self._builder.copy(turn, onward.__getitem__)
        return self._copies[key]

    def _chooser(self, fork: Fork) -> int:
        if fork.by is ME:
            return self._owner
        if fork.by is RIVAL:
            return 0 if self._owner else AGAINST
        problem = f"In an ability, a choice is made by ME or by RIVAL, not by {quoted(fork.by)}."
        raise OddsmithError(placed(problem, fork.site))

    def _touch(self, fork: Fork, option: Shove | Swap) -> tuple[Touch, ...]:
        rivals = self._teams - 1
        if not -rivals <= option.rival < rivals:
            known = "0" if rivals == 1 else f"0 to {rivals - 1}"
            problem = (
                f"{self._name} names rival {option.rival}, who is not in this race: it has"
                f" {count_of(rivals, 'rival')}, numbered {known}. Pick from range(len(rivals))."
            )
            raise OddsmithError(placed(problem, fork.site))
        team = (self._owner + 1 + option.rival % rivals) % self._teams
        if isinstance(option, Swap):
            return (Touch(team, 0, self._owner),)
        return (Touch(team, option.spaces, team),) if option.spaces else ()


def _spendings(paths: Paths, beneath: Turn) -> list[Spent]:
    """Every count of tokens that the turn beneath could have spent, starting with none."""
    if not beneath.tokens:
        return [()]
    moves = paths.fold(lambda _: 0, lambda fork, after: max(after) + (fork.verb == "move"))
    each = map(max, zip(*(landing.spent for landing in beneath.landings), strict=True))
    counts = [1 + min(held, moves * most) for held, most in zip(beneath.tokens, each, strict=True)]
    TURN_BRANCHES.check(prod(counts) * paths.size, "One turn", "Use fewer tokens or rolls.")
    return list(product(*map(range, counts)))


def tail_of(paths: Paths, beneath: Turn) -> float:
    """At most this chance of the turn is left out by exploding dice and endless loops."""

    def at_fork(fork: Fork, tails: list[float]) -> float:
        if fork.verb == "move":
            return beneath.tail + _at_most(beneath, dict(zip(fork.options, tails, strict=True)))
        return float(fork.tail) + (max(tails) if fork.by else _average(tails, fork.weights))

    return paths.fold(lambda end: float(end is Cut), at_fork)


def _at_most(turn: Turn, after: dict[int, float]) -> float:
    """The largest average of what follows each move, whatever either side chooses."""
    if min(after.values()) == (most := max(after.values())):
        return most
    values: list[float] = []
    for node in turn.nodes:
        if isinstance(node, Landing):
            values.append(after[node.move])
        else:
            later = [values[child] for child in node.children]
            values.append(max(later) if isinstance(node, Pick) else _average(later, node.weights))
    return values[-1]


def _average(values: list[float], weights: tuple[int, ...]) -> float:
    total = sum(weights)
    return sum(value * (weight / total) for value, weight in zip(values, weights, strict=True))
