"""Each family against its definition in words, by brute force, and merged forms against both."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import pairwise, permutations, product
from math import log, prod

import pytest

from oddsmith import OddsmithError
from oddsmith.randomizers import bag, capped, cards, deck, entropy, pity, prd
from oddsmith.randomizers.adjusted import with_rate
from oddsmith.randomizers.forms import machine_of
from oddsmith.randomizers.machine import Follower
from oddsmith.randomizers.spec import parse
from tests.randomizers.samples import aim_assist, momentum, token_bag

HALF = Fraction(1, 2)


def sequences(starts, moves, length):
    """The chance of each sequence of outcomes."""
    ways = {((), state): chance for state, chance in starts.items()}
    for _ in range(length):
        longer = defaultdict(Fraction)
        for (so_far, state), chance in ways.items():
            for outcome, after, step in moves(state):
                longer[(*so_far, outcome), after] += chance * step
        ways = longer
    law = defaultdict(Fraction)
    for (so_far, _), chance in ways.items():
        law[so_far] += chance
    return law


def merged_law(randomizer, length, hit=None):
    machine = machine_of(randomizer, hit)
    return sequences(machine.starts, machine.moves, length)


def shipped_law(randomizer, length, show=bool):
    follower = Follower(randomizer._workings.blueprint)

    def moves(state):
        return [(show(got), after, p) for (got, after), p in follower.draws(state).items()]

    return sequences(follower.starts(), moves, length)


def shuffles(*decks):
    """The law of dealing each (top cards, other cards) in turn, by listing every order."""
    orders = [[(*top, *order) for order in permutations(rest)] for top, rest in decks]
    dealt = Counter(sum(choice, ()) for choice in product(*orders))
    return {order: Fraction(count, dealt.total()) for order, count in dealt.items()}


def ladder(chance_on_try, length):
    law = {}
    for sequence in product([True, False], repeat=length):
        chance, tries = Fraction(1), 1
        for hit in sequence:
            p = min(1, chance_on_try(tries))
            chance, tries = (chance * p, 1) if hit else (chance * (1 - p), tries + 1)
        if chance:
            law[sequence] = chance
    return law


def counted(percentage, length):
    runs = Counter(
        tuple(
            (start + percentage * (n + 1)) // 100 > (start + percentage * n) // 100
            for n in range(length)
        )
        for start in range(100)
    )
    return {run: Fraction(count, 100) for run, count in runs.items()}


H, M = True, False
DEFINITIONS = {
    "dice:1/3": lambda: ladder(lambda _: Fraction(1, 3), 4),
    "dice:0%": lambda: {(M, M): 1},
    "dice:100%": lambda: {(H, H): 1},
    "deck:hits=2,misses=2": lambda: shuffles(*[((), (H, H, M, M))] * 2),
    "deck:hits=3,misses=2,top=2": lambda: shuffles(*[((H, H), (H, M, M))] * 2),
    "deck:hits=2,misses=0,top=2": lambda: {(H,) * 5: 1},
    "deck:hits=0,misses=2": lambda: {(M,) * 5: 1},
    "cards:4,hit=4,top=2": lambda: shuffles(*[((M,), (M, M, H))] * 2),
    "cards:4,hit=3,top=4": lambda: shuffles(*[((H,), (M, M, H))] * 2),
    "cards:1,hit=1,top=1": lambda: {(H,) * 3: 1},
    "split:hits=3,misses=3,parts=2": lambda: shuffles(
        ((), (H, M, M)), ((), (H, H, M)), ((), (H, M, M))
    ),
    "split:hits=5,misses=3,parts=2,top=1": lambda: shuffles(
        ((H,), (H, M, M)), ((H,), (H, H, M)), ((H,), (H, M, M))
    ),
    "breaker:25%,longest=2": lambda: ladder(lambda n: 1 if n > 2 else Fraction(1, 4), 7),
    "breaker:25%,longest=0": lambda: {(H, H): 1},
    "pity:10%,soft=2,step=20%,hard=4": lambda: ladder(
        lambda n: 1 if n == 4 else Fraction(1 + 2 * max(0, n - 1), 10), 7
    ),
    "pity:10%,soft=3,step=40%": lambda: ladder(lambda n: Fraction(1 + 4 * max(0, n - 2), 10), 7),
    "pity:10%,hard=3": lambda: ladder(lambda n: 1 if n == 3 else Fraction(1, 10), 7),
    "prd:2/3": lambda: ladder(lambda n: n * HALF, 6),
    "prd:0%": lambda: {(M, M): 1},
    "capped:25%,longest=3": lambda: {(M, M, M, H, M): 1},
    "capped:2/3,longest=1": lambda: ladder(lambda n: n * HALF, 6),
    "entropy:30%": lambda: counted(30, 12),
    "entropy:37.5%": lambda: counted(Fraction(75, 2), 12),
    "entropy:1/3": lambda: counted(Fraction(100, 3), 7),
    "entropy:100%": lambda: {(H, H): 1},
}


@pytest.mark.parametrize("spec", DEFINITIONS)
def test_the_mechanism_and_its_merged_form_both_follow_the_definition(spec):
    law = DEFINITIONS[spec]()
    length = len(next(iter(law)))
    assert shipped_law(parse(spec), length) == law
    assert merged_law(parse(spec), length) == law


def test_a_bag_deals_every_order_equally_often():
    pieces = bag({"a": 2, "b": 1})
    assert shipped_law(pieces, 6, pieces.items.__getitem__) == shuffles(*[((), "aab")] * 2)


def test_a_bag_without_repeats_is_a_shuffle_done_again_until_it_starts_differently():
    pieces, one_bag = bag(["a", "a", "b", "c"], repeats=False), shuffles(((), "aabc"))
    law = {}
    for first, p in one_bag.items():
        allowed = {order: q for order, q in one_bag.items() if order[0] != first[-1]}
        law |= {first + order: p * q / sum(allowed.values()) for order, q in allowed.items()}
    assert shipped_law(pieces, 8, pieces.items.__getitem__) == law


@pytest.mark.parametrize("repeats", [True, False])
@pytest.mark.parametrize("hit", ["a", "b", "a,c", ["b", 4]])
def test_a_bags_merged_form_agrees(repeats, hit):
    pieces = bag({"a": 2, "b": 1, "c": 1, 4: 1}, repeats=repeats)
    wanted = hit.split(",") if isinstance(hit, str) else hit
    shipped = shipped_law(pieces, 11, lambda place: pieces.items[place] in wanted)
    assert merged_law(pieces, 11, hit) == shipped


@pytest.mark.parametrize("own", [aim_assist, momentum, token_bag])
def test_the_tables_of_a_users_randomizer_agree_with_its_machine(own):
    assert shipped_law(own, 6) == merged_law(own, 6)


def test_a_users_randomizer_follows_its_function():
    assert merged_law(aim_assist, 7) == ladder(lambda n: Fraction(min(95, 35 + 15 * n), 100), 7)


def hit_chances(randomizer):
    """The chance of a hit on each try of a ladder."""
    machine = machine_of(randomizer)
    return [
        sum(move.chance for move in machine.moves((misses,)) if move.outcome)
        for misses in range(machine.size)
    ]


def gap_law(randomizer):
    chances = [float(p) for p in hit_chances(randomizer)]
    return [p * prod(1 - q for q in chances[:gap]) for gap, p in enumerate(chances)]


def mean_tries(randomizer):
    return sum((gap + 1) * p for gap, p in enumerate(gap_law(randomizer)))


@pytest.mark.parametrize(
    ("rate", "c"), [(0.05, 0.003801658), (0.25, 0.084744092), (0.5, 0.302103025)]
)
def test_prd_constants_are_the_published_ones(rate, c):
    assert hit_chances(prd(rate))[0] == pytest.approx(c, abs=5e-10)
    assert mean_tries(prd(rate)) == pytest.approx(1 / rate, rel=1e-12)


def test_the_usual_gacha_pity_averages_62_tries():
    assert mean_tries(pity("0.6%", soft=74, step="6%", hard=90)) == pytest.approx(62.2973, abs=5e-5)


@pytest.mark.parametrize(
    ("rate", "longest"), [(0.5, 9), (0.25, 6), (0.2, 5), (0.01, 120), (0.9, 3)]
)
def test_capped_gaps_are_geometric_and_keep_the_rate(rate, longest):
    gaps = gap_law(capped(rate, longest=longest))
    slopes = [log(later / earlier) for earlier, later in pairwise(gaps)]
    assert slopes == pytest.approx([slopes[0]] * longest, abs=1e-9)
    assert mean_tries(capped(rate, longest=longest)) == pytest.approx(1 / rate, rel=1e-12)


def test_bits_of_state():
    assert cards(20, hit=11, top=20).state_bits == deck(hits=10, misses=10, top=1).state_bits == 19
    assert [parse(spec).state_bits for spec in ("dice:50%", "prd:25%", "bag:a,b,c")] == [0, 4, 3]
    assert entropy("25%").state_bits == 7


@pytest.mark.parametrize("spec", [*DEFINITIONS, "bag:a=2,b,c,repeats=no"])
def test_size_bounds_the_states_that_are_reached(spec):
    machine = machine_of(parse(spec), "a")
    states = list(machine.starts)
    for state in states:
        states += {move.state for move in machine.moves(state)} - set(states)
    assert len(states) <= machine.size


def test_a_bag_must_be_told_what_a_hit_is():
    with pytest.raises(OddsmithError, match="hit='I'"):
        machine_of(parse("bag:I,O"))
    with pytest.raises(OddsmithError, match="no item called 'Q' in 'bag:I,O'"):
        machine_of(parse("bag:I,O"), "Q")


@pytest.mark.parametrize(
    ("spec", "changed"),
    [
        ("capped:50%,longest=9", "capped:30%,longest=9"),
        ("deck:hits=10,misses=10,top=1", "deck:hits=6,misses=14,top=1"),
        ("cards:20,hit=11", "cards:20,hit=15"),
        ("capped:50%,longest=1", "None"),
        ("bag:a,b", "None"),
    ],
)
def test_the_same_randomizer_at_another_rate(spec, changed):
    assert str(with_rate(parse(spec), Fraction(3, 10))) == changed
