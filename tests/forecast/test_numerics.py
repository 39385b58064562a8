"""The float methods against ball arithmetic, on long horizons and awkward chains."""

import random
from fractions import Fraction

import pytest
from flint import arb, arb_mat, ctx

from oddsmith import allow, streaks
from oddsmith.forecast.chain import walks
from oddsmith.forecast.chain.explore import chain_of
from oddsmith.forecast.chain.long_run import long_run
from oddsmith.forecast.chain.markov import HitChain
from oddsmith.forecast.chain.runs import ERROR, Runs
from oddsmith.forecast.chain.work import required
from oddsmith.randomizers.forms import machine_of
from oddsmith.randomizers.spec import parse


def precisely(chain, run, draws, counting):
    """One 300-bit matrix power over (state, misses), with a last place that keeps the score."""
    places = [(state, 0) for state in chain.start]
    entries = {}
    for state, misses in places:
        for chance, hit, to in chain.moves[state]:
            scores = not hit and misses + 1 == run
            targets = ["score"] * scores
            if counting or not scores:
                targets.append((to, 0 if hit else min(run, misses + 1)))
                places += [targets[-1]] * (targets[-1] not in places)
            for target in targets:
                key = (state, misses), target
                entries[key] = entries.get(key, 0) + chance
    every = [*places, "score"]
    entries["score", "score"] = Fraction(1)
    with ctx.workprec(300):
        step = arb_mat([[ball(entries.get((a, b), 0)) for b in every] for a in every])
        leaps, rest = divmod(draws, 2**31)  # flint's exponents are machine words
        power = step**rest * (step**2**31) ** leaps if leaps else step**rest
        starts = enumerate(chain.start.values())
        return float(sum(ball(chance) * power[i, len(places)] for i, chance in starts))


def ball(chance):
    return arb(chance.numerator) / chance.denominator


def check(chain, run, draws):
    runs = Runs(chain, draws)
    for method, counting in [(runs.chance, False), (runs.expected, True)]:
        got = required(lambda work, method=method: method(run, work), "")
        assert got == pytest.approx(precisely(chain, run, draws, counting), rel=ERROR / 10, abs=0)


def random_chain(seed):
    """Few moves from each state, so cycles, dead ends and several closed classes are common."""
    luck = random.Random(seed)
    size = luck.randint(1, 6)
    moves = []
    for _ in range(size):
        ways = {(luck.random() < 0.6, luck.randrange(size)) for _ in range(luck.randint(1, 3))}
        weights = {way: luck.choice([1, 2, 50, 10**5]) for way in sorted(ways)}
        moves.append([(Fraction(n, sum(weights.values())), *way) for way, n in weights.items()])
    return HitChain(dict.fromkeys(range(size), Fraction(1, size)), moves)


@pytest.fixture(params=["squaring", "settling"])
def either_method(request, monkeypatch):
    if request.param == "settling":
        monkeypatch.setattr(walks.Walk, "_patience", lambda *_: 400)


@pytest.mark.usefixtures("either_method")
@pytest.mark.parametrize("draws", [1_003, 10**9 + 1, 10**18])
@pytest.mark.parametrize(
    ("spec", "run"),
    [
        ("dice:50%", 30),
        ("dice:99.9%", 12),
        ("prd:15%", 28),
        ("pity:2%,soft=10,step=9%,hard=22", 20),
        ("breaker:0.001%,longest=12", 12),
        ("deck:hits=2,misses=3", 6),
        ("deck:hits=30,misses=0", 1),
        ("split:hits=5,misses=3,parts=2", 3),
    ],
)
def test_long_horizons_do_not_drift(spec, run, draws):
    check(chain_of(machine_of(parse(spec)), spec), run, draws)


@pytest.mark.usefixtures("either_method")
@pytest.mark.parametrize("seed", range(40))
def test_any_small_chain(seed):
    check(random_chain(seed), run=1 + seed % 4, draws=[150, 10**6 + 3, 10**12][seed % 3])


@pytest.mark.parametrize("seed", range(40))
def test_the_true_rate_is_the_average_over_a_very_long_time(seed):
    chain = random_chain(seed)
    draws = 10**27
    # With every miss followed by a made-up hit, each miss is a run of one.
    size = len(chain)
    moves = [[(p, hit, to + size) for p, hit, to in row] for row in chain.mirrored().moves]
    padded = HitChain(chain.start, [*moves, *([(Fraction(1), True, s)] for s in range(size))])
    rate = precisely(padded, 1, 2 * draws, counting=True) / draws
    assert long_run(chain).rate == pytest.approx(rate, rel=1e-10, abs=1e-12)
    inexact = HitChain(chain.start, chain.moves, exact=False)
    assert long_run(inexact).rate == pytest.approx(rate, rel=1e-10, abs=1e-12)


def test_a_machine_too_tangled_to_reduce_is_followed_until_it_settles():
    # Its state is its last 11 draws, but only the newest matters: 1/4 after a hit, else 1/2.
    def row(recent):
        chance = Fraction(1, 4 if recent % 2 else 2)
        return [(chance, True, (2 * recent + 1) % 2048), (1 - chance, False, 2 * recent % 2048)]

    with allow(forecast_work=10**9):
        found = long_run(HitChain({0: Fraction(1)}, [row(recent) for recent in range(2048)]))
    assert (found.rate, found.predictability) == pytest.approx((0.4, 0.6), rel=1e-12)


def test_a_tiny_chance_keeps_its_digits():
    found = streaks("dice:50%", run=900, draws=10**6)
    assert found.p_run == pytest.approx((1 + (10**6 - 900) / 2) / 2**900, rel=1e-12, abs=0)


def test_a_run_of_thousands_matches_the_closed_form():
    found = streaks("dice:0.1%", run=12_000, draws=10**7)
    wanted = 0.999**12_000 * (1 + (10**7 - 12_000) / 1000)
    assert found.expected_runs == pytest.approx(wanted, rel=ERROR)
    assert found.p_run == pytest.approx(1 - 2.718281828**-wanted, rel=1e-3)


def test_a_ladder_too_long_to_list_keeps_its_true_length():
    found = streaks("breaker:50%,longest=100000000", run=10)
    assert found.longest == 10**8
    assert found.p_run == pytest.approx(streaks("dice:50%", run=10).p_run, rel=1e-12)


def test_exact_counts_skip_whole_cycles():
    specs = "dice:50%", "deck:hits=10,misses=10,top=1"
    with allow(forecast_work=10**9):
        found = streaks(*specs, run=10, draws=720_000, exact=True)
    assert found[0].expected_runs == Fraction(89_999, 256)
    assert found[1].expected_runs == Fraction(36_000 * 10, 92_378)
    assert isinstance(found[0].p_run, float)
