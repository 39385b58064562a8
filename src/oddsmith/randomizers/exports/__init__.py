"""Export: a randomizer as one source file for a game engine."""

from typing import TYPE_CHECKING

from oddsmith.errors import unknown
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.spec import read

if TYPE_CHECKING:
    from oddsmith.randomizers.exports.language import Language

# Each language, and how its files end.
SUFFIXES = {"c": ".h", "csharp": ".cs", "js": ".js", "gdscript": ".gd", "lua": ".lua"}
DEFAULT_NAME = "Luck"

_ALSO_CALLED = {
    "h": "c", "c++": "c", "cpp": "c", "c#": "csharp", "cs": "csharp", "unity": "csharp",
    "javascript": "js", "mjs": "js", "gd": "gdscript", "godot": "gdscript",
}  # fmt: skip


def export(
    randomizer: str | Randomizer,
    lang: str,
    *,
    name: str | None = None,
    namespace: str | None = None,
) -> str:
    """Source code that draws exactly as a `Stream` does, with save, load and a self-test.

    `lang` is c, csharp, js, gdscript or lua. `name` is that of the class, `Luck` unless given.
    """
    from oddsmith.randomizers.exports.writing import source_of

    language = _language(lang)(name or DEFAULT_NAME, namespace or "")
    return source_of(read(randomizer), language)


def file_name(lang: str, name: str | None = None) -> str:
    return (name or DEFAULT_NAME) + SUFFIXES[known_language(lang)]


def known_language(lang: str) -> str:
    word = lang.strip().lower() if isinstance(lang, str) else ""
    word = _ALSO_CALLED.get(word, word)
    if word not in SUFFIXES:
        raise unknown("language", lang, SUFFIXES)
    return word


def _language(lang: str) -> type["Language"]:
    from oddsmith.randomizers.exports import c, csharp, gdscript, js, lua

    kinds = (c.C, csharp.CSharp, js.JavaScript, gdscript.GdScript, lua.Lua)
    return {kind.lang: kind for kind in kinds}[known_language(lang)]
