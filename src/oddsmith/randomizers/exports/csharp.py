"""C#, in the part of the language that Unity, Mono and .NET all accept."""

from typing import ClassVar

from oddsmith.randomizers.exports.language import (
    Language,
    camel_case,
    indexed,
    method_name,
    pascal_case,
    utf16_escapes,
)
from oddsmith.randomizers.exports.translation import Method


class CSharp(Language):
    lang = "csharp"
    title = "C#"
    keywords = """
        abstract as base bool break byte case catch char checked class const continue decimal
        default delegate do double else enum event explicit extern false file finally fixed float
        for foreach global goto if implicit in int interface internal is lock long namespace new
        null object operator out override params private protected public readonly record ref
        required return sbyte scoped sealed short sizeof stackalloc static string struct switch this
        throw true try typeof uint ulong unchecked unsafe ushort using var virtual void volatile
        while
    """
    branch = "if ({})\n{{"
    loop = "while ({})\n{{"
    count = "for (long {name} = 0; {name} < {stop}; {name}++)\n{{"
    declared: ClassVar = {"int": "long {} = {}", "bool": "bool {} = {}"}
    parameter = "long {}"
    to_word = "words[{at}] = (uint){field}"
    from_word = "{field} = (int)words[{at}]"
    scalar_field = "public int {name};"
    array_field = "public int[] {name} = new int[{size}];"
    scalar = "private const long {name} = {value};"
    table = "private static readonly {type}[] {name} = {{"
    table_end = "};"
    types: ClassVar = {int: "long", str: "string"}

    def heading(self, method: Method) -> str:
        result = {"int": "long", "bool": "bool", "None": "void"}[method.result]
        parameters = [f"long {self.local(name)}" for name in method.parameters]
        return f"private {result} {self.call(method.name, parameters)}\n{{"

    def call(self, method: str, arguments: list[str]) -> str:
        return self.function(method_name(method), arguments)

    def function(self, name: str, arguments: list[str]) -> str:
        return f"{pascal_case(name)}({', '.join(arguments)})"

    def field(self, name: str, index: str | None) -> str:
        return indexed(self.local(name), index)

    def local(self, name: str) -> str:
        return camel_case(name)

    def narrowed(self, value: str) -> str:
        return f"(int)({value})" if " " in value else f"(int){value}"

    def escaped(self, character: str) -> str:
        return utf16_escapes(character)
