"""What a rule can do: roll, chance, draw, choose and keep secrets.

These run millions of times in a large game, so `roll` and `choose` retrace the
commonest steps themselves, and leave the rest to the replay in progress.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from oddsmith.errors import OddsmithError, quoted
from oddsmith.rules.draws import Several
from oddsmith.rules.forks import ME, Player
from oddsmith.rules.states import outside_error, running

if TYPE_CHECKING:
    from fractions import Fraction

    from oddsmith.dice import Die, Pool

Option = TypeVar("Option")
Source = TypeVar("Source")


def roll(die: "Die | Pool | str") -> Any:
    """An outcome of a die or of notation such as `"2d6"`. For a pool, a sorted tuple."""
    if (replay := running.get()) is None:
        raise outside_error("roll()")
    if (depth := replay.depth) < len(replay.picks) and (fork := replay.forks[depth]).source is die:
        replay.depth = depth + 1
        return fork.answers[replay.picks[depth]]
    return replay.luck("roll", die)


def chance(p: "float | Fraction | str") -> bool:
    """True with chance `p`: a number from 0 to 1, or text such as `"25%"` or `"1/3"`."""
    if (replay := running.get()) is None:
        raise outside_error("chance()")
    happened: bool = replay.luck("chance", p)
    return happened


def draw(deck: Source, count: int | None = None) -> tuple[Any, Source]:
    """A card, and the deck without it: `card, rest = draw(deck)`.

    With a count, a hand as a sorted tuple: `hand, rest = draw(deck, 5)`. A randomizer is drawn in
    the same way: `hit, luck = draw(luck)`.
    """
    if (replay := running.get()) is None:
        raise outside_error("draw()")
    drawn: tuple[Any, Source] = replay.luck("draw", deck if count is None else Several(deck, count))
    return drawn


def choose(options: Iterable[Option], by: Hashable = ME) -> Option:
    """The option that is best for the player: `ME` wants a high result and `RIVAL` a low one.

    A player named by a number or by text wants the figure of that name to be high.
    """
    if (replay := running.get()) is None:
        raise outside_error("choose()")
    if (depth := replay.depth) < len(replay.picks) and type(options) is list:
        fork = replay.forks[depth]
        if fork.by is by and fork.source == options:
            replay.depth = depth + 1
            return options[fork.answers[replay.picks[depth]]]  # type: ignore[no-any-return]
    chosen: Option = replay.choice("choose", options, by)
    return chosen


def choose_as(verb: str, options: Iterable[Option], by: Player = ME) -> Option:
    """As `choose`, for a function built on it, whose name tags the fork."""
    if (replay := running.get()) is None:
        raise outside_error(f"{verb}()")
    chosen: Option = replay.choice(verb, options, by)
    return chosen


@contextmanager
def seen_only_by(player: Player) -> Iterator[None]:
    """The other player does not learn the rolls, draws and choices made inside this block."""
    if (replay := running.get()) is None:
        raise outside_error("seen_only_by()")
    if not isinstance(player, Player):
        raise OddsmithError(
            f"seen_only_by() takes ME or RIVAL, not {quoted(player)}. Secrets can be solved only"
            " between those two sides: with more players, keep everything in view."
        )
    before = replay.hidden_from
    replay.hidden_from = before | {player.other}
    try:
        yield
    finally:
        replay.hidden_from = before
