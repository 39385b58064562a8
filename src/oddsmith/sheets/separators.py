"""Which character parts the cells of a text file."""

import re

from oddsmith.sheets.lines import is_comment, is_rule

_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_LINES_SAMPLED = 400
_USUAL = 0.6  # the share of lines that a separator must cut
_EXCELS_HINT = re.compile(r'"?sep=([\t;|,])')
_BAR_BETWEEN = re.compile(r"\w\s*\|\s*(?=[-+]?\w)")
_QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"\s*[-+]?\d+(?:[.,]\d+)?\s*%?\s*")
_LABELLED_THOUSANDS = re.compile(r"\w(\s*[:=]\s*| +)\d{1,3},\d{3}\b")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)")


def describe(separator: str) -> str:
    return f"text separated by {_NAMES[separator]}" if separator else "plain text"


def find_separator(text: str) -> str:
    """The character between cells, or "" where there are only spaces."""
    if told := _EXCELS_HINT.match(text):
        return told[1]
    sample = text.split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED]
    if any("|" in line and is_rule(line) for line in sample):
        return "|"
    lines = [_QUOTED.sub("0", line) for line in sample if line.strip() and not is_comment(line)]
    numbered = [line for line in lines if re.search(r"\d", line)]
    body = numbered if 5 * len(numbered) > len(lines) else lines  # a coin's flips have no digits
    cut = {separator: sum(_cuts(line, separator) for line in body) for separator in _NAMES}
    if usual := [s for s in _NAMES if cut[s] and cut[s] >= _USUAL * len(body)]:
        # Cells may hold a second separator. The true one frees numbers, and heads the file.
        return max(usual, key=lambda s: (_frees_a_number(body, s), s in lines[0]))
    # Ragged columns: the header and first rows have the separator, though most rows do not.
    commonest = max(cut, key=cut.__getitem__)
    enough = cut[commonest] >= (2 if len(body) > 4 else 1)
    return commonest if enough and _frees_a_number(body, commonest) else ""


def _cuts(line: str, separator: str) -> bool:
    """Bars may be tally marks instead, and commas may group thousands."""
    if separator == "|":
        return len(_BAR_BETWEEN.findall(line)) > ("||" in line)
    if separator == "," and _LABELLED_THOUSANDS.search(line):
        return "," in _THOUSANDS_COMMA.sub("", line)
    return separator in line


def _frees_a_number(lines: list[str], separator: str) -> bool:
    return any(_NUMBER.fullmatch(cell) for line in lines for cell in line.split(separator))
