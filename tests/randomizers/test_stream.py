import copy
import json
import pickle
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import pytest

from oddsmith import OddsmithError, Stream
from oddsmith.randomizers.forms import machine_of
from oddsmith.randomizers.threefry import below, is_even_handed, threefry
from tests.randomizers.samples import AWKWARD, EVERY, WITH_INPUTS, inputs_at

GOLDEN = json.loads((Path(__file__).parent / "stored" / "golden.json").read_text())


def draws(stream, count, **odds):
    return [stream.draw(**odds) for _ in range(count)]


@pytest.mark.parametrize(
    ("key", "counter", "block"),
    [
        ((0, 0), (0, 0), (0x6B200159, 0x99BA4EFE)),
        ((2**32 - 1,) * 2, (2**32 - 1,) * 2, (0x1CB996FC, 0xBB002BE7)),
        ((0x13198A2E, 0x03707344), (0x243F6A88, 0x85A308D3), (0xC4923A9C, 0x483DF7A0)),
    ],
)
def test_threefry_gives_the_random123_answers(key, counter, block):
    assert threefry(*key, *counter) == block


def test_there_is_no_modulo_bias():
    # A plain remainder would land in the lowest third half of the time.
    bound = 3 * 2**50
    low = sum(below(bound, (1, 2), draw) < 2**50 for draw in range(3000))
    assert 900 < low < 1100
    assert is_even_handed(bound - 1, bound) and not is_even_handed(bound, bound)
    assert is_even_handed(2**52 - 1, 2)


def golden(randomizer):
    stream = Stream(randomizer, seed=42, player=7, name="crits")
    drawn = [stream.draw(**inputs_at(randomizer, at)) for at in range(1000)]
    text = " ".join(str(+got if isinstance(got, bool) else got) for got in drawn)
    return {"start": text[:60], "sha256": sha256(text.encode()).hexdigest()[:16]}


@pytest.mark.parametrize("randomizer", EVERY + WITH_INPUTS, ids=str)
def test_a_seeds_draws_never_change(randomizer):
    assert golden(randomizer) == GOLDEN[randomizer.name]


def test_the_documented_recipe_gives_the_same_draws():
    spec = "dice:30%"
    key = int.from_bytes(sha256(spec.encode()).digest()[:4], "big"), 1
    for block in [(5, 1), (ord("a"), 0), (ord("b"), 0), (7, 0)]:
        key = threefry(*key, *block)
    blocks = [threefry(*key, draw, 0) for draw in range(1, 201)]
    by_hand = [(x0 + x1 % 2**20 * 2**32) % 10 < 3 for x0, x1 in blocks]
    assert draws(Stream(spec, seed=2**32 + 5, player=7, name="ab"), 200) == by_hand


@pytest.mark.parametrize("randomizer", EVERY, ids=str)
def test_a_long_stream_moves_as_the_forecasts_machine_says(randomizer):
    """Follows the machine's belief about the state, and compares the hits that it expects."""
    hit = randomizer.items[0] if randomizer.items else True
    machine, known = machine_of(randomizer, [hit]), {}
    belief = {state: float(p) for state, p in machine.starts.items()}
    surplus, variance = Counter(), Counter()
    for got in draws(Stream(randomizer, seed=1), 8000):
        after = {True: Counter(), False: Counter()}
        for state, p in belief.items():
            if state not in known:
                known[state] = [(h, s, float(q)) for h, s, q in machine.moves(state)]
            for hits, later, q in known[state]:
                after[hits][later] += p * q
        expected, seen = after[True].total(), after[got == hit]
        assert seen, "the stream did something that the forecast calls impossible"
        surplus[round(4 * expected)] += (got == hit) - expected
        variance[round(4 * expected)] += expected * (1 - expected)
        belief = {state: p / seen.total() for state, p in seen.items()}
    assert all(abs(surplus[k]) <= 4 * abs(variance[k]) ** 0.5 + 1e-6 for k in surplus)


def test_neighbouring_seeds_players_names_and_randomizers_are_unrelated():
    keys = [{}, {"seed": 1}, {"player": 1}, {"player": 2**32}, {"name": "a"}, {"name": "b"}]
    runs = [draws(Stream("dice:50%", **{"seed": 0, **key}), 2000) for key in keys]
    runs.append(draws(Stream("breaker:50%,longest=99", seed=0), 2000))
    for first, second in pairwise([*runs, runs[0]]):
        assert 900 < sum(map(bool.__eq__, first, second)) < 1100


