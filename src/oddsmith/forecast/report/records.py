"""Forecasts as JSON entries and as rows of a spreadsheet."""

from collections.abc import Iterator
from dataclasses import asdict, fields

from oddsmith.forecast.chain.counts import CountDistribution
from oddsmith.forecast.results import Forecast, Forecasts, Lucky
from oddsmith.report.model import Record

_KEYS = [field.name for field in fields(Forecast) if not field.name.startswith("_")]
_NESTED = ("lucky", "longest_run", "wait", "tries", "population", "affected", "sweep")


def entry(forecast: Forecast) -> Record:
    return {key: _nested(getattr(forecast, key)) for key in _KEYS}


def rows(forecasts: Forecasts) -> Iterator[Record]:
    """A row for each forecast or, in a sweep, for each of its rates."""
    for forecast in forecasts:
        if forecast.sweep:
            yield from ({**_row(point), "swept_from": forecast.name} for point in forecast.sweep)
        else:
            yield _row(forecast)


def _nested(value: object) -> object:
    match value:
        case Lucky():
            return asdict(value)
        case CountDistribution():
            listed = [{"outcome": count, "p": p} for count, p in value.distribution.items()]
            return vars(value) | {"distribution": listed}
        case tuple():
            return [entry(point) for point in value]
    return value


def _row(forecast: Forecast) -> Record:
    row = {key: getattr(forecast, key) for key in _KEYS if key not in _NESTED}
    for key in _NESTED:
        match getattr(forecast, key):
            case Lucky() as lucky:
                row |= {f"{key}_{name}": value for name, value in asdict(lucky).items()}
            case CountDistribution() as spread:
                row |= {} if spread.mean is None else {f"{key}_mean": spread.mean}
                row |= {f"{key}_p{share}": count for share, count in spread.percentiles.items()}
    return row
