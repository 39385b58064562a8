"""The tables of a solved game, for the screen, and its records, for JSON and CSV."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from oddsmith.games.explore.endings import is_amount
from oddsmith.games.policy import Decision, Decisions
from oddsmith.games.report.advice import clues
from oddsmith.games.solution import Solution
from oddsmith.report.figures import Figure, Percent, figure
from oddsmith.report.model import Axis, Bar, Block, Cell, Chart, Record, Series, Table
from oddsmith.report.progress import progress
from oddsmith.report.words import capital, count_of
from oddsmith.rules.forks import RIVAL, option_text
from oddsmith.rules.states import unsigned

SHOWN = 24  # rows on screen
_SHARES_SHOWN, _MOST_BARS = 60, 500
_OPTION_COLUMNS, _OPTIONS_NAMED = 6, 3
_LOOKED_AT = 5000  # decisions, to see whether each option can have a column
_PUTS_OFF = (
    "An option's worth assumes best play afterwards, so one that only puts things off can look as"
    " good as the best."
)


def places_for(worths: Iterable[Fraction | float]) -> int:
    """Chances of winning need more decimals than scores do."""
    return 4 if all(unsigned(worth) <= 1 for worth in worths) else 2


def decision_tables(lines: Sequence[Decisions]) -> list[Block]:
    """A table for each line that makes a choice. Of many, it has the first that can come up."""
    total, each = sum(map(len, lines)), max(4, SHOWN // max(1, len(lines)))
    shown = [
        line.head(total) if total <= 2 * SHOWN else (line.reached() or line).head(each)
        for line in lines[:SHOWN]
    ]
    captions = [_PUTS_OFF * any(map(_puts_off, decisions)) for decisions in shown]
    if (count := sum(map(len, shown))) < total:
        captions[-1] += f" Shown: {count:,} of {total:,} decisions. --csv has them all"
        captions[-1] += ", and --at NAME=VALUE looks up a state." if shown[0][0].state else "."
    return [
        _decision_table(decisions, len(lines) > 1, caption.strip())
        for decisions, caption in zip(shown, captions, strict=True)
    ]


def _puts_off(decision: Decision) -> bool:
    return len(decision._good) == 1 and decision.margin == 0


def _decision_table(decisions: Sequence[Decision], several: bool, caption: str) -> Table:
    known = [{name: option_text(x) for name, x in clues(d).items()} for d in decisions]
    names = list(dict.fromkeys(name for row in known for name in row))
    first = decisions[0]
    places = places_for(worth for decision in decisions for worth in decision.worths)
    options = _option_columns(decisions, _OPTION_COLUMNS) if _is_one_offer(decisions) else []
    rows: list[list[Cell]] = [
        [
            *([row.get(name) for name in names] or ["at the start"]),
            *(_worth_cells(decision, options, places) if options else [_ranked(decision, places)]),
            " or ".join(option_text(decision.options[at]) for at in decision._good[:3]),
            Figure(decision.margin, places),
        ]
        for decision, row in zip(decisions, known, strict=True)
    ]
    whose = "the rival's options are" if first.by is RIVAL else "each option is"
    where = f", at line {first._fork.site.line}" if several else ""
    headers = [*(names or ["When"]), *(options or ["Option: worth"]), "Best", "Better by"]
    return Table(f"What {whose} worth{where}", headers, rows, caption)


def _is_one_offer(decisions: Sequence[Decision]) -> bool:
    """Whether the options are named things, rather than numbers that differ from row to row."""
    first = decisions[0]._fork
    return all(d._fork is first or all(isinstance(x, str) for x in d.options) for d in decisions)


def _option_columns(decisions: Iterable[Decision], most: int) -> list[str]:
    texts = dict.fromkeys(option_text(option) for d in decisions for option in d.options)
    return list(texts) if len(texts) <= most else []


def _worth_cells(decision: Decision, options: Sequence[str], places: int) -> list[Cell]:
    worths = _worths(decision)
    return [Figure(worths[option], places) if option in worths else None for option in options]


def _worths(decision: Decision) -> dict[str, Fraction | float]:
    return dict(zip(map(option_text, decision.options), decision.worths, strict=True))


def _ranked(decision: Decision, places: int) -> str:
    best = decision.worths[decision._pick]
    ranked = sorted(_worths(decision).items(), key=lambda pair: unsigned(pair[1] - best))
    named = [f"{text}: {figure(worth, places)}" for text, worth in ranked[:_OPTIONS_NAMED]]
    rest = len(ranked) - _OPTIONS_NAMED
    return "; ".join(named) + (f"; {rest:,} more" if rest > 0 else "")


def decision_record(decision: Decision) -> Record:
    return {
        "state": {name: datum(value) for name, value in decision.state.items()},
        "after": decision.after,
        "line": decision._fork.site.line,
        "by": decision.by.name,
        "best": datum(decision.best),
        "options": [
            {"option": datum(option), "worth": worth}
            for option, worth in zip(decision.options, decision.worths, strict=True)
        ],
        "reached": decision.reached,
    }


def decision_rows(decisions: Iterable[Decision], total: int) -> Iterator[Record]:
    """A flat row for each decision, with a column for each option if there are few."""
    decisions = iter(decisions)
    early = list(islice(decisions, _LOOKED_AT))
    columns = set(_option_columns(early, 2 * _OPTION_COLUMNS))
    with progress("Decisions listed", total) as reached:
        for done, decision in enumerate(chain(early, decisions)):
            reached(done)
            worths = _worths(decision)
            row: dict[str, object] = {
                "after": decision.after,
                "line": decision._fork.site.line,
                "by": decision.by.name,
                "reached": decision.reached,
                "best": datum(decision.best),
                "worth": decision.worths[decision._pick],
                "margin": decision.margin,
            }
            if worths.keys() <= columns:
                row |= {f"worth of {text}": worth for text, worth in worths.items()}
            else:
                row["worths"] = worths
            yield with_state(decision.state, row)


def with_state(state: Mapping[str, Any], row: Record) -> Record:
    """The arguments as leading columns, renamed if they clash with the row's own."""
    named = {f"state {n}" if n in row or n == "name" else n: datum(x) for n, x in state.items()}
    return named | dict(row)


