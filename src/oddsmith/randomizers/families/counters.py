"""The randomizers that keep one counter or none: dice, prd, breaker, entropy and capped."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from oddsmith.errors import OddsmithError
from oddsmith.limits import RANDOMIZER_STATES
from oddsmith.randomizers.definition import Randomizer, Workings, rate_text, spec_text
from oddsmith.randomizers.draw_inputs import Dial
from oddsmith.randomizers.families.settings import Rate, as_rate, as_tries
from oddsmith.randomizers.machine import Machine, followed
from oddsmith.randomizers.mechanism import SCALE, Blueprint, Mechanism, Words
from oddsmith.randomizers.thresholds import capped_thresholds, prd_step, whole_odds
from oddsmith.report.figures import percent
from oddsmith.report.words import count_of

# Solving for C takes time in proportion to the wait for a hit.
_RAREST_PRD = Fraction(1, 10_000)
# An exported prd carries a table of C, so a draw's own rate goes in tenths of a percent.
_PRD_NOTCHES = 1000
_DICE_NOTCHES = 10_000
# What a word of state may count up to. Old saves rely on it, so it is not a setting.
_GREATEST_COUNT = 10**9


class Independent(Mechanism):
    HITS: int
    OUT_OF: int
    NOTCHES: int

    def draw(self, notch: int) -> bool:
        """Every draw has the same chance, unless it is given one of its own."""
        if notch < self.NOTCHES + 1:
            return self.chance(notch, self.NOTCHES)
        return self.chance(self.HITS, self.OUT_OF)


def dice(rate: Rate) -> Randomizer:
    """Independent draws."""
    rate = as_rate(rate)
    (hits,), out_of = whole_odds([rate])
    constants = {"HITS": hits, "OUT_OF": out_of, "NOTCHES": _DICE_NOTCHES}
    blueprint = Blueprint(
        Independent, constants, dial=Dial("rate", _DICE_NOTCHES + 1, _DICE_NOTCHES)
    )

    def varied(notches: Sequence[int]) -> list[Machine]:
        return [followed(blueprint, 1, None, settings=(notch,)) for notch in notches]

    machine = followed(blueprint, 1, rate, exact=hits == rate * out_of)
    words = f"Every try has a {rate_text(rate)} chance, whatever came before."
    return Randomizer(
        spec_text("dice", rate), words, Workings.of(blueprint, machine, varied=varied)
    )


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
    rate = as_rate(rate, "The rate of a prd", _RAREST_PRD)
    step = prd_step(rate)
    dial = Dial("rate", step, _PRD_NOTCHES, lambda notch: prd_step(Fraction(notch, _PRD_NOTCHES)))
    blueprint = Blueprint(Prd, {"OUT_OF": SCALE}, {"misses": _GREATEST_COUNT}, dial)
    machine = followed(blueprint, -(-SCALE // step) if step else 1, rate, exact=rate in (0, 1))

    def varied(steps: Sequence[int]) -> list[Machine]:
        size = SCALE // min(filter(None, steps), default=SCALE) + 1
        return [followed(blueprint, size, None, exact=False, settings=(step,)) for step in steps]

    words = (
        f"The chance starts at {percent(Fraction(step, SCALE), 2)} and grows by as much with each"
        f" miss, which averages {rate_text(rate)}."
    )
    return Randomizer(spec_text("prd", rate), words, Workings.of(blueprint, machine, varied=varied))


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
    rate, longest = as_rate(rate), as_tries(longest, "longest", least=0)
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
    rate = as_rate(rate)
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

    def at_gains(gains: Sequence[int], shown: Fraction | None = None) -> list[Machine]:
        # The counter's remainder by this never changes, and never decides a hit.
        unit = gcd(full, *gains)

        def alike(state: Words) -> Words:
            return (state[0] - state[0] % unit,)

        def at(state: Words) -> str:
            return f"the counter at {percent(Fraction(state[0], full), 2)}"

        size = full // unit
        return [
            followed(blueprint, size, shown, alike=alike, words=at, settings=(gain,))
            for gain in gains
        ]

    [machine] = at_gains([dial.usual], rate)
    words = (
        f"A counter starts at random, gains {rate_text(rate)} a try, and hits each time that it"
        " passes 100%."
    )
    workings = Workings.of(blueprint, machine, full // gcd(dial.usual, point), at_gains)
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
    rate, longest = as_rate(rate), as_tries(longest, "longest", least=0)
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
