"""What can be asked of a pool's recipe, besides its total."""

from collections.abc import Callable, Sequence
from typing import Any

from oddsmith.dice.cost import one_budget
from oddsmith.dice.distribution.ways import Ways, in_order, with_unknown_tail
from oddsmith.dice.pools import patterns
from oddsmith.dice.pools.apply_modifiers import arranged
from oddsmith.dice.pools.face_sweep import Step, afford_sweep, kept_rolls, sweep
from oddsmith.dice.pools.modifiers import Recipe, most_dice
from oddsmith.dice.pools.sources import FaceSource, PoolSource, Together, faces_of
from oddsmith.errors import OddsmithError, quoted


def largest_set(recipe: Recipe) -> Ways:
    return patterns.within(patterns.largest_set(arranged(recipe)), most_dice(recipe))


def longest_straight(recipe: Recipe) -> Ways:
    mix = arranged(recipe)
    endless = any(kind.shown.tail for lineup in mix for kind, _ in lineup.groups)
    return patterns.within(patterns.longest_straight(mix), most_dice(recipe) if endless else 0)


def wins(ours: Recipe, theirs: Recipe) -> Ways:
    won = patterns.wins(arranged(ours), arranged(theirs))
    return patterns.within(won, min(most_dice(ours), most_dice(theirs)))


def rolls(recipe: Recipe) -> Ways:
    mix = arranged(recipe)
    source = PoolSource(mix, faces_of(mix))
    return with_unknown_tail(in_order(kept_rolls(source)), source.total)


def swept_pools(
    recipes: Sequence[Recipe], step: Callable[..., Any], start: object, lowest_first: bool
) -> Ways:
    mixes = list(map(arranged, recipes))
    faces = faces_of(*mixes, lowest_first=lowest_first)
    sources = [PoolSource(mix, faces, lowest_first=lowest_first) for mix in mixes]
    for source in sources:
        afford_sweep(source)
    if len(sources) == 1:
        return last_states(sources[0], step, start)
    return last_states(Together(sources), spread_counts(step), start)


def last_states(source: FaceSource, step: Step, start: object) -> Ways:
    if not callable(step):
        raise OddsmithError(
            f"A sweep needs a function, step(state, face, count), not {quoted(step)}."
        )
    with one_budget():
        states = sweep(source, step, start)
    if None in states and start is not None:
        raise OddsmithError("The step of a sweep gave None. It must return the next state.")
    return with_unknown_tail(in_order(states), source.total)


def spread_counts(step: Callable[..., Any]) -> Step:
    return (lambda state, face, counts: step(state, face, *counts)) if callable(step) else step
