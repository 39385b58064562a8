"""Lua, from 5.1 to 5.4 and LuaJIT. It uses no operator that the older ones lack."""

from itertools import accumulate
from typing import ClassVar

from oddsmith.randomizers.exports.language import Language, indexed, method_name
from oddsmith.randomizers.exports.translation import Method


class Lua(Language):
    lang = "lua"
    title = "Lua"
    keywords = """
        and break do else elseif end false for function goto if in local nil not or repeat return
        then true until while
    """
    indent = "  "
    comment = "--"
    end = ""
    close = "end"
    branch = "if {} then"
    loop = "while {} do"
    count = "for {name} = 0, {stop} - 1 do"
    choice = "{test} and {yes} or {no}"  # sound, since only numbers are chosen between
    operators: ClassVar = {"//": "floor({} / {})"}
    declared: ClassVar = {"int": "local {} = {}", "bool": "local {} = {}"}
    after_self = ", {}"
    first_index = 1
    from_word = "{field} = floor(words[{at}])"
    scalar_field = "self.{name} = 0"
    array_field = "self.{name} = zeros({size})"
    scalar = "local {name} = {value}"
    table = "local {name} = {{[0] = "
    table_end = "}"

    def values(self) -> dict[str, str]:
        _, *homes = accumulate(["_G", *self.namespace], "{}.{}".format)
        made = "\n".join(f"{home} = {home} or {{}}" for home in homes)
        return {**super().values(), "make_namespace": made}

    def heading(self, method: Method) -> str:
        return f"local function {self.call(method.name, method.parameters)}"

    def call(self, method: str, arguments: list[str]) -> str:
        return self.function(method_name(method), ["self", *arguments])

    def function(self, name: str, arguments: list[str]) -> str:
        return f"{'math.min' if name == 'min' else name}({', '.join(arguments)})"

    def field(self, name: str, index: str | None) -> str:
        return indexed(f"self.{name}", index)

    def added(self, target: str, sign: str, value: str) -> str:
        return f"{target} = {target} {sign} {f'({value})' if ' ' in value else value}"

    def escaped(self, character: str) -> str:
        return "".join(f"\\{byte:03}" for byte in character.encode())
