"""What any way of working out a race finds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from oddsmith.abilities.model.turn import Landing
from oddsmith.engine.model import Floats
from oddsmith.report.progress import progress

# Rounds are followed until the chance that the race is still going is below this.
LEFT_OVER = 1e-12


@dataclass(frozen=True)
class WinChances:
    """`wins[first, team]` is a team's chance when the seat `first` begins and the order is kept.

    Each is within its `errors`: a bound, or for `races` that were sampled, half a 95% interval.
    """

    wins: Floats
    errors: Floats
    races: int = 0


@dataclass
class Story:
    """How the race goes when the first seat begins. `races` is 0 unless it was sampled.

    `upset` is the chance that the first team to reach halfway loses. `landings` counts, for each
    seat, how often its moves end in each way in an average race.
    """

    rounds: float = 0.0
    length: dict[int, float] = field(default_factory=dict)
    upset: float | None = None
    landings: list[dict[Landing, float]] = field(default_factory=list)
    races: int = 0

    def follow(self, still_racing: Iterable[float]) -> None:
        """Find the length, from the chance that nobody has won after 1, 2, 3... rounds."""
        going = [1.0]
        with progress("Rounds followed") as reached:
            for chance in takewhile(lambda chance: chance >= LEFT_OVER, still_racing):
                going.append(chance)
                reached(len(going))
        ends = enumerate((before - after for before, after in pairwise([*going, 0.0])), start=1)
        self.rounds = sum(going)
        self.length = {rounds: chance for rounds, chance in ends if chance >= LEFT_OVER}
