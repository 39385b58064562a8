"""A solved game: both players' best strategies, checked, and what they mean for the design."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import inf, nextafter
from typing import Any

from flint import fmpq

from oddsmith.dice import Die
from oddsmith.engine.linear import to_fraction
from oddsmith.games.hidden.best_response import Playout, Response, best_response, play_out
from oddsmith.games.hidden.decisions import MixedDecision, Strategies, decisions_of
from oddsmith.games.hidden.game import Game, Situation, Strategy
from oddsmith.games.hidden.knowledge import Knowledge
from oddsmith.games.hidden.rationals import to_float
from oddsmith.games.hidden.sequence_form import sides_of
from oddsmith.games.hidden.verdict import Findings
from oddsmith.games.report.bluff_phrases import action
from oddsmith.rules.forks import ME, RIVAL, Fork, Player
from oddsmith.rules.states import Call


class Equilibrium:
    """Strategies that neither player can improve on. Each figure is worked out on first use."""

    def __init__(self, game: Game) -> None:
        from oddsmith.games.hidden.optimal import best_plans

        self.game = game
        self._plans = dict(zip(Player, best_plans(*sides_of(game)), strict=True))
        self.strategies = {
            player: plans.side.own.strategy(plans.chosen()) for player, plans in self._plans.items()
        }

    @property
    def exact(self) -> bool:
        return not self._gap

    @property
    def value(self) -> Fraction | float:
        return self._stated(self._playout.value)

    @property
    def error(self) -> float:
        """The true value lies between the two best responses."""
        if self._in_fractions:
            return 0
        furthest = max(
            abs(to_fraction(r.value) - Fraction(self.value)) for r in self.responses.values()
        )
        return nextafter(float(furthest), inf)

    @property
    def exploitability(self) -> Fraction | float:
        """The most that either player could gain by changing their strategy alone."""
        gain = max(abs(r.value - self._playout.value) for r in self.responses.values())
        return to_fraction(gain) if self.exact else to_float(gain)

    @property
    def tail(self) -> float:
        return to_float(self._playout.tail) or 0

    @cached_property
    def die(self) -> Die:
        """The result when both play these strategies."""
        return self._playout.die

    @cached_property
    def policy(self) -> Strategies:
        planned = (d for p in Player for d in self._decisions(p, self.strategies[p]))
        return Strategies(planned, self._off_path)

    @cached_property
    def findings(self) -> Findings:
        mine, theirs = (self._plans[player].automatic.exists for player in Player)
        return Findings(
            choosers=frozenset(player for player in Player if self.strategies[player]),
            automatic=mine,
            rival_automatic=theirs,
            rival_matters=self._rival_matters(),
        )

    @cached_property
    def never(self) -> dict[Player, tuple[str, ...]]:
        return {player: self._never_anywhere(player) for player in Player}

    @property
    def options(self) -> int:
        """The size of the linear programme."""
        return sum(plans.side.own.count - 1 for plans in self._plans.values())

    def _stated(self, figure: fmpq) -> Fraction | float:
        return to_fraction(figure) if self._in_fractions else to_float(figure)

    def _rival_matters(self) -> bool:
        """Whether there is any situation in which RIVAL's options differ in worth."""
        noise = 0 if self.exact else 2 * self._gap + self._plans[ME].side.scale / 10**6
        worths = self.responses[RIVAL].worths.values()
        return any(max(options) - min(options) > noise for options in worths)

    def _off_path(self) -> Iterator[MixedDecision]:
        """After a slip of one's own: the best response, or any option if the other has slipped."""
        for player, plans in self._plans.items():
            best = self.responses[player].strategy
            strategy = {
                situation: best.get(situation) or [fmpq(1, len(options))] * len(options)
                for situation, options in plans.side.own.offered.items()
                if situation not in self.strategies[player]
            }
            yield from self._decisions(player, strategy)

    def _decisions(self, player: Player, strategy: Strategy) -> Iterator[MixedDecision]:
        worths, reach = self.responses[player].worths, self._playout.reach
        return decisions_of(strategy, self._stated, worths, reach, self._never)

    @cached_property
    def _never(self) -> dict[Situation, list[bool]]:
        """For each option of each situation that some best strategy meets: is it never taken?"""
        never = {}
        for plans in self._plans.values():
            unused = plans.unused()
            for situation, options in plans.side.own.offered.items():
                if not unused[plans.side.own.parent[situation]]:
                    never[situation] = unused[options.start : options.stop]
        return never

    def _never_anywhere(self, player: Player) -> tuple[str, ...]:
        """The options that no best strategy takes, wherever they are offered."""
        wasted: dict[tuple[Fork, int], bool] = {}
        for situation, flags in self._never.items():
            if situation.player is player:
                for branch, never in enumerate(flags):
                    key = situation.fork, branch
                    wasted[key] = never and wasted.get(key, True)
        verdicts = [(action(fork, fork.options[k]), never) for (fork, k), never in wasted.items()]
        taken = {option for option, never in verdicts if not never}
        return tuple(dict.fromkeys(option for option, _ in verdicts if option not in taken))

    @cached_property
    def _playout(self) -> Playout:
        return play_out(self.game, self.strategies[ME], self.strategies[RIVAL])

    @cached_property
    def responses(self) -> dict[Player, Response]:
        return {p: best_response(self.game, p, self.strategies[p.other]) for p in Player}

    @cached_property
    def _in_fractions(self) -> bool:
        return self.exact and not self.tail

    @property
    def _gap(self) -> fmpq:
        return abs(self.responses[ME].value - self.responses[RIVAL].value)


def equilibrium(call: Call, root: Any, *, minimize: bool = False) -> Equilibrium:
    """Solve the tree of one call."""
    return Equilibrium(Knowledge(call, root, minimize=minimize).game)
