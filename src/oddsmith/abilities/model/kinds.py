"""Which turn a team has at each position, found with few runs of its abilities.

Positions are sorted by a decision tree of the questions that the abilities ask about them. A
branch is grown when a position first needs it, by one run at that position.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from oddsmith.abilities.model.facts import Answers, Formula, watched, worked_out
from oddsmith.abilities.model.paths import shared_replay
from oddsmith.abilities.model.stacking import StackTurn
from oddsmith.abilities.model.turn import Turn
from oddsmith.engine.model import Ints
from oddsmith.errors import OddsmithError
from oddsmith.limits import TURN_KINDS
from oddsmith.report.words import listing

# The first runs are compared with runs on plain numbers, and so are some positions at random.
_RUNS_CHECKED, _POSITIONS_CHECKED = 8, 12
_MOST_BITS = 16
_FEW_POSITIONS = 500


@dataclass
class _Question:
    """Each answer leads to another question, or to a turn's number."""

    formula: Formula
    onward: "dict[int, _Question | int]" = field(default_factory=dict)


class TurnKinds:
    """`explore` gives the turn for some spaces, the mover's first. `turns` are those met so far."""

    def __init__(self, name: str, explore: Callable[[tuple[int, ...]], StackTurn], track: int):
        self.turns: list[Turn] = []
        self.bluffers: dict[str, None] = {}
        self.unseen: dict[tuple[str, str], None] = {}
        self._name, self._explore, self._track = name, explore, track
        self._numbers: dict[Turn, int] = {}
        self._root = _Question(0)
        self._runs, self._checks_left = 0, _POSITIONS_CHECKED
        self._trusted = True
        self._asked: dict[Formula, bool] = {}  # each question, and whether it is yes or no
        self._by_answers = np.zeros(0, np.intp)

    def sort(self, spaces: Sequence[Ints]) -> Ints:
        """The number of the turn at each position, given each team's spaces."""
        with ExitStack() as self._guards:
            self._is_guarded = False
            return self._checked(spaces)

    def _checked(self, spaces: Sequence[Ints]) -> Ints:
        kinds = self._sorted(spaces)
        if self._trusted and self._checks_left and len(kinds) > 1:
            # An ability could still tell a watched number from a plain one, as by its type.
            count = min(self._checks_left, len(kinds))
            self._checks_left -= count
            for at in np.random.default_rng(0).integers(len(kinds), size=count).tolist():
                plain = self._plainly(tuple(int(row[at]) for row in spaces), says_where=True)
                if plain.turn != self.turns[kinds[at]]:
                    self._trusted, self._root, self._asked = False, _Question(0), {}
                    return self._sorted(spaces)
        return kinds

    def _sorted(self, spaces: Sequence[Ints]) -> Ints:
        """A few yes-or-no questions are quicker put to all, and their answers looked up as bits."""
        bits, count = len(self._asked), len(spaces[0])
        if not 0 < bits <= _MOST_BITS or count < _FEW_POSITIONS or not all(self._asked.values()):
            return self._walked(spaces)
        if len(self._by_answers) != 2**bits:
            self._by_answers = np.full(2**bits, -1)
        answers = np.zeros(count, np.uint16)
        for formula in self._asked:
            answers += answers
            answers += worked_out(formula, spaces.__getitem__)
        kinds = self._by_answers.take(answers)
        if len(new := np.flatnonzero(kinds < 0)):
            kinds[new] = self._walked([own.take(new) for own in spaces])
            self._by_answers[answers[new]] = kinds[new]  # dropped above, if more has been asked
        return kinds

    def _walked(self, spaces: Sequence[Ints]) -> Ints:
        kinds = np.empty(len(spaces[0]), np.intp)
        waiting: list[tuple[_Question, Any, tuple[Formula, ...]]] = [(self._root, slice(None), ())]
        while waiting:
            question, among, asked = waiting.pop()
            asked += (question.formula,)
            values = worked_out(question.formula, partial(_column, spaces, among))
            for answer, part in _split(values, among):
                if answer not in question.onward:
                    position = tuple(int(row[part][0]) for row in spaces)
                    question.onward[answer] = self._grown(position, asked)
                if isinstance(onward := question.onward[answer], int):
                    kinds[part] = onward
                else:
                    waiting.append((onward, part, asked))
        return kinds

    def _grown(self, position: tuple[int, ...], asked: tuple[Formula, ...]) -> _Question | int:
        self._runs += 1
        if not self._is_guarded:  # once for all the runs of a sort, and only if it has any
            self._is_guarded = bool(self._guards.enter_context(shared_replay()))
        if self._runs > TURN_KINDS.value:
            raise TURN_KINDS.spent(
                f"Telling apart the positions that {self._name} sees",
                "Compare spaces with < and ==, and keep them out of sets, text and @state calls.",
            )
        explored, answers = self._run(position)
        self.bluffers.update((name, None) for name, _ in explored.bluffs)
        self.unseen.update(dict.fromkeys(explored.unseen))
        number = self._numbers.setdefault(explored.turn, len(self.turns))
        if number == len(self.turns):
            self.turns.append(explored.turn)
        node: _Question | int = number
        for formula, answer in reversed(answers.items()):
            if formula not in asked:
                node = _Question(formula, {answer: node})
                self._asked[formula] = type(answer) is bool
        return node

    def _run(self, position: tuple[int, ...]) -> tuple[StackTurn, Answers]:
        """A run with plain numbers is what is right, and is what names a mistake."""
        answers: Answers = {}
        try:
            noted = (
                self._explore(watched(position, self._track, answers)) if self._trusted else None
            )
        except OddsmithError:
            noted = None
        if noted and (self._runs > _RUNS_CHECKED or not answers):
            return noted, answers
        plain = self._plainly(position, says_where=bool(answers))
        if noted and noted.turn == plain.turn:
            return plain, answers
        self._trusted &= noted is None
        return plain, {(None, k): space for k, space in enumerate(position)}

    def _plainly(self, position: tuple[int, ...], says_where: bool) -> StackTurn:
        try:
            return self._explore(position)
        except OddsmithError as error:
            me, *rivals = position
            gap = "\n\n" if "\n" in error.problem else " "
            where = f"{gap}The team to move stood on {me}, and its rivals on {listing(rivals)}."
            raise error.saying(error.problem + where * says_where) from None


def _column(spaces: Sequence[Ints], among: Any, team: int) -> Any:
    return spaces[team] if type(among) is slice else spaces[team].take(among)


def _split(values: Any, among: Any) -> Iterator[tuple[int, Any]]:
    """Each value, with the positions that have it."""
    if not isinstance(values, np.ndarray):
        yield values, among
        return
    for value, places in groups_of(values):
        yield (
            value,
            among if places is None else places if type(among) is slice else among.take(places),
        )


def groups_of(values: np.ndarray) -> Iterator[tuple[int, Ints | None]]:
    """Each whole number or truth, with its places in order. None stands for every place."""
    if not len(values):
        return
    if values.dtype == bool and 0 < len(true := values.nonzero()[0]) < len(values):
        yield from ((0, (~values).nonzero()[0]), (1, true))
        return
    least, most = int(values.min()), int(values.max())
    if least == most:
        yield least, None
    elif most - least < 4:
        for value in range(least, most + 1):
            if len(places := np.flatnonzero(values == values.dtype.type(value))):
                yield value, places
    else:
        keys = (values - least).astype(np.int16) if most - least < 2**15 else values
        order = np.argsort(keys, kind="stable")
        for places in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield int(values[places[0]]), places
