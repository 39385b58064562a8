"""A log's rows gathered player by player, and checked for their order and for gaps."""

from typing import NamedTuple

import numpy as np

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.audit.cells import Array
from oddsmith.forecast.audit.log import DrawLog
from oddsmith.report.words import count_of


class PlayerHistories(NamedTuple):
    """`rows` lists the log's rows player by player. The others are places in that list: of each
    player's first draw, and of the draws before which some are missing."""

    rows: Array
    firsts: Array
    after_gaps: Array
    doubts: list[Doubt]


def histories_of(log: DrawLog, sort: bool, gaps: bool) -> PlayerHistories:
    """This uses up the log's `players` and `order`, to make room."""
    layout, doubts = log.layout, []
    ordered = layout.attempt is not None or layout.time is not None
    rows = _sorted(log) if sort and ordered else _grouped(log.players)
    players = log.players[rows]
    firsts = np.flatnonzero(np.concatenate([[True], players[1:] != players[:-1]]))
    del players, log.players
    # A number that rises all the way down the file counts everyone's draws, and not each player's.
    shared = len(firsts) > 1 and bool((log.order[1:] > log.order[:-1]).all())
    numbered = layout.attempt is not None and not shared
    steps = log.order[rows]
    del log.order
    openings = steps[firsts]
    steps[1:] -= steps[:-1].copy()
    steps[firsts] = 1
    if ordered:
        _check_order(log, rows, steps < 1 if numbered else steps < 0, steps)
    if numbered:
        steps[firsts] = openings + (openings.min() == 0)
        after_gaps = np.flatnonzero(steps > 1)
        if len(after_gaps):
            doubts.append(_gap_doubt(log, rows, firsts, after_gaps, gaps))
    else:
        after_gaps = firsts if gaps else firsts[:0]
        doubts += [] if gaps else [_unnumbered_doubt(log)]
    if not layout.player:
        doubts.append(
            Doubt(
                f"No column names the player, so all {log.size:,} draws were taken as one player's."
            )
        )
    return PlayerHistories(rows, firsts, after_gaps, doubts)


def _sorted(log: DrawLog) -> Array:
    """Rows of the same time, as in a ten-pull, are turned round too if the log is newest first."""
    rows = _grouped(log.players)
    steps = np.diff(log.order[rows])[np.diff(log.players[rows]) == 0]
    if np.count_nonzero(steps < 0) > 9 * np.count_nonzero(steps > 0):
        return len(rows) - 1 - np.lexsort((log.order[::-1], log.players[::-1]))
    return np.lexsort((log.order, log.players))


def _grouped(players: Array) -> Array:
    """A stable sort. Sorting a hash's top bits with the row beneath is far quicker than argsort."""
    low = np.uint64((1 << len(players).bit_length()) - 1)
    packed = players & ~low
    packed |= np.arange(len(players), dtype=np.uint64)
    packed.sort()
    kinds = np.count_nonzero(packed[1:] > (packed[:-1] | low))
    packed &= low
    rows = packed.view(np.int64)
    grouped = players[rows]
    if np.count_nonzero(grouped[1:] != grouped[:-1]) == kinds:
        return rows
    return rows[grouped.argsort(kind="stable")]  # two players share their top bits


def _check_order(log: DrawLog, rows: Array, faulty: Array, steps: Array) -> None:
    if not len(places := np.flatnonzero(faulty)):
        return
    at = places[rows[places].argmin()]
    entry, before = log.entry(int(rows[at])), log.entry(int(rows[at - 1]))
    what = "time" if log.layout.attempt is None else "attempt"
    if steps[at]:
        raise OddsmithError(
            f"{log.name} is out of order: on {entry.place}, {entry.who} has {what} {entry.order},"
            f" after {what} {before.order} on {before.place}. If the {what}s are right and only"
            f" the rows are mixed up or newest first, use {Option('sort', True)}.",
            option="sort",
        )
    raise OddsmithError(
        f"{log.name} is out of order: {entry.who} has attempt {entry.order} twice, on"
        f" {before.place} and {entry.place}. Take out rows that were logged twice. If the count"
        f" starts again for each session, name that column too, using {Option('player')}.",
        option="player",
        alternatives=[
            Alternative("To go by the order of the rows alone", (Option("attempt", "none"),))
        ],
    )


def _gap_doubt(log: DrawLog, rows: Array, firsts: Array, places: Array, allowed: bool) -> Doubt:
    at = places[rows[places].argmin()]
    entry = log.entry(int(rows[at]))
    jump = (
        "starts at"
        if at in firsts
        else f"jumps from attempt {log.entry(int(rows[at - 1])).order} to"
    )
    found = (
        f"{log.name} has {count_of(len(places), 'gap')}: on {entry.place}, {entry.who} {jump}"
        f" attempt {entry.order}."
    )
    if allowed:
        return Doubt(f"{found} After a gap, draws are tested once they show what state it is in.")
    raise OddsmithError(
        f"{found} The missing draws moved the randomizer on, so what follows cannot be replayed"
        f" from the start. Fill them in, or use {Option('gaps', True)} to test what still can be.",
        option="gaps",
    )


def _unnumbered_doubt(log: DrawLog) -> Doubt:
    return Doubt(
        "No column counts each player's attempts, so the log was taken to hold every draw from"
        " each player's first.",
        (Alternative("If it starts part of the way through", (Option("gaps", True),)),),
    )
