"""How a game with several figures, or with named players, is scored, and what each player wants."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.dice import Die
from oddsmith.engine.model import NOTHING, Board, Exact, Payoff
from oddsmith.engine.players.ties import Aim
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.games.view import View
from oddsmith.report.words import capital, listing
from oddsmith.rules.forks import RIVAL, Player, option_text, player_text
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.players import PLAIN, SEVERAL_RESULTS, Figures, is_name, is_number, is_word
from oddsmith.rules.replay import Cut, Trace
from oddsmith.rules.states import Call

_MOST_SEATS = 12
_USE_FIGURES = "To give each player a score, return figures({0: first_score, 1: second_score})."


class ScoringError(OddsmithError):
    """A mistake in how a game is scored. `place` is the payoff at fault, if there is one."""

    place = 0


def named(players: Iterable[Hashable]) -> list[Hashable]:
    return [who for who in players if not isinstance(who, Player)]


def seating(players: Iterable[Hashable], start: Call) -> list[Hashable]:
    """The named players: as the first state lists them if it does, or else in the order met."""
    met = named(dict.fromkeys(players))
    for listed in start.arguments.values():
        if type(listed) is tuple and all(map(is_name, listed)) and set(met) <= set(listed):
            return sorted(met, key=listed.index)
    return met


def has_figures(board: Board, view: View, players: Iterable[Hashable] = ()) -> bool:
    """`players` are any whose choices have been made for them."""
    if named([*board.players, *players]) or any(x.figures is not None for x in board.payoffs):
        return True
    if not any(is_word(payoff.result) for payoff in board.payoffs):
        return False
    results = [x.result for x in board.payoffs_on() if x.result not in (None, Cut)]
    return words_are_figures(results, view, has_choices=bool(board.players))


def words_are_figures(results: Collection[Any], view: View, has_choices: bool = False) -> bool:
    """Whether results such as "win" and "lose" are to be weighed, and not only listed."""
    if view.goal is not None:
        return any(map(is_word, results))
    return (view.is_brief or has_choices) and all(map(is_word, results))


def chances_of_words(die: Die | None) -> dict[Hashable, Fraction]:
    """Empty unless every result is a word, such as the winner's name."""
    if die is None or not all(map(is_word, die.weights)):
        return {}
    return {word: Fraction(weight, die.total) for word, weight in die.weights.items()}


def figure_text(name: Hashable) -> str:
    """A figure's name as JSON and the command line have it."""
    return name.name if isinstance(name, Enum) else str(name)


def figures_of(result: Any, players: Collection[Hashable]) -> Figures:
    """A name is a win for that player. Other numbers count towards the plain figure."""
    if type(result) is Figures:
        return result
    if is_word(result):
        return Figures({result: 1})
    if not is_number(result):
        raise ScoringError(
            f"The rule returned {quoted(result)}, which is not a player, a number or figures(...)."
            f" {SEVERAL_RESULTS}"
        )
    if not (seats := [who for who in players if is_number(who)]):
        return Figures({PLAIN: result + 0})
    is_truth = isinstance(result, bool) and not any(isinstance(who, bool) for who in seats)
    is_seat = result in seats or (result == int(result) and 0 <= result <= _MOST_SEATS)
    if is_truth or not is_seat:
        raise ScoringError(
            f"The rule returned {quoted(result)}. Its players are numbered, so a bare result says"
            f" who won, and {quoted(result)} is no player. {_USE_FIGURES} For a game that nobody"
            ' wins, return "draw".'
        )
    return Figures({result: 1})


def gained(scale: Exact, shift: Exact | Figures) -> Figures:
    """What `shift + scale * (a call)` adds to the figures."""
    figures = Figures({}) + shift
    if scale < 0 and figures[PLAIN]:
        raise ScoringError(
            "A call is taken from a number, as in 1 - f(x), which cannot swap the players of a game"
            " with figures. Keep whose turn it is in an argument, write choose(options, by=who),"
            " and return the winner."
        )
    return figures


def scored(board: Board, players: Collection[Hashable]) -> Board:
    """The same board, paying only by figures."""
    used = set(np.flatnonzero(np.bincount(board.payoff)).tolist())
    payoffs = []
    for place, payoff in enumerate(board.payoffs):
        try:
            payoffs.append(_by_figures(payoff, players) if place in used else Payoff(1, 0))
        except ScoringError as error:
            error.place = place
            raise
    # The engine keeps one place for a result of nothing, and a returned 0 may be a player.
    payoffs.append(payoffs[NOTHING])
    payoffs[NOTHING] = Payoff(0, 0, 0)
    places = np.where(board.payoff == NOTHING, len(payoffs) - 1, board.payoff)
    return replace(board, payoff=places.astype(board.payoff.dtype), payoffs=payoffs)


