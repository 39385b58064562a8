"""Forecasts as JSON entries and as rows of a spreadsheet."""

from collections.abc import Iterator
from dataclasses import asdict, fields

from oddsmith.forecast.chain.counts import CountDistribution
from oddsmith.forecast.damage import DeckTotal
from oddsmith.forecast.results import Forecast, Forecasts, InputRate, Lucky, TryCost
from oddsmith.report.model import Record

_UNLISTED = ("question", "description", "runs_met", "notes", "doubts")
_KEYS = [field.name for field in fields(Forecast) if field.name not in _UNLISTED]
_NESTED = (
    "lucky",
    "longest_run",
    "wait",
    "tries",
    "population",
    "affected",
    "sweep",
    "cost",
    "inputs",
    "damage",
    "card_total",
    "settings",
)


def entry(forecast: Forecast) -> Record:
    return {key: _nested(getattr(forecast, key)) for key in _KEYS}


def rows(forecasts: Forecasts) -> Iterator[Record]:
    """A row for each forecast or else for each rate of its sweep, or each of its inputs."""
    for forecast in forecasts:
        if forecast.sweep:
            yield from ({**_row(point), "swept_from": forecast.name} for point in forecast.sweep)
        elif forecast.inputs:
            yield from (_row(forecast) | _input_row(one) for one in forecast.inputs)
        else:
            yield _row(forecast)


def _input_row(one: InputRate) -> dict[str, object]:
    values = {f"input_{name}": value for name, value in one.values.items()}
    return values | {"share_of_draws": one.share, "shown_there": one.shown, "rate_there": one.rate}


def _nested(value: object) -> object:
    match value:
        case Lucky() | TryCost() | DeckTotal() | InputRate():
            return asdict(value)
        case CountDistribution():
            listed = [{"outcome": count, "p": p} for count, p in value.distribution.items()]
            return vars(value) | {"distribution": listed}
        case Forecast():
            return entry(value)
        case tuple():
            return list(map(_nested, value))
    return value


def _row(forecast: Forecast) -> dict[str, object]:
    row = {key: getattr(forecast, key) for key in _KEYS if key not in _NESTED}
    for key in _NESTED:
        match getattr(forecast, key):
            case Lucky() as lucky:
                row |= {f"{key}_{name}": value for name, value in asdict(lucky).items()}
            case CountDistribution() | TryCost() as counts:
                row |= {} if counts.mean is None else {f"{key}_mean": counts.mean}
                row |= {f"{key}_p{share}": count for share, count in counts.percentiles.items()}
            case DeckTotal(_, mean, spread, dice_spread):
                row |= {
                    f"{key}_mean": mean,
                    f"{key}_spread": spread,
                    f"{key}_dice_spread": dice_spread,
                }
    return row | {f"setting_{name}": value for name, value in forecast.settings.items()}
