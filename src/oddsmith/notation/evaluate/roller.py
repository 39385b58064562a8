"""Rolls a syntax tree once, die by die, and remembers what became of each."""

from collections import Counter, deque
from collections.abc import Callable
from math import inf

from oddsmith.dice import Die
from oddsmith.limits import SAMPLE_STEPS
from oddsmith.notation.evaluate.operations import FUNCTIONS, operate
from oddsmith.notation.parse import terms
from oddsmith.notation.parse.dialects import POOL_FUNCTIONS
from oddsmith.notation.parse.scanner import AtSpan
from oddsmith.notation.report.reading import number_text
from oddsmith.notation.tree import (
    Clamp,
    Counting,
    DiceTerm,
    Explode,
    Function,
    Group,
    Keep,
    ListedDie,
    Modifier,
    Node,
    Number,
    Operations,
    Reroll,
    Shift,
    Value,
    Within,
    scores,
    worth,
)

FEWER_ROLLS = "Roll fewer dice, or fewer times."

Draw = Callable[[ListedDie | int], Value]  # one face of a listed die, or of one with so many sides


class Rolled:
    """One die on the table, or one total in a group. `marks` names what has happened to it."""

    __slots__ = ("faces", "marks", "story", "value")

    def __init__(self, face: Value) -> None:
        self.value = face
        self.faces = [face]
        self.story = [number_text(face)]
        self.marks: tuple[str, ...] = ()

    def mark(self, mark: str, sign: str = "") -> None:
        self.story.append(sign)
        if mark not in self.marks:
            self.marks += (mark,)

    def absorb(self, later: "Rolled", joiner: str) -> None:
        """Make a later roll part of this die's story."""
        self.faces += later.faces
        self.story += [joiner, *later.story]
        for mark in later.marks:
            self.mark(mark)

    def replace_with(self, fresh: "Rolled") -> None:
        self.mark("rerolled")
        self.absorb(fresh, "->")
        self.value = fresh.value

    def __str__(self) -> str:
        story = "".join(self.story)
        return f"({story})" if "dropped" in self.marks else story