def test_without_a_seed_streams_differ_and_negative_seeds_wrap():
    assert Stream("dice:50%").save() != Stream("dice:50%").save()
    assert Stream("dice:50%", seed=-1).save() == Stream("dice:50%", seed=2**64 - 1).save()


@pytest.mark.parametrize("size", [1, 20, 30, 31, 32, 61, 100])
def test_every_pass_through_numbered_cards_deals_each_once(size):
    top = (size + 1) // 2
    stream = Stream(f"cards:{size},hit=1,top={top}", seed=size)
    for _ in range(3):
        dealt = [stream.deal() for _ in range(size)]
        assert (dealt[0], sorted(dealt)) == (top, list(range(1, size + 1)))


def test_a_target_decides_the_hit_and_leaves_the_deal_alone():
    dealt, drawn = (Stream("cards:20,hit=11", seed=3) for _ in range(2))
    for target in [*range(-3, 25), 10**30]:
        assert drawn.draw(target=target) is (dealt.deal() >= target)


@pytest.mark.parametrize("family", ["prd", "entropy"])
def test_a_rate_for_each_draw(family):
    stream = Stream(f"{family}:10%", seed=5)
    assert sum(draws(stream, 4000, rate="62.5%")) == pytest.approx(2500, abs=80)
    assert draws(stream, 3, rate=0) + draws(stream, 3, rate=1) == [False] * 3 + [True] * 3


@pytest.mark.parametrize(("family", "rounded"), [("prd", "33.3%"), ("entropy", "33.33%")])
def test_a_rate_that_a_game_worked_out_is_rounded(family, rounded):
    first, second = (Stream(f"{family}:10%", seed=5) for _ in range(2))
    assert draws(first, 500, rate=1 / 3) == draws(second, 500, rate=rounded)
    assert first.save() == second.save()


def test_prd_survives_a_jump_from_a_tiny_rate_to_a_large_one():
    stream = Stream("prd:0.1%", seed=1)
    assert not any(draws(stream, 50))
    assert stream.draw(rate="90%")


def test_a_bag_without_repeats_never_repeats():
    pieces = draws(Stream("bag:a,b,c,repeats=no", seed=2), 900)
    assert all(first != second for first, second in pairwise(pieces))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_moves_on_its_own(duplicate):
    stream = Stream("deck:hits=10,misses=10", seed=1)
    draws(stream, 5)
    twin = duplicate(stream)
    assert draws(stream, 30) == draws(twin, 30)
    assert repr(twin) == "<Stream of deck:hits=10,misses=10 after 35 draws>"


@pytest.mark.parametrize(
    ("act", "said"),
    [
        (lambda: Stream(AWKWARD, seed=1.5), "A seed must be a whole number"),
        (lambda: Stream(AWKWARD, seed=2**64), "fits in 64 bits"),
        (lambda: Stream(AWKWARD, player="ann"), "Text can go in the stream's name"),
        (lambda: Stream(AWKWARD, name=3), "name must be text"),
        (lambda: Stream(AWKWARD, name="\ud800"), "name must be text"),
        (lambda: Stream("bag:a,b").draw(rate=0.3), "no arguments, or change to dice, prd"),
        (lambda: Stream("prd:50%").draw(target=3), r"Use draw\(rate=...\), or change to cards"),
        (lambda: Stream("prd:50%").draw(rate=35), "write 35%"),
        (lambda: Stream("cards:6,hit=4").draw(target=2.5), "target must be a whole number"),
        (lambda: Stream("dice:50%").deal(), "no numbered cards"),
    ],
)
def test_refusals(act, said):
    with pytest.raises(OddsmithError, match=said):
        act()


def test_a_refused_draw_changes_nothing():
    stream = Stream("prd:50%", seed=1)
    before = stream.save()
    with pytest.raises(OddsmithError):
        stream.draw(rate=2)
    assert stream.save() == before


def test_a_stream_needs_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); from oddsmith import Stream\n"
        "for spec in sys.argv[1:]: Stream.load(Stream(spec).save()).draw()\n"
        "new = {name.partition('.')[0] for name in set(sys.modules) - before}\n"
        "print(*new - sys.stdlib_module_names)"
    )
    specs = [randomizer.name for randomizer in EVERY if ":" in randomizer.name]
    assert subprocess.check_output([sys.executable, "-c", script, *specs]).split() == [b"oddsmith"]


def test_threads_can_share_a_stream():
    shared, before = Stream("deck:hits=5,misses=5", seed=1), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            hits = sum(pool.map(lambda _: sum(draws(shared, 500)), range(4)))
    finally:
        sys.setswitchinterval(before)
    assert (hits, shared.draws) == (1000, 2000)
