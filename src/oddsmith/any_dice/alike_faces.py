"""Faces that a function cannot tell apart are rolled as one.

A function that only counts the 7s and over in its sequence sees two kinds of face on a d10. Thirty
of them then have 31 different rolls, not 211,915,132.
"""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from oddsmith.any_dice import tree
from oddsmith.any_dice.operators import COMPARISONS, infix
from oddsmith.any_dice.scope import Usage, parts
from oddsmith.any_dice.values import Handful, Value, as_number, as_sequence, read
from oddsmith.dice.cost import afford
from oddsmith.dice.distribution.ways import Ways
from oddsmith.errors import OddsmithError

_COUNT, _CONTAINS = "count ? in ?", "? contains ?"
_MIRRORED = str.maketrans("<>", "><")


class FaceTest(NamedTuple):
    """Each face is put to `asks`, a comparison or a built-in function, with the `other` value."""

    asks: str
    other: Callable[[], Value]
    reads: set[str]


def face_tests(
    parameter: str,
    usage: Usage,
    outer: Mapping[str, set[str]],
    compiled: Callable[[tree.Expression], Callable[[], Value]],
) -> list[FaceTest] | None:
    """All that a function asks of a sequence, or None if it may do more than test each number."""
    if parameter in usage.changes or any(parameter in outer.get(f, ()) for f in usage.calls):
        return None

    asked = _questions(parameter, usage, outer)
    if asked is None:
        return None
    tests = []
    for asks, other in asked:
        reads = {node.at.text for node in parts(other) if isinstance(node, tree.VariableUse)}
        if reads & usage.changes or any(isinstance(x, tree.Invocation) for x in parts(other)):
            return None
        tests.append(FaceTest(asks, compiled(other), reads))
    return tests


def _questions(
    parameter: str, usage: Usage, defined: Container[str]
) -> list[tuple[str, tree.Expression]] | None:
    """Each use of the parameter but for its length, or None unless all of them are tests."""

    def is_it(node: tree.Expression) -> bool:
        return isinstance(node, tree.VariableUse) and node.at.text == parameter

    asked = []
    uses = 0
    for node in (part for expression in usage.expressions for part in parts(expression)):
        uses += is_it(node)
        match node:
            case tree.Prefix(at, operand) if at.text == "#":
                uses -= is_it(operand)
            case tree.Infix(at, left, right) if at.text in COMPARISONS and is_it(left):
                asked.append((at.text, right))
            case tree.Infix(at, left, right) if at.text in COMPARISONS and is_it(right):
                asked.append((at.text.translate(_MIRRORED), left))
            case tree.Invocation(_, name, [first, second]) if name not in defined:
                if name == _COUNT and is_it(second):
                    asked.append((name, first))
                elif name == _CONTAINS and is_it(first):
                    asked.append((name, second))
    return asked if uses == len(asked) else None


def merged(dice: Handful, tests: list[FaceTest]) -> Handful:
    """The dice with one face standing for all those that pass the same tests."""
    faces = dice.die.weights
    afford("Listing these rolls", steps=10 * len(faces) * len(tests))
    answers = []
    for asks, other, _ in tests:
        try:
            value = other()
        except OddsmithError:  # the function may never reach it
            return dice
        if isinstance(value, Handful) or (asks in COMPARISONS and isinstance(value, tuple)):
            return dice
        if asks == _COUNT:
            answers.append([read(as_sequence(value)).count(face) for face in faces])
        else:
            sign, number = "=" if asks == _CONTAINS else asks, as_number(value)
            answers.append([as_number(infix(sign, face, number)) for face in faces])
    stand_ins: dict[tuple[int, ...], int] = {}
    weights: dict[int, int] = {}
    for at, (face, weight) in enumerate(faces.items()):
        stand_in = stand_ins.setdefault(tuple(answer[at] for answer in answers), face)
        weights[stand_in] = weights.get(stand_in, 0) + weight
    return Handful(Ways(weights, dice.die.total), dice.number)
