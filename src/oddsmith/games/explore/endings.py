"""What a path through a rule may end in, and what to say when it ends in something else."""

from decimal import Decimal
from math import inf
from numbers import Real
from typing import Any

import numpy as np

from oddsmith.dice import Deck, Die, Pool
from oddsmith.engine.model import Exact, Payoff
from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import as_fraction
from oddsmith.rules.players import SEVERAL_RESULTS, Figures
from oddsmith.rules.replay import Cut
from oddsmith.rules.states import Call, Placeholder


def is_amount(result: object) -> bool:
    return isinstance(result, Real | Decimal | np.bool_)


def is_text(payoff: Payoff) -> bool:
    """Whether it ends the game in text, a tuple or anything else that is not a number."""
    return payoff.result is not None and payoff.result is not Cut and not is_amount(payoff.result)


def ending(result: Any) -> Payoff:
    """The payoff of a result. Anything but a number is worth 0, and kept for the distribution."""
    if isinstance(result, Die | Pool | Deck):
        raise OddsmithError("The rule returned dice or a deck. Use roll() or draw() for a result.")
    if hasattr(result, "__next__") or hasattr(result, "__await__"):
        raise OddsmithError(
            "The rule must be an ordinary function: use return, not yield or async."
        )
    if type(result) is Figures:
        return Payoff(0, 0, result, result)
    if not is_amount(result):
        return Payoff(0, 0, result)
    if isinstance(result, bool | np.bool_):
        return Payoff(0, int(result), bool(result))
    if result != result or result in (inf, -inf):
        raise OddsmithError(f"The rule returned {result}. Return a finite number.")
    amount = as_fraction(result)
    exact = int(amount) if amount.denominator == 1 else amount
    return Payoff(0, exact, exact)


def onward(scale: Exact, shift: Exact | Figures) -> Payoff:
    """The payoff of `shift + scale * (a call)`."""
    return Payoff(scale, 0, None, shift) if isinstance(shift, Figures) else Payoff(scale, shift)


def objection(result: Any, error: Exception) -> str:
    """Why a result could not be recorded."""
    if isinstance(error, OddsmithError):
        return str(error)
    if type(result) is Placeholder:
        return unhashable(result.call)
    return (
        f"The rule returned {quoted(result)}, which can change and so cannot be counted as an"
        f" outcome. Return a number, text or a tuple. {SEVERAL_RESULTS}"
    )


def unhashable(call: Call) -> str:
    name, value = next((n, v) for n, v in call.arguments.items() if not hashable(v))
    return (
        f"The argument {name} of the @state function {call.name} is {quoted(value)}, which is"
        " unhashable: it can change, so equal states cannot be merged. Use a tuple instead of a"
        " list or a dict, a frozenset instead of a set, or a frozen dataclass."
    )


def hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
