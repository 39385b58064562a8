"""From tokens to a tree, by recursive descent."""

from collections.abc import Iterator
from contextlib import contextmanager

from oddsmith.any_dice import tree
from oddsmith.any_dice.tokens import Token, mistake, tokens_of
from oddsmith.any_dice.tree import SLOT, Expression, Statement
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import DIGITS, NESTING, PROGRAM_LENGTH

# From the loosest to the tightest. All work from left to right, and a prefix is tighter still.
_LEVELS = ["& |", "= != < > <= >=", "+ -", "* /", "^", "@", "d"]
_TIGHTNESS = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_PREFIXES = ("-", "+", "!", "#", "d")
_KEYWORDS = ("output", "function", "result", "loop", "if", "set")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_FORMS = {
    "loop": "Write a loop as: loop N over {1..6} { ... }",
    "if": "Write a condition as: if X > 3 { ... } else { ... }",
    "function": "Write a function as: function: double X:n { result: 2 * X }",
    "result": "Write a result as: result: X + 1",
    "set": 'Write a setting as: set "explode depth" to 5',
    "named": 'Write a name as: output 3d6 named "attack"',
}
_SLIPS = {
    "=": "Compare with a single =, and give a variable its value with a colon: X: 3.",
    "&": "Write 'and' as a single &.",
    "|": "Write 'or' as a single |.",
    "/": "A comment goes \\ between backslashes \\.",
    "*": "Write a power as 2 ^ 3.",
    "legacy": "AnyDice's legacy notation is not read. Write 4d6h3 as [highest 3 of 4d6].",
}


def parse_program(source: str) -> list[Statement]:
    reader = _ProgramReader(source)
    statements = []
    while reader.next.kind != "end":
        statements.append(reader.statement())
    return statements


def parse_value(source: str) -> Expression:
    reader = _ProgramReader(source)
    value = reader.expression()
    reader.take_kind("end", "the end", "Give one value, such as 3, 2d6 or {1..4}")
    return value


