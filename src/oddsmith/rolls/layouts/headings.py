"""What the words over a column, or at the start of a row, say that it holds."""

import re
from enum import Enum
from functools import lru_cache

from oddsmith.rolls.cells import is_date, plain

TOTAL_WORDS = ("total", "sum", "average", "avg", "mean", "gesamt")

_DATES = "date|time|timestamp|datetime|datum|when"
_WORKINGS = "totals?|sum|average|avg|mean|gesamt|summe|expected|percent|percentage"
_TOTAL = re.compile(rf"(grand |sub)?({'|'.join(TOTAL_WORDS)})(s|me)?( rolls)?:?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(n|all|count|rolls|min(imum)?|max(imum)?|median|mode|variance|sd|st(d|andard)?[. ]*dev\w*"
    r"|expected|sse|limit|df|chi.*|χ.*|p([- ]?value)?|(number|no\.?|#) of .*|nat(ural)? ?\d+s):?",
    re.IGNORECASE,
)
_SITTING = re.compile(
    r"(session|night|day|week|round|game|set|batch|page|row|episode|trial)"
    r"(?![^\W\d])(\W*(\d|$|(\w|one|two|three|four|five|of|no|number|id)\b))",
    re.IGNORECASE,
)
_OCCASION = re.compile(
    r"(session|night|day|week|month|round|turn|game|match|sitting|episode|sample|page|throw|toss)"
    r"[ _#.]*(\d+|no|number)?|(rolls? )?\d+ ?(-|to) ?\d+"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(rs?)?|fri|sat|sun"
)
_FACE_COUNTED = re.compile(
    r"(?:how many|how often|(?:#|no|num|number) of|counts?|freq|frequency|times|rolled|total|n"
    r"|side|face)[a-z ]*?(-?\d+) ?s?(?: [a-z ]*)?"
    r"|(-?\d+) ?s? (?:counts?|rolled|freq|frequency|pips?|dots?|spots?)"
)
_NUMBERED = re.compile(r"(roll|throw|trial|flip|face|side|count|r|f)[ _#.]*\d+", re.IGNORECASE)
_PARTLY_DERIVED = re.compile(
    rf"\b({_WORKINGS}|mod|modifier|bonus|damage|dmg|level|dc|count|date|time)\b"
)
_MAY_NAME_DICE = re.compile(
    r"\b(set|brand|make|maker|manufacturer|material|model|label|owner|die|dice|coin|würfel|dé|dado)\b"
    r"|^(name|type|kind|id)$"
)
_OUTCOME = re.compile(
    r"y(es)?|no?|true|false|x|hit|miss|(critical |crit )?(success|fail(ure|ed)?|hit|miss)|crit"
    r"|critical|fumble|pass(ed)?|win|won|los[est]|tie|high|low|odd|even"
)
_A_DIE = re.compile(
    r"^#\d+$|(?<![^\W_])(\d?d(\d{1,3}|f|%)|(?<!the )(die|dice)|red|orange|yellow|green|blue"
    r"|purple|pink|black|white|gr[ae]y|brown|gold|silver|ivory|clear|metal)(?![^\W_]| ?[-+] ?\d)"
    r"|^\d?d\d+ ?[-+] ?\d+$"
)


