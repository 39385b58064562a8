"""A way to play that fits in a few lines, and exactly what it loses against best play.

The rule is fitted to an estimate of its loss, which is the sum over decisions of (visits under best
play) x (regret of the option taken). What is reported comes from solving the game played that way.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from oddsmith.engine.model import END, Board, Floats, Ints, Mask, offsets
from oddsmith.engine.play.chain import Play, play_of
from oddsmith.engine.play.tallies import visits
from oddsmith.games.strategy.clues import ClueValues, clues_at
from oddsmith.games.strategy.decisions import Decisions
from oddsmith.games.strategy.expressions import expressions_at
from oddsmith.games.strategy.sentences import sentences
from oddsmith.games.strategy.tactics import OptionTable, aims, named_tactics
from oddsmith.games.strategy.thresholds import fit, tactics_followed
from oddsmith.games.worths import Values
from oddsmith.limits import STRATEGY_MOVES

_SAMPLE = 6_000  # decisions
# Each thing to remember must save this share of the value. An aim is harder than a named option.
_PRICE, _PRICE_WITH_AIMS = 0.0002, 0.004
_UNMET = 1e-7  # the weight of the decisions that best play never meets, all together


@dataclass(frozen=True)
class SimplePlay:
    """`words` has a sentence for each case, by the line of the rule that it is for.

    `value` is what the game is then worth if all other choices are made as in best play, and
    `loss` is how much worse that is for this player.
    """

    by: Hashable
    words: dict[int, list[str]]
    value: float
    loss: float
    is_chance: bool = field(repr=False)
    is_contested: bool = field(repr=False)


class _Fitted(NamedTuple):
    line: Decisions
    words: list[str]
    edges: Ints  # the option taken at each decision
    estimate: float  # of its loss
    at_random: float  # the estimated loss from choosing at random


def fitting_cost(values: Values) -> int:
    """In moves. Each different tree is also gone through, as where every state has its own deck."""
    return len(values.board.target) + 2 * sum(map(len, values.graph.shapes))


def simple_plays(lines: Sequence[Decisions]) -> list[SimplePlay]:
    """For each player who has one, a simple way to make the choices on some of these lines."""
    if not lines or lines[0].values.drift or fitting_cost(lines[0].values) > STRATEGY_MOVES.value:
        return []
    players = dict.fromkeys(line.fork.by for line in lines)
    plays = (_simple_play([line for line in lines if line.fork.by == by]) for by in players)
    return list(filter(None, plays))


def _simple_play(lines: Sequence[Decisions]) -> SimplePlay | None:
    if not (fitted := [x for line in lines if (x := _fitted(line, line.visits))]):
        return None
    found, play = _tried(fitted)
    # One line's rule may often lead where best play seldom goes, and so the others were not fitted.
    is_poor = found is None or found.loss > 1.3 * sum(each.estimate for each in fitted)
    if is_poor and len(fitted) > 1 and (met := visits(play)) is not None:
        again = [_fitted(x.line, (x.line.visits + met[x.line.nodes]) / 2) or x for x in fitted]
        tries = filter(None, [found, _tried(again)[0]])
        return min(tries, key=lambda each: each.loss, default=None)
    return found


def _fitted(line: Decisions, met: Floats) -> _Fitted | None:
    rows, weights = _sampled(met)
    options = OptionTable(line[rows])
    at_random = float(weights @ (np.add.reduceat(options.regrets, options.starts) / options.counts))
    tactics = named_tactics(options, weights)
    has_names = bool(tactics) and all(isinstance(option, str) for option in options.listed)
    measures = {} if has_names else options.measures()
    tactics += aims(options, measures, weights)
    if not tactics:
        return None
    regrets = [options.regret_by(h.scores(options, measures)) for h in tactics]
    options, clues = OptionTable(line), clues_at(line) | expressions_at(line)
    if aim := next((tactic.aim for tactic in tactics if tactic.aim), ""):
        measures = options.measures()
        most = np.maximum.reduceat(np.nan_to_num(measures[aim]), options.starts)
        clues[f"the highest {aim} on offer"] = ClueValues(most)
    value = abs(float(line.values.seen_by(int(line.nodes[0])).value))
    sampled = {name: clue.at(rows) for name, clue in clues.items()}
    price = (_PRICE if has_names else _PRICE_WITH_AIMS) * max(value, at_random)
    cases = fit(sampled, weights[:, None] * np.array(regrets).T, price)
    if not _is_near(estimate := sum(case.cost for case in cases), at_random, value):
        return None
    followed = tactics_followed(cases, clues, len(line))
    edges = np.zeros(len(line), dtype=int)
    words = sentences(cases, clues, [tactic.words for tactic in tactics])
    for at in np.unique(followed).tolist():
        scores = (tactic := tactics[at]).scores(options, measures)
        taken = options.highest(scores)[followed == at]
        edges[followed == at] = options.edges[taken]
        if tactic.otherwise and (scores[taken] < 2).any():
            words.append(f"where {tactic.words} is not allowed, {tactic.otherwise}")
    return _Fitted(line, words, edges, estimate, at_random)


def _is_near(loss: float, at_random: float, value: float) -> bool:
    """Whether a rule has most of what good play gains over choosing at random."""
    return loss <= at_random * (1 / 2 if loss <= 0.05 * abs(value) else 1 / 5)


def _sampled(met: Floats) -> tuple[Ints, Floats]:
    """Some decisions, with weights to stand for them all (systematic resampling)."""
    weights, step = met, max(1, 3 * len(met) // _SAMPLE)
    if len(met) > _SAMPLE:
        roots = np.sqrt(met)  # so that rare decisions, where much may be at stake, are seen too
        marks = (np.arange(_SAMPLE) + 0.5) * (gap := roots.sum() / _SAMPLE)
        hits = np.bincount(np.searchsorted(roots.cumsum(), marks), minlength=len(met))
        weights = np.where(roots > gap, met, hits * gap * roots)
    weights = weights.copy()
    weights[:: step if len(met) > _SAMPLE else 1] += _UNMET * met.sum() * step / len(met)
    rows = np.flatnonzero(weights)
    return rows, weights[rows]


def _tried(fitted: Sequence[_Fitted]) -> tuple[SimplePlay | None, Play]:
    line = fitted[0].line
    values = line.values.seen_by(int(line.nodes[0]))
    board, played = values.board, line.values.played
    simple = played & ~np.isin(board.source, np.concatenate([each.line.nodes for each in fitted]))
    simple[np.concatenate([each.edges for each in fitted])] = True
    takes_turns = any(payoff.scale < 0 for payoff in board.payoffs)
    if takes_turns:
        board, simple = _with_two_seats(board, simple, played)
    if (value := (play := play_of(board, simple)).worth()) is None:
        return None, play
    loss = int(board.kind[line.nodes[0]]) * (float(values.value) - value)
    if not _is_near(loss, sum(each.at_random for each in fitted), value):
        return None, play
    if loss <= values.error + 1e-10 * max(1, abs(value)):
        loss = 0
    words = {each.line.fork.site.line: each.words for each in fitted}
    is_contested = takes_turns or len(board.players) > 1
    return SimplePlay(line.fork.by, words, value, loss, values.is_chance, is_contested), play


def _with_two_seats(board: Board, mine: Mask, theirs: Mask) -> tuple[Board, Mask]:
    """Where `1 - f(...)` passes the turn, a copy of the board for the other player's turns."""
    seats = board.keeping(mine), board.keeping(theirs)
    targets = []
    for seat, own in enumerate(seats):
        is_theirs = own.payoffs_where([payoff.scale < 0 for payoff in own.payoffs]) != seat
        targets.append(np.where(own.target == END, END, own.target + board.size * is_theirs))
    both = replace(
        board,
        kind=np.tile(board.kind, 2),
        first=offsets(np.concatenate([np.diff(own.first) for own in seats])),
        target=np.concatenate(targets).astype(np.int32),
        chance=np.concatenate([own.chance for own in seats]),
        payoff=np.concatenate([own.payoff for own in seats]),
        mover=None,
    )
    return both, np.ones(len(both.target), dtype=bool)
