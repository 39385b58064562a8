"""Reads a die with its own faces: `d[2,3,3,4]`, `d[0..9]`, `d[1:35%, 0:65%]`."""

from collections import defaultdict
from fractions import Fraction
from math import lcm

from oddsmith.limits import OUTCOMES
from oddsmith.notation.modifiers import Value
from oddsmith.notation.parse import mistakes, names
from oddsmith.notation.parse.scanner import Scanner, folded
from oddsmith.notation.tree import ListedDie, Number


def read_faces(scanner: Scanner, start: int) -> ListedDie:
    """Reads from just after the opening bracket, which is at `start`."""
    weights: defaultdict[Value, Value] = defaultdict(int)
    in_percent: list[bool] = []
    while True:
        faces = _faces(scanner)
        weight, percent = _weight(scanner) if scanner.take(":") else (1, False)
        in_percent += [percent] * len(faces)
        for face in faces:
            weights[face] += weight
        if not scanner.take(","):
            break
    if not scanner.take("]"):
        raise mistakes.not_closed(scanner, "]", start)
    if scanner.unchecked:
        return ListedDie("die", "dice", {1: 1})
    if any(in_percent) and not (all(in_percent) and sum(weights.values()) == 100):
        problem = "With percentages, every face needs one and they must add up to 100%."
        raise scanner.error(problem, start)
    if not any(weights.values()):
        raise scanner.error("Every face has a weight of 0, so this die cannot land.", start)
    scale = lcm(*(weight.denominator for weight in weights.values()))
    whole = {face: int(weight * scale) for face, weight in sorted(weights.items()) if weight}
    name = "d" + "".join(scanner.text[start : scanner.at].split())
    name = name if scanner.last_name > start else folded(name)
    return ListedDie(name, name, whole)


def _faces(scanner: Scanner) -> range | list[Value]:
    start = scanner.next
    if (first := _number(scanner)) is None:
        raise scanner.error("Expected a face here. List numbers, as in d[2,3,3,4,4,5].")
    if not scanner.take(".."):
        return [first]
    last = _number(scanner)
    if scanner.unchecked:
        return [first]
    if not (isinstance(first, int) and isinstance(last, int) and first <= last):
        raise scanner.error("A range of faces runs up through whole numbers, as in 0..9.", start)
    scanner.faces_listed += last - first + 1
    OUTCOMES.check(scanner.faces_listed, "Listing these faces")
    return range(first, last + 1)


def _number(scanner: Scanner) -> Value | None:
    """A number, or a parameter."""
    if (number := scanner.signed_number()) is not None:
        return number
    start = scanner.next
    if not (length := names.name_in_condition(scanner)):
        return None
    if not isinstance(node := names.take_name(scanner, length), Number):
        raise scanner.error(
            "A listed face or weight is a plain number, not a roll or a word.", start
        )
    return node.value


def _weight(scanner: Scanner) -> tuple[Value, bool]:
    """A face's weight, and whether it is a percentage."""
    start = scanner.next
    weight = _number(scanner)
    divisor = scanner.number() if scanner.take("/") else 1
    if weight is None or weight < 0 or not divisor:
        raise scanner.error("A face's weight is written like 3, 0.25, 25% or 1/3.", start)
    return Fraction(weight, divisor), scanner.take("%")
