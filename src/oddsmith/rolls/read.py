"""The one reader of rolls: from files of any kind, from a list of rolls, or from counts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from oddsmith.dice import Die
from oddsmith.errors import LimitError, OddsmithError, quoted, unknown
from oddsmith.limits import FILE_DICE
from oddsmith.report.words import count_of, listing
from oddsmith.rolls.cells import FaceReader, plain
from oddsmith.rolls.dice import COMMON_SIDES, honest_die
from oddsmith.rolls.entries import Entry, Found
from oddsmith.rolls.layouts.bare_counts import bare_counts
from oddsmith.rolls.layouts.choose import read_sheet, read_text
from oddsmith.rolls.layouts.columns import NoSuchColumnError
from oddsmith.rolls.layouts.counted import count_in
from oddsmith.rolls.logs import read_log
from oddsmith.rolls.logs.leveldb import is_database, messages_in
from oddsmith.rolls.options import Options
from oddsmith.rolls.tally import Reading, Tally, settle
from oddsmith.sheets.source import Location, Source, as_utf8, load
from oddsmith.sheets.tables import Sheet, read_sheets
from oddsmith.sheets.workbooks import is_workbook

_NOTHING = "No rolls were found. Give a list of rolls, or a tally with a count for each face."
_DECLARED = re.compile(rb"^# *die *: *(\S.{0,200})$", re.MULTILINE | re.IGNORECASE)


def read_rolls(
    sources: Sequence[Location],
    *,
    die: str | Die | None = None,
    column: str | Sequence[str] | None = None,
    read_as: str | None = None,
    by: str = "die",
) -> Reading:
    """Every die in these files. Dice of the same name are told apart by their file's."""
    if read_as not in (None, "rolls", "counts"):
        raise unknown("way to read numbers", str(read_as), ["rolls", "counts"])
    if by not in ("die", "player"):
        raise unknown("way to group rolls", str(by), ["die", "player"])
    columns = (column,) if isinstance(column, str | int) else tuple(column or ())
    declared = None if die is None else honest_die(die)
    options = Options(declared, tuple(map(str, columns)), read_as, by == "player")
    files = [messages_in(at) if is_database(at) else load(at) for at in sources]
    readings = [_read_file(file, options) for file in files]
    uses = Counter(tally.name for reading in readings for tally in reading.tallies)
    tallies = [
        replace(tally, name=_within(file, tally.name)) if uses[tally.name] > 1 else tally
        for file, reading in zip(files, readings, strict=True)
        for tally in reading.tallies
    ]
    return Reading(_numbered(tallies), tuple(note for r in readings for note in r.notes))


def from_counts(
    counts: str | Iterable[int] | Mapping[Any, int], *, die: str | Die | None = None, name: str = ""
) -> Reading:
    """From `6,5,5,7,4,3`, `1:6,2:5,...`, a list of counts, or a mapping from face to count."""
    options = Options(None if die is None else honest_die(die))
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
    entry, reader = Entry(name, is_tally=True), FaceReader(options.faces)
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


def from_rolls(rolls: Iterable[object], *, die: str | Die | None = None, name: str = "") -> Reading:
    """From rolls in order, each a face or text such as `Nat20`."""
    options = Options(None if die is None else honest_die(die))
    entry, reader = Entry(name), FaceReader(options.faces, fate=True)
    for at, roll in enumerate(rolls, 1):
        face = reader.face(str(int(roll) if isinstance(roll, bool) else roll))
        if face is None:
            raise OddsmithError(f"Roll {at:,} is {quoted(roll)}, which is not a face of a die.")
        entry.add_roll(face, "" if face in entry.codes else f"roll {at:,}")
    return _given(entry, options)


def _given(entry: Entry, options: Options) -> Reading:
    tally, doubts = settle(entry, options.die, [])
    assumed = [] if options.die else [_assumption([tally])]
    return Reading((replace(tally, name=tally.name or tally.die_name),), (*assumed, *doubts))


def _read_file(source: Source, options: Options) -> Reading:
    if is_workbook(source):
        return _read_workbook(source, options)
    data, encoding = as_utf8(source)
    with _blamed_on(source.name):
        if found := read_log(data, options):
            return _settled(found, replace(options, die=None), source.name, source.stem)
        if not options.die and (declared := _DECLARED.search(data, 0, 1000)):
            options = replace(options, die=honest_die(declared[1].decode(errors="replace")))
        found = read_text(data, encoding, options)
        return _settled(found, options, source.name, source.stem)


