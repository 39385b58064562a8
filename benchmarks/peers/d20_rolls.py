"""The exact odds that Avrae's `d20` package gives, run on every way that the dice can fall."""

import json
import random
import sys
from collections import Counter
from fractions import Fraction

import d20

RAREST = 3000  # a roll that has become rarer than one in this many is not followed further


class OutOfFacesError(Exception):
    """The roll asks for one more die than this path has."""


def chances(text: str) -> dict[int, str]:
    roller, found = d20.Roller(), Counter()
    tree = roller.parse(text, allow_comments=True)
    paths = [((), 1)]
    while paths:
        faces, one_in = paths.pop()
        random.randrange = replaying(faces)
        try:
            found[roller.roll(tree).total] += Fraction(1, one_in)
        except OutOfFacesError as more:
            (sides,) = more.args
            if one_in * sides <= RAREST:
                paths += [((*faces, face), one_in * sides) for face in range(sides)]
    return {total: str(chance) for total, chance in found.items()}


def replaying(faces: tuple[int, ...]):
    left = list(reversed(faces))

    def randrange(*ends: int) -> int:
        if not left:
            raise OutOfFacesError(len(range(*ends)))
        return range(*ends)[left.pop()]

    return randrange


def answer(text: str) -> dict[int, str] | None:
    try:
        return chances(text)
    except d20.RollError:
        return None


if __name__ == "__main__":
    print(json.dumps([answer(text) for text in sys.argv[1:]]))
