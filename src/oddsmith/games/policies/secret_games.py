"""Policies in a game with hidden information."""

from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsmith.engine.linear import to_fraction
from oddsmith.games.distribution import Distribution
from oddsmith.games.hidden.best_response import best_response, play_out
from oddsmith.games.hidden.decisions import Strategies, decisions_of
from oddsmith.games.hidden.game import End, Game, Luck, Situation, Strategy
from oddsmith.games.hidden.knowledge import Knowledge
from oddsmith.games.hidden.rationals import to_float
from oddsmith.games.hidden.solved import Equilibrium
from oddsmith.games.policies.built_in import GivenPolicy, Mix, Moment
from oddsmith.games.policies.meetings import Meeting, MeetingScore, Spot
from oddsmith.games.policies.seats import Seats
from oddsmith.rules.forks import ME, RIVAL
from oddsmith.rules.states import Call


class SecretGame:
    """One tree, explored once, in which any policies can meet."""

    def __init__(self, call: Call, root: Any, minimize: bool) -> None:
        self._call = call
        self._knowledge = Knowledge(call, root, minimize=minimize)
        self._game = self._knowledge.game

    def meet(self, seats: Seats) -> Meeting:
        return self._meet(self._game, seats)

    def meet_equilibrium(self, policy: GivenPolicy) -> Meeting:
        """Against a rival who keeps to their equilibrium, and does not adapt to the policy."""
        steady = self._game.given(self._equilibrium.strategies[RIVAL])
        return self._meet(steady, Seats(policy))

    @cached_property
    def _equilibrium(self) -> Equilibrium:
        return Equilibrium(self._game)

    def _meet(self, game: Game, seats: Seats) -> Meeting:
        fixed, free, paths = self._ask(game, seats)
        left = game.given(fixed) if fixed else game
        choosers = {situation.player for situation in free}
        if len(choosers) == 2:
            solved = self._equilibrium if left is self._game else Equilibrium(left)
            chosen: Strategy = {**solved.strategies[ME], **solved.strategies[RIVAL]}
            error = solved.error
        else:
            chosen = best_response(left, ME if ME in choosers else RIVAL, {}).strategy
            error = 0
        playout = play_out(left, chosen, {})
        stated = to_float if error or playout.tail else to_fraction

        def best(spot: Spot) -> Mix:
            situation, branches = self._knowledge.situation(spot.events, spot.fork)
            return Mix.of(dict(zip(branches, map(to_fraction, chosen[situation]), strict=True)))

        def listed() -> Distribution:
            return Distribution(playout.die, exact=isinstance(value, Fraction))

        def reply() -> Strategies:
            met = {s: chosen[s] for s in free if s.player is RIVAL and s in playout.reach}
            worths = best_response(left, RIVAL, chosen).worths
            return Strategies(decisions_of(met, stated, worths, playout.reach, {}))

        forks = [*dict.fromkeys(s.fork for s in [*fixed, *free] if s.player is RIVAL)]
        value = stated(playout.value)
        tail = to_float(playout.tail) or 0
        return Meeting(
            MeetingScore(value, error, tail, paths, forks), best, None, None, listed, reply
        )

    def _ask(self, game: Game, seats: Seats) -> tuple[Strategy, list[Situation], int]:
        """The choices that the policies fix, those that they leave free, and the paths left."""
        mixes: dict[Situation, Mix | None] = {}
        paths, waiting = 0, [game.root]
        while waiting:
            node = waiting.pop()
            if isinstance(node, End):
                paths += 1
            elif isinstance(node, Luck):
                waiting += reversed(node.children)
            else:
                situation = node.situation
                if situation not in mixes:
                    moment = Moment(self._call, situation.fork, situation.memory.events)
                    mixes[situation] = seats[situation.player].mix(moment)
                mix = mixes[situation]
                waiting += reversed(
                    [node.children[b] for b in mix.branches] if mix else node.children
                )
        fixed = {s: mix.chances(len(s.options)) for s, mix in mixes.items() if mix}
        return fixed, [situation for situation, mix in mixes.items() if not mix], paths
