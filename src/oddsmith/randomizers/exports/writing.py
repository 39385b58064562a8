"""Puts an exported file together from a language's template and a randomizer's own mechanism."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from textwrap import wrap
from unicodedata import category

from oddsmith.errors import OddsmithError
from oddsmith.randomizers.definition import Randomizer, rate_text
from oddsmith.randomizers.draw_inputs import HALF
from oddsmith.randomizers.exports.language import Language
from oddsmith.randomizers.exports.parameters import input_values, test_inputs
from oddsmith.randomizers.exports.template import filled
from oddsmith.randomizers.exports.translation import Translation, can_translate, roots_of
from oddsmith.randomizers.items import Item, is_number, item_name
from oddsmith.randomizers.mechanism import Blueprint
from oddsmith.randomizers.runtime.saves import HEAD_WORDS, VERSION
from oddsmith.randomizers.runtime.stream import Stream
from oddsmith.randomizers.threefry import ATTEMPT, MASK, SEQUENCE

# The self-test, which each template repeats.
_TEST_SEED, _TEST_PLAYER, _TEST_NAME, _TEST_DRAWS = 2**40 + 42, 7, "self-test", 200
_TALLY_BASE, _TALLY_PRIME = 31, 1_000_003


def source_of(randomizer: Randomizer, language: Language) -> str:
    if not can_translate():
        raise OddsmithError("Exporting reads Oddsmith's own .py files, and this copy has none.")
    blueprint = randomizer._workings.blueprint
    translation = Translation(
        blueprint, language, roots_of(blueprint) + ["place"] * bool(blueprint.inputs)
    )
    constants = {**translation.constants, **_dial_constants(blueprint)}
    greatest = [VERSION, MASK, MASK, MASK, MASK, ATTEMPT - 1, *blueprint.greatest, MASK]
    items = [int(item) if is_number(item) else item_name(item) for item in randomizer.items]
    values = {
        **language.values(),
        **_self_test(randomizer),
        "about": _about(randomizer, language),
        "constants": "\n".join(language.definition(*pair) for pair in constants.items()),
        "fingerprint": language.definition("FINGERPRINT", randomizer._fingerprint),
        "greatest": language.definition("GREATEST", greatest),
        "items": language.definition("ITEMS", items),
        "item_count": str(len(randomizer.items)),
        "fields": "\n".join(_fields(blueprint, language)),
        "methods": str(translation),
        "rate_table": _rate_table(blueprint, language),
        "notch": rate_text(Fraction(1, blueprint.dial.notches)) if blueprint.dial else "",
        "half": str(HALF),
        "sequence": str(SEQUENCE),
        "version": str(VERSION),
        "save_words": str(len(greatest)),
        "save_state": "\n".join(_copying(blueprint, language, language.to_word)),
        "load_state": "\n".join(_copying(blueprint, language, language.from_word)),
    }
    flags = {
        "namespace": language.namespace,
        "items": items,
        "numbered": all(map(is_number, items)),
        "inputs": blueprint.inputs,
        "deal": blueprint.deals,
        "featured": "owed" in blueprint.bounds,
        "dial": blueprint.dial,
        "target": blueprint.dial and blueprint.dial.name == "target",
        "rate": blueprint.dial and blueprint.dial.name == "rate",
        "solved": blueprint.dial and blueprint.dial.solved,
        "start": "start" in translation.methods,
        "mask": "dealt" in blueprint.bounds,
        "min": "min" in translation.functions,
    }
    chosen = {flag for flag, value in flags.items() if value}
    unnamed = dict.fromkeys(("name", "namespace", "make_namespace"), "")
    unnamed |= dict.fromkeys(input_values(blueprint, language, ""), "")
    code = _code(language, filled(language.lang, values | unnamed, chosen, language.indent))
    _check_name(language, code)
    values |= input_values(blueprint, language, code)
    return filled(language.lang, values, chosen, language.indent)


def _dial_constants(blueprint: Blueprint) -> dict[str, int]:
    if (dial := blueprint.dial) is None:
        return {}
    return {"USUAL": dial.usual} | ({"NOTCHES": dial.notches} if dial.name == "rate" else {})


def _rate_table(blueprint: Blueprint, language: Language) -> str:
    if (dial := blueprint.dial) is None or not dial.solved:
        return ""
    table = language.definition("STEP_AT", [dial.at(notch) for notch in range(dial.notches + 1)])
    return f"{language.comment} The step that gives each rate, by notches from 0 to 1.\n{table}"


def _fields(blueprint: Blueprint, language: Language) -> Iterator[str]:
    for name, bound in blueprint.bounds.items():
        if isinstance(bound, int):
            yield language.scalar_field.format(name=language.local(name))
        else:
            yield language.array_field.format(name=language.local(name), size=len(bound))


def _copying(blueprint: Blueprint, language: Language, form: str) -> Iterator[str]:
    """The statements that copy the state to or from the words of a save."""
    at = HEAD_WORDS + language.first_index
    for name, bound in blueprint.bounds.items():
        if isinstance(bound, int):
            yield form.format(at=at, field=language.field(name, None)) + language.end
        else:
            yield language.count.format(name="word", stop=len(bound))
            copy = form.format(at=f"{at} + word", field=language.field(name, "word"))
            yield language.indent + copy + language.end
            yield from language.close.splitlines()
        at += 1 if isinstance(bound, int) else len(bound)


def _self_test(randomizer: Randomizer) -> dict[str, str]:
    """What the self-test does, and the answers that Python gets."""
    stream = Stream(randomizer, seed=_TEST_SEED, player=_TEST_PLAYER, name=_TEST_NAME)
    outcomes: Sequence[Item] = randomizer.items or (False, True)
    places = {outcome: place for place, outcome in enumerate(outcomes)}
    tally = 0
    for at in range(_TEST_DRAWS):
        outcome = stream.draw(**test_inputs(randomizer._inputs, at))
        tally = (tally * _TALLY_BASE + places[outcome]) % _TALLY_PRIME
    return {
        "test_stream": f'{_TEST_SEED}, {_TEST_PLAYER}, "{_TEST_NAME}"',
        "test_draws": str(_TEST_DRAWS),
        "test_base": str(_TALLY_BASE),
        "test_prime": str(_TALLY_PRIME),
        "test_tally": str(tally),
        "test_check": str(stream.save()["words"][-1]),
    }


def _about(randomizer: Randomizer, language: Language) -> str:
    """The opening comment. A user's text keeps only characters that cannot end or extend it."""
    paragraphs = [
        randomizer.name,
        randomizer.description,
        "Written by Oddsmith. The same seed, player and stream name give the same"
        " draws and saves in Python and in every exported language. It is for games: never use it"
        " for gambling or for secrets.",
    ]
    name, *rest = (wrap("".join(map(_harmless, text[:400])), 90) for text in paragraphs)
    lines = [*name, *rest[0], "", *rest[1]]
    # A compiler that takes UTF-8 for an Asian code page can swallow the byte after a letter.
    closed = (line if line[-1:].isascii() else f"{line} {language.comment}" for line in lines)
    return "\n".join(f"{language.comment} {line}" for line in closed)


def _harmless(character: str) -> str:
    if character.isascii():
        return character if character.isalnum() or character in " %=,.:;/()'\"!+_->" else "_"
    return character if category(character)[0] in "LMNPS" else "_"


def _code(language: Language, source: str) -> str:
    """Without its text and its comments."""
    return re.sub(rf'"[^"\n]*"|{re.escape(language.comment)}.*|/\*.*?\*/', "", source)


def _check_name(language: Language, code: str) -> None:
    """Refuse a name that the file, written without it, already uses for something else."""
    name = language.values()["name"]
    # After a dot it cannot clash, and before *self it is C's own struct.
    if re.search(rf"(?<![\w.]){name}\b(?! \*self)", code):
        raise OddsmithError(f"The {language.title} file already uses {name}. Choose another name.")
