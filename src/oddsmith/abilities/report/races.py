"""The report on one race."""

from collections.abc import Sequence
from itertools import accumulate

from oddsmith.abilities.racing.standings import Race, Racer
from oddsmith.abilities.report.choices import choice_blocks, choice_records
from oddsmith.abilities.report.common import check_blocks
from oddsmith.abilities.report.race_terms import (
    board_blocks,
    board_record,
    margin,
    method,
    over,
    sampling_record,
)
from oddsmith.inputs.checks import failure_text
from oddsmith.report.figures import Percent, figure, percent
from oddsmith.report.model import (
    Axis,
    Bar,
    Block,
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

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_FEW_CHOICES = 12
_SEEN = 1e-3  # of the likeliest; a smaller chance would not show in a chart


def race_report(race: Race) -> Report:
    terms, favourite = race[0].terms, max(race, key=lambda racer: racer.win)
    rival = f" against {race[2 - favourite.seat].name}" if len(race) == 2 else ""
    error = max(racer.error for racer in race)
    headline = (
        f"{favourite.name}, going {_ORDINALS[favourite.seat - 1]}, wins {percent(favourite.win)} of"
        f" races{rival} over {over(terms.track)}{margin(terms, favourite.error)}."
    )
    is_careless = len(race) > 2 and all(racer.play == "fastest" for racer in race)
    careless = "Each team plays its own fastest policy and ignores the others, not playing to win."
    wins, stances = _seats_table(race.items), _stances(race)
    words = Text(f"{_seat_words(race)} {_length_words(race)}")
    summary: list[Block] = [wins, words]
    if race.choices is not None:  # they are what was asked for, and need the room
        is_long = len(race.choices) > _FEW_CHOICES
        summary = [More(summary)] if is_long else [wins, More([words])]
        stances = [More(stances), *choice_blocks(race.choices)]
    blocks = [
        *check_blocks(race, "every team has"),
        *summary,
        *([Text(careless, "warning")] if is_careless else []),
        *board_blocks(terms.track),
        *stances,
        _wins_chart(race.items),
        _length_chart(race),
    ]
    sampled = f" The length and the lead are from {race.length_races:,} sampled races."
    return Report(
        headline,
        blocks,
        method(terms, error) + sampled * bool(race.length_races and not terms.races),
        lambda: [{**_racer(racer), **_shared(race, racer)} for racer in race],
        notes=terms.notes,
        failure=failure_text(list(race.failures)),
    )


def racer_report(racer: Racer) -> Report:
    return Report(
        f"{racer.name} wins {percent(racer.win)} of races from seat {racer.seat}.",
        [_seats_table([racer]), _wins_chart([racer])],
        method(racer.terms, racer.error),
        lambda: [_racer(racer)],
    )


def _racer(racer: Racer) -> Record:
    keys = ("name", "win", "error", "seat", "win_first", "win_last", "seat_advantage", "by_seat")
    return {key: getattr(racer, key) for key in (*keys, "play")} | {**sampling_record(racer.terms)}


def _shared(race: Race, racer: Racer) -> Record:
    explained = (
        {} if race.choices is None else {"choices": choice_records(race.choices, racer.name)}
    )
    return {
        "rounds": race.rounds,
        "leader_loses": race.leader_loses,
        "percentiles": race.percentiles,
        "length": [{"outcome": rounds, "p": chance} for rounds, chance in race.length.items()],
        "board": board_record(racer.terms.track),
        **explained,
    }


def _seats_table(racers: Sequence[Racer]) -> Table:
    seats = len(racers[0].by_seat)
    rows: list[list[Cell]] = [
        [r.name, r.seat, Percent(r.win, 1), Bar(r.win), *(Percent(win, 1) for win in r.by_seat)]
        for r in racers
    ]
    if seats == 2:
        return Table("Who wins", ["Team", "Seat", "Wins", "", "If first", "If last"], rows)
    places = [f"{seat}{('st', 'nd', 'rd', 'th')[min(seat, 4) - 1]}" for seat in range(1, seats + 1)]
    caption = f"1st to {places[-1]} are its wins from each seat, with the same neighbours."
    rough = " Those of other seats are from fewer races, so rougher." * bool(racers[0].terms.races)
    headers = ["Team", "Seat", "Wins", "", *places]
    if seats > 3:  # no room for the bars
        headers, rows = headers[:3] + headers[4:], [row[:3] + row[4:] for row in rows]
    return Table("Who wins", headers, rows, caption + rough)


def _seat_words(race: Race) -> str:
    first = race[0]
    if len(race) > 2:
        by_seat = [sum(racer.by_seat[seat] for racer in race) / len(race) for seat in (0, -1)]
        return (
            f"Whoever begins, the first seat wins {percent(by_seat[0])} on average, and the last"
            f" {percent(by_seat[1])}."
        )
    gain = f"{figure(round(100 * first.seat_advantage, 6), 1)} percentage points"
    even = percent((first.win_first + first.win_last) / 2)
    return f"Going first is worth {gain}. With a coin toss for seats, {first.name} wins {even}."


def _length_words(race: Race) -> str:
    so_far = dict(zip(race.length, accumulate(race.length.values()), strict=True))
    short, long = (next(n for n in so_far if so_far[n] >= share) for share in (0.05, 0.95))
    usual = f"{short:,} to {long:,}" if short < long else f"{short:,}"
    words = (
        f"The race lasts {count_of(round(race.rounds, 1), 'round')} on average, and at least 9"
        f" races in 10 take {usual}."
    )
    if asked := [
        f"{key}% are over by round {n:,}" for key, n in race.percentiles.items() if n is not None
    ]:
        words += f" At least {listing(asked)}."
    if race.leader_loses is not None:
        words += f" The first team to reach halfway loses {percent(race.leader_loses)} of the time."
    return words


def _stances(race: Race) -> list[Block]:
    rows: list[list[Cell]] = [
        [s.team, s.to_go, s.rival_to_go, s.mean, s.spread, Percent(s.p_nothing, 1)]
        for s in race.stances
    ]
    headers = ["Team", "To go", "Rival to go", "Average", "Spread", "Nothing"]
    width = len(headers) - (not any(stance.p_nothing for stance in race.stances))
    caption = "The move in one turn, from ahead, level and behind, with no tokens left."
    table = Table("How the lead changes play", headers[:width], [r[:width] for r in rows], caption)
    return [table] if rows else []


def _wins_chart(racers: Sequence[Racer]) -> Chart:
    labels = [f"{racer.seat}. {racer.name}" for racer in racers]
    series = [
        Series(name, [(label, getattr(r, key)) for label, r in zip(labels, racers, strict=True)])
        for name, key in (("As seated", "win"), ("If first", "win_first"), ("If last", "win_last"))
    ]
    even, axes = (
        Guide("An even share", 1 / len(racers[0].by_seat)),
        (Axis("Team"), Axis("Chance of winning", percent=True)),
    )
    return Chart("Who wins", *axes, series, guides=[even], topic="wins")


def _length_chart(race: Race) -> Chart:
    least = _SEEN * max(race.length.values())
    points = [(rounds, chance) for rounds, chance in race.length.items() if chance >= least]
    series, axes = (
        [Series("Won in this round", points)],
        (Axis("Rounds"), Axis("Chance", percent=True)),
    )
    return Chart("How long the race lasts", *axes, series, topic="length")
