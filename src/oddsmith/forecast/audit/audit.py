"""`audit`: replay a game's log against its design."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.audit.results import Audit
from oddsmith.report.figures import as_chance

if TYPE_CHECKING:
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
    sort: bool = False,
    gaps: bool = False,
    alpha: float | str = 0.05,
    settings: Mapping[str, Any] | None = None,
) -> Audit:
    """Test whether a log, with a row for each draw, could have come from a randomizer.

    `player`, `attempt`, `time` and `result` name columns whose headings are not the usual ones, and
    `hit` the results that count as hits. `sort` puts each player's rows in order. `gaps` allows for
    draws that the log lacks. An honest game is said to differ at most `alpha` of the time.
    """
    from oddsmith.forecast.audit.columns import ColumnNames
    from oddsmith.forecast.audit.judging import judged
    from oddsmith.forecast.audit.log import DrawLog
    from oddsmith.forecast.audit.reading import DesignReader
    from oddsmith.randomizers.adjusted import adjusted_name, check_settings, with_settings
    from oddsmith.randomizers.spec import FAMILIES, is_sheet

    if isinstance(log, str) and log.partition(":")[0] in FAMILIES and is_sheet(randomizer):
        raise OddsmithError(f"Give the log first, and then its design, {log}.", option="log")
    level = as_chance(alpha, "alpha")
    if not 1e-100 <= level <= 0.5:
        problem = f"alpha must be above 0 and at most 50%, not {quoted(alpha)}."
        raise OddsmithError(problem, option="alpha")
    design, known = with_settings(randomizer, settings or {})
    check_settings(settings or {}, known, "settings")
    hit = tuple(hit) if isinstance(hit, Iterable) and not isinstance(hit, str) else hit
    reader = DesignReader(design, hit)
    players = (player,) if isinstance(player, str) else tuple(player or ())
    draws = DrawLog(
        log, ColumnNames(players, attempt, time, result), design.inputs, reader.is_result
    )
    return judged(
        draws,
        reader,
        adjusted_name(randomizer, design, settings or {}, known),
        float(level),
        sort,
        gaps,
    )
