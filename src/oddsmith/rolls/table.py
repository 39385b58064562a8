"""One sheet or log, from what was found in it to its tallies and their rivals."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError
from oddsmith.limits import FILE_DICE
from oddsmith.report.words import listing
from oddsmith.rolls.cells import plain
from oddsmith.rolls.entries import Entry, Found, NoRollsError
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import REMOTE, ColumnReading, Reading, Rival, TableReading, Tally
from oddsmith.rolls.tally import settle
from oddsmith.sheets.source import Source

_MOST_RIVALS = 6


@dataclass(frozen=True)
class Origin:
    """A sheet or a log. `find` reads it under any options, so a rival is just what they give."""

    source: Source
    sheet: str
    find: Callable[[ReadOptions], Found]

    @property
    def where(self) -> str:
        return self.source.name + f", sheet {self.sheet}" * bool(self.sheet)

    def read(self, found: Found, options: ReadOptions) -> Reading:
        entries, reading = self._settled(found, options)
        stated = all(
            (entry.die and not entry.is_tally) or options.die_for(entry.keys) for entry in entries
        )
        how = f"Read {self.where} as {found.shape}."
        how += "" if stated else f" {assumption(reading.tallies)}"
        columns = tuple(_with_die(column, entries, reading.tallies) for column in found.columns)
        names = tuple(tally.name for tally in reading.tallies)
        return replace(
            reading,
            ignored=tuple(entry.name for entry in found.entries if entry not in entries),
            notes=(how, *found.notes),
            doubts=(*reading.doubts, *map(Doubt, found.skipped)),
            rivals=(*self._rivals(found, options, reading.tallies), *reading.rivals),
            tables=(TableReading(self.source.name, self.sheet, found.shape, columns, names),),
        )

    def _settled(self, found: Found, options: ReadOptions) -> tuple[list[Entry], Reading]:
        unwanted, wanted = set(map(plain, options.ignore)), set(map(plain, options.columns))
        entries = [entry for entry in found.entries if plain(entry.name) not in unwanted]
        if not any(plain(key) in wanted for entry in entries for key in entry.columns):
            entries = [entry for entry in entries if plain(entry.name) in wanted] or entries
        if not entries:
            raise NoRollsError(" ".join([NOTHING, *(found.skipped or found.notes)[-1:]]))
        FILE_DICE.check(len(entries), "This file", f"Pick some with {Option('column')}.")
        return entries, settle(entries, options, [found.title, self.sheet, self.source.stem])

    def _rivals(
        self, found: Found, options: ReadOptions, taken: Sequence[Tally]
    ) -> Iterator[Rival]:
        close = [choice for choice in found.choices if choice.lead < REMOTE]
        for choice in sorted(close, key=lambda choice: choice.lead)[:_MOST_RIVALS]:
            with suppress(OddsmithError):  # a reading that fails is no rival
                other = options.choosing(choice.other.options if choice.other else ())
                instead = self._settled(self.find(other), other)[1].tallies
                yield Rival(choice, without(taken, instead), without(instead, taken))


NOTHING = "No rolls were found. Give a list of rolls, or a tally with a count for each face."


def without(tallies: Sequence[Tally], others: Sequence[Tally]) -> tuple[Tally, ...]:
    """The tallies, less one for each of the others that has the same record."""
    spare = Counter(tally.record for tally in others)
    kept = []
    for tally in tallies:
        spare[tally.record] -= 1
        kept += [tally] * (spare[tally.record] < 0)
    return tuple(kept)


def assumption(tallies: Sequence[Tally]) -> str:
    kinds = list(dict.fromkeys(tally.die_name for tally in tallies))
    which = f"the {'die' if len(tallies) == 1 else 'dice'} to be {listing(kinds)}"
    return f"Took {which} (change that with {Option('die')})."


def _with_die(
    column: ColumnReading, entries: Sequence[Entry], tallies: Sequence[Tally]
) -> ColumnReading:
    own = (t for entry, t in zip(entries, tallies, strict=True) if column.name in entry.columns)
    return replace(column, die=", ".join(dict.fromkeys(tally.die_name for tally in own)))
