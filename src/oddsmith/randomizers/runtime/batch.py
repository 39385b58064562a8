"""Many players' streams drawn together, with the same results as drawing each alone.

A kernel makes one attempt at one draw for every player. It takes their keys, the counter, their
state and their settings, and fills in their outcomes. Where a random number has to be thrown away
it leaves the state alone and marks `again`. It returns how many it marked.
"""

import os
from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
from numbers import Integral
from threading import Lock
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import BATCH_WORDS
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.draw_inputs import HALF, Dial
from oddsmith.randomizers.exports.translation import can_translate, roots_of
from oddsmith.randomizers.forms import check_inputs
from oddsmith.randomizers.items import is_number, item_name
from oddsmith.randomizers.mechanism import Blueprint
from oddsmith.randomizers.runtime.arguments import (
    as_64_bits,
    named_inputs,
    refuse_in_rule,
    stream_key,
)
from oddsmith.randomizers.runtime.saves import Position
from oddsmith.randomizers.threefry import ATTEMPT, MASK, halves, is_even_handed, number, player_key
from oddsmith.report.figures import as_whole

Single = TypeVar("Single")
Array = NDArray[Any]
Kernel = Callable[..., int]

# Up to this many draws in all, plain Python is done before Numba would have compiled anything.
COMPILE_AFTER = 300_000
_KEYS_AT_ONCE = 2**15


class Batch(Generic[Single]):
    """What `Stream.batch` gives. `batch[i]` is a copy of one player's `Stream`, as it is now."""

    def __init__(
        self,
        randomizer: Randomizer,
        players: int | Iterable[int],
        seed: int | None,
        name: str,
        stream_at: Callable[[Position], Single],
    ) -> None:
        self._randomizer, self._stream_at = randomizer, stream_at
        self._blueprint = randomizer._workings.blueprint
        words = len(self._blueprint.greatest)
        self._keys = _keys(stream_key(randomizer, seed, name), _players(players, 2 + words))
        self._state = np.zeros((words, len(self)), np.uint32)
        self._draws, self._lock = 0, Lock()
        items = randomizer.items
        self._items = np.fromiter(items, np.int64 if all(map(is_number, items)) else object)
        if "start" in roots_of(self._blueprint):
            self._advance("start", np.zeros(1, np.int64))

    @property
    def draws(self) -> int:
        """How many draws each player has made."""
        return self._draws

    @property
    def nbytes(self) -> int:
        """The memory that all the players take."""
        return self._keys.nbytes + self._state.nbytes

    def draw(
        self, /, *, target: ArrayLike | None = None, rate: ArrayLike | None = None, **inputs: object
    ) -> Array:
        """Each player's next draw. An input is one value for everybody, or one for each."""
        refuse_in_rule()
        settings = self._settings(named_inputs(target, rate, inputs))
        with self._lock:
            self._draws += 1
            outcomes = self._advance("draw", settings)
        return self._items.take(outcomes) if len(self._items) else outcomes

    def __len__(self) -> int:
        return len(self._keys[0])

    def __getitem__(self, index: int) -> Single:
        if not isinstance(index, Integral) or not -len(self) <= index < len(self):
            raise _NoSuchPlayerError(
                f"Pick a player by position, from 0 to {len(self) - 1:,}, not {quoted(index)}."
            )
        with self._lock:
            key, state = self._keys[:, index].tolist(), self._state[:, index].tolist()
            return self._stream_at(
                Position(self._randomizer, tuple(key), self._draws, tuple(state))
            )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}  # a lock cannot be copied or pickled

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} streams of {self._randomizer.name}>"

    def _settings(self, given: dict[str, object]) -> Array:
        check_inputs(self._randomizer, given)
        if not given:
            return np.array(self._blueprint.usual or [0], np.int64)
        if dial := self._blueprint.dial:
            notches = _notches(dial, self._values(dial.name, given[dial.name]))
            return _each(dial.at, notches) if dial.solved else notches
        settings = np.zeros(1, np.int64)
        for one in self._blueprint.inputs:
            places = _each(one.place, self._values(one.name, given[one.name]))
            settings = settings * len(one.values) + places
        return settings

    def _values(self, name: str, given: object) -> Array:
        values = given if isinstance(given, np.ndarray) else np.array(given, object)
        if values.shape not in ((), (len(self),)):
            raise OddsmithError(f"Give one {name}, or one for each of {len(self):,} players.")
        return values.ravel()

    def _advance(self, method: str, settings: Array) -> Array:
        kernel: Kernel = partial(_interpreted, self._blueprint, method)
        if len(self) * max(1, self._draws) > COMPILE_AFTER and _can_compile():
            from oddsmith.randomizers.runtime.kernels import compiled

            usual = len(settings) == 1 and (settings[0],) == self._blueprint.usual
            kernel = compiled(self._randomizer, method, usual)
        kind = np.int32 if self._randomizer.items else np.bool_
        return _settled(kernel, self._keys, *halves(self._draws), self._state, settings, kind)


