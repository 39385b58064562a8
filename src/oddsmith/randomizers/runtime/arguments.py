"""Checks on what a stream or a batch is given: its seed, player and name, and a draw's odds."""

import os
import re
from numbers import Integral

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.mechanism import HALF, Dial
from oddsmith.randomizers.threefry import Key, shared_key
from oddsmith.report.figures import as_chance, as_whole

# UTF-8 cannot hold half of a surrogate pair, and a C string cannot hold a NUL.
PORTABLE_TEXT = re.compile(r"[^\0\ud800-\udfff]*")

_TAKERS = {"target": "cards", "rate": "prd or entropy"}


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


def turned_dial(randomizer: Randomizer, target: object, rate: object) -> tuple[Dial, object]:
    """The dial that a draw turns and the value given for it, when at least one was given."""
    dial = randomizer._workings.blueprint.dial
    for name, value in (("target", target), ("rate", rate)):
        if value is not None and (dial is None or dial.name != name):
            fix = f"Use draw({dial.name}=...)" if dial else "Use draw() with no arguments"
            raise OddsmithError(
                f"{quoted(randomizer.name)} cannot take a {name} for each draw. {fix}, or change"
                f" to {_TAKERS[name]}."
            )
    assert dial is not None
    return dial, rate if target is None else target


def notch_of(dial: Dial, given: object) -> int:
    """Worked out as every exported file works it out, so a rate is rounded as a float."""
    if dial.name == "rate":
        return int(float(as_chance(given, "The rate")) * dial.notches + HALF)
    # Modifiers can push a target off either end of the deck.
    return min(max(as_whole(given, "The target", least=-(2**31)), 0), dial.notches)
