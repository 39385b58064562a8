"""The solvers: a large game once it is explored, with policies, and with three players."""

from collections.abc import Iterator

from benchmarks.harness import ODDSMITH, ROOT, Measure, best_time, run_process
from oddsmith import choose, d, roll, solve, state
from oddsmith.engine.solve import solve_board
from oddsmith.games.explore.graph import explore_game
from oddsmith.rules.loading import load
from oddsmith.rules.states import first_call

AGAINST_HOLD = f"{ROOT / 'benchmarks' / 'pig_against_hold_at_20.py'}:my_turn"
PIG = f"{ROOT / 'examples' / 'rules.py'}:pig"


@state
def pig_for_three(scores=(0, 0, 0), who=0, pot=0):
    if scores[who] + pot >= 18:
        return who
    if pot and choose(["roll", "hold"], by=who) == "hold":
        banked = (*scores[:who], scores[who] + pot, *scores[who + 1 :])
        return pig_for_three(banked, (who + 1) % 3, 0)
    face = roll(d(6))
    if face == 1:
        return pig_for_three(scores, (who + 1) % 3, 0)
    return pig_for_three(scores, who, pot + face)


def measures() -> Iterator[Measure]:
    yield _beside_exploring()
    yield _with_a_policy()
    yield _three_players()


def _beside_exploring() -> Measure:
    start = first_call(load(AGAINST_HOLD), {})
    board = explore_game(start).board
    solve_board(board)  # compiles, as any first large game does
    exploring = best_time(lambda: explore_game(start).board)
    solving = best_time(lambda: solve_board(board))
    name = "Pig against hold-at-20: solving with a proof, times exploring"
    detail = f"{solving:.2f} s against {exploring:.2f} s"
    return Measure(name, solving / exploring, at_most=1, detail=detail)


def _with_a_policy() -> Measure:
    plain = run_process(ODDSMITH, "solve", PIG).seconds
    tried = run_process(ODDSMITH, "solve", PIG, "--policy", "random").seconds
    name = "Pig to 100 with a policy and its best reply, times best play alone"
    return Measure(name, tried / plain, at_most=3, detail=f"{tried:.1f} s against {plain:.1f} s")


def _three_players() -> Measure:
    found = solve(pig_for_three)
    if found.regret or abs(sum(found.figures.values()) - 1) > 1e-9:
        raise AssertionError(f"No equilibrium was found: {found.figures}.")
    exploring = best_time(lambda: explore_game(first_call(pig_for_three, {})).board)
    whole = best_time(lambda: solve(pig_for_three))
    detail = f"{found.states:,} states, {whole:.1f} s against {exploring:.1f} s"
    name = "Pig to 18 for three, with regret and ties, times exploring alone"
    return Measure(name, whole / exploring, detail=detail)
