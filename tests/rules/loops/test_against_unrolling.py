"""Merging a finite loop must give what following every path through it gives."""

from collections import Counter
from fractions import Fraction

import pytest

from oddsmith import RIVAL, allow, solve
from oddsmith.rules.loading import Script
from oddsmith.rules.trees import Node, explore
from tests.rules.loops.generated import rule_text

SLOW = (2, 4, 24, 25)  # these have thousands of paths


def chances(node):
    """The distribution under best play, straight from the tree."""
    if type(node) is not Node:
        return Counter({node + 0: 1})
    below = [chances(child) for child in node.children]
    if node.fork.by is not None:
        return (min if node.fork.by is RIVAL else max)(below, key=mean)
    mixed = Counter()
    for p, branch in zip(node.fork.chances, below, strict=True):
        mixed.update({result: p * q for result, q in branch.items()})
    return mixed


def mean(distribution):
    return sum(result * p for result, p in distribution.items())


@pytest.mark.parametrize("seed", [seed for seed in range(30) if seed not in SLOW])
def test_a_generated_rule(seed):
    rule = Script(f"<rule {seed}>", rule_text(seed)).run().rule
    with allow(unrolled_steps=1):
        merged = solve(rule)
    expected = chances(explore(rule).root)
    assert merged.value == mean(expected)
    if not merged.policy:
        die = merged.distribution
        assert {x + 0: Fraction(n, die.total) for x, n in die.weights.items()} == expected
