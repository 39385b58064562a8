"""The dialects, as data: how each tool spells things, and the few habits in which they differ.

Roll20 follows its Dice Reference, Foundry its Dice Modifiers article and `Die` API, and Avrae
its `d20` package. A dialect lists what its tool has; the rest is borrowed from ours, with a note.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from oddsmith.errors import quoted, unknown
from oddsmith.notation.modifiers import (
    Clamp,
    Condition,
    Counting,
    Explode,
    Keep,
    Reroll,
    Unique,
    Which,
)
from oddsmith.notation.tree import ListedDie


class Mark(NamedTuple):
    """Colours some dice in a tool's chat, which does not change what they come to."""

    which: Which


class Sort:
    """Shows the dice in order, which does not change it either."""


class Margin(NamedTuple):
    """How far the total is past a target. The parser turns it into a subtraction."""

    which: Which


class Matches(NamedTuple):
    """Sets of dice that show the same face. Unless they are `counted`, this only colours them."""

    counted: bool
    size: int = 2
    which: Which = Which()


# A spelling stands for a modifier with its defaults. A count or condition in the text replaces
# `which`, and must be there when `which` is empty.
Spelt = Keep | Reroll | Explode | Clamp | Unique | Counting | Mark | Sort | Margin | Matches
Ending = Margin | Matches  # these give one number, so no modifier can follow


class Dialect(NamedTuple):
    title: str
    modifiers: Mapping[str, Spelt]
    dice: Mapping[str, ListedDie | int]  # what can follow the d, besides a number
    operators: Mapping[str, str]
    functions: tuple[str, ...]
    groups: str  # the brackets that hold a list of rolls
    marks: str = "(?!)"  # a pattern for the commands and brackets of the tool's own chat
    signs: Mapping[str, str] = {}  # comparisons that do not mean what they show
    joins: tuple[type, ...] = ()  # two of these in a row have one condition: r1r2 is "1 or 2"
    listed_faces: bool = False  # d[2,3,3]
    ranges: bool = True  # 3 <= 2d6 <= 8 is "between", and not one comparison after another
    pools_dice: bool = True  # {2d4+d8} is three dice, not one total
    bare_count: bool = False  # 5d10>7 counts dice
    caps: bool = False  # x2=6 explodes at most twice
    rolling_first: bool = False  # rerolls and explosions come first, wherever they are written
    rounds_counts: bool = False  # (5/2)d6 is 3d6, and 2d(7/2) is 2d4
    whole_total: bool = False  # a fraction in the total is cut off
    free_comments: bool = False  # any words after the roll are a comment
    stops_early: bool = False  # so are a modifier after a space, the d6 of (d4)d6, and a lone =
    advantage: tuple[str, ...] = ()  # words after the roll that double a leading d20
    questions: Literal["any", "touching", "none"] = "any"  # comparisons that the tool has
    clamps_last: bool = False  # min and max change what a die adds, not the face that others see
    keeps_some: bool = False  # kh0 is kh1
    of_groups: tuple[str, ...] | None = None  # the only modifiers that a group takes


_HIGHEST, _LOWEST, _GIVEN = Which(highest=1), Which(lowest=1), Which()
_TOP, _BOTTOM = Which((Condition("=", "highest"),)), Which((Condition("=", "lowest"),))

_KEEPS: dict[str, Spelt] = {"kh": Keep(_HIGHEST), "kl": Keep(_LOWEST)}
_KEEPS_AND_DROPS: dict[str, Spelt] = {
    **_KEEPS,
    "k": Keep(_HIGHEST),
    "dh": Keep(_HIGHEST, drop=True),
    "dl": Keep(_LOWEST, drop=True),
    "d": Keep(_LOWEST, drop=True),
}
_ARITHMETIC = {"+": "+", "-": "-", "*": "*", "/": "/"}
_ROUNDING = ("floor", "ceil", "round", "abs")
_FATE = ListedDie("Fate die", "Fate dice", {-1: 1, 0: 1, 1: 1})
_COIN = ListedDie("coin (0 or 1)", "coins (0 or 1)", {0: 1, 1: 1})
_TENS = ListedDie("tens die (0 to 90)", "tens dice (0 to 90)", dict.fromkeys(range(0, 100, 10), 1))
_OWN_FUNCTIONS = ("count", "highest", "lowest", "largest_set", "longest_straight", "wins", "repeat")

ROLL20 = Dialect(
    "Roll20",
    {
        **_KEEPS_AND_DROPS,
        "r": Reroll(_BOTTOM),
        "ro": Reroll(_BOTTOM, once=True),
        "!": Explode(_TOP),
        "!!": Explode(_TOP, compound=True),
        "!p": Explode(_TOP, penetrate=True),
        "f": Counting(_GIVEN, "deduct"),
        **dict.fromkeys(["cs", "cf"], Mark(_TOP)),
        **dict.fromkeys(["s", "sa", "sd"], Sort()),
        "m": Matches(counted=False),
        "mt": Matches(counted=True),
    },
    dice={"%": 100, "f": _FATE},
    operators={**_ARITHMETIC, "%": "signed %", "**": "**"},
    functions=_ROUNDING,
    groups="{",
    marks=r"^\s*/(?:r|roll|gr|gmroll)(?![a-z])|\[\[(?!\s*/)",
    questions="touching",
    signs={"<": "<=", ">": ">="},
    joins=(Reroll, Explode),
    bare_count=True,
    rolling_first=True,
    rounds_counts=True,
    free_comments=True,
)

