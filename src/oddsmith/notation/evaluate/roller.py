"""Rolls a syntax tree once, die by die, and remembers what became of each."""

from collections import deque
from collections.abc import Callable
from math import inf

from oddsmith.dice import Die
from oddsmith.limits import SAMPLE_STEPS
from oddsmith.notation.evaluate.operations import Sure, apply, need_numbers, operate
from oddsmith.notation.evaluate.questions import answer_for_faces
from oddsmith.notation.evaluate.rolled_dice import (
    Rolled,
    change_faces,
    mark_counted,
    mark_dropped,
    standing_dice,
)
from oddsmith.notation.modifiers import (
    Clamp,
    Counting,
    Explode,
    Keep,
    Modifier,
    Reroll,
    Shift,
    Unique,
    Value,
    scores,
    settled,
    worth,
)
from oddsmith.notation.parse import terms
from oddsmith.notation.parse.scanner import AtSpan
from oddsmith.notation.tree import (
    OF_POOLS,
    Among,
    Definition,
    DiceTerm,
    FunctionCall,
    Group,
    If,
    Let,
    Logic,
    Name,
    Node,
    Number,
    Operations,
    Word,
    simplest,
)

FEWER_ROLLS = "Roll fewer dice, or fewer times."

Draw = Callable[[DiceTerm], Value]  # one face of one of these dice


class Roller:
    """`terms` holds the dice of each term in the last roll."""

    def __init__(self, text: str, draw: Draw) -> None:
        self.terms: list[tuple[DiceTerm | Group, list[Rolled]]] = []
        self._text = text
        self._draw = draw
        self._steps_left = SAMPLE_STEPS.value
        self._named: dict[int, Sure] = {}
        self._named_dice: dict[int, list[Value]] = {}

    def roll(self, tree: Node) -> Sure:
        self.terms = []
        return self._result(tree)

    def _step(self, cost: int = 1) -> None:
        self._steps_left -= cost
        if self._steps_left < 0:
            raise SAMPLE_STEPS.spent("This sample", FEWER_ROLLS)

    def _result(self, node: Node) -> Sure:
        match node:
            case Number(value) | Word(value):
                return value
            case Name(_, place):
                return self._named[place]
            case Let(definitions, body):
                for definition in definitions:
                    self._define(definition)
                return self._result(body)
            case Operations(first, links):
                self._step(1 + len(links))
                total = self._result(first)
                for link in links:
                    total = _sure(operate(total, link, self._result(link.operand), self._text))
                return total
        with AtSpan(self._text, node.span):
            return self._term(node)

    def _term(self, node: DiceTerm | Group | Among | FunctionCall | If | Logic) -> Sure:
        match node:
            case DiceTerm() | Group():
                return simplest(sum(self._worths(node)))
            case If(condition, then, otherwise):
                return self._result(then if self._value(condition) else otherwise)
            case Logic(operation, operands):
                return int((all if operation == "and" else any)(map(self._value, operands)))
            case Among():
                total = self._value(node.total)
                return int(self._ready(node).which.matches(total))
            case FunctionCall(function, arguments) if function in OF_POOLS:
                sides = list(map(self._worths, arguments))
                return answer_for_faces(function, sides, self._ready(node).which, node.size)
            case FunctionCall(function, arguments):
                self._step(len(arguments))
                return _sure(apply(function, [*map(self._result, arguments)]))

    def _value(self, node: Node) -> Value:
        need_numbers(result := self._result(node))
        return simplest(settled(result))

    def _ready(self, node: terms.Term) -> terms.Term:
        inputs = terms.rolled_inputs(node)
        return terms.with_inputs(node, iter([*map(self._value, inputs)])) if inputs else node

    def _define(self, definition: Definition) -> None:
        name, value, pool = definition
        if pool:
            self._named_dice[name.place] = self._worths(pool)
            self._named[name.place] = simplest(sum(self._named_dice[name.place]))
        else:
            self._named[name.place] = self._result(value)

    def _worths(self, node: Node) -> list[Value]:
        if isinstance(node, Name):
            return self._named_dice[node.place]
        kept = self._kept(node)
        as_rolled, _ = self.terms[-1]
        scoring = scores(as_rolled.modifiers)
        return [worth(die.value, scoring) for die in kept]

    def _kept(self, node: Node) -> list[Rolled]:
        if isinstance(node, Name):
            self._step(len(self._named_dice[node.place]))
            return list(map(Rolled, self._named_dice[node.place]))
        assert isinstance(node, DiceTerm | Group)
        if isinstance(node, DiceTerm):
            node, dice = self._thrown(node)
        else:
            if node.pooled:
                dice = [die for member in node.members for die in self._kept(member)]
            else:
                members = node.members * (self._how_many(node.times) if node.times else 1)
                dice = [Rolled(self._value(member)) for member in members]
            node = self._ready(node)
        self._step(1 + len(dice) * len(node.modifiers) // 4)
        for modifier in node.modifiers:
            self._apply(modifier, dice, node)
        self.terms.append((node, dice))
        return standing_dice(dice)

    def _how_many(self, node: Node) -> int:
        terms.check_number(number := self._value(node))
        SAMPLE_STEPS.check(int(number), "This sample", FEWER_ROLLS)
        return int(number)

    def _thrown(self, dice: DiceTerm) -> tuple[DiceTerm, list[Rolled]]:
        with AtSpan(self._text, dice.span):
            number = self._how_many(dice.number)
            if not isinstance(dice.number, Number):
                dice = terms.checked_dice(dice._replace(number=Number(number)))
            dice = self._ready(dice)
        return dice, [self._fresh(dice) for _ in range(number)]

    def _fresh(self, dice: DiceTerm | Group, before: Reroll | None = None) -> Rolled:
        """A new die, after the lasting rerolls that come before the given one."""
        assert isinstance(dice, DiceTerm)
        self._step()
        die = Rolled(self._draw(dice))
        for modifier in dice.modifiers:
            if modifier is before or not (isinstance(modifier, Reroll) and modifier.lasting):
                break
            self._reroll(modifier, [die], dice)
        return die

    def _apply(self, modifier: Modifier, dice: list[Rolled], term: DiceTerm | Group) -> None:
        standing = standing_dice(dice)
        match modifier:
            case Keep():
                mark_dropped(modifier, standing)
            case Reroll(lasting=False):
                self._reroll(modifier, standing, term)
            case Explode():
                dice += self._explode(modifier, standing, term)
            case Unique():
                seen: set[Value] = set()
                for die in standing:
                    while die.value in seen:
                        die.replace_with(self._fresh(term))
                    seen.add(die.value)
            case Clamp() | Shift():
                change_faces(modifier, standing)
            case Counting():
                mark_counted(modifier, standing)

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


def _sure(result: Sure | Die) -> Sure:
    assert not isinstance(result, Die)
    return result
