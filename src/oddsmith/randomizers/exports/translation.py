"""Rewrites a mechanism's methods in another language, so that no randomizer is written twice."""

import ast
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from textwrap import dedent
from typing import ClassVar, NamedTuple

from oddsmith.randomizers.mechanism import WORD_CARDS, Blueprint, Mechanism, Numbers

# Each operator as Python spells it, and how tightly it binds: the same in all our languages.
_OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Or: ("or", 1), ast.And: ("and", 2),
    ast.Eq: ("==", 3), ast.Lt: ("<", 3), ast.GtE: (">=", 3),
    ast.Add: ("+", 4), ast.Sub: ("-", 4),
    ast.Mult: ("*", 5), ast.FloorDiv: ("//", 5), ast.Mod: ("%", 5),
}  # fmt: skip
_ATOM = 6


class Method(NamedTuple):
    """`result` is "int", "bool" or "None". Every parameter is a whole number."""

    name: str
    parameters: list[str]
    result: str
    note: str


class Syntax(ABC):
    """How one language spells each thing. The defaults are those of the C family."""

    indent = "    "
    comment = "//"
    end = ";"
    close = "}"
    truths = ("false", "true")
    branch = "if ({}) {{"
    loop = "while ({}) {{"
    choice = "{test} ? {yes} : {no}"
    operators: ClassVar[dict[str, str]] = {"or": "{} || {}", "and": "{} && {}", "//": "{} / {}"}
    count: str  # a loop that takes `name` from 0 up to `stop`
    declared: ClassVar[dict[str, str]]  # what goes before a new local of each type

    @abstractmethod
    def heading(self, method: Method) -> str: ...

    @abstractmethod
    def call(self, method: str, arguments: list[str]) -> str:
        """A call to one of the mechanism's methods, or to `below`."""

    @abstractmethod
    def function(self, name: str, arguments: list[str]) -> str:
        """A call to `min`, `ones` or `nth_zero`."""

    @abstractmethod
    def field(self, name: str, index: str | None) -> str:
        """One word of state."""

    def place_of(self, bit: str) -> str:
        return self.function("ones", [f"{bit} - 1"])

    def constant(self, name: str) -> str:
        return name

    def local(self, name: str) -> str:
        return name

    def narrowed(self, value: str) -> str:
        """A 64-bit value on its way into a word of state."""
        return value

    def added(self, target: str, sign: str, value: str) -> str:
        return f"{target} {sign}= {value}"


