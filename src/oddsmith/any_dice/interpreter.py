"""Running statements. Each becomes a Python function, which gives a value only for `result:`."""

import re
from collections.abc import Callable

from oddsmith.any_dice import tree
from oddsmith.any_dice.alike_faces import face_tests
from oddsmith.any_dice.calls import OwnFunction
from oddsmith.any_dice.expressions import Expressions
from oddsmith.any_dice.machine import ProgramMachine
from oddsmith.any_dice.scope import Usage, outer_variables
from oddsmith.any_dice.tokens import Token, mistake, placed
from oddsmith.any_dice.values import Value, as_faces, as_number, as_text
from oddsmith.dice.cost import afford
from oddsmith.dice.distribution.ways import Ways
from oddsmith.errors import OddsmithError, unknown
from oddsmith.limits import PROGRAM_OUTPUTS

Execute = Callable[[], Value | None]

_IN_NAME = re.compile(r"\[([A-Z_]+)\]")
_ORDERS = {'"highest first"': False, '"lowest first"': True}
_SETTINGS = ("position order", "explode depth", "maximum function depth")


def run(program: list[tree.Statement], machine: ProgramMachine) -> list[tuple[str, Ways]]:
    """The name and the die of each output."""
    interpreter = _Interpreter(machine, outer_variables(Usage(program)))
    interpreter.block(program)()
    return interpreter.outputs


class _Interpreter:
    def __init__(self, machine: ProgramMachine, outer: dict[str, set[str]]) -> None:
        self.machine = machine
        self.outer = outer
        self.expressions = Expressions(machine)
        self.outputs: list[tuple[str, Ways]] = []
        self.in_function = False

    def block(self, body: list[tree.Statement]) -> Execute:
        statements = [self.statement(node) for node in body]

        def in_turn() -> Value | None:
            for statement in statements:
                if (result := statement()) is not None:
                    return result
            return None

        return statements[0] if len(statements) == 1 else in_turn

    def statement(self, node: tree.Statement) -> Execute:
        match node:
            case tree.Assign():
                return self.assignment(node)
            case tree.Conditional():
                return self.conditional(node)
            case tree.LoopOver():
                return self.loop(node)
            case tree.GiveResult() if self.in_function:
                return self.expressions.compile(node.value)
            case tree.GiveResult():
                return _refusal("Only a function has a result. To show a value, use output.", node)
            case _ if self.in_function:
                return _refusal("This cannot be inside a function. Move it past the last }.", node)
            case tree.Show():
                return _placing(self.output(node), node.at)
            case tree.Configure():
                return _placing(self.setting(node), node.at)
        return self.definition(node)

    def assignment(self, node: tree.Assign) -> Execute:
        variables, name = self.machine.variables, node.at.text
        value = self.expressions.compile(node.value)

        def assign() -> None:
            variables[name] = value()

        return assign

    def conditional(self, node: tree.Conditional) -> Execute:
        cases = [(self.expressions.compile(c), self.block(body), c.at) for c, body in node.cases]
        otherwise = self.block(node.otherwise) if node.otherwise else None

        def choose() -> Value | None:
            for condition, body, at in cases:
                holds = condition()
                if type(holds) is not int:
                    try:
                        holds = as_number(holds, "A condition")
                    except OddsmithError as error:
                        raise placed(error, at) from None
                if holds:
                    return body()
            return otherwise() if otherwise else None

        return choose

    def loop(self, node: tree.LoopOver) -> Execute:
        machine, variables, name = self.machine, self.machine.variables, node.at.text
        values, body = self.expressions.compile(node.values), self.block(node.body)

        def repeat() -> Value | None:
            numbers = values()
            if not isinstance(numbers, tuple):
                problem = "A loop goes over a sequence. Put this in braces, as in {1..N} or {d6}."
                raise mistake(problem, node.values.at)
            try:
                machine.spend(len(numbers) * (1 + node.size // 2))
            except OddsmithError as error:
                raise placed(error, node.at) from None
            for variables[name] in numbers:
                if (result := body()) is not None:
                    return result
            return None

        return repeat

    def definition(self, node: tree.Define) -> Execute:
        self.in_function = True
        body = self.block(node.body)
        self.in_function = False
        usage, functions = Usage(node.body), self.expressions.functions
        outer = self.outer[node.name]
        carried = sorted(usage.changes & outer - set(node.parameters))
        tests = {
            at: face_tests(name, usage, self.outer, self.expressions.compile)
            for at, name in enumerate(node.parameters)
            if node.kinds[at] == "s" and not carried
        }
        function = OwnFunction(
            node.at,
            node.name,
            node.parameters,
            node.kinds,
            body,
            node.size,
            outer=sorted(outer),
            own=sorted(usage.changes.union(node.parameters)),
            carried=carried,
            tests={at: found for at, found in tests.items() if found is not None},
        )

        def define() -> None:
            if functions.get(node.name) is not function:
                functions[node.name] = function
                self.machine.forget()

        return define

    def output(self, node: tree.Show) -> Execute:
        value, variables = self.expressions.compile(node.value), self.machine.variables

        def filled(found: re.Match[str]) -> str:
            known = variables.get(found[1])
            return found[0] if known is None else as_text(known)

        def show() -> None:
            die, number = as_faces(value()), len(self.outputs) + 1
            if number > PROGRAM_OUTPUTS.value:
                raise PROGRAM_OUTPUTS.spent("This program", "Make its loops shorter.")
            name = _IN_NAME.sub(filled, node.name.text[1:-1]) if node.name else f"output {number}"
            afford("Showing this output", steps=len(die.weights) + len(name))
            self.outputs.append((name, die))

        return show

    def setting(self, node: tree.Configure) -> Execute:
        machine, name, given = self.machine, node.at.text[1:-1], node.value
        value = None if isinstance(given, Token) else self.expressions.compile(given)

        def configure() -> None:
            if name not in _SETTINGS:
                raise unknown("setting", name, _SETTINGS)
            if name == "position order":
                if not isinstance(given, Token) or given.text not in _ORDERS:
                    raise OddsmithError(f"Set the position order to {' or '.join(_ORDERS)}.")
                machine.lowest_first = _ORDERS[given.text]
            elif value is None:
                raise OddsmithError(f"Set the {name} to a number, with no quotes.")
            elif name == "explode depth":
                machine.explode_depth = max(as_number(value(), "The depth"), 0)
            else:
                machine.deepest = max(as_number(value(), "The depth"), 0)
            machine.forget()

        return configure


def _refusal(problem: str, node: tree.Construct) -> Execute:
    """AnyDice minds a statement that is out of place only if it is reached."""

    def refuse() -> None:
        raise mistake(problem, node.at)

    return refuse


def _placing(execute: Execute, at: Token) -> Execute:
    def guarded() -> Value | None:
        try:
            return execute()
        except OddsmithError as error:
            raise placed(error, at) from None

    return guarded
