"""The report on a cast of abilities, side by side."""

from collections.abc import Iterator, Sequence

from oddsmith.abilities.findings import look_alikes
from oddsmith.abilities.report.common import (
    bonus,
    feel_caption,
    feel_cells,
    feel_headers,
    findings_block,
    moves_chart,
)
from oddsmith.abilities.worth import Balance, Worth
from oddsmith.report.figures import figure, percent
from oddsmith.report.model import Axis, Block, Bullets, Chart, Guide, Series, Table
from oddsmith.report.words import count_of, listing

# Spreads, as multiples of the base roll's, that a player would notice.
_STEADY, _SWINGY = 0.85, 1.25
_MOST_DRAWN = 8
_MOST_GROUPS = 3


def headline(balance: Balance) -> str:
    ranked = _ranked(balance)
    best, worst = ranked[0], ranked[-1]
    spaces = count_of(best._terms.track, "space")
    if len(ranked) == 1:
        return (
            f"{best.name} moves {figure(best.mean)} a turn on average, like a bonus of"
            f" {bonus(best.like_bonus)}, and needs {count_of(best.turns, 'turn')} for {spaces}."
        )
    if worst.turns - best.turns < 1e-9:
        return f"They are level: each needs {count_of(best.turns, 'turn')} for {spaces}."
    return (
        f"{best.name} is the strongest, like a bonus of {bonus(best.like_bonus)}: it needs"
        f" {count_of(best.turns, 'turn')} for {spaces}, and the weakest, {worst.name}, needs"
        f" {figure(worst.turns)}."
    )


def blocks(balance: Balance) -> list[Block]:
    ranked, groups = _ranked(balance), look_alikes(balance.items)
    rows = [[worth.name, *feel_cells(worth), _feel(worth)] for worth in ranked]
    headers = ["Ability", *feel_headers(ranked[0]), "Feel"]
    feel = f"Feel compares its spread with that of {ranked[0]._terms.base_name}."
    alike = [Bullets(list(map(_alike_words, groups)), "Same average, different feel")]
    return [
        Table("What each is worth", headers, rows, f"{feel_caption(ranked[0])} {feel}"),
        *findings_block(balance.findings),
        *(alike if groups else []),
        *token_blocks(ranked),
        *policy_blocks(ranked),
        *_charts(ranked, groups),
    ]


def token_blocks(worths: Sequence[Worth]) -> list[Block]:
    lines = list(_token_words(worths))
    return [Bullets(lines, "A turn in which a token is spent")] if lines else []


def policy_blocks(worths: Sequence[Worth]) -> list[Block]:
    return [Bullets(worth.policy, f"How to play {worth.name}") for worth in worths if worth.policy]


def token_chart(worths: Sequence[Worth]) -> list[Block]:
    dice = {w.name: w.token_turn.distribution for w in worths[:_MOST_DRAWN] if w.token_turn}
    return [moves_chart("A turn in which a token is spent", dice)] if dice else []


def _ranked(balance: Balance) -> list[Worth]:
    return sorted(balance, key=lambda worth: round(float(worth.turns), 9))


def _feel(worth: Worth) -> str:
    usual = worth._terms.base.spread
    if worth.spread > _SWINGY * usual:
        return "swingy"
    return "steady" if worth.spread <= _STEADY * usual else "middling"


def _alike_words(group: list[Worth]) -> str:
    steady, swingy = group[0], group[-1]
    risky = max(group, key=lambda worth: worth.p_nothing)
    risk = f" {risky.name} moves nothing on {percent(risky.p_nothing, 0)} of its turns."
    return (
        f"{listing(worth.name for worth in group)} each average about"
        f" {figure(sum(worth.mean for worth in group) / len(group), 1)}, but the spread runs from"
        f" {figure(steady.spread)} for {steady.name} to {figure(swingy.spread)} for {swingy.name}."
        f"{risk if risky.p_nothing else ''}"
    )


def _token_words(worths: Sequence[Worth]) -> Iterator[str]:
    for worth in worths:
        if turn := worth.token_turn:
            played = max(turn.distribution.weights)
            aside = (
                f" ({played:,} when played well)" if played < turn.max and not worth.tail else ""
            )
            risk = f", or nothing ({percent(turn.p_nothing, 0)})" if turn.p_nothing else ""
            reach = "any distance" if worth.tail else f"up to {count_of(turn.max, 'space')}"
            yield f"{worth.name}: {reach}{aside}{risk}; {figure(turn.mean)} on average."
        elif worth.tokens:
            yield f"{worth.name}: a token is never worth spending."


def _charts(ranked: list[Worth], groups: list[list[Worth]]) -> list[Block]:
    base = ranked[0]._terms
    worths = Chart(
        "What each is worth",
        Axis("Ability"),
        Axis("Average spaces a turn"),
        [Series("Average move", [(worth.name, worth.mean) for worth in ranked])],
        guides=[Guide(f"{base.base_name} alone", base.base.mean)],
    )
    whose = "" if len(ranked) <= _MOST_DRAWN else f", for the {_MOST_DRAWN} strongest"
    every = {worth.name: worth.distribution for worth in ranked[:_MOST_DRAWN]}
    alike = [
        moves_chart(
            f"About {figure(group[0].mean, 1)} on average, with a different feel",
            {
                worth.name: worth.distribution
                for worth in group[:-1][: _MOST_DRAWN - 1] + group[-1:]
            },
        )
        for group in groups[:_MOST_GROUPS]
    ]
    return [worths, moves_chart(f"How far a turn goes{whose}", every), *alike, *token_chart(ranked)]
