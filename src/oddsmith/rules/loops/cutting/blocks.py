"""A function's control-flow graph: blocks of ordinary statements, each ending in jumps."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from oddsmith.rules.loops.reading.effects import Effect
from oddsmith.rules.loops.reading.names import nodes_run
from oddsmith.rules.loops.reading.scopes import FunctionScope, Variable


@dataclass(eq=False)
class CodeBlock:
    """At a `stop`, play waits to be merged with every other way of getting there.

    `shown` are variables to keep at a stop even if the rule is done with them, for a policy's sake.
    """

    scope: FunctionScope
    at: ast.AST  # the user's statement that it comes from
    shown: tuple[Variable, ...] = ()
    body: list[Any] = field(default_factory=list)
    forks: Effect = Effect.NONE  # what its first statement does, if that is a roll or a choice
    is_stop: bool = False
    is_entry: bool = False  # whether its scope's function starts here

    def jumps(self) -> Iterator["BlockJump"]:
        return (x for statement in self.body for x in nodes_run(statement) if type(x) is BlockJump)


class BlockJump(ast.stmt):
    """Go to a block. `given` sets variables of another scope on the way, from names in this one."""

    _fields = ()
    block: CodeBlock
    given: dict[Variable, str]


def jump(block: CodeBlock, at: ast.AST, given: dict[Variable, str] | None = None) -> BlockJump:
    node = BlockJump()
    node.block, node.given = block, given or {}
    return ast.copy_location(node, at)


def reachable(start: CodeBlock, *, past_stops: bool = True) -> list[CodeBlock]:
    """The blocks that one jump or more can lead to, nearest first."""
    found: dict[CodeBlock, None] = {}
    waiting = [start]
    for block in waiting:
        for onward in (node.block for node in block.jumps()):
            if onward not in found and (past_stops or not onward.is_stop):
                found[onward] = None
                waiting.append(onward)
    return list(found)
