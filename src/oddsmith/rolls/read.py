"""The one reader of roll files, of any kind and any number."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import LimitError, OddsmithError, unknown
from oddsmith.report.words import count_of
from oddsmith.rolls.cells import plain
from oddsmith.rolls.dice import honest_die
from oddsmith.rolls.entries import Found, NoRollsError, some_of
from oddsmith.rolls.layouts.choose import read_sheet, read_text
from oddsmith.rolls.logs import found_in, read_log
from oddsmith.rolls.logs.worlds import gathered
from oddsmith.rolls.options import GROUPINGS, Dice, Names, ReadOptions, Ways
from oddsmith.rolls.reading import PLAUSIBLE, Choice, Reading, TableReading, Tally
from oddsmith.rolls.table import NOTHING, Origin
from oddsmith.rolls.tally import ImpossibleRollsError
from oddsmith.sheets.source import Location, Source, as_utf8
from oddsmith.sheets.tables import Sheet, read_sheets
from oddsmith.sheets.workbooks import is_workbook

_DECLARED = re.compile(rb"^# *die *: *(\S.{0,200})$", re.MULTILINE | re.IGNORECASE)
_SHEETS_DESCRIBED = 2


def read_rolls(
    sources: Sequence[Location],
    *,
    die: Dice = None,
    column: Names = None,
    by: Names = "die",
    ignore: Names = None,
    faces: Names = None,
    read_as: Ways = None,
) -> Reading:
    """Every die in these files. Dice of the same name are told apart by their file's."""
    options = ReadOptions().plus(die, column, None if by == "die" else by, ignore, faces, read_as)
    files = gathered(sources)
    readings = [_read_file(file, options.within(file.name)) for file in files]
    if len(files) > 1:
        readings = [_scoped(own, file.name) for file, own in zip(files, readings, strict=True)]
    uses = Counter(tally.name for reading in readings for tally in reading.tallies)

    def apart(file: Source, name: str) -> str:
        own = file.name if name == file.stem else f"{file.stem} {name}"
        return name if uses[name] < 2 else own

    named = (_renamed(r, partial(apart, file)) for file, r in zip(files, readings, strict=True))
    whole = _numbered(sum(named, Reading(())))
    _check_names(whole, options)
    return _picked(whole, options.columns)


def _read_file(source: Source, options: ReadOptions) -> Reading:
    if is_workbook(source):
        return _read_workbook(source, options)
    data, encoding = as_utf8(source)
    with _blamed_on(source.name):
        if log := read_log(data):
            origin = Origin(source, "", lambda _: found_in(log, options))
            return origin.read(origin.find(options), replace(options, die=None))
        if not options.die and (declared := _DECLARED.search(data, 0, 1000)):
            options = replace(options, die=honest_die(declared[1].decode(errors="replace")))
        origin = Origin(source, "", partial(read_text, data, encoding))
        return _renamed(origin.read(origin.find(options), options), lambda n: n or source.stem)


def _read_workbook(source: Source, options: ReadOptions) -> Reading:
    """A sheet that cannot be read is passed over, as long as another can."""
    every = [sheet for sheet in read_sheets(source) if sheet.rows]
    sheets = _asked_for(every, options)
    read: dict[str, tuple[Found, Reading]] = {}
    errors: dict[str, OddsmithError] = {}
    for sheet in sheets:
        origin = Origin(source, sheet.name, partial(read_sheet, sheet))
        try:
            with _blamed_on(origin.where):
                found = origin.find(own := options.within(sheet.name))
                read[sheet.name] = found, origin.read(found, own)
        except (LimitError, ImpossibleRollsError):
            raise
        except OddsmithError as error:
            errors[sheet.name] = error
    if not read:
        longest = max(sheets, key=lambda sheet: len(sheet.rows), default=None)
        raise errors[longest.name] if longest else NoRollsError(f"{source.name}: {NOTHING}")
    wanted = set(map(plain, options.columns))
    if picked := {n: r for n, r in read.items() if wanted & _column_names(r[1].tables[0])}:
        read, sheets = picked, [sheet for sheet in sheets if sheet.name in picked]
    kept = _records_of_dice(read)
    whole = Reading((), ignored=tuple(sheet.name for sheet in every if sheet not in sheets))
    for at, (name, reading) in enumerate(kept.items()):
        label = partial(_in_sheet, name if len(kept) > 1 else "", len(reading.tallies), source.stem)
        reading = _scoped(reading, name) if len(every) > 1 else reading
        whole += replace(_renamed(reading, label), notes=reading.notes * (at < _SHEETS_DESCRIBED))
    if len(kept) > _SHEETS_DESCRIBED:
        whole += Reading((), (f"Read {count_of(len(kept) - _SHEETS_DESCRIBED, 'more sheet')}.",))
    return whole + _passed_over([s for s in sheets if s.name not in kept], read, errors)


