"""A small neural network that corrects estimated chances, and how it is fitted.

    chances = softmax(log(estimates) + W2 [x; relu(W1 x)])

for features x, one position to a column. W2 starts at 0, so an unfitted network changes nothing.
It is fitted to target chances by cross-entropy, with Adam (Kingma and Ba).
"""

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]

_HIDDEN = 64
_BATCH = 256
_MEMORY, _SQUARES_MEMORY = 0.9, 0.999


class ChanceNetwork:
    def __init__(self, features: int, teams: int, luck: np.random.Generator) -> None:
        inner = luck.normal(0, features**-0.5, (_HIDDEN, features)).astype(np.float32)
        self._weights = [inner, np.zeros((teams, _HIDDEN), np.float32)]
        self._weights.append(np.zeros((teams, features), np.float32))
        self._means = [np.zeros_like(weights) for weights in self._weights]
        self._squares = [np.zeros_like(weights) for weights in self._weights]
        self._steps = 0

    def chances(self, features: Singles, logs: Singles) -> Singles:
        return self._forward(features, logs)[1]

    def fit(
        self,
        features: Singles,
        logs: Singles,
        targets: Singles,
        rate: float,
        luck: np.random.Generator,
    ) -> None:
        """One pass over the positions, in a random order, with the rate falling to nothing."""
        order = luck.permutation(features.shape[1])
        rows = np.concatenate([features, logs, targets]).T[order]
        for start in range(0, len(rows), _BATCH):
            x, log, target = np.split(rows[start : start + _BATCH].T, [len(features), -len(logs)])
            hidden, chances = self._forward(x, log)
            miss = chances - target
            inner = (self._weights[1].T @ miss) * (hidden > 0)
            self._descend(
                [inner @ x.T, miss @ hidden.T, miss @ x.T], rate * (1 - start / len(rows))
            )

    def _forward(self, features: Singles, logs: Singles) -> tuple[Singles, Singles]:
        inner, outer, direct = self._weights
        hidden = inner @ features
        np.maximum(hidden, 0, out=hidden)
        chances = np.exp((logs + outer @ hidden + direct @ features).clip(-60, 60))
        return hidden, chances / chances.sum(axis=0)

    def _descend(self, slopes: list[Singles], rate: float) -> None:
        self._steps += 1
        rate *= (1 - _SQUARES_MEMORY**self._steps) ** 0.5 / (1 - _MEMORY**self._steps)
        every = zip(self._weights, self._means, self._squares, slopes, strict=True)
        for weights, mean, square, slope in every:
            mean += (1 - _MEMORY) * (slope - mean)
            square += (1 - _SQUARES_MEMORY) * (slope * slope - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-6)
