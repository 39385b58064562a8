"""Builds and runs exported files for real, and works out in Python what they must print.

For each export, its driver in drivers/ prints: whether the self-test passed; 10,000 draws and then
a save; whether each of some saves loaded, 50 more draws and a save; and 40 of a bag's items.
"""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from oddsmith import Stream, export
from oddsmith.randomizers import Randomizer, bag
from oddsmith.randomizers.exports import file_name
from oddsmith.randomizers.threefry import check_word
from tests.randomizers.samples import EVERY, WITH_INPUTS, inputs_at

DRIVERS = Path(__file__).parent / "drivers"
NAMESPACE = "Game.Math"
TRICKY_TEXT = [
    '"); exit(3); ("', "*/ ]] --[[ #", "back\\", "two\nlines\r\t", "??/", "</script>", "${name}",
    "@end", "%s %d {0}", "=1+1", "\x1b[1m7", "\u00e9p\u00e9e \u2028\u202e", "\U0001f3b2", 5,
]  # fmt: skip


@dataclass(frozen=True)
class Case:
    randomizer: Randomizer
    name: str
    namespaced: bool
    kind: str

    @property
    def codes(self):
        return [one.codes for one in self.randomizer._inputs]

    @property
    def saves(self):
        """A sound save whose count of draws is about to pass 32 bits, and then unsound ones."""
        stream = Stream(self.randomizer, seed=3)
        for at in range(7):
            stream.draw(**inputs_at(self.randomizer, at))
        body = stream.save()["words"][:-1]
        body[4:6] = 2**32 - 20, 5
        sound = sealed(body)
        return [
            sound,
            *([*sound[:at], sound[at] ^ 4, *sound[at + 1 :]] for at in range(len(sound))),
            sound[:-1],
            sealed([*body, 0]),
            sealed([2, *body[1:]]),
            sealed([body[0], body[1] ^ 1, *body[2:]]),
            sealed([*body[:-1], 2**31]),
        ]


def sealed(words):
    return [*words, check_word(words)]


def kind_of(randomizer):
    dial = randomizer._workings.blueprint.dial
    if randomizer._inputs:
        return "given_items" if randomizer.items else "given"
    if "featured" in randomizer.name:
        return "featured"
    return "bag" if randomizer.items else dial.name if dial else "plain"


CASES = [
    Case(randomizer, f"Luck{place}", place % 2 == 1, kind_of(randomizer))
    for place, randomizer in enumerate([*EVERY, *WITH_INPUTS, bag(TRICKY_TEXT)])
]


@cache
def expected():
    return "".join(map(transcript, CASES))


def transcript(case):
    first = Stream(case.randomizer, seed=-5, player=76561197960287936, name="cr\u00edt \U0001f3b2")
    sound, *unsound = case.saves
    later = Stream.load(sound, case.randomizer)
    text = f"1\n{draws(first, case.kind, 10_000)}1 {'0 ' * len(unsound)}"
    text += draws(later, case.kind, 50)
    return text + "".join(f"<{later.draw()}>" for _ in range(40) if case.kind == "bag") + "\n"


def draws(stream, kind, count):
    numbers = [int(one_draw(stream, kind, at)) for at in range(count)] + stream.save()["words"]
    return " ".join(map(str, numbers)) + " \n"


def one_draw(stream, kind, at):
    """Targets and rates stray past both ends, and many rates lie half way between two notches."""
    if kind in ("bag", "given", "given_items"):
        outcomes = stream.randomizer.items or (False, True)
        return outcomes.index(stream.draw(**inputs_at(stream.randomizer, at)))
    if kind == "featured":
        return stream.draw() if at % 2 else stream.deal()
    if kind == "plain" or (at % 3 and (kind == "rate" or at % 5)):
        return stream.draw()
    if kind == "rate":
        return stream.draw(rate=min(max((at * 7 % 24000 - 2000) / 20000, 0), 1))
    return stream.draw(target=at * 7 % 120 - 10) if at % 5 else stream.deal()


def run(folder, *command, **environment):
    done = subprocess.run(
        command, cwd=folder, capture_output=True, timeout=120, env=os.environ | environment
    )
    assert done.returncode == 0, (done.stdout[-2000:], done.stderr[-2000:])
    return done.stdout.decode()


def lay_out(folder, lang, driver):
    shutil.copy(DRIVERS / driver, folder)
    for case in CASES:
        namespace = NAMESPACE if case.namespaced else None
        source = export(case.randomizer, lang, name=case.name, namespace=namespace)
        (folder / file_name(lang, case.name)).write_bytes(source.encode())


