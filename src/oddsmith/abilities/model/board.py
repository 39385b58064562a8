"""The track: its length, its special spaces, and what happens on landing on a rival."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, NamedTuple
from unicodedata import normalize

from oddsmith.errors import OddsmithError, quoted

_MOVE = r"(?:(?:go|move|jump|slide|fall|climb|step) )?"
_COUNT = r"(?: by)? ?(\d{1,9})(?: (?:spaces?|squares?|steps?))?"
_PLACE = r"(?:(?:space|square) )?(\d{1,9})"
_TO = r"(?:goto|(?:(?:go|move|jump|slide|fall|climb|advance|return|ladder|snake|chute) )?"
_TO += r"(?:(?:back|forward|ahead|up|down) )?to)"
_SPELLINGS = {
    "forward": rf"{_MOVE}(?:forwards?|ahead|advance|\+){_COUNT}",
    "back": rf"{_MOVE}(?:back|backwards?|retreat|-){_COUNT}",
    "go to": rf"{_TO} ?{_PLACE}",
    "miss a turn": r"(?:miss|lose|skip)(?: (?:your |the )?next| your)?(?: (\d))? (?:turns?|go)",
    "roll again": r"(?:roll|go|move|play) again|(?:take )?(?:an? )?(?:extra|another) (?:turn|roll)",
}
_NUMBER_FIRST = re.compile(r"(\d+(?: (?:spaces?|squares?|steps?))?) (forwards?|ahead|back\w*)$")
_NUMBERS = {"a": "1", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_RIVAL = re.compile(r"(?:the |each )?(?:rival|opponent)s?:? (?:(go|move|miss|lose|skip)e?s )?")


class SpaceEffect(NamedTuple):
    """`amount` is the spaces moved, the space gone to, or the turns missed."""

    kind: Literal["forward", "back", "go to", "miss a turn", "roll again"]
    amount: int = 0

    def __str__(self) -> str:
        if self.kind == "miss a turn":
            return self.kind if self.amount == 1 else f"miss {self.amount} turns"
        return self.kind if self.kind == "roll again" else f"{self.kind} {self.amount}"

    @property
    def turns_missed(self) -> int:
        return self.amount if self.kind == "miss a turn" else 0

    def leads_to(self, space: int, length: int) -> int:
        if self.kind == "go to":
            return self.amount
        step = {"forward": self.amount, "back": -self.amount}.get(self.kind, 0)
        return min(max(space + step, 0), length)


class Bump(NamedTuple):
    """What landing on rivals does: to the mover, or `on_rivals` to each of them."""

    effect: SpaceEffect
    on_rivals: bool

    def __str__(self) -> str:
        return f"{'rival ' * self.on_rivals}{self.effect}"


@dataclass(frozen=True)
class Track:
    """The start is space 0, and the finish is `length`. `rows` say where each effect is written."""

    length: int
    effects: Mapping[int, SpaceEffect] = field(default_factory=dict)
    bump: Bump | None = None
    name: str = ""
    rows: Mapping[int, str] = field(default_factory=dict)

    @property
    def is_bare(self) -> bool:
        return not self.effects and not self.bump

    @property
    def every_effect(self) -> list[SpaceEffect]:
        return [*self.effects.values(), *([self.bump.effect] if self.bump else [])]

    @property
    def setbacks(self) -> list[int]:
        """The spaces that send a team back."""
        effects = self.effects.items()
        return sorted(at for at, effect in effects if effect.leads_to(at, self.length) < at)


def read_effect(typed: str, length: int) -> SpaceEffect:
    text = _tidied(typed).replace("the start", "start").replace("the finish", "finish")
    text = re.sub(r"\bfinish$", str(length), re.sub(r"\bstart$", "0", text))
    text = _NUMBER_FIRST.sub(r"\2 \1", text)
    for kind, spelling in _SPELLINGS.items():
        if found := re.fullmatch(spelling, text):
            amount = int(found[1] or 1) if found.groups() else 0
            if kind == "go to" and amount > length:
                raise off_the_track(amount, length)
            return SpaceEffect(kind, amount)  # type: ignore[arg-type]
    hint = ""
    for near in get_close_matches(re.sub(r" \d+$", "", text[:40]), _SPELLINGS, 1, 0.8):
        count = "" if near in ("miss a turn", "roll again") else f" {_last_number(text)}"
        hint = f" Did you mean '{near}{count}'?"
    raise OddsmithError(
        f"There is no effect called {quoted(typed)}.{hint} Write one of: forward N, back N, go to"
        " N, miss a turn, roll again."
    )


def _last_number(text: str) -> str:
    return found[0] if (found := re.search(r"\d{1,9}$", text)) else "N"


def read_bump(typed: object, length: int) -> Bump:
    text = _tidied(str(typed))
    rival = _RIVAL.match(text)
    try:
        rest = f"{rival[1] or ''} {text[rival.end() :]}".strip() if rival else str(typed)
        effect = read_effect(rest, length)
    except OddsmithError as error:
        hint = " Put rival before it for an effect on the team that is landed on." * (not rival)
        raise OddsmithError(f"{error}{hint}", option="landing") from None
    if rival and effect.kind == "roll again":
        problem = "A rival cannot roll again out of turn. Leave out rival, or give another effect."
        raise OddsmithError(problem, option="landing")
    return Bump(effect, bool(rival))


def off_the_track(space: int, length: int) -> OddsmithError:
    return OddsmithError(
        f"Space {space:,} is off the track, which runs from 0 (the start) to {length:,} (the"
        " finish). Change the space, or lengthen the track."
    )


def _tidied(text: str) -> str:
    folded = re.sub("[−–]", "-", normalize("NFKC", text).casefold()).removeprefix("'")
    words = folded.replace("_", " ").strip(" .!").split()
    return " ".join(_NUMBERS.get(word, word) for word in words)
