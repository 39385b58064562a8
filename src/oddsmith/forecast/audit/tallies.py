"""A replayed log, counted in each of the ways that a fault could show."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from oddsmith.forecast.audit.cells import Array
from oddsmith.forecast.audit.observer import OTHERS, Observer
from oddsmith.forecast.audit.significance import GroupCounts
from oddsmith.randomizers.items import item_name
from oddsmith.report.figures import percent

_DENSE_KEYS = 10_000_000
_DRAWS_AT_ONCE = 1 << 18
_OUTCOMES_FOLLOWED = 7  # from row to row. The others are only counted
_FEW_TESTS = 30
_CHANCE_EDGES = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97, 1)
# Where each group starts: one number to a group at first, and then wider and wider groups.
_DROUGHTS = np.unique(np.ceil(1.4 ** np.arange(60))).astype(np.int64) - 1
_TURNS = np.unique(np.ceil([*range(50), *50 * 1.3 ** np.arange(70)])).astype(np.int64)


def numbered(keys: Array) -> tuple[Array, Array]:
    """Each key's place among the different keys, and those keys."""
    if keys.max() >= _DENSE_KEYS:
        distinct, places = np.unique(keys, return_inverse=True)
        return places, distinct
    present = np.zeros(keys.max() + 1, np.bool_)
    present[keys] = True
    return (np.cumsum(present, dtype=np.int32) - 1)[keys], np.flatnonzero(present)


