"""Expectimax through one turn's graph, for many positions on the track at once.

A column is a position. Given what each landing is worth there, one pass from the landings up
gives what the turn is worth, and one pass back down gives where best play lands.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from oddsmith.abilities.model.turn import Landing, Pick, Roll, Turn

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
# For each layer of choices, the child taken at each of its nodes in each column.
Policy = dict[int, Places]

_SMALLEST = float(np.finfo(float).tiny)
_FEW_OPTIONS = 8  # NumPy's argmax is slow along a short axis


class _Rolls(NamedTuple):
    rows: slice
    chances: csr_array
    downwards: csc_array  # the same transposed, which is slow to do each time


class _Picks(NamedTuple):
    rows: slice
    children: Places
    mine: bool


class Backup:
    """The player makes values large, and the rival small. A barred landing is worth -inf."""

    def __init__(self, turn: Turn) -> None:
        self.landings = turn.landings
        self.size = len(turn.nodes)
        self.branches = sum(len(n.children) for n in turn.nodes if not isinstance(n, Landing)) + 1
        place = {landing: row for row, landing in enumerate(self.landings)}
        row = {i: place[node] for i, node in enumerate(turn.nodes) if isinstance(node, Landing)}
        self._layers: list[_Rolls | _Picks] = []
        for members in _layered(turn):
            rows = slice(len(row), len(row) + len(members))
            self._layers.append(_layer(rows, list(members.values()), row))
            row.update(zip(members, range(rows.start, rows.stop), strict=True))

    @property
    def rounding(self) -> float:
        """The most that floats can add to one pass, relative to the largest value in it."""
        sums = (np.diff(x.chances.indptr).max() for x in self._layers if isinstance(x, _Rolls))
        return float(np.finfo(float).eps * (2 + sum(sums)))

    def worth(self, landed: Floats) -> Floats:
        """What the turn is worth in each column, when both sides choose well."""
        values = self._table(landed)
        for layer in self._layers:
            if isinstance(layer, _Rolls):
                values[layer.rows] = layer.chances @ values[: layer.rows.start]
            else:
                (np.max if layer.mine else np.min)(values[layer.children], 1, values[layer.rows])
        return values[-1]  # type: ignore[no-any-return]

    def best(self, landed: Floats, held: Policy | None = None) -> tuple[Floats, Policy]:
        """As `worth`, with the choices made. The player's own are kept from `held`, if given."""
        values, policy = self._table(landed), {}
        for depth, layer in enumerate(self._layers):
            if isinstance(layer, _Rolls):
                values[layer.rows] = layer.chances @ values[: layer.rows.start]
                continue
            if held and layer.mine:
                policy[depth] = held[depth]
                values[layer.rows] = np.take_along_axis(values, held[depth], axis=0)
            else:
                values[layer.rows], policy[depth] = _picked(layer, values)
        return values[-1], policy

    def chances(self, policy: Policy, columns: int) -> Floats:
        """The chance of each landing, in each column, under the policy."""
        flow = np.zeros((self.size, columns))
        flow[-1] = 1
        for depth, layer in reversed(list(enumerate(self._layers))):
            if isinstance(layer, _Rolls):
                flow[: layer.rows.start] += layer.downwards @ flow[layer.rows]
            else:
                cells = policy[depth] * columns + np.arange(columns)
                np.add.at(flow.reshape(-1), cells.ravel(), flow[layer.rows].flatten())
        return flow[: len(self.landings)]

    def played(self, landed: Floats) -> Floats:
        """The chance of each landing, in each column, when both sides choose well."""
        return self.chances(self.best(landed)[1], landed.shape[1])

    def _table(self, landed: Floats) -> Floats:
        values = np.empty((self.size, landed.shape[1]))
        values[: len(landed)] = landed
        return values


def _picked(layer: _Picks, values: Floats) -> tuple[Floats, Places]:
    """The best value at each node in each column, and the first child that gives it."""
    if layer.children.shape[1] > _FEW_OPTIONS:
        places = (np.argmax if layer.mine else np.argmin)(values[layer.children], axis=1)
        taken = np.take_along_axis(layer.children, places, axis=1)
        return np.take_along_axis(values, taken, axis=0), taken
    first, *others = layer.children.T
    best, taken = values[first], first[:, None]
    for child in others:
        value = values[child]
        taken = np.where(value > best if layer.mine else value < best, child[:, None], taken)
        (np.maximum if layer.mine else np.minimum)(best, value, out=best)
    return best, taken


def _layered(turn: Turn) -> list[dict[int, Roll | Pick]]:
    """Nodes that can be worked out together, by index, with children in earlier layers."""
    heights: list[int] = []
    layers: dict[tuple[int, int, bool], dict[int, Roll | Pick]] = defaultdict(dict)
    for index, node in enumerate(turn.nodes):
        if isinstance(node, Landing):
            heights.append(0)
            continue
        heights.append(1 + max(heights[child] for child in node.children))
        shape = (len(node.children), node.mine) if isinstance(node, Pick) else (0, False)
        layers[heights[-1], *shape][index] = node
    return [layers[key] for key in sorted(layers)]


def _layer(rows: slice, nodes: list[Roll | Pick], row: dict[int, int]) -> _Rolls | _Picks:
    children = np.array([row[child] for node in nodes for child in node.children], dtype=np.intp)
    if isinstance(nodes[0], Pick):
        return _Picks(rows, children.reshape(len(nodes), -1), nodes[0].mine)
    chances = [chance for node in nodes if isinstance(node, Roll) for chance in _chances(node)]
    starts = np.cumsum([0, *(len(node.children) for node in nodes)])
    matrix = csr_array((chances, children, starts), shape=(len(nodes), rows.start))
    return _Rolls(rows, matrix, matrix.T)


def _chances(roll: Roll) -> list[float]:
    # A chance rounded to 0 would turn a barred landing's -inf into NaN.
    total = sum(roll.weights)
    return [max(weight / total, _SMALLEST) for weight in roll.weights]
