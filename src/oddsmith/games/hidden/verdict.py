"""What a designer needs to hear about a bluff."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from oddsmith.advice import front_door
from oddsmith.limits import AUTOMATIC_STEPS
from oddsmith.report.words import listing, spans
from oddsmith.rules.forks import ME, RIVAL, Player

_OPTIONS_NAMED = 12


@dataclass(frozen=True)
class Findings:
    """`automatic` is None where the search for a strategy that never mixes was given up."""

    choosers: frozenset[Player]
    automatic: bool | None
    rival_automatic: bool | None
    rival_matters: bool

    @property
    def dull(self) -> bool:
        """Both have choices to make, yet neither need ever outguess the other."""
        settled = self.rival_automatic or not self.rival_matters
        return len(self.choosers) == 2 and bool(self.automatic and settled)

    @property
    def summary(self) -> str:
        """One sentence: is there a real bluff here?"""
        if len(self.choosers) < 2:
            who = f"Only {listing(self.choosers)}" if self.choosers else "Neither player"
            return f"{who} has a choice to make, so there is nobody to outguess."
        if self.dull and not self.rival_matters:
            return (
                "This design is dull: ME has an automatic strategy, which never needs to mix,"
                " and RIVAL's choice makes no difference against it."
            )
        if self.dull:
            return "This design is dull: both players have automatic strategies, and never mix."
        if self.automatic is None:
            return _undecided(ME)
        if self.automatic:
            return "ME has an automatic strategy, which never needs to mix."
        return "ME has no automatic strategy: to do this well, they must keep RIVAL guessing."

    def details(self, never: Mapping[Player, tuple[str, ...]]) -> list[str]:
        wasted = [_never(player, options) for player, options in never.items() if options]
        return [*self._about_the_rival(), *wasted]

    def _about_the_rival(self) -> list[str]:
        if self.choosers != {ME, RIVAL} or self.dull:
            return []
        mixing = {
            True: ["RIVAL has an automatic strategy, which never needs to mix."],
            False: ["RIVAL has no automatic strategy, and must keep ME guessing."],
            None: [_undecided(RIVAL)],
        }
        if self.rival_matters:
            return [*mixing[self.rival_automatic], "RIVAL's choice matters: a poor one costs them."]
        level = "Against ME's best mix all of RIVAL's choices do equally well, as the mix intends."
        return [*mixing[self.rival_automatic], level]


def _undecided(player: Player) -> str:
    raising = front_door().raise_limit(AUTOMATIC_STEPS.name, 10 * AUTOMATIC_STEPS.value)
    return (
        f"Whether {player} has an automatic strategy is not known: the search ran past its budget."
        f" To search for longer, {raising}."
    )


def _never(player: Player, options: tuple[str, ...]) -> str:
    named = list(_in_spans(options))
    if len(named) > _OPTIONS_NAMED:
        named[_OPTIONS_NAMED:] = ["more"]
    return f"Never worth taking for {player}, in any situation: {listing(named)}."


def _in_spans(options: tuple[str, ...]) -> Iterator[str]:
    """`claim 1 to 3` for `claim 1`, `claim 2` and `claim 3`."""
    for subject, alike in groupby(options, lambda option: option.rpartition(" ")[0]):
        texts = list(alike)
        ends = [text.rpartition(" ")[2] for text in texts]
        if all(end.isdecimal() and len(end) < 16 for end in ends):
            yield f"{subject} {spans(map(int, ends))}".strip()
        else:
            yield from texts