def _asked_for(sheets: list[Sheet], options: ReadOptions) -> list[Sheet]:
    wanted, unwanted = set(map(plain, options.columns)), set(map(plain, options.ignore))
    sheets = [sheet for sheet in sheets if plain(sheet.name) not in unwanted]
    return [sheet for sheet in sheets if plain(sheet.name) in wanted] or sheets


def _records_of_dice(read: dict[str, tuple[Found, Reading]]) -> dict[str, Reading]:
    """Leaves out the helpers: sheets of notes or workings, and tallies of the others' rolls."""
    largest = max((found for found, _ in read.values()), key=lambda found: found.rolls)
    kept = {name: own for name, own in read.items() if not _is_stray(own[0], largest)}
    sure = any(found.weight > PLAUSIBLE for found, _ in kept.values())
    listed = [t for _, reading in read.values() for t in reading.tallies if t.order is not None]
    repeats = {tally.counts for tally in listed}
    for kind in {tally.die_name for tally in listed}:
        columns = zip(*(tally.counts for tally in listed if tally.die_name == kind), strict=True)
        repeats.add(tuple(map(sum, columns)))
    return {
        name: reading
        for name, (found, reading) in kept.items()
        if found.weight > 0 or not sure
        if not all(tally.order is None and tally.counts in repeats for tally in reading.tallies)
    }


def _is_stray(found: Found, largest: Found) -> bool:
    """A few figures on a sheet that is laid out unlike the main one are notes, and not a die."""
    alike = [c.name for c in found.columns] == [c.name for c in largest.columns]
    each = found.rolls / len(found.entries)
    few = not alike and each < 10 and 20 * each <= largest.rolls
    return few or (found.rolls <= 2 and largest.rolls > 9)


def _passed_over(
    sheets: list[Sheet], read: dict[str, tuple[Found, Reading]], errors: dict[str, OddsmithError]
) -> Reading:
    def is_faulty(sheet: Sheet) -> bool:
        error = errors.get(sheet.name)
        return error is not None and (not isinstance(error, NoRollsError) or error.option == "die")

    unread = tuple(
        Doubt(
            f"Skipped a sheet that could not be read. {errors[sheet.name].problem}",
            (Alternative("It holds no dice", (Option("ignore", sheet.name),)),),
        )
        for sheet in sheets
        if is_faulty(sheet)
    )
    names = [sheet.name for sheet in sheets if not is_faulty(sheet)]
    words = f"Skipped {count_of(len(names), 'sheet')} with no rolls of its own: {some_of(names)}."
    words = words.replace("its own", "their own") if names[1:] else words
    numbers = any(name in read or errors[name].option for name in names)
    notes, doubts = ((), (Doubt(words),)) if numbers else ((words,) if names else (), ())
    return Reading((), notes, doubts, unread=unread)


def _in_sheet(sheet: str, dice: int, stem: str, name: str) -> str:
    return f"{sheet} {name}".strip() if dice > 1 else name or sheet or stem


def _renamed(reading: Reading, name_for: Callable[[str], str]) -> Reading:
    def tallies(given: Iterable[Tally]) -> tuple[Tally, ...]:
        return tuple(replace(tally, name=name_for(tally.name)) for tally in given)

    rivals = (replace(rival, instead=tallies(rival.instead)) for rival in reading.rivals)
    tables = (replace(table, dice=tuple(map(name_for, table.dice))) for table in reading.tables)
    return replace(
        reading, tallies=tallies(reading.tallies), rivals=tuple(rivals), tables=tuple(tables)
    )


