"""The report of `collect`."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from oddsmith.collection.results import Collection, Collections
from oddsmith.inputs.sweep_blocks import sweep_blocks
from oddsmith.report.figures import Figure, Number, Percent, figure, percent
from oddsmith.report.model import (
    Axis,
    Block,
    Cell,
    Chart,
    Guide,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of, listing, some_of

_POINTS = 240  # on the curve
_BRIEF_ITEMS, _MOST_BARS = 6, 12


def one(found: Collection) -> Report:
    blocks: list[Block] = [Text(" ".join(_findings(found)))] if any(_findings(found)) else []
    blocks += [_percentiles(found), _curve(found), *_holdups(found)]
    return Report(
        _headline(found), blocks, _method(found), lambda: [_record(found)], lambda: _rows(found)
    )


def several(results: Collections) -> Report:
    if not results.grid:
        return one(results[0])
    low, high = (pick(results, key=lambda each: each.mean) for pick in (min, max))
    headline = (
        f"Getting {_goal(low)} from {results.source} takes from {_runs(low.mean)} on average, at"
        f" {low.name}, to {figure(high.mean, 1)}, at {high.name}."
    )
    columns: dict[str, list[Number | None]] = {"Average": [each.mean for each in results]}
    if len(results.grid.names) != 2:
        columns |= {f"{k}% by": [each.percentiles[k] for each in results] for k in low.percentiles}
    blocks = sweep_blocks(results.grid, Axis("Runs"), columns, places=1)
    for runs in low.within:
        axis = Axis(f"Finished within {_runs(runs)}", percent=True)
        blocks += sweep_blocks(results.grid, axis, {"Players": [r.within[runs] for r in results]})
    roughest = max(results, key=lambda each: each.error)
    return Report(
        headline,
        blocks,
        _method(roughest),
        lambda: map(_record, results),
        lambda: map(_summary, results),
    )


def _runs(count: Number) -> str:
    return f"{figure(count, 1)} run{'' if count == 1 else 's'}"


def _goal(found: Collection) -> str:
    if len(found.wanted) > 3:
        copies = sum(found.wanted.values())
        each = f" ({copies:,} copies)" * (copies > len(found.wanted))
        return f"all {len(found.wanted):,} items{each}"
    return listing(item if n == 1 else f"{n:,} of {item}" for item, n in found.wanted.items())


def _headline(found: Collection) -> str:
    how = ", with duplicate protection," * found.protect
    goal = f"{_goal(found)} from {found.name}{how}"
    if found.within:
        shares = (f"{percent(p)} within {_runs(n)}" for n, p in found.within.items())
        average = f"The average is {_runs(found.mean)}."
        return f"The share of players who get {goal} is {listing(shares)}. {average}"
    about = "about " * bool(found.simulated)
    cost = (
        f", which cost {about}{price.words(price.amount * found.mean)}"
        if (price := found.price)
        else ""
    )
    half, most = found.percentiles["50"], found.percentiles["90"]
    spread = (
        f": half of players are done by run {half:,}, and 9 in 10 by run {most:,}" if most else ""
    )
    if half == most == found.percentiles["10"] == round(found.mean, 9):
        return f"Getting {goal} takes {_runs(found.mean)}{cost}."
    return f"Getting {goal} takes {about}{_runs(found.mean)} on average{cost}{spread}."


def _findings(found: Collection) -> Iterator[str]:
    if found.players and found.unluckiest:
        cost = (
            f", at a cost of {price.words(price.amount * found.unluckiest)}"
            if (price := found.price)
            else ""
        )
        yield (
            f"The unluckiest of {count_of(found.players, 'player')} will typically need"
            f" {_runs(found.unluckiest)}{cost}, and is as likely to need more as fewer."
        )
    elif found.players:
        yield f"Too few players were simulated to speak for the unluckiest of {found.players:,}."
    (share, names), *easier = _alike(found)
    if easier and share:
        each = " each of" * (len(names) > 1)
        yield (
            f"What holds people up is {some_of(names)}: as the typical player finishes,"
            f" {percent(share)} still lack{each} {'these' if each else 'it'}."
        )
    if found.rolls > 1:
        yield f"A run is {found.rolls:,} rolls."
    if found.protect:
        yield "Protection changes which item a table gives, not how often it gives one."


def _alike(found: Collection) -> list[tuple[float, list[str]]]:
    """Items that are equally often missing, together."""
    groups = groupby(found.missing.items(), lambda pair: round(pair[1], 12))
    return [(share, [item for item, _ in pairs]) for share, pairs in groups]


def _percentiles(found: Collection) -> Table:
    known = {key: runs for key, runs in found.percentiles.items() if runs is not None}
    rows: list[list[Cell]] = [["Runs", *known.values(), Figure(found.mean, 1)]]
    if (price := found.price) is not None:
        rows.append(["Cost", *(Figure(price.amount * n) for n in (*known.values(), found.mean))])
    unknown = [f"{key}%" for key in found.percentiles if key not in known]
    caption = f"{listing(unknown)}: too far out for this method to say." * bool(unknown)
    headers = ["", *(f"{key}%" for key in known), "Average"]
    return Table("When each share of players has finished", headers, rows, caption)


def _curve(found: Collection) -> Chart:
    last = found.outlook.reaching(0.995) or found.outlook.reaching(0.5) or 1
    runs = np.unique(np.linspace(0, last + 1, _POINTS).astype(np.int64))
    points = list(zip(runs.tolist(), (1 - found.outlook.unfinished(runs)).tolist(), strict=True))
    upright = Axis("Players who have finished", percent=True)
    series = Series(upright.title, points, "step" if last < _POINTS else "line")
    average = Guide("Average", float(found.mean), "x")
    return Chart(f"Getting {_goal(found)}", Axis("Runs"), upright, [series], guides=[average])


def _holdups(found: Collection) -> list[Block]:
    groups = [(share, names) for share, names in _alike(found) if share]
    if len(groups) < 2:
        return []
    title = "Still missing as the typical player finishes"
    rows: list[list[Cell]] = [[some_of(names), Percent(share)] for share, names in groups]
    upright = Axis("Players who lack it", percent=True)
    bars = [(some_of(names, 1), share) for share, names in groups[:_MOST_BARS]]
    return [
        Table(title, ["Item", upright.title], rows, brief=_BRIEF_ITEMS),
        Chart(title, Axis("Item"), upright, [Series(upright.title, bars)]),
    ]


def _method(found: Collection) -> str:
    if found.simulated:
        return (
            f"Simulated: {found.simulated:,} players, with seed {found.seed}. The average is within"
            f" {figure(found.error)}, 19 times in 20."
        )
    if not found.error:
        return "The average is exact. The rest is calculated in floating point."
    how = {"structure": "each item's own chance", "states": "every set of items that can be owned"}
    return (
        f"Calculated from {how[found.method]}, in floating point. The average is good to about"
        f" {found.error:.0e}."
    )


def _summary(found: Collection) -> Record:
    percentiles = {f"percentile_{key}": runs for key, runs in found.percentiles.items()}
    within = {f"within_{runs}": chance for runs, chance in found.within.items()}
    figures = {"mean": found.mean, "error": found.error, **percentiles, **within}
    return {**found.settings, "name": found.name, **figures, "unluckiest": found.unluckiest}


def _record(found: Collection) -> Record:
    keys = (
        "name mean error percentiles within cost players unluckiest hardest missing wanted protect"
        " rolls method simulated seed settings tail distribution_step"
    )
    distribution = [{"outcome": runs, "p": p} for runs, p in found.distribution.items()]
    return {key: getattr(found, key) for key in keys.split()} | {"distribution": distribution}


def _rows(found: Collection) -> Iterator[Record]:
    so_far = 0.0
    for runs, chance in found.distribution.items():
        so_far += chance
        yield {"name": found.name, "runs": runs, "p": chance, "finished": min(1.0, so_far)}
