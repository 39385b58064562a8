"""A stack of abilities as one turn: each is explored alone, and grafted onto the turn beneath."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from oddsmith.abilities.cast.ability import Ability, Move, Purse
from oddsmith.abilities.model.facts import WatchedSpaces
from oddsmith.abilities.model.grafting import Graft, tail_of
from oddsmith.abilities.model.paths import Paths, endless, in_sheet_terms, paths_of
from oddsmith.abilities.model.turn import Landing, Touch, Turn, turn_of
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.games.hidden.solved import Equilibrium, equilibrium
from oddsmith.report.words import listing
from oddsmith.rules import roll
from oddsmith.rules.states import Call
from oddsmith.rules.trees import explore, flatten

_LARGEST_KEPT = 30_000
_TURNS_KEPT = 128
_LARGEST_TAIL = 1e-8

Facts = dict[str, Any]


class Member(NamedTuple):
    """An ability in a stack. Its `owner` is counted from the mover, in turn order.

    A `habit` makes some of its choices for it, given its paths and all the facts.
    """

    ability: Ability
    owner: int = 0
    habit: Callable[[Ability, Paths, Facts], Paths] | None = None


Stack = tuple[Member, ...]


class Scene(NamedTuple):
    """Where the teams stand: the mover first, and then the rest in turn order."""

    spaces: tuple[int, ...]
    track: int

    def facts(self, owner: int) -> Facts:
        me, *rivals = self.spaces[owner:] + self.spaces[:owner]
        mover = len(rivals) - owner if owner else None
        others = tuple(rivals) if type(me) is int else WatchedSpaces(rivals)
        return {"me": me, "rivals": others, "track": self.track, "mover": mover}

    def after(self, touches: tuple[Touch, ...]) -> "Scene":
        spaces = list(self.spaces)
        for team, further, other in touches:
            if further:
                spaces[team] = min(max(spaces[team] + further, 0), self.track - 1)
            spaces[team], spaces[other] = spaces[other], spaces[team]
        return Scene(tuple(spaces), self.track)


@dataclass(frozen=True)
class StackTurn:
    """A stack's turn. `bluffs` has the equilibrium of each member that bluffs, from the top down.

    `unseen` pairs a bluff with each rival's ability that cannot act on its secret roll.
    """

    turn: Turn
    bluffs: tuple[tuple[str, Equilibrium], ...] = ()
    unseen: tuple[tuple[str, str], ...] = ()


def is_blind(stack: Stack) -> bool:
    """Whether its turn is sure to be the same at every position."""
    return not any(member.habit or {"me", "rivals"} & member.ability.facts for member in stack)


class Stacker:
    """Explores stacks on one base roll, and remembers what many of them have in common."""

    def __init__(self, base: Die) -> None:
        self._base = StackTurn(turn_of(base))
        self._turns: dict[tuple[Stack, int], StackTurn | OddsmithError] = {}
        # An ability's paths depend only on which moves are possible beneath it.
        self._paths: dict[tuple[Ability, frozenset[int]], Paths] = {}

    def explored(self, stack: Stack, scene: Scene) -> StackTurn:
        if not stack:
            return self._base
        if not is_blind(stack):
            return self._explore(stack, scene)
        key = stack, len(scene.spaces)
        if (known := self._turns.pop(key, None)) is None:
            try:
                known = self._explore(stack, scene)
            except OddsmithError as error:
                known = error
        self._turns[key] = known
        if len(self._turns) > _TURNS_KEPT:  # the least recently used goes
            del self._turns[next(iter(self._turns))]
        if isinstance(known, OddsmithError):
            raise known.with_traceback(None)
        return known

    def choosers(self, stack: Stack, scene: Scene) -> tuple[Stack, Turn]:
        """The top of a stack, and the turn beneath it from which the choices are gone."""
        for depth in range(1, len(stack) + 1):
            if not (beneath := self.explored(stack[depth:], scene).turn).has_choices:
                break
        return stack[:depth], beneath

    def _explore(self, stack: Stack, scene: Scene) -> StackTurn:
        (ability, owner, habit), rest = stack[0], stack[1:]
        beneath = self.explored(rest, scene)
        ability.check_settings()
        facts, moves = scene.facts(owner), {landing.move for landing in beneath.turn.landings}

        @cache
        def beneath_after(touches: tuple[Touch, ...]) -> Turn:
            if not touches or is_blind(rest):
                return beneath.turn
            turn = self.explored(rest, scene.after(touches)).turn
            moves.update(landing.move for landing in turn.landings)
            return turn

        while True:  # a touch can bring new moves from beneath, which the ability must be tried on
            tried = frozenset(moves)
            if (paths := self._paths_of(ability, facts, beneath.turn, tried)).hidden:
                return self._bluff(stack, scene, beneath)
            tail = tail_of(paths, beneath.turn) if paths.unbounded or beneath.turn.tail else 0.0
            if tail > _LARGEST_TAIL:
                raise endless(ability)
            played = habit(ability, paths, facts) if habit else paths
            graft = Graft(ability, owner, len(scene.spaces), played, beneath_after)
            nodes = graft.nodes()
            if moves == tried:
                turn = Turn(nodes, graft.tokens, tail, beneath.turn.exact and not tail)
                return replace(beneath, turn=turn)

    def _paths_of(
        self, ability: Ability, facts: Facts, beneath: Turn, moves: frozenset[int]
    ) -> Paths:
        paths = self._paths.get((ability, moves))
        # What an endless roll leaves out does depend on the chances beneath.
        if paths is None or paths.unbounded or beneath.tail:
            is_die = not beneath.has_choices and moves == {*beneath.die.weights}
            paths = paths_of(ability, beneath.die if is_die else Die(moves), facts)
        if paths.size <= _LARGEST_KEPT and not ability.facts:
            kept = {key: known for key, known in self._paths.items() if key[0] is ability}
            self._paths = {**kept, (ability, moves): paths}
        return paths

    def _bluff(self, stack: Stack, scene: Scene, beneath: StackTurn) -> StackTurn:
        top = stack[0].ability
        own = tuple(member for member in stack if not member.owner)
        theirs = self.explored(stack[len(own) :], scene).turn if own else None
        if theirs and (theirs.has_choices or theirs.touches):
            unseen = [(top.name, member.ability.name) for member in stack[len(own) :]]
            return replace(self.explored(own, scene), unseen=tuple(unseen))
        if holders := [member.ability.name for member in own if member.ability.tokens]:
            raise OddsmithError(
                f"A bluff is solved one turn at a time, so {top.name} cannot use the tokens of"
                f" {listing(dict.fromkeys(holders))}. Put tokens in an ability on top of the bluff."
            )
        members, dice = self.choosers(stack, scene)
        rule = as_rule(members, scene, dice, attrgetter("move"))
        with in_sheet_terms(top):
            tree = explore(rule)
        verbs = {fork.verb for fork in flatten(tree.root).shape if fork}
        if not own or beneath.turn.touches or verbs & {"shove", "swap"}:
            raise OddsmithError(
                f"A bluff is solved for the longest move, so {top.name} cannot keep secrets while"
                " it, or an ability beneath it, acts on rivals. Put that in an ability on top."
            )
        solved = equilibrium(Call(rule), tree.root)
        exact = dice.exact and not isinstance(solved.value, float)
        turn = turn_of(solved.die, beneath.turn.tail + float(solved.tail), exact)
        return StackTurn(turn, ((top.name, solved), *beneath.bluffs))


def as_rule(
    stack: Stack, scene: Scene, beneath: Turn, result: Callable[[Landing], Any]
) -> Callable[[], Any]:
    """These abilities as one ordinary rule, on top of a turn that has no choices."""
    die = beneath.die
    facts = [scene.facts(member.owner) for member in stack]

    def rule() -> Any:
        purses = [Purse(member.ability, 0, own) for member, own in zip(stack, facts, strict=True)]
        move: Move = partial(roll, die)
        for purse in reversed(purses):
            move = partial(purse.owner.play, purse, move)
        spaces = move()
        spent = [purse.spent for purse in purses if purse.owner.tokens]
        return result(Landing(spaces, (*spent, *(0 for _ in beneath.tokens))))

    return stack[0].ability.as_rule(rule)


def with_states(ability: Ability, scene: Scene, beneath: Turn) -> Callable[[], Any]:
    """One ability with its `@state` calls left to the solver, which names their arguments."""
    move, facts = partial(roll, beneath.die), scene.facts(0)
    return ability.as_rule(lambda: ability.begin(Purse(ability, 0, facts), move))
