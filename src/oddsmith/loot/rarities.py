"""A table whose items have rarities is two rolls: one for the rarity, and one within it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError
from oddsmith.loot.cells import Share, folded, is_nothing
from oddsmith.loot.rows import LootRow
from oddsmith.loot.shares import Scale, Stated, stated

RARITIES = ("each", "shared")

_MEANINGS = {"each": "that of each item", "shared": "shared among its items"}


class Tier(NamedTuple):
    """The rows of one rarity, with the figure written beside each."""

    name: str
    rows: list[LootRow]
    figures: list[Stated]

    def within(self) -> list[Fraction]:
        """Its items share all of its chance, in proportion to their figures."""
        return Scale("weights").chances(self.name, self.figures, False)[0]


def tiers_of(rows: Sequence[LootRow], figures: Sequence[Stated]) -> list[Tier]:
    """An item with no rarity is a tier by itself."""
    tiers: dict[str, Tier] = {}
    for row, figure in zip(rows, figures, strict=True):
        name = row["rarity"] or row["item"]
        tier = tiers.setdefault(folded(name), Tier(name, [], []))
        tier.rows.append(row)
        tier.figures.append(figure)
    return list(tiers.values())


@dataclass
class Rarities:
    """`listed` has the figures from rows with a rarity and no item. `reading` is the user's."""

    sheet: str
    scale: Scale
    reading: str | None
    listed: Mapping[str, Stated]

    def figures(self, title: str, tiers: list[Tier]) -> tuple[list[Stated] | None, list[Tier]]:
        """Each rarity's figure, or None if only the items have any; and the tiers to go with it."""
        beside = stated([tier.rows[0] for tier in tiers], [tier.name for tier in tiers], "rarity ")
        own = [self.scale.set(self.listed.get(folded(each.name), each)) for each in beside]
        if all(figure.given for figure in own):
            return own + self._unused(tiers), tiers
        if self.listed or not any(figure.share for tier in tiers for figure in tier.figures):
            example = Option("settings", {figure.name: 10 for figure in own if not figure.given})
            raise OddsmithError(
                f"{self.sheet} does not say how likely each rarity is. Add a column headed Chance"
                f" or Weight, or give the weights as in {example}.",
                option="settings",
            )
        if self._is_shared(title, tiers):
            shared = [self.scale.set(replace(tier.figures[0], name=tier.name)) for tier in tiers]
            blank = [[replace(figure, share=None) for figure in tier.figures] for tier in tiers]
            return shared, [t._replace(figures=f) for t, f in zip(tiers, blank, strict=True)]
        if any(figure.given for figure in own):
            problem = f"In {self.sheet} each item has its own figure, so set those, not a rarity's."
            raise OddsmithError(problem, option="settings")
        return None, tiers

    def _unused(self, tiers: list[Tier]) -> list[Stated]:
        used = {folded(tier.name) for tier in tiers}
        unused = [self.scale.set(each) for key, each in self.listed.items() if key not in used]
        for each in unused:
            if not is_nothing(each.name):
                raise OddsmithError(f"{each.place}: no item has the rarity {each.name}. Add one.")
        return unused

    def _is_shared(self, title: str, tiers: list[Tier]) -> bool:
        """Whether a figure that is the same throughout a rarity is that of the whole rarity."""
        firsts = [tier.figures[0].share for tier in tiers]
        shares = [figure.share for tier in tiers for figure in tier.figures]
        alike = all(
            f.share in (None, tier.figures[0].share) for tier in tiers for f in tier.figures
        )
        if self.reading == "shared" and not alike:
            problem = (
                f"In {title}, items of one rarity have different figures, so cannot share one."
            )
            raise OddsmithError(problem, option="rarity")
        if not alike or not all(firsts) or len(firsts) == len(shares):
            return False
        if self.reading is not None or not all(shares):
            return self.reading != "each"
        if _is_whole(shares):
            return False
        is_shared, are_weights = _is_whole(firsts), tiers[0].figures[0].role != "chance"
        if are_weights and len({len(tier.rows) for tier in tiers}) == 1:
            return is_shared  # both readings give the same chances
        if are_weights or not is_shared:
            taken, other = RARITIES[::-1] if is_shared else RARITIES
            choice = Alternative(f"If it is {_MEANINGS[other]}", (Option("rarity", other),))
            words = f"In {title}, a rarity's figure was taken to be {_MEANINGS[taken]}."
            self.scale.doubts.append(Doubt(words, (choice,)))
        return is_shared


def _is_whole(shares: list[Share | None]) -> bool:
    return sum(share.number for share in shares if share) in (1, 100)
