"""The sum of a pool. Modifiers after the last keep only change what each kept die is worth."""

from collections.abc import Sequence
from math import inf, lcm
from typing import cast

from oddsmith.dice.cost import afford, one_budget
from oddsmith.dice.distribution.sums import add_all
from oddsmith.dice.distribution.tails import POOL_TAIL, Tail
from oddsmith.dice.distribution.ways import Ways, constant, mixture
from oddsmith.dice.outcomes import all_numbers
from oddsmith.dice.pools.apply_modifiers import arranged
from oddsmith.dice.pools.face_values import worth, worth_of_many
from oddsmith.dice.pools.kept_totals import alike_total, endless_total, kept_total, plain_total
from oddsmith.dice.pools.lineups import Lineup, Mix, fresh_dice, labelled
from oddsmith.dice.pools.modifiers import (
    AlikeDice,
    Change,
    EachDie,
    Exploding,
    Modifier,
    Only,
    Part,
    Ranks,
    Recipe,
    Rerolling,
    has_endless_faces,
    most_dice,
)
from oddsmith.dice.pools.sources import faces_of
from oddsmith.dice.symbols import add_symbol_dice, shows_symbols


def total(recipe: Recipe) -> Ways:
    parts, modifiers = recipe
    if len(parts) == 1 == len(modifiers) and (simple := _one_keep(parts[0], modifiers[0])):
        return simple
    cut = len(modifiers)
    while cut and isinstance(modifiers[cut - 1], EachDie):
        cut -= 1
    later = cast("tuple[EachDie, ...]", modifiers[cut:])
    with one_budget():
        if cut:
            return _arranged_total(Recipe(parts, modifiers[:cut]), later)
        if not later and (symbols := _symbol_dice(parts)):
            return add_symbol_dice(symbols)
        return add_all(_part_total(part, later) for part in parts)


def _one_keep(part: Part, modifier: Modifier) -> Ways | None:
    """The commonest pool of all, such as 4d6kh3, needs no arranging."""
    if isinstance(part, AlikeDice) and isinstance(part.number, int) and isinstance(modifier, Ranks):
        return alike_total(part.die, part.number, *modifier.dropped(part.number))
    return None


def _symbol_dice(parts: Sequence[Part]) -> list[tuple[Ways, int]]:
    """The dice and their numbers, if there is nothing else and all of them show symbols."""
    groups = [
        (part.die, part.number)
        for part in parts
        if isinstance(part, AlikeDice) and isinstance(part.number, int) and shows_symbols(part.die)
    ]
    return groups if len(groups) == len(parts) else []


def _part_total(part: Part, later: tuple[EachDie, ...]) -> Ways:
    if isinstance(part, AlikeDice):
        return worth_of_many(part.die, part.die, part.number, later)
    if isinstance(part, Recipe):
        return total(Recipe(part.parts, part.modifiers + later))
    return _arranged_total(Recipe((part,), later), ())


def _arranged_total(recipe: Recipe, later: Sequence[EachDie]) -> Ways:
    mix = arranged(recipe)
    if any(kind.fresh is None for lineup in mix for kind, _ in lineup.groups) and not all(
        isinstance(modifier, Change | Only) for modifier in later
    ):
        mix, later = arranged(Recipe((recipe,), tuple[Modifier, ...](later))), ()
    lineup = next(iter(mix))
    numbers = all(all_numbers(kind.shown.weights) for kind, _ in lineup.groups)
    plain = numbers and not later and mix[lineup] == 1
    if all(map(_is_independent, mix)):
        result = _independent_total(mix, later)
    elif plain and (short := plain_total(lineup)):
        return short
    elif plain and (endless := endless_total(lineup)):
        return endless
    else:
        result = kept_total(*_with_worths(mix, later))
    if not result.tail or result.tail.proven or not all_numbers(result.weights):
        return result
    tail = _likely_tail(result, Recipe((recipe,), tuple(later)), mix)
    return Ways(result.weights, result.total, tail, result.moments)


def _is_independent(lineup: Lineup) -> bool:
    return not lineup.is_cut and not any(kind.deck for kind, _ in lineup.groups)


def _independent_total(mix: Mix, later: Sequence[EachDie]) -> Ways:
    afford("This pool", steps=500 * len(mix))
    groups = {group: None for lineup in mix for group in lineup.groups}
    worths = {(k, n): worth_of_many(k.shown, k.fresh or k.shown, n, later) for k, n in groups}
    out_of = lcm(*(chance.denominator for chance in mix.values()))
    cases = [(add_all(map(worths.__getitem__, x.groups)), int(p * out_of)) for x, p in mix.items()]
    return mixture(cases, out_of)


def _with_worths(mix: Mix, later: Sequence[EachDie]) -> tuple[Mix, dict[object, Ways]]:
    """Each face's worth. Where that depends on which die shows it, the faces are labelled."""
    tail = POOL_TAIL / max(1, *(lineup.kept for lineup in mix))
    dice = fresh_dice(mix)
    if len(dice) > 1 and any(isinstance(modifier, Rerolling | Exploding) for modifier in later):
        mix = {labelled(lineup, dice): chance for lineup, chance in mix.items()}
        shown = {label: (constant(label[0]), dice[label[1]]) for label in faces_of(mix)}
    else:
        shown = {face: (constant(face), dice[0]) for face in faces_of(mix)}
    return mix, {
        face: worth(die, fresh or die, later, tail) for face, (die, fresh) in shown.items()
    }


def _likely_tail(result: Ways, recipe: Recipe, mix: Mix) -> Tail:
    """An end is endless only if the listed outcomes thin out there, and the pool allows it."""
    low, high, _ = cast(Tail, result.tail)
    later = cast("tuple[EachDie, ...]", recipe.modifiers)
    kinds = {kind: None for lineup in mix for kind, _ in lineup.groups}
    worths = [worth(kind.shown, kind.fresh or kind.shown, later, POOL_TAIL) for kind in kinds]
    lows, highs = zip((0, 0), *(die.span for die in worths), strict=True)
    countless = most_dice(recipe) == inf or (sum(mix.values()) < 1 and has_endless_faces(recipe))
    sinks, soars = min(lows) == -inf, max(highs) == inf
    if not (later or countless):
        sinks = any(_endless_dice(lineup, -inf) > lineup.low for lineup in mix)
        soars = any(_endless_dice(lineup, inf) > lineup.high for lineup in mix)
    if not sinks and not (countless and min(lows) < 0):
        low = result.first
    if not soars and not (countless and max(highs) > 0):
        high = result.last
    return Tail(low, high, proven=False)


def _endless_dice(lineup: Lineup, end: float) -> int:
    return sum(count for kind, count in lineup.groups if end in kind.shown.span)
