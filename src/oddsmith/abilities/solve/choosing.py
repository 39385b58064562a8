"""What each team wants of a choice, and so which options it takes."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from oddsmith.abilities.model.seat import After, Seat
from oddsmith.abilities.model.turn import AGAINST, FIRST, Turn
from oddsmith.abilities.solve.contest import Contest
from oddsmith.engine.backup import Backup, Places, Shares, Taken, Wish
from oddsmith.engine.model import Floats

# In a plain race of two, of options whose chances of winning are this close, the faster is taken.
_TIE = 1e-9
_THRIFT = 1e-11  # a rule of thumb keeps a token that gains it nothing


class WinJudge(Protocol):
    def wins(self, team: int, after: After) -> Floats:
        """A team's chance of winning from these positions. NaN where one is barred."""


def landing_chances(
    contest: Contest, seat: Seat, turn: Turn, rows: Places, after: After, judge: WinJudge
) -> Floats:
    """The chance of each of a turn's landings, given where each leads from each position."""
    columns = after.stations[seat.number].shape[1] if turn.backup.choosers else 1
    return turn.backup.chances(choices(contest, seat, turn.backup, rows, after, judge), columns)


def choices(
    contest: Contest, seat: Seat, backup: Backup, rows: Places, after: After, judge: WinJudge
) -> Taken | Shares:
    """What is chosen at each choice of a turn, from each position."""
    if not backup.choosers:
        return Taken()
    if contest.is_plain_duel:
        pace = contest.pace(seat.number)
        slower = pace.to_finish.take(after.stations[seat.number]) * (_TIE / max(1, pace.turns))
        return backup.best(np.fmax(judge.wins(seat.number, after) - slower, -np.inf))[1]
    figures: list[Floats] = []

    def to_win(team: int) -> Wish:
        wins = judge.wins(team, after)
        if contest.noted:  # a tie is explained as the faster way, or else as keeping a token
            faster = _merit(contest, "fastest", seat, rows, after) + seat.moves(rows) / 100
            faster = faster if team == seat.number else -faster
            wins = wins + _TIE * (faster - seat.spent_by(team, rows) / 5)
        figures.append(wins)
        return Wish(len(figures) - 1)

    wishes = wishes_of(contest, seat, backup, rows, after, figures, to_win)
    stacked = figures[0][:, None] if len(figures) == 1 else np.stack(figures, axis=1)
    return backup.figures(stacked, wishes)[1]


def wishes_of(
    contest: Contest,
    seat: Seat,
    backup: Backup,
    rows: Places,
    after: After,
    figures: list[Floats],
    to_win: Callable[[int], Wish],
) -> dict[int, Wish]:
    """What each chooser in a turn wants. Figures that a rule of thumb goes by are added."""
    wishes = {}
    for by in sorted(backup.choosers):
        chooser = (seat.number + (1 if by == AGAINST else max(by, 0))) % contest.size
        if by != FIRST and contest.aims[chooser] == "win":
            figure, sign = to_win(seat.number if by == AGAINST else chooser)
            wishes[by] = Wish(figure, -sign if by == AGAINST else sign)
            continue
        aim = "greedy" if by == FIRST else contest.aims[chooser]
        merit = _merit(contest, aim, seat, rows, after)
        merit = (-merit if by else merit) - _THRIFT * seat.spent_by(chooser, rows)
        for lane, stations in zip(contest.lanes, after.stations, strict=True):
            merit = np.where(stations == lane.barred, np.nan, merit)
        figures.append(merit)
        wishes[by] = Wish(len(figures) - 1, 0 if by == FIRST else 1)
    return wishes


def _merit(contest: Contest, aim: str, seat: Seat, rows: Places, after: After) -> Floats:
    """How good each landing is for the mover, by a rule of thumb."""
    moves = seat.moves(rows)
    if aim == "greedy":
        return moves
    if aim == "timid":
        return moves.clip(max=0) - (1 + moves.clip(min=0)) ** -3.0  # type: ignore[no-any-return]
    pace = contest.rough_pace(seat.number)
    merit = pace.nudge * moves - pace.to_finish.take(after.stations[seat.number])
    return merit if after.again is None else merit + after.again
