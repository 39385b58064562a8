"""Situations and strategies in words. A rule's own variable names are used where it has them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from oddsmith.games.hidden.game import Situation
from oddsmith.report.figures import Number, percent
from oddsmith.report.words import listing, spans
from oddsmith.rules.forks import Event, Fork, option_text, story

_SAME = "that number"
_UNNAMED = {"roll": "the roll", "draw": "the card", "chance": "the chance"}
# A variable with one of these names can lead an instruction: `claim 4`.
_VERBS = frozenset(
    {"announce", "ask", "bet", "bid", "call", "claim", "declare", "guess", "hide", "move", "offer"}
    | {"pick", "play", "reply", "say", "search", "send", "show", "stake", "take", "wager"}
)


class Clue(NamedTuple):
    """Something known, such as `rolled is 1 or 2`: a lead, and any one of some values."""

    lead: str
    values: tuple[int | str, ...]
    is_move: bool = False

    @property
    def alternatives(self) -> str:
        numbers = [value for value in self.values if isinstance(value, int)]
        return spans(numbers) if len(numbers) == len(self.values) else listing(self.values, "or")


Clues = tuple[Clue, ...]  # the moves that were seen, and then the luck
Case = tuple[Clues, str]  # and what to do about it


def action(fork: Fork, option: object) -> str:
    """`fold`, or `claim 4` for an option that does not speak for itself."""
    text = option_text(option)
    return text if isinstance(option, str) else f"{_subject(fork)} {text}".strip()


def clues_of(situations: Iterable[Situation]) -> dict[Situation, Clues]:
    """What is known in each of a player's situations, in the order that a reader would look.

    Who made each move, and which options are offered, are said only to tell two situations apart.
    """
    clues = {s: _clues(s.memory.events) for s in situations}
    memories = Counter(known for known, _ in {(clues[s], s.memory) for s in clues})
    sharing = Counter(situation.memory for situation in clues)
    for situation, known in clues.items():
        if memories[known] > 1:
            events = situation.memory.events
            known = (Clue("the story so far is", (f"[{story(events, len(events))}]",)),)
        if sharing[situation.memory] > 1:
            known += (Clue("the options are", (listing(map(option_text, situation.options)),)),)
        clues[situation] = known
    ranks = _ranks(clues.values())
    return dict(sorted(clues.items(), key=lambda item: _place(item[1], ranks)))


def condition(clues: Clues) -> str:
    """`when mine is 2, after check then bet`."""
    luck = groupby((c for c in clues if c.values and not c.is_move), lambda clue: clue.lead)
    facts = [f"{lead} {' then '.join(c.alternatives for c in same)}" for lead, same in luck]
    moves = [f"{clue.lead} {clue.alternatives}".strip() for clue in clues if clue.is_move]
    parts = {"when": listing(facts), "after": listing(moves, "then")}
    return ", ".join(f"{word} {part}" for word, part in parts.items() if part) or "at the start"


def advice(fork: Fork, chances: Sequence[Number]) -> str:
    """`fold`, `claim 5 or 6, equally often`, or `call (33.3%) or fold (66.7%)`."""
    taken = [(option, p) for option, p in zip(fork.options, chances, strict=True) if p]
    options, shares = [option for option, _ in taken], {percent(p) for _, p in taken}
    lead = "" if isinstance(options[0], str) else f"{_verb(fork)} "
    if len(shares) > 1:
        return lead + listing((f"{option_text(o)} ({percent(p)})" for o, p in taken), "or")
    either = Clue("", tuple(map(_value, options))).alternatives
    return f"{lead}{either}{', equally often' * (len(taken) > 1)}"


def echo(fork: Fork, chances: Sequence[Number], clues: Clues) -> str:
    """`claim that number`, if the advice is to repeat the one thing that is known."""
    taken = tuple(option for option, p in zip(fork.options, chances, strict=True) if p)
    repeats = len(clues) == 1 and type(taken[0]) is int and clues[0].values == taken
    return f"{_verb(fork)} {_SAME}" if repeats else ""


def instructions(cases: Sequence[Case]) -> list[str]:
    """What to do in all of these cases, in few lines."""
    whats = {what for _, what in cases}
    if len(whats) == 1 and (len(cases) > 1 or not cases[0][0]) and _SAME not in cases[0][1]:
        return [f"{'every time: ' * (len(cases) > 1)}{whats.pop()}"]
    return [f"{condition(clues)}: {what}" for clues, what in _merged(cases)]


def _merged(cases: Sequence[Case]) -> list[Case]:
    """Cases with the same advice that differ only in one piece of luck, or in the last move."""
    kinds: dict[Any, list[Case]] = defaultdict(list)
    for case in cases:
        kinds[tuple(clue if clue.is_move else clue.lead for clue in case[0])].append(case)
    moved: dict[Any, list[Clues]] = defaultdict(list)
    for clues, what in (case for kind in kinds.values() for case in _over_luck(kind)):
        last = sum(clue.is_move for clue in clues) - 1
        moved[last, what, _but_for(clues, last)].append(clues)
    merged = [(_joined(group, last), what) for (last, what, _), group in moved.items()]
    ranks = _ranks(clues for clues, _ in cases)
    return sorted(merged, key=lambda case: _place(case[0], ranks))


def _over_luck(cases: list[Case]) -> list[Case]:
    """Join cases that follow the same moves. Luck that never matters is left with no values."""
    for place in (place for place, clue in enumerate(cases[0][0]) if not clue.is_move):
        possible = len({clues[place] for clues, _ in cases})
        groups: dict[Case, list[Clues]] = defaultdict(list)
        for clues, what in cases:
            groups[_but_for(clues, place), what].append(clues)
        cases = []
        for (rest, what), group in groups.items():
            matters = len(group) < possible or possible == 1 or _SAME in what
            cases.append((_joined(group, place) if matters else rest, what))
    return cases


def _but_for(clues: Clues, place: int) -> Clues:
    return _with(clues, place, ())


def _joined(group: list[Clues], place: int) -> Clues:
    if len(group) == 1:
        return group[0]
    values = dict.fromkeys(value for clues in group for value in clues[place].values)
    return _with(group[0], place, tuple(values))


def _with(clues: Clues, place: int, values: tuple[int | str, ...]) -> Clues:
    if place < 0:
        return clues
    lead, _, is_move = clues[place]
    return (*clues[:place], Clue(lead, values, is_move), *clues[place + 1 :])


def _ranks(all_clues: Iterable[Clues]) -> dict[int | str, int]:
    """Numbers go in their own order, and words in the order in which they are met."""
    values = dict.fromkeys(clue.values[0] for clues in all_clues for clue in clues)
    return {value: value if isinstance(value, int) else at for at, value in enumerate(values)}


def _place(clues: Clues, ranks: dict[int | str, int]) -> tuple[int, list[int]]:
    return len(clues), [ranks[clue.values[0]] if clue.values else 0 for clue in clues]


def _clues(events: Iterable[Event]) -> Clues:
    return tuple(sorted(map(_clue, events), key=lambda clue: not clue.is_move))


@lru_cache(maxsize=4096)
def _clue(event: Event) -> Clue:
    fork, values = event.fork, (_value(event.result),)
    if fork.by is None:
        return Clue(f"{_subject(fork) or _UNNAMED[fork.verb]} is", values)
    return Clue("" if isinstance(event.result, str) else _subject(fork), values, is_move=True)


def _value(option: Any) -> int | str:
    return option if type(option) is int and abs(option) < 10**15 else option_text(option)


def _verb(fork: Fork) -> str:
    last_word = _subject(fork).rpartition(" ")[2]
    return last_word if last_word in _VERBS else "choose"


@lru_cache(maxsize=4096)
def _subject(fork: Fork) -> str:
    name = fork.label.strip("_").replace("_", " ")
    return name or ("" if fork.verb in (*_UNNAMED, "choose") else fork.verb)
