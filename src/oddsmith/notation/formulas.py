"""A roll's distribution from its text, with or without parameters."""

from collections.abc import Iterable, Mapping
from typing import Any

from oddsmith.dice import Die
from oddsmith.errors import unknown
from oddsmith.limits import allowed
from oddsmith.notation.evaluate.exact import evaluate
from oddsmith.notation.lines import draft, read
from oddsmith.notation.modifiers import Value

# A rule asks for roll("2d6") on every replay, so a few small dice are kept, by text and limits.
_known: dict[object, Die] = {}
_SMALL = 256


def odds(
    text: str, *, dialect: str | None = None, settings: Mapping[str, Any] | None = None
) -> Die:
    """The exact distribution of a roll such as `"4d6kh3"`. A comparison gives 0 or 1.

    `dialect` reads the text as `"roll20"`, `"foundry"` or `"avrae"` would. `settings` gives the
    values of its parameters, as in `odds("d20+5 >= DC", settings={"DC": 15})`.
    """
    is_plain = isinstance(text, str) and dialect is None and not settings
    key = (text, *allowed().items()) if is_plain else None
    if key in _known:
        return _known[key]
    parsed = read(text, dialect, settings)
    if settings:
        check_used(settings, [text], dialect)
    die = evaluate(parsed.tree, parsed.text)
    if is_plain and len(die.weights) <= _SMALL:
        if len(_known) >= _SMALL:
            _known.clear()
        _known[key] = die
    return die


def parameters(
    text: str, *, dialect: str | None = None, names: Iterable[str] = ()
) -> dict[str, Value | None]:
    """Each parameter as it is first written, with the default that the text gives it, if any.

    `names` are known to be parameters, even where they could be dice: the `n` and `s` of `nds`.
    """
    found = draft(text, dialect, dict.fromkeys(names)).parameters
    spellings = {parameter.name.casefold(): parameter for parameter in reversed(found)}
    return {p.name: p.default for p in found if spellings[p.name.casefold()] is p}


def check_used(names: Iterable[str], texts: Iterable[str], dialect: str | None) -> None:
    """Refuses a setting that no text has a place for."""
    names = list(names)
    found = {
        n.casefold(): n for text in texts for n in parameters(text, dialect=dialect, names=names)
    }
    for name in names:
        if name.casefold() not in found:
            raise unknown("parameter", name, found.values(), "the roll", option="settings")


class Formula:
    """A text to be worked out for many values of its parameters. Each answer is remembered.

    A mistake in the text is refused at once. `names` are as for `parameters`.
    """

    def __init__(self, text: str, names: Iterable[str] = ()) -> None:
        self.text = text
        self.parameters = tuple(parameters(text, names=names))
        self._keys = {name.casefold() for name in self.parameters}
        self._known: dict[object, Die] = {}

    def die(self, values: Mapping[str, Any]) -> Die:
        """Values that the text does not use are passed over."""
        used = {name: value for name, value in values.items() if name.casefold() in self._keys}
        if (key := tuple(used.items())) not in self._known:
            parsed = read(self.text, None, used)
            self._known[key] = evaluate(parsed.tree, parsed.text)
        return self._known[key]
