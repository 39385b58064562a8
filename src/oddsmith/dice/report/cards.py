"""The report of `cards`."""

from collections.abc import Iterator
from fractions import Fraction

from oddsmith.dice.cards.conditions import all_of, read_want, want_words
from oddsmith.dice.cards.odds import CardOdds, CardSweep
from oddsmith.dice.report.dice import distribution
from oddsmith.dice.report.running_totals import Ladder
from oddsmith.dice.report.sweeps import sweep_headline
from oddsmith.dice.report.tables import outcome_tables
from oddsmith.inputs.sweep_blocks import sweep_blocks
from oddsmith.report.figures import Percent, figure, one_in, percent
from oddsmith.report.model import (
    Axis,
    Bar,
    Cell,
    Chart,
    Guide,
    More,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of, listing

_METHOD = "Exact: every hand is counted, and no card is put back."
_ROWS = 20
_BRIEF_ROWS = 12
_KINDS_TABLED = 6


def card_report(odds: CardOdds) -> Report:
    ladders = [(kind, Ladder(die)) for kind, die in odds.in_hand.items()][:_KINDS_TABLED]
    counted = ladders[0][0] if len(ladders) == 1 else "each kind"
    title = f"Number of {counted} in {count_of(odds.draw, 'card')}"
    return Report(
        _headline(odds),
        [
            _reading(odds),
            *_needed(odds),
            *outcome_tables(ladders, title, "Drawn", reserved=_BRIEF_ROWS + 2),
            More([_by_cards(odds, _ROWS)], instead=[_by_cards(odds, _BRIEF_ROWS)]),
            _chart(odds),
        ],
        _METHOD,
        results=lambda: [_result(odds)],
        rows=lambda: ({"name": odds.name, **row} for row in _by_cards_records(odds)),
    )


def sweep_report(swept: CardSweep) -> Report:
    axis, last = Axis("Chance", percent=True), swept.items[-1]
    columns = {"Chance": [odds.p for odds in swept]}
    blocks = sweep_blocks(swept.sweep, axis, columns)
    for key in last.percentiles:
        needed = {"Cards": [odds.percentiles[key] for odds in swept]}
        blocks += sweep_blocks(swept.sweep, Axis(f"Cards to draw for a {key}% chance"), needed)
    return Report(
        sweep_headline(swept.sweep, axis, columns),
        [Text(f"With {last.name}: {_headline(last)} {_reading(last).words}"), *blocks],
        _METHOD,
        results=lambda: map(_result, swept),
        rows=lambda: (
            {"name": o.name, **o.settings, "deck": o.deck, "draw": o.draw, "p": o.p} for o in swept
        ),
    )


def _needed(odds: CardOdds) -> Iterator[Text]:
    for key, count in odds.percentiles.items():
        if count is None:
            most = count_of(len(odds.by_cards_drawn) - 1, "card")
            yield Text(f"No draw of up to {most} gives a {key}% chance.")
        else:
            yield Text(f"The chance first reaches {key}% with {count_of(count, 'card')}.")


def _headline(odds: CardOdds) -> str:
    drawing = f"Drawing {count_of(odds.draw, 'card')} from {figure(odds.deck)}"
    if odds.p in (0, 1):
        return f"{drawing} {'always' if odds.p else 'never'} gives {_wanted(odds)}."
    rarity = f", about {one_in(odds.p)}" if odds.p < Fraction(1, 10) else ""
    return f"{drawing}, the chance of {_wanted(odds)} is {percent(odds.p)}{rarity}."


def _wanted(odds: CardOdds) -> str:
    kinds = list(odds.kinds)
    wants = [read_want(text, kinds) for text in odds.want]
    return all_of([want_words(w, kinds) or t for w, t in zip(wants, odds.want, strict=True)], wants)


def _reading(odds: CardOdds) -> Text:
    others = odds.deck - sum(odds.kinds.values())
    parts = [f"{figure(copies)} {kind}" for kind, copies in odds.kinds.items()]
    parts += [count_of(others, "other card")] * bool(others)
    return Text(f"Read as: a shuffled deck of {listing(parts)}, with no card of two kinds.")


def _by_cards(odds: CardOdds, most: int) -> Table:
    last = min(len(odds.by_cards_drawn) - 1, max(most, odds.draw + odds.draw // 2))
    stride = -(-last // most)
    rows: list[list[Cell]] = [
        [
            f"{n:,}{' (asked)' * (n == odds.draw)}",
            Percent(odds.by_cards_drawn[n]),
            Bar(float(odds.by_cards_drawn[n])),
        ]
        for n in sorted({*range(stride, last + 1, stride), odds.draw})
    ]
    return Table(f"Chance of {odds.name}, by cards drawn", ["Cards", "Chance", ""], rows)


def _chart(odds: CardOdds) -> Chart:
    return Chart(
        f"Chance of {odds.name}, by cards drawn",
        Axis("Cards drawn"),
        Axis("Chance", percent=True),
        [Series(odds.name, list(enumerate(odds.by_cards_drawn)), "step")],
        guides=[Guide(count_of(odds.draw, "card"), odds.draw, "x")],
    )


def _by_cards_records(odds: CardOdds) -> Iterator[Record]:
    return ({"draw": n, "p": p} for n, p in enumerate(odds.by_cards_drawn))


def _result(odds: CardOdds) -> Record:
    return {
        "name": odds.name,
        "p": odds.p,
        "kinds": odds.kinds,
        "deck": odds.deck,
        "draw": odds.draw,
        "want": odds.want,
        "settings": odds.settings,
        "percentiles": odds.percentiles,
        "by_cards_drawn": list(_by_cards_records(odds)),
        "in_hand": {kind: distribution(die) for kind, die in odds.in_hand.items()},
    }
