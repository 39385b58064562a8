"""`audit`: replay a game's log against its design."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.audit.results import Audit
from oddsmith.report.figures import as_chance

if TYPE_CHECKING:
    from oddsmith.forecast.audit.columns import ColumnNames
    from oddsmith.randomizers.spec import Spec
    from oddsmith.sheets.source import Location


def audit(
    log: "Location",
    randomizer: "Spec",
    *,
    hit: str | int | Iterable[str | int] | None = None,
    player: str | Iterable[str] | None = None,
    attempt: str | None = None,
    time: str | None = None,
    result: str | None = None,
    inputs: Mapping[str, str] | Iterable[str] | None = None,
    only: Mapping[str, str] | Iterable[str] | None = None,
    sort: bool = False,
    gaps: bool = False,
    alpha: float | str = 0.05,
    settings: Mapping[str, Any] | None = None,
) -> Audit:
    """Test whether a log, with a row for each draw, could have come from a randomizer.

    `player`, `attempt`, `time`, `result` and `inputs` name columns whose headings are not the usual
    ones, and `hit` the results that count as hits. `only` picks the rows that are draws, as
    `{"event": "attack"}` does. `sort` puts each player's rows in order. `gaps` allows for draws
    that the log lacks. An honest game is said to differ at most `alpha` of the time.
    """
    from oddsmith.forecast.audit.blocks import LogFile
    from oddsmith.forecast.audit.judging import AuditQuestion
    from oddsmith.forecast.audit.reading import DesignReader
    from oddsmith.forecast.audit.rereading import audited
    from oddsmith.randomizers.spec import FAMILIES, is_sheet

    if isinstance(log, str) and log.partition(":")[0] in FAMILIES and is_sheet(randomizer):
        raise OddsmithError(f"Give the log first, and then its design, {log}.", option="log")
    level = as_chance(alpha, "alpha")
    if not 1e-100 <= level <= 0.5:
        problem = f"alpha must be above 0 and at most 50%, not {quoted(alpha)}."
        raise OddsmithError(problem, option="alpha")
    hit = tuple(hit) if isinstance(hit, Iterable) and not isinstance(hit, str) else hit
    reader = DesignReader(randomizer, settings or {}, hit)
    named = column_names(player, attempt, time, result, inputs, only)
    return audited(LogFile(log), named, AuditQuestion(reader, float(level), sort, gaps))


def column_names(
    player: str | Iterable[str] | None,
    attempt: str | None,
    time: str | None,
    result: str | None,
    inputs: Mapping[str, str] | Iterable[str] | None,
    only: Mapping[str, str] | Iterable[str] | None,
) -> "ColumnNames":
    """From the options of `audit`, in any of their forms."""
    from oddsmith.forecast.audit.columns import ColumnNames

    return ColumnNames(
        (player,) if isinstance(player, str) else tuple(player or ()),
        attempt,
        time,
        result,
        _pairs(inputs, "inputs", "rate=hit_chance"),
        _pairs(only, "only", "event=attack"),
    )


def _pairs(
    given: Mapping[str, str] | Iterable[str] | None, option: str, like: str
) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {name: str(value) for name, value in given.items()}
    pairs: dict[str, str] = {}
    for text in [given] if isinstance(given, str) else given or ():
        name, _, value = map(str.strip, text.partition("="))
        if not name or not value:
            raise OddsmithError(f"Write it like {like}, not {quoted(text)}.", option=option)
        if pairs.setdefault(name, value) != value:
            raise OddsmithError(f"{name} is given twice. Give it once.", option=option)
    return pairs
