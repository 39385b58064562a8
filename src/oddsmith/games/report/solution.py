"""A solved game in words."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any

from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.engine.model import END
from oddsmith.games.explore.endings import is_amount
from oddsmith.games.policy import Decision, matching_states
from oddsmith.games.report import tables
from oddsmith.games.report.play.advice import advice_blocks, decision_blocks, simple_records
from oddsmith.games.report.play.long_run import long_run_blocks, long_run_headline, share_rows
from oddsmith.games.report.players_common import FigureRow, by_text, clauses
from oddsmith.games.solution import DECISIONS_IN_JSON, Solution
from oddsmith.report.figures import as_fraction, exact_text, figure, percent
from oddsmith.report.model import (
    Block,
    Cell,
    Chart,
    More,
    Record,
    Report,
    Table,
    Text,
)
from oddsmith.report.words import capital, count_of, listing
from oddsmith.rules.forks import option_text

_LONGEST_ADVICE = 90  # characters that still fit in the headline
_MOST_PLAYERS = 6
_BRIEF_STATES = 5
_PARTS = ("the first part", "the second", "the third", "the fourth")
_DISCOUNTED = (
    "There is no distribution to list: play can go on for ever, with later gains counting for less."
)


class _Blocks(Sequence[Block]):
    """Made when first read. JSON and CSV never read them, and a large game's take a while."""

    def __init__(self, solution: Solution) -> None:
        self._made = cache(lambda: list(_blocks(solution)))

    def __len__(self) -> int:
        return len(self._made())

    def __getitem__(self, at: Any) -> Any:
        return self._made()[at]


def report(solution: Solution) -> Report:
    return Report(
        _headline(solution),
        _Blocks(solution),
        _method(solution),
        lambda: [_record(solution)],
        lambda: ({"name": solution.name, **row} for row in _rows(solution)),
    )


def _goes_round(solution: Solution) -> bool:
    """Whether shares of time are the answer: they were asked for, or the game can never end."""
    has_no_end = not solution.policy and (solution.values.board.target != END).all()
    is_bare = all(payoff[:2] in ((1, 0), (0, 0)) for payoff in solution.values.board.payoffs)
    return solution.view.long_run or bool(has_no_end and is_bare)


def _headline(solution: Solution) -> str:
    if _goes_round(solution):
        return long_run_headline(solution)
    name, value, die = solution.name, solution.value, solution.distribution
    if value is None:
        if die is None:
            return f"{name} has no result that can be listed."
        if parts := _parts(die):
            return f"In {name}, {clauses(parts)}."
        likeliest = max(die.weights, key=die.weights.__getitem__)
        chance = percent(Fraction(die.weights[likeliest], die.total))
        return f"The likeliest result of {name} is {option_text(likeliest)}, at {chance}."
    said = (
        _chance_words(solution, value)
        if _is_a_chance(solution)
        else _average_words(solution, value)
    )
    if not solution.policy:
        return f"{said}."
    aim = "played to make that least" if solution.values.graph.minimize else "with best play"
    return f"{said}, {aim}{f': {solution.policy}' if _is_brief(solution) else ''}."


def _parts(die: Die) -> list[FigureRow]:
    """For a rule that returns a few numbers together, as in `return won, turns`: each by itself."""
    results = list(die.weights)
    if not all(isinstance(result, tuple) and all(map(is_amount, result)) for result in results):
        return []
    is_sorted = all(list(result) == sorted(result) for result in results)
    has_truths = bool in map(type, results[0])
    # A sorted tuple is most likely a handful of dice, whose places mean nothing.
    if len({*map(len, results)}) > 1 or len(results[0]) > len(_PARTS) or is_sorted > has_truths:
        return []
    rows = []
    for at, name in enumerate(getattr(results[0], "_fields", _PARTS[: len(results[0])])):
        total = sum(as_fraction(result[at] + 0) * n for result, n in die.weights.items())
        is_chance = all(type(result[at]) is bool for result in results)
        rows.append(FigureRow(name, Fraction(total, die.total), is_chance, False, None, {}, {}))
    return rows


def _is_true_or_false(solution: Solution) -> bool:
    die = solution.distribution
    return die is not None and all(type(outcome) is bool for outcome in die.weights)


