"""Lifts out of an expression the calls that play may have to stop inside.

`total += 2 * turn()` becomes `_1_ = turn()` and `total += 2 * _1_` (A-normal form). Whatever
Python would have worked out before the call is worked out first, and kept in a temporary.
"""

import ast
from abc import ABC, abstractmethod
from copy import deepcopy
from typing import Any

from oddsmith.rules.loops.cutting.blocks import CodeBlock, jump
from oddsmith.rules.loops.reading.effects import EAGER_FOLDS
from oddsmith.rules.loops.reading.names import COMPREHENSIONS, bound, expression, nodes_run, quote
from oddsmith.rules.loops.reading.scopes import UNKNOWN, FunctionScope

Slot = tuple[Any, Any]  # where a child is: a node and its field, or a list and a place in it

# How to work through `kind(item for ...)` as a loop: the result at first, and a step.
_GATHERING = ("[]", "RESULT.append(ITEM)")
_FOLDS: dict[object, tuple[str, str]] = {
    sum: ("0", "SET = RESULT + ITEM"),
    any: ("False", "if ITEM: SET = True"),
    all: ("True", "if not ITEM: SET = False"),
    len: ("0", "SET = RESULT + FOLD([ITEM])"),
    **dict.fromkeys([max, min], ("[]", "SET = [FOLD([*RESULT, ITEM])]")),
    **dict.fromkeys([frozenset, list, set, sorted, tuple], _GATHERING),
}


