"""C99, as a header that C++ accepts too."""

import re
from collections.abc import Sequence
from typing import ClassVar

from oddsmith.randomizers.exports.language import Language, indexed, method_name
from oddsmith.randomizers.exports.translation import Method


class C(Language):
    lang = "c"
    title = "C or C++"
    keywords = """
        alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
        char32_t class co_await co_return co_yield compl concept const const_cast consteval
        constexpr constinit continue decltype default delete do double dynamic_cast else enum
        explicit export extern false float for friend goto if inline int long main mutable namespace
        new noexcept not not_eq nullptr operator or or_eq private protected public register
        reinterpret_cast requires restrict return short signed sizeof static static_assert
        static_cast std struct switch template this thread_local throw true try typedef typeid
        typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq NULL
    """
    count = "for (int64_t {name} = 0; {name} < {stop}; {name}++) {{"
    declared: ClassVar = {"int": "int64_t {} = {}", "bool": "bool {} = {}"}
    parameter = "int64_t {}"
    after_self = ", {}"
    to_word = "words[{at}] = (uint32_t){field}"
    from_word = "{field} = (int32_t)words[{at}]"
    scalar_field = "int32_t {name};"
    array_field = "int32_t {name}[{size}];"
    scalar = "static const int64_t {name} = {value};"
    table = "static const {type} {name}[] = {{"
    table_end = "};"
    types: ClassVar = {int: "int64_t", str: "char *const"}

    @property
    def prefix(self) -> str:
        """C has no namespaces, so every name starts with this."""
        joined = "_".join([*self.namespace, self.name])
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", joined).lower()

    @property
    def type(self) -> str:
        return "_".join([*self.namespace, self.name])

    def values(self) -> dict[str, str]:
        return {"name": self.type, "luck": self.prefix, "LUCK": self.prefix.upper()}

    def listed(self, arguments: Sequence[str]) -> str:
        return "".join(f", {argument}" for argument in arguments)

    def heading(self, method: Method) -> str:
        result = {"int": "int64_t", "bool": "bool", "None": "void"}[method.result]
        parameters = [f"{self.type} *self", *(f"int64_t {name}" for name in method.parameters)]
        named = self.function(method_name(method.name), parameters)
        stateless = f"\n{self.indent}(void)self;" if method.name == "place" else ""
        return f"static inline {result} {named} {{{stateless}"

    def call(self, method: str, arguments: list[str]) -> str:
        return self.function(method_name(method), ["self", *arguments])

    def function(self, name: str, arguments: list[str]) -> str:
        return f"{self.prefix}_{name}({', '.join(arguments)})"

    def field(self, name: str, index: str | None) -> str:
        return indexed(f"self->{name}", index)

    def constant(self, name: str) -> str:
        return f"{self.prefix.upper()}_{name}"

    def narrowed(self, value: str) -> str:
        return f"(int32_t)({value})" if " " in value else f"(int32_t){value}"

    def escaped(self, character: str) -> str:
        return "".join(f"\\{byte:03o}" for byte in character.encode())
