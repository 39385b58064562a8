"""A cast on a track with a base roll: what `balance` and `race` are asked about."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from oddsmith.abilities.cast.board_sheet import BoardSource, read_track
from oddsmith.abilities.cast.loading import Cast, CastSource, Team, load_cast
from oddsmith.abilities.model.base_roll import whole_die
from oddsmith.abilities.model.board import Track
from oddsmith.abilities.model.stacking import Member, Scene, Stack, Stacker, StackTurn
from oddsmith.abilities.model.track import Lane
from oddsmith.advice import Doubt
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import as_whole
from oddsmith.report.words import listing

_LONGEST_BASE_NAME = 24  # a measured die is far longer, and is named in many sentences


@dataclass(frozen=True)
class RaceGame:
    cast: Cast
    track: Track
    base: Die
    base_name: str

    def __reduce__(self) -> tuple[object, ...]:
        return RaceGame, (self.cast, self.track, self.base, self.base_name)

    @cached_property
    def stacker(self) -> Stacker:
        return Stacker(self.base)

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return [ability.function for ability in self.cast.abilities.values()]

    def start(self, teams: int = 2) -> Scene:
        return Scene((0,) * teams, self.track.length)

    def explored(self, team: Team, teams: int = 2) -> StackTurn:
        """The first turn of a team whose rivals do nothing to it."""
        return self.stacker.explored(self.stack(team), self.start(teams))

    def with_cast(self, cast: Cast) -> "RaceGame":
        """The same game with other abilities. Those that are unchanged are not explored again."""
        game = replace(self, cast=cast)
        vars(game)["stacker"] = self.stacker
        return game

    def tuned(self, settings: Iterable[tuple[str, object]]) -> "RaceGame":
        cast = self.cast
        for parameter, value in settings:
            cast = cast.tuned(*cast.owners(parameter), value)
        return self.with_cast(cast)

    def stack(self, team: Team, on_rivals: bool = False) -> Stack:
        """The members that act on the team's own move, or those that act on its rivals'."""
        abilities = (self.cast.abilities[name] for name in team)
        return tuple(Member(each) for each in abilities if each.on_rivals == on_rivals)

    def token_holders(self, team: Team) -> list[Member]:
        """In the order of their pots."""
        members = self.stack(team) + self.stack(team, on_rivals=True)
        return [member for member in members if member.ability.tokens]

    def lane(self, team: Team) -> Lane:
        tokens = tuple(member.ability.tokens or 0 for member in self.token_holders(team))
        return Lane("+".join(team) or "a plain racer", self.track, tokens)


def set_up(
    source: CastSource,
    track: object,
    base: str | Die,
    dialect: str | None,
    settings: Mapping[str, object] | None,
    board: BoardSource | None = None,
    landing: str | None = None,
) -> RaceGame:
    spaces = as_whole(track, "The track's length")
    die = whole_die(base, dialect)
    cast = load_cast(source, dialect)
    if not isinstance(settings, Mapping | None):
        raise OddsmithError(f'Settings are a dict, like {{"bonus": 2}}, not {quoted(settings)}.')
    for parameter, value in (settings or {}).items():
        owners, key = cast.owners(str(parameter))
        note = f"{key} is set to {quoted(value)} for {listing(owners)}."
        cast = replace(cast.tuned(owners, key, value), notes=(*cast.notes, note))
    laid_out, doubts = read_track(spaces, board, landing)
    doubts += tuple(
        Doubt(
            f"{name} gives {listing(facts)} a default, so it is not told where anybody stands. To"
            " be told, remove the default."
        )
        for name, ability in cast.abilities.items()
        if (facts := ability.shadowed_facts)
    )
    is_short = isinstance(base, str) and len(base) <= _LONGEST_BASE_NAME
    cast = replace(cast, doubts=cast.doubts + doubts)
    return RaceGame(cast, laid_out, die, str(base) if is_short else "the base die")
