"""JSON that a program has dumped, as a table."""

import json

from oddsmith.sheets.source import parsed
from oddsmith.sheets.splitting import Row, make_row


def json_rows(text: str) -> list[Row]:
    """From `{"red": [3, 5]}`, `{"red": {"1": 9}}`, `[{"roll": 3}]` or an object a line."""
    if not text.lstrip(" \n[").startswith("{"):
        return []
    tree = parsed(text) or parsed(f"[{','.join(filter(str.strip, text.splitlines()))}]")
    if isinstance(tree, dict) and tree and all(isinstance(own, dict) for own in tree.values()):
        faces = dict.fromkeys(face for counts in tree.values() for face in counts)
        tally = [[face, *(counts.get(face) for counts in tree.values())] for face in faces]
        return [_row(at, cells) for at, cells in enumerate([["face", *tree], *tally])]
    if isinstance(tree, dict):
        lists = {name: rolls for name, rolls in tree.items() if isinstance(rolls, list)}
        if len(lists) != 1 or not any(isinstance(r, dict) for r in next(iter(lists.values()))):
            return [_row(at, [name, *rolls]) for at, (name, rolls) in enumerate(lists.items(), 1)]
        [tree] = lists.values()
    if not isinstance(tree, list) or not all(isinstance(record, dict) for record in tree):
        return []
    tree = [flat for record in tree for flat in _flattened(record)]
    names = list(tree[0]) if tree else []
    rows = [_row(at, [record.get(name) for name in names]) for at, record in enumerate(tree, 1)]
    return [row for row in (make_row(0, names), *rows) if row.cells]


def _flattened(record: dict[str, object]) -> list[dict[str, object]]:
    """A record that holds a list of records, as a game holds its turns, gives a row for each."""
    for name, inner in record.items():
        if isinstance(inner, list) and inner and all(isinstance(own, dict) for own in inner):
            outer = {key: value for key, value in record.items() if key != name}
            return [outer | own for own in inner]
    return [record]


def _row(number: int, values: list[object]) -> Row:
    return make_row(number, map(_text, values))


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value).strip("[]")
