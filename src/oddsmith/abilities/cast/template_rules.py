"""The rules behind the spreadsheet templates, written as a user would write them."""

import linecache
from typing import Any, TypeVar

from oddsmith.abilities.cast.ability import Body, Move, spend
from oddsmith.abilities.cast.cells import Faces
from oddsmith.dice import Die
from oddsmith.rules import ME, RIVAL, choose, roll, seen_only_by, state

Rule = TypeVar("Rule", bound=Body)

_FILE = "the templates"
linecache.cache[_FILE] = (0, None, linecache.getlines(__file__), _FILE)


def _quotable(rule: Rule) -> Rule:
    """Policies name their variables after a rule's own lines, but skip Oddsmith's files."""
    rule.__code__ = rule.__code__.replace(co_filename=_FILE)
    return rule


@_quotable
def change_faces(move: Move, faces: Faces, to: int) -> int:
    rolled = move()
    return to if rolled in faces else rolled


@_quotable
def add_bonus(move: Move, bonus: int, faces: Faces) -> int:
    rolled = move()
    return rolled + bonus if rolled in faces else rolled


@_quotable
def pick_one(move: Move, rolls: int) -> Any:
    return _gather(move, frozenset(), rolls)


@state
@_quotable
def _gather(move: Move, seen: frozenset[int], rolls: int) -> Any:
    return _gather(move, seen | {move()}, rolls - 1) if rolls else choose(sorted(seen))


@_quotable
def reroll(move: Move, times: int, faces: Faces | None) -> Any:
    return _reroll(move, times, faces)


@state
@_quotable
def _reroll(move: Move, rerolls_left: int, faces: Faces | None) -> Any:
    rolled = move()
    if not rerolls_left:
        return rolled
    again = choose(["keep", "reroll"]) == "reroll" if faces is None else rolled in faces
    return _reroll(move, rerolls_left - 1, faces) if again else rolled


@state
@_quotable
def reroll_for_a_token(move: Move, times: int, faces: Faces | None) -> Any:
    rolled = move()
    if times and (faces is None or rolled in faces) and spend():
        return reroll_for_a_token(move, times - 1, faces)
    return rolled


@_quotable
def push_your_luck(move: Move, pushes: int, bust: int) -> Any:
    rolled = move()
    return _push(move, rolled, rolled, pushes, bust)


@state
@_quotable
def _push(move: Move, total: int, last: int, pushes_left: int, bust: int) -> Any:
    if not pushes_left or choose(["stop", "push"]) == "stop":
        return total
    rolled = move()
    return bust if rolled < last else _push(move, total + rolled, rolled, pushes_left - 1, bust)


@_quotable
def bluff(move: Move, claims: tuple[int, ...], times: int, bonus: int, caught: int) -> int:
    with seen_only_by(ME):
        rolled = move()
    claim = choose(claims)
    if choose(["accept", "challenge"], by=RIVAL) == "accept":
        return claim
    return times * rolled + bonus if claim == rolled else caught


@_quotable
def tokens(move: Move, times: int, bonus: int, when: str) -> int:
    boosted = when == "before" and spend()
    rolled = move()
    return times * rolled + bonus if boosted or (when == "after" and spend()) else rolled


@_quotable
def own_dice(move: Move, dice: Die) -> int:
    """A row of dice notation, which takes the place of the roll beneath it."""
    spaces: int = roll(dice)
    return spaces
