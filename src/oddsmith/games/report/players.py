"""The report of a game with several figures, or with players who are each out for themselves."""

from collections.abc import Iterable, Iterator
from itertools import islice

from oddsmith.advice import Option
from oddsmith.games.figure_solution import FigureSolution
from oddsmith.games.policy import Decision, matching_states
from oddsmith.games.report import tables
from oddsmith.games.report.play.advice import advice_blocks, decision_blocks, simple_records
from oddsmith.games.report.players_common import (
    FigureRow,
    by_text,
    clauses,
    figure_blocks,
    flat_figures,
    shown,
)
from oddsmith.games.report.players_working import working
from oddsmith.games.scoring import figure_text
from oddsmith.games.solution import DECISIONS_IN_JSON
from oddsmith.report.figures import Figure, Percent, figure
from oddsmith.report.model import Block, Cell, Record, Report, Table, Text
from oddsmith.report.words import capital, count_of
from oddsmith.rules.players import is_number

_BRIEF_STATES = 6


def report(solution: FigureSolution) -> Report:
    rows = _figure_rows(solution)
    return Report(
        _headline(solution, rows),
        list(_blocks(solution, rows)),
        _method(solution),
        lambda: [_record(solution)],
        lambda: _csv_rows(solution, rows),
        solution.notes,
    )


def _figure_rows(solution: FigureSolution) -> list[FigureRow]:
    best, rows = solution.best_figures, []
    has_seats = bool(solution.players) or {0, 1} <= solution.figures.keys()
    for name, listing in solution.listings.items():
        listed = listing.listed
        is_chance = listing.values.is_chance or bool(listed and listed.is_yes_or_no)
        is_player = name in solution.players or (has_seats and is_number(name))
        beside = {"With best play": best.get(name, 0)} if best else {}
        average = solution.figures[name]
        rows.append(
            FigureRow(name, average, is_chance, is_player, listed, listing.percentiles, beside)
        )
    return sorted(rows, key=lambda row: row.name != solution.goal or row.is_player)


def _headline(solution: FigureSolution, rows: list[FigureRow]) -> str:
    how, least = "", solution.values.graph.minimize
    if solution.policy_name:
        how = f" with {solution.policy_name}"
    elif solution.joint.regrets and solution.players:
        how = f", with each playing for {'the least' if least else 'themselves'}"
    elif solution.joint.regrets and solution.goal is not None:
        how = f", played for the {'least' if least else 'most'} {figure_text(solution.goal)}"
    said = f"In {solution.name}{how}, {clauses(rows)}"
    if solution.loss is not None and solution.goal not in solution.players:
        is_chance = next(row.is_chance for row in rows if row.name == solution.goal)
        gap = f"{shown(solution.loss, is_chance, 4)} worse than" if solution.loss else "as good as"
        said += f"; for {figure_text(solution.goal)}, that is {gap} best play"
    return f"{said}."


def _blocks(solution: FigureSolution, rows: list[FigureRow]) -> Iterator[Block]:
    policy, view = solution.policy, solution.view
    yield from figure_blocks(rows, view.percentiles)
    if unlisted := [row.label for row in rows if not row.listed and not row.percentiles]:
        yield Text(
            f"There are too many different results of {', '.join(unlisted)} to list. For estimates,"
            f" ask for a percentile, as in {Option('percentile', 90)}.",
            "quiet",
        )
    if solution.values.closed.any():
        yield Text("Play can go on for ever, which adds nothing to any figure.", "warning")
    if policy:
        yield from advice_blocks(policy)
    if view.at:
        yield _state_table(solution, rows)
    if policy:
        yield from decision_blocks(policy, view.at, has_room=view.explain)
    if view.explain:
        yield from working(solution)


