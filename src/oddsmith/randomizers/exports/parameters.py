"""The inputs of a user's randomizer, as the parameters of an exported file's draw."""

import re
from collections.abc import Sequence
from typing import Any

from oddsmith.randomizers.draw_inputs import Input
from oddsmith.randomizers.exports.language import Language
from oddsmith.randomizers.items import item_name
from oddsmith.randomizers.mechanism import Blueprint

# The self-test steps through each input's values by this prime.
_TEST_STRIDE = 100_003


def test_inputs(inputs: Sequence[Input], at: int) -> dict[str, Any]:
    return {
        one.name: one.values[(at + which) * _TEST_STRIDE % len(one.values)]
        for which, one in enumerate(inputs)
    }


def input_values(blueprint: Blueprint, language: Language, code: str) -> dict[str, str]:
    """What the template needs. `code` is the rest of the file, whose names a parameter avoids."""
    inputs = blueprint.inputs
    taken = {*re.findall(r"\w+", code), *language.keywords.split(), language.values()["name"]}
    names = [_parameter(one.name, which, taken) for which, one in enumerate(inputs)]
    declared = [language.parameter.format(name) for name in names]
    setting, tests, first = "", [], 0
    for which, (one, name) in enumerate(zip(inputs, names, strict=True)):
        place = language.call("given", [str(which), name])
        so_far = f"({setting})" if which > 1 else setting
        setting = f"{so_far} * {len(one.values)} + {place}" if which else place
        step = f"(at + {which}) * {_TEST_STRIDE} % {len(one.values)}"
        tests.append(f"{language.constant('INPUT_VALUES')}[{first} + {step}]")
        first += len(one.values)
    needs = [_needs(one, name) for one, name in zip(inputs, names, strict=True)]
    passed = "setting" if inputs else language.constant("USUAL") if blueprint.dial else ""
    return {
        "passed": language.after_self.format(passed) if passed else "",
        "parameters": language.listed(declared),
        "arguments": language.listed(names),
        "setting": setting,
        "test_inputs": language.listed(tests),
        "input_needs": language.definition("INPUT_NEEDS", needs),
    }


def _parameter(name: str, which: int, taken: set[str]) -> str:
    chosen = name if re.fullmatch(r"[a-z]\w*", name, re.ASCII) else f"input{which + 1}"
    while chosen in taken:
        chosen += "_input"
    taken.add(chosen)
    return chosen


def _needs(one: Input, name: str) -> str:
    if one.is_whole:
        return f"{name} must be {Input(name, tuple(one.codes)).choices}."
    places = (f"{place} for {item_name(value)}" for place, value in enumerate(one.values))
    return f"{name} must be {', '.join(places)}."
