"""Matching what was written with an honest die, which gives the tally that is tested."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import log, sqrt
from typing import NamedTuple

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError
from oddsmith.report.words import listing
from oddsmith.rolls.cells import Face
from oddsmith.rolls.dice import COMMON_SIDES, Honest, faces_in_words, named_in
from oddsmith.rolls.entries import Entry, NoRollsError, Skipped, some_of
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import PLAUSIBLE, REMOTE, Choice, Reading, Rival, Tally
from oddsmith.rolls.weighing.likelihood import are_few
from oddsmith.rolls.weighing.which_die import DieFit, face_counts, fits, other_score

# What each sign adds to the log odds of a die.
_OWN_NAME, _TITLE, _RELATED = 12.0, 8.0, -2.0
_NO_DIE = -8.0  # numbers that were given as rolls usually are
_MOST_RIVALS = 2
_NUMBERED_DIE = re.compile(r"(?<![^\W_])d0*1(?![^\W_])", re.IGNORECASE)


class ImpossibleRollsError(OddsmithError):
    """Too many values are no face of the die that was named for them."""


class _Ranking(NamedTuple):
    """The dice that an entry could be, the likeliest first. A `named` die was not a guess."""

    fits: list[DieFit]
    named: Honest | None = None


def settle(entries: Sequence[Entry], options: ReadOptions, hints: Sequence[str] = ()) -> Reading:
    """Each entry's tally, with the other dice that it could be. `hints` may name the die."""
    by_name = not any(_NUMBERED_DIE.search(entry.name) for entry in entries)  # D1, D2, D3...
    rankings = [_ranking(entry, options, hints, by_name) for entry in entries]
    kinds = Counter(ranking.fits[0].honest.name for ranking in rankings if ranking.fits)
    tallies: list[Tally] = []
    doubts: list[Doubt] = []
    rivals: dict[tuple[str, str], list[Rival]] = {}
    for entry, ranking in zip(entries, rankings, strict=True):
        try:
            best, *rest = _among_neighbours(entry, ranking, kinds)
            tallies.append(tally := tally_of(entry, best.honest))
        except OddsmithError as error:
            who = f"{entry.name}: " * (len(entries) > 1)
            raise error.saying(who + error.problem) from None
        doubts += _doubts(entry, tally, told=not rest and bool(ranking.named))
        for rival in _rivals(entry, tally, [best, *rest], ranking.named):
            other = rival.instead[0].die_name if rival.instead else ""
            rivals.setdefault((tally.die_name, other), []).append(rival)
    joined = tuple(_joined(alike, len(entries)) for alike in rivals.values())
    return Reading(tuple(tallies), doubts=tuple(doubts), rivals=joined)


def tally_of(entry: Entry, honest: Honest) -> Tally:
    counts, slips = face_counts(entry.seen, honest)
    if not are_few(sum(slips.values()), sum(entry.seen.values())) or (slips and entry.strict):
        raise _cannot_show(entry, honest, slips)
    skipped = Skipped(entry.skipped.count, [*entry.skipped.places])
    for written, times in slips.items():
        skipped.add_all(_shown(written), entry.places[entry.codes[written]], times)
    order = None
    if not entry.is_tally:
        import numpy as np

        places: dict[Face, int] = {face: place for place, face in enumerate(honest.die.weights)}
        index = [places.get(honest.face(written), len(places)) for written in entry.codes]
        order = np.array(index, np.uint16)[entry.order()]
        order = order[order < len(places)] if slips else order
    return Tally(
        entry.name, honest.die, honest.name, tuple(counts), order, skipped.count, skipped.where
    )


def _ranking(entry: Entry, options: ReadOptions, hints: Sequence[str], by_name: bool) -> _Ranking:
    if not any(entry.seen.values()):
        raise NoRollsError(f"{entry.name or 'The tally'} has no rolls: every count is 0.")
    if told := options.die_for(entry.keys) or entry.die:
        return _Ranking([DieFit(told, 0.0)], told)
    own = named_in(entry.name) if by_name else None
    binds = own is not None and (len(own.die.weights) in COMMON_SIDES[2:] or own.name[0] != "d")
    named = own or next(filter(None, map(named_in, hints)), None)
    found = fits(entry.seen, [named] if named else [], entry.is_tally)
    if named is None:
        return _Ranking(found)
    bonus = _OWN_NAME if binds else _TITLE
    related = [
        DieFit(honest, score + bonus + _RELATED * (honest.name != named.name))
        for honest, score in found
        if _may_be_called(honest, named)
    ]
    if binds and not related:
        return _Ranking([DieFit(named, 0.0)], named)
    others = [fit for fit in found if not _may_be_called(fit.honest, named)]
    return _Ranking(sorted(related + others, key=lambda fit: -fit.score), named if binds else None)


def _may_be_called(honest: Honest, named: Honest) -> bool:
    """A `d100` may be the tens die, a `d6` may start at 0, and `2d6` may list the single dice."""
    if honest.name == "tens":
        return named.name in ("d10", "d100", "d%")
    single = re.sub(r"^\d+|[-+]\d+$", "", named.name).replace("%", "100")
    return honest.die == named.die or honest.name.split()[0] == single


def _among_neighbours(entry: Entry, ranking: _Ranking, kinds: Counter[str]) -> list[DieFit]:
    """Dice that are tested together are often of one kind."""
    others = kinds - Counter(fit.honest.name for fit in ranking.fits[:1])
    found = [DieFit(die, score + _kinship(others[die.name])) for die, score in ranking.fits]
    found.sort(key=lambda fit: -fit.score)
    if not found or (not ranking.named and _lead_over_no_die(entry, found[0]) < 0):
        raise _suits_no_die(entry, found)
    return found


