"""One player's draws from a randomizer, with the standard library alone."""

from collections.abc import Iterable, Mapping, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.families.settings import Rate
from oddsmith.randomizers.forms import setting_of
from oddsmith.randomizers.items import Item
from oddsmith.randomizers.runtime.arguments import (
    as_64_bits,
    named_inputs,
    refuse_in_rule,
    stream_key,
)
from oddsmith.randomizers.runtime.saves import Position, loaded, saved
from oddsmith.randomizers.spec import read
from oddsmith.randomizers.threefry import below, player_key
from oddsmith.report.words import count_of

if TYPE_CHECKING:
    from oddsmith.randomizers.runtime.batch import Batch


class Stream:
    """One player's luck. It is for games: never use it for gambling or for secrets.

    The same randomizer, seed, player and name give the same draws on every platform and in every
    exported language. Changing any of the four gives unrelated draws. Threads may share one.
    """

    def __init__(
        self,
        randomizer: str | Randomizer,
        *,
        seed: int | None = None,
        player: int = 0,
        name: str = "",
    ) -> None:
        randomizer = read(randomizer)
        key = player_key(stream_key(randomizer, seed, name), as_64_bits(player, "player"))
        self._move_to(Position(randomizer, key, 0, ()))
        self._mechanism.start()

    @property
    def randomizer(self) -> Randomizer:
        return self._randomizer

    @property
    def draws(self) -> int:
        """How many draws have been made."""
        return self._draws

    def draw(
        self, /, *, target: int | None = None, rate: Rate | None = None, **inputs: object
    ) -> Item:
        """True for a hit, or the next item. A randomizer of one's own takes its inputs by name.

        For this draw alone, `cards` can take a `target`, and `dice`, `prd` and `entropy` a `rate`.
        That is rounded as an exported file rounds it: to 0.1% for `prd`, and otherwise to 0.01%.
        """
        refuse_in_rule()
        settings = self._usual
        if inputs or target is not None or rate is not None or self._randomizer._inputs:
            settings = (setting_of(self._randomizer, named_inputs(target, rate, inputs)),)
        with self._lock:
            self._draws += 1
            outcome = self._mechanism.draw(*settings)
        return self._items[outcome] if self._items else outcome

    def deal(self) -> int:
        """A draw that gives the number of a card, for a game that has criticals.

        For a `pity` with `featured` it gives 0 for no prize, 1 for another, and 2 for the featured.
        """
        refuse_in_rule()
        if not self._randomizer._workings.blueprint.deals:
            name = quoted(self._randomizer.name)
            raise OddsmithError(f"{name} has no numbered cards. Use draw(), or change to cards.")
        with self._lock:
            self._draws += 1
            return self._mechanism.next_number()

    def save(self) -> dict[str, Any]:
        """A small dict that survives JSON."""
        return saved(self._position())

    @classmethod
    def load(
        cls, saved: Mapping[str, Any] | Sequence[int], randomizer: str | Randomizer | None = None
    ) -> Self:
        """Carry on from a save. Given a randomizer, a save from any other is refused.

        The randomizer is required when it is the user's own, or the save is an export's words.
        """
        return cls._at(loaded(saved, None if randomizer is None else read(randomizer)))

    @staticmethod
    def batch(
        randomizer: str | Randomizer,
        players: int | Iterable[int],
        *,
        seed: int | None = None,
        name: str = "",
    ) -> "Batch[Stream]":
        """The streams of many players, drawn together. `players` is a count, or their numbers."""
        from oddsmith.randomizers.runtime.batch import Batch

        return Batch(read(randomizer), players, seed, name, Stream._at)

    @classmethod
    def _at(cls, position: Position) -> Self:
        stream = cls.__new__(cls)
        stream._move_to(position)
        return stream

    def _move_to(self, position: Position) -> None:
        self._randomizer, self._key, self._draws, state = position
        blueprint = self._randomizer._workings.blueprint
        self._usual, self._items = blueprint.usual, self._randomizer.items
        self._mechanism = blueprint.build(state)
        self._mechanism.below = self._below
        self._lock = Lock()

    def _position(self) -> Position:
        with self._lock:
            state = self._randomizer._workings.blueprint.words(self._mechanism)
            return Position(self._randomizer, self._key, self._draws, state)

    def _below(self, bound: int) -> int:
        return below(bound, self._key, self._draws)

    def __reduce__(self) -> tuple[object, ...]:
        # This also makes copy.copy give a stream that moves on its own.
        return self._at, (self._position(),)

    def __repr__(self) -> str:
        return f"<Stream of {self._randomizer.name} after {count_of(self._draws, 'draw')}>"
