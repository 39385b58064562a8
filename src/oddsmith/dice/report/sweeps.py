"""One sentence on how some figures change across a sweep."""

from operator import itemgetter

from oddsmith.inputs.sweep_blocks import Columns
from oddsmith.inputs.sweeps import SweepGrid, settings_name
from oddsmith.report.figures import figure, percent
from oddsmith.report.model import Axis
from oddsmith.report.words import capital, listing

_COLUMNS_NAMED = 4


def sweep_headline(grid: SweepGrid, axis: Axis, columns: Columns) -> str:
    """From end to end along one parameter, and from least to most across several."""
    shown, what = percent if axis.percent else figure, axis.title.lower()
    places = [settings_name(settings) for settings in grid.combinations()]
    clauses: list[str] = []
    for name, values in list(columns.items())[:_COLUMNS_NAMED]:
        known = [
            (value, place) for value, place in zip(values, places, strict=True) if value is not None
        ]
        subject = (
            f"the {what}"
            if name == axis.title
            else f"of {name}"
            if clauses
            else f"the {what} of {name}"
        )
        low, high = (end(known, key=itemgetter(0)) for end in (min, max))
        (first, _), (last, _) = known[0], known[-1]
        if low[0] == high[0]:
            clauses.append(f"{subject} stays at {shown(first)}")
        elif len(grid.names) == 1:
            # The ends alone would hide a peak or a dip between them.
            turns = [
                f"{verb} {shown(value)} at {place}"
                for verb, (value, place) in (("dipping to", low), ("peaking at", high))
                if value not in (first, last)
            ]
            aside = f" ({listing(turns)})" if turns else ""
            clauses.append(
                f"{subject}{' goes' * (not clauses)} from {shown(first)} to {shown(last)}{aside}"
            )
        else:
            least, most = (f"{shown(value)} at {place}" for value, place in (low, high))
            clauses.append(f"{subject} runs from {least} to {most}")
    span = f"From {places[0]} to {places[-1]}, " * (len(grid.names) == 1 < len(places))
    return capital(span + listing(clauses)) + "."
