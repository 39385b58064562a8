"""The separate races behind a matrix or a fit, run here or on a worker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from oddsmith.abilities.cast.ability import Ability
from oddsmith.abilities.cast.loading import Team
from oddsmith.abilities.model.setup import RaceGame
from oddsmith.abilities.model.styles import Style
from oddsmith.abilities.racing.standings import RaceTerms
from oddsmith.abilities.solve.contest import Contest, Paces
from oddsmith.abilities.solve.outcome import WinChances
from oddsmith.abilities.solve.running import RaceRun, SamplePlan
from oddsmith.advice import Doubt
from oddsmith.errors import OddsmithError
from oddsmith.report.figures import percent
from oddsmith.report.words import listing

_WOBBLE_FELT = 1e-6


class Heat(NamedTuple):
    """Some places in the lineup, and settings for their abilities: the owners, key and value."""

    places: tuple[int, ...]
    settings: tuple[tuple[Team, str, object], ...] = ()


class HeatResult(NamedTuple):
    chances: WinChances
    steps: int
    terms: RaceTerms
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True)
class Heats:
    """Each team, at each of its settings, is explored and solved alone once in each process."""

    game: RaceGame
    lineup: Sequence[Team]
    styles: Sequence[Style]
    sampling: SamplePlan
    _paces: Paces = field(default_factory=dict)
    _tuned: dict[tuple[Ability, str, str], Ability] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        return Heats, (self.game, self.lineup, self.styles, self.sampling)

    def __call__(self, heat: Heat) -> HeatResult | OddsmithError:
        """A refusal is an answer too, and stops no other race."""
        try:
            return result_of(RaceRun(self.contest(heat), self.sampling))
        except OddsmithError as error:
            return error.saying(error.problem)

    def contest(self, heat: Heat) -> Contest:
        abilities = dict(self.game.cast.abilities)
        for owners, key, value in heat.settings:
            for name in owners:
                if (change := (abilities[name], key, repr(value))) not in self._tuned:
                    self._tuned[change] = abilities[name].tuned(key, value)
                abilities[name] = self._tuned[change]
        game = self.game.with_cast(replace(self.game.cast, abilities=abilities))
        teams, styles = ([every[at] for at in heat.places] for every in (self.lineup, self.styles))
        return Contest(game, teams, styles, paces=self._paces)  # type: ignore[arg-type]


def result_of(run: RaceRun) -> HeatResult:
    contest, game = run.contest, run.contest.game
    bluffers = {name: None for seat in run.seats for name in seat.kinds.bluffers}
    unseen = {pair: None for seat in run.seats for pair in seat.kinds.unseen}
    doubts = [
        Doubt(f"{bluff} rolls in secret, so {rival} was given no say in its rolls.")
        for bluff, rival in unseen
    ]
    plays = [replace(s, aim=aim).name for s, aim in zip(contest.styles, contest.aims, strict=True)]
    for seat, style in zip(run.seats, contest.styles, strict=True):
        if seat.kinds.bluffers and style.name not in ("", "win", "fastest"):
            bluffs = listing(seat.kinds.bluffers)
            doubts.append(
                Doubt(f"A bluff is always played well, so {bluffs} ignores the way asked for.")
            )
    if run.table and run.table.wobble > _WOBBLE_FELT:
        doubts.append(
            Doubt(
                "No fixed way of playing is best for everybody: each team's best reply changes"
                f" another's, in a circle. The chances move by {percent(run.table.wobble, 4)}."
            )
        )
    terms = RaceTerms(
        game.track,
        game.base_name,
        tuple(zip((lane.name for lane in contest.lanes), plays, strict=True)),
        tuple(bluffers),
        any(landing.move < 0 for seat in run.seats for landing in seat.landings),
        game.cast.notes,
        run.chances.races,
        run.sampling.seed,
        run.too_large,
    )
    return HeatResult(run.chances, run.steps, terms, tuple(doubts))


def joined(results: Iterable[HeatResult]) -> tuple[RaceTerms, tuple[Doubt, ...]]:
    """What must be said of all these races together."""
    every = [*results]
    terms = [result.terms for result in every]
    together = terms[0]._replace(
        plays=tuple({play: None for each in terms for play in each.plays}),
        bluffers=tuple({name: None for each in terms for name in each.bluffers}),
        retreats=any(each.retreats for each in terms),
        races=max(each.races for each in terms),
        too_large=max(each.too_large for each in terms),
    )
    return together, tuple({doubt: None for result in every for doubt in result.doubts})
