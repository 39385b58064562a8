"""The rolls in a box of text: one on each line, but a line may use what an earlier one names."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from oddsmith.errors import OddsmithError

if TYPE_CHECKING:
    from oddsmith.notation.compare import Comparison

_NAMING = re.compile(r"\s*([^\W\d]\w*)\s*=(?!=)")
_CARRIES_ON = re.compile(r"(then|else)\b", re.IGNORECASE)


def rolls_in(lines: list[str], dialect: str | None) -> list[str]:
    """`r = d20` and then `r + r` is the one roll `r = d20; r + r`. A name that no later line uses
    is only a title for its roll."""
    whole: list[str] = []
    for line in lines:
        if whole and _CARRIES_ON.match(line):
            whole[-1] = f"{_without_comment(whole[-1])} {line}"
        else:
            whole.append(line)
    names = list(map(_named_by, whole))
    rolls, used = [], set()
    for at, roll in enumerate(whole):
        for above in reversed(range(at)):
            if names[above] and names[above] & _unset(roll, dialect):
                roll = f"{_without_comment(whole[above])}; {roll}"
                used.add(above)
        rolls.append(roll)
    return [roll for at, roll in enumerate(rolls) if at not in used]


def titled(result: "Comparison") -> "Comparison":
    """`BONUS = 3; sword = 2d6 + BONUS` is called sword, unless another roll is too."""
    titles = {
        each.text: found[1]
        for each in result.items
        if (found := _NAMING.match(each.text.rpartition(";")[2]))
        and found[1].casefold() not in map(str.casefold, each.settings)  # or it is a comparison
    }
    if len(set(titles.values())) < len(titles):
        return result
    items = (
        replace(each, text=title, name=each.name.replace(each.text, title, 1))
        for each in result.items
        for title in [titles.get(each.text, each.text)]
    )
    return replace(result, items=tuple(items))


def _without_comment(line: str) -> str:
    return line.partition(" #")[0].rstrip("; ")


def _named_by(line: str) -> set[str]:
    """The names that a line gives, if it does nothing else."""
    namings = [_NAMING.match(part) for part in _without_comment(line).split(";")]
    return {found[1].casefold() for found in namings if found} if all(namings) else set()


def _unset(roll: str, dialect: str | None) -> set[str]:
    from oddsmith.notation.formulas import parameters

    with suppress(OddsmithError):  # it is told when the roll is worked out
        found = parameters(roll, dialect=dialect)
        return {name.casefold() for name, usual in found.items() if usual is None}
    return set()