class Roller:
    """`terms` holds the dice of each term in the last roll."""

    def __init__(self, text: str, draw: Draw) -> None:
        self.terms: list[tuple[DiceTerm | Group, list[Rolled]]] = []
        self._text = text
        self._draw = draw
        self._steps_left = SAMPLE_STEPS.value

    def roll(self, tree: Node) -> Value:
        self.terms = []
        return self._value(tree)

    def _step(self, cost: int = 1) -> None:
        self._steps_left -= cost
        if self._steps_left < 0:
            raise SAMPLE_STEPS.spent("This sample", FEWER_ROLLS)

    def _value(self, node: Node) -> Value:
        match node:
            case Number(value):
                return value
            case DiceTerm() | Group():
                return sum(self._worths(node))
            case Operations(first, links):
                total = self._sure(first)
                for link in links:
                    total = operate(total, link, self._sure(link.operand), self._text)
                return _only(total)
            case Within(inner, conditions):
                value = self._value(inner)
                return int(all(condition.holds(value) for condition in conditions))
            case Function("matches", (pool,), _, size):
                return sum(count >= size for count in Counter(self._worths(pool)).values())
            case Function(function, pools) if function in POOL_FUNCTIONS:
                return _POOL_RULES[function](*map(self._worths, pools))
            case Function(function, arguments):
                return _only(FUNCTIONS[function](*map(self._sure, arguments)))

    def _sure(self, node: Node) -> Die:
        """A result as a die with one face, so that arithmetic is the very same as in `odds`."""
        self._step()
        return Die([self._value(node)])

    def _worths(self, node: Node) -> list[Value]:
        kept = self._kept(node)
        as_rolled, _ = self.terms[-1]
        scoring = scores(as_rolled.modifiers)
        return [worth(die.value, scoring) for die in kept]

    def _kept(self, node: Node) -> list[Rolled]:
        assert isinstance(node, DiceTerm | Group)
        if isinstance(node, DiceTerm):
            node, dice = self._thrown(node)
        elif node.pooled:
            dice = [die for member in node.members for die in self._kept(member)]
        else:
            dice = [Rolled(self._value(member)) for member in node.members]
        self._step(1 + len(dice) * len(node.modifiers) // 4)
        for modifier in node.modifiers:
            self._apply(modifier, dice, node)
        self.terms.append((node, dice))
        return _standing(dice)

    def _thrown(self, dice: DiceTerm) -> tuple[DiceTerm, list[Rolled]]:
        number = self._value(dice.number)
        with AtSpan(self._text, dice.span):
            terms.check_number(number)
            if sides := dice.rolled_sides:
                dice = terms.with_sides(dice, self._value(sides))
        SAMPLE_STEPS.check(int(number), "This sample", FEWER_ROLLS)
        return dice, [self._fresh(dice) for _ in range(int(number))]

    def _fresh(self, dice: DiceTerm | Group, before: Reroll | None = None) -> Rolled:
        """A new die, after the lasting rerolls that come before the given one."""
        assert isinstance(dice, DiceTerm) and isinstance(dice.sides, Number | ListedDie)
        self._step()
        die = Rolled(
            self._draw(dice.sides if isinstance(dice.sides, ListedDie) else int(dice.sides.value))
        )
        for modifier in dice.modifiers:
            if modifier is before or not (isinstance(modifier, Reroll) and modifier.lasting):
                break
            self._reroll(modifier, [die], dice)
        return die

    def _apply(self, modifier: Modifier, dice: list[Rolled], term: DiceTerm | Group) -> None:
        standing = _standing(dice)
        match modifier:
            case Keep():
                _keep(modifier, standing)
            case Reroll(lasting=False):
                self._reroll(modifier, standing, term)
            case Explode():
                dice += self._explode(modifier, standing, term)
            case Clamp() | Shift():
                _change(modifier, standing)
            case Counting():
                _score(modifier, standing)

    def _reroll(self, reroll: Reroll, dice: list[Rolled], term: DiceTerm | Group) -> None:
        waiting = deque(dice[place] for place in reroll.which.places([die.value for die in dice]))
        left = inf if reroll.most is None else reroll.most
        while waiting and left:
            die, left = waiting.popleft(), left - 1
            self._step()  # dice rolled again cost double, so a near-endless roll is refused soon
            die.replace_with(self._fresh(term, before=reroll))
            if not reroll.once and reroll.which.matches(die.value):
                waiting.append(die)

    def _explode(
        self, explode: Explode, dice: list[Rolled], term: DiceTerm | Group
    ) -> list[Rolled]:
        """The extra dice, unless they are compounded into the dice that they came from."""
        waiting = deque(die for die in dice if explode.which.matches(die.value))
        left = inf if explode.most is None else explode.most
        extras = []
        while waiting and left:
            die, extra, left = waiting.popleft(), self._fresh(term), left - 1
            self._step()
            die.mark("exploded", "!")
            if not explode.once and explode.which.matches(extra.value):
                waiting.append(die if explode.compound else extra)
            if explode.penetrate:
                extra.value -= 1
                extra.mark("penetrating", "-1")
            if explode.compound:
                die.absorb(extra, "+")
                die.value += extra.value
            else:
                extras.append(extra)
        return extras


def _standing(dice: list[Rolled]) -> list[Rolled]:
    return [die for die in dice if "dropped" not in die.marks]


def _keep(keep: Keep, dice: list[Rolled]) -> None:
    chosen = set(keep.which.places([die.value for die in dice]))
    for place, die in enumerate(dice):
        if (place in chosen) == keep.drop:
            die.mark("dropped")


def _change(change: Clamp | Shift, dice: list[Rolled]) -> None:
    for die in dice:
        if isinstance(change, Shift):
            value = die.value + change.by
        else:
            value = (max if change.side == "low" else min)(die.value, change.bound)
        if value != die.value:
            die.value = value
            die.mark("changed", f"={number_text(value)}")


def _score(score: Counting, dice: list[Rolled]) -> None:
    for die in dice:
        if score.which.matches(die.value):
            die.mark(*(("counted", "*") if score.kind == "count" else ("failed", "x")))


def _only(die: Die) -> Value:
    value: Value = die.min
    return value


def _longest_straight(faces: list[Value]) -> int:
    ending_at: dict[Value, int] = {}
    for face in sorted(faces):
        ending_at[face] = ending_at.get(face - 1, 0) + 1
    return max(ending_at.values(), default=0)


def _wins(ours: list[Value], theirs: list[Value]) -> int:
    pairs = zip(sorted(ours, reverse=True), sorted(theirs, reverse=True), strict=False)
    return sum(mine > yours for mine, yours in pairs)


_POOL_RULES: dict[str, Callable[..., int]] = {
    "largest_set": lambda faces: max(Counter(faces).values(), default=0),
    "longest_straight": _longest_straight,
    "wins": _wins,
}
