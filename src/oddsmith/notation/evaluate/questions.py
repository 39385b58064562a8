"""What can be asked about the separate dice of pools: one question, or several of the same roll.

Several questions have a joint distribution. Counts and totals are sums over the dice, so they are
packed as the digits of one number and added. Any others are followed together through one sweep
over the faces, highest first, in which each keeps a small state. No rolls are listed.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from math import prod
from operator import mul
from typing import Any, NamedTuple

from oddsmith.dice.die import Die, Pool
from oddsmith.dice.outcomes import all_whole
from oddsmith.notation.evaluate.pools import up_to
from oddsmith.notation.modifiers import Value, Which
from oddsmith.notation.tree import simplest

_MOST_PACKED = 300_000  # combinations; beyond this most are impossible, and a sweep skips those


class PoolQuestion(NamedTuple):
    """`sides` lists the pools of each argument, by key. Only `wins` has two arguments."""

    function: str
    sides: tuple[tuple[int, ...], ...]
    which: Which = Which()
    size: int = 0


class FaceFold(NamedTuple):
    """`step(state, face, count)` is given one count for each side."""

    start: Any
    step: Callable[..., Any]
    finish: Callable[[Any], Value] = lambda state: state


def answer(function: str, sides: Sequence[Pool], which: Which, size: int) -> Die:
    """One question, by the engine's own method for it."""
    pool = sides[0]
    match function:
        case "total":
            return pool.sum()
        case "count":
            return pool.count(which.matches)
        case "highest":
            return pool.highest(up_to(which.ends[0], pool)).sum()
        case "lowest":
            return pool.lowest(up_to(which.ends[1], pool)).sum()
        case "rank":
            return pool.highest(size).lowest().sum()
        case "matches":
            return pool.sweep(lambda sets, _, count: sets + (count >= size), 0)
    rule: Callable[..., Die] = getattr(Pool, function)
    return rule(*sides)


def answer_for_faces(function: str, sides: Sequence[list[Value]], which: Which, size: int) -> Value:
    """One question about dice that have been rolled."""
    state, step, finish = _fold(function, which, size, len(sides[0]))
    counts = [Counter(side) for side in sides]
    for face in sorted({face for side in sides for face in side}, reverse=True):
        state = step(state, face, *(count[face] for count in counts))
    return finish(state)


def alone(question: PoolQuestion, pools: Mapping[int, Pool]) -> Die:
    keys = [key for side in question.sides for key in side]
    if len(set(keys)) < len(keys):
        return _swept([question], pools).map(lambda answers: answers[0])
    sides = [
        Pool([pools[key] for key in side]) if side[1:] else pools[side[0]]
        for side in question.sides
    ]
    return answer(question.function, sides, question.which, question.size)


def together(questions: Sequence[PoolQuestion], pools: Mapping[int, Pool]) -> Die:
    """The die of tuples, with an answer to each question about one and the same roll."""
    if len(questions) == 1:
        return alone(questions[0], pools).joint()
    if all(question.function in ("count", "total") for question in questions):
        singly = [alone(question, pools) for question in questions]
        if all(not die.tail and all_whole(die.weights) and die.min >= 0 for die in singly):
            bases = [die.max + 1 for die in singly]
            if prod(bases) <= _MOST_PACKED:
                return _packed(questions, pools, bases)
    return _swept(questions, pools)


def _packed(questions: Sequence[PoolQuestion], pools: Mapping[int, Pool], bases: list[int]) -> Die:
    units = list(accumulate(bases[:-1], mul, initial=1))

    def worth(key: int, face: Value) -> Value:
        return sum(
            unit
            * q.sides[0].count(key)
            * (face if q.function == "total" else q.which.matches(face))
            for q, unit in zip(questions, units, strict=True)
        )

    total = Pool([pool.map(partial(worth, key)) for key, pool in pools.items()]).sum()
    return total.map(
        lambda n: tuple(n // unit % base for unit, base in zip(units, bases, strict=True))
    )


def _swept(questions: Sequence[PoolQuestion], pools: Mapping[int, Pool]) -> Die:
    keys, dice = list(pools), list(pools.values())
    if all(question.function == "count" for question in questions):
        alike: dict[tuple[bool, ...], Value] = {}  # faces that no question tells apart become one
        dice = [
            pool.map(lambda x: alike.setdefault(tuple(q.which.matches(x) for q in questions), x))
            for pool in dice
        ]
    folds = [
        _fold(q.function, q.which, q.size, _size(q, pools) if q.function == "lowest" else None)
        for q in questions
    ]
    places = [[[keys.index(key) for key in side] for side in q.sides] for q in questions]

    @cache
    def shown(counts: tuple[int, ...]) -> list[list[int]]:
        return [[sum(counts[at] for at in side) for side in sides] for sides in places]

    def step(states: tuple[Any, ...], face: Value, *counts: int) -> tuple[Any, ...]:
        each = zip(folds, states, shown(counts), strict=True)
        return tuple([fold.step(state, face, *own) for fold, state, own in each])

    def finish(states: tuple[Any, ...]) -> tuple[Value, ...]:
        return tuple(simplest(f.finish(state)) for f, state in zip(folds, states, strict=True))

    start = tuple(fold.start for fold in folds)
    return dice[0].sweep(step, start, finish=finish, against=dice[1:])


def _size(question: PoolQuestion, pools: Mapping[int, Pool]) -> int | None:
    """The number of dice, if it is always the same."""
    size = Pool([pools[key] for key in question.sides[0]]).count()
    return size.min if len(size.weights) == 1 and not size.tail else None


def _fold(function: str, which: Which, size: int, dice: int | None) -> FaceFold:
    match function:
        case "total":
            return FaceFold(0, lambda total, face, count: total + face * count)
        case "count":
            matches = cache(which.matches)
            return FaceFold(0, lambda total, face, count: total + count * matches(face))
        case "highest":
            return _window(0, which.ends[0])
        case "rank":
            return _window(size - 1, 1)
        case "lowest":
            kept = which.ends[1]
            if dice is not None:
                return _window(max(dice - kept, 0), kept)
            return FaceFold((), lambda last, face, count: ((face,) * count + last)[:kept], sum)
        case "largest_set":
            return FaceFold(0, lambda best, _, count: max(best, count))
        case "matches":
            return FaceFold(0, lambda sets, _, count: sets + (count >= size))
        case "longest_straight":
            return FaceFold((None, 0, 0), _run, lambda state: state[2])
    return FaceFold((0, 0), _pair_off, lambda state: state[1])


def _window(skipped: int, taken: int) -> FaceFold:
    """The total of so many dice, after passing over some of the highest."""

    def step(state: tuple[int, int, Value], face: Value, count: int) -> tuple[int, int, Value]:
        skip, take, total = state
        passed = min(skip, count)
        kept = min(take, count - passed)
        return skip - passed, take - kept, total + kept * face

    return FaceFold((skipped, taken, 0), step, lambda state: state[2])


def _run(
    state: tuple[Value | None, int, int], face: Value, count: int
) -> tuple[Value | None, int, int]:
    needed, run, best = state
    if not count:
        return state if needed is not None and needed < face else (None, 0, best)
    run = run + 1 if face == needed else 1
    return face - 1, run, max(best, run)


def _pair_off(state: tuple[int, int], _: Value, ours: int, theirs: int) -> tuple[int, int]:
    """`lead` is how many of our higher dice still wait for a partner, which they will beat."""
    lead, won = state
    return lead + ours - theirs, won + min(max(lead, 0), theirs)
