"""Axes, labels and colours, for every kind of picture."""

from collections.abc import Iterable
from math import ceil, floor, inf, log10
from typing import Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.report.cells import inert
from oddsmith.report.figures import Number, figure, percent
from oddsmith.report.model import Axis

Spec = dict[str, Any]

# Okabe and Ito's colours, which stay distinct under each common kind of colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f7f7f", "#c9bb14")
WIDTH, HEIGHT = 600, 300

_MOST_DECADES = 4


def slot_axis(axis: Axis, field: str, slots: list[str]) -> Spec:
    crowded = field == "x" and sum(len(slot) + 2 for slot in slots) > 75
    short = max(map(len, slots), default=0) <= 4
    ticks: Spec = {"labelAngle": -40 if crowded and not short else 0, "labelLimit": 220}
    if len(slots) > 32:
        step = 5 * (len(slots) // 100 + 1)
        rounded = [slot for slot in slots if short and slot.isdecimal() and int(slot) % step == 0]
        ticks["values"] = rounded if 2 < len(rounded) < 25 else slots[::step]
    elif short:
        ticks["labelOverlap"] = True
    where = {"field": field, "type": "ordinal", "scale": {"domain": slots}}
    return where | {"axis": ticks | {"title": label(axis.title)}}


def number_axis(axis: Axis, field: str, values: list[Any]) -> Spec:
    scale: Spec = {"zero": field == "y" and axis.from_zero}
    if axis.log:
        scale = {"type": "log", "nice": False, "padding": 8}
    ticks = tick_format(axis) | {"title": label(axis.title), "tickCount": 8, "gridOpacity": 0.5}
    if axis.log:
        ticks |= _log_ticks([size for size in map(as_float, values) if 0 < size < inf])
    elif all(isinstance(value, int) for value in values):
        reach = [*values, 0] if scale["zero"] or not values else values
        ticks |= {"tickMinStep": 1, "tickCount": max(1, min(8, max(reach) - min(reach)))}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": ticks}


def _log_ticks(values: list[float]) -> Spec:
    """1, 2, 5, 10, 20 and so on, where Vega would rule every digit and label them unevenly."""
    first, last = floor(log10(min(values, default=1))), ceil(log10(max(values, default=1)))
    if last - first > _MOST_DECADES:
        return {}
    # Guides and bands may reach further than the series. Ticks off the axis are not drawn.
    powers = range(max(first - _MOST_DECADES, -300), min(last + _MOST_DECADES, 300))
    return {"values": [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]}


def tick_format(axis: Axis) -> Spec:
    return {"format": ".3~p" if axis.log else "~%"} if axis.percent else {}


def distinct(names: Iterable[str]) -> list[str]:
    """Series of the same name would be drawn as one."""
    seen: list[str] = []
    for name in map(label, names):
        seen.append(f"{name} ({len(seen) + 1})" if name in seen else name)
    return seen


def tooltip_title(axis: Axis) -> str:
    """Vega-Lite pastes a tooltip's title into an expression, so it may hold no quoting."""
    return label(axis.title).replace("\\", "/").replace('"', "'")


def label(value: Number | str) -> str:
    return inert(value).replace("\n", " ") if isinstance(value, str) else figure(value, 4)


def shown(value: Number | str, axis: Axis, places: int = 2) -> str:
    if isinstance(value, str):
        return label(value)
    return percent(value, places) if axis.percent else figure(value, 2)


def place(value: Number | str, slotted: bool) -> float | str:
    return label(value) if slotted or isinstance(value, str) else as_float(value)


def as_float(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        problem = f"{figure(value)} is too large to draw. Use {Option('csv', True)} instead."
        raise OddsmithError(problem) from None
