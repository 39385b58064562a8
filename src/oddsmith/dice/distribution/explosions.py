"""Dice that are rolled again: rerolls, and explosions with no hidden depth.

However many dice explode, each ends on one face that does not, and the number of explosions on
the way is negative binomial.
"""

from fractions import Fraction
from math import inf

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution.arithmetic import add, need_numbers
from oddsmith.dice.distribution.sums import repeat, repeat_rolled
from oddsmith.dice.distribution.tails import Tail
from oddsmith.dice.distribution.ways import Ways, given, mixture
from oddsmith.dice.outcomes import OneOf, Test
from oddsmith.errors import OddsmithError

Case = tuple[Ways, int]


def split(ways: Ways, test: Test) -> tuple[Case | None, Case | None]:
    """The die given that it passes, and given that it fails, each with its weight."""
    passed = {x: weight for x, weight in ways.weights.items() if test(x)}
    failed = {x: weight for x, weight in ways.weights.items() if x not in passed}
    yes, no = sum(passed.values()), sum(failed.values())
    return (Ways(passed, yes), yes) if yes else None, (Ways(failed, no), no) if no else None


def rerolled(shown: Ways, fresh: Ways, test: Test, *, once: bool) -> Ways:
    """What shows after rolling `fresh` in place of the faces that pass the test."""
    again, standing = split(shown, test)
    if not again:
        return shown
    second = fresh if once else given(fresh, lambda face: not test(face))
    if second is None:
        raise OddsmithError(
            "Every face of this die is rerolled, so it would be rolled for ever."
            " Leave a face that stands, or reroll only once."
        )
    return mixture([*filter(None, [standing]), (second, again[1])], shown.total)


def trigger(fresh: Ways, test: Test | None) -> Test:
    """The faces that explode: unless they are named, the die's highest."""
    if fresh.tail:
        raise OddsmithError("A die that already explodes cannot be made to explode again.")
    return OneOf([fresh.last]) if test is None else test


def endings(fresh: Ways, test: Test) -> tuple[Case | None, Case]:
    """The faces that go on and the faces that stop, of which there must be some."""
    going, stopping = split(fresh, test)
    if not stopping:
        raise OddsmithError(
            "Every face of this die explodes, so it would be rolled for ever."
            " Leave a face that does not, or explode only once."
        )
    return going, stopping


def explosion_counts(dice: int, chance: Fraction, tail: Fraction) -> Ways:
    """How many explosions there are among so many dice, listed until under `tail` is left."""
    go, out_of = chance.as_integer_ratio()
    stop = out_of - go
    at_least = (dice + 30) * go // stop
    bits = (dice + at_least) * out_of.bit_length()
    afford("Exploding these dice", outcomes=at_least, bits=bits, steps=8 * at_least * effort(bits))
    terms, total = [stop**dice], out_of**dice
    left = total - terms[0]
    while left * tail.denominator > total * tail.numerator:
        terms.append(terms[-1] * go * (dice + len(terms) - 1) // len(terms))
        total *= out_of
        left = left * out_of - terms[-1]
    scale = 1
    for at in reversed(range(len(terms))):
        terms[at], scale = terms[at] * scale, scale * out_of
    moments = Fraction(dice * go, stop), Fraction(dice * go * out_of, stop * stop)
    return Ways(dict(enumerate(terms)), total, Tail(len(terms), inf) if left else None, moments)


def chain_total(going: Case | None, stopping: Case, dice: int, tail: Fraction) -> Ways:
    """The total of so many dice, given what a roll is worth when it explodes and when it stops."""
    stops = repeat(stopping[0], dice)
    if not going:
        return stops
    counts = explosion_counts(dice, Fraction(going[1], going[1] + stopping[1]), tail)
    return add(stops, repeat_rolled(going[0], counts))


def exploded(die: Ways, test: Test | None, tail: Fraction) -> Ways:
    need_numbers("Exploding", die)
    return chain_total(*endings(die, trigger(die, test)), 1, tail)
