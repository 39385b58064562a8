"""The report on a cast of abilities, side by side."""

from collections.abc import Iterator, Sequence

from oddsmith.abilities.rating.findings import look_alikes
from oddsmith.abilities.rating.worth import Balance, Worth
from oddsmith.abilities.report.choices import choice_blocks
from oddsmith.abilities.report.common import bonus, brief_bullets, moves_chart, worth_table
from oddsmith.abilities.report.race_terms import over
from oddsmith.report.figures import figure, percent
from oddsmith.report.model import Axis, Block, Bullets, Chart, More, Picture, Series, Text
from oddsmith.report.result import Result, report_of
from oddsmith.report.words import count_of, listing

# Spreads, as multiples of the base roll's, that a player would notice.
_STEADY, _SWINGY = 0.85, 1.25
_MOST_DRAWN = 8
_MOST_GROUPS = 3
_FEW = 6  # abilities, which leave room on the screen for more about them


def headline(balance: Balance) -> str:
    ranked = _ranked(balance)
    best, worst = ranked[0], ranked[-1]
    spaces = count_of(best.terms.track.length, "space")
    if best.win is not None:
        return _wins_headline(best, worst)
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


def _wins_headline(best: Worth, worst: Worth) -> str:
    rivals = "a plain rival" if best.terms.rivals == 1 else f"{best.terms.rivals} plain rivals"
    wins = f"wins {percent(best.win or 0)} against {rivals} over {over(best.terms.track)}"
    if best is worst:
        return f"{best.name} {wins}, and is like a bonus of {bonus(best.like_bonus)}."
    return (
        f"{best.name} is the strongest, like a bonus of {bonus(best.like_bonus)}: it {wins}, and"
        f" the weakest, {worst.name}, wins {percent(worst.win or 0)}."
    )


def blocks(balance: Balance) -> list[Block]:
    ranked, groups = _ranked(balance), look_alikes(balance.items)
    names, feels = [worth.name for worth in ranked], {"Feel": list(map(_feel, ranked))}
    feel = f"Feel compares its spread with that of {ranked[0].terms.base_name}."
    alike = brief_bullets(list(map(_alike_words, groups)), "Same average, different feel", 2)
    details = [*token_blocks(ranked), *policy_blocks(ranked)]
    is_explained = any(worth.working is not None for worth in ranked)
    return [
        worth_table("What each is worth", "Ability", names, ranked, feels, more_caption=feel),
        *brief_bullets(balance.findings, "Worth a look", 3),
        *(alike if len(ranked) <= _FEW else [More(alike)]),
        *(details if len(ranked) <= 2 and not is_explained else [More(details)]),
        *(block for worth in ranked for block in _working(worth)),
        *_charts(ranked, groups),
    ]


def _working(worth: Worth) -> list[Block]:
    if not isinstance(worth.working, Result):
        return [] if worth.working is None else choice_blocks(worth.working)
    turn = report_of(worth.working)
    opening = Text(f"One turn of {worth.name}, worked out. {turn.headline}")
    return [opening, *(block for block in turn.blocks if not isinstance(block, Picture))]


def token_blocks(worths: Sequence[Worth]) -> list[Block]:
    lines = list(_token_words(worths))
    return [Bullets(lines, "A turn in which a token is spent")] if lines else []


def policy_blocks(worths: Sequence[Worth]) -> list[Block]:
    return [Bullets(worth.policy, f"How to play {worth.name}") for worth in worths if worth.policy]


def token_chart(worths: Sequence[Worth]) -> list[Block]:
    dice = {w.name: w.token_turn.distribution for w in worths[:_MOST_DRAWN] if w.token_turn}
    return [moves_chart("A turn in which a token is spent", dice)] if dice else []


def _ranked(balance: Balance) -> list[Worth]:
    return sorted(balance, key=lambda worth: worth.rank)


def _feel(worth: Worth) -> str:
    usual = worth.terms.base.spread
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
        elif worth.tokens and not worth.by_wins:
            yield f"{worth.name}: a token is never worth spending."


def _charts(ranked: list[Worth], groups: list[list[Worth]]) -> list[Block]:
    worths = Chart(
        "What each is worth",
        Axis("Ability"),
        Axis(f"The flat bonus to {ranked[0].terms.base_name} that it is like"),
        [Series("Like", [(worth.name, worth.like_bonus) for worth in ranked])],
    )
    whose = "" if len(ranked) <= _MOST_DRAWN else f", for the {_MOST_DRAWN} strongest"
    every = {worth.name: worth.distribution for worth in ranked[:_MOST_DRAWN]}
    alike = [
        moves_chart(
            f"About {figure(group[0].mean, 1)} on average, with a different feel",
            {w.name: w.distribution for w in group[:-1][: _MOST_DRAWN - 1] + group[-1:]},
        )
        for group in groups[:_MOST_GROUPS]
    ]
    return [worths, moves_chart(f"How far a turn goes{whose}", every), *alike, *token_chart(ranked)]
