"""`balance`: what each ability, team or setting is worth."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import groupby
from math import ceil
from operator import attrgetter

from oddsmith.abilities.bands import read_band
from oddsmith.abilities.cast.loading import CastSource, Team
from oddsmith.abilities.findings import flagged
from oddsmith.abilities.model.setup import set_up
from oddsmith.abilities.team_figures import Assessor, Question
from oddsmith.abilities.worth import Amount, Balance, Target, Terms, Worth
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.games.sweeps import setting_name
from oddsmith.inputs.sweeps import read_sweeps
from oddsmith.limits import TEAMS
from oddsmith.parallel import Crew
from oddsmith.report.figures import Figure, as_fraction, as_whole, figure
from oddsmith.report.words import listing

Answer = Worth | OddsmithError


def balance(
    cast: CastSource,
    *teams: str,
    track: int | str,
    base: str | Die = "d6",
    dialect: str | None = None,
    partner: str | None = None,
    pairs: bool = False,
    big: int | str | None = None,
    settings: Mapping[str, object] | None = None,
    sweep: str | tuple[str, Iterable[object]] | None = None,
    target: object = None,
    check: str | Sequence[str] = (),
    exact: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Balance:
    """What each ability is worth in a race of `track` spaces.

    The cast is a rules file, a spreadsheet, a module or a list of abilities. Name `teams` such as
    `"firefly+bane"` to see only those, a `partner` for every team that holds it, or ask for all
    `pairs`. `sweep="bonus=1..6"` tries each setting, and finds the one nearest to a `target`.
    With `exact`, turns are fractions too, which takes longer.
    """
    if sum(map(bool, (teams, partner is not None, pairs))) > 1:
        raise OddsmithError("Ask for one of: some named teams, --with NAME, or --pairs.")
    if target is not None and sweep is None:
        raise OddsmithError("A target needs a parameter to tune. Add one, like --sweep bonus=1..6.")
    bands = [read_band(text) for text in (check if isinstance(check, list | tuple) else [check])]
    game = set_up(cast, track, base, dialect, settings)
    least_big = max(1, ceil(2 * game.base.mean)) if big is None else as_whole(big, "A big move")
    assess = Assessor(game, Terms(game.track, game.base, game.base_name, least_big), bool(exact))
    crew = Crew(workers, executor, game.functions)
    partner = None if partner is None else game.cast.find(str(partner))
    if in_pairs := bool(pairs or partner):
        asked = game.cast.pairs(partner)
    else:
        asked = list(dict.fromkeys(map(game.cast.team, teams or game.cast.names)))
    if any(band.key == "synergy" for band in bands) and (sweep is not None or not in_pairs):
        raise OddsmithError("Only teams have a synergy. Use --pairs or --with, without --sweep.")
    if sweep is not None:
        result = _sweep(assess, crew, asked, sweep, target)
    elif in_pairs:
        result = _pairs(assess, crew, asked, partner)
    else:
        result = _each(assess, crew, asked)
    return replace(
        result,
        failures=tuple(failure for band in bands for failure in band.failures(result)),
        _bands=tuple(map(str, bands)),
        _readings=game.cast.readings,
        _notes=game.cast.notes + result._notes,
    )


def _each(assess: Assessor, crew: Crew, teams: list[Team]) -> Balance:
    worths = []
    for answer in crew.map("Abilities", assess, [Question(team, True) for team in teams]):
        if isinstance(answer, OddsmithError):
            raise answer
        worths.append(answer)
    items, findings = flagged(worths)
    return Balance(items, findings=findings)


def _pairs(assess: Assessor, crew: Crew, teams: list[Team], partner: str | None) -> Balance:
    names = assess.game.cast.names
    questions = [Question((name,)) for name in names] + [Question(t, bool(partner)) for t in teams]
    answers = crew.map("Teams", assess, questions)
    alone = {answer.name: answer for answer in answers[: len(names)] if isinstance(answer, Worth)}
    solved, unsolved = _sorted_out(list(map("+".join, teams)), answers[len(names) :])
    ranked = sorted(solved, key=lambda worth: round(float(worth.turns), 9))
    items, findings = flagged([_with_synergy(worth, alone) for worth in ranked], alone)
    notes = tuple(
        f"Teams with {name} have no synergy figure, since it cannot be solved alone. {answer}"
        for name, answer in zip(names, answers, strict=False)
        if isinstance(answer, OddsmithError)
    )
    return Balance(items, unsolved, findings, _view="teams", _subject=partner or "", _notes=notes)


def _with_synergy(worth: Worth, alone: Mapping[str, Worth]) -> Worth:
    if not all(name in alone for name in worth._team):
        return worth
    return replace(worth, synergy=worth.like_bonus - sum(alone[n].like_bonus for n in worth._team))


def _sweep(
    assess: Assessor, crew: Crew, teams: list[Team], sweep: object, target: object
) -> Balance:
    [(parameter, values)] = read_sweeps([sweep]).values.items()
    owners, key = assess.game.cast.owners(parameter)
    if not (swept := [team for team in teams if set(team) & set(owners)]):
        raise OddsmithError(f"{parameter} belongs to {owners[0]}, so ask about {owners[0]} too.")
    TEAMS.check(len(swept) * len(values), "This sweep")
    aim = None if target is None else _target(assess, target)
    tried = [(team, value) for team in swept for value in values]
    questions = [Question(team, False, (owners, key, value)) for team, value in tried]
    names = [f"{'+'.join(team)} {setting_name(key, value)}" for team, value in tried]
    answers = [
        replace(answer, name=name, setting=value) if isinstance(answer, Worth) else answer
        for answer, name, (_, value) in zip(
            crew.map("Settings", assess, questions), names, tried, strict=True
        )
    ]
    solved, unsolved = _sorted_out(names, answers)
    nearest = () if aim is None else _nearest(solved, aim)
    result = Balance(tuple(solved), unsolved, (), nearest, _view="sweep", _subject=key, _target=aim)
    return replace(result, _notes=_changed_together(swept, owners, key))


def _changed_together(teams: list[Team], owners: Team, key: str) -> tuple[str, ...]:
    for team in teams:
        if len(both := [name for name in owners if name in team]) > 1:
            return (
                f"In {'+'.join(team)}, {key} changes for {listing(both)} together. To change one"
                f" of them, sweep {both[0]}.{key}.",
            )
    return ()


def _target(assess: Assessor, target: object) -> Target:
    """A mean such as 4.5, a flat bonus such as `+1`, or the name of an ability to match."""
    game = assess.game
    if isinstance(target, str) and target.strip()[:1].isalpha():
        rival = assess.worth(Question(game.cast.team(target)))
        return Target(rival.mean, f"{rival.name}'s {figure(rival.mean)} a turn")
    amount = as_fraction(target, "The target")
    if isinstance(target, str) and target.strip()[0] in "+-":
        mean = game.base.mean + amount
        return Target(mean, f"a bonus of {Figure(amount, signed=True)} ({figure(mean)} a turn)")
    return Target(amount, f"{figure(amount)} a turn")


def _nearest(worths: list[Worth], target: Target) -> tuple[Worth, ...]:
    def miss(worth: Worth) -> Amount:
        return max(worth.mean - target.mean, target.mean - worth.mean)

    return tuple(min(settings, key=miss) for _, settings in groupby(worths, attrgetter("_team")))


def _sorted_out(names: list[str], answers: list[Answer]) -> tuple[list[Worth], dict[str, str]]:
    """Those that were solved, and the reason for each of the rest. Some must have been."""
    solved = [answer for answer in answers if isinstance(answer, Worth)]
    refused = {n: a for n, a in zip(names, answers, strict=True) if isinstance(a, OddsmithError)}
    if not solved:
        raise refused[names[0]]
    return solved, {name: str(error) for name, error in refused.items()}
