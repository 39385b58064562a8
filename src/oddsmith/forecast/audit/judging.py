"""From a log and a design to a verdict."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.audit.cells import Array
from oddsmith.forecast.audit.histories import PlayerHistories, histories_of
from oddsmith.forecast.audit.log import DrawLog
from oddsmith.forecast.audit.observer import AFTER_GAP, FRESH, Observer
from oddsmith.forecast.audit.reading import DesignReader
from oddsmith.forecast.audit.results import Audit, ImpossibleDraw, RateCheck
from oddsmith.forecast.audit.significance import GroupCounts
from oddsmith.forecast.audit.tallies import Tallies
from oddsmith.randomizers.items import item_name

_OVERALL_SHARE = 0.4  # of alpha. The other ways of grouping the draws share the rest equally
_PLAYERS_NAMED = 20
_STATES_LISTED = 5_000


class _TestedGroups(NamedTuple):
    """`factor` turns the p-value of one group into a p-value for the whole audit."""

    counts: GroupCounts
    factor: float
    p_values: Array

    def surest(self, alpha: float) -> list[int]:
        """The groups that are off. Naming a player means reading their row again."""
        off = np.flatnonzero(self.p_values <= alpha)
        most = _PLAYERS_NAMED if self.counts.topic == "player" else None
        return list(off[self.p_values[off].argsort(kind="stable")][:most])

    def checks(self, places: Iterable[int], alpha: float) -> list[RateCheck]:
        topic, name, draws, seen, expected, _ = self.counts
        could_miss = self.counts.could_miss(alpha / self.factor)
        return [
            RateCheck(
                topic, *name(at), int(draws[at]), float(expected[at] / draws[at]),
                float(seen[at] / draws[at]), float(self.p_values[at]), float(could_miss[at]),
            )
            for at in places
        ]  # fmt: skip


def judged(
    log: DrawLog, reader: DesignReader, design: str, alpha: float, sort: bool, gaps: bool
) -> Audit:
    histories = histories_of(log, sort, gaps)
    reading = reader.read(log)
    observer, symbols = (
        Observer(reading.machines, reading.outcomes),
        reading.symbols[histories.rows],
    )
    doubts = (*reader.randomizer._doubts, *log.layout.doubts, *histories.doubts, *reading.doubts)
    settings = reading.setting_names
    del reading, log.codes
    before, impossible = _replayed(observer, symbols, histories)
    draw = _first_impossible(log, observer, histories, impossible, before, symbols, settings)
    tallies = Tallies(observer, before, symbols, settings)
    del before, symbols
    if not (tested := int(tallies.draws.sum())) and not draw:
        raise OddsmithError(
            f"With {Option('gaps', True)}, no draw of {log.name} can be tested: the results never"
            f" show what state {design} is in. Log every draw, from each player's first."
        )
    tests = _tests(tallies, histories, log) if tested else []
    found = [c for t in tests for c in t.checks(t.surest(alpha), alpha)]
    overall, states = (
        tuple(
            c
            for t in tests
            if t.counts.topic == topic
            for c in t.checks(range(len(t.p_values)), alpha)
        )
        for topic in ("overall", "state")
    )
    return Audit(
        name=log.name,
        design=design,
        verdict="impossible" if draw else "differs" if found else "consistent",
        draws=log.size,
        players=len(histories.firsts),
        tested=tested,
        p_value=0.0 if draw else min(float(test.p_values.min()) for test in tests),
        alpha=alpha,
        could_miss=max((check.could_miss for check in overall), default=1.0),
        impossible=draw,
        findings=tuple(sorted(found, key=_sureness)),
        overall=overall,
        states=states,
        unvisited=_unvisited(observer, tallies),
        doubts=doubts,
    )


def _sureness(check: RateCheck) -> tuple[float, float]:
    """Gross faults all have a p-value of 0, and are ranked by their size against their margin."""
    return check.p_value, -abs(check.seen - check.designed) / check.could_miss


def _replayed(
    observer: Observer, symbols: Array, histories: PlayerHistories
) -> tuple[Array, Array]:
    """The belief before each draw, and the draws that could not have happened."""
    firsts, after_gaps = histories.firsts, histories.after_gaps
    marked = symbols.copy()
    marked[firsts] = symbols[firsts] + FRESH * observer.symbols
    marked[after_gaps] = symbols[after_gaps] + AFTER_GAP * observer.symbols
    after = observer.replay(marked)
    before = np.roll(after, 1)
    before[firsts] = observer.fresh.number
    if len(after_gaps):
        before[after_gaps] = observer.anywhere.number
    lost = observer.lost.number
    return before, np.flatnonzero((after == lost) & (before != lost))


def _first_impossible(
    log: DrawLog,
    observer: Observer,
    histories: PlayerHistories,
    places: Array,
    before: Array,
    symbols: Array,
    settings: list[str],
) -> ImpossibleDraw | None:
    if not len(places):
        return None
    at = int(places[histories.rows[places].argmin()])
    players = np.searchsorted(histories.firsts, places, "right")
    first = histories.firsts[np.searchsorted(histories.firsts, at, "right") - 1]
    belief, setting = observer.beliefs[before[at]], int(symbols[at]) // len(observer.outcomes)
    allowed = {
        _outcome_words(observer.outcomes[outcome]): chance if belief.trusted else None
        for outcome, chance in observer.chances(belief, setting).items()
    }
    entry = log.entry(int(histories.rows[at]))
    state = ", ".join(filter(None, [observer.words(belief), settings[setting]]))
    return ImpossibleDraw(
        entry.place,
        entry.player,
        int(at - first) + 1,
        entry.result,
        state,
        allowed,
        len(np.unique(players)),
    )


def _outcome_words(outcome: object) -> str:
    return ("a hit" if outcome else "a miss") if isinstance(outcome, bool) else item_name(outcome)


def _tests(tallies: Tallies, histories: PlayerHistories, log: DrawLog) -> list[_TestedGroups]:
    def player(at: int) -> str:
        return log.entry(int(histories.rows[histories.firsts[at]])).who

    ways = [
        *([counts] for counts in tallies.by_situation()),
        *tallies.by_history(histories.firsts, player),
    ]
    shares = [_OVERALL_SHARE, *[(1 - _OVERALL_SHARE) / len(ways)] * len(ways)]
    tests = []
    for way, share in zip([[tallies.overall()], *ways], shares, strict=True):
        factor = max(1, sum(counts.tests for counts in way)) / share
        tests += [_TestedGroups(c, factor, np.minimum(1, factor * c.p_values())) for c in way]
    return tests


def _unvisited(observer: Observer, tallies: Tallies) -> tuple[str, ...] | None:
    machine = observer.machines[0]
    if machine.size * observer.symbols > 10 * _STATES_LISTED or machine.size > _STATES_LISTED:
        return None
    beliefs = (observer.beliefs[number] for number in set(tallies.beliefs.tolist()))
    visited = {state for belief in beliefs if belief.trusted for state in belief.weights}
    return tuple(machine.words(state) for state in observer.states if state not in visited)
