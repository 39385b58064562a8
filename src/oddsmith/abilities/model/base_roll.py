"""A die that a racer can move by."""

from oddsmith.dice import Die
from oddsmith.dice.outcomes import outcome_text
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import TURN_MOVES
from oddsmith.notation import odds

FURTHEST = 10**15  # floats hold every whole number up to here


def whole_die(dice: object, dialect: str | None = None, name: str = "") -> Die:
    """The die of some notation, or the die itself, if it shows only whole numbers."""
    if not isinstance(dice, str | Die):
        raise OddsmithError(f'A roll must be a Die or notation such as "2d6", not {quoted(dice)}.')
    die = odds(dice, dialect=dialect) if isinstance(dice, str) else dice
    TURN_MOVES.check(len(die.weights), f"The roll {quoted(name or dice)}", "Use smaller dice.")
    for face in die.weights:
        if not isinstance(face, int) or abs(face) >= FURTHEST:
            raise OddsmithError(
                f"{quoted(name or dice)} can show {quoted(outcome_text(face))}, which is not a"
                " whole number of spaces that can be counted. Round it, as in floor(d6/2), or use"
                " another die."
            )
    return +die if any(isinstance(face, bool) for face in die.weights) else die
