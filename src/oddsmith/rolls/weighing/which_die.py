"""The dice that some values could come from, each with the log of its prior times its fit."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf, log
from typing import NamedTuple

from oddsmith.dice import Die
from oddsmith.rolls.cells import HEADS, TAILS, Face
from oddsmith.rolls.dice import COMMON_SIDES, Honest, honest_die
from oddsmith.rolls.weighing.likelihood import (
    are_few,
    as_counts,
    as_die,
    as_honest,
    as_measurements,
    as_slips,
)

# Log priors. The common dice are level, so the smallest that holds the rolls is the likeliest.
_USUAL = {f"d{sides}": -2.0 for sides in COMMON_SIDES} | {
    "coin": -2.5, "dF": -2.0, "4dF": -2.5, "tens": -3.0, "2d6": -3.0, "3d6": -4.0, "d3": -5.0,
    "4d6kh3": -6.0,
} | {f"d{sides} numbered from 0": -6.0 for sides in (4, 6, 8, 12, 20)}  # fmt: skip
# Totals and broken dice look like these, so they count only when honest and seen from end to end.
_RARE = dict.fromkeys((5, 7, 14, 16, 24, 30), -8.0)
_LISTED_EXACTLY = 5.0  # a tally's rows are the faces of its die
_ZERO_AND_TEN = -3.0
_FEWEST_TO_TELL = 10


class DieFit(NamedTuple):
    honest: Honest
    score: float


def fits(
    seen: Mapping[Face, int], also: Iterable[Honest] = (), listed: bool = False
) -> list[DieFit]:
    """Every die that could have given these values, the likeliest first.

    `also` are dice that something names. A tally has `listed` even the faces never rolled.
    """
    return list(_fits(tuple(seen.items()), tuple(also), listed))


@lru_cache(maxsize=256)  # each rival reading asks about most of the same columns again
def _fits(
    pairs: tuple[tuple[Face, int], ...], also: tuple[Honest, ...], listed: bool
) -> tuple[DieFit, ...]:
    seen = dict(pairs)
    found = [
        DieFit(honest, prior + _likelihood(seen, honest, listed))
        for honest, prior in [*_candidates(seen, also), *_made_to_measure(seen, listed)]
    ]
    if not listed and 1 in seen:
        high = max(face for face in seen if isinstance(face, int))
        if high in _RARE and (counts := face_counts(seen, rare := _die(f"d{high}")))[1] == {}:
            found.append(DieFit(rare, _RARE[high] + as_honest(counts[0], _chances(rare.die))))
    best = {fit.honest.name: fit for fit in sorted(found, key=lambda fit: fit.score)}
    return tuple(sorted((f for f in best.values() if f.score > -inf), key=lambda fit: -fit.score))


def _candidates(seen: Mapping[Face, int], also: Sequence[Honest]) -> Iterator[tuple[Honest, float]]:
    """The dice that are named, and the usual ones that are neither far too small nor too large."""
    yield from ((honest, _USUAL.get(honest.name, -2.0)) for honest in also)
    rolls = sum(seen.values())
    numbers = [(face, times) for face, times in seen.items() if isinstance(face, int)]
    high = max(numbers, default=(1, 0))[0]
    for name, prior in _USUAL.items():
        sides = len((honest := _die(name)).die.weights)
        too_large = rolls >= _FEWEST_TO_TELL and sides > 2 * high + 2 and name[0] == "d"
        # Without its telltale face, either would be a commoner die that has lost one.
        untold = (name == "dF" and -1 not in seen) or (
            name.endswith(" 0") and sides - 1 not in seen
        )
        # No usual die but the tens has a face above its number of faces by more than 2.
        beyond = sum(times for face, times in numbers if face > sides + 2) * (name != "tens")
        if not (too_large or untold) and are_few(max(beyond, len(seen) - sides - 1), rolls):
            yield honest, prior


def best_score(seen: Mapping[Face, int], also: Iterable[Honest] = ()) -> float:
    return next((fit.score for fit in fits(seen, also)), -inf)


def other_score(seen: Mapping[Face, int]) -> float:
    """The score of their being some other measurement, which words such as `heads` are not."""
    numbers = {face: times for face, times in seen.items() if isinstance(face, int) and times}
    if not numbers:
        return -inf
    others = {face: times for face, times in seen.items() if face not in numbers and times}
    return as_measurements(numbers) + as_slips(others, sum(numbers.values()), len(numbers))


def gain_from_parting(parts: Sequence[Mapping[Face, int]]) -> float:
    """How much better the parts suit dice of their own than one die between them; at least 0."""
    together = fits(sum(map(Counter, parts), Counter[Face]()))
    kind, score = (together[0].honest.name, together[0].score) if together else ("", -inf)
    prior = _USUAL.get(kind, 0.0)  # parts that are of the same kind pay for it only once
    apart = sum(
        max((own - prior * (die.name == kind) for die, own in fits(part)), default=-inf)
        for part in parts
        if part
    )
    return 0.0 if apart == -inf else max(0.0, apart + prior - score)


def die_of_counts(counts: Sequence[int]) -> DieFit:
    """The die whose faces, in order, these are the counts of. Eleven may be a 2d6's."""
    sides = len(counts)
    plain = _die(f"d{sides}")
    even = DieFit(plain, as_counts(counts, _chances(plain.die)))
    sums = (die for die in map(_die, ("2d6", "3d6", "4dF")) if len(die.die.weights) == sides)
    scored = (DieFit(honest, as_counts(counts, _chances(honest.die))) for honest in sums)
    return max([even, *scored], key=lambda fit: fit.score)


