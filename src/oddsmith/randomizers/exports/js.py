"""JavaScript: an ES module or, given a namespace, a plain script."""

from itertools import accumulate
from typing import ClassVar

from oddsmith.randomizers.exports.language import (
    Language,
    camel_case,
    indexed,
    method_name,
    utf16_escapes,
)
from oddsmith.randomizers.exports.translation import Method, Syntax


class JavaScript(Language):
    lang = "js"
    title = "JavaScript"
    keywords = """
        arguments await break case catch class const continue debugger default delete do else enum
        eval export extends false finally for function if implements import in instanceof interface
        let new null package private protected public return static super switch this throw true try
        typeof undefined var void while with yield Infinity NaN Object
    """
    indent = "  "
    count = "for (let {name} = 0; {name} < {stop}; {name}++) {{"
    operators: ClassVar = {**Syntax.operators, "==": "{} === {}", "//": "Math.floor({} / {})"}
    declared: ClassVar = {"int": "let {} = {}", "bool": "let {} = {}"}
    scalar_field = "this.{name} = 0;"
    array_field = "this.{name} = new Array({size}).fill(0);"
    scalar = "const {name} = {value};"
    table = "const {name} = ["
    table_end = "];"

    def values(self) -> dict[str, str]:
        _, *homes = accumulate(["globalThis", *self.namespace], "{}.{}".format)
        made = "\n".join(f"{home} = {home} || {{}};" for home in homes)
        return {**super().values(), "make_namespace": made}

    def heading(self, method: Method) -> str:
        parameters = ", ".join(map(self.local, method.parameters))
        return f"_{camel_case(method_name(method.name))}({parameters}) {{"

    def call(self, method: str, arguments: list[str]) -> str:
        return f"this._{self.function(method_name(method), arguments)}"

    def function(self, name: str, arguments: list[str]) -> str:
        return f"{'Math.min' if name == 'min' else camel_case(name)}({', '.join(arguments)})"

    def field(self, name: str, index: str | None) -> str:
        return indexed(f"this.{self.local(name)}", index)

    def local(self, name: str) -> str:
        return camel_case(name)

    def escaped(self, character: str) -> str:
        return utf16_escapes(character)
