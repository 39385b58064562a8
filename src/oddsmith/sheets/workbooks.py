"""Reading xlsx and ods workbooks with calamine, after checking what they unpack to."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from oddsmith.errors import OddsmithError, will_not_load
from oddsmith.limits import FILE_BYTES, SHEET_CELLS
from oddsmith.sheets.lines import is_comment
from oddsmith.sheets.source import Source
from oddsmith.sheets.splitting import Row, make_row

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XLSX_CELL = re.compile(
    rb"<(?:\w+:)?c\s[^<>]*?\br=[\"']([A-Za-z]{1,7})(\d{1,12})[\"'][^<>]*(?<!/)>"
)
_XLSX_ERROR = re.compile(rb"(<(?:\w+:)?c\s[^<>]{0,200}?\bt=)[\"']e[\"']")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"-repeated=[\"'](\d{1,18})")


def is_workbook(source: Source) -> bool:
    return source.data.startswith((_ZIP, _OLD_EXCEL))


def workbook_rows(source: Source) -> list[tuple[str, tuple[Row, ...]]]:
    """Each sheet's name and rows. A formula gives the value that was saved with it."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError as error:
        job = f"Reading {source.name}"
        raise will_not_load(job, "python-calamine", error, "save the sheet as CSV") from None
    try:
        data = source.data
        if data.startswith(_ZIP):
            _check_size(source)
            data = _errors_as_text(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(name) for name in book.sheet_names)
        return [(s.name, tuple(_rows(s.to_python(skip_empty_area=False)))) for s in sheets]
    except BaseException as error:
        damage = CalamineError, zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError
        # A panic in calamine's Rust is a BaseException that cannot be imported.
        if not isinstance(error, (*damage, OSError)) and type(error).__name__ != "PanicException":
            raise
        raise OddsmithError(
            f"{source.name} is damaged, locked with a password, or not a workbook. Open it in a"
            " spreadsheet and save it again as xlsx or CSV."
        ) from None


def _rows(grid: Sequence[Sequence[object]]) -> Iterator[Row]:
    for line, values in enumerate(grid, 1):
        row = make_row(line, map(_cell_text, values))
        if row.cells and not is_comment(",".join(row.cells)):
            yield row


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows
    return normalize("NFC", str(value))


def _check_size(source: Source) -> None:
    """Calamine aborts the whole process when a sheet's rectangle will not fit in memory."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        parts = archive.infolist()
        FILE_BYTES.check(sum(part.file_size for part in parts), f"Unpacking {source.name}")
        cells = 0
        for part in parts:
            with archive.open(part) as file:
                xml = file.read(part.file_size)  # a size that lies fails its checksum here
            cells += _ods_cells(xml) if part.filename == "content.xml" else _xlsx_cells(xml)
            advice = "Delete any stray cells far from the table, or save it as CSV."
            SHEET_CELLS.check(cells, f"Reading {source.name}", advice)


def _errors_as_text(data: bytes) -> bytes:
    """Calamine gives a cell like `#DIV/0!` as empty, which a tally would take for a count of 0."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    if not any(b"<v>#" in xml or b":v>#" in xml for xml in parts.values()):
        return data
    mended = io.BytesIO()
    with zipfile.ZipFile(mended, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, _XLSX_ERROR.sub(rb'\1"str"', xml))
    return mended.getvalue()


def _xlsx_cells(xml: bytes) -> int:
    letters, rows = set(), 0
    for cell in _XLSX_CELL.finditer(xml):
        letters.add(cell[1].upper())
        rows = max(rows, int(cell[2]))
    widths = (sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in letters)
    return max(rows * max(widths, default=0), xml.count(b"<c>") + xml.count(b"<c "))


def _ods_cells(xml: bytes) -> int:
    done = row = column = height = width = 0
    for tag in _ODS_TAG.finditer(xml):
        times = int(repeat[1]) if (repeat := _ODS_REPEAT.search(tag[2])) else 1
        if tag[1] == b"table":
            done, row, height, width = done + height * width, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in tag[2] or b"formula" in tag[2]:
                height, width = row, max(width, column)
    return done + height * width