def write_cases(folder):
    cases = [
        {**vars(case), "randomizer": None, "saves": case.saves, "codes": case.codes}
        for case in CASES
    ]
    (folder / "cases.json").write_text(json.dumps(cases))


def braced(numbers):
    return "{" + ", ".join(map(str, numbers)) + "}"


def run_c(folder, compiler, *flags):
    lay_out(folder, "c", "main.c")
    (folder / "exports.h").write_text("".join(f'#include "{c.name}.h"\n' * 2 for c in CASES))
    (folder / "cases.h").write_text("".join(map(c_case, CASES)))
    strict = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]
    run(folder, compiler, *flags, *strict, "main.c", "-o", "main")
    return run(folder, folder / "main")


def c_case(case):
    name = f"Game_Math_{case.name}" if case.namespaced else case.name
    numbered = all(isinstance(item, int) for item in case.randomizer.items)
    items = "NO_ITEMS" if case.kind != "bag" else "NUMBERS" if numbered else "TEXTS"
    saves = ", ".join(f"{word}u" for words in case.saves for word in [len(words), *words])
    tables = "".join(f"int codes{n}[] = {braced(codes)};" for n, codes in enumerate(case.codes))
    inputs = "".join(f", codes{n}[at * 11 % {len(codes)}]" for n, codes in enumerate(case.codes))
    names = f"{name}, {name.lower()}, {name.upper()}, {case.kind.upper()}"
    return (
        f"#define INPUTS {inputs}\n{{ {tables} CASE({names}, {items}, {saves}) }}\n#undef INPUTS\n"
    )


def run_csharp(folder, mcs, mono):
    lay_out(folder, "csharp", "Main.cs")
    cases = "".join(map(csharp_case, CASES))
    (folder / "Cases.cs").write_text(
        f"partial class Driver {{ static void Cases() {{ {cases} }} }}"
    )
    sources = [path.name for path in folder.glob("*.cs")]
    run(folder, mcs, "-warnaserror", "-checked", "-langversion:4", "-out:main.exe", *sources)
    return run(folder, mono, "main.exe")


def csharp_case(case):
    name = f"{NAMESPACE}.{case.name}" if case.namespaced else case.name
    dialled = "(at % 3 > 0 ? luck.Draw() : luck.DrawAt({})) ? 1 : 0".format
    lists = {f"{case.name}_{n}": codes for n, codes in enumerate(case.codes)}
    tables = "".join(f"long[] {table} = {braced(codes)};" for table, codes in lists.items())
    inputs = ", ".join(f"{table}[at * 11 % {len(codes)}]" for table, codes in lists.items())
    draw = {
        "given": f"luck.Draw({inputs}) ? 1 : 0",
        "given_items": f"luck.DrawIndex({inputs})",
        "featured": "at % 2 == 0 ? luck.Deal() : luck.Draw() ? 1 : 0",
        "plain": "luck.Draw() ? 1 : 0",
        "bag": "luck.DrawIndex()",
        "rate": dialled("(at * 7 % 24000 - 2000) / 20000.0"),
        "target": "at % 5 == 0 ? luck.Deal() : " + dialled("at * 7 % 120 - 10"),
    }[case.kind]
    item = "luck => luck.Draw()" if case.kind == "bag" else "null"
    saves = braced(f"new uint[] {braced(words)}" for words in case.saves)
    return (
        f"{tables} Run<{name}>({name}.SelfTest(), (a, b, c) => new {name}(a, b, c), {name}.Load,"
        f" luck => luck.Save(), (luck, at) => {draw}, {item}, new uint[][] {saves});\n"
    )


def run_js(folder, node):
    lay_out(folder, "js", "main.mjs")
    write_cases(folder)
    (folder / "package.json").write_text('{"type": "module"}')
    return run(folder, node, "main.mjs")


def run_lua(folder, lua, *flags):
    lay_out(folder, "lua", "main.lua")
    cases = braced(
        f'{{name = "{case.name}", namespaced = {json.dumps(case.namespaced)},'
        f' kind = "{case.kind}", saves = {braced(map(braced, case.saves))},'
        f" codes = {braced(map(braced, case.codes))}}}"
        for case in CASES
    )
    (folder / "cases.lua").write_text(f"return {cases}")
    return run(folder, lua, *flags, "main.lua")


def run_gdscript(folder, godot):
    lay_out(folder, "gdscript", "main.gd")
    write_cases(folder)
    (folder / "project.godot").write_text("config_version=4\n")
    homes = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], str(folder))
    run(folder, godot, "--script", "main.gd", **homes)
    return (folder / "transcript.txt").read_bytes().decode()
