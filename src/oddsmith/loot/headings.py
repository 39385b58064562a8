"""What a column's heading says that it holds."""

import re

from oddsmith.loot.cells import folded, is_dice, read_share
from oddsmith.sheets.splitting import Row

FIGURES = ("weight", "chance", "faces")

# The words that give a column its role. An earlier role wins.
_ROLE_WORDS = {
    "ignored": "total expected notes note comment comments description",
    "cumulative": "cumulative cumul cum",
    "enabled": "enabled active",
    "disabled": "disabled",
    "condition": "condition conditions requires subtable",
    "weight": "weight weights weighting tickets frequency",
    "chance": "chance chances probability prob percent percentage pct % rate odds likelihood",
    "least": "min minimum from low",
    "most": "max maximum to high",
    "rolls": "rolls picks draws",
    "amount": "quantity qty amount copies",
    "faces": "roll range die dice",
    "rarity": "rarity tier grade quality stars star",
    "table": "table pool parent monster enemy boss mob chest container source",
    "count": "count number",
    "item": "item items name drop drops loot reward rewards prize card cards result entry outcome",
}
_ROLES = {role: set(words.split()) for role, words in _ROLE_WORDS.items()}
_ANYWHERE = ("ignored", "cumulative", "enabled", "disabled", "condition")  # among any words
_OF_DROPPING = {"drop", "loot", "spawn", "pull"}
_FILLERS = {"id", "of", "num", "dropped", "treasure", "rating", "base"}
_FAMILIAR = _OF_DROPPING.union(_FILLERS, *_ROLES.values())
_ONE_IN = re.compile(r"\b(?:1|one) ?(?:in\b|/ ?[a-z]\b)")
_RUNNING = re.compile(r"running (?:total|sum)|roll (?:under|up to|<=?|≤)|\bthreshold$")
_OUT_OF = re.compile(r"(?:\bper|\bout of|/) ?(10[0,]*0)\b")


def role_of(heading: str) -> str:
    """Empty for a heading such as `Price`, `Item level` or `Max stack`."""
    if is_dice(heading):
        return "faces"
    if _ONE_IN.search(folded(heading)):
        return "chance"
    words = words_of(heading)
    if _RUNNING.search(folded(heading)):
        return "cumulative"
    if "pool" in words and words & {"size", "count", "items"}:
        return "count"
    role = next((role for role, known in _ROLES.items() if words & known), "")
    if role in ("weight", "chance"):  # "Hard mode chance" is one all the same
        return f"rarity {role}" if words & _ROLES["rarity"] else role
    return role if role in _ANYWHERE or words <= _FAMILIAR else ""


def fitness(heading: str) -> int:
    """How surely it heads the chance of a drop: `Drop rate`, then `Weight`, then `Weight (kg)`."""
    words = words_of(heading)
    return bool(words & _OF_DROPPING) + (words <= _FAMILIAR or is_dice(heading))


def in_full(cell: str, heading: str) -> str:
    """The `128` under `Rate (1 in X)` is `1/128`, and under `Rate per 1000` it is `128/1000`."""
    if not cell[:1].isdigit() or any(sign in cell for sign in ("/", "%", ":", "in")):
        return cell
    if _ONE_IN.search(folded(heading)):
        return f"1/{cell}"
    whole = _OUT_OF.search(folded(heading))
    return f"{cell}/{whole[1]}" if whole else cell


def is_header(row: Row) -> bool:
    cells = [folded(cell) for cell in row.filled]
    if any((cell[:1].isdigit() or read_share(cell)) and not _heads_figures(cell) for cell in cells):
        return False
    if len(cells) < 2:
        return folded(row.text) in ("item", "items", "name", "item name")
    roles = {role_of(cell) for cell in row.filled if len(cell.split()) <= 4} - {"", "ignored"}
    is_bare = any(cell in _ROLES[role] for cell in cells for role in FIGURES)
    has_rate = any(role_of(cell) == "chance" and fitness(cell) == 2 for cell in row.filled)
    return (
        len(roles) >= 2 or is_bare or has_rate or cells[0] in ("item", "name") or is_dice(cells[0])
    )


def is_total(cell: str) -> bool:
    """`Total`, `Grand total:` or `Sum of weights`, but not `Total Eclipse`."""
    words = words_of(cell) - {"grand"}
    sums = {"total", "totals", "subtotal", "sum"}
    return bool(words & sums) and words - sums <= {"of", *_ROLES["weight"], *_ROLES["chance"]}


def _heads_figures(heading: str) -> bool:
    """A heading that starts like a number: `2d6` or `1 in X`."""
    return is_dice(heading) or bool(_ONE_IN.match(heading) and not read_share(heading))


def words_of(heading: str) -> set[str]:
    """`minCount` is two words, `d100` is a die, and `per kill` says nothing."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    words = re.findall(r"[^\W_]+|%", re.sub(r"\bper (?!cent)\w+", "", folded(spaced)))
    return {"die" if is_dice(word) else word for word in words}
