"""Tries a large game in stages. A game whose whole graph would fit is left to be stored whole."""

from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.games.explore.census import census
from oddsmith.games.explore.graph import Graph
from oddsmith.games.explore.size_limits import too_large
from oddsmith.games.stages.carried import guesses
from oddsmith.games.stages.solution import StagedSolution, solved_in_stages, too_large_for
from oddsmith.games.stages.turns import FaultyTurnError, TooManyTurnsError, Turns
from oddsmith.games.stages.windows import check, window
from oddsmith.games.view import View
from oddsmith.limits import MOVES, STATES
from oddsmith.rules.batches.store import UnfitError
from oddsmith.rules.replay import replaying
from oddsmith.rules.watchdog import Stuck

_CENSUS_SECONDS = 0.5
_LIKELY_TURN, _LARGEST_TURN = 80_000, 2_000_000  # moves


def in_stages(
    name: str, view: View, graph: Graph, tried: set[Any], is_refused: bool
) -> StagedSolution | None:
    """`graph` is what has been explored so far. `tried` is kept from one attempt to the next."""
    # A game that seemed to fit gets another try if it turns out not to.
    most_moves = _LARGEST_TURN if is_refused else _LIKELY_TURN
    for carried in [guess for guess in guesses(graph.start) if (guess, is_refused) not in tried]:
        tried.add((carried, is_refused))
        try:
            return _with_carried(name, view, graph, carried, most_moves)
        except OddsmithError:
            raise
        except (Exception, Stuck):  # as with a batch, the search will meet any fault of the rule's
            continue
    return None


def _with_carried(
    name: str, view: View, graph: Graph, carried: frozenset[str], most_moves: int
) -> StagedSolution | None:
    with replaying() as replay:
        _explore(turns := Turns(graph.start, carried, graph.minimize, replay, most_moves), graph)
        if not _is_over(max(turns.states, len(graph)), max(turns.moves, graph.moves)):
            return None
        if view.long_run:
            raise too_large_for("long_run")
        turns.solve()
        check(turns)
        return solved_in_stages(name, turns, view)


def _is_over(states: int, moves: int) -> bool:
    return states > STATES.value or moves > MOVES.value


def _explore(turns: Turns, graph: Graph) -> None:
    try:
        turns.explore()
    except TooManyTurnsError as error:
        raise too_large(error.args[0], graph, census(graph, _CENSUS_SECONDS, 0)) from None
    except FaultyTurnError as error:
        window(turns, error.args[0])  # which meets the mistake, and puts it into words
        raise UnfitError from None
