"""Reads the modifiers that follow dice or a group."""

import re

from oddsmith.limits import MODIFIERS
from oddsmith.notation.modifiers import (
    Amount,
    Clamp,
    Condition,
    Counting,
    Explode,
    Keep,
    Modifier,
    Reroll,
    Unique,
    Which,
)
from oddsmith.notation.parse.amounts import (
    Bracketed,
    read_amount,
    read_condition,
    read_list,
    sees_list,
)
from oddsmith.notation.parse.dialects import (
    BORROWABLE,
    Ending,
    Margin,
    Mark,
    Matches,
    Sort,
    Spelt,
    first_spelling,
)
from oddsmith.notation.parse.modifier_order import arranged, misplaced
from oddsmith.notation.parse.names import joined_name
from oddsmith.notation.parse.scanner import Scanner

_LETTERS = re.compile(r"!{0,8}[a-z_]{0,24}")  # bounded, as it is looked at again for each modifier
_SIGN_AHEAD = re.compile(r"[<>=≤≥]")
_DIGIT = re.compile(r"[0-9]")
_OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_SPACED_END = re.compile(r"\s+[hl](?![a-z])")  # the h of "4d6 k h 3"
_LOWEST_FACE = Which((Condition("=", "lowest"),))

Conditional = Keep | Reroll | Explode | Counting | Mark | Margin


def read_modifiers(
    scanner: Scanner, bracketed: Bracketed, of_dice: bool
) -> tuple[tuple[Modifier, ...], Ending | None]:
    """The modifiers, and the margin or count of matches that ends them if there is one."""
    if scanner.at == len(scanner.text):
        return (), None
    reader = _ModifierReader(scanner, bracketed, of_dice)
    found = reader.earlier
    for _ in range(MODIFIERS.value + 1):
        scanner.skip_labels()
        start = scanner.next
        spelt = reader.next() if start < len(scanner.text) else None
        if spelt is None or isinstance(spelt, Ending):
            return arranged(found, scanner), spelt
        if isinstance(spelt, Mark):
            scanner.colours = True
        elif not isinstance(spelt, Sort):
            if problem := misplaced(spelt, found, scanner):
                raise scanner.error(problem, start)
            found.append(spelt)
    raise MODIFIERS.spent("This roll")


