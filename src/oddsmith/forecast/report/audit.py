"""The words, tables and chart of an audit."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from math import sqrt
from statistics import median

from oddsmith.errors import quoted
from oddsmith.forecast.audit.results import Audit, ImpossibleDraw, RateCheck
from oddsmith.report.figures import Figure, Percent, figure, one_in, percent
from oddsmith.report.model import (
    Axis,
    Band,
    Block,
    Cell,
    Chart,
    More,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of, listing

_BRIEF_ROWS = 8
_CHARTED = 30
_NAMED = 3
_DESIGNED = ("state", "input", "state and input")


def audit_report(audit: Audit) -> Report:
    return Report(
        _headline(audit),
        list(_blocks(audit)),
        "Each player's draws were replayed through the design, and counted by state, input, dry"
        " spell, draw number and player. Allowing for all those looks, an honest game is said to"
        f" differ at most {percent(audit.alpha, 4)} of the time.",
        results=lambda: [{key: value for key, value in asdict(audit).items() if key != "doubts"}],
        rows=lambda: _rows(audit),
    )


def _headline(audit: Audit) -> str:
    size = f"{count_of(audit.draws, 'draw')} by {count_of(audit.players, 'player')}"
    if draw := audit.impossible:
        who = f"player {draw.player}" if draw.player else "the player"
        allowed = list(draw.allowed)
        only = f"only {listing(allowed, 'or')}" if len(allowed) <= _NAMED else "other results"
        state = "" if draw.state == "any draw" else f" ({draw.state})"
        return (
            f"{audit.name} cannot have come from {audit.design}: on {draw.place}, {who} gets"
            f" {quoted(draw.result)} where the design allows {only}{state}."
        )
    if audit.findings:
        found = audit.findings[0]
        return f"{audit.name} differs from {audit.design}: {_finding(found)}."
    return f"{audit.name} is consistent with {audit.design}, over {size}."


def _finding(check: RateCheck) -> str:
    what = "it hits" if check.outcome == "hit" else f"it deals {check.outcome}"
    joint = "with" if check.topic in _DESIGNED else "for"
    where = check.where if check.where.startswith("after") else f"{joint} {check.where}"
    places = next(
        (n for n in range(1, 8) if percent(check.seen, n) != percent(check.designed, n)), 8
    )
    return (
        f"{'overall' if check.topic == 'overall' else where}, {what} {percent(check.seen, places)}"
        f" of the time, where the design gives those draws {percent(check.designed, places)}"
    )


def _blocks(audit: Audit) -> Iterator[Block]:
    states = _table("State by state", audit.states, audit, margins=True)
    overall = _table("Over all draws", audit.overall, audit, margins=True)
    if audit.states:
        caption = "Designed is the average chance that the design gave these very draws."
        overall = replace(overall, caption=caption)
    if audit.impossible:
        yield Text(_breaches(audit, audit.impossible))
        yield More([table for table in (overall, states) if table.rows])
    elif audit.findings:
        rarity = (
            "less than 1 time in a million"
            if audit.p_value < 1e-6
            else f"about {one_in(audit.p_value).replace(' in ', ' time in ')}"
        )
        yield Text(
            f"In {count_of(audit.draws, 'draw')} by {count_of(audit.players, 'player')}, luck alone"
            f" would stray this far {rarity}."
        )
        title = "Where the rate is off, the surest first"
        # A fault in the states shows again in every other way of grouping the same draws.
        causes = [check for check in audit.findings if check.topic in ("overall", *_DESIGNED)]
        if len(causes) < 2 or audit.findings[0] not in causes:
            causes = list(audit.findings)
        whole = [_table(title, audit.findings, audit, margins=False), overall, states]
        yield More(
            [table for table in whole if table.rows], [_table(title, causes, audit, margins=False)]
        )
    else:
        yield Text(_could_miss(audit))
        yield from (table for table in (overall, states) if table.rows)
    if audit.tested < audit.draws and not audit.impossible:
        yield Text(
            f"{count_of(audit.draws - audit.tested, 'draw')} came after a gap, while the state was"
            " unknown. They are possible, but are left out of the rates.",
            "warning",
        )
    if audit.overall:
        yield _chart(audit)


def _breaches(audit: Audit, draw: ImpossibleDraw) -> str:
    return (
        f"That is their draw number {draw.draw:,}. Of {count_of(audit.players, 'player')},"
        f" {draw.players:,} {'has' if draw.players == 1 else 'have'} a draw that could not have"
        " happened. Either the game does not follow the design, or it loses a player's state, as on"
        " a reload, or the log lacks draws."
    )


def _could_miss(audit: Audit) -> str:
    words = f"That is no proof: the overall rate could be off by {_points(audit.could_miss)}"
    if audit.states:
        typical = median(check.could_miss for check in audit.states)
        words += f", or a typical state's by {_points(typical)},"
    words += " and still pass 1 time in 5. Four times the draws would halve that."
    if audit.unvisited:
        named = (
            listing(audit.unvisited[:_NAMED])
            if len(audit.unvisited) <= _NAMED
            else f"{audit.unvisited[0]}, and so on"
        )
        words += (
            f" The log never reaches {len(audit.unvisited):,} of the design's states ({named}), so"
            " it says nothing about what happens there."
        )
    return words


def _points(error: float) -> str:
    return f"{figure(100 * error, 1)} percentage points"


def _table(title: str, checks: Sequence[RateCheck], audit: Audit, *, margins: bool) -> Table:
    several = len({check.outcome for check in checks}) > 1 or len(audit.overall) > 1
    placed = any(check.topic != "overall" for check in checks) or not several
    sizes = placed or not checks
    columns: dict[str, Sequence[Cell]] = {
        "Where": [c.where for c in checks] * placed,
        "Result": [c.outcome for c in checks] * several,
        "Draws": [c.draws for c in checks] * sizes,
        "Designed": [Percent(c.designed) for c in checks],
        "Seen": [Percent(c.seen) for c in checks],
        "Points off": []
        if margins
        else [Figure(100 * (c.seen - c.designed), signed=True) for c in checks],
        "Could hide": [Percent(c.could_miss) for c in checks] * margins,
    }
    kept = {header: cells for header, cells in columns.items() if cells}
    return Table(title, list(kept), list(zip(*kept.values(), strict=True)), brief=_BRIEF_ROWS)


def _chart(audit: Audit) -> Chart:
    """The kind of group where the surest fault is, or else the states."""
    topic = audit.findings[0].topic if audit.findings else "state"
    outcome = (audit.findings or audit.overall)[0].outcome
    if topic in ("state", "overall") and audit.states and len(audit.overall) == 1:
        checks = list(audit.states)
    elif topic in ("state", "overall"):
        checks, outcome = list(audit.overall), ""
    else:
        checks = [c for c in audit.findings if (c.topic, c.outcome) == (topic, outcome)]
    largest = set(sorted(checks, key=lambda check: -check.draws)[:_CHARTED])
    named = {(c.where if outcome else c.outcome): c for c in checks if c in largest}
    return Chart(
        f"{audit.name} against {audit.design}",
        Axis("Where" if outcome else "Result"),
        Axis(f"Chance of {'a hit' if outcome == 'hit' else outcome or 'each'}", percent=True),
        [
            Series("Designed", [(name, check.designed) for name, check in named.items()], "point"),
            Series("Seen", [(name, check.seen) for name, check in named.items()], "point"),
        ],
        Band("Usual luck", [(name, *_usual(check)) for name, check in named.items()]),
        topic="audit",
    )


def _usual(check: RateCheck) -> tuple[float, float]:
    """Two standard deviations each way."""
    reach = 2 * sqrt(max(0, check.designed * (1 - check.designed)) / check.draws)
    return max(0, check.designed - reach), min(1, check.designed + reach)


def _rows(audit: Audit) -> Iterator[Record]:
    whole = {"name": audit.name, "verdict": audit.verdict}
    checks = dict.fromkeys([*audit.overall, *audit.states, *audit.findings])
    yield from ({**whole, **asdict(check)} for check in checks) if checks else [whole]
