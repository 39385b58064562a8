"""The save format. Its words are the same in Python and in every exported file."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.definition import Randomizer, fingerprint_of
from oddsmith.randomizers.mechanism import Words
from oddsmith.randomizers.spec import parse
from oddsmith.randomizers.threefry import ATTEMPT, MASK, Key, check_word, halves

VERSION = 1
# The version, the fingerprint, two words of key and two of draws. Then come the state and a check.
HEAD_WORDS = 6


class Position(NamedTuple):
    """Everything that decides a stream's next draws."""

    randomizer: Randomizer
    key: Key
    draws: int
    state: Words


def words_of(position: Position) -> list[int]:
    randomizer, key, draws, state = position
    words = [VERSION, randomizer._fingerprint, *key, *halves(draws), *state]
    return [*words, check_word(words)]


def saved(position: Position) -> dict[str, Any]:
    spec = _spec_in_saves(position.randomizer)
    return {"version": VERSION, "randomizer": spec, "words": words_of(position)}


def loaded(save: object, randomizer: Randomizer | None) -> Position:
    """Read what `saved` gave, or the bare words from an exported file."""
    if isinstance(save, Mapping):
        _check_version(save.get("version"))
        words = _checked_words(save.get("words"))
        if "randomizer" not in save:
            raise _damaged("it does not name its randomizer")
        randomizer = _agreed(save["randomizer"], words[1], randomizer)
    elif isinstance(save, list | tuple):
        words = _checked_words(save)
    else:
        hint = " If this is JSON, pass it through json.loads." if isinstance(save, str) else ""
        raise OddsmithError(f"A save is the dict that save() gave, not {quoted(save)}.{hint}")
    if randomizer is None:
        raise OddsmithError(
            "This save does not say which randomizer made it, since a save never names code to"
            " run. Pass the randomizer too: Stream.load(saved, randomizer)."
        )
    _, fingerprint, key0, key1, low, high, *state, _ = words
    if fingerprint != randomizer._fingerprint:
        raise _from_another("another randomizer, or by this one before it changed", randomizer)
    greatest = randomizer._workings.blueprint.greatest
    if high >= ATTEMPT or len(state) != len(greatest) or any(map(int.__gt__, state, greatest)):
        raise _damaged("it holds a state that its randomizer cannot be in")
    return Position(randomizer, (key0, key1), high << 32 | low, tuple(state))


def _spec_in_saves(randomizer: Randomizer) -> str | None:
    return randomizer.name if randomizer._built_in else None


def _check_version(version: object) -> None:
    if not _is_word(version) or version == 0:
        raise _damaged("it has no version number")
    if version != VERSION:
        raise OddsmithError(
            f"This save is in format {quoted(version)}, and this Oddsmith reads only format"
            f" {VERSION}. Unless the save is damaged, upgrade Oddsmith to load it."
        )


def _checked_words(given: object) -> list[int]:
    if not isinstance(given, list | tuple) or not given or not all(map(_is_word, given)):
        raise _damaged("its words are not a list of 32-bit numbers")
    _check_version(given[0])
    words = [int(word) for word in given]
    if len(words) <= HEAD_WORDS or check_word(words[:-1]) != words[-1]:
        raise _damaged("its words do not match their check")
    return words


def _is_word(value: Any) -> bool:
    # Some engines' JSON turns every number into a float.
    is_number = isinstance(value, Integral | float) and not isinstance(value, bool)
    return is_number and 0 <= value <= MASK and value == int(value)


def _agreed(spec: object, fingerprint: int, expected: Randomizer | None) -> Randomizer | None:
    """The randomizer that the save names, once it is known to be the one that the caller wants."""
    if expected is not None and spec == _spec_in_saves(expected):
        return expected
    if spec is None:
        if expected is not None:
            raise _from_another("a user's own randomizer", expected)
        return None
    # The fingerprint is compared first, so that damaged text is never worked on.
    if not isinstance(spec, str) or fingerprint_of(spec) != fingerprint:
        raise _damaged("the name of its randomizer does not match its fingerprint")
    if expected is not None:
        raise _from_another(quoted(spec), expected)
    return parse(spec)


def _damaged(reason: str) -> OddsmithError:
    return OddsmithError(
        f"This save is damaged: {reason}. Load an earlier save, or start a new Stream."
    )


def _from_another(maker: str, expected: Randomizer) -> OddsmithError:
    return OddsmithError(
        f"This save cannot be loaded as {quoted(expected.name)}: it was made by {maker}. Load it"
        " with the randomizer that made it, or start a new Stream."
    )
