"""The randomizers that deal without replacement: deck and split.

Nothing is ever shuffled. A mask has a bit for each card dealt, and a draw takes one of the others,
each as likely, which gives the same law as a shuffle (it is Fisher and Yates's, a step at a time).
"""

from collections.abc import Sequence
from fractions import Fraction

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import SHUFFLED_CARDS
from oddsmith.randomizers.definition import Randomizer, Workings, spec_text
from oddsmith.randomizers.machine import Machine, Transition
from oddsmith.randomizers.mechanism import (
    WORD_CARDS,
    Blueprint,
    Mechanism,
    nth_zero,
    ones,
    place_of,
)
from oddsmith.report.figures import as_whole
from oddsmith.report.words import count_of

# Which part is in use, the cards dealt from its top, and the hits and misses left beneath.
Counts = tuple[int, int, int, int]


class Shuffled(Mechanism):
    SHUFFLED: int
    WORDS: int
    dealt: list[int]

    def cards_left(self) -> int:
        """How many of the shuffled cards have not been dealt."""
        left = self.SHUFFLED
        for word in range(self.WORDS):
            left -= ones(self.dealt[word])
        return left

    def refill(self) -> None:
        """Put every card back."""
        for word in range(self.WORDS):
            self.dealt[word] = 0

    def take(self, skip: int) -> int:
        """Deal the card that comes after `skip` others still left, and give its place."""
        word = 0
        while word + 1 < self.WORDS and skip >= WORD_CARDS - ones(self.dealt[word]):
            skip -= WORD_CARDS - ones(self.dealt[word])
            word += 1
        bit = nth_zero(self.dealt[word], skip)
        self.dealt[word] += bit
        return word * WORD_CARDS + place_of(bit)


def mask_of(shuffled: int) -> tuple[dict[str, int], tuple[int, ...]]:
    """The constants of a `Shuffled`, and its mask with every card dealt."""
    starts = range(0, max(1, shuffled), WORD_CARDS)
    full = tuple((1 << min(WORD_CARDS, shuffled - start)) - 1 for start in starts)
    return {"SHUFFLED": shuffled, "WORDS": len(full)}, full


class HitDeck(Shuffled):
    TOP: int
    HITS: int
    from_top: int

    def draw(self) -> bool:
        """TOP hits come first. Of the shuffled cards, those in the first HITS places are hits."""
        if self.cards_left() == 0:
            self.refill()
            self.from_top = 0
        if self.from_top < self.TOP:
            self.from_top += 1
            return True
        return self.take(self.below(self.cards_left())) < self.HITS


def deck(*, hits: int, misses: int, top: int = 0) -> Randomizer:
    """Cards dealt until none is left. After each shuffle, `top` of the hits are put on top."""
    hits, misses, top = _counted(hits, misses, top)
    if top > hits:
        raise OddsmithError(f"top={top} is more than the deck's hits. Make top {hits} or less.")
    constants, full = mask_of(hits + misses - top)
    constants |= {"TOP": top, "HITS": hits - top}
    blueprint = Blueprint(HitDeck, constants, {"from_top": top, "dealt": full})
    machine = by_counts([(hits - top, misses)], top)
    words = f"A deck of {_contents(hits, misses)}, reshuffled when it runs out{_topped(top)}."
    name = spec_text("deck", hits=hits, misses=misses, top=top or None)
    return Randomizer(name, words, Workings.of(blueprint, machine, count_masks(hits + misses, top)))


class SplitDeck(Shuffled):
    TOP: int
    PARTS: int
    HITS_IN: tuple[int, ...]
    part: int
    from_top: int

    def draw(self) -> bool:
        """The parts take turns. In each, TOP hits come first, and hits have the first places."""
        if self.cards_left() == 0:
            self.refill()
            self.from_top = 0
            self.part = (self.part + 1) % self.PARTS
        if self.from_top < self.TOP:
            self.from_top += 1
            return True
        return self.take(self.below(self.cards_left())) < self.HITS_IN[self.part]


