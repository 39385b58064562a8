"""The bag: a deck of any items, which can avoid dealing the same one twice across a refill."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import prod

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.definition import Labels, Randomizer, Workings
from oddsmith.randomizers.families.decks import Shuffled, check_size, mask_of
from oddsmith.randomizers.items import Item, as_item, check_names, item_in_spec
from oddsmith.randomizers.machine import Machine, Transition
from oddsmith.randomizers.mechanism import Blueprint
from oddsmith.report.figures import as_whole
from oddsmith.report.words import count_of

_LABEL_WORDS = {"True": "to hit", "False": "to miss", "None": "others"}


class Bag(Shuffled):
    FIRST: tuple[int, ...]

    def draw(self) -> int:
        """Deal any piece that is left."""
        if self.cards_left() == 0:
            self.refill()
        return self.take_item(self.below(self.cards_left()))

    def take_item(self, skip: int) -> int:
        """Take a piece and give its item. An item's pieces lie together, from its FIRST place."""
        place = self.take(skip)
        item = 0
        while place >= self.FIRST[item + 1]:
            item += 1
        return item


class NoRepeatBag(Bag):
    last: int

    def draw(self) -> int:
        """Deal any piece that is left, except that a refilled bag passes over the last item."""
        barred = 0
        if self.cards_left() == 0:
            self.refill()
            barred = self.FIRST[self.last + 1] - self.FIRST[self.last]
        skip = self.below(self.cards_left() - barred)
        if skip >= self.FIRST[self.last]:
            skip += barred
        self.last = self.take_item(skip)
        return self.last


def bag(items: Iterable[Item] | Mapping[Item, int], *, repeats: bool = True) -> Randomizer:
    """Items dealt until none is left: a list of them, or a mapping from each to its count.

    With `repeats=False`, a refilled bag never starts with the item that the last one ended on.
    """
    counts = _counted(items)
    if not isinstance(repeats, bool):
        raise OddsmithError(f"repeats must be True or False, not {quoted(repeats)}.")
    if not repeats and len(counts) == 1:
        raise OddsmithError(
            "A bag of one item has to repeat it. Add another item, or allow repeats."
        )
    size = sum(counts.values())
    constants, full = mask_of(size)
    blueprint = Blueprint(
        Bag if repeats else NoRepeatBag,
        {**constants, "FIRST": (0, *accumulate(counts.values()))},
        {"dealt": full} if repeats else {"last": len(counts) - 1, "dealt": full},
    )
    states = 2**size - 1 + (0 if repeats else len(counts))
    entries = [item_in_spec(item) + (f"={n}" if n > 1 else "") for item, n in counts.items()]
    name = "bag:" + ",".join(entries if repeats else [*entries, "repeats=no"])
    words = f"A bag of {count_of(size, 'piece')}, refilled when it runs out"
    words += "." if repeats else ", never with the same item twice across a refill."
    workings = Workings(blueprint, partial(_by_kinds, counts, repeats), states)
    return Randomizer(name, words, workings, tuple(counts))


def _by_kinds(counts: Mapping[Item, int], repeats: bool, labels: Labels) -> Machine:
    """A bag's merged machine. Pieces are of one kind if they share a label and bar as many pieces.

    A state is the pieces left of each kind, and the kind that ended the last bag if that matters.
    """
    pieces: Counter[tuple[Hashable, int]] = Counter()
    for item, count in counts.items():
        pieces[labels[item], 0 if repeats else count] += count
    kinds, full = list(pieces), tuple(pieces.values())

    def after(left: tuple[int, ...], kind: int) -> tuple[tuple[int, ...], int | None]:
        rest = (*left[:kind], left[kind] - 1, *left[kind + 1 :])
        return (rest, None) if any(rest) else (full, None if repeats else kind)

    def moves(state: tuple[tuple[int, ...], int | None]) -> list[Transition]:
        left, last = state
        allowed = [n - (kinds[kind][1] if kind == last else 0) for kind, n in enumerate(left)]
        return [
            Transition(kinds[kind][0], after(left, kind), Fraction(count, sum(allowed)))
            for kind, count in enumerate(allowed)
            if count
        ]

    def words(state: tuple[tuple[int, ...], int | None]) -> str:
        left = zip(kinds, state[0], strict=True)
        return (
            ", ".join(f"{n} {_LABEL_WORDS.get(repr(label), label)}" for (label, _), n in left if n)
            + " left"
        )

    size = prod(count + 1 for count in full) + len(kinds)
    shown = Fraction(sum(n for item, n in counts.items() if labels[item] is True), sum(full))
    return Machine({(full, None): Fraction(1)}, moves, size, shown, sum(full), words=words)


def _counted(items: object) -> dict[Item, int]:
    if isinstance(items, str | bytes | set | frozenset) or not isinstance(items, Iterable):
        raise OddsmithError(
            "A bag takes its items in order, as in bag(['I', 'O', 'T']) or bag({'gem': 1,"
            f" 'coin': 9}}), not {quoted(items)}."
        )
    entries = items.items() if isinstance(items, Mapping) else ((item, 1) for item in items)
    counts: Counter[Item] = Counter()
    size = 0
    for item, given in entries:
        count = as_whole(given, f"The count of {quoted(item)}")
        counts[as_item(item)] += count
        size += count
        check_size(size, "This bag")
    if not counts:
        raise OddsmithError("This bag is empty. List its items, as in bag:I,O,T,S,Z,J,L.")
    check_names(counts, "The bag")
    return counts