def _kinship(alike: int) -> float:
    return log(1 + 10 * alike * sqrt(alike))


def _lead_over_no_die(entry: Entry, fit: DieFit) -> float:
    return REMOTE if entry.is_tally else fit.score - other_score(entry.seen) - _NO_DIE


def _rivals(
    entry: Entry, tally: Tally, ranked: list[DieFit], named: Honest | None
) -> Iterator[Rival]:
    best, *rest = ranked
    # The values may outweigh a heading, but never so far that it can be forgotten.
    overruled = named is not None and not _may_be_called(best.honest, named)
    taken = Alternative(best.honest.name, ())
    for at, (honest, score) in enumerate(rest):
        lead = 0.0 if overruled and named and _may_be_called(honest, named) else best.score - score
        possible = not (entry.strict and face_counts(entry.seen, honest)[1])
        if possible and (not lead or (at < _MOST_RIVALS and lead < REMOTE)):
            choice = Choice("", taken, Alternative(honest.name, ()), lead)
            yield Rival(choice, (tally,), (tally_of(entry, honest),))
    if not named and (lead := _lead_over_no_die(entry, best)) < PLAUSIBLE:
        yield Rival(Choice("", taken, None, lead), (tally,), ())


def _joined(alike: list[Rival], dice: int) -> Rival:
    """One rival for all the entries that are torn between the same two dice, put into words."""
    replaced = tuple(tally for rival in alike for tally in rival.replaced)
    instead = tuple(tally for rival in alike for tally in rival.instead)
    names = [tally.name for tally in replaced]
    who = some_of(names) if any(names) else "the die"

    def answer(die: str) -> Alternative:
        option = Option("die", die if len(names) == dice else dict.fromkeys(names, die))
        return Alternative(f"{'each' if len(names) > 1 else 'it'} is {_a(die)}", (option,))

    question = f"The values do not settle what kind of die {who} {'are' if names[1:] else 'is'}."
    if not any(names):
        question = "The values do not settle which die was rolled."
    if not instead:
        question = f"The values of {who} may be totals, or no die's rolls at all."
    other = answer(instead[0].die_name) if instead else None
    lead = min(rival.choice.lead for rival in alike)
    return Rival(Choice(question, answer(replaced[0].die_name), other, lead), replaced, instead)


def _a(die: str) -> str:
    return {"tens": "a tens die"}.get(die, die if die[0].isdigit() else f"a {die}")


def _suits_no_die(entry: Entry, found: list[DieFit]) -> OddsmithError:
    numbers = [face for face in entry.codes if isinstance(face, int)] or [*entry.codes][:1]
    low, high = (pick(numbers, key=lambda n: n if isinstance(n, int) else 0) for pick in (min, max))
    odd = [face for face in entry.codes if not isinstance(face, int | str)][:1] or [high]
    return NoRollsError(
        f"The values run from {_shown(low)} to {_shown(high)} ({_shown(odd[0])} at"
        f" {entry.places[entry.codes[odd[0]]][0]}) in a way that suits no common die. Name the die"
        f" with {Option('die')}. If they are how often each face came up, use"
        f" {Option('read_as', 'counts')}; if they include modifiers, pick the natural rolls with"
        f" {Option('column')}.",
        option="die",
        alternatives=[
            Alternative(f"They are rolls of {_a(name)}", (Option("die", name),))
            for name in (fit.honest.name for fit in found[:1])
        ],
    )


def _cannot_show(entry: Entry, honest: Honest, slips: Mapping[Face, int]) -> OddsmithError:
    written, count = next(iter(slips)), sum(slips.values())
    problem = (
        f"The value {_shown(written)} at {entry.places[entry.codes[written]][0]} is not a face of"
        f" {honest.name}{f', and nor are {count - 1:,} more' * (count > 2)}."
    )
    if honest.name == "d20" and set(entry.codes) <= set(range(10)):
        return ImpossibleRollsError(f"{problem} {_TWICE}", alternatives=[_as_d10()], option="die")
    fix = f"Correct it, or name the right die with {Option('die')}."
    if not entry.is_tally and len(entry.rolls) == len(honest.die.weights):
        fix += f" If these are how often each face came up, use {Option('read_as', 'counts')}."
    return ImpossibleRollsError(f"{problem} {faces_in_words(honest.die)} {fix}", option="die")


_TWICE = "Is it numbered 0 to 9 twice, as older d20s are?"


def _as_d10() -> Alternative:
    return Alternative("Test it as a d10", (Option("die", "d10"),))


def _doubts(entry: Entry, tally: Tally, told: bool) -> Iterator[Doubt]:
    """A die that was named may not suit its rolls, and a tally may have lost a row."""
    who, rolls, sides = tally.name or "the die", sum(tally.counts), len(tally.counts)
    if told and not entry.die and sides == 20 and rolls >= 12 and not any(tally.counts[10:]):
        yield Doubt(f"Only ten of the twenty faces of {who} show. {_TWICE}", (_as_d10(),))
    if told and not entry.die and sides == 100 and 6 <= rolls == sum(tally.counts[9::10]):
        tens = Alternative("It is the tens die of a pair", (Option("die", "tens"),))
        yield Doubt(f"Only the tens of {who} show.", (tens,))
    honest = Honest(tally.die_name, tally.die)
    listed = {honest.face(written) for written in entry.codes}
    if entry.is_tally and (absent := [face for face in tally.die.weights if face not in listed]):
        which = listing(absent) if len(absent) <= 8 else f"{len(absent)} faces"
        yield Doubt(f"There is no count for {which} of {who}, so that was taken as 0.")


def _shown(written: Face) -> str:
    return str(written) if isinstance(written, int | str) else f"{float(written):g}"  # type: ignore[arg-type]
