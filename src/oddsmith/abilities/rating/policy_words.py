"""How a team is best played, in words. The rule solver does the wording of a turn."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from operator import attrgetter
from typing import Any

import numpy as np

from oddsmith.abilities.cast.loading import Team
from oddsmith.abilities.model.setup import RaceGame
from oddsmith.abilities.model.stacking import Stack, StackTurn, as_rule, with_states
from oddsmith.abilities.model.turn import Landing, Turn
from oddsmith.abilities.solve.solo import Pace
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats
from oddsmith.games.hidden.decisions import sentences
from oddsmith.games.solve import solve
from oddsmith.report.result import Result
from oddsmith.report.words import capital, count_of, spans
from oddsmith.rules.forks import ME, RIVAL
from oddsmith.rules.trees import Node, explore, flatten

# A longer policy is more than anybody would read.
_MOST_PATHS = 5_000
_MOST_NODES = 300
_MOST_LINES = 12
_SURE = 1e-9


def policy_words(game: RaceGame, team: Team, explored: StackTurn, pace: Pace) -> tuple[str, ...]:
    clauses = _choices(game, team, explored, pace) + _token_timing(game, team, pace)
    words = [f"{capital(clause)}." for clause in clauses]
    for name, solved in explored.bluffs:
        replies = [f"For the rival, {_lower(line)}" for line in sentences(solved.policy, RIVAL)]
        lines = _cut(sentences(solved.policy, ME)) + _cut(replies)
        words += [f"As {name}: {_lower(line)}" if len(team) > 1 else line for line in lines]
    return tuple(words)


def turn_explained(game: RaceGame, team: Team) -> Result | None:
    """One turn solved as a rule, with its working. None if it has too many paths to set out."""
    stack, scene = game.stack(team), game.start()
    members, dice = game.stacker.choosers(stack, scene)
    if len(members) == 1:
        rule = with_states(members[0].ability, scene, dice)
    elif game.explored(team).turn.paths <= _MOST_PATHS:
        rule = as_rule(members, scene, dice, attrgetter("move"))
    else:
        return None
    explained: Result = solve(rule, explain=True)
    return explained


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def _choices(game: RaceGame, team: Team, explored: StackTurn, pace: Pace) -> list[str]:
    if not explored.turn.has_choices:
        return []
    turn, racing = explored.turn, pace.course.turn
    members, dice = game.stacker.choosers(game.stack(team), game.start())
    is_long = turn.paths > _MOST_PATHS or bool(turn.tail)
    if is_long and not racing.has_choices and not turn.contested:
        return ["take the longest move"]
    is_plain = len(members) == 1 and not turn.tokens and not turn.tail
    if is_plain and turn.choices_in_a_row > 1 and len(turn.nodes) <= _MOST_NODES:
        return _cut(solve(with_states(members[0].ability, game.start(), dice)).policy.words)
    if is_long:
        return ["its choices are too many to put into words"]
    if not pace.course.spent.any():
        return _advice(as_rule(members, game.start(), dice, attrgetter("move")))
    return _first_turn(game, members, dice, pace)


def _first_turn(game: RaceGame, members: Stack, dice: Turn, pace: Pace) -> list[str]:
    landings = zip(pace.course.turn.landings, pace.chances[:, -1], strict=True)
    spendings = {landing.spent for landing, chance in landings if chance}
    hopeless = -2 * int(pace.to_finish[:-1].max() + 1)

    def worth(landing: Landing) -> Fraction | int:
        # Ways of spending that are never taken all tie, which leaves them out of the words.
        if landing.spent not in spendings:
            return hopeless
        return Fraction(round(pace.first_turn_worth(landing) * 10**12), 10**12)

    first_turn = _advice(as_rule(members, game.start(), dice, worth))
    return [f"on the first turn, {line}" for line in first_turn]


def _advice(rule: Callable[[], Any]) -> list[str]:
    """Best play, and the first rolls after which there is a choice, if not all of them."""
    lines, root = _cut(solve(rule).policy.words), explore(rule).root
    if not isinstance(root, Node) or root.fork.by is not None:
        return lines
    branches = zip(root.fork.options, map(flatten, root.children), strict=True)
    rolls = [roll for roll, rest in branches if any(f and f.by is not None for f in rest.shape)]
    if len(rolls) == len(root.children) or not all(type(roll) is int for roll in rolls):
        return lines
    return [f"after rolling {spans(rolls)}, {line}" for line in lines]


def _cut(lines: list[str]) -> list[str]:
    if len(lines) <= _MOST_LINES:
        return list(lines)
    return [
        *lines[:_MOST_LINES],
        f"({count_of(len(lines) - _MOST_LINES, 'more line')} like these)",
    ]


def _token_timing(game: RaceGame, team: Team, pace: Pace) -> list[str]:
    """At what distances each member spends, while its partners' tokens are all still there."""
    course, words = pace.course, []
    holders = [name for name in team if game.cast.abilities[name].tokens]
    for pot, holder in enumerate(holders):
        chances = pace.chances[course.spent[:, pot] > 0].sum(axis=0).reshape(-1, *course.lane.shape)
        by_count = np.moveaxis(chances, pot + 1, 0).reshape(
            course.lane.shape[pot], course.track, -1
        )
        counts = defaultdict(list)
        for count in range(1, course.lane.shape[pot]):
            counts[_distances(by_count[count, :, -1])].append(count)
        whose = f"of {holder}'s " if len(holders) > 1 else ""
        for when, held in counts.items():
            tokens = "token" if held == [1] and not whose else "tokens"
            words.append(f"with {spans(held)} {whose}{tokens} left, {when}")
    return _cut(words)


def _distances(chances: Floats) -> str:
    """When a token is spent, given the chance of it with 1, 2, 3... spaces to go."""
    if not (spends := chances > _SURE).any():
        return "never spend one"
    how = "spend one" if (chances[spends] > 1 - _SURE).all() else "spend one on the right roll"
    where = "at any distance" if spends.all() else f"with {_some(np.flatnonzero(spends) + 1)} to go"
    return f"{how} {where}"


def _some(distances: Places) -> str:
    listed = spans(distances.tolist())
    return listed if len(listed) < 60 else f"some distances from {distances[0]} to {distances[-1]}"
