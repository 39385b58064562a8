"""Picks the way to work out a meeting of two policies in one game."""

from oddsmith.games.policies.meetings import Meeting, Players
from oddsmith.games.policies.open_games import meet_openly
from oddsmith.games.policies.secret_games import SecretGame
from oddsmith.rules.replay import replaying
from oddsmith.rules.states import Call
from oddsmith.rules.trees import grow


class Arena:
    def __init__(self, call: Call, minimize: bool) -> None:
        self._call, self._minimize = call, minimize
        with replaying() as replay:
            trace = replay.trace(*call, cut=True)
        self.secret = SecretGame(call, grow(trace), minimize) if replay.hidden else None

    def meet(self, players: Players) -> Meeting:
        if self.secret:
            return self.secret.meet(players)
        return meet_openly(self._call, players, self._minimize)