class Hoisting(ABC):
    """The half of the lowering that deals with expressions."""

    scope: FunctionScope
    block: CodeBlock

    @abstractmethod
    def lower(self, statements: list[ast.stmt]) -> None: ...
    @abstractmethod
    def emit(self, statement: ast.stmt) -> None: ...
    @abstractmethod
    def new_block(self, at: ast.AST) -> CodeBlock: ...
    @abstractmethod
    def temporary(self) -> str: ...
    @abstractmethod
    def constant(self, value: object) -> str: ...
    @abstractmethod
    def inlined(self, call: ast.Call, function: object = UNKNOWN) -> FunctionScope | None: ...
    @abstractmethod
    def inline(self, call: ast.Call, callee: FunctionScope, size: int | None) -> ast.expr: ...
    @abstractmethod
    def repeats_a_fork(self, node: ast.AST) -> bool: ...

    def must_hoist(self, node: ast.AST) -> bool:
        if isinstance(node, ast.NamedExpr) or self._comprehension(node):
            return True
        if isinstance(node, ast.Call) and (self.inlined(node) or self._method(node)):
            return True
        return any(self.must_hoist(_at(slot)) for slot in _slots(node))

    def value(self, node: Any, size: int | None = None) -> Any:
        """The same expression, with statements written for what had to be lifted out of it.

        `size` is the number of names that it is about to be unpacked into.
        """
        if not self.must_hoist(node):
            return node
        match node:
            case ast.NamedExpr(target, given):
                self.emit(quote(f"{target.id} = GIVEN", node, GIVEN=self.value(given)))
                return expression(target.id, node)
            case ast.BoolOp(join, [first, *rest]):
                result, test = self.temporary(), "" if isinstance(join, ast.And) else "not"
                others = (
                    rest[0] if len(rest) == 1 else ast.copy_location(ast.BoolOp(join, rest), node)
                )
                self.lower([quote(f"{result} = FIRST", node, FIRST=first)])
                self.lower([quote(f"if {test} {result}: {result} = REST", node, REST=others)])
                return expression(result, node)
            case ast.IfExp(test, yes, no):
                result = self.temporary()
                text = f"if TEST: {result} = YES\nelse: {result} = NO"
                self.lower([quote(text, node, TEST=test, YES=yes, NO=no)])
                return expression(result, node)
        if comprehension := self._comprehension(node):
            return self._as_loop(node, comprehension)
        if isinstance(node, ast.Call) and (callee := self.inlined(node)):
            self._hoist_children(node, every=True)
            return self.inline(node, callee, size)
        if isinstance(node, ast.Call) and (method := self._method(node)):
            return self._if_it_is_the_method(node, method)
        self._hoist_children(node)
        return node

    def branch(self, test: ast.expr, yes: CodeBlock, no: CodeBlock) -> None:
        """Go one way or the other."""
        match test:
            case ast.Constant(truth):
                self.emit(jump(yes if truth else no, test))
            case ast.UnaryOp(ast.Not(), opposite) if self.must_hoist(test):
                self.branch(opposite, no, yes)
            case ast.BoolOp(join, [*earlier, last]) if self.must_hoist(test):
                for part in earlier:
                    onward = self.new_block(part)
                    self.branch(part, *((onward, no) if type(join) is ast.And else (yes, onward)))
                    self.block = onward
                self.branch(last, yes, no)
            case _:
                either = ast.If(self.value(test), [jump(yes, test)], [jump(no, test)])
                self.emit(ast.copy_location(either, test))

    def kept(self, node: Any) -> Any:
        """A name for the value that the expression has now."""
        if isinstance(node, ast.Starred):
            node.value = self.kept(expression("(*ALL,)", node, ALL=node.value))
            return node
        if isinstance(node, ast.Slice):
            for slot in _slots(node):
                _put(slot, self.kept(_at(slot)))
            return node
        name = self.temporary()
        self.emit(quote(f"{name} = VALUE", node, VALUE=node))
        return expression(name, node)

    def _hoist_children(self, node: ast.AST, every: bool = False) -> None:
        """With `every`, each argument of a call ends up as a name."""
        slots = _slots(node)[1:] if every else _slots(node)
        needs = [self.must_hoist(_at(slot)) for slot in slots]
        for place, slot in enumerate(slots):
            child = self.value(_at(slot))
            later = [_at(other) for other in slots[place + 1 :]]
            if every or any(needs[place + 1 :]):
                child = self._settled(child, later, is_function=slot == (node, "func"), named=every)
            _put(slot, child)

    def _settled(self, node: Any, later: list[Any], is_function: bool, named: bool) -> Any:
        if isinstance(node, ast.Name) and not self.may_change(node.id, later):
            return node
        if isinstance(node, ast.Constant) and not named:
            return node
        if is_function and isinstance(node, ast.Attribute):
            node.value = self._settled(node.value, later, False, named)
            return node
        return self.kept(node)

    def may_change(self, name: str, later: list[Any]) -> bool:
        variable = self.scope.variable(name)
        return bool(variable and name in {*variable.scope.nonlocals, *bound(*later)})

    def _method(self, call: ast.Call) -> object:
        """The one method that `something.name()` is likely to run, if that is to be inlined."""
        if not isinstance(call.func, ast.Attribute) or hasattr(call, "is_left_alone"):
            return None
        methods = self.scope.methods(call.func.attr)
        is_inlined = len(methods) == 1 and self.inlined(_with_self(call), methods[0])
        return methods[0] if is_inlined else None

    def _if_it_is_the_method(self, call: Any, method: object) -> ast.expr:
        owner = call.func.value = self.kept(self.value(call.func.value))
        result, known = self.temporary(), self.constant(method)
        same, other, after = (self.new_block(call) for _ in range(3))
        runs = f"{self.constant(_runs)}({owner.id}, {call.func.attr!r}, {known})"
        self.branch(expression(runs, call), same, other)
        direct = _with_self(deepcopy(call))
        callee = self.inlined(direct, method)
        assert callee
        self.block = same
        self._hoist_children(direct, every=True)
        self.emit(quote(f"{result} = CALL", call, CALL=self.inline(direct, callee, None)))
        self.emit(jump(after, call))
        self.block, call.is_left_alone = other, True
        self.lower([quote(f"{result} = CALL", call, CALL=call), jump(after, call)])
        self.block = after
        return expression(result, call)

    def _comprehension(self, node: ast.AST) -> Any:
        """The comprehension that this is, or uses up, if it is to be written out as a loop."""
        inner: Any = node
        if isinstance(node, ast.Call) and len(node.args) == 1 and not node.keywords:
            function, (inner,) = self.scope.value(node.func), node.args
            lazy = _FOLDS.keys() - {len} if isinstance(inner, ast.GeneratorExp) else ()
            folds = EAGER_FOLDS if isinstance(inner, ast.ListComp) else lazy
            if not any(function is fold for fold in folds):
                return None
        elif isinstance(node, ast.GeneratorExp) or not isinstance(node, COMPREHENSIONS):
            return None
        if any(isinstance(part, ast.Lambda | ast.NamedExpr) for part in nodes_run(inner)):
            return None
        return inner if self.repeats_a_fork(node) else None

    def _as_loop(self, node: Any, comprehension: Any) -> ast.expr:
        result, loops = self.temporary(), comprehension.generators
        fold = self.scope.value(node.func) if isinstance(node, ast.Call) else None
        source, loops[0].iter = loops[0].iter, ast.Constant(None)
        fresh = {name: self.temporary() for name in bound(*(loop.target for loop in loops))}
        for part in ast.walk(comprehension):
            if isinstance(part, ast.Name):
                part.id = fresh.get(part.id, part.id)
        loops[0].iter = source
        if hasattr(comprehension, "key"):
            pair = {"KEY": comprehension.key, "VALUE": comprehension.value}
            comprehension.elt, fold = expression("(KEY, VALUE)", node, **pair), dict
        elif type(comprehension) is ast.SetComp:
            fold = set
        first, step = _FOLDS.get(fold, _GATHERING)
        text = step.replace("SET", result).replace("RESULT", result)
        text = text.replace("FOLD", self.constant(fold))
        body, after = [quote(text, node, ITEM=comprehension.elt)], self.new_block(node)
        if fold in (any, all):
            body[0].body.append(jump(after, node))
        for loop in reversed(loops):
            for test in reversed(loop.ifs):
                body = [ast.copy_location(ast.If(test, body, []), node)]
            body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), node)]
        self.lower([quote(f"{result} = {first}", node), *body, jump(after, node)])
        self.block = after
        is_done = fold is None or first != "[]"
        return expression(result if is_done else f"{self.constant(fold)}({result})", node)