def _read_workbook(source: Source, options: Options) -> Reading:
    sheets = read_sheets(source)
    founds = _sheets_with_rolls(source, sheets, options)
    tallies: list[Tally] = []
    notes: list[str] = []
    for name, found in founds.items():
        where = f"{source.name}, sheet {name}"
        found.title += f" {name}"
        with _blamed_on(where):
            reading = _settled(found, options, where, name if len(founds) > 1 else source.stem)
        shared = len(founds) > 1 and len(reading.tallies) > 1
        tallies += (replace(t, name=f"{name} {t.name}") if shared else t for t in reading.tallies)
        notes += reading.notes
    if unused := [sheet.name for sheet in sheets if sheet.rows and sheet.name not in founds]:
        why = "not asked for" if options.columns else "with no rolls"
        notes.append(f"Skipped {count_of(len(unused), 'sheet')} {why}: {listing(unused)}.")
    return Reading(tuple(tallies), tuple(notes))


def _sheets_with_rolls(source: Source, sheets: list[Sheet], options: Options) -> dict[str, Found]:
    """`--column` may name a sheet, or a column that only some sheets have."""
    wanted = set(map(plain, options.columns))
    picked = [sheet for sheet in sheets if plain(sheet.name) in wanted]
    if len(sheets) > 1 and len(picked) == len(wanted) > 0:
        sheets, options = picked, replace(options, columns=())
    founds, missing = {}, None
    for sheet in sheets:
        try:
            with _blamed_on(f"{source.name}, sheet {sheet.name}"):
                founds[sheet.name] = read_sheet(sheet, options)
        except NoSuchColumnError as error:
            missing = error if missing is None or len(sheet.rows) > 9 else missing
    most = max((found.rolls for found in founds.values()), default=0)
    if not most:
        raise missing or OddsmithError(f"{source.name}: {_NOTHING}")
    strays = 2 if most > 9 else 0  # a figure or two on a sheet of notes is not a die
    return {name: found for name, found in founds.items() if found.rolls > strays}


def _settled(found: Found, options: Options, where: str, stem: str) -> Reading:
    entries = _asked_for(found.entries, options)
    if not entries:
        raise OddsmithError(" ".join([_NOTHING, *found.notes[-1:]]))
    FILE_DICE.check(len(entries), "This file", "Pick some with --column.")
    tallies, doubts = [], []
    for entry in entries:
        with _blamed_on(entry.name if len(entries) > 1 else ""):
            tally, said = settle(entry, options.die, [found.title, stem])
        tallies.append(replace(tally, name=tally.name or stem))
        doubts += said + _tally_in_disguise(entry, options)
    stated = options.die or all(entry.die for entry in entries)
    reading = f"Read {where} as {found.shape}." + ("" if stated else f" {_assumption(tallies)}")
    return Reading(tuple(tallies), (reading, *found.notes, *doubts))


def _asked_for(entries: list[Entry], options: Options) -> list[Entry]:
    """`--column` also picks among dice that are rows, or that come from a log."""
    wanted = {plain(name) for name in options.columns}
    return [entry for entry in entries if plain(entry.name) in wanted] or entries


def _assumption(tallies: Sequence[Tally]) -> str:
    kinds = list(dict.fromkeys(tally.die_name for tally in tallies))
    if len(kinds) == 1:
        return f"Took the die to be {kinds[0]} (change that with --die)."
    return f"Took the dice to be {listing(kinds)}, as shown for each (change that with --die)."


def _tally_in_disguise(entry: Entry, options: Options) -> list[str]:
    size = len(entry.rolls)
    one_a_face = size <= 20 and size in ([options.sides] if options.die else COMMON_SIDES)
    countable = all(isinstance(face, int) and face >= 0 for face in entry.codes)
    if options.read_as or entry.die or not (one_a_face and countable):
        return []
    return [
        f"These {size} numbers were read as {size} rolls. If they are a tally of how often each"
        " face came up, add --as counts."
    ]


def _within(source: Source, name: str) -> str:
    return source.name if name == source.stem else f"{source.stem} {name}"


def _numbered(tallies: list[Tally]) -> tuple[Tally, ...]:
    """Results are picked by name, so no two may share one."""
    uses: Counter[str] = Counter()
    for at, tally in enumerate(tallies):
        uses[tally.name] += 1
        if uses[tally.name] > 1:
            tallies[at] = replace(tally, name=f"{tally.name} ({uses[tally.name]})")
    return tuple(tallies)


@contextmanager
def _blamed_on(where: str) -> Iterator[None]:
    try:
        yield
    except OddsmithError as error:
        kind = type(error) if isinstance(error, LimitError | NoSuchColumnError) else OddsmithError
        raise kind(f"{where}: {error}" if where else str(error)) from None
