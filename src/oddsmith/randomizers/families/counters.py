"""The randomizers that keep one counter or none: dice, prd, pity, breaker, entropy and capped."""

from fractions import Fraction
from math import gcd, lcm

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import COUNTED_TRIES, RANDOMIZER_STATES
from oddsmith.randomizers.definition import Randomizer, Workings, rate_text, spec_text
from oddsmith.randomizers.machine import followed
from oddsmith.randomizers.mechanism import SCALE, Blueprint, Dial, Mechanism
from oddsmith.randomizers.thresholds import capped_thresholds, prd_step, whole_odds
from oddsmith.report.figures import as_chance, as_whole, percent
from oddsmith.report.words import count_of

Rate = Fraction | float | str

# Rarer than this, rounding to 52 bits could move a chance by more than a part in 10,000.
_RAREST = Fraction(1, 10**12)
# Solving for C takes time in proportion to the wait for a hit.
_RAREST_PRD = Fraction(1, 10_000)
# An exported prd carries a table of C, so a draw's own rate goes in tenths of a percent.
_PRD_NOTCHES = 1000
_MOST_DIGITS = 100
# What a word of state may count up to. Old saves rely on it, so it is not a setting.
_GREATEST_COUNT = 10**9


class Independent(Mechanism):
    HITS: int
    OUT_OF: int

    def draw(self) -> bool:
        """Every draw has the same chance."""
        return self.chance(self.HITS, self.OUT_OF)


def dice(rate: Rate) -> Randomizer:
    """Independent draws."""
    rate = _rate(rate)
    (hits,), out_of = whole_odds([rate])
    blueprint = Blueprint(Independent, {"HITS": hits, "OUT_OF": out_of})
    machine = followed(blueprint, 1, rate, exact=hits == rate * out_of)
    words = f"Every try has a {rate_text(rate)} chance, whatever came before."
    return Randomizer(spec_text("dice", rate), words, Workings.of(blueprint, machine))