class Role(Enum):
    """Each value is the pattern of the headings that mean it."""

    NATURAL = r"(nat|natural|raw|unmodified|base)( (rolls?|die|d\d+|result|value))?"
    ROLL = r"((die|dice) )?(rolls?|rolled|results?|values?|outcomes?|score|flips?|toss|wurf)"
    FACE = r"(die )?(faces?|side|pips|number rolled|augenzahl)"
    COUNT = (
        r"(observed |actual |roll )?(counts?|freq|frequency|tally|tallies|occurrences|anzahl)"
        r"|observed|times( rolled| seen)?|(number|no) of (rolls|times)|how many|qty|quantity"
    )
    DIE = (
        r"die|dice|sides|colou?r|which (die|dice)( .*)?"
        r"|(die|dice) ?(type|name|size|id|colou?r|set|used|no|nr|number|#|label|kind|sides)"
        r"|(type|kind|size|name|colou?r) of (die|dice)|(num|n|number of) ?sides"
    )
    PLAYER = (
        r"(player|character|user)( ?name)?|name|who|roller|rolled by|speaker|pc|person|student"
        r"|author|sender|actor|spieler"
    )
    INDEX = (
        r"#|n|no|nr|num|number|idx|index|id|row|line|seq|order|unnamed 0|obs|observation"
        r"|(roll|throw|flip|toss) ?(#|no|nr|num|number|id|index)"
        r"|(trial|throw|attempt|session|night|day|week|month|year|round|turn|game|batch|episode)"
        r"( (#|no|number|id))?"
    )
    DATE = rf"((roll|session|game|start) )?({_DATES})( time| utc)?"
    DERIVED = (
        rf"((grand|sub|running|row|roll|dice) ?)?({_WORKINGS})( (value|rolls?|count|so far))?"
        r"|mod|modifier|modified|bonus|dc|ac|target|level|lvl|share|diff|difference|deviation"
        r"|squared?|cumulative|pct|.*%|notes?|comments?|both|all|combined|overall"
        r"|exp|o e( .*)?|(squared? )?error( .*)?|sse|chi( .*)?|damage|dmg|hp|xp|crit|success"
        r"|(num|number|no|n|#)( of)? dice( rolled)?|dice (count|pool)|pool|successes|difficulty"
        r"|point|stat|guess|predict(ed|ion)|theor(y|etical)( .*)?|ways|expected .*|rank|opposite"
        r"|nat(ural)? ?\d+ ?s"
        r"|min|max|highest|lowest|kept|hours?|minutes?|seconds?|age|kills|rating|probability"
        r"|(temp|temperature|humidity|height|weight|duration)( .*)?"
    )
    CONTEXT = (
        r"(type of |kind of )?(roll|check)( (type|kind|for))?|skill|action|ability|reason|purpose"
        r"|weather|weekday|mood|place|location|campaign|event|spell|weapon|description|context"
    )


@lru_cache(maxsize=1024)
def role_of(heading: str) -> Role | None:
    words = " ".join(re.findall(r"[^\W_]+|[#%]", plain(heading)))
    if words == "d %" or len(words) > 60:
        return None
    return next((role for role in Role if re.fullmatch(role.value, words)), None)


def is_total_row(cells: tuple[str, ...]) -> bool:
    """Whether the row sums up the others: its only words are like `Total`.

    A total that stands off to the side, past an empty cell, leaves the rolls beside it alone.
    """
    words = [cell for cell in cells if cell[:1].isalpha()]
    if not words or not all(map(_TOTAL.fullmatch, words)):
        return False
    before = cells[: cells.index(words[0])]
    return not any(before) or all(before)


def is_summary(label: str) -> bool:
    """Whether a row at the foot of a table with this label is a statistic."""
    return bool(_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label))


def is_numbered(heading: str) -> bool:
    """Whether it is like `Roll 3`: one of a series, which may all be of the same die."""
    return bool(_NUMBERED.fullmatch(heading))


def may_be_derived(heading: str) -> bool:
    """`Attack total` is worked out from rolls, but `Mean Green` is a die."""
    return bool(_PARTLY_DERIVED.search(plain(heading).replace("_", " ")))


def may_name_dice(heading: str) -> bool:
    return bool(_MAY_NAME_DICE.search(plain(heading).replace("_", " ")))


def is_outcome(label: str) -> bool:
    """Whether the word says how a roll turned out."""
    return bool(_OUTCOME.fullmatch(plain(label)))


def is_sitting(label: str) -> bool:
    """Whether the label says when rolls were made, and not with which die."""
    return is_occasion(label) or bool(_SITTING.match(label)) or role_of(label) is Role.ROLL


def is_occasion(label: str) -> bool:
    """Whether it is plainly a time of play, where `Set 2` or `Trial 2` could be another die."""
    return is_date(label) or bool(_OCCASION.fullmatch(plain(label)))


def face_counted(heading: str) -> str:
    """The `3` of `How many 3s?` or `count_3`. Any other heading is given back."""
    counted = _FACE_COUNTED.fullmatch(" ".join(re.findall(r"-?[^\W_]+|#", plain(heading[:80]))))
    return counted[1] or counted[2] if counted else heading


def series_numbers(header: tuple[str, ...]) -> tuple[str, ...]:
    """The header with `X1`, `X2` and so on as their numbers, which may be faces."""
    stems = [re.sub(r"\d+$", "", cell) if cell[-1:].isdecimal() else "" for cell in header]
    stem = max(stems, key=lambda own: bool(own) * stems.count(own), default="")
    first = header[stems.index(stem)] if stem else ""
    if stems.count(stem) < 4 or mentions_a_die(first) or is_numbered(first) or is_sitting(first):
        return header
    return tuple(
        cell.removeprefix(stem * (own == stem)) for cell, own in zip(header, stems, strict=True)
    )


def mentions_a_die(words: str) -> bool:
    return bool(_A_DIE.search(plain(words)))
