"""From a log and a design to a verdict."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.audit.cells import Array
from oddsmith.forecast.audit.histories import PlayerHistories, histories_of
from oddsmith.forecast.audit.log import DrawLog
from oddsmith.forecast.audit.observer import AFTER_GAP, FRESH, OTHERS, Observer
from oddsmith.forecast.audit.reading import DesignReader, DesignReading, LogPass
from oddsmith.forecast.audit.results import Audit, ImpossibleDraw, RateCheck
from oddsmith.forecast.audit.significance import GroupCounts
from oddsmith.forecast.audit.tallies import Tallies
from oddsmith.randomizers.items import item_name
from oddsmith.report.progress import progress

_OVERALL_SHARE = 0.4  # of alpha. The other ways of grouping the draws share the rest equally
_PLAYERS_NAMED = 20
_STATES_LISTED = 5_000


class AuditQuestion(NamedTuple):
    reader: DesignReader
    alpha: float
    sort: bool
    gaps: bool


class _Replayed(NamedTuple):
    """`breaches` are the places of the impossible draws. `first` is the file's earliest."""

    counts: list[GroupCounts]
    tested: int
    breaches: Array
    first: ImpossibleDraw | None
    unvisited: tuple[str, ...] | None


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


def judged(log: DrawLog, question: AuditQuestion) -> Audit:
    reader, alpha, design = question.reader, question.alpha, question.reader.name
    histories = histories_of(log, question.sort, question.gaps)
    reading = reader.read(log)
    del log.codes
    doubts = (*reading.doubts, *log.layout.doubts, *histories.doubts)
    passes = []
    with progress("Following each item", len(reading.replays)) as reached:
        for replay in reading.replays:
            passes.append(_replayed(log, histories, reading, replay))
            reached(len(passes))
    draw, tested = _earliest(passes, histories), min(each.tested for each in passes)
    if not tested and not draw:
        raise OddsmithError(
            f"With {Option('gaps', True)}, no draw of {log.name} can be tested: the results never"
            f" show what state {design} is in. Log every draw, from each player's first."
        )
    tests = _tests([counts for each in passes for counts in each.counts])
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
        unvisited=passes[0].unvisited if len(passes) == 1 else None,
        doubts=doubts,
    )


def _sureness(check: RateCheck) -> tuple[float, float]:
    """Gross faults all have a p-value of 0, and are ranked by their size against their margin."""
    return check.p_value, -abs(check.seen - check.designed) / check.could_miss


def _replayed(
    log: DrawLog, histories: PlayerHistories, reading: DesignReading, replay: LogPass
) -> _Replayed:
    def player(at: int) -> str:
        return log.entry(int(histories.rows[histories.firsts[at]])).who

    observer, settings = Observer(replay.machines, replay.outcomes), reading.setting_names
    places = {outcome: place for place, outcome in enumerate(replay.outcomes)}
    kind = np.int32 if 3 * observer.symbols < 2**31 else np.int64
    meant: Array = np.array([places[each] for each in replay.meant], kind)
    symbols = meant[reading.results[histories.rows]]
    if reading.settings is not None:
        symbols += reading.settings[histories.rows].astype(kind) * len(places)
    before, breaches = _beliefs(observer, symbols, histories)
    first = _first_impossible(log, observer, histories, breaches, before, symbols, settings)
    tallies = Tallies(observer, before, symbols, settings)
    del before, symbols
    counts = []
    if tested := int(tallies.draws.sum()):
        by_history = tallies.by_history(histories.firsts, player)
        counts = [tallies.overall(), *tallies.by_situation(), *by_history]
    del tallies.kinds  # it has an entry for every row, and the counts keep the tallies alive
    return _Replayed(counts, tested, breaches, first, _unvisited(observer, tallies))


def _earliest(passes: list[_Replayed], histories: PlayerHistories) -> ImpossibleDraw | None:
    firsts = [(histories.rows[each.breaches].min(), each.first) for each in passes if each.first]
    if not firsts:
        return None
    breaches = np.concatenate([each.breaches for each in passes])
    players = np.unique(np.searchsorted(histories.firsts, breaches, "right"))
    return replace(min(firsts, key=lambda pair: pair[0])[1], players=len(players))


def _beliefs(observer: Observer, symbols: Array, histories: PlayerHistories) -> tuple[Array, Array]:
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
    first = histories.firsts[np.searchsorted(histories.firsts, at, "right") - 1]
    belief, setting = observer.beliefs[before[at]], int(symbols[at]) // len(observer.outcomes)
    allowed = {
        _outcome_words(observer.outcomes[outcome]): chance if belief.trusted else None
        for outcome, chance in observer.chances(belief, setting).items()
    }
    entry = log.entry(int(histories.rows[at]))
    state = ", ".join(filter(None, [observer.words(belief), settings[setting]]))
    return ImpossibleDraw(
        entry.place, entry.player, int(at - first) + 1, entry.result, state, allowed, players=1
    )


def _outcome_words(outcome: object) -> str:
    if isinstance(outcome, bool):
        return "a hit" if outcome else "a miss"
    return str(outcome) if outcome is OTHERS else item_name(outcome)


def _tests(every: list[GroupCounts]) -> list[_TestedGroups]:
    """Each topic has its share of alpha, which its groups share equally."""
    tests: Counter[str] = Counter()
    for counts in every:
        tests[counts.topic] += counts.tests
    found = []
    for counts in every:
        is_overall = counts.topic == "overall"
        share = _OVERALL_SHARE if is_overall else (1 - _OVERALL_SHARE) / (len(tests) - 1)
        factor = max(1, tests[counts.topic]) / share
        found.append(_TestedGroups(counts, factor, np.minimum(1, factor * counts.p_values())))
    return found


def _unvisited(observer: Observer, tallies: Tallies) -> tuple[str, ...] | None:
    machine = observer.machines[0]
    if machine.size * observer.symbols > 10 * _STATES_LISTED or machine.size > _STATES_LISTED:
        return None
    beliefs = (observer.beliefs[number] for number in set(tallies.beliefs.tolist()))
    visited = {state for belief in beliefs if belief.trusted for state in belief.weights}
    return tuple(machine.words(state) for state in observer.states if state not in visited)
