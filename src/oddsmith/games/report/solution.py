"""A solved game in words."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice

from oddsmith.engine.model import END
from oddsmith.games.policy import Decision, Decisions, matching_states
from oddsmith.games.report import tables
from oddsmith.games.report.maps import policy_map
from oddsmith.games.solution import Solution
from oddsmith.report.figures import exact_text, figure, percent
from oddsmith.report.model import Block, Bullets, Record, Report, Text
from oddsmith.report.words import capital, count_of
from oddsmith.rules.forks import option_text

_DECISIONS_IN_JSON = 2000
_LONGEST_ADVICE = 90  # characters that still fit in the headline
_UNLISTED = (
    "The distribution is not shown: it has too many different results to list. To try harder,"
    " raise --limit solver_steps=N, or sample it with --simulate N."
)
_DISCOUNTED = (
    "There is no distribution to list: play can go on for ever, with later gains counting for less."
)


def report(solution: Solution) -> Report:
    return Report(
        _headline(solution),
        list(_blocks(solution)),
        _method(solution),
        lambda: [_record(solution)],
        lambda: ({"name": solution.name, **row} for row in _rows(solution)),
    )


def _goes_round(solution: Solution) -> bool:
    """Whether shares of time are the answer: they were asked for, or the game can never end."""
    has_no_end = not solution.policy and (solution._values.graph.board.target != END).all()
    is_bare = all(payoff[:2] in ((1, 0), (0, 0)) for payoff in solution._values.graph.payoffs)
    return solution._view.long_run or bool(has_no_end and is_bare)


def _headline(solution: Solution) -> str:
    if _goes_round(solution):
        return _long_run_headline(solution)
    name, value, die = solution.name, solution.value, solution.distribution
    if value is None:
        if die is None:
            return f"{name} has no result that can be listed."
        likeliest = max(die.weights, key=die.weights.__getitem__)
        chance = percent(Fraction(die.weights[likeliest], die.total))
        return f"The likeliest result of {name} is {option_text(likeliest)}, at {chance}."
    if die is not None and all(type(outcome) is bool for outcome in die.weights):
        said = f"{name} comes out true {percent(value, 2)} of the time{_fraction(value)}"
    else:
        amount = figure(value, tables.places_for([value]))
        said = f"{name} is worth {amount}{_fraction(value)} on average"
    if not solution.policy:
        return f"{said}."
    aim = "played to make that least" if solution._values.graph.minimize else "with best play"
    return f"{said}, {aim}{f': {solution.policy}' if _is_brief(solution) else ''}."


def _is_brief(solution: Solution) -> bool:
    return len(solution.policy.words) == 1 and len(str(solution.policy)) <= _LONGEST_ADVICE


def _fraction(value: Fraction | float) -> str:
    is_short = isinstance(value, Fraction) and 1 < value.denominator < 10**5 and abs(value) < 10**6
    return f" ({exact_text(Fraction(value))})" if is_short else ""


def _long_run_headline(solution: Solution) -> str:
    run, graph = solution._long_run, solution._values.graph
    busiest = max(run.shares, key=run.shares.__getitem__)
    over = f"Over many games of {solution.name}" if run.ends else "In the long run"
    gain = f", and each step is worth {figure(run.per_step, 4)} on average" if run.per_step else ""
    if min(run.shares.values()) >= run.shares[busiest] * (1 - 1e-12) and len(run.shares) > 1:
        return f"{over}, each of {len(run.shares):,} states gets an equal share of the time{gain}."
    share = percent(run.shares[busiest], 2)
    return f"{over}, the busiest state is {graph.call(busiest)}, with {share} of the time{gain}."


def _blocks(solution: Solution) -> Iterator[Block]:
    policy, view, goes_round = solution.policy, solution._view, _goes_round(solution)
    if policy.words and (goes_round or not _is_brief(solution)):
        yield Bullets([f"{capital(words)}." for words in policy.words], "Best play")
    if view.at and solution.value is not None:
        yield tables.state_table(solution, matching_states(solution._values, view.at))
    if policy:
        yield from tables.decision_tables(_lines(solution))
        yield from policy_map(policy, view.at)
    if goes_round:
        yield from _long_run_blocks(solution)
    else:
        yield from _distribution_blocks(solution)
    if view.explain:
        from oddsmith.games.report.working import working

        yield from working(solution._values)


def _long_run_blocks(solution: Solution) -> Iterator[Block]:
    if (endless := sum(solution._long_run.shares.values())) < 1 - 1e-9:
        ends = percent(1 - endless)
        yield Text(f"The game ends {ends} of the time; the shares add up to the rest.", "warning")
    yield from tables.share_blocks(solution)


def _distribution_blocks(solution: Solution) -> Iterator[Block]:
    if len(solution._values.restless):
        yield Text(_DISCOUNTED, "quiet")
        return
    if solution._values.closed.any():
        worth = "has no result" if solution.value is None else "is worth 0 from there on"
        yield Text(
            f"Play can go on for ever with nothing gained or lost, which {worth}.", "warning"
        )
    if solution._distribution:
        yield from solution._distribution.blocks(solution.name)
    else:
        yield Text(_UNLISTED, "warning")


def _lines(solution: Solution) -> list[Decisions]:
    """The decisions asked about, line by line."""
    if not solution._view.at:
        return solution.policy._lines
    states = matching_states(solution._values, solution._view.at)
    return [line for whole in solution.policy._lines if (line := whole.within(states))]


def _decisions(solution: Solution) -> tuple[Iterable[Decision], int]:
    """Those asked about, and how many they are."""
    if solution._view.at:
        found = solution.policy.at(**solution._view.at)
        return found, len(found)
    return solution.policy, len(solution.policy)


def _method(solution: Solution) -> str:
    values, graph = solution._values, solution._values.graph
    if len(graph) == 1:
        size = f"{count_of(graph.shape(0).count(None), 'path')} through the rule"
    else:
        size = count_of(len(graph), "state")
    if _goes_round(solution):
        is_exact = not isinstance(solution._long_run.per_step, float)
        how = "Exact: fractions" if is_exact else "Floating point, with no proven bound,"
        return f"{how} from the balance of arrivals and departures over {size}."
    if values.in_fractions:
        said = f"{'Exact: solved' if values.exact else 'Solved'} in fractions over {size}."
    else:
        said = (
            f"Solved in floating point over {size}; the value is proved to be within"
            f" {figure(1.01 * solution.error)} of the truth."
        )
    if solution.tail:
        said += f" Endless rolls are cut short, leaving out a chance of {figure(solution.tail)}."
    if (listed := solution._distribution) and not listed.exact and not graph.unbounded:
        said += " The distribution is in floating point"
        said += (
            f", and leaves out a chance of {figure(listed.die.tail)}." if listed.die.tail else "."
        )
    return said


def _record(solution: Solution) -> Record:
    decisions, total = _decisions(solution)
    listed = None if _goes_round(solution) else solution._distribution
    record = {
        "name": solution.name,
        "value": solution.value,
        "error": solution.error,
        "tail": solution.tail,
        "states": len(solution._values.graph),
        "policy_words": solution.policy.words,
        "policy": list(map(tables.decision_record, islice(decisions, _DECISIONS_IN_JSON))),
        "policy_complete": total <= _DECISIONS_IN_JSON,
        "distribution": listed and listed.records(),
        "distribution_tail": listed and float(listed.die.tail),
    }
    if solution._view.at:
        record["at"] = list(_state_rows(solution))
    if _goes_round(solution):
        record |= {"shares": list(_share_rows(solution)), "per_step": solution._long_run.per_step}
    return record


def _rows(solution: Solution) -> Iterable[Record]:
    if _goes_round(solution):
        return _share_rows(solution)
    decisions, total = _decisions(solution)
    if total:
        return tables.decision_rows(decisions, total)
    if solution._view.at:
        return _state_rows(solution)
    if solution._distribution:
        return solution._distribution.records()
    return [{"value": solution.value, "error": solution.error}]


def _state_rows(solution: Solution) -> Iterator[Record]:
    values, graph = solution._values, solution._values.graph
    for state in matching_states(values, solution._view.at):
        call, value = graph.call(state), values.of(graph.roots[state])
        row = {"rule": call.name, "value": None if solution.value is None else value}
        yield tables.with_state(call.arguments, row)


def _share_rows(solution: Solution) -> Iterator[Record]:
    for state, share in solution._long_run.shares.items():
        call = solution._values.graph.call(state)
        yield tables.with_state(call.arguments, {"rule": call.name, "share": share})
