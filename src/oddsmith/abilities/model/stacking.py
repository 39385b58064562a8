"""From an ability and the turn beneath it, to the turn of the two together.

The rule solver replays the ability alone, with `move()` standing for any move that the turn
beneath can make. That turn's graph is then grafted in at each call. A team therefore costs the
sum of its members' paths, not their product, and choices beneath still see the whole turn.
"""

from itertools import product
from math import prod
from operator import add

from oddsmith.abilities.cast.ability import Ability
from oddsmith.abilities.model.paths import Paths, endless, paths_of
from oddsmith.abilities.model.turn import OVERSPENT, Builder, Landing, Node, Pick, Turn
from oddsmith.dice import Die
from oddsmith.limits import TURN_BRANCHES
from oddsmith.rules import ME
from oddsmith.rules.forks import Fork
from oddsmith.rules.replay import Cut

Spent = tuple[int, ...]
# The node to carry on from, for each number of tokens that the turn beneath has already spent.
Onward = dict[Spent, int]

_LARGEST_KEPT = 30_000
_LARGEST_TAIL = 1e-8


def turn_of(die: Die, tail: float = 0.0, exact: bool = True) -> Turn:
    """The turn that only rolls this die, whose outcomes are whole numbers."""
    builder = Builder()
    landings = [builder.add(Landing(int(move))) for move in die.weights]
    nodes = builder.reached_from(builder.roll(landings, die.weights.values()))
    return Turn(nodes, tail=tail + float(die.tail), exact=exact and not die.tail)


def die_of(turn: Turn) -> Die:
    """The die of a turn that has no choices."""
    return Die(turn.best_on_average())


class Stacker:
    """Puts abilities on top of turns. An ability's paths depend only on which moves are possible
    beneath it, which many turns have in common, so the latest ability's are kept."""

    def __init__(self) -> None:
        self._known: dict[tuple[Ability, frozenset[int]], Paths] = {}

    def on_top(self, ability: Ability, beneath: Turn) -> Turn | None:
        """The turn of the two together, or None if the ability keeps secrets."""
        moves = frozenset(landing.move for landing in beneath.landings)
        key = ability, moves
        paths = self._known.get(key)
        # What an endless roll leaves out does depend on the chances beneath.
        if paths is None or paths.unbounded or beneath.tail:
            paths = paths_of(ability, Die(moves) if beneath.has_choices else die_of(beneath))
        if paths.size <= _LARGEST_KEPT:
            kept = {other: known for other, known in self._known.items() if other[0] is ability}
            self._known = {**kept, key: paths}
        if paths.hidden:
            return None
        tail = _tail(paths, beneath) if paths.unbounded or beneath.tail else 0.0
        if tail > _LARGEST_TAIL:
            raise endless(ability)
        graft = _Graft(ability, beneath, paths)
        return Turn(graft.nodes(), graft.tokens, tail, beneath.exact and not tail)


class _Graft:
    def __init__(self, ability: Ability, beneath: Turn, paths: Paths) -> None:
        self._own = (ability.tokens,) if ability.tokens else ()
        self.tokens = self._own + beneath.tokens
        self._beneath = beneath
        self._paths = paths
        self._builder = Builder()
        self._spendings = _spendings(paths, beneath)
        self._ends: dict[tuple[int, int], Onward] = {}
        self._copies: dict[tuple[int, ...], int] = {}

    def nodes(self) -> tuple[Node, ...]:
        # A path that was cut is given any ending at all: the turn's tail covers it.
        any_end = self._paths.any_end
        start = self._paths.fold(
            lambda end: self._end(any_end if end is Cut else end),
            lambda fork, branches: {s: self._fork(fork, branches, s) for s in self._spendings},
        )
        return self._builder.reached_from(start[self._spendings[0]])

    def _end(self, end: tuple[int, int]) -> Onward:
        if end not in self._ends:
            move, own = end[0], end[1:] if self._own else ()
            self._ends[end] = {
                s: self._builder.add(Landing(move, own + s)) for s in self._spendings
            }
        return self._ends[end]

    def _fork(self, fork: Fork, branches: list[Onward], spent: Spent) -> int:
        if fork.verb == "move":
            return self._move(dict(zip(fork.options, branches, strict=True)), spent)
        children = [branch[spent] for branch in branches]
        if fork.by is None:
            return self._builder.roll(children, fork.weights)
        return self._builder.pick(children, fork.by is ME)

    def _move(self, branches: dict[int, Onward], spent: Spent) -> int:
        onward = {
            end: branches[end.move].get(tuple(map(add, spent, end.spent)), OVERSPENT)
            for end in self._beneath.landings
        }
        key = tuple(onward.values())
        if key not in self._copies:
            self._copies[key] = self._builder.copy(self._beneath, onward.__getitem__)
        return self._copies[key]


def _spendings(paths: Paths, beneath: Turn) -> list[Spent]:
    """Every count of tokens that the turn beneath could have spent, starting with none."""
    if not beneath.tokens:
        return [()]
    moves = paths.fold(lambda _: 0, lambda fork, after: max(after) + (fork.verb == "move"))
    each = map(max, zip(*(landing.spent for landing in beneath.landings), strict=True))
    counts = [1 + min(held, moves * most) for held, most in zip(beneath.tokens, each, strict=True)]
    TURN_BRANCHES.check(prod(counts) * paths.size, "One turn", "Use fewer tokens or rolls.")
    return list(product(*map(range, counts)))


def _tail(paths: Paths, beneath: Turn) -> float:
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