def _is_a_chance(solution: Solution) -> bool:
    return solution.value is not None and (solution.is_chance or _is_true_or_false(solution))


def _chance_words(solution: Solution, value: Fraction | float) -> str:
    chance, board = f"{percent(value, 2)} of the time{_fraction(value)}", solution.values.board
    if any(payoff.scale < 0 for payoff in board.payoffs) and solution.policy:
        return f"In {solution.name}, the player to move wins {chance}"
    return f"{solution.name} comes out {'true' if _is_true_or_false(solution) else '1'} {chance}"


def _average_words(solution: Solution, value: Fraction | float) -> str:
    amount = f"{figure(value, tables.places_for([value]))}{_fraction(value)}"
    die = solution.distribution
    # Results of 0, 1, 2... may well say who won, and then their average means nothing.
    if die is None or solution.policy or not _are_seats(solution, die):
        return f"{solution.name} is worth {amount} on average"
    chances = (f"{x} ({percent(Fraction(n, die.total), 2)})" for x, n in die.weights.items())
    return f"{solution.name} comes out {listing(chances, 'or')}, which is {amount} on average"


def _are_seats(solution: Solution, die: Die) -> bool:
    gains = any(payoff.scale and payoff.shift for payoff in solution.values.board.payoffs)
    count = len(die.weights)
    return 2 < count <= _MOST_PLAYERS and list(die.weights) == list(range(count)) and not gains


def _positions(solution: Solution) -> int:
    """For a game that was solved a turn at a time, how many positions there are between turns."""
    return getattr(solution, "positions", 0)


def _is_brief(solution: Solution) -> bool:
    advice = solution.policy.advice
    is_short = len(advice) == 1 and len(advice[0].sentence) <= _LONGEST_ADVICE
    return is_short and advice[0].is_complete and not _positions(solution)


def _fraction(value: Fraction | float) -> str:
    is_short = isinstance(value, Fraction) and 1 < value.denominator < 10**5 and abs(value) < 10**6
    return f" ({exact_text(Fraction(value))})" if is_short else ""


def _blocks(solution: Solution) -> Iterator[Block]:
    policy, view, goes_round = solution.policy, solution.view, _goes_round(solution)
    if policy and (goes_round or not _is_brief(solution)):
        turn = f" in {'this' if view.at else 'the first'} turn" * bool(_positions(solution))
        yield from advice_blocks(policy, turn)
    if view.at and solution.value is not None:
        yield _state_table(solution, matching_states(solution.values, view.at))
    if policy:
        yield from decision_blocks(policy, view.at, has_room=_is_brief(solution))
    if goes_round:
        yield from long_run_blocks(solution)
    else:
        yield from _distribution_blocks(solution)
    if view.explain:
        from oddsmith.games.report.working import working

        yield from working(solution.values)


def _distribution_blocks(solution: Solution) -> Iterator[Block]:
    if len(solution.values.restless):
        yield Text(_DISCOUNTED, "quiet")
        return
    if solution.values.closed.any():
        worth = "has no result" if solution.value is None else "is worth 0 from there on"
        yield Text(
            f"Play can go on for ever with nothing gained or lost, which {worth}.", "warning"
        )
    asked = solution.view.percentiles
    if solution.listed is None:
        yield from _unlisted_blocks(solution)
    elif _is_a_chance(solution) and not asked:
        blocks = solution.listed.blocks(solution.name)
        yield from [block for block in blocks if isinstance(block, Chart)][:1]
    else:
        blocks = solution.listed.blocks(solution.name, asked)
        is_crowded = solution.value is not None and (solution.policy or solution.view.at)
        yield from [blocks[0], More(blocks[1:])] if is_crowded else blocks


def _state_table(solution: Solution, states: Sequence[int]) -> Table:
    """The value of some states."""
    values, graph = solution.values, solution.values.graph
    shown, is_chance = tables.SHOWN, _is_a_chance(solution)
    worths = [values.of(graph.roots[state]) for state in states[:shown]]
    rows: list[list[Cell]] = [
        [str(graph.call(state)), tables.worth_cell(worth, is_chance, tables.places_for(worths))]
        for state, worth in zip(states, worths, strict=False)
    ]
    more = f"Shown: {shown} of {len(states):,} states." if len(states) > shown else ""
    what = "chance" if is_chance else "value"
    brief = _BRIEF_STATES if solution.policy else 4 * _BRIEF_STATES
    return Table(f"The {what} from each state", ["State", capital(what)], rows, more, brief)


