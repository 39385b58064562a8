"""Pity timers, and the banner whose prize is the featured one only some of the time."""

import re
from fractions import Fraction

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.definition import Randomizer, Workings, rate_text, spec_text
from oddsmith.randomizers.families.settings import Rate, as_rate, as_tries
from oddsmith.randomizers.machine import after_misses, followed
from oddsmith.randomizers.mechanism import SCALE, Blueprint, Mechanism, Words
from oddsmith.randomizers.thresholds import whole_odds

# One random number decides both the prize and whether it is featured, and they share its 52 bits.
_FINEST_FEATURED = 10_000


class Pity(Mechanism):
    HITS: int
    STEP: int
    OUT_OF: int
    SOFT: int
    HARD: int
    misses: int

    def draw(self) -> bool:
        """From try SOFT on the chance rises by STEP a try, and try HARD is certain."""
        tries = self.misses + 1
        steps = tries - self.SOFT + 1 if tries >= self.SOFT else 0
        hit = tries == self.HARD or self.chance(self.HITS + steps * self.STEP, self.OUT_OF)
        self.misses = 0 if hit else tries
        return hit


class FeaturedPity(Pity):
    FEATURED: int
    PARTS: int
    owed: int

    def draw(self) -> bool:
        """Only the featured prize is a hit."""
        return self.next_number() == 2

    def next_number(self) -> int:
        """0 for no prize, 1 for one that is not featured, and 2 for one that is."""
        tries = self.misses + 1
        steps = tries - self.SOFT + 1 if tries >= self.SOFT else 0
        hits = (
            self.OUT_OF if tries == self.HARD else min(self.HITS + steps * self.STEP, self.OUT_OF)
        )
        share = self.PARTS if self.owed == 1 else self.FEATURED
        self.misses = 0
        if self.chance(hits * share, self.OUT_OF * self.PARTS):
            self.owed = 0
            return 2
        if self.chance(hits * self.PARTS, self.OUT_OF * self.PARTS):
            self.owed = 1
            return 1
        self.misses = tries
        return 0


def pity(
    rate: Rate,
    *,
    soft: int | None = None,
    step: Rate | None = None,
    hard: int | None = None,
    featured: Rate | None = None,
) -> Randomizer:
    """From try `soft` on, the chance rises by `step` a try. Try `hard` is certain.

    With `featured`, a prize is the featured one at that chance, and surely after one that was not.
    Only the featured prize is then a hit.
    """
    rate = as_rate(rate)
    share = None if featured is None else _featured(featured)
    if (soft is None) != (step is None) or (soft is None and hard is None):
        raise OddsmithError(
            "A pity needs hard (the try that is certain), or soft with step (the try from which"
            " the chance rises, and by how much), or all three: pity:0.6%,soft=74,step=6%,hard=90."
        )
    soft = None if soft is None else as_tries(soft, "soft")
    hard = None if hard is None else as_tries(hard, "hard")
    rise = Fraction(0) if step is None else as_rate(step, "The step")
    if soft and hard and soft > hard:
        raise OddsmithError(f"soft={soft} comes after hard={hard}. Make soft {hard} or less.")
    (hits, gain), out_of = whole_odds([rate, rise], SCALE // (share or 1).denominator)
    certain = [hard] if hard else []
    if soft and gain:
        certain.append(soft + max(0, (out_of - hits - 1) // gain))
    if not certain:
        raise OddsmithError("With step=0% the chance never rises. Give a larger step, or hard.")
    last = as_tries(min(certain), "pity")
    constants = {"HITS": hits, "STEP": gain, "OUT_OF": out_of, "SOFT": soft or last, "HARD": last}
    exact = hits == rate * out_of and gain == rise * out_of
    rising = f", rising by {rate_text(rise)} a try from try {soft:,}" if soft else ""
    words = f"The chance is {rate_text(rate)}{rising}, and try {last:,} is certain."
    name = spec_text(
        "pity", rate, soft=soft, step=rise if soft else None, hard=hard, featured=share
    )
    if share is None:
        blueprint = Blueprint(Pity, constants, {"misses": last - 1})
        machine = followed(blueprint, last, rate, exact=exact)
    else:
        constants |= {"FEATURED": share.numerator, "PARTS": share.denominator}
        blueprint = Blueprint(FeaturedPity, constants, {"misses": last - 1, "owed": 1})
        machine = followed(blueprint, 2 * last, None, exact=exact, words=_banner_state)
        words += (
            f" A prize is the featured one {rate_text(share)} of the time, and surely after one"
            " that was not. Only the featured prize is a hit."
        )
    return Randomizer(name, words, Workings.of(blueprint, machine))


def _featured(given: Rate) -> Fraction:
    # Players write a banner's odds as 50/50 or 75/25, and mean no fraction by it.
    split = re.fullmatch(r"([5-9]\d)[/:](\d\d)", given.strip()) if isinstance(given, str) else None
    if split and int(split[1]) + int(split[2]) == 100:
        return Fraction(int(split[1]), 100)
    share = as_rate(given, "The chance of the featured prize")
    if share.denominator > _FINEST_FEATURED:
        raise OddsmithError(
            f"featured={quoted(given)} is too fine. Round it to 0.01%, or give a fraction like 1/3."
        )
    return share


def _banner_state(state: Words) -> str:
    return after_misses(state) + (", featured prize owed" if state[1] else "")