def datum(value: Any) -> Any:
    """An argument or an option as JSON and CSV have it."""
    if type(value) in (int, str) or is_amount(value):
        return value
    return [datum(item) for item in value] if type(value) is tuple else option_text(value)


def state_table(solution: Solution, states: Sequence[int]) -> Table:
    """The value of some states."""
    values, graph = solution._values, solution._values.graph
    shown = SHOWN // 4 if solution.policy else SHOWN
    worths = [values.of(graph.roots[state]) for state in states[:shown]]
    rows: list[list[Cell]] = [
        [str(graph.call(state)), Figure(worth, places_for(worths))]
        for state, worth in zip(states, worths, strict=False)
    ]
    more = f"Shown: {shown} of {len(states):,} states." if len(states) > shown else ""
    return Table("The value from each state", ["State", "Value"], rows, more)


def share_blocks(solution: Solution) -> list[Block]:
    """The long-run shares by each argument that varies."""
    graph = solution._values.graph
    calls = (graph.call(state) for state in solution._long_run.shares)
    names = dict.fromkeys(name for call in calls for name in call.arguments)
    by_name = {name: shares for name in names if len(shares := solution.shares(name)) > 1}
    if len(graph.rules) > 1 or not by_name:
        by_name["state"] = {str(graph.call(s)): p for s, p in solution._long_run.shares.items()}
    return [block for name, shares in by_name.items() for block in _shares_by(name, shares)]


def _shares_by(name: str, shares: Mapping[Any, Fraction | float]) -> list[Block]:
    title, most = f"Share of the time, by {name}", max(shares.values())
    busiest = sorted(shares, key=shares.__getitem__, reverse=True)
    is_long = len(shares) > _SHARES_SHOWN
    rows: list[list[Cell]] = [
        [option_text(key), Percent(shares[key]), Bar(float(shares[key] / most))]
        for key in (busiest[:SHOWN] if is_long else shares)
    ]
    more = f"The busiest {SHOWN} of {count_of(len(shares), 'value')}. --csv has every state."
    table = Table(title, [name, "Share", ""], rows, more if is_long else "")
    is_whole = all(type(key) is int for key in shares)
    keys = shares if len(shares) <= (_MOST_BARS if is_whole else _SHARES_SHOWN) else busiest[:SHOWN]
    points = [(key if is_whole else option_text(key), shares[key]) for key in keys]
    axes = Axis(capital(name)), Axis("Share of the time", percent=True)
    return [table, Chart(title, *axes, [Series("Share", points)])]
