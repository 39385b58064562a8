"""Who follows which policy."""

import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.games.policies.built_in import BEST, GivenPolicy, named_policy
from oddsmith.games.policies.functions import FunctionPolicy
from oddsmith.games.scoring import figure_text, named
from oddsmith.report.words import capital, listing
from oddsmith.rules.forks import ME, RIVAL, Player, option_text, player_text
from oddsmith.rules.loading import load, split_reference
from oddsmith.rules.replay import Replay

_FOR_ONE = re.compile(r"\s*([^=,/\\]+?)\s*=(.+)")


@dataclass
class Seats:
    """`policy` is for ME, and for any named player who is not in `by_name`."""

    policy: GivenPolicy = BEST
    rival: GivenPolicy = BEST
    by_name: Mapping[str, GivenPolicy] = field(default_factory=dict)
    for_me: GivenPolicy = BEST  # `a=b` read as one option's name, in case no player is called `a`
    met: dict[Hashable, GivenPolicy] = field(default_factory=dict)  # all who had a choice so far

    def __getitem__(self, who: Hashable) -> GivenPolicy:
        if who not in self.met:
            self.met[who] = self._policy_of(who)
        return self.met[who]

    def _policy_of(self, who: Hashable) -> GivenPolicy:
        if (own := self.by_name.get(figure_text(who))) is not None:
            return own
        if who is RIVAL:
            return self.rival
        return self.for_me if who is ME and self.for_me is not BEST else self.policy

    @property
    def mine(self) -> GivenPolicy:
        return self._policy_of(ME)

    @property
    def theirs(self) -> GivenPolicy:
        return self._policy_of(RIVAL)

    @property
    def given(self) -> list[GivenPolicy]:
        return [x for x in (self.policy, self.rival, *self.by_name.values()) if x is not BEST]

    @property
    def name(self) -> str:
        """How the players who were met play: `random play`, or `always air for Ada`."""
        whose: dict[GivenPolicy, list[str]] = {}
        for who, policy in self.met.items():
            whose.setdefault(policy, []).append("ME" if who is ME else player_text(who))
        if len(whose) == 1:
            return next(iter(whose)).name + " for all" * (len(self.met) > 1)
        return listing(f"{x.name} for {listing(whose[x])}" for x in whose if x is not BEST)

    def reviewed(self, *, sampled: bool = False) -> list[str]:
        """After play: notes on how the policies were read. One that is never used is refused."""
        shown = [*named(self.met)] or [ME, *[RIVAL] * (RIVAL in self.met)]
        readings = (f"{_subject(who)} {self._policy_of(who).reading}." for who in shown)
        notes = [" ".join(readings)]
        for who, option, policy in self._given():
            if policy.asked:
                notes += policy.review(option)
            elif sampled and not (who == "RIVAL" and named(self.met)):
                notes.append(f"{who} had no choice to make, so {option} made no difference.")
            else:
                raise self._unused(who, option)
        return notes

    def _given(self) -> Iterator[tuple[str, Option, GivenPolicy]]:
        by_name = {"ME": self.for_me} if self.for_me.asked else self.by_name
        for who, policy in ("ME", self.policy), *by_name.items():
            if policy is not BEST:
                yield who, Option("policy"), policy
            elif who != "ME" and who not in map(figure_text, self.met):
                raise self._unused(who, Option("policy"))
        if self.rival is not BEST:
            yield "RIVAL", Option("rival"), self.rival

    def _unused(self, who: str, option: Option) -> OddsmithError:
        players = [*map(figure_text, named(self.met))]
        if who in self.by_name and who not in ("ME", "RIVAL"):
            return unknown("player with a choice", who, map(figure_text, self.met), option="policy")
        problem = f"{who} never has a choice to make here, so leave out {option}."
        if players and who == "RIVAL":
            problem += f" Name a player instead, as in {Option('policy', {players[0]: 'random'})}."
        elif players:
            problem = "Every player has a policy of their own, so leave out the one for the rest."
        return OddsmithError(problem, option=option.name)


def _subject(who: Hashable) -> str:
    return str(who) if isinstance(who, Player) else capital(player_text(who))


def policies_given(policy: Any) -> dict[str | None, Any]:
    """By player, or by None for all: from one policy, `"Ada=air"`, a list of those, or a dict."""
    if isinstance(policy, Mapping):
        return {figure_text(who): loaded(given) for who, given in policy.items()}
    found: dict[str | None, Any] = {}
    for given in policy if isinstance(policy, list) else [policy] * (policy is not None):
        own = _FOR_ONE.fullmatch(given) if isinstance(given, str) else None
        who, text = own.groups() if own else (None, given)
        if who in found:
            raise OddsmithError(
                f"{Option('policy')} is given twice for {who or 'the same players'}. To give each"
                f" player their own, name them, as in {Option('policy', {'Ada': 'random'})}.",
                option="policy",
            )
        found[who] = loaded(text)
    return found


def loaded(given: Any) -> Any:
    is_file = isinstance(given, str) and split_reference(given)[0].endswith(".py")
    return load(given, "policy") if is_file else given


def seats_for(policies: Mapping[str | None, Any], rival: Any, replay: Replay) -> Seats:
    by_name = {who: _read(x, "policy", replay) for who, x in policies.items() if who is not None}
    seats = Seats(
        _read(policies.get(None), "policy", replay), _read(rival, "rival", replay), by_name
    )
    for who, text in policies.items():
        if len(policies) == 1 and who is not None and isinstance(text, str):
            seats.for_me = named_policy(f"{who}={text}", Option("policy"))
    return seats


def _read(given: Any, keyword: str, replay: Replay) -> GivenPolicy:
    if given is None:
        return BEST
    if callable(given):
        return FunctionPolicy(given, replay)
    if isinstance(given, str | int | tuple):
        return named_policy(option_text(given), Option(keyword))
    problem = f"{Option(keyword)} takes an option's name, or a function, not {quoted(given)}."
    raise OddsmithError(problem, option=keyword)
