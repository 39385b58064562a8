import re

import pytest

from oddsmith import OddsmithError, Stream, export, randomizer
from oddsmith.randomizers import bag
from oddsmith.randomizers.exports import SUFFIXES, file_name
from oddsmith.randomizers.exports.js import JavaScript
from oddsmith.randomizers.exports.translation import Translation
from oddsmith.randomizers.mechanism import Blueprint, Mechanism
from tests.randomizers.engines import TRICKY_TEXT


@pytest.mark.parametrize(
    ("lang", "wanted"),
    [
        ("c", "static inline bool game_combat_crit_luck_draw(Game_Combat_CritLuck *self)"),
        ("csharp", "namespace Game.Combat"),
        ("js", "globalThis.Game.Combat.CritLuck = CritLuck;"),
        ("gdscript", "class_name GameCombatCritLuck"),
        ("lua", "_G.Game.Combat.CritLuck = CritLuck"),
    ],
)
def test_the_name_and_namespace_are_the_users(lang, wanted):
    assert wanted in export("dice:50%", lang, name="CritLuck", namespace="Game.Combat")


def test_other_names_for_a_language():
    assert export("dice:50%", "C#") == export("dice:50%", "csharp")
    assert file_name("Godot", "Crits") == "Crits.gd"


@pytest.mark.parametrize("lang", SUFFIXES)
def test_a_users_text_never_reaches_the_file_raw(lang):
    def step(state):
        return True, state

    step.__doc__ = " ".join(map(str, TRICKY_TEXT))
    for made in (bag(TRICKY_TEXT), randomizer(start=0)(step)):
        source = export(made, lang).replace("\U0001f3b2" if lang == "gdscript" else "\t", "")
        assert all(line.isascii() for line in source.split("\n")[12:])
        assert not re.search("[\u2028\u202e]", source)
        assert not re.search(r"</script|\?\?/|\\\n|\x1b|\r|\$\{|--\[\[", source)


@pytest.mark.parametrize(
    ("lang", "names", "said"),
    [
        ("rust", {}, "The choices are: c, csharp, js, gdscript, lua"),
        ("csharpp", {}, "Did you mean 'csharp'"),
        ("c", {"name": "a;b"}, "The name cannot be 'a;b'"),
        ("c", {"name": "Luck\n"}, "The name cannot be"),
        ("c", {"name": 7}, "The name cannot be 7"),
        ("lua", {"namespace": "Game..Combat"}, "The namespace cannot be ''"),
        ("csharp", {"namespace": "Game.event"}, "event is reserved in C#"),
        ("gdscript", {"name": "Node"}, "reserved in Godot"),
        ("csharp", {"name": "Draw"}, "already uses Draw"),
        ("js", {"name": "Math"}, "already uses Math"),
    ],
)
def test_refusals(lang, names, said):
    with pytest.raises(OddsmithError, match=said):
        export("dice:50%", lang, **names)


def test_a_frozen_copy_says_why_it_cannot_export(monkeypatch):
    def no_source(_):
        raise OSError

    monkeypatch.setattr("oddsmith.randomizers.exports.translation._parsed", no_source)
    with pytest.raises(OddsmithError, match="this copy has none"):
        export("dice:50%", "c")


class Nested(Mechanism):
    def draw(self, a: int) -> int:
        """Needs its brackets."""
        return a - (a - 1) * (a // (a % 2)) + (1 if a == 2 or a < 0 else 0)

    def listed(self) -> int:
        return [1]

    def passed(self) -> None:
        """Is beyond what a mechanism may do."""
        assert self


def test_a_translation_keeps_the_brackets_that_matter():
    text = str(Translation(Blueprint(Nested, {}), JavaScript("Luck", ""), ["draw"]))
    assert "a - (a - 1) * (Math.floor(a / (a % 2))) + ((a === 2 || a < 0) ? 1 : 0);" in text


@pytest.mark.parametrize("method", ["listed", "passed"])
def test_a_mechanism_that_cannot_be_translated_fails_loudly(method):
    with pytest.raises(SyntaxError, match="A mechanism cannot use"):
        Translation(Blueprint(Nested, {}), JavaScript("Luck", ""), [method])


@pytest.mark.parametrize("lang", SUFFIXES)
def test_the_heading_keeps_names_in_any_script(lang):
    assert 'bag:"火","水"' in export("bag:火,水", lang).partition("\n")[0]


def test_a_loot_sheet_is_drawn_and_exported_with_its_names_as_text(tmp_path):
    sheet = tmp_path / "boss.csv"
    sheet.write_text("item,chance\n007,20%\nos.exit(),30%\n")
    assert Stream(sheet).randomizer.name == 'loot:"007"=2,"os.exit()"=3,nothing=5'
    assert '"007", "os.exit()", "nothing"' in export(str(sheet), "lua")