def _state_table(solution: FigureSolution, rows: list[FigureRow]) -> Table:
    graph, body = solution.values.graph, []
    states = matching_states(solution.values, solution.view.at)
    for state in states[: 10 * _BRIEF_STATES]:
        amounts = (solution.listings[row.name].values.of(graph.roots[state]) for row in rows)
        cells: list[Cell] = [
            Percent(amount) if row.is_chance else Figure(amount, 4)
            for row, amount in zip(rows, amounts, strict=True)
        ]
        body.append([str(graph.call(state)), *cells])
    more = f"{count_of(len(states), 'state')} match." if len(states) > len(body) else ""
    headers = ["State", *(capital(row.label) for row in rows)]
    return Table("The figures still to come from each state", headers, body, more, _BRIEF_STATES)


def _method(solution: FigureSolution) -> str:
    size = count_of(solution.states, "state")
    if all(listing.values.in_fractions for listing in solution.listings.values()):
        said = f"{'Exact: solved' if solution.values.exact else 'Solved'} in fractions over {size}."
    else:
        said = (
            f"Solved in floating point over {size}; each average is proved to be within"
            f" {figure(1.01 * solution.error)} for this play."
        )
    if solution.tail:
        said += f" Endless rolls are cut short, leaving out a chance of {figure(solution.tail)}."
    tails = (x.listed.die.tail for x in solution.listings.values() if x.listed)
    if (tail := max(tails, default=0)) and not solution.tail:
        said += f" The distributions leave out a chance of {figure(tail)}."
    if solution.joint.regrets and not solution.regret:
        free = " who chooses freely" if solution.policy_name else ""
        said += f" A separate check found that no player{free} could gain by playing otherwise."
    return said


def _decisions(solution: FigureSolution) -> Iterable[Decision]:
    if solution.policy and solution.view.at:
        return solution.policy.at(**solution.view.at)
    return solution.policy or ()


def _record(solution: FigureSolution) -> Record:
    listed = {name: x.listed and x.listed.records() for name, x in solution.listings.items()}
    plain = ("name", "value", "error", "tail", "states", "regret", "percentiles")
    record = {key: getattr(solution, key) for key in plain} | {
        "goal": None if solution.goal is None else figure_text(solution.goal),
        "figures": by_text(solution.figures),
        "players": [*map(tables.datum, solution.players)],
        "ties": by_text(solution.ties),
        "kingmakers": [*map(tables.datum, solution.kingmakers)],
        "figure_percentiles": by_text(solution.figure_percentiles),
        "distribution": listed.get(solution.goal),
        "distribution_tail": solution.distribution_tail,
        "distributions": by_text(listed),
    }
    if solution.policy_name:
        record |= {key: getattr(solution, key) for key in ("policy_name", "best", "loss")}
        return record | {"best_figures": solution.best_figures and by_text(solution.best_figures)}
    record |= {
        "policy_words": solution.policy_words,
        "simple_play": simple_records(solution.policy) if solution.policy else [],
        "policy": [*map(tables.decision_record, islice(_decisions(solution), DECISIONS_IN_JSON))],
        "policy_complete": solution.policy_complete,
    }
    if solution.view.at:
        record["at"] = [
            {
                key: by_text(x) if key == "figures" else x if x is None else tables.datum(x)
                for key, x in row.items()
            }
            for row in solution.at
        ]
    return record


def _csv_rows(solution: FigureSolution, rows: list[FigureRow]) -> Iterator[Record]:
    """The decisions if some states were asked about, and otherwise a row for each figure."""
    if solution.view.at and (found := list(_decisions(solution))):
        yield from ({"name": solution.name, **x} for x in tables.decision_rows(found, len(found)))
        return
    for row in rows:
        ties = solution.ties.get(row.name, {"low": None, "high": None})
        yield {
            "name": solution.name,
            "figure": figure_text(row.name),
            "average": row.average,
            "error": solution.error,
            **({"best": solution.best_figures.get(row.name, 0)} if solution.best_figures else {}),
            **flat_figures("ties", ties),
            **flat_figures("percentiles", row.percentiles),
        }
