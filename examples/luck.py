"""Randomizers of a designer's own. Try: oddsmith streaks luck.py:second_wind --run 4"""

from oddsmith import Deck, Die, chance, d, draw, randomizer, roll


@randomizer(start=0)
def second_wind(misses):
    """Hits on 11 or more with a d20, and adds 2 to the roll for each miss in a row."""
    hit = roll(d(20)) + 2 * misses >= 11
    return hit, 0 if hit else misses + 1


TOKENS = Deck({"hit": 4, "graze": 2, "miss": 4})


@randomizer(start=TOKENS)
def token_cup(cup):
    """Draws from a cup that is refilled when two tokens are left. A graze hits half the time."""
    token, rest = draw(cup)
    hit = token == "hit" or (token == "graze" and chance("50%"))
    return hit, rest if len(rest) > 2 else TOKENS


@randomizer(start=0)
def chest(dry):
    """Deals a tier, and never five commons in a row."""
    tier = roll(Die({"epic": 1, "rare": 4, "common": 0 if dry == 4 else 15}))
    return tier, dry + 1 if tier == "common" else 0


@randomizer(start=0, inputs={"shown": range(101)})
def steady_aim(misses, shown):
    """Each miss in a row adds 5 points to the chance shown, up to 15."""
    hit = roll(d(100)) <= shown + 5 * misses
    return hit, 0 if hit else min(misses + 1, 3)
