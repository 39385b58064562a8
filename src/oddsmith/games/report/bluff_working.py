"""The working behind a bluff: why neither player would rather do something else."""

from collections import defaultdict
from collections.abc import Iterator

from flint import fmpq

from oddsmith.engine.linear import ONE, ZERO, to_fmpq, to_fraction
from oddsmith.games.hidden.best_response import onward
from oddsmith.games.hidden.decisions import met
from oddsmith.games.hidden.game import End, Luck, Node, Situation
from oddsmith.games.hidden.solved import Equilibrium
from oddsmith.games.report.bluff_phrases import action, condition
from oddsmith.games.report.working import TOO_LARGE, average, number_text
from oddsmith.report.model import Block, Text, Verbatim
from oddsmith.report.words import capital
from oddsmith.rules.forks import Player

Pick = tuple[Situation, int]

_MOST_OPTIONS = 80
_WHY = (
    "Each player takes only options that are worth the most to them, and mixes only among those"
    " that tie. So neither can gain by changing. The mixes are chosen to make the other player's"
    " options tie."
)


def working(solved: Equilibrium) -> list[Block]:
    size = sum(len(decision.options) for decision in solved.policy if decision.reached)
    if size > _MOST_OPTIONS or solved.error or solved.tail:
        return [Text(TOO_LARGE, "quiet")]
    blocks: list[Block] = [
        Verbatim("\n".join(lines), f"{player}'s options, as averages of the results that follow")
        for player in Player
        if (lines := list(_lines(solved, player)))
    ]
    total = _sum({to_fmpq(+x): fmpq(ways) for x, ways in solved.die.weights.items()})
    return [*blocks, *[Text(_WHY)] * (len(blocks) > 1), Verbatim(total, "The whole game")]


def _lines(solved: Equilibrium, player: Player) -> Iterator[str]:
    results = _results(solved, player)
    for decision in met(solved.policy, player):
        yield f"{capital(condition(decision._clues))}:"
        situation = decision._situation
        for branch, option in enumerate(decision.options):
            taken = "  (taken)" * bool(decision.p[branch])
            yield f"  {action(situation.fork, option)}: {_sum(results[situation, branch])}{taken}"


def _results(solved: Equilibrium, player: Player) -> dict[Pick, dict[fmpq, fmpq]]:
    """The weight of each result after each option, if the player goes on at their best."""
    best, against = solved.responses[player].strategy, solved.strategies[player.other]
    results: dict[Pick, dict[fmpq, fmpq]] = defaultdict(lambda: defaultdict(fmpq))
    waiting: list[tuple[Node, fmpq, list[Pick]]] = [(solved.game.root, ONE, [])]
    while waiting:
        node, weight, picks = waiting.pop()
        if isinstance(node, End):
            for pick in picks:
                results[pick][node.result] += weight
        elif isinstance(node, Luck) or node.situation.player is not player:
            waiting += [(child, share, picks) for child, share in onward(node, weight, against)]
        else:
            for branch, child in enumerate(node.children):
                earlier = picks if best[node.situation][branch] else []
                waiting.append((child, weight, [*earlier, (node.situation, branch)]))
    return results


def _sum(weights: dict[fmpq, fmpq]) -> str:
    """`(3 x 0 + 4 x 7) / 7 = 4`."""
    total = sum(weights.values(), ZERO)
    shares = {to_fraction(result): to_fraction(weights[result] / total) for result in weights}
    results = sorted(shares)
    formula = average([*map(number_text, results)], [shares[result] for result in results])
    mean = number_text(sum(result * shares[result] for result in results))
    return " = ".join(dict.fromkeys([formula, mean]))
