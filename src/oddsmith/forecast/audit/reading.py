"""A log's words in a design's terms: each result as an outcome, and its inputs as a setting."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.audit.cells import Array
from oddsmith.forecast.audit.log import DrawLog
from oddsmith.forecast.audit.tallies import numbered
from oddsmith.inputs.sweeps import settings_name
from oddsmith.randomizers.definition import Labels, Randomizer
from oddsmith.randomizers.families.numbered import by_number, is_numbered
from oddsmith.randomizers.forms import Hit, hit_labels, hit_names, machines_at
from oddsmith.randomizers.items import NOTHING, item_name
from oddsmith.randomizers.machine import Machine, followed
from oddsmith.report.figures import as_fraction
from oddsmith.report.words import listing

_HITS = "1 true t yes y hit h success crit critical win won proc"
_MISSES = "0 false f no n miss m fail failure normal loss lose lost"
_TRUTHS = dict.fromkeys(_HITS.split(), True) | dict.fromkeys(_MISSES.split(), False)
_WORDS_LISTED = 8
_STRANGE = object()  # the outcome of a result that the design does not have


class DesignReading(NamedTuple):
    """There is a machine and a name for each setting. `symbols` is as `Observer` takes them."""

    machines: list[Machine]
    setting_names: list[str]
    outcomes: list[Any]
    symbols: Array
    doubts: list[Doubt]


class DesignReader:
    def __init__(self, randomizer: Randomizer, hit: Hit) -> None:
        self.randomizer = randomizer
        self.items = {_folded(item_name(item)): item for item in randomizer.items}
        if _folded(NOTHING) in self.items:
            self.items = dict.fromkeys(("none", "-"), self.items[_folded(NOTHING)]) | self.items
        self.items |= {item_name(item): item for item in randomizer.items}
        self.hit_words = {_folded(name) for name in hit_names(hit, self.items)}
        self.labels: Labels = (
            hit_labels(randomizer, hit)
            if self.hit_words
            else {item: item for item in randomizer.items}
        )
        self.deals = randomizer._workings.blueprint.deals and not self.hit_words

    def is_result(self, word: str) -> bool:
        folded = _folded(word)
        if self.items and not self.hit_words:
            return folded in self.items
        return (
            folded in self.items
            or folded in _TRUTHS
            or folded in self.hit_words
            or (self.deals and folded.isdecimal())
        )

    def read(self, log: DrawLog) -> DesignReading:
        results = log.vocabularies[log.layout.result]
        words = list(map(_folded, results.words))
        doubts: list[Doubt] = []
        if self.deals and all(map(str.isdecimal, words)) and max(map(int, words)) > 1:
            machines, names, settings, outcomes = self._by_number()
            meant: list[Any] = [n if n in outcomes else _STRANGE for n in map(int, words)]
        else:
            machines, names, settings = self._by_setting(log, doubts)
            outcomes = [False, True] if self.hit_words or not self.items else list(self.labels)
            meant = self._items_meant(log, words) if self.items else self._hits_meant(log, words)
        outcomes += [_STRANGE] * any(outcome is _STRANGE for outcome in meant)
        places = {outcome: place for place, outcome in enumerate(outcomes)}
        kind = np.int32 if 3 * len(outcomes) * len(machines) < 2**31 else np.int64
        symbols: Array = np.array([places[outcome] for outcome in meant], kind)[
            log.codes[log.layout.result]
        ]
        if settings is not None:
            symbols += settings.astype(kind) * len(outcomes)
        return DesignReading(machines, names, outcomes, symbols, doubts)

    def _by_number(self) -> tuple[list[Machine], list[str], None, list[Any]]:
        """The log has what `Stream.deal` gives: each card's number, or which prize it was."""
        blueprint, usual = self.randomizer._workings.blueprint, self.randomizer._machine
        size = self.randomizer._workings.states
        if not is_numbered(self.randomizer):
            machine = followed(
                blueprint, size, None, words=usual.words, settings=(), method="next_number"
            )
            return [machine], [""], None, [0, 1, 2]
        cards = range(1, (usual.block or 0) + 1)
        return [by_number(self.randomizer)], [""], None, list(cards)

    def _by_setting(
        self, log: DrawLog, doubts: list[Doubt]
    ) -> tuple[list[Machine], list[str], Array | None]:
        inputs = log.layout.inputs
        if missing := [one.name for one in self.randomizer._inputs if one.name not in inputs]:
            raise OddsmithError(
                f"{quoted(self.randomizer.name)} takes {listing(missing)} with each draw, so"
                f" {log.name} needs a column headed {missing[0]}."
            )
        if not inputs:
            return machines_at(self.randomizer, self.labels, [{}]), [""], None
        keys = np.zeros(log.size, np.int64)
        values = {name: self._values(log, name, doubts) for name in inputs}
        for name, at in inputs.items():
            keys = keys * len(values[name]) + log.codes[at]
        settings, distinct = numbered(keys)
        places = zip(*np.unravel_index(distinct, [len(v) for v in values.values()]), strict=True)
        draws = [
            {name: values[name][at] for name, at in zip(inputs, row, strict=True)} for row in places
        ]
        return (
            machines_at(self.randomizer, self.labels, draws),
            list(map(settings_name, draws)),
            settings,
        )

    def _values(self, log: DrawLog, name: str, doubts: list[Doubt]) -> list[str]:
        """An input's words, each of which is known to be in range."""
        at, blueprint = log.layout.inputs[name], self.randomizer._workings.blueprint
        vocabulary = log.vocabularies[at]
        words = [re.sub(r"^(\d+),(\d+%?)$", r"\1.\2", word) for word in vocabulary.words]
        if blueprint.dial and name == "rate" and _are_percentages(words):
            words = [f"{word}%" for word in words]
            doubts.append(
                Doubt(f"The numbers under {log.layout.heading(at)} were read as percentages.")
            )
        checks = {one.name: one.place for one in blueprint.inputs}
        check = blueprint.dial.notch if blueprint.dial else checks[name]
        for word, row in zip(words, vocabulary.first_rows, strict=True):
            try:
                check(word)
            except OddsmithError as error:
                raise OddsmithError(f"{log.where(row)}: {error.problem}") from None
        return words

    def _hits_meant(self, log: DrawLog, words: list[str]) -> list[Any]:
        results = log.vocabularies[log.layout.result]
        if self.hit_words:
            if absent := self.hit_words.difference(words):
                raise OddsmithError(
                    f"No result in {log.name} is {listing(sorted(absent), 'or')}. It has"
                    f" {_some(results.words)}.",
                    option="hit",
                )
            return [word in self.hit_words for word in words]
        for word, written, row in zip(words, results.words, results.first_rows, strict=True):
            if word not in _TRUTHS:
                raise OddsmithError(
                    f"{log.where(row)}: {quoted(written)} is neither a hit nor a miss. Correct it,"
                    f" or say which of the results ({_some(results.words)}) are hits, using"
                    f" {Option('hit')}.",
                    option="hit",
                )
        meant = [_TRUTHS[word] for word in words]
        hits = {word: None for word in words if _TRUTHS[word]}
        if {"crit", "critical"} & hits.keys() and len(hits) > 1:
            raise OddsmithError(
                f"{log.name} has {_some(results.words)}. Name the hits with {Option('hit')}.",
                option="hit",
            )
        return meant

    def _items_meant(self, log: DrawLog, words: list[str]) -> list[Any]:
        results = log.vocabularies[log.layout.result]
        if self.hit_words and not self.items.keys() >= set(words) and _TRUTHS.keys() >= set(words):
            return [_TRUTHS[word] for word in words]
        meant = []
        for word, written, row in zip(words, results.words, results.first_rows, strict=True):
            item = self.items.get(written, self.items.get(word, _STRANGE))
            if item is _STRANGE:
                self._check_stranger(log, written, row, any(w in self.items for w in words))
            meant.append(item if item is _STRANGE else self.labels[item])
        return meant

    def _check_stranger(self, log: DrawLog, written: str, row: int, others_fit: bool) -> None:
        """An item that the design lacks is an impossible draw, unless it looks like a slip."""
        names = list(map(item_name, self.randomizer.items))
        near = (
            [] if written.isdecimal() else get_close_matches(_folded(written), self.items, 1, 0.8)
        )
        if near or not others_fit:
            fix = (
                f"Did you mean {quoted(item_name(self.items[near[0]]))}?"
                if near
                else f"It deals {_some(names)}. If the log has only hits and misses, say which"
                f" items are hits, using {Option('hit')}."
            )
            raise OddsmithError(f"{log.where(row)}: the design has no {quoted(written)}. {fix}")


def _folded(word: str) -> str:
    return re.sub(
        r"(?<=\d)[.,]0+$", "", " ".join(normalize("NFKC", word).casefold().split())
    ).rstrip(".")


def _some(words: Sequence[str]) -> str:
    return ", ".join(words[:_WORDS_LISTED]) + ", ..." * (len(words) > _WORDS_LISTED)


def _are_percentages(words: Sequence[str]) -> bool:
    plain = all(re.fullmatch(r"\d+(\.\d+)?", word) for word in words)
    return plain and max(map(as_fraction, words)) > Fraction(1)
