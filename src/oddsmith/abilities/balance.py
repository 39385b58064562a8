"""`balance`: what each ability, team or setting is worth."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from oddsmith.abilities.cast.board_sheet import BoardSource
from oddsmith.abilities.cast.loading import CastSource, Team
from oddsmith.abilities.model.setup import set_up
from oddsmith.abilities.rating.findings import flagged
from oddsmith.abilities.rating.team_figures import Assessor, TeamQuestion
from oddsmith.abilities.rating.worth import Balance, BalanceTerms, Target, Worth, usual_big
from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.inputs.checks import Check, failures, read_checks
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.inputs.sweeps import SweepGrid, read_sweeps, settings_name
from oddsmith.limits import RACE_SEATS, TEAMS
from oddsmith.parallel import Crew
from oddsmith.report.figures import Figure, as_fraction, as_whole, figure
from oddsmith.report.result import report_of
from oddsmith.report.words import listing

Answer = Worth | OddsmithError

# Past this many settings times squared spaces, only the nearest setting is raced against a target.
_WORTH_RACING_ALL = 50_000


def balance(
    cast: CastSource,
    *teams: str,
    track: int | str,
    base: str | Die = "d6",
    dialect: str | None = None,
    board: BoardSource | None = None,
    landing: str | None = None,
    rivals: int | str | None = None,
    partner: str | None = None,
    pairs: bool = False,
    big: int | str | None = None,
    settings: Mapping[str, object] | None = None,
    sweep: Any = None,
    target: object = None,
    check: str | Sequence[str] = (),
    percentile: Any = None,
    explain: bool = False,
    exact: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Balance:
    """What each ability is worth in a race of `track` spaces.

    The cast is a rules file, a spreadsheet, a module or a list of abilities. Name `teams` such as
    `"firefly+bane"` to see only those, a `partner` for every team that holds it, or ask for all
    `pairs`. `sweep="bonus=1..6"` tries each setting, and finds the one nearest to a `target`.
    An ability that depends on the `board` or on its rivals is rated by its wins against plain
    `rivals`. With `exact`, turns are fractions too, which takes longer.
    """
    grid, checks = read_sweeps(sweep, settings or ()), read_checks(check, "mean")
    in_pairs, shares = bool(pairs or partner is not None), read_percentiles(percentile)
    if sum(map(bool, (teams, partner is not None, pairs))) > 1:
        kinds = f"some named teams, {Option('partner', 'NAME')}, or {Option('pairs', True)}"
        raise OddsmithError(f"Ask for one of: {kinds}.")
    _check_question(grid, checks, in_pairs, target is not None, bool(explain))
    game = set_up(cast, track, base, dialect, settings, board, landing)
    least_big = usual_big(game.base) if big is None else as_whole(big, "A big move")
    plain = 1 if rivals is None else as_whole(rivals, "The number of rivals")
    RACE_SEATS.check(plain + 1, f"A race against {plain:,} rivals")
    terms = BalanceTerms(game.track, game.base, game.base_name, least_big, plain)
    wins = rivals is not None or any(check.key == "win" for check in checks)
    ask = _Asker(Assessor(game, terms, bool(exact)), Crew(workers, executor, game.functions), wins)
    partner = None if partner is None else game.cast.find(str(partner))
    named = dict.fromkeys(map(game.cast.team, teams or game.cast.names))
    asked = game.cast.pairs(partner) if in_pairs else list(named)
    if grid:
        result = _sweep(ask, asked, grid, target)
    elif in_pairs:
        result = _pairs(ask, asked, partner)
    else:
        result = _each(ask, asked, bool(explain))
    if shares:
        result = replace(result, items=tuple(_with_percentiles(w, shares) for w in result))
    return replace(
        result,
        checks=checks,
        failures=_failures(result, checks),
        readings=game.cast.readings,
        notes=game.cast.notes + result.notes,
        doubts=game.cast.doubts,
    )


def _check_question(
    grid: SweepGrid, checks: Sequence[Check], in_pairs: bool, has_target: bool, explain: bool
) -> None:
    if has_target and not grid:
        raise OddsmithError(
            f"A target needs a parameter to tune. Add one, like {Option('sweep', 'bonus=1..6')}.",
            option="target",
        )
    if any(check.key.lower() == "synergy" for check in checks) and (grid or not in_pairs):
        ways = f"{Option('pairs', True)} or {Option('partner')}, without {Option('sweep')}"
        raise OddsmithError(f"Only teams have a synergy. Use {ways}.", option="check")
    if explain and (grid or in_pairs):
        problem = f"{Option('explain')} is for abilities or teams that you name, with no sweep."
        raise OddsmithError(problem, option="explain")


class _Asker:
    """Where one team is rated by its wins, all are given theirs, so that they can be compared."""

    def __init__(self, assess: Assessor, crew: Crew, wins: bool) -> None:
        self.assess, self.game, self._crew, self._wins = assess, assess.game, crew, wins

    def __call__(self, label: str, questions: list[TeamQuestion]) -> list[Answer]:
        asked = [question._replace(wins=self._wins) for question in questions]
        answers = self._crew.map(label, self.assess, asked)
        if not self._wins and any(isinstance(a, Worth) and a.by_wins for a in answers):
            self._wins = True
            rest = [at for at, a in enumerate(answers) if isinstance(a, Worth) and not a.by_wins]
            for at, answer in zip(rest, self(label, [questions[at] for at in rest]), strict=True):
                answers[at] = answer
        return answers


def _each(ask: _Asker, teams: list[Team], explain: bool) -> Balance:
    worths = []
    for answer in ask("Abilities", [TeamQuestion(team, True, explain=explain) for team in teams]):
        if isinstance(answer, OddsmithError):
            raise answer
        worths.append(answer)
    items, findings = flagged(worths)
    return Balance(items, findings=findings)


def _pairs(ask: _Asker, teams: list[Team], partner: str | None) -> Balance:
    names = ask.game.cast.names
    questions = [TeamQuestion((name,)) for name in names]
    answers = ask("Teams", questions + [TeamQuestion(team, bool(partner)) for team in teams])
    alone = {answer.name: answer for answer in answers[: len(names)] if isinstance(answer, Worth)}
    solved, unsolved = _sorted_out(list(map("+".join, teams)), answers[len(names) :])
    ranked = sorted(solved, key=attrgetter("rank"))
    items, findings = flagged([_with_synergy(worth, alone) for worth in ranked], alone)
    notes = tuple(
        f"Teams with {name} have no synergy figure, since it cannot be solved alone. {answer}"
        for name, answer in zip(names, answers, strict=False)
        if isinstance(answer, OddsmithError)
    )
    return Balance(items, unsolved, findings, view="teams", partner=partner or "", notes=notes)


def _with_synergy(worth: Worth, alone: Mapping[str, Worth]) -> Worth:
    if not all(name in alone for name in worth.team):
        return worth
    return replace(worth, synergy=worth.like_bonus - sum(alone[n].like_bonus for n in worth.team))


def _with_percentiles(worth: Worth, shares: Mapping[str, Any]) -> Worth:
    found = {key: worth.distribution.percentile(100 * share) for key, share in shares.items()}
    return replace(worth, percentiles=found)


def _sweep(ask: _Asker, teams: list[Team], grid: SweepGrid, target: object) -> Balance:
    """Each team is tried at every combination of the parameters that it has."""
    dials = ask.game.cast.swept(grid.names)
    for parameter, (owners, _) in dials.items():
        if not any(set(team) & set(owners) for team in teams):
            problem = f"{parameter} belongs to {owners[0]}, so ask about {owners[0]} too."
            raise OddsmithError(problem, option="sweep")
    questions, names = [], []
    for team in teams:
        own = {name: key for name, (owners, key) in dials.items() if set(team) & set(owners)}
        is_clear = len(set(own.values())) == len(own)
        for settings in SweepGrid({n: grid.values[n] for n in own}).combinations() if own else ():
            short = {own[name] if is_clear else name: value for name, value in settings.items()}
            questions.append(TeamQuestion(team, settings=tuple(settings.items())))
            names.append(f"{'+'.join(team)} {settings_name(short)}")
        TEAMS.check(len(questions), "This sweep")
    aim = None if target is None else _target(ask.assess, target)
    if len(questions) * ask.game.track.length**2 <= _WORTH_RACING_ALL:
        questions = [question._replace(target=aim) for question in questions]
    answers = [
        _at_setting(answer, name, dict(question.settings))
        for answer, name, question in zip(ask("Settings", questions), names, questions, strict=True)
    ]
    solved, unsolved = _sorted_out(names, answers)
    nearest = [_raced(ask.assess, worth, aim) for worth in _nearest(solved, aim)] if aim else []
    raced = {worth.name: worth for worth in nearest}
    notes = _changed_together(teams, dials)
    items = tuple(raced.get(worth.name, worth) for worth in solved)
    return Balance(items, unsolved, (), tuple(nearest), "sweep", grid=grid, target=aim, notes=notes)


def _at_setting(answer: Answer, name: str, settings: dict[str, object]) -> Answer:
    if isinstance(answer, OddsmithError):
        return answer
    setting = next(iter(settings.values())) if len(settings) == 1 else None
    return replace(answer, name=name, setting=setting, settings=settings)


def _changed_together(teams: list[Team], dials: Mapping[str, tuple[Team, str]]) -> tuple[str, ...]:
    for owners, key in dials.values():
        for team in teams:
            if len(both := [name for name in owners if name in team]) > 1:
                return (
                    f"In {'+'.join(team)}, {key} changes for {listing(both)} together. To change"
                    f" one of them, sweep {both[0]}.{key}.",
                )
    return ()


def _target(assess: Assessor, target: object) -> Target:
    """A mean such as 4.5, a flat bonus such as `+1`, or the name of an ability to match."""
    game = assess.game
    if isinstance(target, str) and target.strip()[:1].isalpha():
        rival = assess.worth(TeamQuestion(game.cast.team(target)))
        if rival.by_wins:
            words = f"{rival.name}'s bonus of {Figure(rival.like_bonus, signed=True)}"
        else:
            words = f"{rival.name}'s {figure(rival.mean)} a turn"
        return Target(rival.strength, words, rival.team)
    amount = as_fraction(target, "The target")
    if isinstance(target, str) and target.strip()[0] in "+-":
        mean = game.base.mean + amount
        return Target(mean, f"a bonus of {Figure(amount, signed=True)} ({figure(mean)} a turn)")
    return Target(amount, f"{figure(amount)} a turn")


def _nearest(worths: list[Worth], target: Target) -> list[Worth]:
    def miss(worth: Worth) -> Any:
        return max(worth.strength - target.mean, target.mean - worth.strength)

    return [min(settings, key=miss) for _, settings in groupby(worths, attrgetter("team"))]


def _raced(assess: Assessor, worth: Worth, target: Target) -> Worth:
    if worth.win_against_target is not None:
        return worth
    question = TeamQuestion(worth.team, settings=tuple(worth.settings.items()), target=target)
    return replace(worth, win_against_target=assess.worth(question).win_against_target)


def _sorted_out(names: list[str], answers: list[Answer]) -> tuple[list[Worth], dict[str, str]]:
    """Those that were solved, and the reason for each of the rest. Some must have been."""
    solved = [answer for answer in answers if isinstance(answer, Worth)]
    refused = {n: a for n, a in zip(names, answers, strict=True) if isinstance(a, OddsmithError)}
    if not solved:
        raise refused[names[0]]
    return solved, {name: str(error) for name, error in refused.items()}


def _failures(result: Balance, checks: Sequence[Check]) -> tuple[str, ...]:
    """A team that cannot be solved, or has no synergy figure, fails nothing."""
    records = [r for r in report_of(result).results() if "problem" not in r] if checks else []
    found = []
    for check in checks:
        is_synergy = check.key.lower() == "synergy"
        if known := [r for r in records if not is_synergy or r["synergy"] is not None]:
            found += failures([check], known)
    return tuple(found)
