"""From `--policy`, `--rival`, `--simulate` and `--seed` to an answer."""

from typing import Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.games.policies.built_in import BEST, Given, Policy, named_policy
from oddsmith.games.policies.functions import Function
from oddsmith.games.policies.simulation import Simulation, simulation
from oddsmith.games.policies.trial import Trial, trial
from oddsmith.report.figures import as_whole
from oddsmith.rules.forks import ME, RIVAL, option_text
from oddsmith.rules.loading import load, split_reference
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.states import Call


def play(
    call: Call,
    *,
    name: str,
    minimize: bool = False,
    policy: Given | None = None,
    rival: Given | None = None,
    simulate: int | str | None = None,
    seed: int | str | None = None,
) -> Trial | Simulation:
    """Work out or sample a game with these policies. A player who has none plays their best."""
    if simulate is None and seed is not None:
        raise OddsmithError("--seed is for sampling. Add --simulate N, or leave --seed out.")
    with replaying() as replay:
        players = {ME: _read(policy, "--policy", replay), RIVAL: _read(rival, "--rival", replay)}
        if simulate is None:
            return trial(call, players, name=name, minimize=minimize)
        plays = as_whole(simulate, "--simulate", 2)
        start = None if seed is None else as_whole(seed, "--seed", 0)
        return simulation(call, players, plays, start, name=name, minimize=minimize)


def _read(given: Any, flag: str, replay: Replay) -> Policy:
    if given is None:
        return BEST
    if isinstance(given, str) and split_reference(given)[0].endswith(".py"):
        return Function(load(given, "policy"), replay)
    if callable(given):
        return Function(given, replay)
    if isinstance(given, str | int | tuple):
        return named_policy(option_text(given), flag)
    raise OddsmithError(f"{flag} takes an option's name, or a function, not {quoted(given)}.")
