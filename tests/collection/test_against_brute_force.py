import random
from fractions import Fraction
from math import comb, exp, log

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import bdtr

from oddsmith import collect
from oddsmith.collection.needs import separate_rolls
from oddsmith.collection.simulation import simulated
from oddsmith.collection.states import followed
from oddsmith.collection.structure import SeparateRolls
from oddsmith.loot.tables import ONE, Drop, LootTable, exactly
from tests.collection.brute import solved


def some_table(rng, items, depth, wild):
    rows = []
    for _ in range(rng.randint(1, 3)):
        odd = wild and rng.random() < 0.3
        amount = rng.choice([exactly(2), dict.fromkeys((1, 2), Fraction(1, 2))]) if odd else ONE
        if depth and rng.random() < 0.5:
            rows.append((some_table(rng, items, depth - 1, wild), amount))
        else:
            rows.append((rng.choice("abcd") if wild or not items else items.pop(), amount))
    weights = [rng.randint(2, 6) for _ in rows]
    total = sum(weights) + rng.choice([0, 3])
    drops = (Drop(p, Fraction(w, total), n) for (p, n), w in zip(rows, weights, strict=True))
    return LootTable(f"table {rng.random()}", tuple(drops), independent=rng.random() < 0.2)


def some_question(seed):
    rng = random.Random(seed)
    table = some_table(rng, list("abcde"), 1, wild=seed % 2)
    run = LootTable("", (Drop(table, Fraction(1), exactly(rng.choice([1, 1, 2]))),))
    items = rng.sample(list(run.items), rng.randint(1, len(run.items)))
    return run, {item: rng.choice([1, 1, 1, 2]) for item in items}, rng.random() < 0.5


@pytest.mark.parametrize("seed", [*range(30), 40, 47, 58])
def test_every_method_agrees_with_brute_force(seed):
    run, wanted, protect = some_question(seed)
    mean, unfinished = solved(run, wanted, protect, 8)
    outlooks = [followed(run, wanted, protect)]
    if (rolls := separate_rolls(run, wanted, protect)) is not None:
        outlooks.append(SeparateRolls(rolls))
        assert outlooks[-1].exact_mean in (None, mean)
    for outlook in outlooks:
        assert outlook.mean == pytest.approx(mean, rel=1e-9)
        assert outlook.unfinished(np.arange(8)) == pytest.approx(unfinished, abs=1e-11)
    sampled = simulated(run, wanted, protect, 1000, seed)
    assert abs(sampled.mean - mean) <= 2 * sampled.error + 0.01


def test_a_thousand_unequal_items_have_the_textbook_mean():
    weights = {f"item {rank}": Fraction(1, rank) for rank in range(1, 1001)}
    chances = np.array(list(map(float, weights.values())))
    chances /= chances.sum()
    mean, _ = quad(lambda t: 1 - np.prod(-np.expm1(-chances * t)), 0, 5e5, limit=200)
    assert collect(weights).mean == pytest.approx(mean, rel=1e-9)


def test_equal_items_follow_the_birthday_formula():
    found = collect("d60")
    for runs in (150, 280, 900):
        ways = sum((-1) ** k * comb(60, k) * (60 - k) ** runs for k in range(61))
        listed = sum(p for n, p in found.distribution.items() if n <= runs)
        assert listed == pytest.approx(ways / 60**runs, abs=1e-11)
    assert sum(found.distribution.values()) + found.tail == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(("one_in", "copies"), [(10**9, 2), (20, 3000), (5000, 40)])
def test_many_copies_and_rare_drops_are_negative_binomial(one_in, copies):
    found = collect({"gem": 1, "nothing": one_in - 1}, want={"gem": copies}, runs=one_in * copies)
    assert found.mean == pytest.approx(one_in * copies, rel=1e-8)
    done = 1 - bdtr(copies - 1, one_in * copies, 1 / one_in)
    assert found.within[one_in * copies] == pytest.approx(done, abs=1e-6)


def test_the_unluckiest_player():
    found = collect({"crown": 1, "nothing": 39}, players=10**6)
    runs = log(1 - exp(log(0.5) / 10**6)) / log(39 / 40)
    assert found.unluckiest == int(runs) + 1
