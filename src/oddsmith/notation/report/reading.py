"""Syntax tree to words: the steps that a player would take, in order."""

from fractions import Fraction

from oddsmith.notation.modifiers import (
    SIGNS,
    Amount,
    Clamp,
    Condition,
    Counting,
    Explode,
    Keep,
    Modifier,
    Reroll,
    Shift,
    Unique,
    Value,
    Which,
)
from oddsmith.notation.tree import (
    Among,
    DiceTerm,
    FunctionCall,
    Group,
    If,
    Let,
    ListedDie,
    Logic,
    Name,
    Node,
    Number,
    Operations,
    Word,
    is_question,
)
from oddsmith.report.figures import exact_text
from oddsmith.report.words import listing

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COMPARED = {
    "=": "exactly {}",
    "!=": "not {}",
    "<": "under {}",
    "<=": "{} or less",
    ">": "over {}",
    ">=": "{} or more",
    "..": "from {} to {}",
}
_ASKED = {**_COMPARED, "<=": "at most {}", ">=": "at least {}"}
_OPERATIONS = {
    "+": "add {}",
    "-": "subtract {}",
    "*": "multiply by {}",
    "/": "divide by {}",
    "//": "divide by {}, round down",
    "%": "take the remainder after dividing by {}",
    "signed %": "take the remainder after dividing by {}, keeping any minus sign",
    "**": "raise to the power of {}",
    **{sign: f"ask whether that is {_ASKED[sign]}" for sign in SIGNS},
}
_FUNCTIONS = {
    "negative": "change the sign",
    "abs": "drop any minus sign",
    "floor": "round down",
    "ceil": "round up",
    "round": "round to the nearest whole number",
    "trunc": "cut off any fraction",
    "largest_set": "count the dice in the largest matching set",
    "longest_straight": "count the dice in the longest straight",
}


def reading(node: Node) -> str:
    """`roll four d6, keep the highest three`."""
    return ", ".join(_steps(node))


def number_text(value: Value) -> str:
    """A number as it was typed: `1,000`, `0.25`."""
    if value.denominator == 1:
        return f"{value.numerator:,}"
    return str(float(value)) if Fraction(str(float(value))) == value else exact_text(value)


def _steps(node: Node) -> list[str]:
    match node:
        case Number() | Word() | Name():
            return [f"take {_thing(node)}"]
        case Let(definitions, body):
            named = [
                f"{reading(value)}, and call that {name.name}" for name, value, _ in definitions
            ]
            return ["; ".join([*named, reading(body)])]
        case If(condition, then, otherwise):
            last = reading(otherwise) if isinstance(otherwise, If) else _thing(otherwise)
            return [f"if {_claim(condition)}, {_thing(then)}; otherwise {last}"]
        case Logic() | FunctionCall("not"):
            return [f"ask whether {_claim(node)}"]
        case DiceTerm(number, _, modifiers):
            first = [] if isinstance(number, Number) else _steps(number)
            return [*first, f"roll {_dice(node)}", *map(step, modifiers)]
        case Group():
            return _group(node)
        case Operations(first, links):
            later = [_OPERATIONS[link.operation].format(_thing(link.operand)) for link in links]
            return _steps(first) + later
        case Among(total, which):
            return [*_steps(total), f"ask whether that is {_asked(which)}"]
        case FunctionCall():
            return _call(node)


def _thing(node: Node) -> str:
    """A node as part of a sentence. Steps of its own go in brackets."""
    if isinstance(node, Number):
        return number_text(node.value)
    if isinstance(node, Word):
        return f'"{node.text}"'
    if isinstance(node, Name):
        return node.name
    if isinstance(node, DiceTerm) and isinstance(node.number, Number) and not node.modifiers:
        return _dice(node)
    if isinstance(node, FunctionCall) and (picked := _picked(node)):
        return picked
    return f"(1 if {_claim(node)})" if _is_claim(node) else f"({reading(node)})"


def _is_claim(node: Node) -> bool:
    return is_question(node) and not isinstance(node, If | Let)


def _claim(node: Node) -> str:
    """A question as a statement that is true or false: `r is at least 15`."""
    match node:
        case Logic(operation, operands):
            each = (
                f"({_claim(part)})" if isinstance(part, Logic) else _claim(part)
                for part in operands
            )
            return f" {operation} ".join(each)
        case FunctionCall("not", (inner,)):
            return f"it is false that ({_claim(inner)})"
        case Among(total, which):
            return f"{_thing(total)} is {_asked(which)}"
        case Operations(first, (*earlier, last)) if last.operation in SIGNS:
            left = Operations(first, tuple(earlier)) if earlier else first
            return f"{_thing(left)} is {_ASKED[last.operation].format(_thing(last.operand))}"
    return (
        f"{_thing(node)} {'holds' if isinstance(node, Name) and node.is_question else 'is not 0'}"
    )


def _asked(which: Which) -> str:
    each = (_ASKED[c.sign].format(_target(c), _amount(c.upto)) for c in which.conditions)
    return listing(each, "and" if which.all_of else "or")


def _picked(call: FunctionCall) -> str:
    """A count or a keep as a noun, or nothing for any other function."""
    if call.function not in ("count", "highest", "lowest", "rank"):
        return ""
    pool, which = _thing(call.arguments[0]), call.which
    if call.function == "count":
        return f"the number of dice in {pool}" + f" that are {_asked(which)}" * bool(
            which.conditions
        )
    if call.function == "rank":
        return f"the {rank_name(call.size)} of {pool}"
    return f"{_which(which, 'die')} of {pool}"


