"""Sets, straights and opposed pools: closed forms where there are any, or else a packed sweep.

A sweep here holds one integer for each place, with a slot in it for each possible answer.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise, product
from math import comb, inf
from operator import mul

from oddsmith.dice.cards.patterns import Hand
from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.ways import Ways, with_unknown_tail
from oddsmith.dice.outcomes import all_whole
from oddsmith.dice.pools.face_sweep import MOVE_STEPS, count_in, moves_from, pacing
from oddsmith.dice.pools.kept_totals import is_even_run
from oddsmith.dice.pools.lineups import Groups, Mix
from oddsmith.dice.pools.sources import Move, Place, PoolSource, faces_of
from oddsmith.errors import OddsmithError, quoted

Opposed = dict[Place, dict[Place, int]]  # by our place, and then by theirs

_JOB = "This pool"


def largest_set(mix: Mix) -> Ways:
    """Slot m holds the ways in which no face has yet shown more than m times."""
    if even := _even_dice(mix, lambda die: die.is_even):
        return _from_running(_sets_up_to(*even), even[0] ** even[1])
    if hand := _one_hand(mix):
        return _from_running(up_to := hand.sets_up_to(), up_to[-1])
    source = PoolSource(mix, faces_of(mix))
    slot, answers, each = _slots(source, _most_kept(source))
    ones = polynomials.pack([1] * answers, slot)
    tables = {place: weight * ones for place, weight in source.starts.items()}
    with pacing(source) as pay:
        for at in range(len(source.faces)):
            moves = moves_from(source, at, tables)
            pay(at, count_in(moves.values()) * (MOVE_STEPS + each))
            after: dict[Place, int] = {}
            for place, packed in tables.items():
                for kept, following, weight in moves[place]:
                    term = (packed >> kept * slot) * weight << kept * slot
                    after[following] = after.get(following, 0) + term
            tables = after
    return _from_running(polynomials.unpack(sum(tables.values()), slot), source.total)


def longest_straight(mix: Mix) -> Ways:
    """Slot m holds the ways in which no run has yet been longer than m."""
    if even := _even_dice(mix, is_even_run):
        return _from_running(_straights_up_to(*even), even[0] ** even[1])
    check_straight_faces(faces := faces_of(mix))
    if hand := _one_hand(mix):
        return _from_running(up_to := hand.straights_up_to(), up_to[-1])
    source = PoolSource(mix, faces)
    slot, answers, each = _slots(source, min(_most_kept(source), len(faces)))
    ones = polynomials.pack([1] * answers, slot)
    tables = {place: {0: weight * ones} for place, weight in source.starts.items()}
    with pacing(source) as pay:
        for at, face in enumerate(faces):
            if at and faces[at - 1] != face + 1:
                tables = {place: {0: sum(runs.values())} for place, runs in tables.items()}
            moves = moves_from(source, at, tables)
            pay(at, sum(len(moves[p]) * (MOVE_STEPS + each * len(t)) for p, t in tables.items()))
            tables = _extend_runs(tables, moves, slot)
    packed = sum(sum(runs.values()) for runs in tables.values())
    return _from_running(polynomials.unpack(packed, slot), source.total)


def check_straight_faces(faces: Sequence[object]) -> None:
    for face in faces:
        if not all_whole([face]):
            raise OddsmithError(f"A straight needs whole numbers, but one face is {quoted(face)}.")


def wins(ours: Mix, theirs: Mix) -> Ways:
    """Slot w holds the ways to have won w pairs.

    At each face the other side's dice are placed first. One of ours then wins exactly when its
    partner is still to come.
    """
    faces = faces_of(ours, theirs)
    left, right = PoolSource(ours, faces), PoolSource(theirs, faces)
    total, pairs = left.total * right.total, min(_most_kept(left), _most_kept(right))
    slot = polynomials.slot_bits(total.bit_length())
    each = 3 * effort(pairs * slot // 2, slot // 4)
    afford(_JOB, steps=max(len(faces) - 2, 0) * pairs**3 * each // 2)
    tables = _paired(left, right)
    with pacing(left) as pay:
        for at in range(len(faces)):
            our_moves = moves_from(left, at, tables)
            their_moves = moves_from(right, at, {place for row in tables.values() for place in row})
            moves = len(their_moves) * count_in(our_moves.values())
            pay(at, each * (moves + len(our_moves) * count_in(their_moves.values())) // 2)
            tables = _oppose(tables, our_moves, their_moves, slot)
    counts = polynomials.unpack(sum(sum(row.values()) for row in tables.values()), slot)
    return with_unknown_tail(polynomials.to_weights(counts, 0, 1), total)


def within(ways: Ways, most: float) -> Ways:
    """A count that cannot be below 0, and is endless only if its limit is."""
    if not ways.tail:
        return ways
    high = ways.tail.high if most == inf else ways.last
    return Ways(ways.weights, ways.total, ways.tail._replace(low=ways.first, high=high))


def _paired(left: PoolSource, right: PoolSource) -> Opposed:
    """Dice with no partner play no part, so each side keeps as many as the smaller has."""
    afford(_JOB, outcomes=len(left.starts) * len(right.starts))
    tables: Opposed = {}
    for (a, ways), (b, more) in product(left.starts.items(), right.starts.items()):
        pairs = min(a.take, b.take)
        ours, gain = left.keeping(a.left, a.skip, pairs)
        theirs, also = right.keeping(b.left, b.skip, pairs)
        row = tables.setdefault(ours, {})
        row[theirs] = row.get(theirs, 0) + ways * more * gain * also
    return tables


def _oppose(
    tables: Opposed,
    our_moves: dict[Place, list[Move]],
    their_moves: dict[Place, list[Move]],
    slot: int,
) -> Opposed:
    after: Opposed = {}
    for ours, before in tables.items():
        row: dict[Place, int] = {}
        for theirs, packed in before.items():
            for _, following, weight in their_moves[theirs]:
                row[following] = row.get(following, 0) + packed * weight
        for kept, following, weight in our_moves[ours]:
            target, unplaced = after.setdefault(following, {}), following.take
            for theirs, packed in row.items():
                term = packed * weight
                if (waiting := theirs.take - unplaced) > 0:
                    term <<= slot * (kept if kept < waiting else waiting)
                target[theirs] = target.get(theirs, 0) + term
    return after


def _extend_runs(
    tables: dict[Place, dict[int, int]], moves: dict[Place, list[Move]], slot: int
) -> dict[Place, dict[int, int]]:
    after: dict[Place, dict[int, int]] = {}
    for place, runs in tables.items():
        broken = [(0, sum(runs.values()))]
        longer = [(n + 1, p >> (n + 1) * slot << (n + 1) * slot) for n, p in runs.items()]
        for kept, following, weight in moves[place]:
            target = after.setdefault(following, {})
            for run, packed in longer if kept else broken:
                target[run] = target.get(run, 0) + packed * weight
    return after


def _even_dice(mix: Mix, suits: Callable[[Ways], bool]) -> tuple[int, int] | None:
    """The sides and the number of dice, if the pool is nothing but one kind of even die."""
    for kind, dice in _sole_group(mix):
        if not kind.deck and suits(kind.shown):
            return len(kind.shown.weights), dice
    return None


def _one_hand(mix: Mix) -> Hand | None:
    """With two kinds of card, a sweep has just one choice to make, and is the quicker."""
    for kind, size in _sole_group(mix):
        if kind.deck and len(kind.shown.weights) > 2:
            return Hand(kind.shown, size)
    return None


def _sole_group(mix: Mix) -> Groups:
    """Nothing, unless the pool is always the same number of one kind, all of them kept."""
    lineup = next(iter(mix))
    return lineup.groups if mix[lineup] == 1 == len(lineup.groups) and not lineup.is_cut else ()


def _sets_up_to(sides: int, dice: int) -> list[int]:
    """One more die spoils a roll only by landing on a face that already shows m times, so
    f(s, n + 1) = s f(s, n) - s C(n, m) f(s - 1, n - m)."""
    bits = dice * sides.bit_length()
    rows = min(sides, dice.bit_length())
    afford(_JOB, outcomes=dice, bits=bits, steps=dice * dice * rows * effort(bits, dice // 4))
    counts, choices = [0], [1] * dice
    for most in range(1, dice + 1):
        choices = list(accumulate(choices[: dice - most]))  # C(n, most), from n = most
        fewer: list[int] = []
        for full in range(min(sides, dice // (most + 1)), -1, -1):
            faces, length = sides - full, dice - full * (most + 1)
            row = [faces**n for n in range(min(most, length) + 1)]
            for choice, ways in zip(choices, fewer, strict=False):
                row.append(faces * (row[-1] - choice * ways))
            fewer = row + [0] * (length + 1 - len(row))
        counts.append(fewer[dice])
    return counts


def _straights_up_to(sides: int, dice: int) -> list[int]:
    """The rolls that show exactly j given faces, times the sets of j faces with no long run."""
    most, bits = min(sides, dice), dice * sides.bit_length()
    afford(_JOB, outcomes=most, bits=bits, steps=most * most * 8 * effort(bits, most))
    counts = [0] * (most + 1)
    differences = [j**dice for j in range(most + 1)]
    for shown in range(1, most + 1):
        differences = [b - a for a, b in pairwise(differences)]
        gaps = sides - shown + 1
        placings = [comb(gaps - 1 + n, n) for n in range(shown, -1, -1)]
        signed = [(-1) ** i * comb(gaps, i) for i in range(shown // 2 + 1)]
        for run in range(1, most + 1):
            counts[run] += differences[0] * sum(map(mul, signed, placings[:: run + 1]))
    return counts


def _most_kept(source: PoolSource) -> int:
    return max(place.take for place in source.starts)


def _slots(source: PoolSource, most: int) -> tuple[int, int, int]:
    """A slot's width, the number of slots, and the steps of one move."""
    slot = polynomials.slot_bits(source.total.bit_length())
    each = 2 * effort(most * slot, slot // 4)
    afford(_JOB, outcomes=most, bits=slot, steps=source.least_moves() * each)
    return slot, most + 1, each


def _from_running(up_to: Sequence[int], total: int) -> Ways:
    rises = [b - a for a, b in pairwise([0, *up_to])]
    return with_unknown_tail(polynomials.to_weights(rises, 0, 1), total)
