"""A board from a spreadsheet, with a row for each special space. It is data, never code."""

import re
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import NamedTuple
from unicodedata import normalize

from oddsmith.abilities.cast.cells import read_faces
from oddsmith.abilities.cast.names import plain_name
from oddsmith.abilities.model.board import SpaceEffect, Track, off_the_track, read_bump, read_effect
from oddsmith.advice import Doubt
from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.words import listing
from oddsmith.sheets.source import Source, load
from oddsmith.sheets.tables import Sheet, read_sheets

BoardSource = str | PathLike[str] | Source | Mapping[int, str] | Mapping[str, str]

_SPACES = ("space", "spaces", "square", "tile", "position", "space_number", "from", "number")
_EFFECTS = ("effect", "effects", "action", "event", "rule", "what_happens")
_TARGETS = ("to", "go_to", "destination")
_AMOUNTS = ("amount", "value", "by", "n", "distance", "steps", "how_many", "how_far")
_REMARKS = ("", "name", "label", "notes", "note", "description", "comment", "comments", "text")
_NOTHING = ("", "none", "nothing", "blank", "empty", "normal", "safe", "start", "finish", "n_a")
_TOTALS = ("total", "totals", "count", "sum", "grand_total")


class _BoardRow(NamedTuple):
    row: str
    spaces: str
    effect: str


def read_track(
    length: int, board: BoardSource | None, landing: object
) -> tuple[Track, tuple[Doubt, ...]]:
    """The track, and what was passed over in reading it."""
    bump = None if landing is None else read_bump(landing, length)
    if board is None:
        return Track(length, bump=bump), ()
    doubts: list[Doubt] = []
    if isinstance(board, Mapping):
        name = "the board"
        entries = [_BoardRow(f"space {at}", str(at), str(does)) for at, does in board.items()]
    else:
        name = (source := load(board)).name
        entries = _entries(source, doubts)
    effects: dict[int, SpaceEffect] = {}
    rows: dict[int, str] = {}
    for entry in entries:
        try:
            for space, effect in _read(entry, length):
                if effects.setdefault(space, effect) != effect:
                    raise OddsmithError(
                        f"Space {space} already has the effect '{effects[space]}', in"
                        f" {rows[space]}. A space has one effect: keep one."
                    )
                rows.setdefault(space, entry.row)
        except OddsmithError as error:
            raise OddsmithError(f"{name}, {entry.row}: {error}", option="board") from None
    if not effects and not isinstance(board, Mapping):
        doubts.append(Doubt(f"{name} gives no space an effect, so the track is bare."))
    return Track(length, dict(sorted(effects.items())), bump, name, rows), tuple(doubts)


def rows_of(source: Source) -> tuple[list[tuple[str, str]], tuple[Doubt, ...]]:
    """Each row's spaces and effect as text, for an editor. Mistakes in them are kept."""
    doubts: list[Doubt] = []
    rows = [
        (entry.spaces, entry.effect) for entry in _entries(source, doubts) if not _is_idle(entry)
    ]
    return rows, tuple(doubts)


def _is_idle(entry: _BoardRow) -> bool:
    return plain_name(entry.effect) in _NOTHING or plain_name(entry.spaces) in _TOTALS


def _read(entry: _BoardRow, length: int) -> Iterator[tuple[int, SpaceEffect]]:
    if _is_idle(entry):
        return
    typed = re.sub(r"(?i)^(?:space|square|#) ?|\.0+$", "", entry.spaces)
    try:
        ranges = read_faces(typed, "").ranges
    except OddsmithError:
        ranges = ()
    if not ranges:
        raise OddsmithError(
            f"Write the space as a number, like 4, or several, like 4 9 12, not {quoted(typed)}."
        )
    effect = read_effect(entry.effect, length)
    for space in (space for span in ranges for space in span):
        if not 0 <= space <= length:
            raise off_the_track(space, length)
        if space in (0, length):
            end = "finish, where the race is won" if space else "start, where nothing happens"
            raise OddsmithError(f"Space {space} is the {end}. Use a space from 1 to {length - 1}.")
        yield space, effect