def _by_figures(payoff: Payoff, players: Collection[Hashable]) -> Payoff:
    if payoff.result is Cut:
        return payoff
    if payoff.result is not None:
        return Payoff(0, 0, payoff.result, figures_of(payoff.result, players))
    shift = payoff.figures if isinstance(payoff.figures, Figures) else payoff.shift
    return Payoff(payoff.scale, 0, None, gained(payoff.scale, shift))


def in_order(names: Iterable[Hashable], players: Sequence[Hashable]) -> list[Hashable]:
    """Numbered players by number, then named ones in turn order, then the other figures."""
    found = dict.fromkeys([*players, *names])
    numbers: list[Any] = [name for name in found if is_number(name)]
    return [*sorted(numbers), *(name for name in found if not is_number(name))]


def strangers(results: Iterable[Any], players: Collection[Hashable]) -> tuple[Doubt, ...]:
    """Bare numbers that are read as winners, though nobody chooses by those names."""
    others = sorted({x for x in results if is_number(x) and x not in players})
    if not others or not any(map(is_number, players)):
        return ()
    words = (
        f"The rule returns {listing(others)}, but nobody chooses by that number. A bare number has"
        f" been read as the winner, not as a score. {_USE_FIGURES}"
    )
    return (Doubt(words),)


def goal_among(names: Sequence[Hashable], goal: object) -> Hashable | None:
    """The figure that was named, or else the only one that a plain `choose` could serve."""
    if goal is None:
        return PLAIN if PLAIN in names else names[0] if len(names) == 1 else None
    for name in names:
        if figure_text(name) == figure_text(goal):
            return name
    raise unknown("figure", figure_text(goal), map(figure_text, names), option="goal")


def lead_figure(
    names: Iterable[Hashable], players: Collection[Hashable], goal: Hashable | None
) -> Hashable | None:
    """The figure that bare percentiles are about: the goal, or the only one that is no player's."""
    others = [name for name in names if name not in players]
    return others[0] if goal is None and len(others) == 1 else goal


def aim_of(who: Hashable, names: Sequence[Hashable], goal: Hashable | None, minimize: bool) -> Aim:
    sign = -1 if minimize else 1
    if who in names:
        return Aim(who, sign)
    shown = listing(option_text(name) for name in names)
    if not isinstance(who, Player):
        raise ScoringError(
            f"{capital(player_text(who))} chooses, but has no figure to play for: no result names"
            f" {quoted(who)}{f' (they name {shown})' if names else ''}. Return {quoted(who)} when"
            f" that player wins, or give them a score: figures({{{quoted(who)}: score}})."
        )
    if goal is None:
        raise OddsmithError(
            f"This choice has no figure to serve. The rule gives {shown or 'no figure'}: say which"
            f" to play for with {Option('goal')}, or say whose choice it is with choose(options,"
            " by=name).",
            option="goal",
            alternatives=(
                Alternative(f"Play for {option_text(name)}", (Option("goal", figure_text(name)),))
                for name in names[:_MOST_SEATS]
            ),
        )
    return Aim(goal, -sign if who is RIVAL else sign)


def check_secrets(call: Call, trace: Trace) -> None:
    """Refuse secrets in a game that is not between ME and RIVAL for one result."""
    players = named(dict.fromkeys(fork.by for fork in trace.shape if fork and fork.by is not None))
    if players or any(type(result) is Figures for result in trace.results):
        what = f"this rule has {listing(map(player_text, players))}" if players else "not figures"
        problem = (
            "Secrets can be solved only between two sides, ME and RIVAL, with one number for the"
            f" result{';' if players else ','} {what}. Use those two and return ME's winnings, or"
            " take out seen_only_by to play with everything in view."
        )
        raise mistake(problem, call)


def no_figures(name: str) -> OddsmithError:
    return OddsmithError(
        f"{name} has only one result, so there is no figure for {Option('goal')} to pick. Leave it"
        " out, or return several with figures(points=..., bust=...).",
        option="goal",
    )
