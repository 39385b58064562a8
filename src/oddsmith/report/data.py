"""A report for programs and spreadsheets: JSON, flat records and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import isfinite

from oddsmith.report.cells import inert
from oddsmith.report.figures import exact_text
from oddsmith.report.model import Record, Report

_FLOAT_BITS = 1023
_FORMULA = re.compile(r"\s*[-=+@]")
_NUMBER = re.compile(r"-\d+([./]\d+)?")


def json_text(report: Report, exact: bool = False) -> str:
    results = [_plain(_with_doubts(result, report), exact) for result in report.results()]
    return json.dumps({"results": results})


def _with_doubts(result: Record, report: Report) -> Record:
    doubts = [doubt for doubt in report.doubts if doubt.about in ("", result.get("name"))]
    return {**result, "doubts": list(map(str, doubts))}


def records(report: Report, exact: bool = False) -> list[dict[str, object]]:
    """Flat rows that all have the same keys, and one type in each column."""
    rows = report.rows() if report.rows else map(_without_lists, report.results())
    flat = [{key: _flat(value, exact) for key, value in row.items()} for row in rows]
    keys = list(dict.fromkeys(key for row in flat for key in row))
    by_column = [_one_type([row.get(key) for row in flat]) for key in keys]
    return [dict(zip(keys, row, strict=True)) for row in zip(*by_column, strict=True)]


def csv_text(report: Report, exact: bool = False) -> str:
    rows = records(report, exact)
    return spreadsheet_text([rows[0], *(row.values() for row in rows)] if rows else [])


def spreadsheet_text(rows: Iterable[Iterable[object]]) -> str:
    """CSV in which no user's text can be taken for a formula."""
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows(map(_defused, row) for row in rows)
    return sheet.getvalue()


def _defused(value: object) -> object:
    if not isinstance(value, str):
        return value
    risky = _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return ("'" if risky else "") + inert(value)


def _plain(value: object, exact: bool) -> object:
    """The value in JSON's own types. A number too large for a float is given as text."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int) and value.bit_length() <= _FLOAT_BITS:
        return value
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, (list, tuple, range)):
        return [_plain(item, exact) for item in value]
    if isinstance(value, (dict, Mapping)):  # an abstract class alone is slow to test for
        return {str(key): _plain(item, exact) for key, item in value.items()}
    if isinstance(value, (int, Fraction)):
        huge = value.numerator.bit_length() - value.denominator.bit_length() >= _FLOAT_BITS
        return exact_text(value) if exact or huge else float(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return _plain(value.tolist(), exact)
    return str(value)


def _without_lists(result: Record) -> Record:
    return {k: v for k, v in result.items() if not isinstance(v, list | tuple | Mapping)}


def _flat(value: object, exact: bool) -> object:
    plain = _plain(value, exact)
    return json.dumps(plain, ensure_ascii=False) if isinstance(plain, list | dict) else plain


def _one_type(column: list[object]) -> list[object]:
    """Polars refuses a column that mixes text with numbers, or true and false with either."""
    types = {type(value) for value in column} - {type(None)}
    if len(types) < 2:
        return column
    if str in types:
        return [None if value is None else str(value) for value in column]
    widest = float if float in types else int
    return [widest(value) if isinstance(value, int) else value for value in column]
