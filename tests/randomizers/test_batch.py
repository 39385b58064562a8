import sys
from itertools import product

import numpy as np
import pytest

from oddsmith import OddsmithError, Stream
from oddsmith.randomizers.runtime import batch as batches
from oddsmith.randomizers.threefry import is_even_handed
from tests.randomizers.samples import EVERY, hair_trigger, shots, wounds

PLAYERS = [0, 1, 2, 77, -1, 2**40, 2**63 + 5]


def assert_same_as_single_draws(randomizer, players, draws, odds=lambda draw: {}):
    batch = Stream.batch(randomizer, players, seed=9, name="loot")
    streams = [Stream(randomizer, seed=9, player=player, name="loot") for player in players]
    for draw in range(draws):
        each = [
            {key: np.broadcast_to(value, len(players))[at] for key, value in odds(draw).items()}
            for at in range(len(players))
        ]
        singly = [stream.draw(**own) for stream, own in zip(streams, each, strict=True)]
        assert batch.draw(**odds(draw)).tolist() == singly
    assert [stream.save() for stream in batch] == [stream.save() for stream in streams]


@pytest.fixture
def compiling(monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setattr(batches, "COMPILE_AFTER", 0)


@pytest.mark.parametrize("randomizer", EVERY, ids=str)
def test_a_small_batch_matches_single_draws(randomizer):
    assert_same_as_single_draws(randomizer, PLAYERS, 80)


# Compiling is slow, so these few between them use each kind of statement, table and state.
@pytest.mark.parametrize("randomizer", ["bag:1=30,-2=3,300,repeats=no", hair_trigger], ids=str)
def test_a_compiled_batch_matches_single_draws(compiling, randomizer):
    assert_same_as_single_draws(randomizer, range(270), 40)


def test_a_batch_runs_with_numba_switched_off(compiling, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setitem(sys.modules, "oddsmith.randomizers.runtime.kernels", None)
    assert_same_as_single_draws("deck:hits=2,misses=3", PLAYERS, 10)


def test_a_compiled_batch_takes_a_target_for_each_player(compiling):
    def odds(draw):
        return [{}, {"target": draw}, {"target": np.arange(270) % 25}][draw % 3]

    assert_same_as_single_draws("cards:20,hit=11,top=20", range(270), 45, odds)


@pytest.mark.parametrize("family", ["prd", "entropy"])
def test_a_rate_for_each_player(family):
    rates = [0, "12.5%", 0.3, "1/2", 0.3, 1, 0.99]
    assert_same_as_single_draws(f"{family}:25%", PLAYERS, 30, lambda draw: {"rate": rates})


def test_an_array_of_rates_is_rounded_as_single_rates_are():
    rates = np.linspace(0, 1, 401) ** 2
    assert_same_as_single_draws("entropy:25%", range(401), 3, lambda draw: {"rate": rates})


def test_a_player_of_a_20_card_deck_takes_16_bytes():
    batch = Stream.batch("deck:hits=10,misses=10,top=1", 1000, seed=1)
    assert (len(batch), batch.nbytes, batch.draws) == (1000, 16_000, 0)
    assert batch[-1].save() == Stream(batch[0].randomizer, seed=1, player=999).save()


@pytest.mark.parametrize(
    ("act", "said"),
    [
        (lambda: Stream.batch("dice:50%", 0), "number of players"),
        (lambda: Stream.batch("dice:50%", []), "at least one player"),
        (lambda: Stream.batch("dice:50%", [1.5]), "A player must be a whole number"),
        (lambda: Stream.batch("dice:50%", 10**30), "allow.batch_words"),
        (lambda: Stream.batch("dice:50%", 3)[3], "from 0 to 2"),
        (lambda: Stream.batch("prd:50%", 3).draw(rate=[0.1, 0.2]), "one for each of 3 players"),
        (lambda: Stream.batch("prd:50%", 2).draw(rate=np.array([0.5, 35])), "from 0% to 100%"),
    ],
)
def test_refusals(act, said):
    with pytest.raises(OddsmithError, match=said):
        act()


def test_inputs_for_each_player():
    def given(draw):
        return {"range": ["near", "far"][draw % 2], "draws": np.arange(7) % 2 * 2, "end": draw > 4}

    assert_same_as_single_draws(wounds, PLAYERS, 12, given)


def test_a_compiled_batch_takes_inputs(compiling):
    assert_same_as_single_draws(shots, range(270), 8, lambda _: {"shown": np.arange(270) % 21 * 5})


def test_compiled_numbers_are_thrown_away_as_others_are():
    numba = pytest.importorskip("numba")
    from oddsmith.randomizers.runtime import kernels

    below = numba.njit(lambda cells, bound: kernels.below_small(cells, bound))
    for bound, bits in product(
        [1, 3, 16, 20, 32_749], [*range(2**52 - 40, 2**52), 2**52 - 2**32, 7]
    ):
        cells = np.array([bits % 2**32, bits >> 32, 0], np.uint32).view(np.int32)
        assert below(cells, bound) == bits % bound
        assert cells[kernels.AGAIN] == (not is_even_handed(bits, bound))