class Tallies:
    """A situation is a belief with a setting of the inputs, and a kind of draw is a situation with
    an outcome. A cell is a situation with any outcome that it could have given.

    Where the outcomes are a miss and a hit, or the others and one item, only the second is counted.
    """

    def __init__(
        self, observer: Observer, before: Array, symbols: Array, settings: Sequence[str]
    ) -> None:
        self.observer, self.setting_names = observer, settings
        width = len(observer.outcomes)
        keys = before.astype(np.int64)
        keys *= observer.symbols
        keys += symbols
        self.kinds, keys = numbered(keys)
        self.kind_situation, situations = numbered(keys // width)
        self.kind_outcome = keys % width
        self.beliefs, self.settings = np.divmod(situations, len(settings))
        trusted = np.array([observer.beliefs[number].trusted for number in self.beliefs])
        counts = _sums(self.kinds, len(keys))
        self.kind_tested = trusted[self.kind_situation]
        self.draws = np.bincount(self.kind_situation, counts * self.kind_tested)
        self.hits_only = observer.outcomes[:2] == [False, True] and observer.outcomes[1] is True
        seen = dict(
            zip(
                zip(self.kind_situation.tolist(), self.kind_outcome.tolist(), strict=True),
                counts.tolist(),
                strict=True,
            )
        )
        cells = [
            (at, outcome, chance, seen.get((at, outcome), 0))
            for at in np.flatnonzero(trusted).tolist()
            for outcome, chance in self._chances(at).items()
        ]
        table = np.array(cells).reshape(-1, 4).T
        self.situation, self.outcome = table[:2].astype(np.intp)
        self.chance, self.seen = table[2].clip(0, 1), table[3]

    def overall(self) -> GroupCounts:
        return self._grouped("overall", np.zeros_like(self.beliefs), lambda _: "all draws")

    def by_situation(self) -> Iterator[GroupCounts]:
        def state(at: int) -> str:
            return self.observer.words(self.observer.beliefs[self.beliefs[at]])

        def setting(at: int) -> str:
            return self.setting_names[int(self.settings[at])]

        # Beliefs that are described alike, as "12 cards left", are counted together.
        numbers, places = np.unique(self.beliefs, return_inverse=True)
        known: dict[str, int] = {}
        words = (self.observer.words(self.observer.beliefs[number]) for number in numbers)
        named = np.array([known.setdefault(each, len(known)) for each in words])[places]
        states, settings = len(set(named[self.situation])) > 1, len(self.setting_names) > 1
        if states:
            yield self._grouped("state", named, state)
        if settings:
            yield self._grouped("input", self.settings, setting)
        if states and settings:
            each = named * len(self.setting_names) + self.settings
            yield self._grouped("state and input", each, lambda at: f"{state(at)}, {setting(at)}")
        if len(self.chance) > _FEW_TESTS:
            yield self._by_chance()

    def by_history(self, firsts: Array, player: Callable[[int], str]) -> Iterator[GroupCounts]:
        """The commonest outcomes by the draws since each last came, by the number of the draw, and
        by player."""
        lengths = np.diff(firsts, append=len(self.kinds))
        turns = np.arange(len(self.kinds), dtype=np.int32)
        turns -= np.repeat(firsts.astype(np.int32), lengths)
        totals = np.bincount(self.outcome, self.chance * self.draws[self.situation])
        followed = [o for o in np.argsort(-totals)[:_OUTCOMES_FOLLOWED].tolist() if totals[o]]
        yield from (self._by_drought(outcome, turns) for outcome in followed)
        bands = _bands(turns, _TURNS)
        del turns
        for outcome in followed:
            yield self._by_row("attempt", bands, outcome, _turn_words)
        if len(firsts) > 1:
            players = np.repeat(np.arange(len(firsts), dtype=np.int32), lengths)
            yield from (self._by_row("player", players, outcome, player) for outcome in followed)

    def _chances(self, at: int) -> dict[int, float]:
        chances = self.observer.chances(self.observer.beliefs[self.beliefs[at]], self.settings[at])
        if self.hits_only:
            return {1: chances.get(1, 0.0)}
        return {at: p for at, p in chances.items() if self.observer.outcomes[at] is not OTHERS}

    def _outcome_name(self, outcome: int) -> str:
        return "hit" if self.hits_only else item_name(self.observer.outcomes[outcome])

    def _grouped(self, topic: str, groups: Array, name: Callable[[int], str]) -> GroupCounts:
        """`groups` has the group of each situation, and `name` takes any situation in a group."""
        keys = groups[self.situation] * len(self.observer.outcomes) + self.outcome
        _, examples, places = np.unique(keys, return_index=True, return_inverse=True)
        expected = self.draws[self.situation] * self.chance
        draws = np.bincount(groups, self.draws)[groups[self.situation[examples]]]
        parts = self.seen, expected, expected * (1 - self.chance)

        def words(at: int) -> tuple[str, str]:
            cell = examples[at]
            return name(self.situation[cell]), self._outcome_name(self.outcome[cell])

        return GroupCounts(topic, words, draws, *(np.bincount(places, part) for part in parts))

    def _by_chance(self) -> GroupCounts:
        """Pools rare states and items. Those of one draw that are about as likely count as one."""
        width = len(_CHANCE_EDGES)
        bands = np.searchsorted(_CHANCE_EDGES[:-1], self.chance, "right") - 1
        places, keys = numbered(self.situation * width + bands)
        chance, draws = np.bincount(places, self.chance).clip(0, 1), self.draws[keys // width]
        parts = draws, np.bincount(places, self.seen), draws * chance, draws * chance * (1 - chance)

        def name(at: int) -> tuple[str, str]:
            span = f"chances of {percent(_CHANCE_EDGES[at])} to {percent(_CHANCE_EDGES[at + 1])}"
            return span, "hit" if self.hits_only else "such items"

        return GroupCounts("chance", name, *(np.bincount(keys % width, part) for part in parts))

    def _by_drought(self, outcome: int, turns: Array) -> GroupCounts:
        rows = np.arange(len(turns), dtype=np.int32)
        since = np.zeros_like(rows)
        since[1:] = rows[1:] * (self.kind_outcome == outcome)[self.kinds[:-1]]
        np.maximum.accumulate(since, out=since)
        np.minimum(np.subtract(rows, since, out=since), turns, out=since)
        del rows

        def name(at: int) -> str:
            span, what = _span(_DROUGHTS, at), self._outcome_name(outcome)
            if self.hits_only:
                return f"after {span} miss{'' if at == 1 else 'es'} in a row"
            return f"after {span} draw{'' if at == 1 else 's'} without {what}"

        return self._by_row("drought", _bands(since, _DROUGHTS), outcome, name)

    def _by_row(
        self, topic: str, groups: Array, outcome: int, name: Callable[[int], str]
    ) -> GroupCounts:
        own = self.outcome == outcome
        chance = np.bincount(self.situation[own], self.chance[own], len(self.beliefs))
        chance = chance[self.kind_situation]
        seen = self.kind_tested & (self.kind_outcome == outcome)
        by_kind = np.array([self.kind_tested, seen, chance, chance * (1 - chance)], np.float64)
        size, kinds = int(groups.max()) + 1, len(chance)
        if size * kinds <= _DENSE_KEYS:
            counts = _sums(groups.astype(np.int32) * kinds + self.kinds, size * kinds)
            parts = by_kind @ counts.reshape(size, kinds).T
        else:
            parts = np.array([_sums(groups, size, part, self.kinds) for part in by_kind])
        return GroupCounts(topic, lambda at: (name(at), self._outcome_name(outcome)), *parts)


def _sums(groups: Array, size: int, weights: Array | None = None, kinds: Any = None) -> Array:
    """A `bincount`, in pieces that save memory. Row i has the weight `weights[kinds[i]]`."""
    sums = np.zeros(size)
    for first in range(0, len(groups), _DRAWS_AT_ONCE):
        some = slice(first, first + _DRAWS_AT_ONCE)
        least = int(groups[some].min())
        part = np.bincount(groups[some] - least, None if weights is None else weights[kinds[some]])
        sums[least : least + len(part)] += part
    return sums


def _bands(numbers: Array, edges: Array) -> Array:
    every = np.arange(int(numbers.max()) + 1, dtype=np.int32)
    return (np.searchsorted(edges, every, "right") - 1).astype(np.uint8)[numbers]


def _turn_words(band: int) -> str:
    return f"draw {_span(_TURNS + 1, band)} of each player"


def _span(edges: Array, at: int) -> str:
    first, last = edges[at], edges[at + 1] - 1
    return f"{first:,}" if first == last else f"{first:,} to {last:,}"
