"""Play that is not the best: policies that the user gives, and games played by sampling."""

from oddsmith.games.policies.built_in import Given
from oddsmith.games.policies.given import play
from oddsmith.games.policies.simulation import Simulation
from oddsmith.games.policies.trial import Trial

__all__ = ["Given", "Simulation", "Trial", "play"]
