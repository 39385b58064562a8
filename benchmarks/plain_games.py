"""Games of different shapes, written as a designer would, with no thought for speed."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from oddsmith import Deck, chance, choose, d, draw, roll, state


@state
def pig(mine=0, theirs=0, pot=0, goal=80):
    """Whole numbers, a loop and two players."""
    if pot and choose(["roll", "hold"]) == "hold":
        return 1 - pig(theirs, mine + pot, 0, goal)
    face = roll(d(6))
    if face == 1:
        return 1 - pig(theirs, mine, 0, goal)
    return 1 if mine + pot + face >= goal else pig(mine, theirs, pot + face, goal)


SLIDES = {5: 9, 11: 4, 16: 20, 23: 14, 31: 35, 38: 27}


@state
def bumping_race(places=(0, 0, 0), mover=0, finish=52):
    """A list that is changed, a loop over it and a dict. Landing on a rival knocks them back."""
    places = list(places)
    landed = places[mover] + roll(d(6))
    if landed >= finish:
        return mover == 0
    places[mover] = SLIDES.get(landed, landed)
    for rival, place in enumerate(places):
        if rival != mover and place == places[mover]:
            places[rival] = max(0, place - 2)
    return bumping_race(tuple(places), (mover + 1) % 3, finish)


def worth(dice):
    """0 unless every die scores."""
    total = 0
    for face, count in Counter(dice).items():
        triples, singles = divmod(count, 3)
        if singles and face not in (1, 5):
            return 0
        total += triples * (10 if face == 1 else face) * 100 + singles * (100 if face == 1 else 50)
    return total


@state
def farkle(pot=0, dice=6, enough=1500):
    """Pools, comprehensions and a slow helper."""
    if pot >= enough or (pot and choose(["bank", "throw"]) == "bank"):
        return pot
    thrown = roll(d(6).pool(dice))
    keeps = {keep for size in range(1, dice + 1) for keep in combinations(thrown, size)}
    scoring = sorted(keep for keep in keeps if worth(keep))
    if not scoring:
        return 0
    keep = choose(scoring)
    return farkle(pot + worth(keep), dice - len(keep) or 6, enough)


class Fighter(NamedTuple):
    health: int
    potions: int
    stance: str


TO_HIT = {"guard": 0.5, "press": 0.75}


def wounded(fighter, attacker):
    if not chance(TO_HIT[fighter.stance]):
        return fighter
    damage = roll(f"1d{8 if attacker.stance == 'press' else 6}+{1 + attacker.health // 30}")
    return fighter._replace(health=fighter.health - damage)


def duel(potions=2):
    return fight(Fighter(40, potions, "guard"), Fighter(40, potions, "guard"))


@state
def fight(me, foe):
    """Named tuples, text, a helper that rolls, and notation built at run time."""
    action = choose(["guard", "press", "drink"] if me.potions else ["guard", "press"])
    if action == "drink":
        return 1 - fight(foe, Fighter(min(40, me.health + 9), me.potions - 1, me.stance))
    me = me._replace(stance=action)
    foe = wounded(foe, me)
    return 1 if foe.health <= 0 else 1 - fight(foe, me)


SHOE = Deck({1: 4, 2: 4, 3: 4, 4: 4, 5: 4, 6: 4, 7: 4, 8: 4, 9: 4, 10: 16})


@state
def pontoon(deck=SHOE, total=0, limit=34):
    """A deck in the state, so that no two states draw alike."""
    if total > limit:
        return 0
    if choose(["twist", "stick"]) == "stick":
        return total
    card, deck = draw(deck)
    return pontoon(deck, total + card, limit)


@state
def shut_the_box(tiles=tuple(range(1, 15)), dice="d6+d7"):
    """A tuple that shrinks, and different options in every state."""
    thrown = roll(dice)
    ways = [way for size in (1, 2, 3) for way in combinations(tiles, size) if sum(way) == thrown]
    if not ways:
        return -sum(tiles)
    way = choose(ways)
    return shut_the_box(tuple(tile for tile in tiles if tile not in way), dice)


@state
def siege(attackers=24, defenders=24):
    """Two pools, sorted and paired, with over a thousand paths from each state."""
    if attackers == 0 or defenders == 0:
        return defenders == 0
    attack = sorted(roll(d(6).pool(min(3, attackers))), reverse=True)
    defence = sorted(roll(d(6).pool(min(2, defenders))), reverse=True)
    for high, low in zip(attack, defence, strict=False):
        if high > low:
            defenders -= 1
        else:
            attackers -= 1
    return siege(attackers, defenders)


@state
def orchard(trees=(8, 8, 8, 8), crow=0):
    """Sorted tuples, and generators inside any and max."""
    if not any(trees):
        return True
    if crow == 9:
        return False
    face, left = roll(d(6)), list(trees)
    if face == 6:
        return orchard(trees, crow + 1)
    picks = [face - 1] if face < 5 else [choose(range(4)), choose(range(4))]
    for tree in picks:
        left[tree] = max(0, left[tree] - 1)
    return orchard(tuple(left), crow)


PRICES = {"silk": 9, "spice": 6, "tea": 5, "salt": 3, "wool": 4, "jade": 12, "iron": 2, "wine": 7}


@state
def market(bought=frozenset(), coins=40, days=9):
    """A set of text, and sums over a dict."""
    if not days:
        return sum(PRICES[good] for good in bought) * (1 + len(bought) // 4) + coins / 4
    good = list(PRICES)[roll(d(8)) - 1]
    price = PRICES[good] + roll(d(3)) - 2
    if good not in bought and price <= coins and choose(["buy", "pass"]) == "buy":
        return market(bought | {good}, coins - price, days - 1)
    return market(bought, coins, days - 1)


@state
def miner(depth=0, gold=0, air=80):
    """A choice among calls, as the manual advises in place of max."""
    if air <= 0:
        return gold if depth == 0 else 0
    found = roll(d(3)) - 1
    deeper = miner(min(depth + 1, 12), gold, air - 2)
    return choose(
        [
            deeper,
            miner(max(depth - 2, 0), gold, air - 1),
            miner(depth, min(99, gold + found * depth // 4), air - 3),
        ]
    )
