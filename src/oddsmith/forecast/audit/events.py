"""A log with an event on each line, as JSON or as `key=value` pairs, made into a table."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.limits import SHEET_CELLS
from oddsmith.sheets.source import parsed
from oddsmith.sheets.splitting import make_row
from oddsmith.sheets.tables import Sheet

_PAIR = re.compile(r"""(?<![\w.])([A-Za-z_][\w.]*)=(?:"([^"]*)"|([^\s,;|)\]]*))""")
_STAMP = re.compile(r"\[?(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?)")
_OPENING_LINES = 50
_HOLDERS = {"properties", "props", "params", "data", "payload", "fields", "attributes"}


def has_events(opening: str) -> bool:
    lines = [line for line in opening.split("\n", _OPENING_LINES)[:-1] if line.strip()]
    return 2 * sum(len(_event(line)) > 1 for line in lines) > len(lines)


def event_sheet(text: str, name: str) -> Sheet:
    """It has a column for every key. A line that holds no event is passed over."""
    SHEET_CELLS.check(text.count("=") + text.count('":'), "A log of this layout", "Save it as CSV.")
    events = {}
    for number, line in enumerate(text.split("\n"), 1):
        if event := _event(line):
            events[number] = event
        elif line.startswith("{"):
            raise OddsmithError(f"{name}, line {number:,} is not JSON. Mend it, or take it out.")
    keys = list(Counter(key for event in events.values() for key in event))
    SHEET_CELLS.check(len(keys) * len(events), "A log of this layout", "Save it as CSV.")
    rows = (make_row(at, (event.get(key, "") for key in keys)) for at, event in events.items())
    return Sheet("", (make_row(0, keys), *rows), "an event on each line", unit="line")


def _event(line: str) -> dict[str, str]:
    if line.startswith("{"):
        record = parsed(line)
        return dict(_flattened(record, "")) if isinstance(record, dict) else {}
    pairs = {key: quoted or bare for key, quoted, bare in _PAIR.findall(line)}
    stamp = _STAMP.match(line)
    return {"time": stamp[1]} | pairs if stamp and pairs else pairs


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    """`{"user": {"id": 7}}` has `user.id`, and `{"props": {"crit": true}}` has plain `crit`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, prefix if key in _HOLDERS else f"{prefix}{key}.")
        else:
            yield prefix + key, "" if value is None else str(value)
