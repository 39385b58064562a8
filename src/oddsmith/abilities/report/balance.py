"""The parts of a `balance` report that do not depend on what was asked: method, data and check."""

from collections.abc import Iterator
from fractions import Fraction

from oddsmith.abilities.report import cast, sweep, teams
from oddsmith.abilities.report.common import (
    MOST_ROWS,
    NO_FURTHER_BACK,
    bluff_method,
    unsolved_block,
    within,
)
from oddsmith.abilities.worth import Balance, Worth
from oddsmith.dice import Die
from oddsmith.report.model import Block, Bullets, Record, Report, Text
from oddsmith.report.words import listing


def report(balance: Balance) -> Report:
    view = {"cast": cast, "teams": teams, "sweep": sweep}[balance._view]
    blocks = [*view.blocks(balance), *unsolved_block(balance.unsolved)]
    return Report(
        view.headline(balance),
        [*blocks, *_readings(balance), *_passed(balance)],
        _method(balance),
        lambda: _results(balance),
        lambda: map(_row, _results(balance)),
        balance._notes,
        _failure(balance),
    )


def _readings(balance: Balance) -> list[Block]:
    used = {name for worth in balance for name in worth._team}
    lines = [f"{name} = {how}" for name, how in balance._readings.items() if name in used]
    return [Bullets(lines, "How the rows were read")] if lines and balance._view == "cast" else []


def _passed(balance: Balance) -> list[Block]:
    if not balance._bands or balance.failures:
        return []
    which = "that could be solved has" if balance.unsolved else "has"
    return [Text(f"Check passed: every one {which} {listing(balance._bands)}.")]


def _failure(balance: Balance) -> str:
    extra = len(balance.failures) - MOST_ROWS
    listed = [*balance.failures[:MOST_ROWS], *([f"and {extra:,} more"] if extra > 0 else [])]
    return "; ".join(listed) + "." if listed else ""


def _method(balance: Balance) -> str:
    rounded = [w for w in balance if not w.tokens and not isinstance(w.mean, Fraction)]
    tail = max(worth.tail for worth in balance)
    error = max(worth.error for worth in balance)
    precision = "and are exact fractions in --json and --csv"
    if error:
        precision = f"in floating point, right to within {within(error)}"
    parts = [
        f"A turn's figures are {'floating point' if rounded else 'exact'}, played for the longest"
        " average move." * any(not worth.tokens for worth in balance),
        f"Endless rolls are followed until the chance left out is {within(tail)}." * bool(tail),
        "With tokens, a turn's figures are averaged over a race in which they are spent at the"
        " best moments." * any(worth.tokens for worth in balance),
        f"Turns are those of playing to finish soonest, {precision}.",
        bluff_method(name for worth in balance for name, _ in worth._bluffs),
        NO_FURTHER_BACK * any(min(w.distribution.weights) < 0 for w in balance),
        "Abilities do not see the board or the rival.",
    ]
    return " ".join(filter(None, parts))


def _results(balance: Balance) -> Iterator[Record]:
    nearest = {worth.name for worth in balance.nearest}
    for worth in balance:
        extra: dict[str, object] = {}
        if balance._view == "teams":
            extra = {"synergy": worth.synergy}
        elif balance._view == "sweep":
            extra = {"setting": worth.setting, "nearest": worth.name in nearest}
        yield {**_figures(worth), **extra, **_details(worth)}
    for name, reason in balance.unsolved.items():
        nothing = dict.fromkeys(("mean", "variance", "like_bonus", "turns"))
        yield {"name": name, **nothing, "problem": reason}


def _figures(worth: Worth) -> Record:
    keys = ("name", "mean", "variance", "like_bonus", "turns", "error", "spread", "p_nothing")
    return {key: getattr(worth, key) for key in (*keys, "p_big", "tail", "tokens")}


def _details(worth: Worth) -> Record:
    turn = worth.token_turn
    return {
        "flags": worth.flags,
        "policy": worth.policy,
        "distribution": _distribution(worth.distribution, isinstance(worth.mean, Fraction)),
        "token_turn": turn and vars(turn) | {"distribution": _distribution(turn.distribution)},
    }


def _distribution(die: Die, exact: bool = False) -> list[Record]:
    return [
        {"outcome": move, "p": Fraction(weight, die.total) if exact else weight / die.total}
        for move, weight in die.weights.items()
    ]


def _row(result: Record) -> Record:
    return {
        key: " ".join(value) if isinstance(value, tuple) and key in ("flags", "policy") else value
        for key, value in result.items()
        if key not in ("distribution", "token_turn")
    }
