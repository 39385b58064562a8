"""Rolls and counts that are given directly, not in a file."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.rolls.cells import FaceReader
from oddsmith.rolls.entries import Entry
from oddsmith.rolls.layouts.bare_counts import bare_counts
from oddsmith.rolls.layouts.counted import count_in
from oddsmith.rolls.options import Dice, ReadOptions
from oddsmith.rolls.reading import Reading
from oddsmith.rolls.table import assumption
from oddsmith.rolls.tally import settle


def from_counts(
    counts: str | Iterable[int] | Mapping[Any, int], *, die: Dice = None, name: str = ""
) -> Reading:
    """From `6,5,5,7,4,3`, `1:6,2:5,...`, a list of counts, or a mapping from face to count."""
    options = _options(die)
    if isinstance(counts, str):
        cells = re.split(r"\s*[,;]\s*|\s+", re.sub(r"\s*[:=]\s*", ":", counts.strip(" ,;[]()")))
        pairs = [cell.split(":", 1) for cell in cells if ":" in cell]
    elif isinstance(counts, Iterable):
        pairs = [[str(f), str(n)] for f, n in counts.items()] if isinstance(counts, Mapping) else []
        cells = [str(count) for count in counts]
    else:
        raise OddsmithError(f"Give a count for each face, like 6,5,5,7, not {quoted(counts)}.")
    if len(cells) < 2 or "" in cells or 0 < len(pairs) < len(cells):
        raise OddsmithError(
            f"Give one count for each face, like 6,5,5,7,4,3 or 1:6,2:5,3:5, not {quoted(counts)}."
        )
    _refuse_stray_marks([count for _, count in pairs] or cells)
    if not pairs:
        places = [(cell, f"position {at}") for at, cell in enumerate(cells, 1)]
        return _given(bare_counts(name, places, options), options)
    entry, reader = Entry(name, is_tally=True, strict=True), FaceReader(options.known_faces)
    for at, (label, count) in enumerate(pairs, 1):
        face, place = reader.face(label), f"position {at}"
        entry.add_count(label if face is None else face, count_in(count, place), place)
    return _given(entry, options)


def _refuse_stray_marks(counts: list[str]) -> None:
    """Among typed numbers, an `x` or an `l` is a slip of the finger and not a tally mark."""
    if any(count.isdecimal() and count.strip("0") for count in counts):
        for at, count in enumerate(counts, 1):
            if count.isascii() and count.isalpha():
                raise OddsmithError(
                    f"The count at position {at} is {quoted(count)}. A count must be a whole"
                    " number, 0 or more."
                )


def from_rolls(rolls: Iterable[object], *, die: Dice = None, name: str = "") -> Reading:
    """From rolls in order, each a face or text such as `Nat20`."""
    options = _options(die)
    entry, reader = Entry(name, strict=True), FaceReader(options.known_faces, fate=True)
    for at, roll in enumerate(rolls, 1):
        face = reader.face(str(int(roll) if isinstance(roll, bool) else roll))
        if face is None:
            raise OddsmithError(f"Roll {at:,} is {quoted(roll)}, which is not a face of a die.")
        entry.add_roll(face, "" if face in entry.codes else f"roll {at:,}")
    return _given(entry, options)


def _options(die: Dice) -> ReadOptions:
    if (options := ReadOptions().plus(die)).dice:
        raise OddsmithError("A die can be named for a column only in a file.", option="die")
    return options


def _given(entry: Entry, options: ReadOptions) -> Reading:
    reading = settle([entry], options)
    [tally] = reading.tallies
    notes = () if options.die else (assumption([tally]),)
    return replace(
        reading, tallies=(replace(tally, name=tally.name or tally.die_name),), notes=notes
    )
