"""Syntax tree to Die."""

from oddsmith.dice.cost import one_budget
from oddsmith.dice.die import Die, die_of, ways_of
from oddsmith.dice.distribution.ways import Ways
from oddsmith.limits import NESTING
from oddsmith.notation.evaluate.independent import Evaluator
from oddsmith.notation.tree import Let, Node, walk, words_of


def evaluate(tree: Node, text: str) -> Die:
    evaluator = Evaluator(text)
    try:
        if "=" in text and any(isinstance(node, Let) for node in walk(tree)):
            from oddsmith.notation.evaluate.named import NamedEvaluator

            evaluator = NamedEvaluator(text, tree)
        with one_budget():
            die = evaluator.die(tree)
    except RecursionError:
        raise NESTING.spent("This roll", "Remove some of its brackets or names.") from None
    ways = ways_of(die)
    if not isinstance(ways.last, str):
        return die
    order = [*words_of(tree), *ways.weights]  # words as they were written, then any numbers
    weights = {outcome: ways.weights[outcome] for outcome in order if outcome in ways.weights}
    return die_of(Ways(weights, ways.total, ways.tail))
