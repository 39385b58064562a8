"""Picks the way to work out a meeting of policies in one game."""

from functools import cached_property

from oddsmith.errors import OddsmithError
from oddsmith.games.explore.graph import Graph, explore_game
from oddsmith.games.policies.meetings import Meeting
from oddsmith.games.policies.open_games import TooManyStates, meet_on_board, meet_openly
from oddsmith.games.policies.seats import Seats
from oddsmith.games.scoring import check_secrets, no_figures
from oddsmith.games.view import View
from oddsmith.rules.replay import replaying
from oddsmith.rules.states import Call
from oddsmith.rules.trees import grow

_FEW_PATHS = 30_000  # a game that the policies leave this small is not worth exploring whole


class Arena:
    def __init__(self, call: Call, name: str, view: View) -> None:
        self._call, self._name, self._view = call, name, view
        self._is_large = False
        self._refusal: OddsmithError | None = None  # of the whole game
        self.secret = None
        with replaying() as replay:
            trace = replay.trace(*call, cut=True)
        if replay.hidden:
            from oddsmith.games.policies.secret_games import SecretGame

            check_secrets(call, trace)
            if view.goal is not None:
                raise no_figures(name)
            self.secret = SecretGame(call, grow(trace), view.minimize)

    def meet(self, seats: Seats) -> Meeting:
        if self.secret:
            return self.secret.meet(seats)
        question = seats, self._name, self._view
        if not self._is_large:
            try:
                return meet_openly(self._call, *question, _FEW_PATHS)
            except TooManyStates:
                self._is_large = True
        # The whole game may be endless or faulty where the policies never go.
        if self._whole is not None and (met := meet_on_board(self._whole, *question)):
            return met
        if not seats.given and self._refusal:
            raise self._refusal
        return meet_openly(self._call, *question)

    @cached_property
    def _whole(self) -> Graph | None:
        try:
            graph = explore_game(self._call, minimize=self._view.minimize)
        except OddsmithError as error:
            self._refusal = error
            return None
        return None if graph.hidden or graph.unbounded else graph
