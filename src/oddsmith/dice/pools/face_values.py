"""What dice add to a total, when no modifier makes one die depend on another."""

from collections.abc import Sequence
from fractions import Fraction

from oddsmith.dice.cost import afford
from oddsmith.dice.distribution import explosions
from oddsmith.dice.distribution.arithmetic import add, need_numbers
from oddsmith.dice.distribution.explosions import Case
from oddsmith.dice.distribution.sums import repeat, repeat_rolled
from oddsmith.dice.distribution.tails import DIE_TAIL
from oddsmith.dice.distribution.ways import Ways, constant, mixture
from oddsmith.dice.pools.modifiers import EachDie, Exploding, Only, Rerolling

_CALL_STEPS = 1000  # each explosion multiplies the calls, so they count against the budget


def worth_of_many(shown: Ways, fresh: Ways, count: int | Ways, later: Sequence[EachDie]) -> Ways:
    if isinstance(count, Ways):
        return repeat_rolled(worth(shown, fresh, later, DIE_TAIL / max(count.last, 1)), count)
    if not later:
        return repeat(shown, count)
    first, rest = later[0], later[1:]
    tail = DIE_TAIL / max(count, 1)
    plain = shown is fresh and count > 0
    if plain and isinstance(first, Exploding) and _is_chain(first, rest):
        return _chains(fresh, first, rest, count, tail)
    return repeat(worth(shown, fresh, later, tail), count)


def worth(shown: Ways, fresh: Ways, later: Sequence[EachDie], tail: Fraction) -> Ways:
    """What one die adds, with any dice that it explodes into."""
    for at, modifier in enumerate(later):
        if isinstance(modifier, Rerolling):
            shown = explosions.rerolled(shown, fresh, modifier.test, once=modifier.once)
        elif isinstance(modifier, Only):
            kept, dropped = explosions.split(shown, modifier.keeps)
            cases = [
                _valued(kept, fresh, later[at + 1 :], tail),
                dropped and (constant(0), dropped[1]),
            ]
            return mixture(list(filter(None, cases)), shown.total)
        elif not isinstance(modifier, Exploding):
            shown = modifier.change(shown)
        elif modifier.compound:
            shown = compounded(shown, fresh, modifier, tail)
        else:
            return _exploded(shown, fresh, modifier, later[at + 1 :], tail)
    return shown


def compounded(shown: Ways, fresh: Ways, explode: Exploding, tail: Fraction) -> Ways:
    need_numbers("Exploding", shown, fresh)
    if shown is fresh and not explode.once:
        return _chains(fresh, explode, (), 1, tail)
    return _exploded(shown, fresh, explode, (), tail)


def _is_chain(explode: Exploding, later: Sequence[EachDie]) -> bool:
    """Whether every roll in a chain of explosions is worth the same, wherever in it it comes."""
    return not explode.once and not (later and (explode.compound or explode.penetrate))


def _chains(
    die: Ways, explode: Exploding, later: Sequence[EachDie], count: int, tail: Fraction
) -> Ways:
    """Plain dice, each rolled until it stops. Penetration is charged to the roll that explodes."""
    going, stopping = explosions.endings(die, explosions.trigger(die, explode.test))
    if going and explode.penetrate:
        going = add(going[0], constant(-1)), going[1]
    last = worth(stopping[0], die, later, tail), stopping[1]
    return explosions.chain_total(_valued(going, die, later, tail), last, count, tail * count)


def _exploded(
    shown: Ways, fresh: Ways, explode: Exploding, later: Sequence[EachDie], tail: Fraction
) -> Ways:
    afford("Exploding these dice", steps=_CALL_STEPS)
    test = explosions.trigger(fresh, explode.test)

    def extra(die: Ways) -> Ways:
        return worth(add(die, constant(-1)) if explode.penetrate else die, fresh, later, tail)

    if explode.once:
        more = extra(fresh)
    else:
        going, stopping = explosions.endings(fresh, test)
        middle = going and (extra(going[0]), going[1])
        more = explosions.chain_total(middle, (extra(stopping[0]), stopping[1]), 1, tail)
    passed, failed = (_valued(case, fresh, later, tail) for case in explosions.split(shown, test))
    cases = [passed and (add(passed[0], more), passed[1]), failed]
    return mixture(list(filter(None, cases)), shown.total)


def _valued(
    case: Case | None, fresh: Ways, later: Sequence[EachDie], tail: Fraction
) -> Case | None:
    return case and (worth(case[0], fresh, later, tail), case[1])
