"""Strategies as data: what is done in each situation, and what each option there is worth."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Any

from flint import fmpq

from oddsmith.engine.linear import ZERO
from oddsmith.games.hidden.game import Situation, Strategy
from oddsmith.games.report.bluff_phrases import Clues, advice, clues_of, echo, instructions
from oddsmith.report.words import capital
from oddsmith.rules.forks import ME, RIVAL, Player, story


@dataclass(frozen=True)
class MixedDecision:
    """One situation. `p` is how often each option is taken, and `reach` the chance of getting here.

    `worths` are None where the other player's strategy never leads here.
    """

    by: Player
    seen: tuple[Any, ...]
    options: tuple[Any, ...]
    p: tuple[Fraction | float, ...]
    worths: tuple[Fraction | float | None, ...]
    never: tuple[Any, ...]
    reach: Fraction | float
    _clues: Clues = field(repr=False)
    _situation: Situation = field(repr=False, compare=False)

    @property
    def after(self) -> str:
        events = self._situation.memory.events
        return story(events, len(events))

    @property
    def reached(self) -> bool:
        return bool(self.reach)


class Strategies:
    """Each player's decisions, in every situation.

    `planned` are those that a player's own strategy can lead to. The rest can be far more, and
    `off_path` gives them when they are wanted.
    """

    def __init__(
        self,
        planned: Iterable[MixedDecision] = (),
        off_path: Callable[[], Iterable[MixedDecision]] = tuple,
    ) -> None:
        self.planned = tuple(planned)
        self._off_path = off_path

    @cached_property
    def _decisions(self) -> tuple[MixedDecision, ...]:
        return (*self.planned, *self._off_path())

    def __len__(self) -> int:
        return len(self._decisions)

    def __iter__(self) -> Iterator[MixedDecision]:
        return iter(self._decisions)

    def __str__(self) -> str:
        return "; ".join(self.words) or "there is nothing to choose"

    def __repr__(self) -> str:
        return f"<Strategies for {len(self):,} situations>"

    @property
    def words(self) -> list[str]:
        """Both strategies in a few lines, for the situations that come up."""
        return [*self._lines[ME], *(f"for the rival, {line}" for line in self._lines[RIVAL])]

    @cached_property
    def _lines(self) -> dict[Player, list[str]]:
        return {player: _in_words(met(self, player)) for player in Player}


def sentences(strategies: Strategies, player: Player) -> list[str]:
    """One player's strategy, with the earliest decisions first."""
    return [f"{capital(line)}." for line in strategies._lines[player]]


def met(strategies: Strategies, player: Player) -> list[MixedDecision]:
    """The player's decisions that come up."""
    return [each for each in strategies.planned if each.by is player and each.reached]


def _in_words(own: Sequence[MixedDecision]) -> list[str]:
    plain = [(d._clues, advice(d._situation.fork, d.p)) for d in own]
    echoes = [echo(d._situation.fork, d.p, d._clues) for d in own]
    echoed = [(clues, same or what) for (clues, what), same in zip(plain, echoes, strict=True)]
    if not any(echoes):
        return instructions(plain)
    return min(instructions(plain), instructions(echoed), key=len)


def decisions_of(
    strategy: Strategy,
    stated: Callable[[fmpq], Fraction | float],
    worths: Mapping[Situation, Sequence[fmpq]],
    reach: Mapping[Situation, fmpq],
    never: Mapping[Situation, Sequence[bool]],
) -> Iterator[MixedDecision]:
    """`stated` turns a figure into a float if it is not known exactly."""
    for situation, clues in clues_of(strategy).items():
        options, known = situation.options, worths.get(situation)
        yield MixedDecision(
            by=situation.player,
            seen=tuple(event.result for event in situation.memory.events),
            options=options,
            p=tuple(map(stated, strategy[situation])),
            worths=tuple(map(stated, known)) if known else (None,) * len(options),
            never=tuple(compress(options, never.get(situation, ()))),
            reach=stated(reach.get(situation, ZERO)),
            _clues=clues,
            _situation=situation,
        )