def _scoped(reading: Reading, part: str) -> Reading:
    """An answer about one sheet or file must not be applied to the others."""

    def narrowed(answer: Alternative) -> Alternative:
        [option] = answer.options
        general = option.name in ("die", "read_as") and isinstance(option.value, str)
        own = Option(option.name, {part: option.value})
        return replace(answer, options=(own,)) if general else answer

    def asked(choice: Choice) -> Choice:
        question, other = f"{part}: {choice.question}", choice.other and narrowed(choice.other)
        return replace(choice, question=question, taken=narrowed(choice.taken), other=other)

    return replace(
        reading, rivals=tuple(replace(r, choice=asked(r.choice)) for r in reading.rivals)
    )


def _numbered(reading: Reading) -> Reading:
    """Results are picked by name, so no two may share one."""
    uses: Counter[str] = Counter()
    tallies = []
    for tally in reading.tallies:
        uses[tally.name] += 1
        number = f" ({uses[tally.name]})" * (uses[tally.name] > 1)
        tallies.append(replace(tally, name=tally.name + number))
    names = iter(tally.name for tally in tallies)
    tables = [replace(t, dice=tuple(next(names) for _ in t.dice)) for t in reading.tables]
    return replace(reading, tallies=tuple(tallies), tables=tuple(tables))


def _column_names(table: TableReading) -> set[str]:
    spellings = ((c.name, str(c.number), f"column {c.number}") for c in table.columns)
    return {plain(name) for names in spellings for name in names}


def _is_called(die: str, name: str) -> bool:
    """Whether the result has this name, before or after its sheet's or its file's was added."""
    return f" {plain(die)}".endswith(f" {plain(name)}")


def _check_names(reading: Reading, options: ReadOptions) -> None:
    """A name that matches nothing must not pass for having been obeyed."""
    columns = {name for table in reading.tables for name in _column_names(table)}
    sheets = {plain(part) for table in reading.tables for part in (table.sheet, table.file)}
    dice = [tally.name for tally in reading.tallies]
    shown = [column.name for table in reading.tables for column in table.columns]
    for keyword, names, others in (
        ("column", options.columns, sheets),
        ("die", options.dice, sheets),
        ("read_as", options.ways, sheets),
        ("by", options.by, {"die", *GROUPINGS}),
        ("ignore", options.ignore, set(map(plain, reading.ignored))),
        ("faces", options.faces, set()),
    ):
        takes_dice = keyword in ("column", "die")
        for name in names:
            if plain(name) in columns | others:
                continue
            if not (takes_dice and any(_is_called(die, name) for die in dice)):
                known = [*shown, *dice * takes_dice, *GROUPINGS * (keyword == "by")]
                raise unknown("column" if shown else "die", name, dict.fromkeys(known), "", keyword)


def _picked(reading: Reading, names: Sequence[str]) -> Reading:
    """`column` picks columns, and with them their sheets. It also picks sheets and dice."""
    if not names:
        return reading
    wanted = set(map(plain, names))
    columns = {name for table in reading.tables for name in _column_names(table)}
    exact = wanted & {plain(tally.name) for tally in reading.tallies}
    kept = {
        die
        for table in reading.tables
        for die in table.dice
        if plain(table.sheet) in wanted
        or (wanted <= columns and wanted & _column_names(table))
        or plain(die) in exact
        or any(_is_called(die, name) for name in wanted - exact - columns)
    }
    tallies = tuple(tally for tally in reading.tallies if tally.name in kept)
    records = {tally.record for tally in tallies}
    rivals = (r for r in reading.rivals if all(tally.record in records for tally in r.replaced))
    return replace(reading, tallies=tallies, rivals=tuple(rivals), unread=())


@contextmanager
def _blamed_on(where: str) -> Iterator[None]:
    try:
        yield
    except OddsmithError as error:
        raise error.saying(f"{where}: {error.problem}") from None
