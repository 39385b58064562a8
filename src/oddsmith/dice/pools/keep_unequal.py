"""The total of the best k of unequal dice, or of a hand of cards, by conditioning on the k-th
order statistic: the worst face kept.

Totals are probability generating functions in x, with whole weights. A face f is written x^s(f),
where s(f) is how far it falls short of the best face. For a threshold t and each kind of die i, of
which there are n_i, let

    G_i(t) = the sum of weight * x^s(f) over the faces f that beat t
    B_i(t) = the weight of all its other faces

Then R(t, j), the coefficient of y^j in the product over i of (B_i(t) + y G_i(t))^n_i, gives the
total of the dice that beat t, over the rolls in which exactly j do. Call R(t, 0..k-1) t's row.

The worst face kept is t when fewer than k dice beat t, but k or more beat the next worse face u.
The j dice that beat t are kept, and the other k - j places show t. So the rolls in which fewer than
k beat t add up to the sum over j of R(t, j) x^((k - j) s(t)). Those among them in which fewer than
k beat u add up to the same sum of R(u, j), since a die that shows t is worth x^s(t) in either.
Hence

    total = the sum over t, and over j < k, of (R(t, j) - R(u, j)) x^((k - j) s(t))

The inner sum is taken by Horner's rule, and each row serves two thresholds. For cards, drawn
without replacement, R(t, j) is the ways to pick j better cards times C(other cards, n - j).

A polynomial is packed into one integer (Kronecker substitution), so x^s is a shift.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import comb, prod
from operator import sub

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.ways import Ways, Weights
from oddsmith.dice.outcomes import all_whole
from oddsmith.dice.pools.lineups import Groups, Lineup

Row = Sequence[int]

_JOB = "Keeping these dice"
_SPARSE = 10  # gaps for each face, beyond which packing wastes more than it saves
_LONGEST_PRODUCT = 16_000  # bits; past this, a sweep's shifts beat multiplying rows of dice
# Larger jobs go to the sweep, which shows its progress and does least at the first and last faces.
_MOST_STEPS = 5_000_000
_WIDEST = 2000  # bits in a slot
_MOST_ABOVE = 50


def total_by_thresholds(lineup: Lineup) -> Ways | None:
    """For one hand or a few dice, of whole numbers, that lose some from one end at most."""
    groups, low, high = lineup
    faces = _faces(groups)
    kept, is_hand = lineup.kept, len(groups) == 1 and groups[0][0].deck
    if (low and high) or not kept or not all_whole(faces) or not (is_hand or _are_dice(groups)):
        return None
    width = faces[-1] - faces[0]
    length, bits = kept * width + 1, _bits(groups)
    slot = polynomials.slot_bits(bits)
    if width > _SPARSE * len(faces) or (length * slot > _LONGEST_PRODUCT and not is_hand):
        return None
    cards = min(groups[0][0].shown.total, len(faces) * kept) if is_hand else len(faces)
    if (steps := cards * kept * (2 + effort(length * slot // 2))) > _MOST_STEPS or slot > _WIDEST:
        return None
    afford(_JOB, steps=steps)
    best_first = faces if high else faces[::-1]
    shifts = {face: abs(face - best_first[0]) * slot for face in best_first}
    shortfalls = polynomials.unpack(_packed_total(lineup, shifts), slot)
    weights = polynomials.to_weights(shortfalls, kept * best_first[0], 1 if high else -1)
    return Ways(weights if high else dict(reversed(weights.items())), sum(shortfalls))


def only_die_kept(lineup: Lineup) -> Ways | None:
    """A middle die is at most a face exactly when no more dice beat that face than are above it."""
    groups, _, above = lineup
    if lineup.kept != 1 or (above > _MOST_ABOVE and len(groups) > 1) or not _are_dice(groups):
        return None
    faces, bits = _faces(groups), _bits(groups)
    products = len(faces) * len(groups) * (above + 2) ** min(len(groups), 2)
    afford(_JOB, bits=bits, steps=4 * products * effort(bits, bits // 4))
    rows = _rows_of_dice(groups, dict.fromkeys(reversed(faces), 0), above + 1)
    up_to = [sum(row) for row in rows][::-1]
    rises = zip(faces, map(sub, up_to[1:], up_to), strict=True)
    return Ways({face: weight for face, weight in rises if weight}, up_to[-1])


def _faces(groups: Groups) -> list[int]:
    return sorted({face for kind, _ in groups for face in kind.shown.weights})


def _are_dice(groups: Groups) -> bool:
    return not any(kind.deck or kind.shown.tail for kind, _ in groups)


def _bits(groups: Groups) -> int:
    """Enough for any count of rolls or of hands."""
    kind, count = groups[0]
    if kind.deck:
        return min(kind.shown.total, count * kind.shown.bits)
    return sum(count * kind.shown.bits for kind, count in groups)


def _packed_total(lineup: Lineup, shifts: Weights) -> int:
    (kind, count), kept = lineup.groups[0], lineup.kept
    if not kind.deck:
        return _by_worst_kept(_rows_of_dice(lineup.groups, shifts, kept), shifts)
    copies = kind.shown.weights
    if not lineup.is_cut:
        for row in _rows_of_cards(copies, shifts, kept + 1):
            hands = row[-1]
        return hands
    worse = accumulate(map(copies.__getitem__, shifts), sub, initial=kind.shown.total)
    rows = (
        [ways * comb(rest, count - better) for better, ways in enumerate(row)]
        for row, rest in zip(_rows_of_cards(copies, shifts, kept), worse, strict=True)
    )
    return _by_worst_kept(rows, shifts)


def _by_worst_kept(rows: Iterator[Row], shifts: Weights) -> int:
    """The kept places that no better die takes go to the face itself."""
    total, beating = 0, next(rows)
    for shift, reaching in zip(shifts.values(), rows, strict=True):
        places = 0
        for ways in map(sub, beating, reaching):
            places = places + ways << shift
        total, beating = total + places, reaching
    return total


def _rows_of_dice(groups: Groups, shifts: Weights, size: int) -> Iterator[Row]:
    """The row for the best face, and then the row after each face is passed."""
    better = [0] * len(groups)
    worse = [kind.shown.total for kind, _ in groups]
    counts = [count for _, count in groups]
    choices = [polynomials.binomials(count, size - 1) for count in counts]
    weights = [kind.shown.weights for kind, _ in groups]
    yield [prod(map(pow, worse, counts))] + [0] * (size - 1)
    for face, shift in shifts.items():
        row: Row = ()
        out_of_reach = 1
        for at, count in enumerate(counts):
            if weight := weights[at].get(face):
                better[at] += weight << shift
                worse[at] -= weight
            good, bad = better[at], worse[at]
            if good:
                own = [ways * bad ** (count - n) * good**n for n, ways in enumerate(choices[at])]
                row = _product(row, own, size) if row else own
            else:
                out_of_reach *= bad**count
        yield [ways * out_of_reach for ways in row] + [0] * (size - len(row))


def _product(left: Row, right: Row, size: int) -> Row:
    product = [0] * min(len(left) + len(right) - 1, size)
    for start, factor in enumerate(right):
        for at, ways in enumerate(left[: size - start], start):
            product[at] += ways * factor
    return product


def _rows_of_cards(copies: Weights, shifts: Weights, size: int) -> Iterator[Row]:
    """As for dice, but counting only the ways to pick the better cards."""
    row = [1] + [0] * (size - 1)
    yield row
    for card, shift in shifts.items():
        before, row = row, row[:]
        for n, picks in enumerate(polynomials.binomials(copies[card], size - 1)[1:], 1):
            by = n * shift
            row[n:] = [a + (b * picks << by) for a, b in zip(row[n:], before, strict=False)]
        yield row
