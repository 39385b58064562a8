"""A function as batches see it: its syntax tree, its variables, and what its other names mean."""

import ast
import builtins
import inspect
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import count, islice
from types import CodeType, FunctionType, GeneratorType, ModuleType
from typing import Any, TypeGuard

from oddsmith.rules.batches.store import UnfitError
from oddsmith.rules.forks import is_ours
from oddsmith.rules.states import Rule, is_state
from oddsmith.rules.syntax import tree_of

MISSING: Any = object()
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

_LONGEST_LOOP = 1000
_SHORT_TABLE = 100  # a longer one is not searched for functions
_INTROSPECTION = frozenset({"id", "locals", "vars", "eval", "exec", "_getframe", "is_", "is_not"})
_UNUSUAL = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR | inspect.CO_COROUTINE
_serial = count()


def listed(items: Iterable[Any]) -> tuple[Any, ...]:
    """What a `for` loop would meet, if it is safe to find that out beforehand."""
    if isinstance(items, GeneratorType | map | filter):
        raise UnfitError
    if len(found := tuple(islice(items, _LONGEST_LOOP + 1))) > _LONGEST_LOOP:
        raise UnfitError
    return found


def sort_of(value: Any) -> tuple[type, bool]:
    """Its type, and whether it holds only things that cannot change."""
    try:
        hash(tuple(value) if type(value) in (list, set, tuple) else None)
    except TypeError:
        return type(value), False
    return type(value), True


def is_like(value: Any, sort: tuple[type, bool]) -> bool:
    return sort_of(value) == sort


# For the code that lowering writes, under names that a rule cannot have redefined.
_HELPERS = {"_listed_": listed, "_bool_": bool, "_len_": len, "_list_": list, "_set_": set}


class StepScope:
    """One call of a function. Each of its variables is kept in a register of the batch."""

    def __init__(self, function: Any, tree: ast.FunctionDef | None, **known: Any) -> None:
        self.function = function
        self.registers: dict[str, str] = {}
        self.inner: dict[str, ast.FunctionDef] = {}  # the functions defined inside it
        self._known = _HELPERS | known
        if tree is not None:
            code, cells = function.__code__, function.__closure__ or ()
            self._known |= zip(code.co_freevars, (c.cell_contents for c in cells), strict=True)
            self.inner = {x.name: x for x in tree.body if _is_plain_inner(x, tree)}
            for name in {*code.co_varnames, *code.co_cellvars} - self.inner.keys():
                self.add(name)

    def add(self, name: str = "") -> str:
        """A new variable, with a name of its own unless one is given."""
        register = f"_{next(_serial)}_"
        self.registers[name or register] = register
        return name or register

    def constant(self, value: Any) -> str:
        """A name by which new code can have this value."""
        self._known[name := f"_{next(_serial)}_"] = value
        return name

    def meaning(self, node: ast.AST) -> Any:
        """What a global name stands for, or `module.name` or `Class.name`. Otherwise MISSING."""
        if isinstance(node, ast.Attribute):
            owner = self.meaning(node.value)
            is_fixed = isinstance(owner, ModuleType | type)
            return getattr(owner, node.attr, MISSING) if is_fixed else MISSING
        if not isinstance(node, ast.Name) or node.id in self.registers or node.id in self.inner:
            return MISSING
        homes = (self._known, getattr(self.function, "__globals__", {}), vars(builtins))
        return next((home[node.id] for home in homes if node.id in home), MISSING)

    def reads(self, node: ast.AST) -> list[str]:
        """The variables that some code needs, with those of any inner function that it names."""
        return [name for name in self._needs(node) if name in self.registers]

    def leads_on(self, node: ast.AST) -> bool:
        """Whether some code calls a `@state` function, itself or through helpers."""
        named = [self.meaning(part) for part in ast.walk(node)]
        return any(is_state(x) or is_adaptable(x) for x in _reachable(named, past_states=False))

    def compiled(self, statement: ast.stmt, inputs: Sequence[str], outputs: Sequence[str]) -> Rule:
        """One statement as a function. It keeps its place in the file, for forks to be named by."""
        made = ast.parse(
            f"def _outer_({', '.join(self._known)}):\n def _step_({', '.join(inputs)}):\n"
            f"  return ({''.join(f'{name}, ' for name in outputs)})\n return _step_"
        )
        step: Any = made.body[0].body[0]  # type: ignore[attr-defined]
        inner = [self.inner[name] for name in self._needs(statement) if name in self.inner]
        step.body[:0] = [*inner, statement]
        file = self.function.__code__.co_filename if self.function else __file__
        [outer] = _codes_in(_quietly_compiled(made, file), deep=False)
        made_step: Rule = FunctionType(outer, getattr(self.function, "__globals__", {}))(
            *self._known.values()
        )
        return made_step

    def _needs(self, node: ast.AST) -> list[str]:
        names = list(dict.fromkeys(free_names(node)))
        for name in names:
            if name in self.inner:
                names += set(free_names(self.inner[name])).difference(names)
        return names


