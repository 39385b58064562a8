"""Ways of choosing that need no Python: named options, random play and best play."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from flint import fmpq

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.games.report.bluff_phrases import action
from oddsmith.report.words import listing
from oddsmith.rules.forks import Event, Fork, option_text
from oddsmith.rules.states import Call

_NAMES_KEPT = 200
_ENDINGS = {"best": "best", "best play": "best", "random": "random", "random play": "random"}
_ALWAYS = re.compile(r"^(always[ _-]+)+(?=.)", re.IGNORECASE)
_COMMA = re.compile(r",(?![^()]*\))")  # not one inside brackets, as in (2, 6)


class Moment(NamedTuple):
    """A choice to be made, with the events of this call that the chooser knows of."""

    call: Call
    fork: Fork
    seen: Sequence[Event]


class Mix(NamedTuple):
    """The branches that may be taken, with a whole weight for each."""

    branches: tuple[int, ...]
    weights: tuple[int, ...]

    @classmethod
    def of(cls, chances: dict[int, Fraction]) -> "Mix":
        taken = sorted(branch for branch in chances if chances[branch])
        unit = lcm(*(chances[branch].denominator for branch in taken))
        return cls(tuple(taken), tuple(int(chances[branch] * unit) for branch in taken))

    def chances(self, options: int) -> list[fmpq]:
        weights, total = dict(zip(self.branches, self.weights, strict=True)), sum(self.weights)
        return [fmpq(weights.get(branch, 0), total) for branch in range(options)]


class GivenPolicy:
    """Best play, which leaves every choice to the solver. Other policies take some of them."""

    name = "best play"
    reading = "plays their best"
    asked = False
    blind = True  # whether it sees nothing but its options

    def mix(self, moment: Moment) -> Mix | None:
        return None

    def review(self, option: Option) -> list[str]:
        """After play: notes on anything amiss. A policy that fits no option is refused."""
        return []


BEST = GivenPolicy()


class Preferences(GivenPolicy):
    """Takes the first of some named options that is on offer; failing that, any or the best."""

    def __init__(self, names: Sequence[str], *, otherwise_random: bool = False) -> None:
        self._names = list(names)
        self._random = otherwise_random
        self._offered: dict[str, None] = {}
        self._taken: set[str] = set()
        self._unmatched = False
        self._mix_at = lru_cache(maxsize=4096)(self._find)
        self.name = f"always {listing(map(_bare, names), 'or')}" if names else "random play"

    @property
    def reading(self) -> str:  # type: ignore[override]
        otherwise = "picks an option at random" if self._random else "plays their best"
        if not self._names:
            return otherwise
        named = ", or failing that ".join(map(_bare, self._names))
        rest = f", and otherwise {otherwise}" if self._unmatched else ""
        return f"takes {named} whenever it is offered{rest}"

    def mix(self, moment: Moment) -> Mix | None:
        return self._mix_at(moment.fork)

    def review(self, option: Option) -> list[str]:
        missing = [name for name in self._names if name not in self._taken]
        if missing and not self._taken:
            error = unknown(f"option for {option}", missing[0], [*self._offered, "random", "best"])
            raise OddsmithError(
                f"{error} For a policy such as 'hold at 20', write a function that returns an"
                f" option, and pass {replace(option, value='FILE.py:function')}.",
                option=option.name,
            )
        return [f"{option} names {quoted(name)}, which never came up." for name in missing]

    def _find(self, fork: Fork) -> Mix | None:
        self.asked = True
        texts = [option_text(option) for option in fork.options]
        if len(self._offered) < _NAMES_KEPT:
            self._offered.update(dict.fromkeys(texts))
        found = {name: branch_named(name, fork) for name in self._names}
        offered = {name: branch for name, branch in found.items() if branch is not None}
        self._taken.update(offered)
        for branch in offered.values():
            return Mix((branch,), (1,))
        self._unmatched = True
        return Mix(tuple(range(len(texts))), (1,) * len(texts)) if self._random else None


def branch_named(name: str, fork: Fork) -> int | None:
    """The option that is written this way. Case and spaces count only if they must."""
    spellings = [(option_text(o), str(o), action(fork, o)) for o in fork.options]
    for fold in (str, _folded):
        for branch, texts in enumerate(spellings):
            if fold(name) in map(fold, texts):
                return branch
    return branch_named(_bare(name), fork) if _bare(name) != name else None


def named_policy(text: str, option: Option) -> GivenPolicy:
    """`push`, `random`, `best`, or several in order of liking: `raise,call,random`."""
    names = [name.strip() for name in _COMMA.split(text)]
    if not all(names):
        raise OddsmithError(
            f"Give {option} an option's name, several with commas between, random, or"
            f" FILE.py:function, not {quoted(text)}.",
            option=option.name,
        )
    ending = _ENDINGS[names.pop().casefold()] if names[-1].casefold() in _ENDINGS else "best"
    if not names and ending == "best":
        return BEST
    return Preferences(names, otherwise_random=ending == "random")


def _bare(name: str) -> str:
    """`push` for `always push`, which is how a report names that policy."""
    return _ALWAYS.sub("", name)


def _folded(text: str) -> str:
    return "".join(text.casefold().split())
