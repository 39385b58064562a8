"""Sets and straights in one hand of cards, from products of short polynomials.

A card with k copies is (1 + z)^k, and the hands of n cards are the coefficient of z^n in the
product. Each polynomial is packed into one integer, and cut off after z^n.
"""

from collections import Counter

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.ways import Ways

_JOB = "This hand"


class Hand:
    """`size` cards from a deck, whose weights are numbers of copies."""

    def __init__(self, deck: Ways, size: int) -> None:
        self._copies, self._size = deck.weights, size
        self._slot = polynomials.slot_bits(min(deck.total, size * deck.bits))
        self._bits = (size + 1) * self._slot
        afford(_JOB, outcomes=size, bits=self._slot, steps=self._steps(1))
        self._mask = polynomials.fast_integer((1 << self._bits) - 1, self._bits)

    def sets_up_to(self) -> list[int]:
        """Entry m is the number of hands with no more than m cards alike."""
        cards = Counter(self._copies.values())
        largest = min(max(cards), self._size)
        afford(_JOB, steps=self._steps(largest * sum(2 * n.bit_length() for n in cards.values())))
        picks = [(self._picks(copies), alike) for copies, alike in cards.items()]
        counts = [0]
        for most in range(1, largest + 1):
            hands, allowed = 1, (1 << (most + 1) * self._slot) - 1
            for packed, alike in picks:
                hands = hands * self._power(packed & allowed, alike) & self._mask
            counts.append(self._full(hands))
        return counts

    def straights_up_to(self) -> list[int]:
        """Entry m is the number of hands with no run longer than m.

        Taking the cards in order, a run first grows too long where m + 1 show after one that does
        not, and those hands are subtracted.
        """
        longest = min(len(self._copies), self._size)
        afford(_JOB, steps=self._steps(3 * longest * len(self._copies)))
        picks = {copies: self._picks(copies) for copies in set(self._copies.values())}
        showing: list[int] = []
        for card, copies in self._copies.items():
            if showing and card - 1 not in self._copies:
                showing.append(0)
            showing.append(picks[copies] - 1)
        counts, runs, mask = [0], showing, self._mask
        for most in range(1, longest + 1):
            runs = [run * last & mask for run, last in zip(runs, showing[most:], strict=False)]
            hands = [1, 1]
            for at, shown in enumerate(showing, -most):
                spoilt = hands[at] * runs[at] if at >= 0 else 0
                hands.append(hands[-1] * (shown + 1) - spoilt & mask)
            counts.append(self._full(hands[-1]))
        return counts

    def _steps(self, products: int) -> int:
        # FLINT multiplies long numbers in little more than linear time.
        return products * effort(self._bits, min(self._bits, 5000))

    def _picks(self, copies: int) -> int:
        packed = polynomials.pack(polynomials.binomials(copies, self._size), self._slot)
        return polynomials.fast_integer(packed, self._bits)

    def _power(self, packed: int, exponent: int) -> int:
        result = packed
        for bit in f"{exponent:b}"[1:]:
            result = result * result & self._mask
            if bit == "1":
                result = result * packed & self._mask
        return result

    def _full(self, hands: int) -> int:
        return int(hands >> self._size * self._slot)
