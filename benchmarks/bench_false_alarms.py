"""How often `audit` accuses an honest game, for many short histories and for a few long ones."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Measure
from oddsmith import Stream, audit
from oddsmith.sheets.source import Source

LOGS = 400
# Each design, the players in a log, and the draws that each makes.
SHAPES = [
    (spec, players, draws)
    for spec in ("dice:50%", "prd:25%", "deck:hits=5,misses=15", "bag:I,O,T,S,Z,J,L")
    for players, draws in ((400, 5), (2, 1000))
]


def measures() -> Iterator[Measure]:
    for spec, players, draws in SHAPES:
        alarms = sum(
            audit(log, spec).verdict != "consistent" for log in honest_logs(spec, players, draws)
        )
        name = f"False alarms, {spec}, {players} x {draws}"
        yield Measure(name, 100 * alarms / LOGS, "%", at_most=5, detail=f"{alarms} of {LOGS} logs")


def honest_logs(spec: str, players: int, draws: int) -> Iterator[Source]:
    batch = Stream.batch(spec, LOGS * players, seed=2)
    results = np.array([batch.draw() for _ in range(draws)]).T.reshape(LOGS, players, draws)
    for histories in results.tolist():
        rows = (
            f"p{player},{attempt},{result}\n"
            for player, history in enumerate(histories)
            for attempt, result in enumerate(history, 1)
        )
        yield Source("log.csv", ("player,attempt,result\n" + "".join(rows)).encode())
