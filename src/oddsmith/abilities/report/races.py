"""The reports on one race, and on every team against every other."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from oddsmith.abilities.report.common import (
    NO_FURTHER_BACK,
    bluff_method,
    unsolved_block,
    within,
)
from oddsmith.abilities.standings import Matrix, Race, Racer, Setting, Standing
from oddsmith.report.figures import Figure, Percent, figure, percent
from oddsmith.report.model import (
    Axis,
    Bar,
    Block,
    Cell,
    Chart,
    HeatMap,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of

_TO_WIN = "Both teams play to win, so each weighs its risks by where the other stands."
_FASTEST = "Each team plays its own fastest policy and ignores the others, not playing to win."
_WIDEST_MATRIX = 10
_SEEN = 1e-4  # a smaller chance would not show in a chart


def race_report(race: Race) -> Report:
    setting, favourite = race[0]._setting, max(race, key=lambda racer: racer.win)
    seat = ("first", "second", "third", "fourth", "fifth", "sixth")[favourite.seat - 1]
    rival = f" against {race[2 - favourite.seat].name}" if len(race) == 2 else ""
    headline = (
        f"{favourite.name}, going {seat}, wins {percent(favourite.win)} of races{rival} over"
        f" {count_of(setting.track, 'space')}."
    )
    blocks = [
        _seats_table(race.items),
        Text(f"{_seat_words(race)} {_length_words(race)}"),
        *([Text(_FASTEST, "warning")] if len(race) > 2 else []),
        *_stances(race),
        _wins_chart(race.items),
        _length_chart(race),
    ]
    length = [{"outcome": rounds, "p": chance} for rounds, chance in race.length.items()]
    shared = {"rounds": race.rounds, "length": length}
    method = _method(setting, race[0].error, _TO_WIN if len(race) == 2 else "")
    results = [{**_racer(racer), **shared} for racer in race]
    return Report(headline, blocks, method, lambda: results, notes=setting.notes)


def racer_report(racer: Racer) -> Report:
    return Report(
        f"{racer.name} wins {percent(racer.win)} of races from seat {racer.seat}.",
        [_seats_table([racer]), _wins_chart([racer])],
        _method(racer._setting, racer.error, ""),
        lambda: [_racer(racer)],
    )


def _racer(racer: Racer) -> Record:
    keys = ("name", "win", "error", "seat", "win_first", "win_last", "seat_advantage")
    return {key: getattr(racer, key) for key in keys}


def _seats_table(racers: Sequence[Racer]) -> Table:
    rows: list[list[Cell]] = [
        [
            r.name,
            r.seat,
            Percent(r.win, 1),
            Bar(r.win),
            Percent(r.win_first, 1),
            Percent(r.win_last, 1),
        ]
        for r in racers
    ]
    return Table("Who wins", ["Team", "Seat", "Wins", "", "If first", "If last"], rows)


def _seat_words(race: Race) -> str:
    first = race[0]
    gain = f"{figure(round(100 * first.seat_advantage, 6), 1)} percentage points"
    if len(race) > 2:
        return f"Going first instead of last is worth {gain} to {first.name}."
    even = percent((first.win_first + first.win_last) / 2)
    return f"Going first is worth {gain}. With a coin toss for seats, {first.name} wins {even}."


def _length_words(race: Race) -> str:
    so_far = dict(zip(race.length, accumulate(race.length.values()), strict=True))
    short, long = (next(n for n in so_far if so_far[n] >= share) for share in (0.05, 0.95))
    usual = f"{short:,} to {long:,}" if short < long else f"{short:,}"
    return (
        f"The race lasts {count_of(round(race.rounds, 1), 'round')} on average, and at least 9"
        f" races in 10 take {usual}."
    )


def _stances(race: Race) -> list[Block]:
    rows: list[list[Cell]] = [
        [s.team, s.to_go, s.rival_to_go, s.mean, s.spread, Percent(s.p_nothing, 1)]
        for s in race._stances
    ]
    headers = ["Team", "To go", "Rival to go", "Average", "Spread", "Nothing"]
    caption = "One turn as played to win, from ahead, level and behind, with no tokens left."
    return [Table("How the lead changes play", headers, rows, caption)] if rows else []


def _wins_chart(racers: Sequence[Racer]) -> Chart:
    labels = [f"{racer.seat}. {racer.name}" for racer in racers]
    series = [
        Series(name, [(label, getattr(r, key)) for label, r in zip(labels, racers, strict=True)])
        for name, key in (("As seated", "win"), ("If first", "win_first"), ("If last", "win_last"))
    ]
    return Chart("Who wins", Axis("Team"), Axis("Chance of winning", percent=True), series)


def _length_chart(race: Race) -> Chart:
    least = _SEEN * max(race.length.values())
    points = [(rounds, chance) for rounds, chance in race.length.items() if chance >= least]
    series = [Series("Won in this round", points)]
    return Chart("How long the race lasts", Axis("Rounds"), Axis("Chance", percent=True), series)


def _method(setting: Setting, error: float, play: str) -> str:
    parts = [
        f"Worked out for every position on the track, rolling {setting.base_name}, in floating"
        f" point: the chances of winning are right to within {within(error)}.",
        play,
        bluff_method(setting.bluffers),
        NO_FURTHER_BACK * setting.retreats,
    ]
    return " ".join(filter(None, parts))


def matrix_report(matrix: Matrix) -> Report:
    ranked = sorted(matrix, key=lambda standing: -round(standing.win, 9))
    best, worst, setting = ranked[0], ranked[-1], ranked[0]._setting
    last = f", and {worst.name} wins least, {percent(worst.win)}" if worst is not best else ""
    names = list(dict.fromkeys([*(s.name for s in ranked), *best.against]))
    # A team beats itself half of the time, which also keeps both axes in one order.
    wins = {s.name: {**s.against, s.name: 0.5} for s in ranked}
    cells = [(rival, n, wins[n][rival]) for n in wins for rival in names if rival in wins[n]]
    axes = Axis("Against"), Axis("Team"), Axis("Wins", percent=True)
    advantage = sum(standing.seat_advantage for standing in ranked) / len(ranked)
    return Report(
        f"{best.name} wins {percent(best.win)} of its races against the others over"
        f" {count_of(setting.track, 'space')}{last}.",
        [
            _matrix_table(ranked, names),
            Text(
                f"Going first is worth {Figure(100 * advantage, 1)} percentage points on average."
            ),
            *unsolved_block(matrix.unsolved),
            HeatMap("Chance of winning, averaged over seats", *axes, cells, centre=0.5),
        ],
        _method(setting, max(standing.error for standing in ranked), _TO_WIN),
        lambda: _standings(matrix),
        lambda: _matrix_rows(matrix, names),
        setting.notes,
    )


def _matrix_table(ranked: list[Standing], names: list[str]) -> Table:
    title, caption = "Chance that the row wins", "Each figure is averaged over both seats."
    if len(names) > _WIDEST_MATRIX:
        rows: list[list[Cell]] = [[s.name, Percent(s.win, 1), Bar(s.win)] for s in ranked]
        whole = f"{caption} The whole matrix is in --csv, --json and --plot."
        return Table(title, ["Team", "Overall", ""], rows, whole)
    rows = [
        [
            s.name,
            Percent(s.win, 1),
            *(Percent(s.against[n], 1) if n in s.against else None for n in names),
        ]
        for s in ranked
    ]
    return Table(title, ["Team", "Overall", *names], rows, caption)


def _standings(matrix: Matrix) -> Iterator[Record]:
    for standing in matrix:
        yield {key: value for key, value in vars(standing).items() if key != "_setting"}
    for name, reason in matrix.unsolved.items():
        yield {"name": name, "win": None, "problem": reason}


def _matrix_rows(matrix: Matrix, names: list[str]) -> Iterator[Record]:
    for s in matrix:
        rivals = {f"against {name}": s.against.get(name) for name in names}
        yield {"name": s.name, "win": s.win, "seat_advantage": s.seat_advantage, **rivals}
