"""One call of a user's function, as far as it can be understood without running it."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from inspect import Parameter, Signature
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from oddsmith.rules.forks import Site
from oddsmith.rules.loops.reading.names import LOOPS, body_nodes, bound, own_names, parameters, read
from oddsmith.rules.loops.reading.source import definition_of, is_users

UNKNOWN: Any = object()

# These use up a generator, or call a `key`, before they return.
EAGER = {"all", "any", "choose", "extend", "join", "max", "min", "next", "prod", "sort", "sorted"}
EAGER |= {"Counter", "Deck", "Die", "deque", "dict", "frozenset", "list", "set", "sum", "tuple"}


class Variable(NamedTuple):
    scope: "FunctionScope"
    name: str


class FunctionScope:
    """`parent` is the scope that a nested `def` was written in, and `caller` the one that calls it.

    `function` supplies the file and the global names. `given` are arguments known beforehand.
    """

    def __init__(
        self,
        function: FunctionType,
        tree: ast.FunctionDef,
        given: Mapping[str, Any],
        caller: "FunctionScope | None" = None,
        parent: "FunctionScope | None" = None,
    ) -> None:
        self.function, self.tree, self.caller, self.parent = function, tree, caller, parent
        names, self.bindings = _variables_of(tree)
        self.names = set(names)  # the rewriting adds its own
        self.known = {name: value for name, value in given.items() if self.is_steady(name)}

    @classmethod
    def of(
        cls, function: object, given: Mapping[str, Any], caller: "FunctionScope | None" = None
    ) -> "FunctionScope | None":
        """None unless it is a user's function whose text can be read."""
        if not isinstance(function, FunctionType) or not is_users(function):
            return None
        tree = definition_of(function)
        return cls(function, tree, given, caller) if tree else None

    @property
    def name(self) -> str:
        return self.tree.name if self.parent else self.function.__name__

    def site(self, node: Any) -> Site:
        return Site(self.function.__code__.co_filename, node.lineno)

    def callers(self) -> Iterator["FunctionScope"]:
        """This scope, and then those that are waiting for it."""
        yield self
        if self.caller:
            yield from self.caller.callers()

    def variable(self, name: str) -> Variable | None:
        """None for a name from outside the rule."""
        if name in self.names:
            return Variable(self, name)
        return self.parent.variable(name) if self.parent else None

    def helper(self, name: str) -> ast.FunctionDef | None:
        variable = self.variable(name)
        return variable.scope.helpers.get(name) if variable else None

    def reach(self, names: Iterable[str]) -> set[Variable]:
        """These variables, and those that any nested helpers among them use."""
        found: set[Variable] = set()
        waiting = [self.variable(name) for name in names]
        for variable in waiting:
            if variable and variable not in found:
                found.add(variable)
                if helper := variable.scope.helpers.get(variable.name):
                    waiting += map(variable.scope.variable, read(helper))
        return found

    def variables_read(self, *nodes: ast.AST) -> set[Variable]:
        return {v for v in self.reach(read(*nodes)) if v.name not in v.scope.helpers}

    def is_steady(self, name: str) -> bool:
        """Whether it is given one value in a call, and keeps it."""
        return self.bindings[name] == 1 and name not in self._changing

    @cached_property
    def _changing(self) -> set[str]:
        loops = [node for node in body_nodes(self.tree) if isinstance(node, LOOPS)]
        return {*bound(*loops), *self.nonlocals}

    @cached_property
    def nonlocals(self) -> set[str]:
        nodes = ast.walk(self.tree)
        return {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        nodes = ast.walk(self.tree)
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def uses(self, name: str) -> list[ast.Name]:
        """Every place that reads this name, in nested functions too."""
        named = (node for node in self.parents if isinstance(node, ast.Name) and node.id == name)
        return [node for node in named if isinstance(node.ctx, ast.Load)]

    @cached_property
    def helpers(self) -> dict[str, ast.FunctionDef]:
        """The nested functions that are only ever called, and so can be made anew at any time."""
        return {
            node.name: node
            for node in body_nodes(self.tree)
            if isinstance(node, ast.FunctionDef)
            and self.bindings[node.name] == 1
            and not node.decorator_list
            and all(map(_is_literal, filter(None, [*node.args.defaults, *node.args.kw_defaults])))
            and all(map(self._is_only_called, self.uses(node.name)))
        }

    def _is_only_called(self, use: ast.Name) -> bool:
        above = self.parents[use]
        is_key = isinstance(above, ast.keyword) and above.arg == "key"
        return getattr(above, "func", None) is use or (is_key and self.is_used_at_once(use))

    def is_used_at_once(self, node: ast.AST) -> bool:
        """Whether a function or a generator is done with by the end of its statement."""
        passing = ast.Call | ast.keyword | ast.Starred | ast.comprehension | ast.GeneratorExp
        while isinstance(above := self.parents[node], passing):
            if isinstance(above, ast.Call) and called_name(above) in EAGER:
                return True
            node = above
        if isinstance(above, ast.Assign):
            return isinstance(above.targets[0], ast.Tuple)
        return isinstance(above, ast.For) or isinstance(node, ast.comprehension | ast.Starred)

    def value(self, node: ast.AST) -> Any:
        """What a constant, an outside name or a steady argument stands for, or else UNKNOWN."""
        match node:
            case ast.Constant(constant):
                return constant
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return -number
            case ast.Name(name) if variable := self.variable(name):
                return variable.scope.known.get(name, UNKNOWN)
            case ast.Name(name):
                return self.outside.get(name, UNKNOWN)
            case ast.Attribute(base, name) if isinstance(module := self.value(base), ModuleType):
                return getattr(module, name, UNKNOWN)
        return UNKNOWN

    @cached_property
    def outside(self) -> dict[str, Any]:
        found = vars(builtins) | self.function.__globals__
        for name, cell in self.cells.items():
            found[name] = UNKNOWN
            with suppress(ValueError):  # the cell is empty
                found[name] = cell.cell_contents
        return found

    @property
    def cells(self) -> dict[str, Any]:
        cells = self.function.__closure__ or ()
        return dict(zip(self.function.__code__.co_freevars, cells, strict=True))

    def methods(self, name: str) -> list[FunctionType]:
        """What `something.name()` may run, among the user's classes."""
        found = (vars(kind).get(name) for kind in self._classes)
        return [method for method in found if isinstance(method, FunctionType)]

    @cached_property
    def _classes(self) -> list[type]:
        things = (*self.outside.values(), *self.known.values())
        kinds = dict.fromkeys(x if isinstance(x, type) else type(x) for x in things)
        return list(filter(is_users, dict.fromkeys(base for k in kinds for base in k.__mro__)))

    def callee(self, call: ast.Call, function: object = UNKNOWN) -> "FunctionScope | None":
        """The scope of a call to one of the user's functions, if it can be told which."""
        owner = isinstance(call.func, ast.Name) and self.variable(call.func.id)
        if owner and (helper := owner.scope.helpers.get(owner.name)):
            scope: FunctionScope | None = FunctionScope(
                owner.scope.function, helper, {}, self, owner.scope
            )
        else:
            scope = FunctionScope.of(
                self.value(call.func) if function is UNKNOWN else function, {}, self
            )
        if scope and (arguments := scope.arguments(call)) is not None:
            values = {name: self.value(node) for name, node in arguments.items()}
            scope.known = {
                name: value
                for name, value in (scope.defaults | values).items()
                if value is not UNKNOWN and scope.is_steady(name)
            }
        return scope

    def arguments(self, call: ast.Call) -> dict[str, ast.expr] | None:
        """A call's arguments by parameter, in the order written. None if they cannot be paired."""
        taken = self.tree.args
        named: dict[Any, ast.expr] = {keyword.arg: keyword.value for keyword in call.keywords}
        is_spread = None in named or any(isinstance(x, ast.Starred) for x in call.args)
        if is_spread or taken.vararg or taken.kwarg:
            return None
        groups = (
            (taken.posonlyargs, Parameter.POSITIONAL_ONLY),
            (taken.args, Parameter.POSITIONAL_OR_KEYWORD),
            (taken.kwonlyargs, Parameter.KEYWORD_ONLY),
        )
        listed = [
            Parameter(p.arg, kind, default=self.defaults.get(p.arg, Parameter.empty))
            for group, kind in groups
            for p in group
        ]
        try:
            Signature(listed).bind(*call.args, **named)
        except TypeError:
            return None
        return dict(zip(parameters(self.tree), call.args, strict=False)) | named

    @cached_property
    def defaults(self) -> dict[str, Any]:
        taken = self.tree.args
        last, named = self.function.__defaults__ or (), self.function.__kwdefaults__ or {}
        if self.parent:
            pairs = zip(taken.kwonlyargs, taken.kw_defaults, strict=True)
            named = {parameter.arg: ast.literal_eval(node) for parameter, node in pairs if node}
            last = tuple(map(ast.literal_eval, taken.defaults))
        names = [parameter.arg for parameter in (*taken.posonlyargs, *taken.args)]
        return dict(zip(reversed(names), reversed(last), strict=False)) | named


@lru_cache(maxsize=256)
def _variables_of(tree: ast.FunctionDef) -> tuple[set[str], Counter[str]]:
    """Its local variables, and how many places give a value to each name, in the order met."""
    return own_names(tree), Counter([*parameters(tree), *bound(*tree.body)])


def called_name(call: ast.Call) -> str:
    """`f` for `f()` and for `a.f()`."""
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def _is_literal(node: ast.expr) -> bool:
    try:
        hash(ast.literal_eval(node))
    except (TypeError, ValueError):
        return False
    return True
