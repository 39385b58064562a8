"""One play in which each player does the best for their own figure, and what every figure averages.

Where all serve one figure, or two figures with a fixed sum, the game is zero-sum and its solver
finds the play. Otherwise backward induction proposes one. Policy iteration then values that play
properly and mends any choice that is not best, until none is left: a subgame-perfect equilibrium.
With loops that may never happen, and the play with the least regret is kept.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from random import Random

import numpy as np

from oddsmith.engine.bounds import network_of
from oddsmith.engine.components import lasting, parts_of
from oddsmith.engine.fixed_point import policy_iteration
from oddsmith.engine.model import Board, Ints, Mask
from oddsmith.engine.play.averages import averages
from oddsmith.engine.play.chain import Play, play_of
from oddsmith.engine.players.induction import induce
from oddsmith.engine.players.regret import regret
from oddsmith.engine.players.ties import Aims, best_edges, stakes, telling_ties
from oddsmith.engine.solve import solve_board
from oddsmith.engine.valuation import Valuation
from oddsmith.limits import EQUILIBRIUM_EDGES

_STRICT, _LOOSE = 0.01, 10.0  # floats near the edge of a tie may fall on either side
_SEARCHED_AGAIN, _OTHER_STARTS = 300, 6  # edges, and random plays
_OVERHEAD = 10_000  # what trying one play costs, in edges, however small the board


@dataclass(frozen=True)
class JointPlay:
    """`ties` has the least and most that a figure averages, if breaking ties otherwise moves it."""

    played: Mask
    figures: dict[Hashable, Valuation]
    regrets: dict[Hashable, float]  # by player
    is_even: bool  # whether every tie could be split evenly
    ties: dict[Hashable, tuple[float, float]]
    indifferent: dict[Hashable, tuple[Hashable, ...]]  # for each of those figures: whose ties
    other: dict[Hashable, float]  # the figures of a different equilibrium, if one turned up

    @property
    def regret(self) -> float:
        return max(self.regrets.values(), default=0.0)


def equilibrium(
    board: Board, aims: Aims, names: Iterable[Hashable] = (), *, exact: bool = False
) -> JointPlay:
    """The board pays by `Payoff.figures`. `aims` must have each player with a real choice.

    The figures averaged are those that the board pays, those aimed at, and any other `names`.
    """
    search = _PlaySearch(board, aims, names, exact)
    found, is_even = search.zero_sum() or search.general()
    figures = {name: search.values(found, name) for name in search.boards}
    ties, indifferent = {}, {}
    if not any(0 in values.drift for values in figures.values()):
        for name, values in figures.items():
            nodes = telling_ties(found.play.played, values)
            if len(nodes) and (span := search.tie_span(name, values, nodes)):
                met = nodes[values.parts.reached[nodes]]
                ties[name], indifferent[name] = span, search.movers(met if len(met) else nodes)
    regrets = search.regrets(found)
    other = search.another(found) if is_even and not any(regrets.values()) else {}
    return JointPlay(found.play.played, figures, regrets, is_even, ties, indifferent, other)


def figure_names(board: Board) -> list[Hashable]:
    return [*dict.fromkeys(name for p in board.payoffs_on() for name in p.figures or ())]


@dataclass
class _Tried:
    """A play, and as much as has been worked out about it."""

    play: Play
    figures: dict[Hashable, Valuation]
    regrets: dict[Hashable, float] | None = None
    best: dict[float, Mask] = field(default_factory=dict)  # by leeway


class _PlaySearch:
    def __init__(self, board: Board, aims: Aims, names: Iterable[Hashable], exact: bool) -> None:
        self.board, self.exact, self.fractions = board, exact, True
        self.aims = {who: aims[who] for who in self.movers(np.flatnonzero(board.kind))}
        self.served = [*dict.fromkeys(aim.figure for aim in self.aims.values())]
        self.column = np.zeros(board.size, np.int32)  # by node: a place in `served`
        kind = board.kind.copy()
        for who, aim in self.aims.items():
            own = (board.mover == board.players.index(who)) & (board.kind != 0)
            self.column[own], kind[own] = self.served.index(aim.figure), aim.sign
        self.board = replace(board, kind=kind)
        names = [*names, *figure_names(board), *(aim.figure for aim in aims.values())]
        self.boards = {name: self.board.worth_of(name) for name in dict.fromkeys(names)}
        self.parts = parts_of(board.first, board.target)
        self.is_zero_sum = False
        self._tried: list[_Tried] = []
        self._random = Random(0)

    def movers(self, nodes: Ints) -> tuple[Hashable, ...]:
        mover = self.board.mover
        places = [] if mover is None else np.flatnonzero(np.bincount(mover[nodes])).tolist()
        return tuple(self.board.players[place] for place in places)

    def values(self, tried: _Tried, name: Hashable) -> Valuation:
        if name not in tried.figures:
            found = averages(self.boards[name], tried.play, self.exact, self.fractions)
            tried.figures[name] = found
            self.fractions &= found.in_fractions
        return tried.figures[name]

    def regrets(self, tried: _Tried) -> dict[Hashable, float]:
        if tried.regrets is None:
            board, played = self.board, tried.play.played
            tried.regrets = {
                who: regret(board, played, who, *aim, self.values(tried, aim.figure).floats)
                for who, aim in self.aims.items()
            }
        return tried.regrets

    def zero_sum(self) -> tuple[_Tried, bool] | None:
        if not self.served:
            return self._try(np.ones(len(self.board.target), bool)), True
        if len(self.served) > 1 and not self._has_fixed_sum():
            return None
        self.is_zero_sum = True
        kind = np.where(self.column, -self.board.kind, self.board.kind)
        board = replace(self.boards[self.served[0]], kind=kind)
        solved = solve_board(board, exact=self.exact, parts=self.parts)
        self.fractions = solved.in_fractions
        if 0 in solved.drift:
            return self._try(solved.played), True
        even = self._try(best_edges(board, np.zeros_like(self.column), [solved]))
        if not solved.stalling:
            even.figures[self.served[0]] = self._as_solved(solved, even.play)
        elif any(self.regrets(even).values()) or 0 in self.values(even, self.served[0]).drift:
            return self._try(
                solved.played
            ), False  # the level options included going round for ever
        return even, True

    def _as_solved(self, solved: Valuation, play: Play) -> Valuation:
        """The solver's own values, whose bound is on the value of the game, not just the play."""
        board = self.boards[self.served[0]]
        return replace(solved, board=board, split=play.paying(board.payoffs))

    def _has_fixed_sum(self) -> bool:
        board = self.board
        if len(self.served) != 2:
            return False
        sums = {
            (p.scale, sum((p.figures or {}).get(name, 0) for name in self.served))
            for p in board.payoffs_on()
        }
        ends = {total for scale, total in sums if not scale}
        if len(ends) > 1 or any(pair != (1, 0) for pair in sums if pair[0]):
            return False
        return ends == {0} or not lasting(board, self.parts.inside(board)).any()

    def general(self) -> tuple[_Tried, bool]:
        played = induce([self.boards[name] for name in self.served], self.column, self.parts).played
        most = max(3, EQUILIBRIUM_EDGES.value // (len(played) + _OVERHEAD))
        for improve, rounds, key in (
            (self._evened, 3 + most // 8, np.ndarray.tobytes),
            (partial(self._mended, False), 1 + most // 8, np.ndarray.tobytes),
            (partial(self._mended, True), most // 2, None),
        ):
            played, last, stable = policy_iteration(
                played, self._note, improve, key=key, most=rounds
            )
            if stable and not any(self.regrets(last).values()):
                return last, self._evened(played, last) is None
            if stable:
                break
        return min(self._tried, key=lambda tried: max(self.regrets(tried).values())), True

    def another(self, found: _Tried) -> dict[Hashable, float]:
        """Loops can hold several equilibria, so a small game is solved from other starts too."""
        board = self.board
        if self.is_zero_sum or not self.served or len(board.target) > _SEARCHED_AGAIN:
            return {}
        if not self.parts.inside(board).any():
            return {}
        improve = partial(self._mended, True)
        for _ in range(_OTHER_STARTS):
            picks = np.array([self._random.choice(board.edges(node)) for node in range(board.size)])
            played, last, _stable = policy_iteration(
                board.played(picks), self._note, improve, most=12
            )
            if self._evened(played, last) is None and not any(self.regrets(last).values()):
                ours, theirs = (
                    {name: float(self.values(tried, name).floats[0]) for name in self.served}
                    for tried in (found, last)
                )
                if not np.allclose([*ours.values()], [*theirs.values()], rtol=1e-6, atol=1e-9):
                    return theirs
        return {}

    def _try(self, played: Mask) -> _Tried:
        return _Tried(play_of(self.board, played), {})

    def _note(self, played: Mask) -> _Tried:
        for tried in self._tried:
            if np.array_equal(tried.play.played, played):
                return tried
        self._tried.append(self._try(played))
        return self._tried[-1]

    def _best(self, tried: _Tried, leeway: float = 1.0) -> Mask:
        served = [self.values(tried, name) for name in self.served]
        leeway = 1.0 if all(values.in_fractions for values in served) else leeway
        if leeway not in tried.best:
            tried.best[leeway] = best_edges(self.board, self.column, served, leeway)
        return tried.best[leeway]

    def _evened(self, played: Mask, tried: _Tried) -> Mask | None:
        """Every choice split evenly among its best options."""
        wrong = (played & ~self._best(tried, _LOOSE)) | (self._best(tried, _STRICT) & ~played)
        return self._best(tried) if wrong.any() else None

    def _mended(self, one_at_a_time: bool, played: Mask, tried: _Tried) -> Mask | None:
        """Only choices that take a worse option are changed, those nearest to the end first."""
        board, label = self.board, self.parts.label
        nodes = np.unique(board.source[played & ~self._best(tried, _LOOSE)])
        if not len(nodes):
            return None
        best = self._best(tried)
        if not one_at_a_time:
            return np.where(np.isin(board.source, nodes), best, played)
        node = self._random.choice(nodes[label[nodes] == label[nodes].min()].tolist())
        mended: Mask = played & (board.source != node)
        mended[self._random.choice([edge for edge in board.edges(node) if best[edge]])] = True
        return mended

    def tie_span(
        self, name: Hashable, values: Valuation, nodes: Ints
    ) -> tuple[float, float] | None:
        """What the figure averages if every tie goes against it, and if every tie goes its way."""
        even = float(values.floats[0])
        ends = [even, *(self._leaning(name, values, nodes, lean) for lean in (-1, 1))]
        is_moved = max(ends) - min(ends) > 1e-9 * (stakes(values.board) + abs(even))
        return (min(ends), max(ends)) if is_moved else None

    @np.errstate(all="ignore")
    def _leaning(self, name: Hashable, values: Valuation, nodes: Ints, lean: int) -> float:
        if name in self.served and not self.is_zero_sum:
            # The other players see it coming, so even a tie that never arises can matter.
            boards = [self.boards[served] for served in self.served]
            induced = induce(boards, self.column, self.parts, self.served.index(name), lean)
            if induced.settled:
                return float(induced.start[self.served.index(name)])
        if not values.parts.reached[nodes].any():
            return float(values.floats[0])
        board = values.board.keeping(values.played)
        network = network_of(replace(board, kind=lean * np.abs(board.kind)), values.parts)
        value = float(network.settle()[0])
        return value if abs(value) < 1e7 * (stakes(board) + abs(values.floats[0])) else lean * inf
