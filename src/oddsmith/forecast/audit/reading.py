"""A log's words in a design's terms: each result as an outcome, and its inputs as a setting."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import normalize

import numpy as np

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.audit.cells import Array
from oddsmith.forecast.audit.columns import Expected, stars_of
from oddsmith.forecast.audit.headings import names_input, rank_of
from oddsmith.forecast.audit.log import DrawLog
from oddsmith.forecast.audit.observer import OTHERS
from oddsmith.forecast.audit.tallies import numbered
from oddsmith.inputs.sweeps import settings_name
from oddsmith.randomizers.adjusted import adjusted_name, check_settings, with_settings
from oddsmith.randomizers.definition import Labels
from oddsmith.randomizers.families.numbered import by_one_card, by_results, is_numbered
from oddsmith.randomizers.forms import Hit, hit_labels, hit_names, machines_at, setting_of
from oddsmith.randomizers.items import NOTHING, item_name
from oddsmith.randomizers.machine import Machine, Transition, followed
from oddsmith.randomizers.spec import is_roll
from oddsmith.report.figures import as_fraction
from oddsmith.report.words import listing

if TYPE_CHECKING:
    from oddsmith.randomizers.spec import Spec

_HITS = "1 true t yes y hit h success crit critical win won proc"
_MISSES = "0 false f no n miss m fail failure normal loss lose lost"
_TRUTHS = dict.fromkeys(_HITS.split(), True) | dict.fromkeys(_MISSES.split(), False)
_INPUT_WORDS = {"rate": "the chance that each draw was given", "target": "the least card that hits"}
_PRIZES = ["no prize", "another prize", "the featured prize"]  # as `Stream.deal` numbers them
_WORDS_LISTED = 8
_WORD_SHOWN = 30
_FEW_STATES = 500  # with more, a bag or a deck is followed in a way that needs fewer
_STRANGE = object()  # the outcome of a result that the design does not have


class LogPass(NamedTuple):
    """One pass over the log, with a machine for each setting. `meant` has each result's outcome."""

    machines: list[Machine]
    outcomes: list[Any]
    meant: list[Any]


class DesignReading(NamedTuple):
    """`results` and `settings` have each row's place in a replay's `meant` and `machines`."""

    replays: list[LogPass]
    results: Array
    settings: Array | None
    setting_names: list[str]
    doubts: list[Doubt]


