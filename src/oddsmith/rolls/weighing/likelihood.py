"""The log of the chance of some numbers, under each account of what they are.

Every account gives a marginal likelihood, with its unknown parts averaged over a prior, so the
difference of two is a log Bayes factor. They decide only how a file is read, never a verdict.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import exp, inf, isqrt, lgamma, log, pi, sqrt

# A loaded die must be read as the die that it is, so the account of a die allows for every fault.
_HONEST, _ONE_FACE_OFF, _ONE_FACE_NEVER = 0.8, 0.07, 0.005
_UNEVEN = {20.0: 0.07, 2.0: 0.04, 0.5: 0.015}  # Dirichlet concentrations, with their weights
_SLIPS = (0.1, 30.0)  # a beta prior on the rate of slips: most files have none
_FEWEST_WITH_SLIPS = 10
_ORDERLY_STEPS = 0.8
_MOST_LEVELS = 3


def log_sum(logs: Iterable[float]) -> float:
    top = max(logs := list(logs), default=-inf)
    return top if top == -inf else top + log(sum(exp(each - top) for each in logs))


def as_honest(counts: Sequence[int], chances: Sequence[float]) -> float:
    """The sum of c log p, for rolls in their order."""
    return sum(count * log(chance) for count, chance in zip(counts, chances, strict=True))


def as_die(counts: Sequence[int], chances: Sequence[float]) -> float:
    """Rolls of a die that may be honest, uneven all over, or wrong in one face."""
    rolls, sides, honest = sum(counts), len(counts), as_honest(counts, chances)
    accounts = [log(_HONEST) + honest]
    alike = Counter(zip(counts, chances, strict=True))
    for strength, weight in _UNEVEN.items():
        whole = strength * sides
        cells = (faces * _rising(whole * p, count) for (count, p), faces in alike.items() if count)
        accounts.append(log(weight) + sum(cells) - _rising(whole, rolls))
    for (count, chance), faces in alike.items():
        rest = honest - count * log(chance) - (rolls - count) * log(max(1 - chance, 1e-300))
        free = lgamma(count + 1) + lgamma(rolls - count + 1) - lgamma(rolls + 2)
        accounts.append(log(_ONE_FACE_OFF * faces / sides) + rest + free)
        if not count:
            accounts.append(log(_ONE_FACE_NEVER * faces / sides) + rest)
    return log_sum(accounts)


def are_few(slips: int, written: int) -> bool:
    """Whether impossible values can be slips of the pen: 1 in 10, 3 in 100, 26 in 10,000."""
    return not slips or (written >= _FEWEST_WITH_SLIPS and slips <= 1 + isqrt(written) // 4)


def as_slips(slips: Mapping[object, int], rolls: int, sides: int) -> float:
    """That so many of the values are slips, and these. Most are a key or two from a face."""
    count = sum(slips.values())
    sizes = ((abs(slip) if isinstance(slip, int) else sides, n) for slip, n in slips.items())
    which = -sum(times * log(2 * (size + sides)) for size, times in sizes)
    return which + _dirichlet([(count, _SLIPS[0]), (rolls, _SLIPS[1])], sum(_SLIPS))


def as_measurements(seen: Mapping[int, int]) -> float:
    """Numbers over any range, evenly, unevenly or in a bell: totals, levels, temperatures."""
    low, high, size = min(seen), max(seen), sum(seen.values())
    span = high - low + 1
    of_range = {1: -1.2, 0: -1.6}.get(low, -3 - log(1 + abs(low))) - 1.5 - log(span + 1)
    mean = sum((value - low) * times for value, times in seen.items()) / size
    variance = sum((value - low - mean) ** 2 * times for value, times in seen.items()) / size
    shapes = [-size * log(span)]
    shapes += [_dirichlet([(n, each) for n in seen.values()], each * span) for each in _UNEVEN]
    if variance > 1:  # its mean and variance are fitted, which costs log n by Schwarz's rule
        shapes.append(-size * (log(sqrt(2 * pi * variance)) + 0.5) - log(size))
    # A few settings, such as heights of 10 and 20.
    if len(seen) <= _MOST_LEVELS < span and size > 10 * len(seen):
        shapes.append(
            _dirichlet([(n, 1) for n in seen.values()], len(seen)) - log(span) * (len(seen) - 1)
        )
    return of_range + log_sum(shapes) - log(len(shapes))


def as_orderly(numbers: Sequence[int]) -> float:
    """A counter or a session's number: each is nearly always the last, or one step on from it."""
    cycle = list(dict.fromkeys(numbers))
    if 1 < len(cycle) <= len(numbers) / 3:  # or they take turns, as the seats at a table do
        in_turn = sum(n == cycle[at % len(cycle)] for at, n in enumerate(numbers))
        if in_turn >= _ORDERLY_STEPS * len(numbers):
            return -(len(cycle) + 2 * (len(numbers) - in_turn)) * log(len(numbers))
    steps = Counter(b - a if abs(b - a) <= 1 else None for a, b in pairwise(numbers))
    if steps[0] + max(steps[1], steps[-1]) < _ORDERLY_STEPS * (len(numbers) - 1):
        return -inf
    jumps = (1 + steps[None]) * log(max(numbers) - min(numbers) + 2)
    return _dirichlet([(times, 0.5) for times in steps.values()], 2) - jumps


def as_counts(counts: Sequence[int], chances: Sequence[float]) -> float:
    """A tally, given its total: the rolls may have fallen in any order."""
    orders = lgamma(sum(counts) + 1) - sum(lgamma(count + 1) for count in counts)
    return orders + as_die(counts, chances)


def as_totals(totals: Sequence[int]) -> float:
    """How many rolls each tally has: often a round number, and like the one before."""
    logs = []
    for at, total in enumerate(totals):
        fresh = (0.5 + 5 * (total % 10 == 0)) / (10 * total)
        last = totals[at - 1]
        like = (total == last) + (abs(total - last) <= last / 4) / (1 + last / 2)
        logs.append(log((fresh + like) / 3 if at else fresh))
    return sum(logs)


def _dirichlet(cells: Sequence[tuple[int, float]], strength: float) -> float:
    """The Dirichlet-multinomial chance of a sequence, from each count c and its prior a:
    Gamma(A) / Gamma(A + n) times the product of Gamma(a + c) / Gamma(a), where A is `strength`."""
    size = sum(count for count, _ in cells)
    return sum(_rising(prior, count) for count, prior in cells) - _rising(strength, size)


def _rising(start: float, steps: int) -> float:
    if start > 1e9 * steps:  # the difference of two huge log-gammas would be all rounding
        return steps * log(start)
    return lgamma(start + steps) - lgamma(start)
