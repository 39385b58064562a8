"""Merging the states of a chain that behave alike, as the pieces of a symmetric bag do.

A partition is lumpable when all the states of a class have the same chance of each (hit, class).
The coarsest one is found by splitting classes until none splits. Those chances are compared by a
random linear hash modulo a prime of 61 bits, so a false match has a chance of about 2^-61.
"""

from fractions import Fraction
from random import Random

from oddsmith.forecast.chain.markov import HitChain
from oddsmith.randomizers.machine import summed

_PRIME = 2**61 - 1
_WORTH_TRYING = 200  # states
_MOST_ROUNDS = 16  # a ladder needs one for each rung, and has nothing to merge


def lumped(chain: HitChain) -> HitChain:
    """A chain with the same hits and misses, and far fewer states if that is quickly found."""
    if len(chain) < _WORTH_TRYING or chain.is_ladder or not (classes := _classes(chain)):
        return chain
    firsts = {kind: state for state, kind in reversed(list(enumerate(classes)))}
    rows = (chain.moves[firsts[kind]] for kind in range(len(firsts)))
    totals = (summed(((hit, classes[to]), chance) for chance, hit, to in row) for row in rows)
    moves = [[(chance, hit, to) for (hit, to), chance in row.items()] for row in totals]
    return HitChain(summed((classes[s], p) for s, p in chain.start.items()), moves, chain.exact)


def _classes(chain: HitChain) -> list[int]:
    """Of each state, or empty if too few merge."""
    residues = {
        chance: _residue(chance) for chance in {p for row in chain.moves for p, _, _ in row}
    }
    rows = [[(residues[chance], hit, to) for chance, hit, to in row] for row in chain.moves]
    classes, count, salt = [0] * len(chain), 1, Random(0)
    for _ in range(_MOST_ROUNDS):
        marks = [(salt.randrange(_PRIME), salt.randrange(_PRIME)) for _ in range(count)]
        hashes = [sum(p * marks[classes[to]][hit] for p, hit, to in row) % _PRIME for row in rows]
        numbers: dict[tuple[int, int], int] = {}
        classes = [
            numbers.setdefault(key, len(numbers)) for key in zip(classes, hashes, strict=True)
        ]
        if len(numbers) == count:
            return classes
        if (count := len(numbers)) > len(chain) / 2:
            break
    return []


def _residue(chance: Fraction) -> int:
    return chance.numerator * pow(chance.denominator, _PRIME - 2, _PRIME) % _PRIME
