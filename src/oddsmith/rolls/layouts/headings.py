"""What the words over a column, or at the start of a row, say that it holds."""

import re
from enum import Enum
from functools import lru_cache

from oddsmith.rolls.cells import is_date, plain

TOTAL_WORDS = ("total", "sum", "average", "avg", "mean", "gesamt")

_TOTAL = re.compile(rf"(grand |sub)?({'|'.join(TOTAL_WORDS)})(s|me)?( rolls)?:?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(n|all|count|rolls|min(imum)?|max(imum)?|median|mode|variance|sd|st(d|andard)?[. ]*dev\w*"
    r"|expected|sse|limit|df|chi.*|χ.*|p([- ]?value)?|(number|no\.?|#) of .*|nat(ural)? ?\d+s):?",
    re.IGNORECASE,
)
_SITTING = re.compile(r"(session|night|day|week|round|game|set|batch|page|row)\b", re.IGNORECASE)
_A_DIE = re.compile(
    r"(?<![^\W_])(\d?d(\d{1,3}|f|%)|(?<!the )(die|dice)|red|orange|yellow|green|blue|purple|pink"
    r"|black|white|gr[ae]y|brown|gold|silver|ivory|clear|metal)(?![^\W_]| ?[-+] ?\d)"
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
    DIE = r"die|dice|sides|colou?r|which (die|dice)|(die|dice) (type|name|size|id|colou?r|set|used)"
    PLAYER = r"(player|character|user)( name)?|name|who|roller|rolled by|speaker|pc"
    INDEX = (
        r"#|n|no|nr|num|number|idx|index|id|row|line|seq|order|unnamed 0"
        r"|(roll|throw|flip) (#|no|nr|num|number|id)"
        r"|(trial|throw|attempt|session|night|day|week|month|year|round|turn|game|batch)"
        r"( (#|no|number|id))?"
    )
    DATE = r"(\w+ )?(date|time|timestamp|datetime|datum|when)( \w+)?"
    DERIVED = (
        r"(\w+ )?(total|totals|sum|average|avg|mean|gesamt|summe|expected|percent|percentage)( .*)?"
        r"|mod|modifier|modified|bonus|dc|ac|target|level|share|diff|difference|deviation"
        r"|squared?|cumulative|pct|.*%|notes?|comments?|both|all|combined|overall"
        r"|exp|o e( .*)?|(squared? )?error( .*)?|sse|chi( .*)?|damage|dmg|hp|xp|crit|success"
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
    if not words or not all(_TOTAL.fullmatch(word) for word in words):
        return False
    before = cells[: cells.index(words[0])]
    return not any(before) or all(before)


def is_summary(label: str) -> bool:
    """Whether a row at the foot of a table with this label is a statistic."""
    return bool(_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label))


def is_sitting(label: str) -> bool:
    """Whether the label says when rolls were made, and not with which die."""
    return is_date(label) or bool(_SITTING.match(label)) or role_of(label) is Role.ROLL


def mentions_a_die(words: str) -> bool:
    return bool(_A_DIE.search(plain(words)))
