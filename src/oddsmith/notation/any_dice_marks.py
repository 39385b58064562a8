"""Recognises a program for AnyDice, which is another language than this notation."""

import re

_COMMENT = re.compile(r"\\[^\\]*\\")
_MARKS = re.compile(
    r"""
    (?:^|[\n{}])[ \t]*(?:output\b(?!\s*=)|function\s*:|loop\s+[A-Z_]+\s+over\b|set\s+")
    | ^[ \t]*[A-Z_]+\s*:\s*[0-9d{\[(]
    | (?:^|[-+*/(,=<>])[ \t]*\[\s*(?:highest|lowest|middle|explode|count|absolute|maximum|sort)\s
    | \boutput\s+[0-9d\[({A-Z]
    """,
    re.VERBOSE | re.MULTILINE,
)


def looks_like_anydice(text: str) -> bool:
    """Whether it has a statement or a call of that language: `output 3d6`, `[explode d6]`."""
    return bool(_MARKS.search(_COMMENT.sub(" ", text)))