class _NoSuchPlayerError(OddsmithError, IndexError):
    """An IndexError too, so that a loop over a batch ends."""


def _notches(dial: Dial, values: Array) -> Array:
    if (
        dial.name == "rate"
        and values.dtype == np.float64
        and 0 <= values.min() <= values.max() <= 1
    ):
        return np.array(values * dial.notches + HALF, np.int64)  # these may all be different
    return _each(dial.notch, values)


def _each(convert: Callable[[Any], int], values: Array) -> Array:
    """Converts each different value only once."""
    if values.dtype == object:
        values = np.array(list(map(item_name, values)))
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([convert(value) for value in distinct.tolist()], np.int64)[places]


def _can_compile() -> bool:
    switched_on = os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"
    return switched_on and find_spec("numba") is not None and can_translate()


def _settled(
    kernel: Kernel, keys: Array, low: int, high: int, state: Array, settings: Array, kind: type
) -> Array:
    """Everybody's outcome, after as many attempts as each needs. `state` is changed in place."""
    outcomes: Array = np.empty(keys.shape[1], kind)
    again = np.zeros(keys.shape[1], np.bool_)
    if kernel(keys, low, high, state, settings, outcomes, again):
        keys, rest = keys.compress(again, axis=1), state.compress(again, axis=1)
        settings = settings[again] if len(settings) > 1 else settings
        outcomes[again] = _settled(kernel, keys, low, (high + ATTEMPT) & MASK, rest, settings, kind)
        state[:, again] = rest
    return outcomes


def _interpreted(
    blueprint: Blueprint,
    method: str,
    keys: Array,
    low: int,
    high: int,
    state: Array,
    settings: Array,
    outcomes: Array,
    again: Array,
) -> int:
    """The kernel for small batches, and for platforms that have no Numba."""
    numbers = np.asarray(number(tuple(keys.astype(np.uint64)), (low, high))).tolist()
    each_setting = np.broadcast_to(settings, len(outcomes)).tolist()
    takes_setting = method == "draw" and blueprint.takes_setting
    mechanism = blueprint.build()

    def below(bound: int) -> int:
        again[player] = not is_even_handed(numbers[player], bound)
        return int(numbers[player] % bound)

    mechanism.below = below
    act = getattr(mechanism, method)
    for player, words in enumerate(state.T.tolist()):
        blueprint.restore(mechanism, words)
        outcomes[player] = (act(each_setting[player]) if takes_setting else act()) or 0
        if not again[player]:
            state[:, player] = blueprint.words(mechanism)
    return int(again.sum())


def _players(players: object, words_each: int) -> Array:
    def check(count: int) -> None:
        BATCH_WORDS.check(count * words_each, "This batch", "Draw for fewer players at a time.")

    if isinstance(players, str) or not isinstance(players, Iterable):
        players = range(as_whole(players, "The number of players"))
    if isinstance(players, range):
        check(max(0, (players.stop - players.start) // players.step))
        if players.step == 1 and 0 <= players.start <= players.stop < 2**63:
            players = np.arange(players.start, players.stop)
    if not (isinstance(players, np.ndarray) and players.ndim == 1 and players.dtype.kind in "iu"):
        players = np.fromiter((as_64_bits(player, "player") for player in players), np.uint64)
    if not len(players):
        raise OddsmithError("A batch needs at least one player.")
    check(len(players))
    return players


def _keys(shared: tuple[Any, Any], players: Array) -> Array:
    keys = np.empty((2, len(players)), np.uint32)
    for first in range(0, len(players), _KEYS_AT_ONCE):
        some = slice(first, first + _KEYS_AT_ONCE)
        keys[:, some] = player_key(shared, players[some].astype(np.uint64))
    return keys
