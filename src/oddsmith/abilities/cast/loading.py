"""A cast of abilities, wherever it comes from, and the teams that can be made of it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations
from os import PathLike, fspath
from types import ModuleType

from oddsmith.abilities.cast.ability import Ability
from oddsmith.abilities.cast.names import plain_name
from oddsmith.abilities.cast.spreadsheet import read_roster
from oddsmith.advice import Doubt
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.limits import TEAM_MEMBERS, TEAMS
from oddsmith.rules.loading import read_script
from oddsmith.sheets.source import Source, load

CastSource = str | PathLike[str] | Source | ModuleType | Iterable[Ability] | Mapping[str, Ability]
# Abilities' names, from the top down.
Team = tuple[str, ...]


@dataclass(frozen=True)
class Cast:
    """`readings` say how each row of a spreadsheet was understood."""

    origin: str
    abilities: Mapping[str, Ability]
    readings: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.abilities)

    def find(self, typed: str) -> str:
        """An ability's name, whatever its case and spacing."""
        if (name := self._matching(typed)) is None:
            raise unknown("ability", typed.strip(), self.abilities, self.origin)
        return name

    def team(self, typed: object) -> Team:
        """The team `a+b`, which is `a` on top of `b`."""
        if not isinstance(typed, str):
            raise OddsmithError(f'Name a team in text, like "firefly+bane", not {quoted(typed)}.')
        parts = typed.split("+")
        if not all(map(self._matching, parts)) and (whole := self._matching(typed)):
            return (whole,)
        if not all(map(str.strip, parts)) or len(parts) > TEAM_MEMBERS.value:
            raise OddsmithError(
                f"A team is 1 to {TEAM_MEMBERS.value} names joined by +, not {quoted(typed)}."
            )
        team = tuple(map(self.find, parts))
        for at, name in enumerate(team):
            if at and self.abilities[name].outermost:
                rest = team[:at] + team[at + 1 :]
                can_lead = not any(self.abilities[other].outermost for other in rest)
                fix = f"Write {'+'.join((name, *rest))}." if can_lead else "Leave one of them out."
                raise OddsmithError(
                    f"{name} is outermost, so {team[at - 1]} cannot go on top of it. {fix}"
                )
        return team

    def pairs(self, partner: str | None = None) -> list[Team]:
        """Every legal team of two, or those that hold the partner."""
        if partner is None:
            TEAMS.check(len(self.abilities) * (len(self.abilities) - 1), "Pairing this cast")
            every = list(permutations(self.abilities, 2))
        else:
            others = [name for name in self.abilities if name != partner]
            every = [pair for name in others for pair in ((partner, name), (name, partner))]
        if legal := [pair for pair in every if not self.abilities[pair[1]].outermost]:
            return list(legal)
        raise OddsmithError(
            f"No team can be made from {self.origin}: it takes two abilities, and the one beneath"
            " must not be outermost. Add another ability."
        )

    def owners(self, parameter: str) -> tuple[Team, str]:
        """The abilities that `bonus` or `riddler.bonus` refers to, and the parameter itself."""
        owner, _, key = parameter.rpartition(".")
        names = [self.find(owner)] if owner else self.abilities
        if found := tuple(name for name in names if key in self.abilities[name].parameters):
            return found, key
        if known := [f"{n}.{p}" for n in names for p in self.abilities[n].parameters]:
            raise unknown("parameter", parameter, known, self.origin)
        raise OddsmithError(
            f"There is no parameter called {quoted(parameter)} in {self.origin}. Give an ability"
            f" one after move, with a default: def {next(iter(names))}(move, {plain_name(key)}=1)."
        )

    def swept(self, parameters: Iterable[str]) -> dict[str, tuple[Team, str]]:
        """The `owners` of each parameter. No two may be the same one under different names."""
        found = {parameter: self.owners(parameter) for parameter in parameters}
        for (one, (names, key)), (other, (more, same)) in combinations(found.items(), 2):
            if key == same and set(names) & set(more):
                problem = f"{one} and {other} sweep the same parameter. Keep one."
                raise OddsmithError(problem, option="sweep")
        return found

    def tuned(self, owners: Iterable[str], key: str, value: object) -> "Cast":
        changed = {name: self.abilities[name].tuned(key, value) for name in owners}
        return replace(self, abilities={**self.abilities, **changed})

    def _matching(self, typed: str) -> str | None:
        if typed in self.abilities:
            return typed
        wanted = plain_name(typed)
        return next((name for name in self.abilities if plain_name(name) == wanted), None)


def load_cast(source: CastSource, dialect: str | None = None) -> Cast:
    """Only a path that ends in .py is run as code. Any other file is a spreadsheet."""
    if isinstance(source, str | PathLike) and fspath(source).lower().endswith(".py"):
        return _from_module(read_script(source).run())
    if isinstance(source, str) and (typed := re.fullmatch(r"(.+\.py):([\w+]+)", source)):
        raise OddsmithError(f"Name the ability after the file, with a space: {typed[1]} {typed[2]}")
    if isinstance(source, str | PathLike | Source):
        file = load(source)
        roster = read_roster(file, dialect)
        return Cast(
            file.name, roster.abilities, roster.readings, doubts=tuple(map(Doubt, roster.notes))
        )
    if isinstance(source, ModuleType):
        return _from_module(source)
    return _from_list(source)


def _from_module(module: ModuleType) -> Cast:
    origin = str(getattr(module, "__file__", None) or module.__name__)
    found = {k: v for k, v in vars(module).items() if isinstance(v, Ability) and k[0] != "_"}
    if not found:
        raise OddsmithError(
            f"There are no abilities in {origin}. Write @ability above each function that takes"
            " move, the roll beneath it. For a cast to copy, run: oddsmith example"
        )
    return Cast(origin, {name: replace(each, name=name) for name, each in found.items()})


def _from_list(source: object) -> Cast:
    if isinstance(source, Mapping):
        named = [(str(name), each) for name, each in source.items()]
    else:
        listed = source if isinstance(source, Iterable) else [source]
        named = [(getattr(each, "name", ""), each) for each in listed]
    abilities: dict[str, Ability] = {}
    for name, each in named:
        if not isinstance(each, Ability):
            raise OddsmithError(
                f"A cast is a file or a list of functions marked @ability, not {quoted(each)}."
            )
        if abilities.setdefault(name, renamed := replace(each, name=name)) is not renamed:
            raise OddsmithError(f"Two abilities are called {name}. Name them in a dict.")
    if not abilities:
        raise OddsmithError("There are no abilities in the cast. Give it at least one.")
    return Cast("the cast", abilities)
