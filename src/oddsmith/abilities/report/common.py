"""Pieces that the reports on casts, teams, sweeps and races share."""

from collections.abc import Iterable, Mapping, Sequence

from oddsmith.abilities.racing.standings import Checked
from oddsmith.abilities.rating.worth import Worth, usual_big
from oddsmith.dice import Die
from oddsmith.report.figures import Figure, Number, Percent, figure
from oddsmith.report.model import (
    Axis,
    Block,
    Bullets,
    Cell,
    Chart,
    HeatMap,
    More,
    Picture,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import listing

BRIEF_ROWS = 12
NO_FURTHER_BACK = "Nobody moves back past the start."
_BRIEF_FINDINGS = 4
_MOST_BAR_SERIES = 3


def worth_table(
    title: str,
    heading: str,
    labels: Sequence[str],
    worths: Sequence[Worth],
    extras: Mapping[str, Sequence[Cell]],
    brief: int = BRIEF_ROWS,
    has_caption: bool = True,
    more_caption: str = "",
) -> Table:
    """A row for each, with a caption that explains the columns that it has."""
    terms, has_wins = worths[0].terms, all(worth.win is not None for worth in worths)
    big, spaces = figure(terms.big), f"{terms.track.length:,} spaces"
    rivals = "a plain rival" if terms.rivals == 1 else f"{terms.rivals} plain rivals"
    rated = listing(label for label, worth in zip(labels, worths, strict=True) if worth.by_wins)
    like = "with the same average"
    if all(worth.by_wins for worth in worths):
        like = "that would win as often"
    elif rated:
        whose = rated if len(rated) < 60 else "those that depend on the rivals"
        like += f", or for {whose} the one that would win as often"
    columns: dict[str, tuple[Sequence[Cell], str]] = {
        "Average": ([Figure(w.mean) for w in worths], ""),
        "Like": (
            [bonus(w.like_bonus) for w in worths],
            f"the flat bonus to {terms.base_name} {like}",
        ),
        "Spread": ([w.spread for w in worths], "how far a move usually is from the average"),
    }
    if any(worth.p_nothing for worth in worths):
        columns["Nothing"] = [Percent(w.p_nothing, 1) for w in worths], "the chance of moving 0"
    if terms.big != usual_big(terms.base) or any(worth.p_big for worth in worths):
        columns[f"{big}+"] = [Percent(w.p_big, 1) for w in worths], f"the chance of {big} or more"
    for key in worths[0].percentiles:
        cells = [w.percentiles[key] for w in worths]
        columns[f"{key}%"] = cells, f"the move that {key}% of turns do not pass"
    if has_wins:
        wins = [Percent(worth.win or 0, 1) for worth in worths]
        columns["Wins"] = wins, f"against {rivals} over {spaces}, averaged over seats"
    if not rated:  # a float, since a fraction would fill the screen
        columns["Turns"] = [float(w.turns) for w in worths], f"the average needed for {spaces}"
    columns |= {header: (cells, "") for header, cells in extras.items()}
    meanings = [f"{header} is {words}." for header, (_, words) in columns.items() if words]
    rows = [
        list(row) for row in zip(labels, *(cells for cells, _ in columns.values()), strict=True)
    ]
    caption = " ".join([*meanings, more_caption]).strip() * has_caption
    return Table(title, [heading, *columns], rows, caption, brief)


def check_blocks(result: Checked, who_has: str) -> list[Block]:
    passed = Text(f"Check passed: {who_has} {listing(result.checks)}.")
    return [passed] if result.checks and not result.failures else []


def bonus(amount: Number) -> Figure:
    """A signed amount. What floats leave of a true 0 is not shown as a tiny gain."""
    return Figure(round(amount, 9) if isinstance(amount, float) else amount, signed=True)


def moves_chart(title: str, dice: Mapping[str, Die]) -> Picture:
    """Bars side by side, or for many dice a row of shades each."""
    least, most = min(min(d.weights) for d in dice.values()), max(map(_furthest, dice.values()))
    moves = range(int(least), most + 1)
    shown = moves if len(moves) <= 200 else sorted({m for d in dice.values() for m in d.weights})
    points = {
        name: [(move, die.weights.get(move, 0) / die.total) for move in shown]
        for name, die in dice.items()
    }
    across, chance = Axis("Spaces moved in a turn"), Axis("Chance", percent=True)
    if len(dice) <= _MOST_BAR_SERIES:
        return Chart(title, across, chance, [Series(name, own) for name, own in points.items()])
    cells = [(move, name, p) for name, own in points.items() for move, p in own]
    return HeatMap(title, across, Axis("Ability"), chance, cells)


def _furthest(die: Die) -> int:
    """The longest move that is likely enough to see in a chart."""
    return int(die.percentile("99.99"))


def brief_bullets(lines: Sequence[str], title: str, most: int = _BRIEF_FINDINGS) -> list[Block]:
    if len(lines) <= most:
        return [Bullets(lines, title)] if lines else []
    first = [*lines[: most - 1], f"({len(lines) - most + 1:,} more)"]
    return [More([Bullets(lines, title)], [Bullets(first, title)])]


def unsolved_block(unsolved: Mapping[str, str]) -> list[Block]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in unsolved.items():
        by_reason.setdefault(" ".join(reason.split()), []).append(name)
    items = [f"{listing(names)}: {reason}" for reason, names in by_reason.items()]
    return brief_bullets(items, "Could not be solved", 3)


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
