"""What running a piece of a rule may do, found by following its calls.

A wrong guess here costs time and never changes an answer: it decides only what is rewritten.
"""

import ast
from collections.abc import Iterator, Sequence
from enum import Flag, auto
from functools import reduce
from operator import or_
from types import FunctionType

from oddsmith.rules.forks import ME, RIVAL
from oddsmith.rules.loops.reading.names import COMPREHENSIONS, LOOPS, bound, nodes_run
from oddsmith.rules.loops.reading.scopes import UNKNOWN, FunctionScope, called_name
from oddsmith.rules.loops.reading.source import is_users
from oddsmith.rules.states import body_of, is_state
from oddsmith.rules.verbs import chance, choose, draw, roll, seen_only_by


class Effect(Flag):
    NONE = 0
    FORK = auto()  # a roll or a choice
    CHOICE = auto()
    WIDE = auto()  # luck that may go more than two ways
    SEVERAL = auto()  # more than one piece of such luck
    HANDFUL = auto()  # a comprehension of such luck
    UNREAD = auto()  # a call whose text is not known, and so may do anything
    LOOP = auto()  # a loop with a fork in it
    LOOP_IN_A_STATE = auto()  # a call that leads to a @state function with such a loop
    NAMED_PLAYER = auto()
    SECRET = auto()


ANY_LOOP = Effect.LOOP | Effect.LOOP_IN_A_STATE
EAGER_FOLDS = (len, max, min, sum)  # these do the same with a list as they would item by item
_ANYTHING = Effect.FORK | Effect.UNREAD


class Effects:
    """Remembers what each function does."""

    def __init__(self) -> None:
        self._known: dict[object, Effect] = {}
        self._open: set[object] = set()
        self.loop_variables: set[str] = set()  # those given values in functions with such loops

    def of(self, node: ast.AST, scope: FunctionScope) -> Effect:
        found = Effect.NONE
        for inner in nodes_run(node):
            if isinstance(inner, ast.Call):
                effects = self.of_call(inner, scope)
                found |= effects | (Effect.SEVERAL if Effect.WIDE in found & effects else found)
            elif isinstance(inner, COMPREHENSIONS) and Effect.WIDE in self._of_calls(inner, scope):
                found |= Effect.SEVERAL | Effect.HANDFUL
            if self.is_forking_loop(inner, scope):
                found |= Effect.LOOP
        return found

    def is_forking_loop(self, node: ast.AST, scope: FunctionScope) -> bool:
        """`sum(roll(die) for _ in range(30))` is such a loop too."""
        repeated: Sequence[ast.AST]
        if isinstance(node, LOOPS):
            repeated = [*node.body, node.test] if isinstance(node, ast.While) else node.body
        elif terms := _folded(node, scope):
            repeated = [terms.elt, *(test for loop in terms.generators for test in loop.ifs)]
        else:
            return False
        return any(Effect.FORK in self._of_calls(part, scope) for part in repeated)

    def _of_calls(self, node: ast.AST, scope: FunctionScope) -> Effect:
        calls = (inner for inner in nodes_run(node) if isinstance(inner, ast.Call))
        return reduce(or_, (self.of_call(call, scope) for call in calls), Effect.NONE)

    def of_scope(self, scope: FunctionScope) -> Effect:
        key = scope.tree, *(value for value in scope.known.values() if type(value) is FunctionType)
        if key in self._open:
            return Effect.NONE
        if key not in self._known:
            self._open.add(key)
            self._known[key] = self.of(ast.Module(scope.tree.body, []), scope)
            self._open.remove(key)
            if Effect.LOOP in self._known[key]:
                self.loop_variables.update(bound(*scope.tree.body))
        return self._known[key]

    def of_state(self, function: FunctionType, scope: FunctionScope) -> Effect:
        """A call to a @state function runs nothing, but leads on."""
        body = FunctionScope.of(body_of(function), {}, scope)
        later = self.of_scope(body) if body else Effect.NONE
        kept = later & (Effect.SECRET | Effect.NAMED_PLAYER)
        return kept | Effect.LOOP_IN_A_STATE if later & ANY_LOOP else kept

    def of_call(self, call: ast.Call, scope: FunctionScope) -> Effect:
        function = scope.value(call.func)
        if hasattr(call, "is_a_handful"):
            return Effect.FORK | Effect.WIDE | Effect.HANDFUL
        if function is choose or (function is UNKNOWN and called_name(call) == "choose"):
            by = [*call.args[1:], *(given.value for given in call.keywords if given.arg == "by")]
            is_named = any(_may_be_a_name(player, scope) for player in by)
            return Effect.FORK | Effect.CHOICE | (Effect.NAMED_PLAYER if is_named else Effect.NONE)
        if function is roll or function is chance or function is draw:
            return Effect.FORK if function is chance else Effect.FORK | Effect.WIDE
        if function is seen_only_by:
            return Effect.SECRET
        if is_state(function):
            return self.of_state(function, scope)
        return reduce(or_, self._of_callees(call, function, scope), Effect.NONE)

    def _of_callees(
        self, call: ast.Call, function: object, scope: FunctionScope
    ) -> Iterator[Effect]:
        if callee := scope.callee(call):
            yield self.of_scope(callee)
        elif function is UNKNOWN and isinstance(call.func, ast.Attribute):
            for method in scope.methods(call.func.attr):
                callee = FunctionScope.of(method, {}, scope)
                yield self.of_scope(callee) if callee else _ANYTHING
        elif function is UNKNOWN:
            yield _ANYTHING
        elif callable(function) and isinstance(inner := body_of(function), FunctionType):
            if callee := FunctionScope.of(inner, {}, scope):
                yield self.of_scope(callee)
            elif is_users(inner):
                yield _ANYTHING
            elif "choose_as" in inner.__code__.co_names:
                yield Effect.FORK | Effect.CHOICE


def _folded(node: ast.AST, scope: FunctionScope) -> ast.GeneratorExp | ast.ListComp | None:
    """The comprehension in `sum(...)` and its like, which need not remember every item."""
    match node:
        case ast.Call(function, [ast.GeneratorExp() | ast.ListComp() as terms], []) if any(
            scope.value(function) is fold for fold in EAGER_FOLDS
        ):
            return terms
    return None


def _may_be_a_name(player: ast.expr, scope: FunctionScope) -> bool:
    if isinstance(player, ast.IfExp):
        return _may_be_a_name(player.body, scope) or _may_be_a_name(player.orelse, scope)
    value = scope.value(player)
    return value is not ME and value is not RIVAL
