"""The working for a game with several figures: one set of equations for each, under one play."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from oddsmith.games.report.working import TOO_LARGE, equations
from oddsmith.games.worths import Values
from oddsmith.report.model import Block, Text, Verbatim


def working(by_label: Mapping[str, Values]) -> Iterator[Block]:
    found = []
    for label, values in by_label.items():
        played = replace(values, board=values.play.board, served=())
        blocks = [] if values.graph.unbounded else equations(played)
        found += [
            replace(block, title=f"{label}: {block.title}")
            for block in blocks
            if isinstance(block, Verbatim)
        ]
    if not found:
        yield Text(TOO_LARGE, "quiet")
        return
    yield Text(
        "Each player takes the option that is best for their own figure, and splits ties evenly."
        " With the choices made, every figure is a plain average of what can follow."
    )
    yield from found
