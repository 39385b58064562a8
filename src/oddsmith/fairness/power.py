"""How often the exact test catches a bias, and what it takes to catch one often enough."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import floor, log10, sqrt

from scipy.special import chndtrinc, ndtr, ndtri

from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.fairness.bias import Bias, hardest_face
from oddsmith.fairness.search import least
from oddsmith.fairness.tails.choice import Effort, TailChance, tail
from oddsmith.fairness.tails.critical import critical
from oddsmith.fairness.tails.experiment import Experiment
from oddsmith.fairness.verdicts import table_limit
from oddsmith.limits import TESTED_ROLLS

_ROUGHLY = 0.005
_NEAR = 0.05
_HOPELESS_TRIES = 3
_QUICK_FACES = 250

LONGEST_EXACT_SEARCH = 1_000_000  # past so many rolls, nobody minds a few more than the fewest
SKETCH_CELLS = 3_000_000  # the effort for a figure that is only an aside, or one point of a curve


@dataclass(frozen=True)
class PlannedTest:
    """The test of so many rolls: the least chi-square that it rejects, and how often it does."""

    rolls: int
    critical: Fraction
    size: TailChance
    power: TailChance

    @property
    def exact(self) -> bool:
        return self.size.exact and self.power.exact

    def reaches(self, power: Fraction) -> bool:
        return self.power.chance >= power - Fraction(1, 10**11)


@dataclass
class Tester:
    """The exact test of one die at one alpha. It remembers the limits that it has worked out."""

    die: Die
    alpha: Fraction
    effort: Effort
    _limits: dict[int, tuple[Fraction, TailChance]] = field(default_factory=dict)

    def limit(self, rolls: int) -> tuple[Fraction, TailChance]:
        if rolls not in self._limits:
            honest = Experiment.honest(list(self.die.weights.values()), rolls)
            self._limits[rolls] = critical(honest, self.alpha, self.effort)
        return self._limits[rolls]

    def trial(self, bias: Bias, rolls: int) -> PlannedTest:
        chi_square, size = self.limit(rolls)
        return PlannedTest(
            rolls, chi_square, size, tail(bias.rolled(rolls), chi_square, self.effort)
        )

    def rough_rolls(self, bias: Bias, power: Fraction) -> float:
        """The rolls needed by the noncentral chi-square, which is a fair first guess."""
        divergence = bias.rolled(1).divergence
        return self._shift(power) / divergence if divergence else float("inf")

    def fewest_rolls(self, bias: Bias, power: Fraction) -> PlannedTest:
        """Power climbs in a saw-tooth, so find where it crosses and then look back from there."""
        if bias.rolled(1).is_honest:
            raise OddsmithError(
                f"The bias {quoted(bias.name)} leaves the die honest, so no rolls can catch it."
                " Use a factor other than 1."
            )
        guess = self.rough_rolls(bias, power)
        TESTED_ROLLS.check(guess, f"Catching the bias {quoted(bias.name)}", "Name a larger one.")
        trial = cache(lambda rolls: self.trial(bias, rolls))
        guess = max(1, round(guess))
        for _ in range(2):
            guess = self._better_guess(trial(guess), power)
        precise = guess <= LONGEST_EXACT_SEARCH and trial(guess).exact
        within = 0 if precise else _ROUGHLY
        rolls = least(lambda n: trial(n).reaches(power), guess, within=within, off=1 / guess)
        earlier, hopeless = rolls, 0
        while precise and hopeless < _HOPELESS_TRIES and (earlier := earlier - 1):
            if trial(earlier).reaches(power):
                rolls, hopeless = earlier, 0
            hopeless += self._at_best(trial(earlier)) < power
        return trial(rolls)

    def _better_guess(self, trial: PlannedTest, power: Fraction) -> int:
        """The noncentrality grows in line with the rolls, so scale them by what it lacks."""
        reached = Fraction(trial.power.chance)
        if abs(reached - power) > _NEAR or not 2 * self.alpha < reached < 1 - _NEAR / 100:
            return trial.rolls
        return max(1, round(trial.rolls * self._shift(power) / self._shift(reached)))

    def _at_best(self, trial: PlannedTest) -> float:
        """A generous idea of the power if false alarms used the whole of alpha.

        The saw-tooth comes from their falling short of it, so this passes over the teeth.
        """
        if not trial.size.chance:
            return 0.0
        unused = ndtri(float(self.alpha)) - ndtri(float(trial.size.chance))
        return float(ndtr(ndtri(float(trial.power.chance)) + 2 * unused + 1e-3 / sqrt(trial.rolls)))

    def smallest_bias(self, rolls: int, power: Fraction, sign: int) -> Bias | None:
        """The least gain (sign 1) or loss (-1) on one face that is caught, to three figures."""
        chance = Fraction(self.die.weights[hardest_face(self.die)], self.die.total)
        furthest = 1 / chance - 1 if sign > 0 else Fraction(1)
        guess = min(float(furthest), sqrt(self._shift(power) * (1 / chance - 1) / rolls))
        step = Fraction(10) ** (floor(log10(guess)) - 2)

        def bias(steps: int) -> Bias:
            return Bias.on_one_face(self.die, 1 + sign * min(furthest, steps * step))

        def caught(steps: int) -> bool:
            return self.trial(bias(steps), rolls).reaches(power)

        if not caught(floor(furthest / step) + 1):
            return None
        return bias(least(caught, round(guess / step)))

    def _shift(self, power: Fraction) -> float:
        """The noncentrality that gives this power."""
        faces = len(self.die.weights)
        shift = float(chndtrinc(table_limit(faces, self.alpha), faces - 1, float(1 - power)))
        return shift if power > self.alpha and shift > 1e-3 else 1e-3


def telling_bias(die: Die) -> Bias:
    """A bias that anyone would mind: a face at twice its share, or a coin at 60%."""
    return Bias.on_one_face(die, Fraction(2) if len(die.weights) > 2 else Fraction(6, 5))


def chance_of_passing(die: Die, rolls: int, alpha: Fraction) -> tuple[Bias, float] | None:
    """How often a die with the telling bias passes, if it may well and that is quick to find."""
    if die.total > _QUICK_FACES * min(die.weights.values()):
        return None
    bias, tester = telling_bias(die), Tester(die, alpha, Effort(SKETCH_CELLS))
    if rolls > tester.rough_rolls(bias, Fraction(999, 1000)):
        return None
    passing = 1 - float(tester.trial(bias, rolls).power.chance)
    return (bias, passing) if passing >= 0.01 else None
