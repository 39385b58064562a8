"""The tables of a solved game, for the screen, and its records, for JSON and CSV."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from oddsmith.advice import Option
from oddsmith.games.explore.endings import is_amount
from oddsmith.games.strategy.clues import known_at, value_text
from oddsmith.games.strategy.decisions import Decision, Decisions
from oddsmith.report.figures import Figure, Percent, figure, percent
from oddsmith.report.model import Block, Cell, Record, Table
from oddsmith.report.progress import progress
from oddsmith.report.words import listing
from oddsmith.rules.forks import ME, option_text, player_text
from oddsmith.rules.states import unsigned

SHOWN = 24  # rows on screen
_BRIEF_ROWS, _WIDEST_CELL = 10, 48
_OPTION_COLUMNS, _OPTIONS_NAMED = 6, 3
_LOOKED_AT = 5000  # decisions, to see whether each option can have a column
_PUTS_OFF = (
    "An option's worth assumes best play afterwards, so one that only puts things off can look as"
    " good as the best."
)


def places_for(worths: Iterable[Fraction | float]) -> int:
    """Chances of winning need more decimals than scores do."""
    return 4 if all(unsigned(worth) <= 1 for worth in worths) else 2


def worth_cell(worth: Fraction | float, is_chance: bool, places: int) -> Cell:
    return Percent(worth, 2) if is_chance else Figure(worth, places)


def decision_tables(lines: Sequence[Decisions]) -> list[Block]:
    """A table for each line that makes a choice. Of many, it has those that come up most."""
    total, each = sum(map(len, lines)), max(4, SHOWN // max(1, len(lines)))
    shown = [line if total <= 2 * SHOWN else line.commonest(each) for line in lines[:SHOWN]]
    more = ""
    if (count := sum(map(len, shown))) < total:
        more = f"The commonest {count:,} of {total:,} decisions. {Option('csv', True)} has them all"
        has_states = next(iter(shown[0])).state
        more += f", and {Option('at', {'NAME': 'VALUE'})} looks up a state." if has_states else "."
    return [_decision_table(line, len(lines), more * (line is shown[-1])) for line in shown]


def _puts_off(decision: Decision) -> bool:
    return len(decision.good) == 1 and decision.margin == 0


def _decision_table(line: Decisions, tables: int, more: str) -> Table:
    decisions, by = list(line), line.fork.by
    known = [{name: _cut(value_text(x)) for name, x in known_at(d).items()} for d in decisions]
    names = list(dict.fromkeys(name for row in known for name in row))
    varying = [name for name in names if len({row.get(name) for row in known}) > 1] or names
    same = listing(f"{name} is {known[0][name]}" for name in names if name not in varying)
    places = places_for(worth for decision in decisions for worth in decision.worths)
    is_chance = line.values.seen_by(int(line.nodes[0])).is_chance
    options = _option_columns(decisions, _OPTION_COLUMNS) if _is_one_offer(decisions) else []
    rows: list[list[Cell]] = []
    for decision, row in zip(decisions, known, strict=True):
        worths = {x: worth_cell(worth, is_chance, places) for x, worth in _worths(decision).items()}
        rows.append(
            [
                *([row.get(name) for name in varying] or ["at the start"]),
                *([*map(worths.get, options)] or [_ranked(decision, is_chance, places)]),
                " or ".join(option_text(decision.options[at]) for at in decision.good[:3]),
                worth_cell(decision.margin, is_chance, places),
            ]
        )
    whose = "" if by is ME else f" for {player_text(by)}"
    where = f", at line {line.fork.site.line}" * (tables > 1) + f", when {same}" * bool(same)
    title = f"{'The chance after each option' if is_chance else 'What each option is worth'}{whose}"
    headers = [*(varying or ["When"]), *(options or ["Option: worth"]), "Best", "Better by"]
    caption = f"{_PUTS_OFF * any(map(_puts_off, decisions))} {more}".strip()
    return Table(title + where, headers, rows, caption, max(3, _BRIEF_ROWS // tables))


def _cut(text: str) -> str:
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 3]}..."


def _is_one_offer(decisions: Sequence[Decision]) -> bool:
    """Whether the options are named things, rather than numbers that differ from row to row."""
    first = decisions[0].fork
    return all(d.fork is first or all(isinstance(x, str) for x in d.options) for d in decisions)


def _option_columns(decisions: Iterable[Decision], most: int) -> list[str]:
    texts = dict.fromkeys(option_text(option) for d in decisions for option in d.options)
    return list(texts) if len(texts) <= most else []


def _worths(decision: Decision) -> dict[str, Fraction | float]:
    return dict(zip(map(option_text, decision.options), decision.worths, strict=True))


def _ranked(decision: Decision, is_chance: bool, places: int) -> str:
    best = decision.worths[decision.pick]
    ranked = sorted(_worths(decision).items(), key=lambda pair: unsigned(pair[1] - best))
    named = [
        f"{text}: {percent(worth, 2) if is_chance else figure(worth, places)}"
        for text, worth in ranked[:_OPTIONS_NAMED]
    ]
    rest = len(ranked) - _OPTIONS_NAMED
    return "; ".join(named) + (f"; {rest:,} more" if rest > 0 else "")


def decision_record(decision: Decision) -> Record:
    return {
        "state": {name: datum(value) for name, value in decision.state.items()},
        "after": decision.after,
        "line": decision.fork.site.line,
        "by": datum(decision.by),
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
                "line": decision.fork.site.line,
                "by": datum(decision.by),
                "reached": decision.reached,
                "best": datum(decision.best),
                "worth": decision.worths[decision.pick],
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
    return [datum(item) for item in value] if type(value) in (tuple, list) else option_text(value)