def _entries(source: Source, doubts: list[Doubt]) -> list[_BoardRow]:
    tables = [(sheet, _table(sheet, source.name, doubts)) for sheet in read_sheets(source)]
    boards = [(sheet, entries) for sheet, entries in tables if entries is not None]
    if not boards:
        raise OddsmithError(
            f"There is no board in {source.name}. It needs a header row of space and effect, then"
            " a row for each special space, like: 4,forward 3",
            option="board",
        )
    if len(boards) > 1:
        names = listing(quoted(sheet.name) for sheet, _ in boards)
        problem = f"{source.name} has a board on each of the sheets {names}. Save one by itself."
        raise OddsmithError(problem, option="board")
    return boards[0][1]


def _table(sheet: Sheet, name: str, doubts: list[Doubt]) -> list[_BoardRow] | None:
    """The rows beneath a header of space and effect, or all of them if they need no header."""
    rows = [(row.line, [_text(cell) for cell in row.cells]) for row in sheet.rows]
    where = f"sheet {quoted(sheet.name)}, row" if sheet.name else "row"
    for at, (_, header) in enumerate(rows):
        keys = [plain_name(cell) for cell in header]
        space, effect = _column(keys, _SPACES), _column(keys, (*_EFFECTS, *_TARGETS))
        if space is None or effect is None:
            continue
        body = [(line, cells + [""] * (len(header) - len(cells))) for line, cells in rows[at + 1 :]]
        amount = _column(keys, tuple(x for x in (*_AMOUNTS, *_TARGETS) if x != keys[effect]))
        if amount is not None and any(_clash(cells[effect], cells[amount]) for _, cells in body):
            amount = None
        spare = [k for k, key in enumerate(keys) if k not in (space, effect, amount)]
        if unused := [quoted(header[k]) for k in spare if keys[k] not in _REMARKS]:
            doubts.append(Doubt(f"{name}: these columns were not used: {listing(unused)}."))
        entries = []
        for line, cells in (row for row in body if row[1] != header):
            spilt = cells[len(header) :]  # an effect with spaces in it, split at them
            does = " ".join([cells[effect], *spilt]).strip()
            does = f"go to {does}" if keys[effect] in _TARGETS and does else does
            does = does if amount is None else _with_amount(does, cells[amount])
            entries.append(_BoardRow(f"{where} {line}", cells[space], does))
        return entries
    if rows and len(first := rows[0][1]) > 1 and first[0].isdecimal() and first[1][:1].isalpha():
        return [_BoardRow(f"{where} {line}", cells[0], " ".join(cells[1:])) for line, cells in rows]
    return None


def _column(keys: list[str], names: tuple[str, ...]) -> int | None:
    return next((keys.index(name) for name in names if name in keys), None)


def _clash(effect: str, amount: str) -> bool:
    """`back 2` beside 7 shows that the column holds something else."""
    own = re.findall(r"\d+", effect)
    return bool(own) and amount not in ("", "0", *own, effect)


def _with_amount(effect: str, amount: str) -> str:
    """An effect whose number has a column of its own. It is left alone if it has one already."""
    is_blank = amount in ("", "0") and not effect.casefold().endswith("to")
    if is_blank or re.search(r"\d", effect):
        return effect
    if re.fullmatch(r"(?i)(miss|lose|skip).* turns?", effect):
        return f"miss {amount} turns"
    return (
        effect if amount == "1" and "again" in effect.casefold() else f"{effect} {amount}".strip()
    )


def _text(cell: str) -> str:
    """With single spaces, and a whole number such as 4.0 or 4E+00 written plainly."""
    text = " ".join(normalize("NFKC", cell).removeprefix("'").split())
    is_float = re.fullmatch(r"(?i)\d{1,9}(\.0{1,2}|(\.\d+)?e\+0?\d)", text)
    return str(int(float(text))) if is_float and float(text).is_integer() else text
