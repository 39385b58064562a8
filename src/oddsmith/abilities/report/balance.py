"""The parts of a `balance` report that do not depend on what was asked: method, data and check."""

from collections.abc import Iterator
from fractions import Fraction

from oddsmith.abilities.rating.worth import Balance, Worth
from oddsmith.abilities.report import cast, sweep, teams
from oddsmith.abilities.report.choices import choice_records
from oddsmith.abilities.report.common import (
    NO_FURTHER_BACK,
    bluff_method,
    check_blocks,
    unsolved_block,
    within,
)
from oddsmith.abilities.report.race_terms import board_blocks
from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.inputs.checks import failure_text
from oddsmith.report.figures import figure
from oddsmith.report.model import Block, Bullets, More, Record, Report

_BRIEF_READINGS = 5
_SOLVED = 1e-4  # no sampled error is this small


def report(balance: Balance) -> Report:
    view = {"cast": cast, "teams": teams, "sweep": sweep}[balance.view]
    blocks = [*view.blocks(balance), *unsolved_block(balance.unsolved)]
    passed = check_blocks(
        balance, f"every one {'that could be solved ' * bool(balance.unsolved)}has"
    )
    return Report(
        view.headline(balance),
        [*passed, *blocks, *board_blocks(balance[0].terms.track), *_readings(balance)],
        _method(balance),
        lambda: _results(balance),
        lambda: map(_row, _results(balance)),
        balance.notes,
        failure_text(list(balance.failures)),
    )


def worth_report(worth: Worth) -> Report:
    return report(Balance((worth,)))


def _readings(balance: Balance) -> list[Block]:
    used = {name for worth in balance for name in worth.team}
    lines = [f"{name} = {how}" for name, how in balance.readings.items() if name in used]
    read = [Bullets(lines, "How the rows were read")] if lines else []
    return [*read] if balance.view == "cast" and len(lines) <= _BRIEF_READINGS else [More(read)]


def _method(balance: Balance) -> str:
    alone, raced = ([w for w in balance if w.by_wins == kind] for kind in (False, True))
    rounded = [w for w in alone if not w.tokens and not isinstance(w.mean, Fraction)]
    tail = max(worth.tail for worth in balance)
    error = max(worth.error for worth in balance)
    precision = f"and are exact fractions in {Option('json', True)} and {Option('csv', True)}"
    if error:
        precision = f"in floating point, right to within {within(error)}"
    unsure = max(worth.win_error for worth in balance)
    parts = [
        f"A turn's figures are {'floating point' if rounded else 'exact'}, played for the longest"
        " average move." * any(not worth.tokens for worth in alone),
        f"Endless rolls are followed until the chance left out is {within(tail)}." * bool(tail),
        "With tokens, a turn's figures are averaged over a race in which they are spent at the"
        " best moments." * any(worth.tokens for worth in alone),
        f"Turns are those of playing to finish soonest, {precision}." * (not raced),
        "Where the board or the rivals matter, a turn's figures are averaged over races against"
        " plain rivals, played to win." * bool(raced),
        f"Wins are sampled, and within {figure(100 * unsure, 1)} points." * (unsure > _SOLVED),
        bluff_method(name for worth in balance for name, _ in worth.bluffs),
        NO_FURTHER_BACK * any(min(w.distribution.weights) < 0 for w in balance),
    ]
    return " ".join(filter(None, parts))


def _results(balance: Balance) -> Iterator[Record]:
    nearest = {worth.name for worth in balance.nearest}
    for worth in balance:
        extra: dict[str, object] = {}
        if balance.view == "teams":
            extra = {"synergy": worth.synergy}
        elif balance.view == "sweep":
            extra = {"setting": worth.setting, "nearest": worth.name in nearest}
            extra |= {"settings": worth.settings, "win_against_target": worth.win_against_target}
        yield {**_figures(worth), **extra, **_details(worth)}
    for name, reason in balance.unsolved.items():
        nothing = dict.fromkeys(("mean", "variance", "like_bonus", "turns"))
        yield {"name": name, **nothing, "problem": reason}


def _figures(worth: Worth) -> Record:
    keys = ("name", "mean", "variance", "like_bonus", "turns", "error", "spread", "p_nothing")
    return {
        key: getattr(worth, key) for key in (*keys, "p_big", "tail", "tokens", "win", "by_wins")
    }


def _details(worth: Worth) -> Record:
    turn = worth.token_turn
    explained = isinstance(worth.working, tuple) and choice_records(worth.working, worth.name)
    return {
        **({"choices": explained} if explained else {}),
        "percentiles": worth.percentiles,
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
    percentiles = result.get("percentiles")
    named = percentiles.items() if isinstance(percentiles, dict) else ()
    return {
        key: " ".join(value) if isinstance(value, tuple) and key in ("flags", "policy") else value
        for key, value in result.items()
        if key not in ("distribution", "token_turn", "percentiles", "choices")
    } | {f"percentile {key}": move for key, move in named}
