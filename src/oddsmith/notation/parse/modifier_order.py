"""Puts modifiers in the order that a dialect applies them, and joins those that it joins."""

from oddsmith.notation.modifiers import (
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
    Which,
)
from oddsmith.notation.parse.scanner import Scanner
from oddsmith.notation.tree import FunctionCall, Number

BOTH_ENDS = (
    "The two ends were taken as different dice. When dice tie for both, Avrae itself takes the same"
    " one twice, so its odds differ a little."
)
_LATER_DICE = (
    "min and max were applied to every die. Foundry itself may pass over the dice that are rolled"
    " after them: to be sure of its odds, put them last."
)


def misplaced(new: Modifier, earlier: list[Modifier], scanner: Scanner) -> str:
    kinds = [modifier.kind for modifier in earlier if isinstance(modifier, Counting)]
    if isinstance(new, Unique) and earlier:
        return "u goes straight after the dice, as in 4d8ukh3."
    if isinstance(new, Reroll | Explode) and earlier and isinstance(earlier[0], Unique):
        return "Dice that must all differ cannot also be rerolled or explode."
    if isinstance(new, Counting):
        if new.kind == "count" and kinds:
            return "Dice are counted once, before any failures are taken off, as in 5d10cs>=8df1."
        if scanner.dialect.bare_count and new.kind != "count" and not kinds:
            return "Failures are taken from a count of successes, as in 5d10>7f1."
    elif kinds and not isinstance(new, Keep) and not scanner.dialect.rolling_first:
        return "The dice have been counted already. Put this before the count, as in 5d10!cs>=8."
    return ""


def arranged(modifiers: list[Modifier], scanner: Scanner) -> tuple[Modifier, ...]:
    if len(modifiers) < 2:
        return tuple(modifiers)
    dialect = scanner.dialect
    if dialect.clamps_last:
        modifiers = _clamps_as_counts(modifiers, scanner)
    # A count only marks dice, so it can wait until the last has been dropped.
    modifiers.sort(key=_roll20_turn if dialect.rolling_first else lambda m: isinstance(m, Counting))
    joined = modifiers[:1]
    for modifier in modifiers[1:]:
        joined[-1:] = _joined(joined[-1], modifier, scanner)
    if dialect.rolling_first and sum(isinstance(m, Reroll | Explode) for m in joined) > 1:
        return tuple(map(_lasting, joined))
    return tuple(joined)


def _roll20_turn(modifier: Modifier) -> int:
    if isinstance(modifier, Unique):
        return 0
    if isinstance(modifier, Reroll) and modifier.which.conditions:
        return int(modifier.once)
    return 2 + (Explode, Reroll, Clamp, Keep, Counting).index(type(modifier))


def _lasting(modifier: Modifier) -> Modifier:
    if isinstance(modifier, Reroll) and modifier.which.conditions:
        return modifier._replace(lasting=True)
    return modifier


def _clamps_as_counts(modifiers: list[Modifier], scanner: Scanner) -> list[Modifier]:
    """Like a count, such a clamp changes what a die adds and leaves its face alone."""
    changed: list[Modifier] = []
    for at, modifier in enumerate(modifiers):
        if not isinstance(modifier, Clamp):
            changed.append(modifier)
            continue
        beyond = Condition("<" if modifier.side == "low" else ">", modifier.bound)
        changed.append(Counting(Which((beyond,)), "set", to=modifier.bound))
        if any(isinstance(later, Reroll | Explode) for later in modifiers[at:]):
            scanner.doubts.append(_LATER_DICE)
    return changed


def _joined(first: Modifier, second: Modifier, scanner: Scanner) -> list[Modifier]:
    """One modifier that acts on the dice of both, if the dialect reads them so, or else the two."""
    if isinstance(first, Clamp | Shift) or isinstance(second, Clamp | Shift):
        return [first, second]
    alike = type(first) is type(second) and first[1:] == second[1:]
    if not alike or not isinstance(first, scanner.dialect.joins):
        return [first, second]
    a, b = first.which, second.which
    if Keep not in scanner.dialect.joins and not (a.conditions and b.conditions):
        return [first, second]
    conditions = a.conditions + tuple(c for c in b.conditions if c not in a.conditions)
    which = Which(conditions, _more(a.highest, b.highest), _more(a.lowest, b.lowest))
    if which.highest and which.lowest:
        scanner.doubts.append(BOTH_ENDS)
    return [first._replace(which=which)]


def _more(a: Amount, b: Amount) -> Amount:
    if isinstance(a, tuple) or isinstance(b, tuple):
        return FunctionCall(
            "max", tuple(x if isinstance(x, tuple) else Number(x) for x in (a, b)), (0, 0)
        )
    return max(a, b)
