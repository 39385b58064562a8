"""Tidying lines of text before they are cut into cells. Every line keeps its number."""

import re

_COMMENT = re.compile(
    r"""\s*(
        \#(?! \s*[,;\t|]                        # but not a column headed #,
            | \d+[:.)]?\s+\d+\s*$ | \d+\s*[,;\t|] | \d+\s+\#\d  # nor "#3: 17" or "#1,#2",
            | \s?(of|rolls?|rolled)\b[\w ]{0,12}[,;\t|]\S      # nor a heading "# of rolls",
            | DIV/0! | N/A | (REF|VALUE|NUM|NULL)! | NAME\?)     # nor a spreadsheet's error
        | //(?![/\s]*$)                         # but not tally marks
        | (%|--)\ [A-Za-z]                     # as in LaTeX and SQL
        | ``` | "?sep=."?\s*$
    )""",
    re.VERBOSE,
)
_AFTERTHOUGHT = re.compile(r"(?<=\d)\s+(#|//) [^\d].*")
_RULE = re.compile(r"(?=.*[-=]{3})[\s|:+=-]*")
_FOUR_FATE_DICE = re.compile(r"\s*[-+]{4}\s*")
_FATE_BOX = re.compile(r"\[([-+ ])\]")
_POSITION_IN_R = re.compile(r"^\s*\[\d+\]\s+(?=\d)")
_BRACKETED = re.compile(r"\s*\[+\s*-?\d|[-\d\s,]*\]+,?\s*$")
# `rolls = [3, 5]`, `red <- c(3, 5)` or `(3, 5)`
_IN_CODE = re.compile(
    r"\s*(?:(\w{1,40}) *(?:=|<-) *[\w.]{0,20}[(\[]{1,2}|\()"
    r"(-?\d+(?:, ?-?\d+)++),?[)\]]{1,2}[,;]?\s*"
)
# `red - 3, 5, 1, 6, 2`
_AFTER_DASH = re.compile(r"([^,;\t]{0,40}[^\W\d]) - (\d+(?:,? \d+|,\d+){4,}+)\s*")
_BRACKETS = str.maketrans("[]", "  ")
# More numbers than a date has, joined by one odd character; or digits with nothing between.
_CHAIN = re.compile(r"\s*(?:\d{1,3}([-/.:+、])\d{1,3}(?:\1\d{1,3}){3,}|[1-6]{10,}|\d{16,})\s*")


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def is_rule(line: str) -> bool:
    """Whether the line is drawn across a table."""
    return bool(_RULE.fullmatch(line)) and not _FOUR_FATE_DICE.fullmatch(line)


def tidy_lines(text: str, separator: str) -> list[str]:
    lines = _with_header(text.split("\n"), separator)
    return _unchained([_bare(line) for line in lines])


def _bare(line: str) -> str:
    """Without its comment or its brackets."""
    if is_comment(line) or is_rule(line):
        return ""
    line = _AFTERTHOUGHT.sub("", line)
    if listed := _IN_CODE.fullmatch(line) or _AFTER_DASH.fullmatch(line):
        return f"{listed[1]}: {listed[2]}" if listed[1] else listed[2]
    if "[" in line:
        line = _FATE_BOX.sub(lambda box: box[1].strip() or "0", _POSITION_IN_R.sub("", line))
    return line.translate(_BRACKETS) if _BRACKETED.match(line) else line


def _with_header(lines: list[str], separator: str) -> list[str]:
    """A comment just above the first numbers is their header, if it has a name for each."""
    at = next((i for i, line in enumerate(lines) if line[:1].isdecimal()), 0)
    if not at or not lines[at - 1].startswith("#") or not is_comment(lines[at - 1]):
        return lines
    if any(separator in line and not is_comment(line) for line in lines[:at] if separator):
        return lines  # there may be a header already
    names, cells = lines[at - 1][1:].split(separator or None), lines[at].split(separator or None)
    if separator and len(names) == len(cells) > 1 and all(len(n.split()) == 1 for n in names):
        lines[at - 1] = separator.join(names)
    elif not separator and len(names) + 1 == len(cells) and _numbers_rows(lines[at : at + 3]):
        lines[at - 1] = " ".join(["no", *names])
    return lines


def _numbers_rows(lines: list[str]) -> bool:
    return [line.split()[:1] for line in lines] == [["1"], ["2"], ["3"]]


def _unchained(lines: list[str]) -> list[str]:
    """Spaces out rolls written as `3-5-1-6-2` or `3516224163`."""
    chain = next(filter(None, map(_CHAIN.fullmatch, lines)), None)
    if chain is None:
        return lines
    link = chain[1] or ""
    alike = re.compile(rf"\s*[\d{re.escape(link)}]+\s*")
    if not link and any(len(line.strip()) <= 2 for line in lines[:-2] if alike.fullmatch(line)):
        return lines  # one long number among short ones is a slip
    return [
        " ".join(line.split(link) if link else line) if alike.fullmatch(line) else line
        for line in lines
    ]
