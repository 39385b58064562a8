"""One column of a block of rows, as places in a run of bytes, so that NumPy can read it at once."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from oddsmith.errors import OddsmithError
from oddsmith.report.figures import as_whole

Array = NDArray[Any]

PADDING = b"\n" * 8  # so that eight bytes can be read from the start of any cell

_MASKS = np.array([256**length - 1 for length in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MOST_DIGITS = 15

_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z| UTC)?)?", re.ASCII)
# From a year down to a second. Only the order of times matters, so every month has 31 days.
_SECONDS = (12 * 31 * 86_400, 31 * 86_400, 86_400, 3_600, 60, 1)
# What each character of an ISO time is worth, if it is a digit: the whole seconds, then the rest.
_ISO_WHOLE = 20
_ISO_WORTHS = (
    *(1000 * _SECONDS[0], 100 * _SECONDS[0]),
    *(worth for seconds in _SECONDS for worth in (10 * seconds, seconds, 0)),
    *(10.0**-place for place in range(1, 14)),
)


class LogColumn(NamedTuple):
    text: bytes
    starts: Array
    lengths: Array

    @classmethod
    def of(cls, cells: Sequence[str]) -> "LogColumn":
        encoded = [cell.encode(errors="replace") for cell in cells]
        lengths = np.fromiter(map(len, encoded), np.intp)
        return cls(b"".join(encoded) + PADDING, np.cumsum(lengths) - lengths, lengths)

    def word(self, row: int) -> str:
        start = self.starts[row]
        return self.text[start : start + self.lengths[row]].decode(errors="replace")

    def keys(self, so_far: Array | None = None) -> Array:
        """A 64-bit hash of each cell, which differs for any two cells of up to eight bytes."""
        windows = np.ndarray(len(self.text) - 7, "<u8", self.text, strides=(1,))
        keys: Array = windows[self.starts] & _MASKS.take(self.lengths, mode="clip")
        keys = (keys if so_far is None else keys ^ _stirred(so_far)) * _MIXER
        for at in range(8, int(self.lengths.max(initial=0)), 8):
            places = np.minimum(self.starts + at, len(windows) - 1)
            word = windows[places] & _MASKS.take(self.lengths - at, mode="clip")
            keys = np.where(self.lengths > at, (_stirred(keys) ^ word) * _MIXER, keys)
        return keys

    def counts(self) -> Array:
        """Each cell as a whole number, or NaN where it is not one."""
        numbers = self._digits()
        for row in np.flatnonzero(np.isnan(numbers)).tolist():
            with suppress(OddsmithError, OverflowError):
                numbers[row] = as_whole(self.word(row).lstrip("#"), "", least=0)
        return numbers

    def times(self) -> Array:
        """Numbers or ISO dates, as numbers in the same order, or NaN where a cell is neither."""
        if not np.isnan(numbers := self._digits()).any():
            return numbers
        length = int(self.lengths[0])
        if _ISO_TIME.fullmatch(first := self.word(0)) and (self.lengths == length).all():
            every = sliding_window_view(np.frombuffer(self.text, np.uint8), length)
            digits = every[self.starts] - np.uint8(ord("0"))
            if ((digits <= 9) == (digits[0] <= 9)).all():
                worths = [worth * c.isdigit() for worth, c in zip(_ISO_WORTHS, first, strict=False)]
                whole, part = digits[:, :_ISO_WHOLE], digits[:, _ISO_WHOLE:]
                return np.asarray(
                    whole @ np.array(worths[:_ISO_WHOLE], float)
                    + part @ np.array(worths[_ISO_WHOLE:], float)
                )
        return np.array([_as_time(self.word(row)) for row in range(len(self.starts))])

    def _digits(self) -> Array:
        characters = np.frombuffer(self.text, np.uint8)
        ends, numbers = self.starts + self.lengths, np.zeros(len(self.starts))
        faulty = (self.lengths == 0) | (self.lengths > _MOST_DIGITS)
        for place in range(min(_MOST_DIGITS, int(self.lengths.max(initial=0)))):
            digits = characters.take(ends - (place + 1), mode="clip") - np.uint8(ord("0"))
            digits *= self.lengths > place
            faulty |= digits > 9
            numbers += digits * 10.0**place
        numbers[faulty] = np.nan
        return numbers


class Vocabulary:
    """The different words of a column, in the order met, and the row where each first is."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.first_rows: list[int] = []
        self._keys: Array = np.zeros(0, np.uint64)
        self._order: Array = np.zeros(0, np.intp)

    def codes(self, column: LogColumn, rows_before: int) -> Array:
        """Each cell's place in `words`."""
        keys = column.keys()
        if not len(self._keys):
            self._learn(column, keys, np.arange(len(keys)), rows_before)
        codes = self._look_up(keys)
        if len(new := np.flatnonzero(self._keys[codes] != keys)):
            self._learn(column, keys, new, rows_before)
            codes = self._look_up(keys)
        return codes

    def _look_up(self, keys: Array) -> Array:
        places: Array = self._keys[self._order].searchsorted(keys)
        return np.asarray(self._order.take(places, mode="clip"))

    def _learn(self, column: LogColumn, keys: Array, rows: Array, rows_before: int) -> None:
        firsts = np.sort(rows[np.unique(keys[rows], return_index=True)[1]])
        self.words += map(column.word, firsts.tolist())
        self.first_rows += (firsts + rows_before).tolist()
        self._keys = np.concatenate([self._keys, keys[firsts]])
        self._order = self._keys.argsort()


def _stirred(keys: Array) -> Array:
    return np.asarray((keys ^ keys >> np.uint64(29)) * _MIXER)


def _as_time(word: str) -> float:
    with suppress(ValueError):
        return float(word)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(word.removesuffix(" UTC"))
        fields = moment.utctimetuple()[:6]
        return sum(map(mul, fields, _SECONDS)) + moment.microsecond / 1e6
    return np.nan
