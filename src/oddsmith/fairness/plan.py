"""`plan`: how many rolls does a test need, and what can it catch?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, log10

from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.fairness.bias import Bias, parse_bias
from oddsmith.fairness.plans import Plan, Plans, Question
from oddsmith.fairness.power import SKETCH_CELLS, PlannedTest, Tester
from oddsmith.fairness.report.phrases import fraction_notes
from oddsmith.fairness.settings import Typed, alpha_of, power_of, rolls_of, seed_of, testable_die
from oddsmith.fairness.tails.choice import Effort
from oddsmith.fairness.verdicts import as_sse, sse_limit, table_limit
from oddsmith.limits import PLANNED_KINDS, TESTED_ROLLS
from oddsmith.report.progress import progress

_USUAL_POWER = Fraction(4, 5)
_USUAL_FACTORS = ("2", "0", "1.5", "0.5", "1.2")
_COIN_FACTORS = ("1.5", "1.2", "1.1", "1.02")
_ROUND_NUMBERS = (10, 15, 20, 30, 50, 70)
_CURVE_POINTS = 22

# The cells that one tail may cost: a search takes dozens of tails, and a table hundreds.
_SEARCH_CELLS, _TABLE_CELLS = 60_000_000, 10_000_000


def plan(
    die: str | Die,
    *,
    bias: str | Sequence[str] = (),
    rolls: int | str | None = None,
    power: Typed | None = None,
    alpha: Typed = 0.05,
    exact: bool = False,
    seed: int = 0,
) -> Plans:
    """Given two of `bias`, `rolls` and `power` (80% unless given), find the third.

    With neither a bias nor rolls, list the rolls that some usual biases need. With `exact`, the
    size and power are Fractions where that is feasible.
    """
    name, honest = testable_die(die)
    advice = "Plan for the single dice that it is made of."
    PLANNED_KINDS.check(len(set(honest.weights.values())), f"A plan for {quoted(name)}", advice)
    texts = list(bias) if isinstance(bias, list | tuple) else [bias] if bias else []
    if texts and rolls is not None and power is not None:
        raise OddsmithError(
            "A bias and a number of rolls decide the power between them. Leave out"
            f" {Option('power')} to see it, or {Option('rolls')} to find the rolls that give it.",
            option="power",
        )
    wanted = _USUAL_POWER if power is None else power_of(power)
    planner = _Planner(name, honest, alpha_of(alpha), wanted, exact, seed_of(seed))
    if texts:
        named = parse_bias(texts, honest)  # type: ignore[arg-type]
        return (
            planner.rolls_for([named]) if rolls is None else planner.power(named, rolls_of(rolls))
        )
    return (
        planner.rolls_for(usual_biases(honest)) if rolls is None else planner.reach(rolls_of(rolls))
    )


def usual_biases(die: Die) -> list[Bias]:
    factors = _COIN_FACTORS if len(die.weights) == 2 else _USUAL_FACTORS
    return [Bias.on_one_face(die, Fraction(factor)) for factor in factors]


@dataclass
class _Planner:
    name: str
    die: Die
    alpha: Fraction
    wanted: Fraction
    exact: bool
    seed: int
    _testers: dict[Effort, Tester] = field(default_factory=dict)

    def power(self, bias: Bias, rolls: int) -> Plans:
        return self._plans("power", [(bias, self._tester(Effort.cells, True).trial(bias, rolls))])

    def rolls_for(self, biases: Sequence[Bias]) -> Plans:
        cells = _SEARCH_CELLS if len(biases) == 1 else _TABLE_CELLS
        found: list[tuple[Bias, PlannedTest]] = []
        with progress("Searching for the rolls needed", len(biases)) as reached:
            for bias in biases:
                trial = self._tester(cells).fewest_rolls(bias, self.wanted)
                if self.exact:
                    trial = self._tester(cells, True).trial(bias, trial.rolls)
                found.append((bias, trial))
                reached(len(found))
        return self._plans("rolls" if len(biases) == 1 else "table", found)

    def reach(self, rolls: int) -> Plans:
        """The smallest biases that the rolls catch, and then how the usual ones fare."""
        signs = [1] if len(self.die.weights) == 2 else [1, -1]
        searched = (self._tester(_SEARCH_CELLS).smallest_bias(rolls, self.wanted, s) for s in signs)
        smallest = [bias for bias in searched if bias]
        biases = {bias.name: bias for bias in [*smallest, *usual_biases(self.die)]}.values()
        tester = self._tester(_SEARCH_CELLS, True)
        return self._plans("bias", [(b, tester.trial(b, rolls)) for b in biases], len(smallest))

    def _tester(self, cells: int, final: bool = False) -> Tester:
        """Only a `final` figure, one that is reported, is worth a fraction."""
        effort = Effort(cells, seed=self.seed, sketch=cells == SKETCH_CELLS)
        if self.exact and (final or cells >= _SEARCH_CELLS):
            effort = Effort.utmost(fractions=final, seed=self.seed)
        return self._testers.setdefault(effort, Tester(self.die, self.alpha, effort))

    def _plans(
        self, question: Question, found: Sequence[tuple[Bias, PlannedTest]], smallest: int = 0
    ) -> Plans:
        sketcher = self._tester(SKETCH_CELLS)
        guesses = [sketcher.rough_rolls(bias, Fraction(99, 100)) for bias, _ in found]
        most = max(
            2 * max(trial.rolls for _, trial in found), *(g for g in guesses if g < 1e15), 10
        )
        points = _round_numbers(len(self.die.weights), min(most, TESTED_ROLLS.value))
        plans: list[Plan] = []
        with progress("Drawing the power curves", len(found)) as reached:
            for bias, trial in found:
                curve = _curve(sketcher, bias, trial, points)
                plans.append(self._plan(bias, trial, curve, len(plans) < smallest))
                reached(len(plans))
        notes = fraction_notes([p.name for p in plans], [p.power for p in plans])
        return Plans(tuple(plans), question, self.wanted, tuple(notes) if self.exact else ())

    def _plan(
        self, bias: Bias, trial: PlannedTest, curve: tuple[tuple[int, float], ...], smallest: bool
    ) -> Plan:
        rolls = trial.rolls
        steady = rolls * sum(n * (actual - fair) ** 2 / fair for fair, actual, n in bias.kinds)
        luck = sum(n * actual * (1 - actual) / fair for fair, actual, n in bias.kinds)
        least_exact = max(trial.size, trial.power, key=lambda found: (not found.exact, found.error))
        factors = set(bias.factors.values())
        return Plan(
            name=bias.name,
            die=self.name,
            rolls=rolls,
            size=trial.size.chance,
            power=trial.power.chance,
            # An approximate limit can move the power as far again as its own error does.
            error=trial.size.error + 2 * trial.power.error,
            exact=trial.exact,
            method=least_exact.method,
            seed=self.seed if least_exact.method == "simulated" else None,
            alpha=self.alpha,
            factor=factors.pop() if len(factors) == 1 else None,
            smallest=smallest,
            chi_square=Fraction(steady),
            chi_square_average=Fraction(steady + luck),
            chi_square_limit=table_limit(len(self.die.weights), self.alpha),
            sse=as_sse(Fraction(steady), self.die, rolls),
            sse_average=as_sse(Fraction(steady + luck), self.die, rolls),
            sse_limit=sse_limit(self.die, rolls, self.alpha),
            curve=curve,
            bias=bias,
        )


def _curve(
    tester: Tester, bias: Bias, known: PlannedTest, points: Sequence[int]
) -> tuple[tuple[int, float], ...]:
    """The power at each number of rolls, up to where it is as good as certain."""
    curve = {known.rolls: float(known.power.chance)}
    for rolls in points:
        if rolls not in curve:
            curve[rolls] = float(tester.trial(bias, rolls).power.chance)
        if curve[rolls] > 0.9999:
            break
    return tuple(sorted(curve.items()))


def _round_numbers(low: int, high: float) -> list[int]:
    """10, 15, 20, 30, 50 and so on from `low` to just past `high`, thinned if there are many."""
    scales = range(floor(log10(max(low, high))) + 2)
    every = [number * 10**scale // 10 for scale in scales for number in _ROUND_NUMBERS]
    points = sorted({n for n in every if min(low, high / 10) <= n <= 1.7 * high})
    if len(points) > _CURVE_POINTS:
        points = [n for n in points if str(n).rstrip("0") in ("1", "2", "5")]
    return points[-_CURVE_POINTS:]
