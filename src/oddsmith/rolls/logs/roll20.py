"""Roll20's chat: the saved page, and the one-page archive that holds its messages as base64."""

import base64
import re
from html.parser import HTMLParser
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.rolls.logs.log import MERGED, NOBODY, TOTAL_ONLY, UNREADABLE, Log, die_of, objects_in
from oddsmith.sheets.source import parsed

KIND = "a Roll20 chat log"

_SIGNS = re.compile(rb"var\s+msgdata|diceroll|inlinerollresult|data-messageid")
_ARCHIVE = re.compile(r"var\s+msgdata\s*=\s*[\"']([A-Za-z0-9+/=\s]*)[\"']")
_TERM = re.compile(r"(?<![a-z])(\d*)(?:d(\d+|f|%)|t(?=\[))((?:[a-z!<>=]+\d*)*)")
_DICE = re.compile(r"Rolling [^=]*?(?<![a-z\d])(?:[1-9]\d*)?d[1-9F]")
_FACE = re.compile(r"<span[^<>]*basicdiceroll[^<>]*>\s*([^<>]*?)\s*</span>")
_GROUP = re.compile(r"(?:\0[^\0]*\0\s*\+?\s*(?=\0))*\0[^\0]*\0")
_FATE = {"+": 1, "-": -1, "−": -1, "": 0}


def recognises(data: bytes) -> bool:
    return b"<" in data[:2000] and bool(_SIGNS.search(data))


def read(text: str, log: Log) -> None:
    if (archive := _ARCHIVE.search(text)) and archive[1].strip():
        _read_archive(archive[1], log)
    else:
        page = _ChatPage(log)
        page.feed(text)
        page.close()


def _read_archive(encoded: str, log: Log) -> None:
    try:
        pages = parsed(base64.b64decode(encoded).decode(errors="replace"))
    except ValueError:
        pages = None
    if not isinstance(pages, list):
        raise OddsmithError("The messages in this Roll20 archive are damaged. Save the page again.")
    messages = {key: m for page in pages if isinstance(page, dict) for key, m in page.items()}
    for number, message in enumerate(messages.values(), 1):
        if isinstance(message, dict):
            rolls = [message.get("inlinerolls"), parsed(message.get("content"))]
            for term in objects_in(rolls):
                _take_term(term, _player(message.get("who") or ""), f"message {number:,}", log)


def _take_term(term: dict[str, Any], player: str, place: str, log: Log) -> None:
    results, modifiers = term.get("results"), term.get("mods")
    if term.get("type") != "R" or term.get("table") or not isinstance(results, list):
        return
    die = "dF" if term.get("fate") else die_of(term.get("sides"))
    if isinstance(modifiers, dict) and {"compounding", "penetrating"} & set(modifiers):
        log.skip(MERGED, place)
    elif die:
        for result in results:
            log.add(player, die, result.get("v") if isinstance(result, dict) else None, place)


class _ChatPage(HTMLParser):
    """A message names its speaker only when that has changed."""

    def __init__(self, log: Log) -> None:
        super().__init__()
        self.log = log
        self.player = ""
        self.formula = ""
        self.die: str | None = None
        self.inside = ""  # the class of the element whose text is wanted
        self.text = ""
        self.messages: set[str] = set()
        self.repeated = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        classes = given.get("class", "").split()
        if "message" in classes:
            key = given.get("data-messageid", "")
            self.repeated, self.formula = bool(key) and key in self.messages, ""
            self.messages.add(key)
            if "emote" in classes or "desc" in classes:  # these name nobody
                self.player = NOBODY
        if "diceroll" in classes:
            self.die = next(filter(None, (_die(name[1:].lower()) for name in classes)), None)
            # A Fate die is drawn as a d6, and only the formula or its sign tells them apart.
            sides = {term[1] for term in _TERM.findall(self.formula.lower())}
            self.die = "dF" if self.die == "d6" and "f" in sides and "6" not in sides else self.die
        for wanted in {"by", "didroll", "formula"} & set(classes):
            self.inside, self.text = "" if "formattedformula" in classes else wanted, ""
        title = given.get("title") or given.get("original-title", "")
        if "basicdiceroll" in title and not self.repeated:
            _take_inline(title, self.player, self.place, self.log)
        elif "inlinerollresult" in classes and _DICE.search(title) and not self.repeated:
            self.log.skip(TOTAL_ONLY, self.place)

    def handle_data(self, data: str) -> None:
        if self.inside:
            self.text += data

    def handle_endtag(self, tag: str) -> None:
        if self.inside == "by":
            self.player = _player(self.text)
        elif self.inside == "formula":
            self.formula = self.text
        elif self.inside == "didroll" and not self.repeated:
            if self.die == "d6" and self.text.strip() in (*_FATE, "0"):
                self.die = "dF"
            if not self.die:
                self.log.skip(UNREADABLE, self.place)
            elif _merges(self.formula):
                self.log.skip(MERGED, self.place)
            else:
                self.log.add(self.player, self.die, _face(self.text, self.die), self.place)
        self.inside = ""

    @property
    def place(self) -> str:
        return f"line {self.getpos()[0]:,}"


def _take_inline(title: str, player: str, place: str, log: Log) -> None:
    """`Rolling 2d6+1d4 = (3+5)+(2)`: the faces follow the order of the formula's dice."""
    before, _, _ = title.partition("basicdiceroll")
    formula = re.sub(r"<img[^<>]*>|(?<!\dt)\[[^\]]*\]", "", before.rpartition("=")[0])
    formula = formula.rpartition("= ")[0] or formula
    terms = [term for term in _TERM.findall(formula.lower()) if term[0].lstrip("0") or not term[0]]
    groups = [group.split("\0")[1::2] for group in _GROUP.findall(_FACE.sub("\0\\1\0", title))]
    if len({term[1:] for term in terms}) == 1:
        terms = terms[:1] * len(groups)
    if len(terms) != len(groups):
        log.skip(UNREADABLE, place)
        return
    for (_, sides, modifiers), faces in zip(terms, groups, strict=True):
        if _merges(modifiers):
            log.skip(MERGED, place)
        elif die := _die(sides):
            for face in faces:
                log.add(player, die, _face(face, die), place)


def _die(sides: str) -> str | None:
    return {"f": "dF", "%": "d100"}.get(sides) or die_of(sides)


def _face(text: str, die: str) -> int | None:
    text = text.strip()
    if die == "dF" and text in _FATE:
        return _FATE[text]
    return int(text) if re.fullmatch(r"[-+]?\d{1,9}", text) else None


def _merges(formula: str) -> bool:
    return bool(re.search(r"!!|!p", formula.lower()))


def _player(name: object) -> str:
    return " ".join(str(name).split()).removesuffix(":").removesuffix(" (GM)")
