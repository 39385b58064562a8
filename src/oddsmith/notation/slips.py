"""Text that can be read, but probably does not say what was meant."""

import re
from collections import defaultdict
from collections.abc import Iterator

from oddsmith.errors import TextError, quoted
from oddsmith.notation.modifiers import SIGNS, Clamp, Explode, Modifier, Shift
from oddsmith.notation.parse.chat_lines import Parsed
from oddsmith.notation.parse.dialects import OURS
from oddsmith.notation.parse.terms import rolled_inputs, telling_faces
from oddsmith.notation.report.reading import reading, step
from oddsmith.notation.tree import (
    OF_POOLS,
    Among,
    DiceTerm,
    FunctionCall,
    Group,
    Let,
    Name,
    Node,
    Number,
    Operations,
    children,
    has_dice,
    walk,
)

_TIMES = re.compile(r"([0-9]*d[0-9%]+)[xX]([0-9]+)")
_NOT_EQUAL = "For 'not equal', put a space before !=."


def refuse_slips(parsed: Parsed) -> None:
    """`2d6x10` and `2d6!=7`, whose explosions can never happen."""
    if parsed.dialect is not OURS or not ("x" in parsed.text.lower() or "!=" in parsed.text):
        return
    for dice, _ in _idle_modifiers(parsed.tree):
        term = parsed.text[slice(*dice.span)]
        if times := _TIMES.fullmatch(term):
            problem = f"x explodes dice, and these never show {times[2]}. {_multiplying(times)}"
            raise TextError(problem, parsed.text, *dice.span)
        if "!=" in term and not parsed.parameters:
            problem = f"!= here explodes dice on a face that they never show. {_NOT_EQUAL}"
            raise TextError(problem, parsed.text, *dice.span)


def likely_slips(parsed: Parsed) -> Iterator[str]:
    for dice, modifier in _idle_modifiers(parsed.tree) if not parsed.parameters else ():
        term = quoted(parsed.text[slice(*dice.span)])
        yield f'In {term}, no face meets the condition of "{step(modifier)}".'
    for node in walk(parsed.tree):
        if isinstance(node, DiceTerm) and (times := _TIMES.fullmatch(parsed.text, *node.span)):
            yield f"In {times[0]}, x explodes each {times[2]}. {_multiplying(times)}"
        elif isinstance(node, DiceTerm) and node.sides == Number(66):
            yield (
                "d66 was read as a die with 66 sides. For two d6 read as tens and units, write"
                " 10*d6+d6."
            )
        elif isinstance(node, FunctionCall) and _takes_too_many(node):
            of_totals = "max" if node.function == "highest" else "min"
            yield (
                f"{quoted(parsed.text[slice(*node.span)])} asks for more dice than are rolled, so"
                f" all were kept. To choose between a roll and a number, write {of_totals}(d6, 2)."
            )
        elif isinstance(node, Let):
            yield from _misplaced_names(node, parsed.text)
    if twice := _written_twice(parsed.tree):
        term = re.split(r"(?<=[0-9%])[^0-9dD%]", parsed.text[slice(*twice.span)])[0]
        yield (
            f"{term} is written more than once, and each is a separate roll. For one roll, name it:"
            f" r = {term}; and then use r."
        )


def _takes_too_many(call: FunctionCall) -> bool:
    count, dice = call.which.highest or call.which.lowest, call.arguments[0]
    if not isinstance(count, int) or not isinstance(dice, DiceTerm) or dice.modifiers:
        return False
    return dice.number == Number(1) and count > 1


def _multiplying(times: re.Match[str]) -> str:
    return f"To multiply, write {times[1]}*{times[2]}."


def _idle_modifiers(tree: Node) -> Iterator[tuple[DiceTerm, Modifier]]:
    """Those whose conditions no face can meet."""
    for dice in walk(tree):
        if not isinstance(dice, DiceTerm) or not dice.modifiers or rolled_inputs(dice):
            continue
        faces = telling_faces(dice)
        for modifier in dice.modifiers:
            if isinstance(modifier, Clamp | Shift):
                break
            if modifier.which.conditions and not any(map(modifier.which.matches, faces)):
                yield dice, modifier
            if isinstance(modifier, Explode) and (modifier.compound or modifier.penetrate):
                break


def _misplaced_names(let: Let, text: str) -> Iterator[str]:
    repeats = [node.members[0] for node in walk(let) if isinstance(node, Group) and node.times]
    for name, _, _ in let.definitions:
        uses = _uses(name, let)
        is_written_again = len(re.findall(rf"(?<![A-Za-z0-9]){re.escape(name.name)}", text)) > 1
        if not uses and not is_written_again:  # it may be in a branch that the settings rule out
            yield f"{name.name} is named but never used, so it changes nothing."
        elif uses and any(_uses(name, roll) == uses for roll in repeats):
            yield (
                f"{name.name} is rolled once, and shared by every repeat. To roll it each time,"
                " name it inside the brackets, as in repeat(2, r = d20; r + d4)."
            )


def _uses(name: Name, node: Node) -> int:
    return sum(isinstance(part, Name) and part.place == name.place for part in walk(node))


def _written_twice(tree: Node) -> DiceTerm | None:
    """Dice that seem to be one roll, because different things are asked of them.

    `d20 = 20 or d20 >= 15` seems so. Two attacks ask the same thing, and a contest sets one roll
    against the other in a single comparison.
    """
    asked: dict[str, list[tuple[str, DiceTerm]]] = defaultdict(list)
    for at, (question, dice) in enumerate(_askings(tree)):
        for term in {reading(term._replace(modifiers=())): term for term in dice}.items():
            is_contest = len(dice) > 1 and term[1] is dice[0]  # as in (d6 > d10) + (d6 > d10)
            asked[term[0]].append((f"{at}" if is_contest else reading(question), term[1]))
    return next((each[0][1] for each in asked.values() if len({q for q, _ in each}) > 1), None)


def _askings(node: Node) -> Iterator[tuple[Node, list[DiceTerm]]]:
    """Each innermost comparison, count or keep, with the dice written in it."""
    compares = isinstance(node, Among) or (
        isinstance(node, Operations) and node.links[-1].operation in SIGNS
    )
    of_pool = isinstance(node, FunctionCall) and node.function in OF_POOLS
    if isinstance(node, DiceTerm) and node.modifiers and node.number != Number(1):
        yield node, [node]
        return
    if isinstance(node, Let):  # dice that are named are separate on purpose
        yield from _askings(node.body)
        return
    inner = [list(_askings(child)) for child in children(node) if has_dice(child)]
    if (compares or of_pool) and all(len(found) < 2 for found in inner):
        yield node, [part for part in walk(node) if isinstance(part, DiceTerm)]
    else:
        yield from (asking for found in inner for asking in found)