class _ProgramReader:
    def __init__(self, source: str) -> None:
        PROGRAM_LENGTH.check(len(source), "This program")
        self.tokens = tokens_of(source)
        self.at = 0
        self.depth = 0
        self.next = self.tokens[0]

    # --- Statements

    def statement(self) -> Statement:
        first = self.next
        if first.kind == "variable" and self.tokens[self.at + 1].text == ":":
            self.take()
            self.take()
            return tree.Assign(first, self.expression())
        if first.text not in _KEYWORDS:
            raise mistake(self.why_no_statement(), first)
        self.take()
        form = _FORMS.get(first.text, "")
        match first.text:
            case "output":
                value, named = self.expression(), self.skip("named")
                name = self.take_kind("string", "a name", _FORMS["named"]) if named else None
                return tree.Show(first, value, name)
            case "result":
                self.expect(":", form)
                return tree.GiveResult(first, self.expression())
            case "set":
                setting = self.take_kind("string", "a setting's name", form)
                self.expect("to", form)
                is_text = self.next.kind == "string"
                return tree.Configure(setting, self.take() if is_text else self.expression())
            case "loop":
                variable = self.take_kind("variable", "a variable, in capitals,", form)
                self.expect("over", form)
                values, start = self.expression(), self.at
                return tree.LoopOver(variable, values, self.block(form), self.at - start)
            case "if":
                return self.conditional(first, form)
        return self.definition(first, form)

    def conditional(self, first: Token, form: str) -> tree.Conditional:
        cases = [(self.expression(), self.block(form))]
        while self.skip("else"):
            if not self.skip("if"):
                return tree.Conditional(first, cases, self.block(form))
            cases.append((self.expression(), self.block(form)))
        return tree.Conditional(first, cases, [])

    def definition(self, first: Token, form: str) -> tree.Define:
        self.expect(":", form)
        words, kinds = [], ""
        parameters: list[str] = []
        while self.next.kind in ("word", "variable"):
            part = self.take()
            words.append(SLOT if part.kind == "variable" else part.text)
            if part.kind == "variable":
                # Of two parameters with one name, the first counts.
                parameters.append(SLOT if part.text in parameters else part.text)
                kinds += self.kind() if self.skip(":") else "?"
            self.skip(",")
        start = self.at
        body = self.block(form)
        return tree.Define(first, " ".join(words), parameters, kinds, body, self.at - start)

    def kind(self) -> str:
        if self.next.text not in ("n", "d", "s", "?"):
            raise self.wanted("a type", "Use n for a number, d for dice or s for a sequence")
        return self.take().text

    def block(self, form: str) -> list[Statement]:
        statements = []
        with self.inside(self.expect("{", form)):
            while self.next.text not in ("}", ""):
                statements.append(self.statement())
        return statements

    def why_no_statement(self) -> str:
        token, before = self.next, self.tokens[max(self.at - 1, 0)]
        after = self.tokens[self.at + 1].text
        touching = self.at > 0 and before.start + len(before.text) == token.start
        if token.text in _CLOSING.values():
            return f"This {token.text} closes nothing. Take it out, or open it earlier."
        if token.text == "else":
            return "This else follows no if. Put it straight after the if's closing }."
        if touching and before.kind == "number" and token.kind == "word":
            return (
                "AnyDice's dice take no letters after them. Write 4d6kh3 as [highest 3 of 4d6],"
                " and d6! as [explode d6]."
            )
        if token.kind == "variable" and after == "=":
            return f"Give a variable its value with a colon: {token.text}: 3."
        if token.kind in ("variable", "word") and (token.text + after).lower() in _KEYWORDS:
            return f"Write {(token.text + after).lower()} in small letters."
        if token.kind in ("variable", "word") and ":" in self.texts_ahead(3):
            return "A variable's name has only capitals and underscores, as in MY_ROLL: 3d6."
        return (
            f"A statement cannot start with {quoted(token.text)}. Start with output, as in"
            " output 3d6, or with function:, loop, if, set or a variable, as in X: 3."
        )

    # --- Expressions

    def expression(self, loosest: int = 0) -> Expression:
        left = self.operand()
        while (level := _TIGHTNESS.get(self.next.text, -1)) >= loosest and not self.at_word():
            left = tree.Infix(self.take(), left, self.expression(level + 1))
        return left

    def operand(self) -> Expression:
        prefixes = []
        while self.next.text in _PREFIXES:
            prefixes.append(self.take())
        value = self.atom()
        for sign in reversed(prefixes):
            is_die = sign.text == "d"
            value = (
                tree.Infix(sign, tree.Numeral(sign, 1), value)
                if is_die
                else tree.Prefix(sign, value)
            )
        return value

    def atom(self) -> Expression:
        token = self.next
        if token.kind == "number":
            if len(token.text) > DIGITS.value:
                raise mistake(f"A number can have at most {DIGITS.value} digits.", token)
            return tree.Numeral(self.take(), int(token.text))
        if token.kind == "variable":
            return tree.VariableUse(self.take())
        if token.text not in _CLOSING:
            usual = "A value is a number, a VARIABLE, dice, a {sequence} or a [function call]"
            raise self.wanted("a value", _SLIPS.get(token.text, usual))
        with self.inside(self.take()):
            if token.text == "(":
                return self.expression()
            return self.sequence(token) if token.text == "{" else self.invocation(token)

    def sequence(self, opening: Token) -> tree.Braces:
        elements = []
        while self.next.text not in ("}", ""):
            start, first = self.next, self.expression()
            last = self.expression() if self.skip("..") else None
            times = self.expression() if self.skip(":") else None
            elements.append(tree.Element(start, first, last, times))
            if not self.skip(","):
                break
        return tree.Braces(opening, elements)

    def invocation(self, opening: Token) -> tree.Invocation:
        words, arguments = [], []
        while self.next.text not in ("]", "}", ")", ":", ""):
            if self.at_word():
                words.append(self.take().text)
            else:
                words.append(SLOT)
                arguments.append(self.expression())
            self.skip(",")
        whole = opening._replace(text=opening.source[opening.start : self.next.start + 1])
        return tree.Invocation(whole, " ".join(words), arguments)

    def at_word(self) -> bool:
        """A `d` is the dice operator, unless a call ends with it."""
        return self.next.kind == "word" and (self.next.text != "d" or "]" in self.texts_ahead(1))

    # --- Tokens

    def take(self) -> Token:
        token = self.next
        self.at = min(self.at + 1, len(self.tokens) - 1)
        self.next = self.tokens[self.at]
        return token

    def skip(self, text: str) -> bool:
        return self.next.text == text and bool(self.take())

    def expect(self, text: str, form: str) -> Token:
        if self.next.text != text:
            raise self.wanted(quoted(text), form)
        return self.take()

    def take_kind(self, kind: str, what: str, form: str) -> Token:
        if self.next.kind != kind:
            raise self.wanted(what, form)
        return self.take()

    def texts_ahead(self, count: int) -> list[str]:
        return [token.text for token in self.tokens[self.at + 1 : self.at + 1 + count]]

    def wanted(self, what: str, fix: str) -> OddsmithError:
        found = quoted(self.next.text) if self.next.text else "the end of the program"
        return mistake(f"Expected {what} here, but found {found}. {fix.rstrip('.')}.", self.next)

    @contextmanager
    def inside(self, opening: Token) -> Iterator[None]:
        """Reads the closing bracket once the block has read what is inside."""
        self.depth += 1
        if self.depth > NESTING.value:
            problem = f"Brackets can be only {NESTING.value} deep. Give a part of this a name."
            raise mistake(problem, opening)
        yield
        closing = _CLOSING[opening.text]
        if self.next.kind == "end":
            raise mistake(f"This {opening.text} is never closed. Add a {closing}.", opening)
        if not self.skip(closing):
            comma = ", or put a comma between its numbers" * (closing == "}")
            raise self.wanted(closing, f"Close the {opening.text} of line {opening.line}{comma}")
        self.depth -= 1
