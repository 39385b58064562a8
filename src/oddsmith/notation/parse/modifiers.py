"""Reads the modifiers that follow dice or a group, and puts them in the order that they act."""

import re
from collections.abc import Container

from oddsmith.limits import MODIFIERS
from oddsmith.notation.parse.dialects import BORROWABLE, Ending, Margin, Mark, Matches, Sort, Spelt
from oddsmith.notation.parse.scanner import Scanner
from oddsmith.notation.tree import (
    Clamp,
    Condition,
    Counting,
    Explode,
    Keep,
    Modifier,
    Reroll,
    Shift,
    Which,
)

_LETTERS = re.compile(r"!{0,8}[a-z_]{0,24}")  # bounded, as it is looked at again for each modifier
_SIGN_AHEAD = re.compile(r"[<>=≤≥]")
_DIGIT = re.compile(r"[0-9]")
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_SPACED_END = re.compile(r"\s+[hl](?![a-z])")  # the h of "4d6 k h 3"
_IN_TURN = (
    "The modifiers were read from left to right. Avrae itself picks the dice for two of one kind"
    " together (its kh1kl1 keeps both ends), so its odds can differ."
)


def read_modifiers(scanner: Scanner, of_dice: bool) -> tuple[tuple[Modifier, ...], Ending | None]:
    """The modifiers, and the margin or count of matches that ends them if there is one."""
    found: list[Modifier] = []
    for _ in range(MODIFIERS.value + 1):
        scanner.skip_labels()
        start = scanner.next
        spelt = _next_spelt(scanner, found, of_dice)
        if spelt is None or isinstance(spelt, Ending):
            return _arranged(found, scanner), spelt
        if isinstance(spelt, Mark):
            scanner.colours = True
        elif not isinstance(spelt, Sort):
            if problem := _misplaced(spelt, found, scanner):
                raise scanner.error(problem, start)
            found.append(spelt)
    raise MODIFIERS.spent("This roll")


def _next_spelt(scanner: Scanner, earlier: list[Modifier], of_dice: bool) -> Spelt | None:
    start = scanner.next
    if start == len(scanner.text):
        return None
    if scanner.dialect.bare_count and scanner.touching and scanner.peek(_SIGN_AHEAD):
        return Counting(Which((_condition(scanner),)), "count")
    may_explode = of_dice and scanner.touching and "!" in scanner.dialect.modifiers
    if (scanner.sees("!=") and not may_explode) or not (spelling := _read_spelling(scanner)):
        return None
    scanner.borrow(spelling, scanner.dialect.modifiers)
    spelt = scanner.dialect.modifiers.get(spelling) or BORROWABLE[spelling]
    if isinstance(spelt, Sort):
        return spelt
    if isinstance(spelt, Matches):
        return _matches(scanner, spelt, spelling)
    if isinstance(spelt, Clamp):
        if (bound := scanner.signed_number()) is None:
            raise scanner.error(f"{spelling} needs a number, as in {spelling}3.", start)
        return spelt._replace(bound=bound)
    if spelt.which.highest or spelt.which.lowest:
        count = _count(scanner, spelling, default=1)
        which = Which(highest=count) if spelt.which.highest else Which(lowest=count)
        return spelt._replace(which=which)
    return _with_condition(scanner, spelt, spelling, earlier)


def _read_spelling(scanner: Scanner) -> str:
    own = scanner.dialect.modifiers
    letters = scanner.peek(_LETTERS)
    if scanner.touching or (letters.startswith("!") and "!" in own):
        spelling = _first_spelling(letters, own)
    else:  # after a space it may be a comment, and "dex" is not drop, explode, explode
        spelling = letters if letters in own else ""
    if spelling:
        scanner.take(spelling)
    if spelling in ("k", "d", "p") and (end := _SPACED_END.match(scanner.folded, scanner.at)):
        scanner.at = end.end()
        return spelling + end[0][-1]
    return spelling


def _first_spelling(letters: str, own: Container[str]) -> str:
    """The longest spelling that leaves the rest of a run of letters readable: `!pl` is `!`."""
    readable = {len(letters)}
    spelling = ""
    for start in reversed(range(len(letters))):
        options = (letters[start : start + size] for size in (4, 3, 2, 1))
        known = (option for option in options if option in own or option in BORROWABLE)
        spelling = next((option for option in known if start + len(option) in readable), "")
        if spelling:
            readable.add(start)
    return spelling


def _count(scanner: Scanner, spelling: str, default: int) -> int:
    start = scanner.next
    count = scanner.number()
    if count is not None and not isinstance(count, int):
        raise scanner.error(f"{spelling} needs a whole number of dice, as in {spelling}2.", start)
    return default if count is None else count


def _matches(scanner: Scanner, matches: Matches, spelling: str) -> Matches | Mark:
    start = scanner.next
    if (size := _count(scanner, spelling, default=matches.size)) < 1:
        raise scanner.error(f"A set needs at least one die, as in {spelling}3.", start)
    limited = scanner.touching and scanner.peek(_SIGN_AHEAD)
    which = Which((_condition(scanner),) if limited else ())
    return matches._replace(size=size, which=which) if matches.counted else Mark(which)


