"""Bellman's backup through one turn's graph, for a block of positions at once.

A turn is a graph of rolls and choices with no loops, and is the same at every position: only what
its ends are worth differs. A column is a position. One pass from the ends up gives

    v(roll) = sum of chance(child) * v(child),    v(choice) = v(the chooser's best child),

and one pass back down gives the chance of each end. An end that is worth NaN at some position is
barred there: so is any roll that could lead to it, and a chooser passes it over.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from oddsmith.engine.model import Floats

Places = NDArray[np.intp]
# For each layer of choices, the child taken at each of its nodes in each column.
Taken = dict[int, Places]
# The same where ties are split: each option's share, by node, option and column.
Shares = dict[int, Floats]

TIE = 1e-12  # options whose worths are this close are equally good

_SMALLEST = float(np.finfo(float).tiny)
_FEW_OPTIONS = 8  # NumPy's argmax is slow along a short axis


class Roll(NamedTuple):
    children: tuple[int, ...]
    weights: tuple[int, ...]
    note: object = None  # the caller's own mark on this place in the turn


class Pick(NamedTuple):
    children: tuple[int, ...]
    by: int


class Wish(NamedTuple):
    """The figure that a chooser makes large, or with a sign of -1 small.

    With a sign of 0, the chooser takes the first option that is not barred.
    """

    figure: int
    sign: int = 1


class _Rolls(NamedTuple):
    rows: slice
    chances: csr_array
    downwards: csc_array  # the same transposed, which is slow to do each time


class _Picks(NamedTuple):
    rows: slice
    children: Places
    by: int


class Backup:
    """Children come before their parents among the `nodes`, and the turn starts at the last.

    `ends` are the places of the nodes that are neither rolls nor choices, in the order in which
    their worths will be given.
    """

    def __init__(self, nodes: Sequence[object], ends: Sequence[int]) -> None:
        self.size, self.ends = len(nodes), len(ends)
        row = {node: place for place, node in enumerate(ends)}
        self._layers: list[_Rolls | _Picks] = []
        self.branches = 1
        for members in _layered(nodes):
            rows = slice(len(row), len(row) + len(members))
            self._layers.append(_layer(rows, list(members.values()), row))
            row.update(zip(members, range(rows.start, rows.stop), strict=True))
            self.branches += sum(len(node.children) for node in members.values())
        self.notes = {row[at]: n.note for at, n in enumerate(nodes) if type(n) is Roll and n.note}
        self.choosers = {layer.by for layer in self._layers if isinstance(layer, _Picks)}

    @property
    def rounding(self) -> float:
        """The most that floats can add to one pass, relative to the largest value in it."""
        sums = (np.diff(x.chances.indptr).max() for x in self._layers if isinstance(x, _Rolls))
        return float(np.finfo(float).eps * (2 + sum(sums)))

    def worth(self, ends: Floats, high: bool = True) -> Floats:
        """One figure in each column. Chooser 0 wants it `high` or low, and the rest the reverse."""
        values = self._table(ends)
        for layer in self._layers:
            if isinstance(layer, _Rolls):
                values[layer.rows] = layer.chances @ values[: layer.rows.start]
            else:
                best = np.fmax if (layer.by == 0) == high else np.fmin
                best.reduce(values[layer.children], 1, out=values[layer.rows])
        return values[-1]  # type: ignore[no-any-return]

    def best(self, ends: Floats, held: Taken | None = None) -> tuple[Floats, Taken]:
        """As `worth`, with the first best option of each choice. `held` fixes chooser 0's.

        Bar an end with -inf here.
        """
        values, taken = self._table(ends), {}
        for depth, layer in enumerate(self._layers):
            if isinstance(layer, _Rolls):
                values[layer.rows] = layer.chances @ values[: layer.rows.start]
            elif held and layer.by == 0:
                taken[depth] = held[depth]
                values[layer.rows] = np.take_along_axis(values, held[depth], axis=0)
            else:
                values[layer.rows], taken[depth] = _first_best(layer, values)
        return values[-1], taken

    def figures(self, ends: Floats, wishes: Mapping[int, Wish]) -> tuple[Floats, Shares]:
        """Several figures under one play, from `ends[end, figure, column]`. Ties are split."""
        values, shares = self._table(ends), {}
        flat = values.reshape(self.size, -1)
        for depth, layer in enumerate(self._layers):
            if isinstance(layer, _Rolls):
                flat[layer.rows] = layer.chances @ flat[: layer.rows.start]
            else:
                options = values[layer.children]
                share = shares[depth] = _shares(options, wishes[layer.by])
                np.copyto(options, 0, where=share[:, :, None] == 0)
                np.einsum("nofc,noc->nfc", options, share, out=values[layer.rows])
        return values[-1], shares

    def chances(self, play: Taken | Shares, columns: int) -> Floats:
        """The chance of each end, in each column, when choices are made this way."""
        return self.flow(play, columns)[: self.ends]

    def flow(self, play: Taken | Shares, columns: int) -> Floats:
        """The same for every node: the ends first, and `notes` names the rows that are marked."""
        flow = np.zeros((self.size, columns))
        flow[-1] = 1
        for depth, layer in reversed(list(enumerate(self._layers))):
            if isinstance(layer, _Rolls):
                flow[: layer.rows.start] += layer.downwards @ flow[layer.rows]
            elif (how := play[depth]).ndim == 2:
                cells: Places = how * columns + np.arange(columns)  # type: ignore[assignment]
                np.add.at(flow.reshape(-1), cells.ravel(), flow[layer.rows].flatten())
            else:
                parts = np.fmax(how, 0) * flow[layer.rows, None]
                for child, part in zip(
                    layer.children.flat, parts.reshape(-1, columns), strict=True
                ):
                    flow[child] += part
        return flow

    def played(self, ends: Floats) -> Floats:
        """The chance of each end, in each column, under `best`."""
        return self.chances(self.best(ends)[1], ends.shape[1])

    def _table(self, ends: Floats) -> Floats:
        values = np.empty((self.size, *ends.shape[1:]))
        values[: self.ends] = ends
        return values


def _first_best(layer: _Picks, values: Floats) -> tuple[Floats, Places]:
    """The best value at each node in each column, and the first child that gives it."""
    high = layer.by == 0
    if layer.children.shape[1] > _FEW_OPTIONS:
        places = (np.argmax if high else np.argmin)(values[layer.children], axis=1)
        taken = np.take_along_axis(layer.children, places, axis=1)
        return np.take_along_axis(values, taken, axis=0), taken
    first, *others = layer.children.T
    best, taken = values[first], first[:, None]
    for child in others:
        value = values[child]
        taken = np.where(value > best if high else value < best, child[:, None], taken)
        (np.maximum if high else np.minimum)(best, value, out=best)
    return best, taken


@np.errstate(invalid="ignore")  # where every option is barred, so is the choice
def _shares(options: Floats, wish: Wish) -> Floats:
    merit = options[:, :, wish.figure]
    if wish.sign > 0:
        is_best = merit >= np.fmax.reduce(merit, 1, keepdims=True) - TIE
    elif wish.sign < 0:
        is_best = merit <= np.fmin.reduce(merit, 1, keepdims=True) + TIE
    else:
        is_best = ~np.isnan(merit)
        is_best &= is_best.cumsum(axis=1) == 1
    shares: Floats = is_best.astype(float)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def _layered(nodes: Sequence[object]) -> list[dict[int, Roll | Pick]]:
    """Nodes that can be worked out together, by index, with children in earlier layers."""
    heights: list[int] = []
    layers: dict[tuple[int, int, int], dict[int, Roll | Pick]] = defaultdict(dict)
    for index, node in enumerate(nodes):
        if not isinstance(node, Roll | Pick):
            heights.append(0)
            continue
        heights.append(1 + max(heights[child] for child in node.children))
        shape = (len(node.children), node.by) if isinstance(node, Pick) else (0, 0)
        layers[heights[-1], *shape][index] = node
    return [layers[key] for key in sorted(layers)]


def _layer(rows: slice, nodes: list[Roll | Pick], row: dict[int, int]) -> _Rolls | _Picks:
    children = np.array([row[child] for node in nodes for child in node.children], dtype=np.intp)
    if isinstance(nodes[0], Pick):
        return _Picks(rows, children.reshape(len(nodes), -1), nodes[0].by)
    chances = [chance for node in nodes if isinstance(node, Roll) for chance in _chances(node)]
    starts = np.cumsum([0, *(len(node.children) for node in nodes)])
    matrix = csr_array((chances, children, starts), shape=(len(nodes), rows.start))
    return _Rolls(rows, matrix, matrix.T)


def _chances(roll: Roll) -> list[float]:
    # A chance rounded to 0 would turn a barred end's -inf into NaN.
    total = sum(roll.weights)
    return [max(weight / total, _SMALLEST) for weight in roll.weights]
