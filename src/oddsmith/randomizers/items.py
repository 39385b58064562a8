"""The things that a randomizer can deal, and how they are named."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.inputs.sweeps import setting_text

# Text or a whole number, though a user's function may deal anything hashable.
Item = Any

NOTHING = "nothing"
# UTF-8 cannot hold half of a surrogate pair, and a C string cannot hold a NUL.
PORTABLE_TEXT = re.compile(r"[^\0\ud800-\udfff]*")
NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
# Written bare, these might be meant as the setting, so a SPEC must put them in quotes.
SETTING_LIKE = re.compile(r"(no[-_ ]?)?repeats?", re.IGNORECASE | re.ASCII)
_BARE = re.compile(r"[A-Za-z_](?:[A-Za-z0-9_ -]*[A-Za-z0-9_])?")


def is_number(item: object) -> bool:
    """Whether every engine can hold it as a whole number."""
    return isinstance(item, Integral) and not isinstance(item, bool) and abs(int(item)) < 10**15


def as_item(item: object) -> str | int:
    if isinstance(item, Integral) and is_number(item):
        return int(item)
    if isinstance(item, str) and item and PORTABLE_TEXT.fullmatch(item):
        return item
    raise OddsmithError(
        f"An item must be some text, or a whole number of up to 15 digits, not {quoted(item)}."
    )


def item_name(item: Item) -> str:
    """As people type it and as a log has it."""
    return str(int(item)) if is_number(item) else setting_text(item)


def check_names(items: Iterable[Item], owner: str) -> None:
    for name, times in Counter(map(item_name, items)).items():
        if times > 1:
            raise OddsmithError(f"{owner} has {name} both as a number and as text. Use one form.")


def item_in_spec(item: str | int) -> str:
    """An item as a canonical SPEC has it. The rule uses no Unicode tables, since those change."""
    if isinstance(item, int) or (_BARE.fullmatch(item) and not SETTING_LIKE.fullmatch(item)):
        return str(item)
    return json.dumps(item, ensure_ascii=False)