def _with_condition(
    scanner: Scanner,
    spelt: Keep | Reroll | Explode | Counting | Mark | Margin,
    spelling: str,
    earlier: list[Modifier],
) -> Spelt:
    start = scanner.at - len(spelling)
    defaults = spelt.which.conditions
    if defaults and defaults[0].sign == "parity":
        return spelt
    if scanner.touching and (scanner.peek(_SIGN_AHEAD) or scanner.peek(_DIGIT)):
        return _capped(scanner, spelt) or spelt._replace(which=Which((_condition(scanner),)))
    if scanner.peek(_DIGIT):
        raise scanner.error(_detached(spelling, scanner), start, scanner.next + 1)
    if defaults:
        if scanner.peek(_SIGN_AHEAD) and not isinstance(spelt, Explode | Mark):
            scanner.remarks.append(
                f"After a space, a comparison is about the total. To make it the condition of"
                f" {spelling}, remove the space."
            )
        return spelt
    if isinstance(spelt, Counting) and spelling != "f" and (failures := _failures(earlier)):
        return spelt._replace(which=failures)
    example = f"as in {spelling}1 or {spelling}<3"
    raise scanner.error(f"{spelling} needs a condition that touches it, {example}.", start)


def _detached(spelling: str, scanner: Scanner) -> str:
    number = scanner.number()
    times = f" To multiply, write * {number}." if spelling == "x" else ""
    return f"A condition must touch its modifier: write {spelling}{number}.{times}"


def _condition(scanner: Scanner) -> Condition:
    sign = scanner.sign() or "="
    if (target := scanner.signed_number()) is None:
        raise scanner.error(
            "A condition on each die needs a plain number here, as in >=5."
            " To compare the total instead, put a space before the sign."
        )
    return Condition(sign, target)


def _capped(scanner: Scanner, spelt: Spelt) -> Spelt | None:
    """Foundry's `x2=6`, where the first number is the most that may explode or be rerolled."""
    start = scanner.at
    if scanner.dialect.caps and isinstance(spelt, Reroll | Explode):
        most = scanner.number()
        if isinstance(most, int) and scanner.touching and scanner.peek(_SIGN_AHEAD):
            return spelt._replace(which=Which((_condition(scanner),)), most=most)
    scanner.at = start
    return None


def _failures(earlier: list[Modifier]) -> Which | None:
    """What a bare `df` deducts: the failures just counted, or all but the successes."""
    for modifier in earlier:
        if isinstance(modifier, Counting) and modifier.kind == "count":
            if modifier.of_failures:
                return modifier.which
            sign, target = modifier.which.conditions[0]
            if sign in _OPPOSITES:
                return Which((Condition(_OPPOSITES[sign], target),))
    return None


def _misplaced(new: Modifier, earlier: list[Modifier], scanner: Scanner) -> str:
    kinds = [modifier.kind for modifier in earlier if isinstance(modifier, Counting)]
    if isinstance(new, Counting):
        if new.kind == "count" and kinds:
            return "Dice are counted once, before any failures are taken off, as in 5d10cs>=8df1."
        if scanner.dialect.bare_count and new.kind != "count" and not kinds:
            return "Failures are taken from a count of successes, as in 5d10>7f1."
    elif kinds and not isinstance(new, Keep) and not scanner.dialect.rolling_first:
        return "The dice have been counted already. Put this before the count, as in 5d10!cs>=8."
    return ""


def _arranged(modifiers: list[Modifier], scanner: Scanner) -> tuple[Modifier, ...]:
    if len(modifiers) < 2:
        return tuple(modifiers)
    dialect = scanner.dialect
    # A count only marks dice, so it can wait until the last has been dropped.
    modifiers.sort(key=_roll20_turn if dialect.rolling_first else lambda m: isinstance(m, Counting))
    joined = modifiers[:1]
    for modifier in modifiers[1:]:
        joined[-1:] = _joined(joined[-1], modifier, scanner)
    if dialect.rolling_first and sum(isinstance(m, Reroll | Explode) for m in joined) > 1:
        return tuple(map(_lasting, joined))
    return tuple(joined)


def _roll20_turn(modifier: Modifier) -> int:
    if isinstance(modifier, Reroll) and modifier.which.conditions:
        return int(modifier.once)
    return 2 + (Explode, Reroll, Clamp, Keep, Counting).index(type(modifier))


def _lasting(modifier: Modifier) -> Modifier:
    if isinstance(modifier, Reroll) and modifier.which.conditions:
        return modifier._replace(lasting=True)
    return modifier


def _joined(first: Modifier, second: Modifier, scanner: Scanner) -> list[Modifier]:
    """One modifier with the conditions of both, if the dialect reads them so, or else the two."""
    if isinstance(first, Clamp | Shift) or isinstance(second, Clamp | Shift):
        return [first, second]
    alike = type(first) is type(second) and first[1:] == second[1:]
    if alike and isinstance(first, scanner.dialect.joins):
        if first.which.conditions and second.which.conditions:
            conditions = dict.fromkeys(first.which.conditions + second.which.conditions)
            return [first._replace(which=Which(tuple(conditions)))]
        if Keep in scanner.dialect.joins:
            scanner.remarks.append(_IN_TURN)
    return [first, second]
