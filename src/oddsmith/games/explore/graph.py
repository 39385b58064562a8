"""The one graph: every state that a rule can reach, as a board for the solvers."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from oddsmith.engine.components import towards
from oddsmith.engine.model import END, Board, Ints, Mask
from oddsmith.errors import OddsmithError
from oddsmith.games.explore.explored import Explored
from oddsmith.games.explore.layout import lay_out
from oddsmith.games.explore.runaway import Rewrite
from oddsmith.games.explore.search import MisledError, Search
from oddsmith.rules.forks import ME, RIVAL, Event, story
from oddsmith.rules.states import Call


class Graph(Explored):
    """The states of a game, the tree of each, and the board that they make together."""

    def __init__(self, start: Call, minimize: bool) -> None:
        super().__init__(start)
        self.minimize = minimize

    @property
    def board(self) -> Board:
        return self._laid_out[0]

    @property
    def roots(self) -> Ints:
        """The first node of each state, and then the number of nodes."""
        return self._laid_out[1]

    def state_at(self, node: int) -> int:
        return int(self.states_at(np.array(node)))

    def states_at(self, nodes: Ints) -> Ints:
        return np.searchsorted(self.roots, nodes, side="right") - 1

    def mistake_in_loop(self, problem: str, node: int, edges: Mask) -> OddsmithError:
        """The error for a problem with a loop through a node, with one way round by these edges."""
        board, state = self.board, self.state_at(node)
        near = np.flatnonzero(edges)
        ways = zip(
            near.tolist(), *(x[near].tolist() for x in (board.source, board.target)), strict=True
        )
        homeward = towards({node: END}, ways)
        lap = [
            edge for edge in board.edges(node) if edges[edge] and board.target[edge] in homeward
        ][:1]
        while lap and board.target[lap[-1]] != node:
            lap.append(homeward[board.target[lap[-1]]])
        turn = next(
            (at for at, edge in enumerate(lap) if board.source[edge] == self.roots[state]), 0
        )
        lap, error = lap[turn:] + lap[:turn], self.mistake(problem, state)
        events = story(event for edge in lap for event in self._event(edge))
        return OddsmithError(f"{error} One way round the loop: {events}.") if events else error

    def _event(self, edge: int) -> list[Event]:
        """What happens along an edge: nothing, in a state that has no fork."""
        node = self.board.source[edge]
        state = self.state_at(node)
        forks = [fork for fork in self.shape(state) if fork]
        branch = edge - self.board.first[node]
        return [Event(forks[node - self.roots[state]], branch)] if forks else []

    @cached_property
    def _laid_out(self) -> tuple[Board, Ints]:
        arrays = (self.shape_of, self._first_end, self._end_states, self._end_payoffs)
        shape_of, first_end, states, payoffs = map(np.asarray, arrays)
        low = ME if self.minimize else RIVAL
        return lay_out(self.shapes, shape_of, first_end, states, payoffs, self.payoffs, low)


def explore_game(
    start: Call,
    rewrite: Rewrite | None = None,
    minimize: bool = False,
    is_solved_otherwise: Callable[[Graph, bool], bool] = lambda *_: False,
) -> Graph:
    """Every state that the call can reach. `rewrite` may change each state's tree on the way.

    If the game looks large, `is_solved_otherwise` may end the search. It is given the graph so
    far, and whether the game would otherwise be refused.
    """

    def explored(in_batches: bool) -> Graph:
        graph = Graph(start, minimize)
        Search(graph, rewrite, in_batches).run(partial(is_solved_otherwise, graph))
        return graph

    try:
        return explored(in_batches=rewrite is None)
    except MisledError:
        return explored(in_batches=False)