def free_names(node: ast.AST) -> Iterator[str]:
    """The names that some code reads from outside itself."""
    bound: set[str] = set()
    parts = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        yield node.target.id
    elif isinstance(node, COMPREHENSIONS):
        yield from free_names(node.generators[0].iter)
        bound = {name for loop in node.generators for name in stored_names(loop.target)}
    elif isinstance(node, ast.Lambda | ast.FunctionDef):
        yield from free_names(node.args)
        bound = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        bound.update(name for part in parts for name in stored_names(part))
    for part in parts:
        yield from (name for name in free_names(part) if name not in bound)


def stored_names(node: ast.AST) -> Iterator[str]:
    """The variables that some code assigns to."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
        yield node.name
    if not isinstance(node, (*COMPREHENSIONS, ast.Lambda, ast.FunctionDef)):
        for part in ast.iter_child_nodes(node):
            yield from stored_names(part)


def definition_of(function: Any) -> ast.FunctionDef | None:
    """The tree of a user's ordinary function, if its text is at hand and still matches its code."""
    if type(function) is not FunctionType or is_state(function):
        return None
    code = function.__code__
    if code.co_flags & _UNUSUAL or is_ours(code.co_filename):
        return None
    tree = vars(function).get("_oddsmith_tree")
    return tree or _definitions(tree_of(code.co_filename)).get(code)


def is_adaptable(callee: Any) -> bool:
    """Whether it is the top of a rewritten loop, which has a plain form for each sort of value."""
    return hasattr(type(callee), "as_function")


def minds_identity(rule: Rule) -> bool:
    """Whether a rule, or a helper of its, could tell one object from an equal one."""
    for function in _reachable([rule], past_states=True):
        if tree := definition_of(function):
            scope = StepScope(function, tree)
            if any(_tests_identity(node, scope) for node in ast.walk(tree)):
                return True
    return False


def _tests_identity(node: ast.AST, scope: StepScope) -> bool:
    if isinstance(node, ast.Call):
        return getattr(scope.meaning(node.func), "__name__", None) in _INTROSPECTION
    if not isinstance(node, ast.Compare):
        return False
    sides = [_is_unique(side, scope) for side in (node.left, *node.comparators)]
    return any(
        isinstance(test, ast.Is | ast.IsNot) and not (sides[at] or sides[at + 1])
        for at, test in enumerate(node.ops)
    )


def _is_unique(node: ast.expr, scope: StepScope) -> bool:
    """Whether this is an object that equals only itself."""
    if isinstance(node, ast.Call):
        return scope.meaning(node.func) is type
    value = node.value if isinstance(node, ast.Constant) else scope.meaning(node)
    is_lone = value is not MISSING and type(value).__eq__ is object.__eq__
    return is_lone or value is None or isinstance(value, bool | Enum)


def _reachable(start: Iterable[Any], past_states: bool) -> Iterator[FunctionType]:
    """The user's functions among these things, and all that those name, however indirectly."""
    waiting, seen = list(start), set()
    while waiting:
        if id(item := waiting.pop()) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, dict | list | tuple) and len(item) < _SHORT_TABLE:
            waiting += item.values() if isinstance(item, dict) else item
        elif isinstance(item, type):
            waiting += vars(item).values()
        elif is_adaptable(item):
            yield item
        elif is_state(item):
            yield item
            waiting += [item.__wrapped__] * past_states
        elif callable(item):
            waiting += [getattr(item, name, None) for name in ("__wrapped__", "func")]
            if type(item) is FunctionType and _is_users(item):
                yield item
                codes = item.__code__, *_codes_in(item.__code__)
                waiting += [item.__globals__.get(x) for code in codes for x in code.co_names]
                waiting += [cell.cell_contents for cell in item.__closure__ or ()]


def _is_users(function: FunctionType) -> bool:
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    is_library = package in sys.stdlib_module_names or package == "numpy"
    return not (is_library or is_ours(function.__code__.co_filename))


def _is_plain_inner(node: ast.stmt, outer: ast.FunctionDef) -> TypeGuard[ast.FunctionDef]:
    """Whether it is a function that could as well be defined just where it is used."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.args.defaults:
        return False
    namesakes = [x for x in ast.walk(outer) if getattr(x, "name", None) == node.name]
    is_once = namesakes == [node] and not any(node.name in stored_names(x) for x in outer.body)
    keeps = any(node.args.kw_defaults) or any(isinstance(x, ast.Nonlocal) for x in ast.walk(node))
    return is_once and not keeps


@lru_cache(maxsize=16)
def _definitions(module: ast.Module) -> dict[CodeType, ast.FunctionDef]:
    """By their code, which equals a function's only if the text is what it was compiled from."""
    trees = {
        (node.name, min([node.lineno, *(x.lineno for x in node.decorator_list)])): node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef)
    }
    try:
        codes = _codes_in(_quietly_compiled(module, ""))
    except SyntaxError:
        return {}
    return {
        code: trees[at] for code in codes if (at := (code.co_name, code.co_firstlineno)) in trees
    }


def _quietly_compiled(module: ast.Module, file: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):  # they were shown when the file was loaded
        return compile(module, file, "exec", dont_inherit=True)


def _codes_in(code: CodeType, deep: bool = True) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_in(constant) if deep else ()
