"""What a program printed, one sentence of the same form after another, as a table."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from oddsmith.sheets.splitting import Row, make_row

_FEWEST, _MOST = 8, 0.9  # the lines that must share a form, and their share
_LONGEST_LINE = 300
_WHEN = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}T?|\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?Z?)?\b")
_FIGURE = re.compile(r"(?<![\w.+])(?<!\w-)(-?\d+(?:\.\d+)?)(?!\w|\.\d)")
_WORD = re.compile(r"[^\W_][\w+-]*|#")
_DIE = re.compile(r"\b1?d\d{1,3}\b", re.IGNORECASE)


def sentence_rows(text: str) -> list[Row]:
    """A header and rows from lines like `Roll 7: red=3 white=5`, or nothing if they are not."""
    lines = (_WHEN.sub("", line[:_LONGEST_LINE]) for line in text.split("\n"))
    cut = {at: own for at, line in enumerate(lines, 1) if len(own := _FIGURE.split(line)) > 1}
    size, alike = next(iter(Counter(map(len, cut.values())).most_common(1)), (0, 0))
    if size < 3 or alike < max(_FEWEST, _MOST * len(cut)):
        return []
    pieces = list(zip(*(own for own in cut.values() if len(own) == size), strict=True))
    columns: list[Sequence[str]] = []
    heading, named = "", 0
    for texts, figures, after in zip(pieces[:-1:2], pieces[1::2], pieces[2::2], strict=True):
        names, words = _names_and_heading(texts)
        dice = ["".join(_DIE.findall(name)[-1:]) for name in names]
        columns += [["Die", *dice]] if all(dice) else [["", *names]] * any(names)
        heading = f"{heading} {words}".strip()
        if len(set(figures)) == 1 and heading and after[0].lstrip()[:1] in (":", "="):
            heading += f" {figures[0]}"  # as in `Die 2: 5`
            continue
        columns.append([heading, *figures])
        heading, named = "", named + bool(heading or all(dice))
    # Chat has figures among its words too, but not in every line.
    if named < (1 if size == 3 and alike > _MOST * len(text.strip().split("\n")) else 2):
        return []
    numbers = [0, *(at for at, own in cut.items() if len(own) == size)]
    return list(map(make_row, numbers, zip(*columns, strict=True)))


def _names_and_heading(texts: Sequence[str]) -> tuple[list[str], str]:
    """The words that differ from line to line, and the last few, which do not."""
    backwards = [_WORD.findall(text)[::-1] for text in texts]
    places = takewhile(lambda words: len(set(words)) == 1, zip(*backwards, strict=False))
    shared = [words[0] for words in places]
    names = [" ".join(words[len(shared) :][::-1]) for words in backwards]
    return names, " ".join(shared[:2][::-1])
