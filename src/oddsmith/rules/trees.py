"""One call of a rule as a tree that can be walked."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from oddsmith.rules.forks import Event, Fork
from oddsmith.rules.replay import Trace, replaying
from oddsmith.rules.states import Rule


class Node:
    """A fork, and what follows each of its branches: another `Node`, or a result."""

    __slots__ = ("children", "fork")

    def __init__(self, fork: Fork, children: list[Any]) -> None:
        self.fork = fork
        self.children = children


class Tree(NamedTuple):
    root: Any  # a Node, or the result of a rule that has no fork
    hidden: bool  # whether anything was seen by only one player


def explore(rule: Rule, values: tuple[Any, ...] = ()) -> Tree:
    """The tree of one call. For many calls, share one `replaying()` and use `grow`."""
    with replaying() as replay:
        trace = replay.trace(rule, values)
    return Tree(grow(trace), replay.hidden)


def grow(trace: Trace) -> Any:
    """The root of a trace's tree."""
    results = iter(trace.results)
    top: list[Any] = []
    unfinished = [(top, 1)]
    for fork in trace.shape:
        siblings, room = unfinished[-1]
        siblings.append(next(results) if fork is None else Node(fork, []))
        if len(siblings) == room:
            unfinished.pop()
        if fork is not None:
            unfinished.append((siblings[-1].children, len(fork.options)))
    return top[0]


def flatten(root: Any) -> Trace:
    """The reverse of `grow`."""
    trace, waiting = Trace([], []), [root]
    while waiting:
        node = waiting.pop()
        if type(node) is Node:
            trace.shape.append(node.fork)
            waiting += reversed(node.children)
        else:
            trace.shape.append(None)
            trace.results.append(node)
    return trace


def walk(shape: Iterable[Fork | None]) -> Iterator[tuple[Fork | None, Sequence[Event]]]:
    """Each fork and each end of a shape, with the path to it. The path is reused: copy to keep."""
    path: list[Event] = []
    for fork in shape:
        yield fork, path
        if fork is not None:
            path.append(Event(fork, 0))
            continue
        while path and path[-1].branch + 1 == len(path[-1].fork.options):
            path.pop()
        if path:
            path[-1] = Event(path[-1].fork, path[-1].branch + 1)


def paths(trace: Trace) -> Iterator[tuple[Fraction, Any, tuple[Event, ...]]]:
    """Each result, with the chance of the rolls on its path, and that path."""
    for result, path in ends(trace):
        yield Fraction(*ways_of(path)), result, tuple(path)


def ends(trace: Trace) -> Iterator[tuple[Any, Sequence[Event]]]:
    """Each result, and the path to it. The path is reused, as in `walk`."""
    return zip(trace.results, (path for fork, path in walk(trace.shape) if not fork), strict=True)


def ways_of(path: Iterable[Event]) -> tuple[int, int]:
    """In how many ways the rolls on a path can come, and out of how many."""
    ways = total = 1
    for fork, branch in path:
        if fork.weights:
            ways, total = ways * fork.weights[branch], total * fork.total
    return ways, total
