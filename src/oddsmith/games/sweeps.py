"""A game solved at each setting of some arguments, and the setting nearest to a target."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError, unknown
from oddsmith.games.scoring import figure_text, goal_among
from oddsmith.inputs.sweeps import SweepGrid, setting_text, settings_name
from oddsmith.report.figures import Number, as_fraction
from oddsmith.report.result import Results
from oddsmith.report.words import listing
from oddsmith.rules.players import SEVERAL_RESULTS
from oddsmith.rules.states import unsigned


@dataclass(frozen=True)
class SweptGame:
    """`setting` is the value of the one argument swept, or a tuple if there are several."""

    name: str
    setting: Any
    value: Number | None
    error: Number
    settings: dict[str, Any]
    figures: dict[Hashable, Number] = field(default_factory=dict)
    regret: float | None = None
    percentiles: dict[str, Any] = field(default_factory=dict)  # only if some were asked for
    figure_percentiles: dict[Hashable, dict[str, Any]] = field(default_factory=dict)
    nearest: bool = False
    goal: Hashable | None = field(default=None, repr=False)
    players: tuple[Hashable, ...] = field(default=(), repr=False)
    chances: tuple[Hashable, ...] = field(default=(), repr=False)  # None stands for `value`
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)

    def amount(self, figure: Hashable | None) -> Number:
        return (self.value or 0) if figure is None else self.figures.get(figure, 0)


@dataclass(frozen=True)
class Sweep(Results[SweptGame]):
    """The settings in order. `nearest` is closest to the target in its `measured` figure."""

    subject: str
    grid: SweepGrid
    target: Fraction | None = None
    measured: Hashable | None = None  # None for a game with one result
    asked: tuple[str, ...] = ()  # percentiles
    method: str = ""

    @property
    def parameter(self) -> str:
        return listing(self.grid.names)

    @property
    def nearest(self) -> SweptGame | None:
        return next((item for item in self.items if item.nearest), None)

    @property
    def figure_names(self) -> list[Hashable]:
        return [*dict.fromkeys(name for item in self.items for name in item.figures)]


def swept_game(settings: dict[str, Any], answer: Any, with_percentiles: bool) -> SweptGame:
    """The figures of any kind of answer, so that the solved game can be let go."""
    figures = getattr(answer, "figures", None) or {}
    if answer.value is None and not figures:
        raise OddsmithError(
            f"The results are not numbers, so they have no average. {SEVERAL_RESULTS}"
        )
    wanted = ["goal", "players", "regret"] * bool(figures) + ["percentiles"] * with_percentiles
    wanted += ["figure_percentiles"] * bool(figures and with_percentiles)
    values = tuple(settings.values())
    return SweptGame(
        settings_name(settings),
        values[0] if len(values) == 1 else values,
        answer.value,
        answer.error,
        settings,
        figures,
        chances=answer.chances if figures else (None,) * getattr(answer, "is_chance", False),
        doubts=answer.doubts,
        **{key: getattr(answer, key) for key in wanted},
    )


def read_target(target: object) -> tuple[str | None, Fraction]:
    """From `24.5`, or from `bust=20%` for one figure."""
    name, _, amount = target.rpartition("=") if isinstance(target, str) else ("", "", target)
    return name.strip() or None, as_fraction(amount, "The target")


def aimed(sweep: Sweep, figure: str | None, target: Fraction) -> Sweep:
    """The sweep, with the nearest setting marked."""
    names, measured = sweep.figure_names, sweep.measured
    if figure is not None and figure != "value":
        if figure not in map(figure_text, names):
            raise unknown(
                "figure", figure, [*map(figure_text, names)] or ["value"], option="target"
            )
        measured = goal_among(names, figure)
    elif names and measured is None:
        example = Option("target", f"{figure_text(names[0])}={setting_text(target)}")
        problem = f"{sweep.subject} has several figures. Say which has the target, as in {example}."
        raise OddsmithError(problem, option="target")
    nearest = min(sweep, key=lambda item: unsigned(item.amount(measured) - target))
    items = (replace(item, nearest=item is nearest) for item in sweep)
    return replace(sweep, items=tuple(items), target=target, measured=measured)
