"""A cast on a track with a base roll: where each team's turn is explored, once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any

from oddsmith.abilities.cast.ability import Move, Purse
from oddsmith.abilities.cast.loading import Cast, CastSource, Team, load_cast
from oddsmith.abilities.model.base_roll import whole_die
from oddsmith.abilities.model.paths import in_sheet_terms
from oddsmith.abilities.model.stacking import Stacker, die_of, turn_of
from oddsmith.abilities.model.track import Course
from oddsmith.abilities.model.turn import Landing, Turn
from oddsmith.abilities.solve.solo import Pace, fastest
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.games.hidden import Equilibrium, equilibrium
from oddsmith.report.figures import as_whole
from oddsmith.report.words import listing
from oddsmith.rules import roll
from oddsmith.rules.states import Call
from oddsmith.rules.trees import explore

_LONGEST_BASE_NAME = 24  # a measured die is far longer, and is named in many sentences


@dataclass(frozen=True)
class Explored:
    """A team's turn. `bluffs` has the equilibrium of each member that bluffs, from the top down."""

    turn: Turn
    bluffs: tuple[tuple[str, Equilibrium], ...] = ()


@dataclass(frozen=True)
class Game:
    cast: Cast
    track: int
    base: Die
    base_name: str
    _alone: dict[Team, Explored | OddsmithError] = field(default_factory=dict, init=False)
    _stacker: Stacker = field(default_factory=Stacker, init=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Game, (self.cast, self.track, self.base, self.base_name)

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return [ability.function for ability in self.cast.abilities.values()]

    def explored(self, team: Team) -> Explored:
        """Lone abilities are remembered, since every team is built on one."""
        if len(team) > 1:
            return self._explore(team)
        if team not in self._alone:
            try:
                self._alone[team] = self._explore(team)
            except OddsmithError as error:
                self._alone[team] = error
        if isinstance(known := self._alone[team], OddsmithError):
            raise known.with_traceback(None)
        return known

    def pace(self, team: Team, explored: Explored) -> Pace:
        return fastest(Course("+".join(team), explored.turn.for_racing(), self.track))

    def rule(
        self, team: Team, beneath: Turn, result: Callable[[Landing], Any]
    ) -> Callable[[], Any]:
        """These abilities as one ordinary rule, on top of a turn that has no choices."""
        die, members = die_of(beneath), [self.cast.abilities[name] for name in team]

        def rule() -> Any:
            purses = [Purse(member) for member in members]
            move: Move = partial(roll, die)
            for purse in reversed(purses):
                move = partial(purse.owner.play, purse, move)
            spaces = move()
            spent = [purse.spent for purse in purses if purse.owner.tokens]
            return result(Landing(spaces, (*spent, *(0 for _ in beneath.tokens))))

        return members[0].lend_name(rule)

    def rule_with_states(self, name: str, beneath: Turn) -> Callable[[], Any]:
        """One ability with its `@state` calls left to the solver, which names their arguments."""
        ability, move = self.cast.abilities[name], partial(roll, die_of(beneath))
        return ability.lend_name(lambda: ability.begin(Purse(ability), move))

    def choosers(self, team: Team) -> tuple[Team, Turn]:
        """The top of a team, and the turn beneath it from which the choices are gone."""
        for depth in range(1, len(team) + 1):
            if not (beneath := self.explored(team[depth:]).turn).has_choices:
                break
        return team[:depth], beneath

    def _explore(self, team: Team) -> Explored:
        if not team:
            return Explored(turn_of(self.base))
        top, beneath = self.cast.abilities[team[0]], self.explored(team[1:])
        top.check_settings()
        if turn := self._stacker.on_top(top, beneath.turn):
            return Explored(turn, bluffs=beneath.bluffs)
        return self._bluff(team, beneath)

    def _bluff(self, team: Team, beneath: Explored) -> Explored:
        if holders := [name for name in team if self.cast.abilities[name].tokens]:
            raise OddsmithError(
                f"A bluff is solved one turn at a time, so {team[0]} cannot use the tokens of"
                f" {listing(dict.fromkeys(holders))}. Put tokens in an ability on top of the bluff."
            )
        members, dice = self.choosers(team)
        rule = self.rule(members, dice, attrgetter("move"))
        with in_sheet_terms(self.cast.abilities[team[0]]):
            tree = explore(rule)
        solved = equilibrium(Call(rule), tree.root)
        exact = dice.exact and not isinstance(solved.value, float)
        turn = turn_of(solved.die, beneath.turn.tail + float(solved.tail), exact)
        return Explored(turn, bluffs=((team[0], solved), *beneath.bluffs))


def set_up(
    source: CastSource,
    track: object,
    base: str | Die,
    dialect: str | None,
    settings: Mapping[str, object] | None,
) -> Game:
    """The game that `balance` and `race` are asked about."""
    spaces = as_whole(track, "The track's length")
    die = whole_die(base, dialect)
    cast = load_cast(source, dialect)
    if not isinstance(settings, Mapping | None):
        raise OddsmithError(f'Settings are a dict, like {{"bonus": 2}}, not {quoted(settings)}.')
    for parameter, value in (settings or {}).items():
        owners, key = cast.owners(str(parameter))
        note = f"{key} is set to {quoted(value)} for {listing(owners)}."
        cast = replace(cast.tuned(owners, key, value), notes=(*cast.notes, note))
    is_short = isinstance(base, str) and len(base) <= _LONGEST_BASE_NAME
    return Game(cast, spaces, die, str(base) if is_short else "the base die")
