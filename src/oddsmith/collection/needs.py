"""A run as separate rolls, and what a player needs of each roll.

Most loot is so many rolls a run, on tables that share no wanted item. Then each wanted item, or
each protected table, needs a number of hits that owes nothing to the others, and no state is kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import log
from typing import Any

import numpy as np

from oddsmith.collection.outlook import NEGLIGIBLE, Floats, Wanted
from oddsmith.collection.poisson import Coupons, Need
from oddsmith.limits import COLLECTION_STEPS, LOOT_COPIES
from oddsmith.loot.tables import Find, LootTable, one_roll

Finds = dict[Find, Fraction]


@dataclass(frozen=True)
class RepeatedRoll:
    times: int  # in each run
    needs: Mapping[str, Need]


def separate_rolls(run: LootTable, wanted: Wanted, protect: bool) -> list[RepeatedRoll] | None:
    """None if a run has no such structure."""
    rolls = _rolls(run, 1, wanted)
    if rolls is None:
        return None
    seen = Counter(item for _, finds in rolls for item in {f.item for f in finds})
    if any(count > 1 and (protect or item in wanted) for item, count in seen.items()):
        return None
    homes = Counter(item for table in run.tables for item in {drop.prize for drop in table.own})
    found = []
    for times, finds in rolls:
        needs = _protected_needs(finds, wanted, homes) if protect else _plain_needs(finds, wanted)
        if needs is None:
            return None
        found.append(RepeatedRoll(times, needs))
    return [roll for roll in found if roll.needs]


def _rolls(table: LootTable, times: int, wanted: Wanted) -> list[tuple[int, Finds]] | None:
    def matters(other: LootTable) -> bool:
        return not wanted.keys().isdisjoint(other.items)

    if (finds := one_roll(table, matters)) is not None:
        return [(times, finds)]
    if table.independent and len(table.drops) > 1:
        parts = [(LootTable(table.name, (drop,), independent=True), 1) for drop in table.drops]
    elif len(table.drops) == 1 and table.drops[0].chance == len(table.drops[0].amount) == 1:
        below = table.drops[0].prize
        parts = [(below, max(table.drops[0].amount))] if isinstance(below, LootTable) else []
    else:
        return None
    found = []
    for part, repeats in parts:
        if (rolls := _rolls(part, times * repeats, wanted) if matters(part) else []) is None:
            return None
        found += rolls
    return found


def _plain_needs(finds: Finds, wanted: Wanted) -> dict[str, Need]:
    stacks: dict[str, dict[int, Fraction]] = defaultdict(dict)
    for (_, item, copies), chance in finds.items():
        if item in wanted:
            stacks[item][copies] = stacks[item].get(copies, 0) + chance
    needs = {}
    for item, sizes in stacks.items():
        chance = sum(sizes.values(), Fraction())
        needs[item] = Need(chance, _short_of_copies(wanted[item], sizes, chance))
    return needs


def _short_of_copies(
    copies: int, sizes: Mapping[int, Fraction], chance: Fraction
) -> tuple[float, ...]:
    hits = -(-copies // min(sizes))
    LOOT_COPIES.check(hits, "Collecting that many")
    if len(sizes) == 1 or hits == 1:
        return (1.0,) * hits
    COLLECTION_STEPS.check(hits * copies * len(sizes) // 10, "Collecting that many")
    held, short = np.zeros(copies), []
    held[0] = 1
    while (still := float(held.sum())) > 1e-17:
        short.append(still)
        held, before = np.zeros(copies), held
        for size, share in sizes.items():
            held[size:] += float(share / chance) * before[: max(0, copies - size)]
    return tuple(short)


def _protected_needs(
    finds: Finds, wanted: Wanted, homes: Mapping[Any, int]
) -> dict[str, Need] | None:
    """A protected table gives each of its items once before any twice, so it has one need.

    `homes` counts the tables that each item is in.
    """
    tables: dict[LootTable, Finds] = defaultdict(dict)
    for find, chance in finds.items():
        tables[find.table][find] = chance
    needs: dict[str, Need] = {}
    for table, own in tables.items():
        weights: dict[str, Fraction] = defaultdict(Fraction)
        for find, chance in own.items():
            weights[find.item] += chance
        if not (mine := [item for item in weights if item in wanted]):
            continue
        if len(weights) == 1 and homes[mine[0]] == 1:
            needs |= _plain_needs(own, wanted)
            continue
        is_plain = all(drop.amount.keys() == {1} for drop in table.own)
        if not is_plain or any(homes[item] > 1 for item in weights):
            return None
        name = mine[0] if len(mine) == 1 else f"the {table.name or 'whole'} set"
        if (short := _short_when_protected(weights, {i: wanted[i] for i in mine})) is None:
            return None
        while name in needs:
            name += "'"
        needs[name] = Need(sum(weights.values(), Fraction()), short)
    return needs


def _short_when_protected(
    weights: Mapping[str, Fraction], mine: Wanted
) -> tuple[float, ...] | None:
    if max(mine.values()) == 1:
        others = [weight for item, weight in weights.items() if item not in mine]
        if len(others) ** 2 * 3000 > COLLECTION_STEPS.value:
            return None
        return _short_without_repeats(_kinds(weights[item] for item in mine), _kinds(others))
    # No second copy comes until the whole table is owned, and then protection is over.
    whole = sum(weights.values())
    again = (Need(weights[i] / whole, (1.0,) * (n - 1)) for i, n in mine.items() if n > 1)
    coupons, hits = Coupons(again), 16
    while coupons.unfinished(np.array([hits]))[0] > NEGLIGIBLE:
        if (hits := 2 * hits) > 2 * LOOT_COPIES.value:
            return None
    short = coupons.unfinished(np.arange(hits))
    return (1.0,) * len(weights) + tuple(
        short[: np.count_nonzero(short > NEGLIGIBLE / 10)].tolist()
    )


def _kinds(weights: Iterable[Fraction]) -> tuple[tuple[float, int], ...]:
    return tuple(sorted(Counter(map(float, weights)).items()))


@lru_cache(maxsize=64)
def _short_without_repeats(
    mine: tuple[tuple[float, int], ...], others: tuple[tuple[float, int], ...]
) -> tuple[float, ...]:
    """Weighted draws without replacement, until all of `mine` are out. Each is (weight, how many).

    Give every item an exponential clock whose rate is its weight: the order in which they ring is
    the order of the draws. If my last clock rings at t, another item has come first with chance
    1 - exp(-w t), independently of the rest. So their number is Poisson binomial, integrated over
    t.
    """
    count = sum(alike for _, alike in mine)
    if not others:
        return (1.0,) * count
    rates, alike = np.array(mine).T
    everything = sum(weight * n for weight, n in mine + others)
    step = 0.25 / np.sqrt(count + sum(n for _, n in others) + 8)
    times = np.exp(np.arange(log(1e-17 / everything), log((45 + log(count)) / rates[0]), step))
    rung = -np.expm1(-np.outer(times, rates))
    # The density of the last clock, times t, since the trapezoid rule runs over log t.
    density = np.exp(np.log(rung) @ alike) * ((1 - rung) / rung @ (alike * rates)) * times
    times, density = times[density > 1e-20], density[density > 1e-20]
    before: Floats = np.ones((len(times), 1))
    for weight, number in others:
        came = -np.expm1(-weight * times)[:, None]
        for _ in range(number):
            before = np.pad(before * (1 - came), ((0, 0), (0, 1))) + np.pad(
                before * came, ((0, 0), (1, 0))
            )
    chances = density @ before / density.sum()
    return (1.0,) * count + tuple(np.cumsum(chances[::-1])[::-1][1:].tolist())
