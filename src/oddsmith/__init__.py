"""Exact answers about chance in games. The names in `__all__` are public; all else is private."""

from importlib import import_module

# Spelled out so that `import oddsmith` does not pay for `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from oddsmith.abilities.balance import balance
    from oddsmith.abilities.cast.ability import ability, spend
    from oddsmith.abilities.cast.touches import shove, swap
    from oddsmith.abilities.race import race
    from oddsmith.any_dice.program import anydice
    from oddsmith.collection.collect import collect
    from oddsmith.dice import Deck, Die, Pool, d
    from oddsmith.dice.cards.odds import cards
    from oddsmith.errors import LimitError, OddsmithError
    from oddsmith.fairness.fair import fair
    from oddsmith.fairness.plan import plan
    from oddsmith.forecast.audit.audit import audit
    from oddsmith.forecast.streaks import streaks
    from oddsmith.forecast.tuning.tune import tune
    from oddsmith.games.solve import solve
    from oddsmith.limits import allow
    from oddsmith.notation import odds, sample
    from oddsmith.notation.compare import compare
    from oddsmith.randomizers import Stream, export, randomizer
    from oddsmith.rules import ME, RIVAL, chance, choose, draw, roll, seen_only_by, state
    from oddsmith.rules.players import figures

__version__ = "1.0.0"

__all__ = [
    "ME", "RIVAL", "Deck", "Die", "LimitError", "OddsmithError", "Pool", "Stream", "ability",
    "allow", "anydice", "audit", "balance", "cards", "chance", "choose", "collect", "compare", "d",
    "draw", "export", "fair", "figures", "odds", "plan", "race", "randomizer", "roll", "sample",
    "seen_only_by", "shove", "solve", "spend", "state", "streaks", "swap", "tune",
]  # fmt: skip

# Each name loads on first use, so that small things start fast.
_HOMES = {
    "abilities.balance": ("balance",),
    "abilities.cast.ability": ("ability", "spend"),
    "abilities.cast.touches": ("shove", "swap"),
    "abilities.race": ("race",),
    "any_dice.program": ("anydice",),
    "collection.collect": ("collect",),
    "dice": ("Deck", "Die", "Pool", "d"),
    "dice.cards.odds": ("cards",),
    "errors": ("LimitError", "OddsmithError"),
    "fairness.fair": ("fair",),
    "fairness.plan": ("plan",),
    "forecast.audit.audit": ("audit",),
    "forecast.streaks": ("streaks",),
    "forecast.tuning.tune": ("tune",),
    "games.solve": ("solve",),
    "limits": ("allow",),
    "notation": ("odds", "sample"),
    "notation.compare": ("compare",),
    "randomizers": ("Stream", "export", "randomizer"),
    "rules": ("ME", "RIVAL", "chance", "choose", "draw", "roll", "seen_only_by", "state"),
    "rules.players": ("figures",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "randomizers":
            return import_module("oddsmith.randomizers")
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"oddsmith.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'oddsmith' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "randomizers"]
