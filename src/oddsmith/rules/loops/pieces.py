"""Compiles blocks into functions that keep the user's file, lines, globals and names."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable
from copy import deepcopy
from types import CellType, CodeType, FunctionType
from typing import Any

from oddsmith.rules.loops.copies import UNSET
from oddsmith.rules.loops.cutting.blocks import BlockJump, CodeBlock
from oddsmith.rules.loops.liveness import Liveness
from oddsmith.rules.loops.reading.names import is_temporary, quote, read
from oddsmith.rules.loops.reading.obstacles import cannot_merge
from oddsmith.rules.loops.reading.scopes import FunctionScope, Variable


class Linker:
    """Hands new code the values that it needs, as closure variables. Globals are left alone.

    `replacement` may give a cell to use in place of one of the user's names.
    """

    def __init__(self, replacement: Callable[[FunctionScope, str], CellType | None]) -> None:
        self._replacement = replacement
        self.cells: dict[str, CellType] = {}
        self._names: dict[int, str] = {}

    def constant(self, value: object) -> str:
        if id(value) not in self._names:
            self._names[id(value)] = name = self.new_name()
            self.cells[name].cell_contents = value
        return self._names[id(value)]

    def new_name(self) -> str:
        """Its cell is empty for now."""
        self.cells[name := f"_value{len(self.cells)}_"] = CellType()
        return name

    def function(
        self, scope: FunctionScope, names: Iterable[str] | ast.arguments, body: list[Any]
    ) -> Any:
        is_listed = not isinstance(names, ast.arguments)
        tree = quote(f"def _piece_({', '.join(names) if is_listed else ''}): pass", scope.tree)  # type: ignore[arg-type]
        tree.body, tree.args = body, tree.args if is_listed else names
        found = {name: self._cell(scope, name) for name in sorted(read(tree))}
        cells = {name: cell for name, cell in found.items() if cell is not None}
        outer = quote(f"def _outer_({', '.join(cells)}): pass", scope.tree)
        outer.body = [tree]
        file = scope.function.__code__.co_filename
        code = _inner(_inner(compile(ast.Module([outer], []), file, "exec", dont_inherit=True)))
        code = code.replace(co_name=scope.name, co_qualname=scope.name)
        closure = tuple(cells[name] for name in code.co_freevars)
        function = FunctionType(code, scope.function.__globals__, scope.name, None, closure)
        vars(function)["_oddsmith_tree"] = tree  # for running on many states at once
        return function

    def _cell(self, scope: FunctionScope, name: str) -> CellType | None:
        found = self.cells.get(name), self._replacement(scope, name), scope.cells.get(name)
        return next((cell for cell in found if cell is not None), None)


def _inner(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


class Pieces:
    """The statements of each block that becomes a function. A jump becomes `return piece(...)`.

    A block with just one way in is written out in place instead.
    """

    def __init__(self, blocks: list[CodeBlock], liveness: Liveness, linker: Linker) -> None:
        self._liveness, self._linker = liveness, linker
        jumps = [(block, node) for block in blocks for node in block.jumps()]
        ways_in = Counter(node.block for _, node in jumps)
        crossed = {node.block for block, node in jumps if node.block.scope is not block.scope}
        self.names = {
            block: linker.new_name()
            for block in blocks
            if ways_in[block] != 1 or block.is_stop or block in crossed
        }
        self._labels: dict[FunctionScope, dict[Variable, str]] = {}

    def variables(self, block: CodeBlock) -> list[Variable]:
        """What its function takes: callers' variables first, and each scope's as they are met."""
        return sorted(self._liveness.taken_by(block), key=_place)

    def label(self, variable: Variable, scope: FunctionScope) -> str:
        """Its own name, unless it is a caller's and the name means something else in this scope."""
        labels = self._labels.setdefault(scope, {})
        if scope.variable(variable.name) == variable or is_temporary(variable.name):
            return variable.name
        if variable not in labels:
            taken, outer = set(labels.values()), scope
            while True:
                taken |= outer.names | read(outer.tree)
                if not outer.parent:
                    break
                outer = outer.parent
            label = variable.name
            while label in taken:
                label += f"_in_{variable.scope.tree.name}"
            labels[variable] = label
        return labels[variable]

    def body(self, block: CodeBlock) -> list[Any]:
        scope, at, liveness = block.scope, block.at, self._liveness
        statements = self._written(block.body, scope)
        unset, taken, opening = self._linker.constant(UNSET), self.variables(block), []
        for variable in sorted(liveness.unsure.intersection(liveness.needs[block]), key=_place):
            name = self.label(variable, scope)
            opening += [quote(f"{name} = {unset}", at)] * (variable not in taken)
            opening.append(quote(f"if {name} is {unset}: del {name}", at))
        return [*opening, *self._helpers(statements, scope), *statements]

    def _helpers(self, statements: list[Any], scope: FunctionScope) -> list[ast.FunctionDef]:
        found = []
        for owner, name in sorted(scope.reach(read(*statements)), key=_place):
            if helper := owner.helpers.get(name):
                for used in (name, *sorted(read(helper))):
                    if scope.variable(used) != owner.variable(used):
                        reason = f"{used} means one thing in {name} and another in {scope.name}."
                        raise cannot_merge(f"{reason} Rename one of them.", owner.site(helper))
                found.append(_bare(helper))
        return found

    def _written(self, statements: list[Any], scope: FunctionScope) -> list[Any]:
        written = []
        for node in statements:
            if type(node) is not BlockJump:
                for field in ("body", "orelse", "cases"):
                    if inner := getattr(node, field, None):
                        setattr(node, field, self._written(inner, scope))
                written.append(node)
            elif node.block in self.names:
                written += self._call(node, scope)
            else:
                written += self._written(node.block.body, scope)
        return written

    def _call(self, node: BlockJump, scope: FunctionScope) -> list[Any]:
        names, written = [], []
        for variable in self.variables(node.block):
            names.append(name := node.given.get(variable) or self.label(variable, scope))
            if variable in self._liveness.unsure and variable not in node.given:
                unset = self._linker.constant(UNSET)
                written.append(quote(f"try: {name}\nexcept NameError: {name} = {unset}", node))
        return [*written, quote(f"return {self.names[node.block]}({', '.join(names)})", node)]


def bare_arguments(tree: ast.FunctionDef) -> ast.arguments:
    """Its parameters, without defaults or annotations."""
    taken = _bare(tree).args
    taken.defaults, taken.kw_defaults = [], [None] * len(taken.kwonlyargs)
    return taken


def _bare(tree: ast.FunctionDef) -> ast.FunctionDef:
    """Annotations may name things that were never meant to be looked up."""
    copy = deepcopy(tree)
    copy.returns = None
    for node in ast.walk(copy.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return copy


def _place(variable: Variable) -> tuple[int, int, str]:
    scope, name = variable
    met = [*scope.bindings, name]
    return len(list(scope.callers())), met.index(name), name