def face_counts(seen: Mapping[Face, int], honest: Honest) -> tuple[list[int], dict[Face, int]]:
    """How often each face came up, and the values that are no face."""
    counts: dict[Face, int] = dict.fromkeys(honest.die.weights, 0)
    slips = {}
    for written, times in seen.items():
        if (face := honest.face(written)) is not None:
            counts[face] += times
        elif times:
            slips[written] = times
    return list(counts.values()), slips


def _likelihood(seen: Mapping[Face, int], honest: Honest, listed: bool) -> float:
    sides = len(honest.die.weights)
    if honest.name == "coin" and not {HEADS, TAILS, 0} & set(seen):
        return -inf  # ones and twos are a d2's
    if honest.name == "d2" and {HEADS, TAILS} & set(seen):
        return -inf
    counts, slips = face_counts(seen, honest)
    if not are_few(sum(slips.values()), sum(seen.values())):
        return -inf
    score = as_die(counts, _chances(honest.die)) + as_slips(slips, sum(counts), sides)
    faces = [honest.face(written) for written in seen]
    if len(set(faces) - {None}) < len(faces) - faces.count(None):
        score += _ZERO_AND_TEN  # two spellings of one face
    if listed:
        score += _LISTED_EXACTLY * (len(faces) == sides and None not in faces)
        score -= _LISTED_EXACTLY * (faces.count(None) - len(slips))
    return score


def _made_to_measure(seen: Mapping[Face, int], listed: bool) -> Iterator[tuple[Honest, float]]:
    """The die of a tally that lists 1 to n, or lists words."""
    if not listed or len(seen) < 2:
        return
    if set(seen) == set(range(1, len(seen) + 1)) and f"d{len(seen)}" not in _USUAL:
        yield honest_die(f"d{len(seen)}"), -8.0
    elif all(isinstance(face, str) for face in seen) and not set(seen) <= {HEADS, TAILS}:
        yield Honest(f"die of {len(seen)} equal faces", Die(list(seen))), -log(len(seen))


@lru_cache(maxsize=64)
def _die(name: str) -> Honest:
    return honest_die(name)


def _chances(die: Die) -> list[float]:
    total = die.total
    return [max(weight / total, 1e-300) for weight in die.weights.values()]
