"""A policy in words: the simplest description that is true of every decision that can come up."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby, permutations
from typing import Any, NamedTuple

from oddsmith.dice.outcomes import ordered
from oddsmith.games.explore.endings import is_amount
from oddsmith.games.policy import Decision, Decisions
from oddsmith.report.words import listing
from oddsmith.rules.forks import RIVAL, Event, option_text
from oddsmith.rules.states import Placeholder

_FEW = 500  # decisions that are quick to go through
_SAMPLE = 120  # of more, these are enough to rule most descriptions out
_MOST_RUNS, _MOST_CASES, _MOST_CLUES = 8, 5, 8
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NOUNS = {"roll": "roll", "draw": "card", "chance": "chance"}
TOTAL = "the total rolled"


class _Case(NamedTuple):
    clues: Mapping[str, Hashable]
    good: tuple[str, ...]  # the options that are best, as words


def advice(lines: Sequence[Decisions]) -> list[str]:
    """A sentence for the decisions of each line that best play can reach."""
    lines = [line for line in lines if line.reached()]
    return [_sentence(line, len(lines) > 1) for line in lines]


def _sentence(line: Decisions, is_one_of_several: bool) -> str:
    reached = line.reached()
    words = _of_all(line)
    if not words and len(reached) < len(line) and (words := _of_all(reached)):
        words += ", in the positions that best play reaches"
    fork = reached.head(1)[0]._fork
    is_named = words and any(isinstance(option, str) for option in fork.options)
    where = f"at line {fork.site.line}, " if is_one_of_several and not is_named else ""
    return ("for the rival, " if fork.by is RIVAL else where) + (
        words or _depends(line.sample(_FEW if len(line) <= _FEW else _SAMPLE))
    )


def _of_all(line: Decisions) -> str:
    is_hopeless = len(line) > _FEW and not _simply(line.sample(_SAMPLE))
    return "" if is_hopeless else _simply(line.head(len(line)))


def clues(decision: Decision) -> dict[str, Any]:
    """What the player can go by: the rule's arguments, and what has happened in this call."""
    return {**decision.state, **happenings(decision._events)}


def happenings(events: Sequence[Event]) -> dict[str, Any]:
    """The result of each event, by the name that a sentence would give it."""
    found: dict[str, Any] = {}
    if not events:
        return found
    counts = Counter(_noun(event) for event in events)
    seen: Counter[str] = Counter()
    for event in events:
        noun = _noun(event)
        seen[noun] += 1
        found[_name(noun, seen[noun], counts[noun], event)] = event.result
    return found


def _noun(event: Event) -> str:
    return event.fork.label or _NOUNS.get(event.fork.verb, "choice")


def _name(noun: str, nth: int, count: int, event: Event) -> str:
    is_variable = noun == event.fork.label
    if count == 1:
        return noun if is_variable else f"the {noun}"
    if is_variable or nth > len(_ORDINALS):
        return f"{noun} {nth}"
    return f"the {_ORDINALS[nth - 1]} {noun}"


def _simply(decisions: Sequence[Decision]) -> str:
    """Empty if there is no short way to say it."""
    if all(len(decision._good) == len(decision.options) for decision in decisions):
        return "every option is as good as any other"
    cases = [
        _Case(_usable_clues(d), tuple(_act(d.options[at]) for at in d._good)) for d in decisions
    ]
    is_one_offer = len({id(decision._fork) for decision in decisions}) == 1
    always = _common(cases)
    if always and is_one_offer:
        return f"{'always ' if len(cases) > 1 else ''}{listing(always, 'or')}"
    return _extreme(decisions) or _by_clues(cases, decisions[0])


def _by_clues(cases: Sequence[_Case], example: Decision) -> str:
    if always := _common(cases):
        return f"always {listing(always, 'or')}"
    names = _varying(case.clues for case in cases)[:_MOST_CLUES]
    rolls = [event for event in example._events if event.fork.verb in ("roll", "draw")]
    for name in names:
        is_the_roll = len(rolls) == 1 and name not in example.state and len(names) == 1
        if words := _by_one(cases, name, "on" if is_the_roll else ""):
            return words
    names.sort(key=lambda name: len({case.clues[name] for case in cases}))
    pairs = (_by_two(cases, outer, inner) for outer, inner in permutations(names, 2))
    return next(filter(None, pairs), "")


def _usable_clues(decision: Decision) -> dict[str, Hashable]:
    found = {name: _plain(value) for name, value in clues(decision).items()}
    rolled = [event.result for event in decision._events if event.fork.verb == "roll"]
    if len(rolled) > 1 and all(type(result) is int for result in rolled):
        found[TOTAL] = sum(rolled)
    return found


def _plain(value: Any) -> Hashable:
    return value if is_amount(value) or isinstance(value, str) else option_text(value)


def _act(option: Any) -> str:
    if isinstance(option, str):
        return option
    return f"{'go to' if type(option) is Placeholder else 'choose'} {option_text(option)}"


def _common(cases: Sequence[_Case]) -> tuple[str, ...]:
    return tuple(act for act in cases[0].good if all(act in case.good for case in cases))


def _extreme(decisions: Sequence[Decision]) -> str:
    if all(is_amount(option) for decision in decisions for option in decision.options):
        for word, pick in (("highest", max), ("lowest", min)):
            if all(d.options.index(pick(d.options)) in d._good for d in decisions):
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
        acts[value] = listing(common, "or")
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
    names = [name for name in _varying(map(_usable_clues, decisions)) if name != TOTAL]
    options = decisions[0].options
    is_one_offer = all(decision._fork is decisions[0]._fork for decision in decisions)
    if is_one_offer and len(options) <= _MOST_CASES and all(isinstance(x, str) for x in options):
        question = f"the choice between {listing(options)}"
    else:
        question = "the best option"
    return f"{question} depends on {listing(names) or 'what has happened so far'}"
