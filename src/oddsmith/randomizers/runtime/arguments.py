"""Checks on what a stream or a batch is given: its seed, player and name."""

import os
import sys
from numbers import Integral

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.items import PORTABLE_TEXT
from oddsmith.randomizers.threefry import Key, shared_key


def stream_key(randomizer: Randomizer, seed: object, name: object) -> Key:
    """The key that all players share. With no seed, one is taken from the operating system."""
    if not isinstance(name, str) or not PORTABLE_TEXT.fullmatch(name):
        raise OddsmithError(f"A stream's name must be text, such as 'crits', not {quoted(name)}.")
    seed = int.from_bytes(os.urandom(8)) if seed is None else as_64_bits(seed, "seed")
    return shared_key(randomizer._fingerprint, seed, name)


def as_64_bits(given: object, what: str) -> int:
    """A negative number wraps round, as it does in an engine whose integers are signed."""
    whole = isinstance(given, Integral) and not isinstance(given, bool)
    if isinstance(given, Integral) and whole and -(2**63) <= int(given) < 2**64:
        return int(given) % 2**64
    hint = " Text can go in the stream's name: name=..." if isinstance(given, str) else ""
    raise OddsmithError(
        f"A {what} must be a whole number that fits in 64 bits, not {quoted(given)}.{hint}"
    )


def named_inputs(target: object, rate: object, others: dict[str, object]) -> dict[str, object]:
    built_in = {"target": target, "rate": rate}
    return others | {name: value for name, value in built_in.items() if value is not None}


def refuse_in_rule() -> None:
    """No rule can be running unless its code is loaded, and a game should not have to load it."""
    if draws := sys.modules.get("oddsmith.rules.draws"):
        draws.refuse_stream()