FOUNDRY = Dialect(
    "Foundry",
    {
        **_KEEPS_AND_DROPS,
        "r": Reroll(_BOTTOM, once=True),
        "rr": Reroll(_BOTTOM),
        "x": Explode(_TOP),
        "xo": Explode(_TOP, once=True),
        "min": Clamp("low"),
        "max": Clamp("high"),
        "cs": Counting(_TOP, "count"),
        "cf": Counting(_BOTTOM, "count", of_failures=True),
        "even": Counting(Which((Condition("parity", 0),)), "count"),
        "odd": Counting(Which((Condition("parity", 1),)), "count"),
        "df": Counting(_GIVEN, "deduct"),
        "sf": Counting(_GIVEN, "negate"),
        "ms": Margin(_GIVEN),
    },
    dice={"%": 100, "f": _FATE, "c": _COIN},
    operators={**_ARITHMETIC, "%": "signed %"},
    functions=(*_ROUNDING, "trunc", "min", "max"),
    groups="{",
    marks=r"(?:^|\[\[)\s*/(?:r|roll|[gbsp]m?r|(?:gm|b|blind|self|public)roll)(?![a-z])|\[\[",
    questions="none",
    clamps_last=True,
    keeps_some=True,
    of_groups=(*_KEEPS_AND_DROPS, "cs", "cf"),
    pools_dice=False,
    caps=True,
)

AVRAE = Dialect(
    "Avrae",
    {
        **_KEEPS,
        "k": Keep(_GIVEN),
        "p": Keep(_GIVEN, drop=True),
        "ph": Keep(_HIGHEST, drop=True),
        "pl": Keep(_LOWEST, drop=True),
        "ro": Reroll(_GIVEN, once=True),
        "roh": Reroll(_HIGHEST, once=True),
        "rol": Reroll(_LOWEST, once=True),
        "rr": Reroll(_GIVEN),
        "e": Explode(_GIVEN),
        "ra": Explode(_GIVEN, once=True, most=1),
        "mi": Clamp("low"),
        "ma": Clamp("high"),
    },
    dice={"%": _TENS},
    operators={**_ARITHMETIC, "//": "//", "%": "%"},
    functions=(),
    groups="(",
    joins=(Keep, Reroll, Explode),
    marks=r"^\s*!(?:r|roll)(?![a-z])",
    stops_early=True,
    advantage=("adv", "dis"),
    ranges=False,
    whole_total=True,
    free_comments=True,
)

# Every spelling of the others; where two clash, the later one here is ours. Roll20's m is left
# out, so that a slip for mi or ma is not passed over.
OURS = Dialect(
    "Oddsmith",
    {
        **AVRAE.modifiers,
        **{spelling: spelt for spelling, spelt in ROLL20.modifiers.items() if spelling != "m"},
        **FOUNDRY.modifiers,
        "e": Explode(_TOP),
        "ra": Explode(_TOP, once=True, most=1),
        "u": Unique(),
        "!!p": Explode(_TOP, compound=True, penetrate=True),
    },
    dice=FOUNDRY.dice,
    operators={**AVRAE.operators, "**": "**", "^": "**"},
    functions=(*FOUNDRY.functions, *_OWN_FUNCTIONS),
    groups="{(",
    listed_faces=True,
    advantage=("adv", "dis", "advantage", "disadvantage"),
)
# The tools disagree about the rest, so a dialect that lacks one of those cannot borrow it.
BORROWABLE = {s: spelt for s, spelt in OURS.modifiers.items() if s not in ("r", "k", "cs", "cf")}

DIALECTS = {"oddsmith": OURS, "roll20": ROLL20, "foundry": FOUNDRY, "avrae": AVRAE}


def first_spelling(letters: str, dialect: Dialect) -> str:
    """The longest spelling that leaves the rest of a run of letters readable: `!pl` is `!`."""
    own = dialect.modifiers
    if letters in own:
        return letters
    readable = {len(letters)}
    spelling = ""
    for start in reversed(range(len(letters))):
        options = (letters[start : start + size] for size in (4, 3, 2, 1))
        known = (option for option in options if option in own or option in BORROWABLE)
        spelling = next((option for option in known if start + len(option) in readable), "")
        if spelling:
            readable.add(start)
    return spelling


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return OURS
    name = name if isinstance(name, str) else quoted(name)
    if dialect := DIALECTS.get(name.strip().lower()):
        return dialect
    raise unknown("dialect", name, DIALECTS, option="dialect")
