"""GDScript, in the part of the language that Godot 3 and Godot 4 share."""

from typing import ClassVar

from oddsmith.randomizers.exports.language import Language, indexed, method_name, utf16_escapes
from oddsmith.randomizers.exports.translation import Method


class GdScript(Language):
    lang = "gdscript"
    title = "Godot"
    # With the engine's own classes that a randomizer is likeliest to be named after.
    keywords = """
        and as assert await bool break breakpoint class class_name const continue elif else enum
        export extends false float for func if in int is master match namespace not null onready or
        pass preload puppet remote return self setget signal static super tool trait true var void
        when while yield INF NAN PI TAU Array Color Crypto Curve Dictionary Node Noise Object
        RandomNumberGenerator Range RefCounted Reference Resource Script String Time Timer Variant
    """
    indent = "\t"
    comment = "#"
    end = close = ""
    branch = "if {}:"
    loop = "while {}:"
    count = "for {name} in range({stop}):"
    choice = "{yes} if {test} else {no}"
    operators: ClassVar = {"//": "{} / {}"}
    declared: ClassVar = {"int": "var {}: int = {}", "bool": "var {}: bool = {}"}
    parameter = "{}: int"
    from_word = "{field} = int(words[{at}])"
    scalar_field = "var _{name}: int = 0"
    array_field = "var _{name}: Array = _zeros({size})"
    scalar = "const {name} = {value}"
    table = "const {name} = ["
    table_end = "]"

    def values(self) -> dict[str, str]:
        # Godot's class names are all global.
        return {"name": "".join([*self.namespace, self.name])}

    def heading(self, method: Method) -> str:
        parameters = [f"{name}: int" for name in method.parameters]
        return (
            f"func {self.call(method.name, parameters)} -> {method.result.replace('None', 'void')}:"
        )

    def call(self, method: str, arguments: list[str]) -> str:
        return self.function(method_name(method), arguments)

    def function(self, name: str, arguments: list[str]) -> str:
        return f"_{name}({', '.join(arguments)})"

    def field(self, name: str, index: str | None) -> str:
        return indexed(f"_{name}", index)

    def escaped(self, character: str) -> str:
        # The two versions share no escape for a character past 16 bits, but both read UTF-8.
        return character if ord(character) > 0xFFFF else utf16_escapes(character)