class DesignReader:
    def __init__(self, spec: "Spec", settings: Mapping[str, Any], hit: Hit) -> None:
        self.spec, self.settings = spec, settings
        # The parameters of a roll are its inputs. Their values are not known until the log is read.
        randomizer, known = with_settings(spec, settings, dict.fromkeys(self._parameters(), (1,)))
        check_settings(settings, known, "settings")
        self.randomizer, self.name = randomizer, adjusted_name(spec, randomizer, settings, known)
        self.items = {_folded(item_name(item)): item for item in randomizer.items}
        if _folded(NOTHING) in self.items:
            self.items = dict.fromkeys(("none", "-", ""), self.items[_folded(NOTHING)]) | self.items
        self.items |= {item_name(item): item for item in randomizer.items}
        self.hit_words = {_folded(name) for name in hit_names(hit, self.items)}
        self.labels: Labels = (
            hit_labels(randomizer, hit)
            if self.hit_words
            else {item: item for item in randomizer.items}
        )
        self.has_cards = is_numbered(randomizer) and not self.hit_words
        self.has_featured = randomizer._workings.blueprint.deals and not is_numbered(randomizer)
        self.expected = Expected(
            randomizer.inputs, self.is_result, self.has_cards, self.has_featured, "" in self.items
        )

    def _parameters(self) -> list[str]:
        if not is_roll(self.spec):
            return []
        from oddsmith.notation.formulas import parameters

        given = {name.casefold() for name in self.settings}
        named = parameters(self.spec, names=list(self.settings))
        return [name for name in named if name.casefold() not in given]

    def is_result(self, word: str) -> bool:
        folded = _folded(word)
        if self.items and not self.hit_words:
            return folded in self.items
        return (
            folded in self.items
            or folded in _TRUTHS
            or folded in self.hit_words
            or (self.has_cards and folded.isdecimal())
            or (self.has_featured and folded == "2")
        )

    def read(self, log: DrawLog) -> DesignReading:
        words = list(map(_folded, log.vocabularies[log.layout.result].words))
        results = log.codes[log.layout.result].astype(np.min_scalar_type(len(words)))
        doubts = list(self.randomizer._doubts)
        numbers = list(map(int, words)) if all(map(str.isdecimal, words)) else [0]
        if self.has_cards and max(numbers) > 1:
            return DesignReading(self._by_card(numbers), results, None, [""], doubts)
        if self.has_featured and (banner := self._banner(log, words, numbers, results, doubts)):
            return banner
        machines, names, settings = self._by_setting(log, doubts)
        outcomes = [False, True] if self.hit_words or not self.items else list(self.labels)
        meant = (
            self._items_meant(log, words) if self.items else self._hits_meant(log, words, doubts)
        )
        replays = [_replay(machines, outcomes, meant)]
        is_bag = self.randomizer._built_in and machines[0].block and len(outcomes) > 2
        if is_bag and machines[0].size > _FEW_STATES:
            replays = [_one_item(self._only(item), item, outcomes, meant) for item in outcomes]
        return DesignReading(replays, results, settings, names, doubts)

    def _only(self, item: Any) -> Machine:
        labels = {each: each if each == item else OTHERS for each in self.randomizer.items}
        return self.randomizer._workings.merged(labels)

    def _by_card(self, numbers: list[int]) -> list[LogPass]:
        deck = self.randomizer
        cards = range(1, (deck._machine.block or 0) + 1)
        return [_one_item(by_one_card(deck, n, OTHERS), n, cards, numbers) for n in cards]

    def _banner(
        self,
        log: DrawLog,
        words: list[str],
        numbers: list[int],
        results: Array,
        doubts: list[Doubt],
    ) -> DesignReading | None:
        """None if the log has only whether each try gave the featured prize."""
        layout, workings = log.layout, self.randomizer._workings
        usual = self.randomizer._machine
        dealt = followed(
            workings.blueprint, workings.states, None, words=usual.words, method="next_number"
        )
        dealt = replace(dealt, moves=partial(_named_prizes, dealt.moves))
        if layout.featured is not None:
            prizes = np.array(self._hits_meant(log, words, doubts), np.uint8)[results]
            featured = _truths(log, layout.featured)[log.codes[layout.featured]]
            replay = _replay([dealt], _PRIZES, _PRIZES)
            return DesignReading([replay], prizes * (1 + featured), None, [""], doubts)
        if min(numbers) == 0 and max(numbers) > 1 and not self.hit_words:
            return DesignReading(
                [_replay([dealt], _PRIZES, list(map(dict(enumerate(_PRIZES)).get, numbers)))],
                results,
                None,
                [""],
                doubts,
            )
        if rank_of(layout.heading(layout.result), "rarity") is None or "featured" in str(words):
            return None
        doubt = "A rarity does not say which prizes were featured, so only their timing was tested."
        doubts.append(Doubt(f"{doubt} To test the rest, add a column headed featured."))
        plain = with_settings(self.randomizer, {"featured": None})[0]._machine
        replay = _replay([plain], [False, True], self._hits_meant(log, words, doubts))
        return DesignReading([replay], results, None, [""], doubts)

    def _by_setting(
        self, log: DrawLog, doubts: list[Doubt]
    ) -> tuple[list[Machine], list[str], Array | None]:
        inputs, randomizer = log.layout.inputs, self.randomizer
        if missing := [one.name for one in randomizer._inputs if one.name not in inputs]:
            raise OddsmithError(
                f"{quoted(self.name)} takes {listing(missing)} with each draw, so {log.name} needs"
                f" a column headed {missing[0]}. If it has another heading, give that as in"
                f" {Option('inputs', {missing[0]: 'COLUMN'})}.",
                option="inputs",
            )
        if not inputs:
            return machines_at(randomizer, self.labels, [{}]), [""], None
        keys = np.zeros(log.size, np.int64)
        values = {name: self._values(log, name, doubts) for name in inputs}
        for name, at in inputs.items():
            keys = keys * len(values[name]) + log.codes[at]
        settings, distinct = numbered(keys)
        places = zip(*np.unravel_index(distinct, [len(v) for v in values.values()]), strict=True)
        draws = [
            {name: values[name][at] for name, at in zip(inputs, row, strict=True)} for row in places
        ]
        if self._parameters():
            numbers = {name: list(map(_as_number, words)) for name, words in values.items()}
            randomizer = with_settings(self.spec, self.settings, numbers)[0]
        machines = machines_at(randomizer, self.labels, draws)
        if is_numbered(randomizer) and machines[0].size > _FEW_STATES:
            machines = by_results(randomizer, [setting_of(randomizer, draw) for draw in draws])
        names = list(map(settings_name, draws))
        return machines, names, settings.astype(np.min_scalar_type(len(names)))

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
        if blueprint.dial and not names_input(heading := log.layout.heading(at), name):
            doubts.append(Doubt(f"{heading} was taken to be {_INPUT_WORDS[name]}."))
        checks: dict[str, Callable[[str], object]] = {
            one.name: one.place for one in blueprint.inputs
        }
        checks |= dict.fromkeys(self._parameters(), _as_number)
        check = blueprint.dial.notch if blueprint.dial else checks[name]
        for word, row in zip(words, vocabulary.first_rows, strict=True):
            try:
                check(word)
            except OddsmithError as error:
                raise OddsmithError(f"{log.where(row)}: {error.problem}") from None
        return words

    def _hits_meant(self, log: DrawLog, words: list[str], doubts: list[Doubt]) -> list[Any]:
        results = log.vocabularies[log.layout.result]
        if self.hit_words:
            if absent := self.hit_words.difference(words):
                raise OddsmithError(
                    f"No result in {log.name} is {listing(sorted(absent), 'or')}. It has"
                    f" {_some(results.words)}.",
                    option="hit",
                )
            return [word in self.hit_words for word in words]
        is_rarity = rank_of(log.layout.heading(log.layout.result), "rarity") is not None
        is_rarity |= not any(map(str.isdecimal, words))
        if is_rarity and all(stars := list(map(stars_of, words))) and min(stars) < max(stars) > 2:
            top = results.words[stars.index(max(stars))]
            choice = f"If others count too, name them all with {Option('hit')}."
            doubts.append(Doubt(f"The highest rarity, {top}, was taken as a hit. {choice}"))
            return [each == max(stars) for each in stars]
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


