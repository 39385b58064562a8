"""`collect`: from a loot sheet, dice or a randomizer to the method that suits it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import expm1, log
from typing import Any

import numpy as np

from oddsmith.advice import Doubt, Option
from oddsmith.collection.needs import separate_rolls
from oddsmith.collection.outlook import Outlook, Wanted
from oddsmith.collection.results import Collection, Collections
from oddsmith.collection.simulation import Sampled, simulated
from oddsmith.collection.sources import Loot, loot_of
from oddsmith.collection.states import TooManyStatesError, followed
from oddsmith.collection.structure import SeparateRolls
from oddsmith.errors import OddsmithError, unknown
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.inputs.prices import Price, price_of
from oddsmith.inputs.sweeps import read_sweeps, settings_name
from oddsmith.limits import COLLECTION_ROLLS, COLLECTION_RUNS, COLLECTORS, LOOT_COPIES
from oddsmith.loot.cells import folded
from oddsmith.loot.tables import Drop, LootTable, exactly
from oddsmith.report.figures import as_whole
from oddsmith.report.words import some_of

_USUAL_PERCENTILES = (10, 50, 90, 99)
_SIMULATED, _TRIAL = 10_000, 100  # players


def collect(
    loot: Any,
    *,
    want: str | Iterable[str] | Mapping[Any, int] | None = None,
    protect: bool = False,
    rolls: int | str = 1,
    runs: int | Iterable[int] | None = None,
    players: int | str | None = None,
    price: object = None,
    percentile: Any = None,
    settings: Mapping[str, Any] | None = None,
    sweep: Any = None,
    table: str | None = None,
    column: str | None = None,
    read_as: str | None = None,
    rarity: str | None = None,
    independent: bool | None = None,
    simulate: int | str | None = None,
    seed: int = 0,
    exact: bool = False,
) -> Collections:
    """The runs that it takes to own every item of `loot`, or those that you `want`.

    `loot` is a loot sheet, dice such as `"d20"`, a randomizer, or a mapping of items to weights.
    With `protect`, the last table rolled passes over owned items while it has others.
    """
    if not isinstance(settings or {}, Mapping):
        raise OddsmithError('Give settings by name, like {"Crown": "5%"}.', option="settings")
    asked = _CollectQuestion(
        want,
        protect,
        as_whole(rolls, "The number of rolls in a run"),
        [as_whole(n, "A number of runs") for n in _several(runs)],
        None if players is None else as_whole(players, "The number of players"),
        None if price is None else price_of(price),
        read_percentiles(percentile, _USUAL_PERCENTILES),
        None if simulate is None else as_whole(simulate, "The number of players to simulate", 2),
        as_whole(seed, "The seed", 0),
        exact,
    )
    asked.check()
    reading = {"table": table, "column": column, "read_as": read_as, "rarity": rarity}
    source = loot_of(loot, reading | {"independent": independent})
    grid = read_sweeps(sweep, settings or {})
    found = []
    for swept in grid.combinations():
        chosen = {**(settings or {}), **swept}
        one = source(chosen)
        found.append(asked.answer(one, settings_name(swept) or one.name, chosen))
    doubts = tuple(dict.fromkeys(doubt for each in found for doubt in each.doubts))
    return Collections(tuple(found), one.name, grid, doubts=doubts)


@dataclass(frozen=True)
class _CollectQuestion:
    want: Any
    protect: bool
    rolls: int
    runs: list[int]
    players: int | None
    price: Price | None
    shares: dict[str, Fraction]
    simulate: int | None
    seed: int
    exact: bool

    def check(self) -> None:
        LOOT_COPIES.check(self.rolls, "One run")
        COLLECTORS.check(self.players or 0, "This player base")
        COLLECTION_RUNS.check(max(self.runs, default=0), "This question")

    def answer(self, loot: Loot, name: str, settings: Mapping[str, Any]) -> Collection:
        wanted, doubts = _wanted(self.want, loot)
        outlook = self._outlook(loot, wanted)
        exact = outlook.exact_mean if self.exact and isinstance(outlook, SeparateRolls) else None
        # The worst of n players is done by run x at the chance P(x)^n. That is 1/2 at its median.
        worst = self.players and outlook.leaving(-expm1(log(0.5) / self.players))
        unfinished = outlook.unfinished(np.array(self.runs, np.int64)).tolist() if self.runs else []
        return Collection(
            name=name,
            mean=outlook.mean if exact is None else exact,
            error=outlook.error if exact is None else 0,
            percentiles={key: outlook.reaching(share) for key, share in self.shares.items()},
            wanted=wanted,
            missing=dict(sorted(outlook.missing().items(), key=lambda pair: -round(pair[1], 12))),
            method=outlook.method,
            protect=self.protect,
            rolls=self.rolls,
            players=self.players,
            unluckiest=worst or None,
            within={n: 1 - chance for n, chance in zip(self.runs, unfinished, strict=True)},
            price=self.price,
            simulated=outlook.players,
            seed=self.seed if outlook.players else None,
            settings=settings,
            doubts=(*loot.doubts, *doubts),
            outlook=outlook,
        )

    def _outlook(self, loot: Loot, wanted: Wanted) -> Outlook:
        if loot.table is None:
            return self._dealt(loot, wanted)
        run = LootTable("", (Drop(loot.table, Fraction(1), exactly(self.rolls)),))
        if not self.simulate:
            if (rolls := separate_rolls(run, wanted, self.protect)) is not None:
                return SeparateRolls(rolls)
            with suppress(TooManyStatesError):
                return followed(run, wanted, self.protect)
        return self._sampled(lambda count: simulated(run, wanted, self.protect, count, self.seed))

    def _dealt(self, loot: Loot, wanted: Wanted) -> Outlook:
        from oddsmith.collection.dealt import followed_machine, simulated_stream

        assert loot.randomizer is not None
        if self.protect:
            raise OddsmithError(
                f"{loot.name} has rules of its own, so {Option('protect', True)} cannot be laid"
                " over it. Write the protection into the randomizer.",
                option="protect",
            )
        randomizer, rolls = loot.randomizer, self.rolls
        if not self.simulate:
            with suppress(TooManyStatesError):
                return followed_machine(randomizer, wanted, rolls)
        return self._sampled(lambda n: simulated_stream(randomizer, wanted, rolls, n, self.seed))

    def _sampled(self, play: Callable[[int], Sampled]) -> Outlook:
        """Unasked, as many players as a small trial shows will fit in a tenth of the limit."""
        if self.simulate:
            return play(self.simulate)
        trial = play(_TRIAL)
        fitting = COLLECTION_ROLLS.value // 10 * _TRIAL // trial.rolls
        return play(min(_SIMULATED, fitting // _TRIAL * _TRIAL)) if fitting >= 2 * _TRIAL else trial


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _wanted(want: Any, loot: Loot) -> tuple[dict[str, int], list[Doubt]]:
    listed = {folded(item): item for item in loot.listed} | {item: item for item in loot.listed}
    pairs = (
        want.items()
        if isinstance(want, Mapping)
        else (_with_copies(w, listed) for w in _several(want))
    )
    wanted: dict[str, int] = {}
    for name, copies in pairs:
        key = str(name) if str(name) in listed else folded(str(name))
        items = [listed[key]] if key in listed else loot.groups.get(key)
        if items is None:
            raise unknown("item", str(name), loot.listed, loot.name, option="want")
        for item in items:
            if item not in loot.dropping:
                problem = (
                    f"{item} can never drop from {loot.name}. Give it a chance, or leave it out."
                )
                raise OddsmithError(problem, option="want")
            if key in listed and item in wanted:
                problem = f"{item} is wanted twice. For two copies, write {item}=2."
                raise OddsmithError(problem, option="want")
            wanted[item] = max(wanted.get(item, 0), as_whole(copies, f"The copies of {item}"))
    return (wanted, []) if wanted else _everything(loot)


def _with_copies(text: object, listed: Mapping[str, str]) -> tuple[str, str]:
    name, equals, copies = str(text).rpartition("=")
    return (name, copies) if equals and folded(str(text)) not in listed else (str(text), "1")


def _everything(loot: Loot) -> tuple[dict[str, int], list[Doubt]]:
    if loot.is_endless or not loot.dropping:
        problem = "has no last result" if loot.is_endless else "never gives an item"
        fix = f"Name some with {Option('want')}." if loot.is_endless else "Give one a chance."
        raise OddsmithError(f"{loot.name} {problem}, so there is no set to finish. {fix}")
    never = [item for item in loot.listed if item not in loot.dropping]
    words = f"{some_of(never)} can never drop, so the set is taken to be the rest."
    return dict.fromkeys(loot.dropping, 1), [Doubt(words)] if never else []
