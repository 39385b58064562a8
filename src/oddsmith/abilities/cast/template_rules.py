"""The rules behind the spreadsheet templates, written as a user would write them."""

from typing import Any

from oddsmith.abilities.cast.ability import Move, spend
from oddsmith.abilities.cast.cells import Faces
from oddsmith.abilities.cast.touches import shove, swap
from oddsmith.abilities.model.facts import furthest
from oddsmith.dice import Die
from oddsmith.rules import ME, RIVAL, choose, roll, seen_only_by, state
from oddsmith.rules.forks import holds_rules

Rivals = tuple[int, ...]

holds_rules(__file__)


def change_faces(move: Move, faces: Faces, to: int) -> int:
    rolled = move()
    return to if rolled in faces else rolled


def add_bonus(move: Move, bonus: int, faces: Faces) -> int:
    rolled = move()
    return rolled + bonus if rolled in faces else rolled


def pick_one(move: Move, rolls: int) -> Any:
    return _gather(move, frozenset(), rolls)


@state
def _gather(move: Move, seen: frozenset[int], rolls: int) -> Any:
    return _gather(move, seen | {move()}, rolls - 1) if rolls else choose(sorted(seen))


def reroll(move: Move, times: int, faces: Faces | None) -> Any:
    return _reroll(move, times, faces)


@state
def _reroll(move: Move, rerolls_left: int, faces: Faces | None) -> Any:
    rolled = move()
    if not rerolls_left:
        return rolled
    again = choose(["keep", "reroll"]) == "reroll" if faces is None else rolled in faces
    return _reroll(move, rerolls_left - 1, faces) if again else rolled


@state
def reroll_for_a_token(move: Move, times: int, faces: Faces | None) -> Any:
    rolled = move()
    if times and (faces is None or rolled in faces) and spend():
        return reroll_for_a_token(move, times - 1, faces)
    return rolled


def push_your_luck(move: Move, pushes: int, bust: int) -> Any:
    rolled = move()
    return _push(move, rolled, rolled, pushes, bust)


@state
def _push(move: Move, total: int, last: int, pushes_left: int, bust: int) -> Any:
    if not pushes_left or choose(["stop", "push"]) == "stop":
        return total
    rolled = move()
    return bust if rolled < last else _push(move, total + rolled, rolled, pushes_left - 1, bust)


def bluff(move: Move, claims: tuple[int, ...], times: int, bonus: int, caught: int) -> int:
    with seen_only_by(ME):
        rolled = move()
    claim = choose(claims)
    if choose(["accept", "challenge"], by=RIVAL) == "accept":
        return claim
    return times * rolled + bonus if claim == rolled else caught


def tokens(move: Move, times: int, bonus: int, when: str) -> int:
    boosted = when == "before" and spend()
    rolled = move()
    return times * rolled + bonus if boosted or (when == "after" and spend()) else rolled


def catch_up(move: Move, me: int, rivals: Rivals, bonus: int, behind: int) -> int:
    return move() + (bonus if furthest(rivals) - me >= behind else 0)


def push_rival(move: Move, rivals: Rivals, spaces: int, faces: Faces, who: str) -> int:
    rolled = move()
    if rolled in faces:
        _push_back(rivals, spaces, who)
    return rolled


def push_rival_for_a_token(move: Move, rivals: Rivals, spaces: int, faces: Faces, who: str) -> int:
    rolled = move()
    if rolled in faces and spend():
        _push_back(rivals, spaces, who)
    return rolled


def _push_back(rivals: Rivals, spaces: int, who: str) -> None:
    if who == "all":
        for rival in range(len(rivals)):
            shove(rival, -spaces)
    elif who == "choice":
        shove(_chosen_rival(rivals), -spaces)
    else:
        shove(rivals.index(max(rivals) if who == "leader" else min(rivals)), -spaces)


def swap_places(move: Move, rivals: Rivals, faces: Faces) -> int:
    rolled = move()
    if rolled in faces:
        options = ["stay", *_swaps(rivals)]
        if (option := choose(options)) != "stay":
            swap(options.index(option) - 1)
    return rolled


def swap_for_a_token(move: Move, rivals: Rivals, faces: Faces) -> int:
    rolled = move()
    if rolled in faces and spend():
        swap(_chosen_rival(rivals))
    return rolled


def _swaps(rivals: Rivals) -> list[str]:
    return (
        ["swap"] if len(rivals) == 1 else [f"swap with rival {n + 1}" for n in range(len(rivals))]
    )


def _chosen_rival(rivals: Rivals) -> int:
    options = [f"rival {n + 1}" for n in range(len(rivals))]
    return options.index(choose(options))


def own_dice(move: Move, dice: Die) -> int:
    """A row of dice notation, which takes the place of the roll beneath it."""
    spaces: int = roll(dice)
    return spaces
