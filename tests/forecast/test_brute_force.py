"""Small cases of every family against a list of all that can happen."""

from fractions import Fraction
from functools import cache

import pytest

from oddsmith import chance, d, randomizer, streaks
from oddsmith.forecast.chain import runs, work
from tests.forecast import brute

DRAWS = 9


@randomizer(start=0)
def aim_assist(misses):
    hit = chance(f"{min(95, 50 + 15 * misses)}%")
    return hit, 0 if hit else min(misses + 1, 3)


@randomizer(start=d(3))
def born_lucky(luck):
    return chance(Fraction(luck - 1, 3)), luck


def hazard(chance_after):
    return brute.by_hazard(chance_after, DRAWS)


def mixture(*laws):
    return {key: sum(law[key] for law in laws) / len(laws) for law in laws for key in law}


LAWS = {
    "dice:30%": lambda: hazard(lambda _: Fraction(3, 10)),
    "dice:0%": lambda: hazard(lambda _: 0),
    "dice:100%": lambda: hazard(lambda _: 1),
    "deck:hits=2,misses=3": lambda: brute.by_shuffles(["HHMMM"], DRAWS),
    "deck:hits=2,misses=2,top=1": lambda: brute.by_shuffles(["HMM"], DRAWS, top="H"),
    "cards:4,hit=3,top=1": lambda: brute.by_shuffles(["234"], DRAWS, top="1", hits="34"),
    "split:hits=3,misses=3,parts=2": lambda: brute.by_shuffles(["HMM", "HHM"], DRAWS),
    "bag:H,A,B": lambda: brute.by_shuffles(["HAB"], DRAWS),
    "bag:H,A=2,B,repeats=no": lambda: brute.by_shuffles(["HAAB"], DRAWS, repeats=False),
    "prd:25%": lambda: hazard(brute.prd_hazard(0.25)),
    "pity:10%,soft=3,step=25%,hard=5": lambda: hazard(
        lambda m: 1 if m >= 4 else Fraction(1, 10) + Fraction(max(0, m - 1), 4)
    ),
    "breaker:50%,longest=3": lambda: hazard(lambda m: 1 if m >= 3 else Fraction(1, 2)),
    "entropy:30%": lambda: brute.by_counter(30, DRAWS),
    "entropy:12.5%": lambda: brute.by_counter(Fraction(25, 2), DRAWS),
    "capped:30%,longest=4": lambda: hazard(brute.capped_hazard(0.3, 4)),
    aim_assist: lambda: hazard(lambda m: Fraction(min(95, 50 + 15 * m), 100)),
    born_lucky: lambda: mixture(*(hazard(lambda _, n=n: Fraction(n, 3)) for n in range(3))),
}


@cache
def law_of(spec):
    return LAWS[spec]()


@pytest.fixture(params=["fractions", "floats"])
def agrees(request, monkeypatch):
    """Each test runs twice, the second time with no allowance for fractions."""
    if request.param == "floats":
        monkeypatch.setattr(work, "_FRACTIONS_UNASKED", 0)

    def check(got, wanted):
        if isinstance(got, Fraction) and isinstance(wanted, Fraction | int):
            return got == wanted
        return got == pytest.approx(float(wanted), rel=runs.ERROR, abs=1e-13)

    return check


def forecast(spec, **options):
    return streaks(spec, draws=DRAWS, hit="H" if "bag" in str(spec) else None, **options)[0]


@pytest.mark.parametrize("spec", LAWS, ids=str)
@pytest.mark.parametrize("run", [1, 3])
def test_runs_of_misses_and_of_hits(spec, run, agrees):
    found = forecast(spec, run=run)
    for side, of in [(found, "M"), (found.lucky, "H")]:

        def count(sequence, of=of):
            return sum(length >= run for length in brute.run_lengths(sequence, of))

        assert agrees(side.expected_runs, brute.average(law_of(spec), count))
        assert agrees(side.p_run, brute.average(law_of(spec), lambda s: count(s) > 0))


@pytest.mark.parametrize("spec", LAWS, ids=str)
def test_the_longest_run_and_the_tries_for_two_hits(spec, agrees):
    found, law = forecast(spec, run=2, hits=2), law_of(spec)
    longest = {sequence: max(brute.run_lengths(sequence), default=0) for sequence in law}
    second_hit = {sequence: sequence.replace("H", "-", 1).find("H") + 1 for sequence in law}
    for count in range(DRAWS + 1):
        wanted = sum(p for sequence, p in law.items() if longest[sequence] == count)
        assert agrees(found.longest_run.distribution.get(count, Fraction(0)), wanted)
        wanted = sum(p for sequence, p in law.items() if second_hit[sequence] == count > 0)
        assert agrees(found.tries.distribution.get(count, Fraction(0)), wanted)
    most = max(longest.values())
    assert most == DRAWS if found.longest is None else most == min(DRAWS, found.longest)


def test_small_cases_are_fractions_unasked():
    found = forecast("deck:hits=2,misses=3", run=3)
    figures = [found.rate, found.p_run, found.predictability, found.wait.mean, found.tries.mean]
    assert {type(figure) for figure in figures} == {Fraction}
    assert found.error == 0


def test_the_wait_between_hits_crosses_a_reshuffle(agrees):
    # The wait that follows each hit of one deck is over by the end of the next.
    law = brute.by_shuffles(["HHMMM"], 10)
    wait = forecast("deck:hits=2,misses=3", run=2).wait
    assert list(wait.distribution) == list(range(1, 8))
    for tries, p in wait.distribution.items():
        gap = "H" + "M" * (tries - 1) + "H"
        per_deck = brute.average(law, lambda s, g=gap: sum(s.startswith(g, i) for i in range(5)))
        assert agrees(p, per_deck / 2)


def test_players_who_never_hit_have_no_average_wait_for_one(agrees):
    found = forecast(born_lucky, run=2)
    assert agrees(found.rate, Fraction(1, 3))
    assert agrees(found.predictability, Fraction(7, 9))
    assert agrees(found.wait.mean, 2)
    tries = found.tries
    assert (tries.mean, tries.percentiles[90], tries.percentiles[50]) == (None, None, 3)
