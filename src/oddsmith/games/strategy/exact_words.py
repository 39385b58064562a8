"""A policy in words: the simplest description that is true of every decision that can come up."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby, permutations
from typing import Any, NamedTuple

import numpy as np

from oddsmith.dice.outcomes import ordered
from oddsmith.games.explore.endings import is_amount
from oddsmith.games.strategy.clues import (
    ClueValues,
    clues_at,
    is_short,
    known_at,
    total_rolled,
    value_text,
)
from oddsmith.games.strategy.decisions import Decision, Decisions
from oddsmith.games.strategy.tactics import OptionTable, act_text
from oddsmith.report.words import listing
from oddsmith.rules.forks import ME, option_text, player_text

_FEW = 500  # decisions that are quick to go through
_SAMPLE = 120  # of more, these are enough to rule most descriptions out
_MOST_RUNS, _MOST_CASES, _MOST_CLUES, _MOST_KINDS = 8, 5, 8, 3000
_LONGEST = 260  # characters; nobody could follow more


class Advice(NamedTuple):
    line: Decisions
    sentence: str
    is_complete: bool  # if not, it says only what the choice depends on


class _Said(NamedTuple):
    words: str  # empty if there is no short way to say it
    clues: tuple[str, ...] = ()  # those that it goes by


class _Case(NamedTuple):
    clues: Mapping[str, Hashable]
    good: tuple[str, ...]  # the options that are best, as words


def advice(lines: Sequence[Decisions]) -> list[Advice]:
    """A sentence for the decisions of each line that best play can reach."""
    lines = [line for line in lines if line.reached()]
    players = [line.fork.by for line in lines]
    return [_advice(line, len(lines) > 1, players.count(line.fork.by) > 1) for line in lines]


def _advice(line: Decisions, is_one_of_several: bool, has_other_lines: bool) -> Advice:
    reached, fork = line.reached(), line.fork
    words = _of_all(line)
    if not words and len(reached) < len(line) and (words := _of_all(reached)):
        words += ", in the positions that best play reaches"
    is_named = words and any(isinstance(option, str) for option in fork.options)
    is_placed = (is_one_of_several if fork.by is ME else has_other_lines) and not is_named
    whose = "" if fork.by is ME else f"for {player_text(fork.by)}, "
    said = words or _depends(list(line.sample(_FEW if len(line) <= _FEW else _SAMPLE // 2)))
    return Advice(line, whose + f"at line {fork.site.line}, " * is_placed + said, bool(words))


def _of_all(line: Decisions) -> str:
    said = _simply(list(line)) if len(line) <= _FEW else _of_many(line)
    return said.words if len(said.words) <= _LONGEST else ""


def _of_many(line: Decisions) -> _Said:
    """What is true of a sample is tried on one decision of each kind that its clues tell apart."""
    rows = np.arange(len(line))[:: len(line) // _SAMPLE]
    if not (said := _simply(list(line[rows]))).words:
        return said
    kinds, clues, tried = OptionTable(line).kinds(), dict[str, ClueValues](), set()
    while said.words and said.clues not in tried:
        tried.add(said.clues)
        if missing := {*said.clues} - clues.keys():
            clues |= clues_at(line, missing)
        if not clues.keys() >= {*said.clues}:
            return _Said("")
        codes = np.unique(kinds, return_inverse=True)[1]
        for name in said.clues:
            codes = codes * len(line) + np.unique(clues[name].numbers, return_inverse=True)[1]
        rows = np.union1d(rows, np.unique(codes, return_index=True)[1])
        said = _simply(list(line[rows])) if len(rows) <= _MOST_KINDS else _Said("")
    return said


def _simply(decisions: Sequence[Decision]) -> _Said:
    if all(len(decision.good) == len(decision.options) for decision in decisions):
        return _Said("every option is as good as any other")
    cases = [
        _Case(_usable_clues(d), tuple(act_text(d.options[at]) for at in d.good)) for d in decisions
    ]
    is_one_offer = len({id(decision.fork) for decision in decisions}) == 1
    always = _common(cases)
    if always and is_one_offer:
        return _Said(f"{'always ' if len(cases) > 1 else ''}{_either(always)}")
    return _Said(words) if (words := _extreme(decisions)) else _by_clues(cases, decisions[0])


def _by_clues(cases: Sequence[_Case], example: Decision) -> _Said:
    if always := _common(cases):
        return _Said(f"always {_either(always)}")
    names = _varying(case.clues for case in cases)[:_MOST_CLUES]
    rolls = [event for event in example.events if event.fork.verb in ("roll", "draw")]
    for name in names:
        is_the_roll = len(rolls) == 1 and name not in example.state and len(names) == 1
        if words := _by_one(cases, name, "on" if is_the_roll else ""):
            return _Said(words, (name,))
    names.sort(key=lambda name: len({case.clues[name] for case in cases}))
    pairs = (_Said(_by_two(cases, *pair), pair) for pair in permutations(names, 2))
    return next((said for said in pairs if said.words), _Said(""))


def _usable_clues(decision: Decision) -> dict[str, Hashable]:
    known = known_at(decision) | total_rolled(decision.events)
    return {name: _plain(value) for name, value in known.items() if _is_usable(value)}


def _is_usable(value: Any) -> bool:
    return type(value) is int or is_short(value)


def _plain(value: Any) -> Hashable:
    return value if is_amount(value) or isinstance(value, str) else value_text(value)


def _common(cases: Sequence[_Case]) -> tuple[str, ...]:
    return tuple(act for act in cases[0].good if all(act in case.good for case in cases))


def _either(acts: Sequence[str]) -> str:
    """`choose 1 or 2`, with the verb only once."""
    shares_verb = acts[0].startswith("choose ")
    others = (act.removeprefix("choose ") if shares_verb else act for act in acts[1:])
    return listing([acts[0], *others], "or")


def _extreme(decisions: Sequence[Decision]) -> str:
    if all(is_amount(option) for decision in decisions for option in decision.options):
        for word, pick in (("highest", max), ("lowest", min)):
            if all(d.options.index(pick(d.options)) in d.good for d in decisions):
                return f"take the {word}"
    return ""


def _varying(all_clues: Iterable[Mapping[str, Hashable]]) -> list[str]:
    """The clues that every decision has, and that are not always the same."""
    first, *rest = all_clues
    shared = [name for name in first if all(name in other for other in rest)]
    return [name for name in shared if any(other[name] != first[name] for other in rest)]


def _split(cases: Sequence[_Case], name: str) -> dict[Any, list[_Case]]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.clues[name]].append(case)
    return {value: groups[value] for value in ordered(groups)}


def _by_one(cases: Sequence[_Case], name: str, lead: str = "") -> str:
    """`push on 1 to 4, stop on 5 or 6`, if this one clue settles it."""
    acts = {}
    for value, group in _split(cases, name).items():
        if not (common := _common(group)):
            return ""
        acts[value] = _either(common)
    ranges = _ranges(acts, _MOST_RUNS)
    if len(ranges) == 1:
        return next(iter(ranges))
    lead = lead or f"when {name} is"
    return ", ".join(f"{act} {lead} {where}" for act, where in ranges.items())


def _by_two(cases: Sequence[_Case], outer: str, inner: str) -> str:
    sentences = {}
    for value, group in _split(cases, outer).items():
        if not (words := _by_one(group, inner)):
            return ""
        sentences[value] = words
    ranges = _ranges(sentences, _MOST_CASES)
    return "; ".join(f"if {outer} is {where}, {words}" for words, where in ranges.items())


def _ranges(words: Mapping[Any, str], most: int) -> dict[str, str]:
    """The values that go with each wording, as `1 to 4 or 6`. Empty if they are too scattered."""
    parts: dict[str, list[str]] = defaultdict(list)
    for wording, same in groupby(words, words.get):
        values = list(same)
        run = [option_text(value) for value in values]
        is_span = len(run) > 2 and all(map(is_amount, values))
        parts[str(wording)] += [f"{run[0]} to {run[-1]}"] if is_span else run
    if len(parts) > most or sum(map(len, parts.values())) > 2 * most:
        return {}
    return {wording: listing(where, "or") for wording, where in parts.items()}


def _depends(decisions: Sequence[Decision]) -> str:
    known = ({name: value_text(x) for name, x in known_at(d).items()} for d in decisions)
    names = _varying(known)
    options = decisions[0].options
    is_one_offer = all(decision.fork is decisions[0].fork for decision in decisions)
    if is_one_offer and len(options) <= _MOST_CASES and all(isinstance(x, str) for x in options):
        question = f"the choice between {listing(options)}"
    else:
        question = "the best option"
    return f"{question} depends on {listing(names) or 'what has happened so far'}"