def _replay(machines: list[Machine], outcomes: list[Any], meant: list[Any]) -> LogPass:
    known = set(outcomes)
    meant = [outcome if outcome in known else _STRANGE for outcome in meant]
    return LogPass(machines, outcomes + [_STRANGE] * (_STRANGE in meant), meant)


def _one_item(machine: Machine, item: Any, items: Sequence[Any], meant: list[Any]) -> LogPass:
    """An item's chance depends only on how many pieces are left, and on how many are that item.

    So a bag with a million states can be followed one item at a time, in a few states for each.
    """
    others = set(items) - {item}
    return _replay([machine], [OTHERS, item], [OTHERS if one in others else one for one in meant])


def _named_prizes(moves: Callable[[Any], Sequence[Transition]], state: Any) -> list[Transition]:
    return [move._replace(outcome=_PRIZES[move.outcome]) for move in moves(state)]


def _truths(log: DrawLog, at: int) -> Array:
    """Each different word of a column of yes and no, as 1 or 0. A blank is no."""
    vocabulary = log.vocabularies[at]
    truths = [(_TRUTHS | {"": False}).get(_folded(word)) for word in vocabulary.words]
    if None in truths:
        first = truths.index(None)
        raise OddsmithError(
            f"{log.where(vocabulary.first_rows[first])}: {quoted(vocabulary.words[first])} under"
            f" {log.layout.heading(at)} is neither yes nor no. Write 1 or 0."
        )
    return np.array(truths, np.uint8)


def _as_number(word: str) -> int | Fraction:
    number = as_fraction(word)
    return int(number) if number.denominator == 1 else number


def _folded(word: str) -> str:
    return re.sub(
        r"(?<=\d)[.,]0+$", "", " ".join(normalize("NFKC", word).casefold().split())
    ).rstrip(".")


def _some(words: Sequence[str]) -> str:
    return ", ".join(word[:_WORD_SHOWN] for word in words[:_WORDS_LISTED]) + ", ..." * (
        len(words) > _WORDS_LISTED
    )


def _are_percentages(words: Sequence[str]) -> bool:
    plain = all(re.fullmatch(r"\d+(\.\d+)?", word) for word in words)
    return plain and max(map(as_fraction, words)) > Fraction(1)