class Translation:
    """The methods reached from `roots`, callees first, and the constants that they use."""

    def __init__(self, blueprint: Blueprint, syntax: Syntax, roots: Iterable[str]) -> None:
        self.syntax = syntax
        self.constants: dict[str, Numbers] = {}
        self.methods: dict[str, list[str]] = {}
        self.functions: set[str] = set()
        self._kind = blueprint.kind
        self._values = {**blueprint.constants, "WORD_CARDS": WORD_CARDS}
        for root in roots:
            self._reach(root)

    def __str__(self) -> str:
        return "\n\n".join("\n".join(lines) for lines in self.methods.values())

    def _reach(self, name: str) -> None:
        if name in self.methods or name == "below":
            return
        method, body = _parsed(getattr(self._kind, name))
        heading = self.syntax.heading(method)
        lines = self._block(heading, body, set(method.parameters))
        self.methods[name] = [f"{self.syntax.comment} {method.note}", *lines]

    def _block(self, opening: str, body: list[ast.stmt], known: set[str]) -> Iterator[str]:
        yield from opening.splitlines()
        known = set(known)
        for statement in body:
            yield from (self.syntax.indent + line for line in self._statement(statement, known))
        yield from self.syntax.close.splitlines()

    def _statement(self, node: ast.stmt, known: set[str]) -> Iterable[str]:
        syntax = self.syntax
        match node:
            case ast.If(test, body, []):
                return self._block(syntax.branch.format(self._text(test)), body, known)
            case ast.While(test, body, []):
                return self._block(syntax.loop.format(self._text(test)), body, known)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [stop]), body, []):
                opening = syntax.count.format(name=syntax.local(name), stop=self._text(stop))
                return self._block(opening, body, known | {name})
        return [self._simple(node, known) + syntax.end]

    def _simple(self, node: ast.stmt, known: set[str]) -> str:
        match node:
            case ast.Assign([ast.Name(name) as target], value) if name not in known:
                known.add(name)
                kind = "bool" if self._is_truth(value) else "int"
                return self.syntax.declared[kind].format(self._text(target), self._text(value))
            case ast.Assign([target], value):
                return f"{self._text(target)} = {self._stored(target, value)}"
            case ast.AugAssign(target, operator, value):
                sign, _ = _OPERATORS[type(operator)]
                return self.syntax.added(self._text(target), sign, self._stored(target, value))
            case ast.Return(ast.expr() as value):
                return f"return {self._text(value)}"
            case ast.Expr(value):
                return self._text(value)
        raise SyntaxError(f"A mechanism cannot use this statement: {ast.unparse(node)}")

    def _stored(self, target: ast.expr, value: ast.expr) -> str:
        if isinstance(target, ast.Name) or isinstance(value, ast.Constant):
            return self._text(value)
        return self.syntax.narrowed(self._text(value))

    def _text(self, node: ast.expr, binding: int = 0) -> str:
        """An expression, in brackets if it binds less tightly than its place needs."""
        match node:
            case (
                ast.BinOp(left, operator, right)
                | ast.BoolOp(operator, [left, right])
                | ast.Compare(left, [operator], [right])
            ):
                sign, own = _OPERATORS[type(operator)]
                form = self.syntax.operators.get(sign, f"{{}} {sign} {{}}")
                text = form.format(self._text(left, own), self._text(right, own + 1))
            case ast.IfExp(test, yes, no):
                test_text, yes_text, no_text = (self._text(part, 3) for part in (test, yes, no))
                text, own = self.syntax.choice.format(test=test_text, yes=yes_text, no=no_text), 0
            case _:
                text, own = self._atom(node), _ATOM
        return f"({text})" if own < binding else text

    def _atom(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(int() as value):
                return self.syntax.truths[value] if isinstance(value, bool) else str(value)
            case ast.Name(name) if not name.isupper():
                return self.syntax.local(name)
            case ast.Name(name) | ast.Attribute(_, name):
                return self._member(name, None)
            case ast.Subscript(ast.Attribute(_, name), index):
                return self._member(name, self._text(index))
            case ast.Call(ast.Name("place_of"), [bit]):
                return self.syntax.place_of(self._text(bit))
            case ast.Call(ast.Name(name), arguments):
                self.functions.add(name)
                return self.syntax.function(name, [self._text(given) for given in arguments])
            case ast.Call(ast.Attribute(_, name), arguments):
                self._reach(name)
                return self.syntax.call(name, [self._text(given) for given in arguments])
        raise SyntaxError(f"A mechanism cannot use this expression: {ast.unparse(node)}")

    def _member(self, name: str, index: str | None) -> str:
        if not name.isupper():
            return self.syntax.field(name, index)
        self.constants[name] = self._values[name]
        return self.syntax.constant(name) + (f"[{index}]" if index else "")

    def _is_truth(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(_, name)) if name != "below":
                return _parsed(getattr(self._kind, name))[0].result == "bool"
        return isinstance(node, ast.Compare | ast.BoolOp)


def roots_of(blueprint: Blueprint) -> list[str]:
    """`draw`, and `start` if the mechanism has one of its own."""
    return ["draw"] if blueprint.kind.start is Mechanism.start else ["start", "draw"]


def can_translate() -> bool:
    """False in a frozen game, which has compiled Python but not its source."""
    try:
        _parsed(Mechanism.chance)
    except OSError:
        return False
    return True


@cache
def _parsed(function: Callable[..., object]) -> tuple[Method, list[ast.stmt]]:
    (node,) = ast.parse(dedent(inspect.getsource(function))).body
    assert isinstance(node, ast.FunctionDef) and node.returns
    parameters = [parameter.arg for parameter in node.args.args[1:]]
    note = ast.get_docstring(node)
    method = Method(node.name, parameters, ast.unparse(node.returns), note or "")
    return method, node.body[1:] if note else node.body
