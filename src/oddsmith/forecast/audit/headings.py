"""What the heading of a log's column says that it holds."""

import re

# The usual headings for each role, the surest first. A stream is something, other than a player,
# that may keep luck of its own.
_USUAL = {
    "player": "player user account uid steam distinct profile client install device"
    " character char hero unit attacker who name",
    "game": "game match run playthrough",
    "stream": "session match game run playthrough mission battle fight encounter banner gacha pool"
    " deck weapon skill ability character hero unit attacker stream",
    "attempt": "attempt try draw pull seq sequence wish shot attack roll"
    " n index number no step turn",
    "time": "time timestamp ts datetime date when created t",
    "result": "result outcome hit crit critical success proc won win drop item tier rarity rank"
    " stars star ⭐ ★ quality grade piece card reward prize loot value",
    "card": "roll natural face die d",
    "rarity": "rarity rank stars star ⭐ ★ quality grade",
    "featured": "featured rateup limited pickup",
    "event": "event action",
    "rate": "rate chance shown probability odds accuracy",
    "target": "target needed need ac armorclass armourclass dc",
}
# Words that can stand beside a usual heading and leave its meaning alone.
_AROUND = "id uuid guid is was did number num no nr index idx name count utc type"
_AROUND_ROLE = {
    "player": "pseudo",
    "time": "at event client server ms",
    "result": "dropped",
    "card": "drawn",
    "rate": "hit crit to shown displayed display pct percent",
    "target": "target enemy roll",
}
_UNITS = {"pct", "percent", "chance", "hit", "value"}


def rank_of(heading: str, role: str) -> int | None:
    """How well a heading suits a role: 0 is the surest, and None is not at all."""
    usual, words = _USUAL.get(role, "").split(), _words(heading)
    around = f"{_AROUND} {_AROUND_ROLE.get(role, '')}".split()
    core = "".join(word for word in words if word not in around)
    return min(
        (usual.index(form) for form in (folded(heading), core) if form in usual), default=None
    )


def names_input(heading: str, name: str) -> bool:
    """`shown`, `Shown %` and `shown_chance` all head the input `shown`."""
    wanted, words = set(_words(name)), set(_words(heading))
    return folded(heading) == folded(name) or bool(wanted and wanted <= words <= wanted | _UNITS)


def is_known(heading: str) -> bool:
    return any(rank_of(heading, role) is not None for role in _USUAL)


def folded(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold() or ("no" if heading == "#" else heading)


def _words(heading: str) -> list[str]:
    """`player` and `id`, from `PlayerID` or `player_id`."""
    return [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)]