def split(*, hits: int, misses: int, parts: int, top: int = 0) -> Randomizer:
    """Decks of equal size, used in turn. The first ones take any misses left over."""
    hits, misses, top = _counted(hits, misses, top)
    parts = as_whole(parts, "parts")
    size, spare = divmod(hits + misses, parts)
    if spare:
        raise OddsmithError(
            f"{count_of(hits + misses, 'card')} cannot make {quoted(parts)} parts of equal size."
            f" Make parts a number that divides {hits + misses:,}."
        )
    missing = [misses // parts + (part < misses % parts) for part in range(parts)]
    if top > size - missing[0]:
        raise OddsmithError(
            f"top={top} is more than the hits in one part. Make top {size - missing[0]} or less."
        )
    hits_in = tuple(size - top - count for count in missing)
    constants, full = mask_of(size - top)
    blueprint = Blueprint(
        SplitDeck,
        {**constants, "TOP": top, "PARTS": parts, "HITS_IN": hits_in},
        {"part": parts - 1, "from_top": top, "dealt": full},
    )
    machine = by_counts(list(zip(hits_in, missing, strict=True)), top)
    words = (
        f"{_contents(hits, misses)}, spread evenly over {count_of(parts, 'deck')} of {size:,} used"
        f" in turn{_topped(top)}."
    )
    name = spec_text("split", hits=hits, misses=misses, parts=parts, top=top or None)
    return Randomizer(name, words, Workings.of(blueprint, machine, parts * count_masks(size, top)))


def by_counts(parts: Sequence[tuple[int, int]], top: int, top_hits: bool = True) -> Machine:
    """A deck's merged machine: only how many hits and misses are left matters, not which."""

    def settled(part: int, from_top: int, hits: int, misses: int) -> Counts:
        if from_top < top or hits or misses:
            return part, from_top, hits, misses
        part = (part + 1) % len(parts)
        return part, 0, *parts[part]

    def moves(state: Counts) -> list[Transition]:
        part, from_top, hits, misses = state
        if from_top < top:
            return [Transition(top_hits, settled(part, from_top + 1, hits, misses), Fraction(1))]
        ways = [(True, hits, hits - 1, misses), (False, misses, hits, misses - 1)]
        return [
            Transition(hit, settled(part, top, *left), Fraction(count, hits + misses))
            for hit, count, *left in ways
            if count
        ]

    def words(state: Counts) -> str:
        part, from_top, hits, misses = state
        left = "a card on top" if from_top < top else f"{_contents(hits, misses)} left"
        return left if len(parts) == 1 else f"{left} in part {part + 1}"

    size = sum(top + (hits + 1) * (misses + 1) - 1 for hits, misses in parts)
    block = sum(top + hits + misses for hits, misses in parts)
    shown = Fraction(sum(top * top_hits + hits for hits, _ in parts), block)
    return Machine({(0, 0, *parts[0]): Fraction(1)}, moves, size, shown, block, words=words)


def check_size(cards: int, what: str) -> None:
    SHUFFLED_CARDS.check(cards, what, "It has too many states. Try a smaller one.")


def _counted(hits: object, misses: object, top: object) -> tuple[int, int, int]:
    hits, misses = as_whole(hits, "hits", least=0), as_whole(misses, "misses", least=0)
    if not hits + misses:
        raise OddsmithError("This deck has no cards. Make hits or misses 1 or more.")
    top = as_whole(top, "top", least=0)
    check_size(max(hits + misses, top), "This deck")
    return hits, misses, top


def count_masks(size: int, top: int) -> int:
    """How many states a deck has: one for each top card, then any mask but the full one."""
    return top + (1 << (size - top)) - 1


def _contents(hits: int, misses: int) -> str:
    return f"{count_of(hits, 'hit')} and {count_of(misses, 'miss', 'misses')}"


def _topped(top: int) -> str:
    return f", with {count_of(top, 'hit')} put on top" if top else ""
