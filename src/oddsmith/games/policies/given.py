"""From the policies given, and any request to simulate, to an answer."""

from typing import Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.games.policies.functions import defaults_of
from oddsmith.games.policies.seats import loaded, policies_given, seats_for
from oddsmith.games.policies.simulation import simulation
from oddsmith.games.policies.trial import trial
from oddsmith.games.view import View
from oddsmith.report.figures import as_whole
from oddsmith.report.result import Result
from oddsmith.rules.loops import with_loops
from oddsmith.rules.replay import replaying
from oddsmith.rules.states import Call


def play(
    start: Call,
    name: str,
    view: View,
    *,
    policy: Any = None,
    rival: Any = None,
    simulate: int | str | None = None,
    seed: int | str | None = None,
) -> Result:
    """Work out or sample a game with these policies. A player who has none plays their best."""
    if simulate is None and seed is not None:
        problem = (
            f"{Option('seed')} is for sampling. Add {Option('simulate', 10_000)}, or leave it out."
        )
        raise OddsmithError(problem, option="seed")
    plays = None if simulate is None else as_whole(simulate, str(Option("simulate")), 2)
    first = None if seed is None else as_whole(seed, str(Option("seed")), 0)
    policies, rival = policies_given(policy), loaded(rival)

    def answer(call: Call) -> Result:
        with replaying() as replay:
            seats = seats_for(policies, rival, replay)
            if plays is None:
                return trial(call, seats, name, view)
            return simulation(call, seats, plays, first, name, view)

    functions = filter(callable, [*policies.values(), rival])
    return with_loops(answer, start, [name for each in functions for name in defaults_of(each)])
