"""Foundry VTT's chat messages: a JSON object on each line, or a JSON list of them."""

import re
from collections import Counter
from collections.abc import Iterator
from html import unescape
from typing import Any
from urllib.parse import unquote

from oddsmith.errors import OddsmithError
from oddsmith.rolls.logs.log import TOTAL_ONLY, UNREADABLE, Log, die_of, objects_in
from oddsmith.sheets.source import parsed

KIND = "a Foundry chat log"

_TEXT_EXPORT = re.compile(rb"^\[[^\n\]]*\d:\d\d:\d\d[^\n\]]*\] .*\n(?:.*\n){1,60}?-{20,}$", re.M)
_INLINE = re.compile(r'data-roll="([^"]+)"')
_CARD_DIE = re.compile(r"<li\b[^<>]*\bclass=[\"']([^\"'<>]*\broll\b[^\"'<>]*)[\"'][^<>]*>([^<>]*)<")
_CARD_TOTAL = re.compile(r"\b(dice-total|inline-result)\b")
_DICE = re.compile(r"(?<![a-zA-Z\d])(?:[1-9]\d*)?d[1-9fF]")
_FATE = {"+": 1, "-": -1, "−": -1, "": 0, "0": 0}
_Throw = tuple[str, object]  # a die and its face
_SPECIAL = {"FateDie": "dF", "Coin": "coin"}


def recognises(data: bytes) -> bool:
    if _TEXT_EXPORT.search(data, 0, 4000):
        raise OddsmithError(
            "This is Foundry's text export, which shows only the dice that were kept, and would"
            " make honest dice look biased. Give the world's data/messages.db or data/messages."
        )
    opening = re.search(rb'^[\s\[]*\{\s*"', data[:2000], re.MULTILINE)
    return bool(opening and re.search(rb'"(_id|speaker)"\s*:', data[: 1 << 20]))


def read(text: str, log: Log) -> None:
    standing: dict[str, tuple[str, dict[str, Any]]] = {}
    for place, message in _messages(text, log):
        key = str(message.get("_id", place))
        if message.get("$$deleted"):
            standing.pop(key, None)
        else:
            standing[key] = (place, message)
    for place, message in sorted(standing.values(), key=lambda pair: _time(pair[1])):
        _take_message(message, place, log)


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


def _take_message(message: dict[str, Any], place: str, log: Log) -> None:
    """A message's card may show its own rolls again, or others that are kept nowhere else."""
    listed, content = message.get("rolls") or message.get("roll") or [], str(message.get("content"))
    rolls = listed if isinstance(listed, list) else [listed]
    throws = [throw for roll in rolls for throw in _throws(roll, place, log)]
    inline = (unquote(roll) for roll in _INLINE.findall(content))
    shown = [throw for roll in inline for throw in _throws(roll, place, log)]
    for others in (shown, list(_card_throws(content))):
        spare = Counter(throws)
        for throw in others:
            spare[throw] -= 1
            throws += [throw] * (spare[throw] < 0)
    for die, face in throws:
        log.add(_speaker(message), die, face, place)
    if not (throws or rolls) and _CARD_TOTAL.search(content) and _DICE.search(content):
        log.skip(TOTAL_ONLY, place)


def _throws(roll: object, place: str, log: Log) -> list[_Throw]:
    """Before version 0.7, a die had `rolls` of `roll`, and a roll's `parts` repeated its dice."""
    if (tree := parsed(roll)) is None:
        log.skip(UNREADABLE, place)
    throws: list[_Throw] = []
    for term in objects_in(tree, but=("options", "parts")):
        die = _SPECIAL.get(str(term.get("class"))) or die_of(term.get("faces"))
        results = term.get("results") or term.get("rolls")
        for result in results if die and isinstance(results, list) else ():
            face = result.get("result", result.get("roll")) if isinstance(result, dict) else None
            throws.append((die or "", face if isinstance(face, int) else None))
    if not throws and isinstance(tree, dict) and _DICE.search(str(tree.get("formula"))):
        log.skip(TOTAL_ONLY, place)
    return throws


def _card_throws(content: str) -> Iterator[_Throw]:
    """`<li class="roll die d20 discarded">3</li>`."""
    for names, text in _CARD_DIE.findall(content):
        classes, face = names.lower().split(), unescape(text).strip()
        sizes = (die_of(name[1:]) for name in classes if name.startswith("d"))
        if "fatedie" in classes:
            yield "dF", _FATE.get(face)
        elif die := next(filter(None, sizes), None):
            yield die, int(face) if face.isdecimal() and len(face) < 9 else None