class _ModifierReader:
    def __init__(self, scanner: Scanner, bracketed: Bracketed, of_dice: bool) -> None:
        self.scanner, self.bracketed, self.of_dice = scanner, bracketed, of_dice
        self.earlier: list[Modifier] = []

    def next(self) -> Spelt | None:
        scanner, dialect, start = self.scanner, self.scanner.dialect, self.scanner.next
        if dialect.bare_count and scanner.touching and scanner.peek(_SIGN_AHEAD):
            return Counting(self._condition(), "count")
        may_explode = self.of_dice and scanner.touching and "!" in dialect.modifiers
        if (scanner.sees("!=") and not may_explode) or not (spelling := self._spelling()):
            return None
        if not self.of_dice and spelling not in (dialect.of_groups or [spelling]):
            raise scanner.error(
                f"In {dialect.title}, a pool in braces takes only k, d, cs and cf, and {spelling}"
                " on the group does nothing. Put it on the dice inside.",
                start,
            )
        scanner.borrow(spelling, dialect.modifiers)
        spelt = dialect.modifiers.get(spelling) or BORROWABLE[spelling]
        if isinstance(spelt, Sort | Unique):
            return spelt
        if isinstance(spelt, Matches):
            return self._matches(spelt, spelling)
        if isinstance(spelt, Clamp):
            bound = scanner.signed_number()
            if bound is None and (bound := self._amount()) is None:
                raise scanner.error(f"{spelling} needs a number, as in {spelling}3.", start)
            return spelt._replace(bound=bound)
        if spelt.which.highest or spelt.which.lowest:
            count = self._count(spelling, default=1) or int(dialect.keeps_some)
            which = Which(highest=count) if spelt.which.highest else Which(lowest=count)
            return spelt._replace(which=which)
        return self._with_condition(spelt, spelling)

    def _spelling(self) -> str:
        scanner, own = self.scanner, self.scanner.dialect.modifiers
        letters = scanner.peek(_LETTERS)
        if not letters or (scanner.dialect.stops_early and not scanner.touching):
            return ""
        if letters in own and scanner.touching and scanner.text.startswith(letters, scanner.at):
            spelling = letters  # in small letters, so no name is joined to it
        elif scanner.touching or (letters.startswith("!") and "!" in own):
            spelling = first_spelling(self._before_name(letters), scanner.dialect)
        else:  # after a space it may be a comment, and "dex" is not drop, explode, explode
            spelling = letters if letters in own else ""
        if spelling:
            scanner.take(spelling)
        if spelling in ("k", "d", "p") and (end := _SPACED_END.match(scanner.folded, scanner.at)):
            scanner.at = end.end()
            return spelling + end[0][-1]
        return spelling

    def _before_name(self, letters: str) -> str:
        """The `kh` of `khN`. A name in small letters gives way to any reading as modifiers."""
        scanner, start = self.scanner, self.scanner.next
        readable = first_spelling(letters, scanner.dialect)
        for at in range(1, len(letters)):
            may_be_name = not readable or scanner.text[start + at].isupper()
            if may_be_name and joined_name(scanner, start + at):
                return letters[:at]
        return letters

    def _amount(self) -> "Amount | None":
        return read_amount(self.scanner, self.bracketed, joined=True)

    def _condition(self) -> Which:
        return Which((read_condition(self.scanner, self.bracketed),))

    def _count(self, spelling: str, default: int) -> Amount:
        start, count = self.scanner.next, self._amount()
        if count is None:
            return default
        if (
            isinstance(count, tuple)
            or self.scanner.unchecked
            or (type(count) is int and count >= 0)
        ):
            return count
        problem = f"{spelling} needs a whole number of dice, as in {spelling}2."
        raise self.scanner.error(problem, start)

    def _matches(self, matches: Matches, spelling: str) -> Matches | Mark:
        scanner, start = self.scanner, self.scanner.next
        size = self._count(spelling, default=matches.size)
        if not isinstance(size, int) or size < 1:
            raise scanner.error(f"A set needs at least one die, as in {spelling}3.", start)
        which = self._condition() if scanner.touching and scanner.peek(_SIGN_AHEAD) else Which()
        return matches._replace(size=size, which=which) if matches.counted else Mark(which)

    def _with_condition(self, spelt: Conditional, spelling: str) -> Spelt:
        scanner = self.scanner
        start, defaults = scanner.at - len(spelling), spelt.which.conditions
        if defaults and defaults[0].sign == "parity":
            return spelt
        if scanner.touching and (given := self._touching_condition(spelt)):
            return given
        if scanner.peek(_DIGIT):
            raise scanner.error(_detached(spelling, scanner), start, scanner.next + 1)
        if defaults:
            if scanner.peek(_SIGN_AHEAD) and not isinstance(spelt, Explode | Mark):
                scanner.doubts.append(
                    f"After a space, a comparison is about the total. To make it the condition of"
                    f" {spelling}, remove the space."
                )
            return spelt
        if isinstance(spelt, Counting) and spelling != "f" and (failures := self._failures()):
            return spelt._replace(which=failures)
        example = f"as in {spelling}1 or {spelling}<3"
        raise scanner.error(f"{spelling} needs a condition that touches it, {example}.", start)

    def _touching_condition(self, spelt: Conditional) -> Spelt | None:
        scanner = self.scanner
        if scanner.sees("=[") and not scanner.sees("=[["):
            scanner.take("=")
        if sees_list(scanner) and not isinstance(spelt, Margin):
            return spelt._replace(which=read_list(scanner, self.bracketed))
        if scanner.peek(_SIGN_AHEAD):
            return spelt._replace(which=self._condition())
        if (target := self._amount()) is None:
            return None
        is_cap = scanner.dialect.caps and scanner.touching and scanner.peek(_SIGN_AHEAD)
        if is_cap and isinstance(spelt, Reroll | Explode) and isinstance(target, int):
            return spelt._replace(which=self._condition(), most=target)  # Foundry's x2=6
        return spelt._replace(which=Which((Condition("=", target),)))

    def _failures(self) -> Which | None:
        """What a bare `df` deducts: the failures counted, all but the successes, or the lowest."""
        for modifier in self.earlier:
            if isinstance(modifier, Counting) and modifier.kind == "count":
                conditions = modifier.which.conditions
                if modifier.of_failures:
                    return modifier.which
                if any(condition.sign not in _OPPOSITES for condition in conditions):
                    return None
                opposite = tuple(c._replace(sign=_OPPOSITES[c.sign]) for c in conditions)
                return Which(opposite, all_of=True)
        return _LOWEST_FACE


def _detached(spelling: str, scanner: Scanner) -> str:
    number = scanner.number()
    times = f" To multiply, write * {number}." if spelling == "x" else ""
    return f"A condition must touch its modifier: write {spelling}{number}.{times}"