class Prd(Mechanism):
    OUT_OF: int
    misses: int

    def draw(self, step: int) -> bool:
        """The chance is one step on the first try after a hit, two on the second, and so on."""
        if step == 0:
            return False
        tries = min(self.misses, self.OUT_OF // step) + 1
        hit = self.chance(tries * step, self.OUT_OF)
        self.misses = 0 if hit else tries
        return hit


def prd(rate: Rate) -> Randomizer:
    """Pseudo-random distribution: try n since a hit has chance C * n. C is solved for the rate."""
    rate = _rate(rate, "The rate of a prd", _RAREST_PRD)
    step = prd_step(rate)
    dial = Dial("rate", step, _PRD_NOTCHES, lambda notch: prd_step(Fraction(notch, _PRD_NOTCHES)))
    blueprint = Blueprint(Prd, {"OUT_OF": SCALE}, {"misses": _GREATEST_COUNT}, dial)
    machine = followed(blueprint, -(-SCALE // step) if step else 1, rate, exact=rate in (0, 1))
    words = (
        f"The chance starts at {percent(Fraction(step, SCALE), 2)} and grows by as much with each"
        f" miss, which averages {rate_text(rate)}."
    )
    return Randomizer(spec_text("prd", rate), words, Workings.of(blueprint, machine))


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


def pity(
    rate: Rate, *, soft: int | None = None, step: Rate | None = None, hard: int | None = None
) -> Randomizer:
    """From try `soft` on, the chance rises by `step` a try. Try `hard` is certain."""
    rate = _rate(rate)
    if (soft is None) != (step is None) or (soft is None and hard is None):
        raise OddsmithError(
            "A pity needs hard (the try that is certain), or soft with step (the try from which"
            " the chance rises, and by how much), or all three: pity:0.6%,soft=74,step=6%,hard=90."
        )
    soft = None if soft is None else _tries(soft, "soft")
    hard = None if hard is None else _tries(hard, "hard")
    rise = Fraction(0) if step is None else _rate(step, "The step")
    if soft and hard and soft > hard:
        raise OddsmithError(f"soft={soft} comes after hard={hard}. Make soft {hard} or less.")
    (hits, gain), out_of = whole_odds([rate, rise])
    certain = [hard] if hard else []
    if soft and gain:
        certain.append(soft + max(0, (out_of - hits - 1) // gain))
    if not certain:
        raise OddsmithError("With step=0% the chance never rises. Give a larger step, or hard.")
    last = _tries(min(certain), "pity")
    constants = {"HITS": hits, "STEP": gain, "OUT_OF": out_of, "SOFT": soft or last, "HARD": last}
    blueprint = Blueprint(Pity, constants, {"misses": last - 1})
    machine = followed(blueprint, last, rate, exact=hits == rate * out_of and gain == rise * out_of)
    rising = f", rising by {rate_text(rise)} a try from try {soft:,}" if soft else ""
    words = f"The chance is {rate_text(rate)}{rising}, and try {last:,} is certain."
    name = spec_text("pity", rate, soft=soft, step=rise if soft else None, hard=hard)
    return Randomizer(name, words, Workings.of(blueprint, machine))


class Breaker(Mechanism):
    HITS: int
    OUT_OF: int
    LONGEST: int
    misses: int

    def draw(self) -> bool:
        """A hit is forced after LONGEST misses in a row."""
        hit = self.misses == self.LONGEST or self.chance(self.HITS, self.OUT_OF)
        self.misses = 0 if hit else self.misses + 1
        return hit


def breaker(rate: Rate, *, longest: int) -> Randomizer:
    """A forced hit after `longest` misses. That makes the true rate higher than `rate`."""
    rate, longest = _rate(rate), _tries(longest, "longest", least=0)
    (hits,), out_of = whole_odds([rate])
    constants = {"HITS": hits, "OUT_OF": out_of, "LONGEST": longest}
    blueprint = Blueprint(Breaker, constants, {"misses": longest})
    machine = followed(blueprint, longest + 1, rate, exact=hits == rate * out_of)
    words = (
        f"Every try has a {rate_text(rate)} chance, but a hit is forced after"
        f" {count_of(longest, 'miss', 'misses')} in a row."
    )
    name = spec_text("breaker", rate, longest=longest)
    return Randomizer(name, words, Workings.of(blueprint, machine))


class Entropy(Mechanism):
    POINT: int
    FULL: int
    counter: int

    def start(self) -> None:
        """The counter starts anywhere from 0 to 99 points."""
        self.counter = self.below(100) * self.POINT

    def draw(self, gain: int) -> bool:
        """The counter gains the rate. At 100 points it hits, and loses 100."""
        total = self.counter + gain
        self.counter = total % self.FULL
        return total >= self.FULL


def entropy(rate: Rate) -> Randomizer:
    """A counter starts from 0 to 99 and gains the percentage each try. Each 100 is a hit."""
    rate = _rate(rate)
    # Hundredths of a point always fit, so that a draw can take a rate such as 37.25%.
    point = lcm(100, (100 * rate).denominator)
    full = 100 * point
    if full > _GREATEST_COUNT:
        raise OddsmithError(
            f"The rate {rate_text(rate)} is too fine for an entropy counter. Round it to 7 decimal"
            " places of a percent, or give a fraction such as 1/3."
        )
    dial = Dial("rate", int(rate * full), full)
    blueprint = Blueprint(Entropy, {"POINT": point, "FULL": full}, {"counter": full - 1}, dial)
    # The counter's remainder by this never changes, and never decides a hit.
    unit = gcd(dial.usual, full)
    machine = followed(blueprint, full // unit, rate, alike=lambda s: (s[0] - s[0] % unit,))
    words = (
        f"A counter starts at random, gains {rate_text(rate)} a try, and hits each time that it"
        " passes 100%."
    )
    workings = Workings.of(blueprint, machine, states=full // gcd(unit, point))
    return Randomizer(spec_text("entropy", rate), words, workings)


class Capped(Mechanism):
    HITS_AFTER: tuple[int, ...]
    OUT_OF: int
    misses: int

    def draw(self) -> bool:
        """The chance depends on the misses since the last hit."""
        hit = self.chance(self.HITS_AFTER[self.misses], self.OUT_OF)
        self.misses = 0 if hit else self.misses + 1
        return hit


def capped(rate: Rate, *, longest: int) -> Randomizer:
    """The most random way to hit at exactly `rate` with at most `longest` misses in a row."""
    rate, longest = _rate(rate), _tries(longest, "longest", least=0)
    misses = count_of(longest, "miss", "misses")
    if rate * (longest + 1) < 1:
        wider = f", or allow longest={-(-1 // rate) - 1}" if rate else ""
        raise OddsmithError(
            f"With at most {misses} in a row the rate cannot be as low as {rate_text(rate)}. Raise"
            f" it to {rate_text(Fraction(1, longest + 1))} or more{wider}."
        )
    RANDOMIZER_STATES.check(longest + 1, f"A cap of {misses}")
    hits_after = capped_thresholds(rate, longest)
    blueprint = Blueprint(Capped, {"HITS_AFTER": hits_after, "OUT_OF": SCALE}, {"misses": longest})
    machine = followed(blueprint, longest + 1, rate, exact=rate in (1, Fraction(1, longest + 1)))
    words = (
        f"As random as it can be while hitting {rate_text(rate)} of the time, with at most"
        f" {misses} in a row."
    )
    name = spec_text("capped", rate, longest=longest)
    return Randomizer(name, words, Workings.of(blueprint, machine))


def _rate(given: object, what: str = "The rate", rarest: Fraction = _RAREST) -> Fraction:
    rate = as_chance(given, what)
    if 0 < rate < rarest:
        raise OddsmithError(
            f"{what} must be 0% or at least {rate_text(rarest)}, not {quoted(given)}."
        )
    if rate.denominator > 10**_MOST_DIGITS:
        raise OddsmithError(f"{what} has more than {_MOST_DIGITS} digits. Round it.")
    return rate


def _tries(given: object, what: str, least: int = 1) -> int:
    tries = as_whole(given, what, least)
    COUNTED_TRIES.check(tries, f"This {what} setting", "That is too many states to count.")
    return tries
