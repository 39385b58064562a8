"""What a designer should hear about a cast: outliers, dull bluffs, the dominated and so on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import fabs, isclose
from statistics import median
from typing import NamedTuple

from oddsmith.abilities.rating.worth import Worth
from oddsmith.report.figures import figure, percent
from oddsmith.report.words import listing

# An outlier's turns are further from the cast's median than both of these.
_OUTLIER_SHARE = 0.1
_OUTLIER_DEVIATIONS = 3
_SAME_MEAN = 0.03
_OTHER_SPREAD = 1.15
_OTHER_RISK = 0.05
_NOISE = 1e-9
_MOST_NAMED = 4


class Finding(NamedTuple):
    flag: str
    names: list[str]
    words: str


def flagged(
    cast: Sequence[Worth], alone: Mapping[str, Worth] | None = None
) -> tuple[tuple[Worth, ...], tuple[str, ...]]:
    """Each ability with its flags, and the sentences that explain them.

    For teams, `alone` has what each member is worth by itself.
    """
    findings = [*_outliers(cast), *_dull(cast), *_redundant(cast, alone or {})]
    findings += [*_harmful(cast), *_dominated(cast)]
    flags: dict[str, dict[str, None]] = {worth.name: {} for worth in cast}
    for finding in findings:
        for name in finding.names:
            flags[name][finding.flag] = None
    marked = tuple(replace(worth, flags=tuple(flags[worth.name])) for worth in cast)
    return marked, tuple(finding.words for finding in findings)


def is_same(one: Worth, other: Worth) -> bool:
    return isclose(one.turns, other.turns) and one.distribution == other.distribution


def look_alikes(cast: Sequence[Worth]) -> list[list[Worth]]:
    """Groups with nearly the same average that do not feel the same, steadiest first."""
    groups: list[list[Worth]] = []
    for worth in sorted((w for w in cast if not w.by_wins), key=lambda worth: worth.mean):
        if groups and worth.mean - groups[-1][0].mean <= _SAME_MEAN * fabs(worth.mean):
            groups[-1].append(worth)
        else:
            groups.append([worth])
    ordered = (sorted(group, key=lambda worth: worth.variance) for group in reversed(groups))
    return [group for group in ordered if _feel_differs(group)]


def _feel_differs(group: list[Worth]) -> bool:
    risks = [worth.p_nothing for worth in group]
    wider = group[-1].spread > _OTHER_SPREAD * group[0].spread
    return wider or max(risks) - min(risks) > _OTHER_RISK


def _outliers(cast: Sequence[Worth]) -> Iterator[Finding]:
    if len(cast) < 3:
        return
    turns = {worth.name: min(float(worth.turns), 1e9) for worth in cast}
    middle = median(turns.values())
    usual = median(abs(each - middle) for each in turns.values())
    margin = max(_OUTLIER_SHARE * middle, _OUTLIER_DEVIATIONS * usual)
    for flag, sign, side in ("strong", -1, "fewer"), ("weak", 1, "more"):
        gaps = {name: gap for name in turns if (gap := sign * (turns[name] - middle)) > margin}
        names = sorted(gaps, key=lambda name: -round(gaps[name], 9))
        if not names:
            continue
        first, are = names[0], "is an outlier" if len(names) == 1 else "are outliers"
        how = (
            f"needs {percent(gaps[first] / middle, 0)} {side} turns than is typical here"
            f" ({figure(turns[first])} against {figure(middle)})"
        )
        if wins := {worth.name: worth.win for worth in cast if worth.win is not None}:
            typical = percent(median(wins.values()), 0)
            how = f"wins {percent(wins[first], 0)}, where {typical} is typical"
        who = "it" if len(names) == 1 else first
        yield Finding(
            flag, names, f"{_some(names)} {are}, too {flag} beside the rest: {who} {how}."
        )


def _dull(cast: Sequence[Worth]) -> Iterator[Finding]:
    teams: dict[str, list[str]] = defaultdict(list)
    for worth in cast:
        for bluff in dict.fromkeys(name for name, is_dull in worth.bluffs if is_dull):
            teams[bluff].append(worth.name)
    for bluff, names in teams.items():
        where = "" if names == [bluff] else f" in {_some(names)}"
        yield Finding(
            "dull",
            names,
            f"{bluff} is a dull bluff{where}: one fixed way of playing it is best, and neither"
            " side need ever outguess the other.",
        )


def _redundant(teams: Sequence[Worth], alone: Mapping[str, Worth]) -> Iterator[Finding]:
    carried = {
        team.name: name
        for team in teams
        for name in team.team
        if name in alone and is_same(team, alone[name])
    }
    if names := list(carried):
        words = f"{names[0]} is the same as {carried[names[0]]} alone: the partner adds nothing."
        others = f" The same goes for one partner in {_some(names[1:])}." if names[1:] else ""
        yield Finding("redundant", names, words + others)


def _dominated(cast: Sequence[Worth]) -> Iterator[Finding]:
    """Whoever beats a dominator beats its victims too, so only the unbeaten need be tried."""
    unbeaten: list[_Yardstick] = []
    victims: dict[str, list[str]] = defaultdict(list)
    for worth in sorted(cast, key=lambda worth: -float(worth.mean)):
        if better := next((other for other in unbeaten if other.dominates(worth)), None):
            victims[better.name].append(worth.name)
        elif not (
            worth.tokens or worth.by_wins
        ):  # an average over a race is not what every turn can do
            unbeaten.append(_Yardstick(worth))
    for name, names in victims.items():
        yield Finding(
            "dominated",
            names,
            f"{_some(names)} {'is' if len(names) == 1 else 'are'} dominated by {name}: whatever"
            f" distance is needed, {name} is at least as likely to roll it.",
        )


class _Yardstick:
    def __init__(self, worth: Worth) -> None:
        self.name, self._mean = worth.name, float(worth.mean)
        self._at_least = cache(lambda move: float(worth.distribution.at_least(move)))

    def dominates(self, other: Worth) -> bool:
        """Whether one way of playing this reaches every distance as often as any of the other's."""
        if not other.reach or self._mean <= float(other.mean) + _NOISE:
            return False
        return all(self._at_least(move) >= best - _NOISE for move, best in reversed(other.reach))


def _harmful(cast: Sequence[Worth]) -> Iterator[Finding]:
    if harmful := sorted((w for w in cast if w.like_bonus < -_NOISE), key=lambda w: w.like_bonus):
        worst, names = harmful[0], [worth.name for worth in harmful]
        are, who = ("is", "it") if len(names) == 1 else ("are", worst.name)
        usual = f"{worst.terms.base_name} averages {figure(worst.terms.base.mean)}"
        how = f"averages {figure(worst.mean)} a turn, and {usual}"
        if worst.by_wins:
            how = f"wins {percent(worst.win or 0)} of its races against plain rivals"
        yield Finding("harmful", names, f"{_some(names)} {are} worse than no ability: {who} {how}.")


def _some(names: list[str]) -> str:
    if len(names) <= _MOST_NAMED + 1:
        return listing(names)
    return listing([*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"])
