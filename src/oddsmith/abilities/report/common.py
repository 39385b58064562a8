"""Pieces that the reports on casts, teams, sweeps and races share."""

from collections.abc import Iterable, Mapping, Sequence

from oddsmith.abilities.worth import Worth
from oddsmith.dice import Die
from oddsmith.report.figures import Figure, Number, Percent, figure
from oddsmith.report.model import Axis, Block, Bullets, Cell, Chart, Series
from oddsmith.report.words import listing

MOST_ROWS = 30
NO_FURTHER_BACK = "Nobody moves back past the start."
_MOST_FINDINGS = 12
_MOST_BAR_SERIES = 3


def feel_headers(worth: Worth) -> list[str]:
    return ["Average", "Like", "Spread", "Nothing", f"{figure(worth._terms.big)}+", "Turns"]


def feel_cells(worth: Worth) -> list[Cell]:
    turns = float(worth.turns)  # as a fraction it would fill the screen
    chances = [Percent(worth.p_nothing, 1), Percent(worth.p_big, 1)]
    return [Figure(worth.mean), bonus(worth.like_bonus), worth.spread, *chances, turns]


def feel_caption(worth: Worth) -> str:
    terms = worth._terms
    return (
        f"Like is the flat bonus to {terms.base_name} with the same average. Spread is how far a"
        f" move usually is from the average. Nothing and {figure(terms.big)}+ are the chances"
        f" of moving 0 and {figure(terms.big)} or more."
        f" Turns is the average needed for {terms.track:,} spaces."
    )


def bonus(amount: Number) -> Figure:
    """A signed amount. What floats leave of a true 0 is not shown as a tiny gain."""
    return Figure(round(amount, 9) if isinstance(amount, float) else amount, signed=True)


def moves_chart(title: str, dice: Mapping[str, Die]) -> Chart:
    moves = range(
        min(min(d.weights) for d in dice.values()), 1 + max(map(_furthest, dice.values()))
    )
    shown = moves if len(moves) <= 200 else sorted({m for d in dice.values() for m in d.weights})
    series = [
        Series(
            name,
            [(move, die.weights.get(move, 0) / die.total) for move in shown],
            "bar" if len(dice) <= _MOST_BAR_SERIES else "line",
        )
        for name, die in dice.items()
    ]
    return Chart(title, Axis("Spaces moved in a turn"), Axis("Chance", percent=True), series)


def _furthest(die: Die) -> int:
    """The longest move that is likely enough to see in a chart."""
    return int(die.percentile("99.99"))


def findings_block(findings: Sequence[str]) -> list[Block]:
    extra = len(findings) - _MOST_FINDINGS
    more = [f"{extra:,} more are flagged in --json."] if extra > 0 else []
    return [Bullets([*findings[:_MOST_FINDINGS], *more], "Worth a look")] if findings else []


def unsolved_block(unsolved: Mapping[str, str]) -> list[Block]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in unsolved.items():
        by_reason.setdefault(" ".join(reason.split()), []).append(name)
    items = [f"{listing(names)}: {reason}" for reason, names in by_reason.items()]
    return [Bullets(items, "Could not be solved")] if items else []


def bluff_method(bluffers: Iterable[str]) -> str:
    if not (names := list(dict.fromkeys(bluffers))):
        return ""
    return (
        f"A bluff ({listing(names)}) is played at its equilibrium for the longest average move,"
        " by both sides, whatever the state of the race."
    )


def within(error: float) -> str:
    """An error bound, rounded up to a power of ten."""
    return next(f"1e{power}" for power in range(-12, 400) if error <= 10.0**power)