def _runs(owner: object, name: str, method: object) -> bool:
    found = getattr(owner, name)
    return getattr(found, "__func__", None) is method and found.__self__ is owner


def _with_self(call: Any) -> ast.Call:
    function = expression("_method_", call)
    return ast.copy_location(ast.Call(function, [call.func.value, *call.args], call.keywords), call)


def _slots(node: ast.AST) -> list[Slot]:
    """The children of an expression, in the order that Python works them out.

    Those that it might skip are left out, except where `Hoisting.value` knows how to skip them.
    """
    match node:
        case ast.Lambda() | ast.JoinedStr():
            return []
        case _ if isinstance(node, COMPREHENSIONS):
            return []
        case ast.Compare(_, _, others):
            return [(node, "left"), (others, 0)]
        case ast.Dict(keys, values):
            pairs = (((keys, at), (values, at)) for at in range(len(keys)))
            return [slot for pair in pairs for slot in pair if _at(slot)]
        case ast.Call(_, given, keywords):
            named = [(keyword, "value") for keyword in keywords]
            return [(node, "func"), *((given, at) for at in range(len(given))), *named]
    slots: list[Slot] = []
    for field, child in ast.iter_fields(node):
        if isinstance(child, ast.expr):
            slots.append((node, field))
        elif isinstance(child, list):
            slots += [(child, at) for at, item in enumerate(child) if isinstance(item, ast.expr)]
    return slots


def _at(slot: Slot) -> Any:
    holder, place = slot
    return holder[place] if isinstance(holder, list) else getattr(holder, place)


def _put(slot: Slot, node: ast.AST) -> None:
    holder, place = slot
    if isinstance(holder, list):
        holder[place] = node
    else:
        setattr(holder, place, node)
