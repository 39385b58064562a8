"""`[roll(die) for _ in range(n)]` is rolled as a pool, where nothing could tell the dice's order.

Ten d6 can land in 3,003 ways as a pool, and in 60 million one by one.
"""

import ast
from collections.abc import Callable, Collection
from typing import Any

from oddsmith.dice import Die, d
from oddsmith.rules.loops.reading.effects import Effect, Effects
from oddsmith.rules.loops.reading.names import expression, read, replaced
from oddsmith.rules.loops.reading.order import unordered_kinds
from oddsmith.rules.loops.reading.scopes import FunctionScope
from oddsmith.rules.states import running
from oddsmith.rules.verbs import roll


def pool_handfuls(
    body: list[ast.stmt],
    scope: FunctionScope,
    effects: Effects,
    wanted: Collection[str],
    constant: Callable[[object], str],
) -> list[ast.stmt]:
    """The body must be a copy. `constant` gives a name to a value that the new code needs."""

    def pooled(node: ast.expr) -> ast.expr:
        match node:
            case ast.ListComp(ast.Call(verb, [die], []), [loop]) | ast.GeneratorExp(
                ast.Call(verb, [die], []), [loop]
            ) if scope.value(verb) is roll and _is_alike_each_time(die, loop, scope, effects):
                text = f"{constant(handful)}(ROUNDS, DIE)"
                node = expression(text, node, DIE=die, ROUNDS=loop.iter)
                vars(node)["is_a_handful"] = True
        return node

    def instead(node: Any) -> ast.AST | None:
        match node:
            case ast.Assign([ast.Name(name)], ast.ListComp() as dice) if name in scope.names:
                if list in unordered_kinds(scope, name, wanted):
                    node.value = pooled(dice)
            case ast.Call(function, [dice], keywords) if scope.value(function) is sorted:
                if all(keyword.arg == "reverse" for keyword in keywords):
                    node.args = [pooled(dice)]
        # A simulation finds a choice by the rolls just before it, so those must stay as they are.
        is_simple = isinstance(node, ast.stmt) and not hasattr(node, "body")
        keeps = is_simple and Effect.CHOICE in effects.of(node, scope)
        return node if keeps or isinstance(node, ast.FunctionDef | ast.Lambda) else None

    return [replaced(statement, instead) for statement in body]


def _is_alike_each_time(
    die: ast.expr, loop: ast.comprehension, scope: FunctionScope, effects: Effects
) -> bool:
    is_counting = isinstance(loop.iter, ast.Call) and scope.value(loop.iter.func) is range
    is_bare = isinstance(loop.target, ast.Name) and loop.target.id not in read(die) and not loop.ifs
    calls = (node for node in ast.walk(die) if isinstance(node, ast.Call))
    makes_a_die = all(scope.value(call.func) is d for call in calls)
    return is_counting and is_bare and makes_a_die and not effects.of(loop.iter, scope)


def handful(rounds: range, die: Any) -> list[Any]:
    if running.get().is_playing or not isinstance(die, Die) or die.tail or len(rounds) < 2:
        return [roll(die) for _ in rounds]
    return list(roll(die.pool(len(rounds))))
