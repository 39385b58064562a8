"""Foundry VTT's chat messages: a JSON object on each line, or a JSON list of them."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from oddsmith.errors import OddsmithError
from oddsmith.rolls.logs.log import UNREADABLE, Log, die_of, objects_in
from oddsmith.sheets.source import parsed

_TEXT_EXPORT = re.compile(rb"^\[[^\n\]]*\d:\d\d:\d\d[^\n\]]*\] .*\n(?:.*\n){1,60}?-{20,}$", re.M)
_INLINE = re.compile(r'data-roll="([^"]+)"')
_SPECIAL = {"FateDie": "dF", "Coin": "coin"}


def recognises(data: bytes) -> bool:
    if _TEXT_EXPORT.search(data, 0, 4000):
        raise OddsmithError(
            "This is Foundry's text export, which shows only the dice that were kept, and would"
            " make honest dice look biased. Give the world's data/messages.db or data/messages."
        )
    opening = re.search(rb'^[\s\[]*\{\s*"', data[:2000], re.MULTILINE)
    return bool(opening and re.search(rb'"(_id|speaker)"\s*:', data[: 1 << 20]))


def read(text: str, log: Log) -> str:
    standing: dict[str, tuple[str, dict[str, Any]]] = {}
    for place, message in _messages(text, log):
        key = str(message.get("_id", place))
        if message.get("$$deleted"):
            standing.pop(key, None)
        else:
            standing[key] = (place, message)
    for place, message in sorted(standing.values(), key=lambda pair: _time(pair[1])):
        for roll in _rolls(message):
            _take_roll(roll, _speaker(message), place, log)
    return "a Foundry chat log, counting every die rolled, dropped ones too"


def _messages(text: str, log: Log) -> Iterator[tuple[str, dict[str, Any]]]:
    whole = parsed(text)
    if isinstance(whole, list | dict):
        listed = enumerate(whole if isinstance(whole, list) else [whole], 1)
        found = ((f"message {number:,}", message) for number, message in listed)
    else:
        lines = enumerate(text.split("\n"), 1)
        found = ((f"line {number:,}", parsed(line)) for number, line in lines if line.strip())
    for place, message in found:
        if isinstance(message, dict):
            yield place, message
        else:
            log.skip(UNREADABLE, place)


def _time(message: dict[str, Any]) -> float:
    """The file is in the order of its random ids; the order tests need that of the rolls."""
    stamp = message.get("timestamp")
    return stamp if isinstance(stamp, int | float) else 0


def _speaker(message: dict[str, Any]) -> str:
    speaker = message.get("speaker")
    alias = speaker.get("alias") if isinstance(speaker, dict) else None
    return str(alias or message.get("author") or message.get("user") or "")


def _rolls(message: dict[str, Any]) -> list[object]:
    listed = message.get("rolls") or message.get("roll") or []
    rolls = listed if isinstance(listed, list) else [listed]
    # A message that has rolls of its own may show the same ones again in its content.
    return rolls or [unquote(roll) for roll in _INLINE.findall(str(message.get("content")))]


def _take_roll(roll: object, player: str, place: str, log: Log) -> None:
    tree = parsed(roll)
    if tree is None:
        log.skip(UNREADABLE, place)
    for term in objects_in(tree, but=("options",)):
        die = _SPECIAL.get(str(term.get("class"))) or die_of(term.get("faces"))
        results = term.get("results")
        if die and isinstance(results, list):
            for result in results:
                log.add(
                    player, die, result.get("result") if isinstance(result, dict) else None, place
                )