def rank_name(place: int) -> str:
    """`highest`, `2nd highest`."""
    ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return "highest" if place == 1 else f"{place}{ending} highest"


def _amount(amount: Amount) -> str:
    return number_text(amount) if isinstance(amount, int | Fraction) else _thing(amount)


def _call(call: FunctionCall) -> list[str]:
    if picked := _picked(call):
        return [f"take {picked}"]
    if call.function in _FUNCTIONS:
        return [*_steps(call.arguments[0]), _FUNCTIONS[call.function]]
    if call.function == "matches":
        sets = f"count the sets of {_count(call.size)} or more matching dice"
        return [*_steps(call.arguments[0]), sets]
    things = [_thing(argument) for argument in call.arguments]
    if call.function == "wins":
        against = f"set {things[0]} against {things[1]}"
        return [against, "pair them from the highest down", "count the first side's outright wins"]
    end = "high" if call.function == "max" else "low"
    return [f"take the {end}{'er' if len(things) == 2 else 'est'} of {listing(things)}"]


def _group(group: Group) -> list[str]:
    later = [step(modifier, "die" if group.pooled else "total") for modifier in group.modifiers]
    if group.times:
        times = (
            _count(group.times.value) if isinstance(group.times, Number) else _thing(group.times)
        )
        return [f"take {times} separate totals of {_thing(group.members[0])}", *later]
    if len(group.members) == 1:
        return _steps(group.members[0]) + later
    things = listing(map(_thing, group.members))
    return [f"take {things} as {'one pool' if group.pooled else 'separate totals'}", *later]


def _dice(dice: DiceTerm) -> str:
    one, several = _die_names(dice.sides)
    if not isinstance(dice.number, Number):
        return f"that many {several}"
    return f"a {one}" if dice.number.value == 1 else f"{_count(dice.number.value)} {several}"


def _die_names(sides: Node | ListedDie) -> tuple[str, str]:
    if isinstance(sides, ListedDie):
        return sides.name, sides.plural
    if isinstance(sides, Number):
        return f"d{sides.value}", f"d{sides.value}"
    size = f"with as many sides as {_thing(sides)} gives"
    return f"die {size}", f"dice {size}"


def _count(count: Amount) -> str:
    return _SMALL[count] if isinstance(count, int) and 0 <= count < len(_SMALL) else _amount(count)


def step(modifier: Modifier, noun: str = "die") -> str:
    match modifier:
        case Keep(which, drop):
            return f"{'drop' if drop else 'keep'} {_which(which, noun)}"
        case Reroll(which, once, most, lasting):
            how = "once" if once else "until it shows something else"
            always = " (in later rolls too)" if lasting else ""
            return f"reroll {_which(which, noun)} {how}{always}{_cap(most)}"
        case Explode():
            return _explosion(modifier)
        case Clamp(side, bound):
            past = "under" if side == "low" else "over"
            return f"count any {noun} {past} {_amount(bound)} as {_amount(bound)}"
        case Shift(by):
            change = "add {} to" if by > 0 else "take {} from"
            return f"{change.format(number_text(max(by, -by)))} each {noun}"
        case Unique():
            return "reroll any that matches another"
        case Counting(which, "set", _, to):
            return f"count each {_faces(which, noun)} as {_amount(to)}"
        case Counting(which, kind):
            verb = {"count": "count 1 for", "deduct": "count -1 for", "negate": "subtract"}[kind]
            return f"{verb} each {_faces(which, noun)}"


def _explosion(explode: Explode) -> str:
    faces = _faces(explode.which, "die")
    if explode.once and explode.most == 1:
        return f"roll one more die if there is any {faces}"
    action = "roll again and add it to that die" if explode.compound else "roll an extra die"
    less = " at -1" if explode.penetrate else ""
    repeat = "extra dice do not explode" if explode.once else "again and again"
    return f"on each {faces} {action}{less} ({repeat}){_cap(explode.most)}"


def _cap(most: int | None) -> str:
    return "" if most is None else f" but at most {_count(most)} in all"


def _which(which: Which, noun: str) -> str:
    ends = {"highest": which.highest, "lowest": which.lowest}
    parts = [f"the {end} {_count(n)}".removesuffix(" one") for end, n in ends.items() if n]
    return listing([*parts, f"each {_faces(which, noun)}"] if which.conditions else parts) or "none"


def _faces(which: Which, noun: str) -> str:
    """`6`, `1 or 2`, `die of 5 or more`: what follows the word "each"."""
    if which.all_of and len(which.conditions) > 1:
        return f"{noun} that is {_asked(which)}"
    return listing((_face(condition, noun) for condition in which.conditions), "or")


def _face(condition: Condition, noun: str) -> str:
    sign, target = condition.sign, _target(condition)
    if sign == "parity":
        return f"{'odd' if condition.target else 'even'} {noun}"
    if sign == "=":
        return target if noun == "die" else f"{noun} of {target}"
    joiner = {"<=": " of", ">=": " of", "!=": " that is"}.get(sign, "")
    return f"{noun}{joiner} {_COMPARED[sign].format(target, _amount(condition.upto))}"


def _target(condition: Condition) -> str:
    target = condition.target
    return f"{target} face" if isinstance(target, str) else _amount(target)
