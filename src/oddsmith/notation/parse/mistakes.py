"""What to say when the text stops making sense, and what was probably meant."""

import re

from oddsmith.errors import TextError, quoted, unknown
from oddsmith.notation.parse.dialects import OURS
from oddsmith.notation.parse.functions import example
from oddsmith.notation.parse.scanner import Scanner

_WORD = re.compile(r"!+[a-z]*|[^\W\d]+")
_PIECE = re.compile(r"[^\W\d]+|\d+|\S")
_SHEET_VALUE = re.compile(r"[@?%#]\{[^}]*\}?|@[\w.]+")
_SPELT_OUT = {
    ("keep", "highest", "best", "top"): "To keep the highest three, write 4d6kh3.",
    ("drop", "lowest", "worst"): "To drop the lowest die, write 4d6dl1.",
    ("reroll", "rerolling"): "To reroll 1s once, write 2d6ro1.",
    ("explode", "explodes", "exploding"): "For an exploding die, write d6!.",
    (
        "with",
        "advantage",
        "disadvantage",
    ): "For advantage write 2d20kh1, and for disadvantage 2d20kl1.",
    ("plus", "and"): "To add, write +.",
    ("minus",): "To subtract, write -.",
    ("times", "x"): "To multiply, write *.",
    ("vs", "dc", "ac", "against"): "To compare with a target, write d20+5 >= 15.",
    ("if", "then", "else", "?"): "A choice is written: if d20 >= 10 then 2d6 else 0.",
    ("let", "var"): "To name a roll, write r = d20; and then use r.",
    ("output", "roll"): "Give the dice alone, as in 3d6.",
    ("f", "df"): "Failures are taken from a count of successes, as in 5d10cs>=7df1.",
}
_SLIPS = {
    r"=\s*>|>\s+=": "For 'at least', write >=.",
    r"=\s*<|<\s+=": "For 'at most', write <=.",
    r"<>": "For 'not equal', write != with a space before it.",
    r"d00(?![0-9])": "For percentile dice, write d100 or d%.",
    r"[0-9] ?x ?[0-9]*d": "To roll so many times, write repeat(6, 4d6kh3).",
    r"[0-9]%$": "Leave the % off a number, as in d100 <= 45.",
    r"d[0-9]+d[0-9]+": "To roll for the number of dice, put that roll in brackets: (1d4)d6.",
}


def likely_meant(error: TextError) -> str:
    """Advice on a slip that starts at the marked text or just before it."""
    near = error.text[max(0, error.start - 2) : error.end + 2].lower()
    return next((f" {advice}" for slip, advice in _SLIPS.items() if re.search(slip, near)), "")


def no_operand(scanner: Scanner) -> TextError:
    if not scanner.folded.strip():
        return scanner.error("There is no roll here. Write one such as 2d6+3.")
    if value := scanner.peek(_SHEET_VALUE):
        problem = "This is filled in from a character sheet. Put its number in its place."
        return _at(scanner, value, problem)
    piece = scanner.peek(_PIECE)
    if not piece:
        return scanner.error(
            "The roll ends too soon. Add a number or dice here, or remove the last sign."
        )
    if piece in OURS.functions:
        return _at(scanner, piece, f"{piece} needs brackets, as in {example(piece)}.")
    label = " A [label] goes after what it names." if piece == "[" else ""
    problem = f"Expected a number or dice such as 2d6 here, not {_shown(scanner, piece)}."
    return _at(scanner, piece, problem + (label or _spelt_out(piece)))


def no_function(scanner: Scanner, name: str) -> TextError:
    if name in ("sum", "total"):
        return _at(scanner, name, f"Leave {name} out: a pool by itself stands for its total.")
    return _at(scanner, name, unknown("function", name, OURS.functions).problem)


def no_sides(scanner: Scanner) -> TextError:
    if scanner.sees("{") or scanner.sees("["):
        return scanner.error("Oddsmith lists a die's faces in square brackets: d[2,3,3,4].")
    return scanner.error("A die needs its number of sides here, as in d6.")


def no_keyword(scanner: Scanner, word: str) -> TextError:
    piece = scanner.peek(_PIECE)
    found = f", not {_shown(scanner, piece)}" if piece else ""
    problem = f'Expected "{word}" here{found}. A choice is written: if d20 >= 10 then 2d6 else 0.'
    return _at(scanner, piece, problem)


def explode_or_differ(scanner: Scanner) -> TextError:
    return _at(
        scanner,
        "!=",
        "After a pool, != has two readings. For 'not equal', put a space before it. To explode on"
        " that face, leave out the =, as in {2d6}!6.",
    )


def not_closed(scanner: Scanner, closer: str, start: int) -> TextError:
    piece = scanner.peek(_PIECE)
    if not piece:
        return scanner.error(f"This bracket is never closed. Add {closer}.", start, start + 1)
    if piece in (")", "]", "}") or closer == "]":
        return _at(scanner, piece, f"Expected {closer} here, not {_shown(scanner, piece)}.")
    return left_over(scanner)


def left_over(scanner: Scanner) -> TextError:
    """The text goes on where an operator or its end was expected."""
    piece = scanner.peek(_WORD) or scanner.peek(_PIECE)
    return _at(
        scanner, piece, f"Cannot read {_shown(scanner, piece)} here.{_advice(scanner, piece)}"
    )


def _advice(scanner: Scanner, piece: str) -> str:
    dialect = scanner.dialect
    if piece in (")", "]", "}"):
        return " It closes a bracket that was never opened."
    if piece == "[":
        return " A label ends with ], as in 2d6[fire]."
    if piece == ";":
        return " A semicolon follows a named roll, as in r = d20; r + r."
    if piece == ",":
        return " Write numbers with no commas, and give several rolls separately."
    if piece in ("²", "³"):
        return " For a power, write ^2 or ^3."
    if piece.isdigit() or piece in ("(", "{"):
        return " Put a sign such as + or * before it."
    if advice := _spelt_out(piece):
        return advice
    if piece in dialect.modifiers and scanner.definitions:
        return " For the dice of a named pool, write count(p >= 5), highest(p, 2) or lowest(p)."
    if piece in dialect.modifiers:
        return " A modifier goes straight after its dice, as in 4d6kh3+1."
    if not scanner.touching and piece.isalpha():
        return f" If it is a comment, put # before it or write it as [{piece[:20]}]."
    if piece.isalpha() or piece[0] == "!":
        return f" {dialect.title}'s modifiers are: {' '.join(sorted(dialect.modifiers))}."
    return f" {dialect.title}'s signs are: {' '.join(dialect.operators)} < <= = != >= >."


def _spelt_out(word: str) -> str:
    return next((f" {advice}" for words, advice in _SPELT_OUT.items() if word in words), "")


def _shown(scanner: Scanner, piece: str) -> str:
    return quoted(scanner.text[scanner.next : scanner.next + len(piece)])


def _at(scanner: Scanner, piece: str, problem: str) -> TextError:
    return scanner.error(problem, end=scanner.next + len(piece))
