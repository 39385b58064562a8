"""A log as arrays, with one entry for each draw."""

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.audit.blocks import LogFile, RowBlock
from oddsmith.forecast.audit.cells import Array, LogColumn, Vocabulary
from oddsmith.forecast.audit.columns import LogLayout
from oddsmith.report.progress import progress
from oddsmith.report.words import count_of, listing


class LogEntry(NamedTuple):
    """One row, as the file has it. A cell that the log lacks is empty."""

    place: str
    player: str
    order: str
    result: str

    @property
    def who(self) -> str:
        return f"player {self.player}" if self.player else "the player"


class DrawLog:
    """`players` are hashes of their names. `order` holds the attempts or times, if there are any.

    `codes` has each row's place in the `vocabularies` of the result's column and of each input's.
    """

    def __init__(self, file: LogFile, layout: LogLayout) -> None:
        self.name, self.layout = file.name, layout
        most = len(layout.rows) + file.rows_to_come
        worded = (layout.result, layout.featured, *layout.inputs.values())
        self.vocabularies = {at: Vocabulary() for at in worded if at is not None}
        self.codes: dict[int, Array] = {at: np.empty(most, np.int32) for at in self.vocabularies}
        self.players: Array = np.zeros(most, np.uint64)
        self.order: Array = np.zeros(most)
        self.size = blanks = 0
        self._blocks: list[Callable[[], RowBlock]] = []
        self._first_rows: list[int] = []
        with progress("Reading draws", most) as reached:
            for make in file.blocks(layout.rows, layout.header, layout.used):
                self._blocks.append(make)
                self._first_rows.append(self.size)
                wanted = self._wanted(make())
                if len((block := self._draws(wanted)).lines):
                    self._take(block)
                blanks += len(wanted.lines) - len(block.lines)
                reached(self.size)
        if not self.size and layout.only:
            words = listing(
                f"{word} under {layout.heading(at)}" for at, word in layout.only.items()
            )
            raise OddsmithError(f"No draw in {self.name} has {words}. Check it.", option="only")
        if not self.size:
            raise OddsmithError(f"{self.name} has headings but no draws. Give each draw a row.")
        if blanks:
            words = f"The audit passes over {count_of(blanks, 'row')} with nothing under"
            layout.doubts.append(
                Doubt(f"{words} {layout.heading(layout.result)}, as other events.")
            )
        self.players, self.order = self.players[: self.size], self.order[: self.size]
        self.codes = {at: codes[: self.size] for at, codes in self.codes.items()}

    def entry(self, row: int) -> LogEntry:
        which = bisect_right(self._first_rows, row) - 1
        block = self._draws(self._wanted(self._blocks[which]()))
        row, layout = row - self._first_rows[which], self.layout
        order = layout.time if layout.attempt is None else layout.attempt
        return LogEntry(
            layout.sheet.place(int(block.lines[row])),
            " / ".join(block.columns[at].word(row) for at in layout.player),
            "" if order is None else block.columns[order].word(row),
            block.columns[layout.result].word(row),
        )

    def where(self, row: int) -> str:
        return f"{self.name}, {self.entry(row).place}"

    def _wanted(self, block: RowBlock) -> RowBlock:
        for at, word in self.layout.only.items():
            block = block.picked(block.columns[at].keys() == LogColumn.of([word]).keys())
        return block

    def _draws(self, block: RowBlock) -> RowBlock:
        filled = block.columns[self.layout.result].lengths > 0
        return (
            block.picked(filled) if self.layout.blank == "no draw" and not filled.all() else block
        )

    def _take(self, block: RowBlock) -> None:
        layout, rows = self.layout, slice(self.size, self.size + len(block.lines))
        results = [] if layout.blank == "nothing" else [layout.result]
        for at in (*results, *layout.player, *layout.inputs.values()):
            self._check(block, at, block.columns[at].lengths == 0, "")
        for at, vocabulary in self.vocabularies.items():
            self.codes[at][rows] = vocabulary.codes(block.columns[at], self.size)
        keys = None
        for at in layout.player:
            self.players[rows] = keys = block.columns[at].keys(keys)
        if layout.attempt is not None:
            self.order[rows] = block.columns[layout.attempt].counts()
            self._check(block, layout.attempt, np.isnan(self.order[rows]), "a whole number")
        elif layout.time is not None:
            self.order[rows] = block.columns[layout.time].times()
            if not self.size and np.isnan(self.order[0]):
                self._drop_times(block, layout.time)
            else:
                self._check(block, layout.time, np.isnan(self.order[rows]), "a time")
        self.size = rows.stop

    def _drop_times(self, block: RowBlock, at: int) -> None:
        self.layout.time = None
        words = (
            f"Times like {quoted(block.columns[at].word(0))} cannot be put in order, so the rows"
            " were taken to be oldest first. To have it checked, write them as 2024-03-31 14:05."
        )
        self.layout.doubts.append(Doubt(words))

    def _check(self, block: RowBlock, at: int, faulty: Array, wanted: str) -> None:
        if not faulty.any():
            return
        row = int(faulty.argmax())
        word, heading = block.columns[at].word(row), self.layout.heading(at)
        problem = (
            f"{quoted(word)} under {heading} is not {wanted}" if word else f"{heading} is blank"
        )
        raise OddsmithError(
            f"{self.name}, {self.layout.sheet.place(int(block.lines[row]))}: {problem}. Correct it,"
            f" or take out the row and, if it was a draw, use {Option('gaps', True)}."
        )