def _unlisted_blocks(solution: Solution) -> Iterator[Block]:
    if percentiles := solution.percentiles:
        headers = ["", *(f"{key}%" for key in percentiles)]
        yield Table("Percentiles", headers, [[solution.name, *percentiles.values()]])
    if _positions(solution):
        yield Text(f"To look up another turn, use {Option('at', {'NAME': 'VALUE'})}.", "quiet")
    elif not percentiles:
        ask = Option("percentile", 90)
        yield Text(
            "There are too many different results to list. For estimates, ask for a percentile, as"
            f" in {ask}.",
            "quiet",
        )


def _decisions(solution: Solution) -> tuple[Iterable[Decision], int]:
    """Those asked about, and how many they are."""
    if solution.view.at:
        found = solution.policy.at(**solution.view.at)
        return found, len(found)
    return solution.policy, len(solution.policy)


def _method(solution: Solution) -> str:
    values, graph = solution.values, solution.values.graph
    if positions := _positions(solution):
        size = f"{positions:,} positions between turns, a turn at a time"
    elif len(graph) == 1:
        size = f"{count_of(graph.shape(0).count(None), 'path')} through the rule"
    else:
        size = count_of(solution.states, "state")
    if _goes_round(solution):
        is_exact = not isinstance(solution.long_run.per_step, float)
        how = "Exact: fractions" if is_exact else "Floating point, with no proven bound,"
        return f"{how} from the balance of arrivals and departures over {size}."
    if values.in_fractions:
        said = f"{'Exact: solved' if values.exact else 'Solved'} in fractions over {size}."
    else:
        said = (
            f"Solved in floating point over {size}; the value is proved to be within"
            f" {figure(1.01 * solution.error)} of the truth."
        )
    if solution.tail:
        said += f" Endless rolls are cut short, leaving out a chance of {figure(solution.tail)}."
    if (
        (listed := solution.listed)
        and not listed.exact
        and not graph.unbounded
        and not _is_a_chance(solution)
    ):
        said += " The distribution is in floating point"
        said += (
            f", and leaves out a chance of {figure(listed.die.tail)}." if listed.die.tail else "."
        )
    return said


def _record(solution: Solution) -> Record:
    decisions, _ = _decisions(solution)
    listed = None if _goes_round(solution) else solution.listed
    record = {
        "name": solution.name,
        "value": solution.value,
        "error": solution.error,
        "tail": solution.tail,
        "states": solution.states,
        "percentiles": {} if _goes_round(solution) else solution.percentiles,
        "policy_words": solution.policy.words,
        "simple_play": simple_records(solution.policy),
        "policy": list(map(tables.decision_record, islice(decisions, DECISIONS_IN_JSON))),
        "policy_complete": solution.policy_complete,
        "distribution": listed and listed.records(),
        "distribution_tail": listed and float(listed.die.tail),
    }
    if solution.figures:
        record["figures"] = by_text(solution.figures)
    if solution.view.at:
        record["at"] = list(_state_rows(solution))
    if _goes_round(solution):
        record |= {"shares": list(share_rows(solution)), "per_step": solution.long_run.per_step}
    return record


def _rows(solution: Solution) -> Iterable[Record]:
    if _goes_round(solution):
        return share_rows(solution)
    decisions, total = _decisions(solution)
    if total:
        return tables.decision_rows(decisions, total)
    if solution.view.at:
        return _state_rows(solution)
    if solution.listed:
        return solution.listed.records()
    return [{"value": solution.value, "error": solution.error}]


def _state_rows(solution: Solution) -> Iterator[Record]:
    values, graph = solution.values, solution.values.graph
    for state in matching_states(values, solution.view.at):
        call, value = graph.call(state), values.of(graph.roots[state])
        row = {"rule": call.name, "value": None if solution.value is None else value}
        yield tables.with_state(call.arguments, row)
