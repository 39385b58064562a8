"""One race: who sits where, how each plays, and the turn that each seat has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from oddsmith.abilities.cast.loading import Team
from oddsmith.abilities.model.kinds import TurnKinds
from oddsmith.abilities.model.seat import Seat
from oddsmith.abilities.model.setup import RaceGame
from oddsmith.abilities.model.stacking import Member, Scene, Stack, StackTurn, is_blind
from oddsmith.abilities.model.styles import Habit, Style
from oddsmith.abilities.model.track import Course, Lane
from oddsmith.abilities.model.turn import turn_of
from oddsmith.abilities.solve.solo import Pace, TrappedError, course_of, fastest
from oddsmith.dice import Die
from oddsmith.errors import LimitError, OddsmithError
from oddsmith.report.words import listing

_POSITIONS_AT_ONCE = 200_000

Paces = dict[object, Pace | OddsmithError]


class Contest:
    """With `noted`, each option in a turn carries a note of what it is.

    `paces` is shared between the races of one game, so that each team is solved alone only once.
    """

    def __init__(
        self,
        game: RaceGame,
        teams: Sequence[Team],
        styles: Sequence[Style],
        noted: bool = False,
        paces: Paces | None = None,
    ) -> None:
        self.game, self.teams, self.styles = game, tuple(teams), tuple(styles)
        self.track, self.size = game.track, len(teams)
        self.lanes = [game.lane(team) for team in teams]
        self.job = f"The race between {listing(lane.name for lane in self.lanes)}"
        self.paces: Paces = {} if paces is None else paces
        self.noted = noted

    def __reduce__(self) -> tuple[object, ...]:
        return Contest, (self.game, self.teams, self.styles, self.noted)

    def among(self, seats: Sequence[int], noted: bool = False) -> "Contest":
        """The race of just these seats, each playing as it does here."""
        styles = [Style(self.aims[seat], self.styles[seat].policy) for seat in seats]
        return Contest(self.game, [self.teams[seat] for seat in seats], styles, noted, self.paces)

    @cached_property
    def sees_rivals(self) -> bool:
        """Whether anything that is known before the abilities run links one team to another."""
        abilities = [self.game.cast.abilities[name] for team in self.teams for name in team]
        return bool(self.track.bump) or any(a.on_rivals or "rivals" in a.facts for a in abilities)

    @cached_property
    def interacts(self) -> bool:
        """Whether what one team does can depend on another, or move it."""
        return self.sees_rivals or any(self._touches(team) for team in self.teams)

    @cached_property
    def aims(self) -> list[str]:
        usual = "win" if self.size == 2 or self.interacts else "fastest"
        return [style.aim or usual for style in self.styles]

    @property
    def has_policies(self) -> bool:
        return any(style.policy is not None for style in self.styles)

    @property
    def is_independent(self) -> bool:
        """Whether each team runs just as it would alone. In a field, so do any with no choices."""
        if self.interacts or self.has_policies:
            return False
        return all(
            aim == "fastest" or (self.size > 2 and self._never_chooses(team))
            for team, aim in zip(self.teams, self.aims, strict=True)
        )

    @cached_property
    def is_plain_duel(self) -> bool:
        """Two teams that play to win, where a longer move is never worse."""
        stacks = map(self.game.stack, self.teams)
        is_simple = not (self.has_policies or self.noted or self.track.effects or self.interacts)
        return self.aims == ["win", "win"] and is_simple and all(map(is_blind, stacks))

    @cached_property
    def seats(self) -> list[Seat]:
        stacks = list(map(self._stack, range(self.size)))
        kinds = {stack: self._kinds(seat, stack) for seat, stack in enumerate(stacks)}
        return [Seat(seat, self.lanes, stack, kinds[stack]) for seat, stack in enumerate(stacks)]

    def pace(self, seat: int) -> Pace:
        if isinstance(pace := self._pace(self.teams[seat]), OddsmithError):
            raise pace.with_traceback(None)
        return pace

    def rough_pace(self, seat: int) -> Pace:
        """For a team that cannot finish alone, that of a d6 in its lane, with no setbacks."""
        if isinstance(pace := self._pace(self.teams[seat]), Pace):
            return pace
        if (key := (self.lanes[seat].shape, None)) not in self.paces:
            effects = {
                at: e for at, e in self.track.effects.items() if at not in self.track.setbacks
            }
            tokens = tuple(count - 1 for count in self.lanes[seat].shape)
            lane = Lane(self.lanes[seat].name, replace(self.track, effects=effects), tokens)
            self.paces[key] = fastest(Course(lane, turn_of(Die(range(1, 7)))))
        plain = self.paces[key]
        assert isinstance(plain, Pace)
        return plain

    def look_around(self) -> None:
        """Find the turn of each seat at every position, or at many where there are too many."""
        length = self.track.length
        if length**self.size > _POSITIONS_AT_ONCE:
            spaces = np.random.default_rng(0).integers(
                length, size=(self.size, 200), dtype=np.int32
            )
            for seat in self.seats:
                seat.kinds.sort(list(spaces))
        else:
            self.find_every_turn()

    def find_every_turn(self) -> None:
        length = self.track.length
        for seat in {id(seat.kinds): seat for seat in self.seats}.values():
            count = 1 if is_blind(seat.stack) else length**self.size
            for start in range(0, count, _POSITIONS_AT_ONCE):
                positions = np.arange(start, min(start + _POSITIONS_AT_ONCE, count), dtype=np.int32)
                seat.kinds.sort([positions // length**k % length for k in range(self.size)])
        for seat in self.seats:
            seat.catch_up()

    def check_finish(self) -> None:
        """Refuse a team that never gets on, or a board that can hold every team for ever."""
        trapped = []
        for team in dict.fromkeys(self.teams):
            if isinstance(pace := self._pace(team), TrappedError):
                trapped.append(pace)
            elif isinstance(pace, OddsmithError) and not self.sees_rivals:
                raise pace.with_traceback(None)
        if len(trapped) == len(set(self.teams)):
            raise trapped[0].with_traceback(None)

    def _pace(self, team: Team) -> Pace | OddsmithError:
        key = tuple(self.game.cast.abilities[name] for name in team), self.size > 2
        if key not in self.paces:
            try:
                self.paces[key] = fastest(course_of(self.game, team, self.size))
            except LimitError:
                raise
            except OddsmithError as error:
                self.paces[key] = error
        return self.paces[key]

    def _never_chooses(self, team: Team) -> bool:
        is_alike = is_blind(self.game.stack(team))
        return is_alike and not self.game.explored(team, self.size).turn.has_choices

    def _touches(self, team: Team) -> bool:
        pace = self._pace(team)
        course = pace.course if isinstance(pace, Pace) else course_of(self.game, team, self.size)
        return course.turn.touches

    def _stack(self, mover: int) -> Stack:
        """The mover's abilities, then its rivals', with the next to move nearest to the roll."""
        stack: list[Member] = []
        for later in (0, *range(self.size - 1, 0, -1)):
            style = self.styles[seat := (mover + later) % self.size]
            habit = Habit(style, self.noted) if self.noted or style.policy is not None else None
            members = self.game.stack(self.teams[seat], on_rivals=later > 0)
            stack += [Member(member.ability, later, habit) for member in members]
        return tuple(stack)

    def _kinds(self, seat: int, stack: Stack) -> TurnKinds:
        def explore(spaces: tuple[int, ...]) -> StackTurn:
            explored = self.game.stacker.explored(stack, Scene(spaces, self.track.length))
            if self.is_plain_duel:
                return StackTurn(self.pace(seat).course.turn, explored.bluffs)
            return explored

        return TurnKinds(self.lanes[seat].name, explore, self.track.length)
