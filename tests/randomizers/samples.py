"""Randomizers of every family, at sizes that reach each branch of their mechanisms."""

from oddsmith import Deck, Die, chance, d, draw, randomizer, roll
from oddsmith.randomizers.spec import read

# Half of all random numbers have to be drawn again for this denominator.
AWKWARD = f"dice:{2**50}/{2**51 + 1}"

SPECS = [
    "dice:50%",
    AWKWARD,
    "deck:hits=10,misses=10,top=1",
    "deck:hits=40,misses=35,top=3",
    "cards:20,hit=11,top=20",
    "cards:52,hit=30",
    "split:hits=15,misses=5,parts=2,top=1",
    "bag:I,O,T,S,Z,J,L",
    "bag:1=30,-2=3,300,repeats=no",
    "prd:25%",
    "pity:0.6%,soft=74,step=6%,hard=90",
    "pity:10%,soft=4,step=30%,hard=6,featured=1/3",
    "loot:sword=10,shield=25,cursed=0,7=2,nothing=163",
    "breaker:50%,longest=4",
    "entropy:37.5%",
    "capped:50%,longest=9",
]


@randomizer(start=0)
def aim_assist(misses):
    """Gains 15 points with each miss."""
    hit = chance(f"{min(95, 50 + 15 * misses)}%")
    return hit, 0 if hit else min(misses + 1, 3)


@randomizer(start=d(3))
def momentum(mood):
    """A d6 that must beat the mood, which then drifts."""
    hit = roll("d6") > mood
    return hit, min(5, max(0, mood + (1 if hit else -roll(d(2)))))


TOKENS = Deck({"hit": 2, "graze": 1, "miss": 2})


@randomizer(start=TOKENS)
def token_bag(left):
    token, rest = draw(left)
    hit = token == "hit" or (token == "graze" and chance("1/3"))
    return hit, rest if len(rest) > 1 else TOKENS


@randomizer(start=False)
def hair_trigger(primed):
    """Its chances are too fine for 52 bits, or need many second attempts."""
    hit = chance(f"{2**50}/{2**51 + 1}" if primed else f"{3**39}/{5**27}")
    return hit, hit


@randomizer(start=0)
def long_shot(misses):
    """Its die has no greatest roll."""
    hit = roll("d6!") + misses > 7
    return hit, 0 if hit else min(misses + 1, 3)


@randomizer(start=0)
def tiers(dry):
    """Every fourth draw at the latest is rare or better."""
    tier = roll(Die({"epic": 1, "rare": 3, "common": 0 if dry == 3 else 12}))
    return tier, dry + 1 if tier == "common" else 0


@randomizer(start=0, inputs={"shown": range(0, 101, 5)})
def shots(misses, shown):
    """Each miss in a row adds 10 points."""
    hit = chance(f"{min(100, shown + 10 * misses)}%")
    return hit, 0 if hit else min(misses + 1, 3)


# Its inputs are named as a keyword and a field of the exported files are.
@randomizer(
    start=False, inputs={"range": ["near", "far"], "draws": [2, -1, 0], "end": [True, False]}
)
def wounds(grazed, draws, *, range, end):
    dealt = max(0, roll(d(4)) + draws + grazed + end - 2 * (range == "far"))
    return dealt, dealt == 1


EVERY = [
    *map(read, SPECS), aim_assist, momentum, token_bag, hair_trigger, long_shot, tiers,
]  # fmt: skip
WITH_INPUTS = [shots, wounds]


def inputs_at(randomizer, at):
    return {one.name: one.values[at * 11 % len(one.values)] for one in randomizer._inputs}
