"""Charts as Vega-Lite specifications. Users' words go in as data, never as expressions."""

from collections.abc import Iterable
from math import ceil, floor, inf, log10
from typing import Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.report.cells import inert
from oddsmith.report.figures import Number, figure, percent
from oddsmith.report.model import Axis, Band, Chart, Guide, HeatMap, Picture, Series

Spec = dict[str, Any]

# Okabe and Ito's colours, which stay distinct under each common kind of colour blindness.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f7f7f", "#c9bb14")
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left")
_DASHES = ([1, 0], [7, 3], [2, 2], [9, 3, 2, 3])
_BAND = "#b9c0c9"
_WIDTH, _HEIGHT = 600, 300
_MOST_BARS = 120  # past this, bars are too thin to read and become lines
_FEWEST_BARS = 6  # fewer are drawn no wider than these would be
_MOST_LABELLED_CELLS = 170
_MOST_DECADES = 4

CONFIG: Spec = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "title": {"anchor": "start", "fontSize": 15, "offset": 12, "limit": 760},
    "axis": {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal"},
    "legend": {"labelFontSize": 12, "labelLimit": 420, "titleLimit": 420, "symbolLimit": 60},
    "view": {"stroke": None},
    # A mark's spoken label would paste the axes' titles into an expression. Tables say the same.
    "mark": {"aria": False},
}


def specification(pictures: list[Picture]) -> Spec:
    """One specification that draws the pictures one above another."""
    views = [_chart(p) if isinstance(p, Chart) else _heat_map(p) for p in pictures]
    apart = dict.fromkeys(("color", "shape", "strokeDash", "xOffset"), "independent")
    stacked = {"vconcat": views, "spacing": 36, "resolve": {"scale": apart}}
    return {**(views[0] if len(views) == 1 else stacked), "config": CONFIG, "padding": 12}


def _chart(chart: Chart) -> Spec:
    xs = [x for series in chart.series for x, _ in series.points]
    xs += [x for x, _, _ in chart.band.spans] if chart.band else []
    slots = _slots(chart, xs)
    names = _distinct(series.name for series in chart.series)
    colours = [_COLOURS[i % len(_COLOURS)] for i in range(len(names))]
    if chart.band:
        names, colours = _distinct([*names, chart.band.name]), [*colours, _BAND]
    legend: Spec = {"title": None, "orient": "bottom", "symbolOpacity": 1}
    legend["columns"] = _legend_columns(names)
    if all(series.mark in ("line", "step") for series in chart.series) and not chart.band:
        legend["symbolStrokeWidth"] = 3
    shared: Spec = {
        "x": _along(chart.x, "x", slots) if slots else _measured(chart.x, "x", xs),
        "y": _measured(chart.y, "y", [y for s in chart.series for _, y in s.points]),
        "color": {"field": "name", "scale": {"domain": names, "range": colours}, "legend": legend},
    }
    _make_room(chart, shared, slots)
    if names == [chart.y.title]:
        shared["color"]["legend"] = None  # it would only repeat the axis
    layers = [_band(chart.band, names[-1], shared, bool(slots))] if chart.band else []
    for mark in dict.fromkeys(series.mark for series in chart.series):
        drawn = {n: s for n, s in zip(names, chart.series, strict=False) if s.mark == mark}
        layers.append(_layer(chart, drawn, mark, shared, bool(slots)))
    layers += [layer for guide in chart.guides for layer in _guide(guide, shared, slots)]
    return {"title": _label(chart.title), "width": _WIDTH, "height": _HEIGHT, "layer": layers}


def _make_room(chart: Chart, shared: Spec, slots: list[str]) -> None:
    """Keep points off the frame, and a few bars from growing into walls."""
    marks = [series.mark for series in chart.series]
    if not slots and set(marks) == {"point"}:
        shared["x"]["scale"]["padding"] = 16
    if slots and (bars := marks.count("bar")):
        shared["x"]["scale"]["paddingOuter"] = max(0.2, (_FEWEST_BARS / bars - len(slots)) / 2)
    if len(slots) == 1 and chart.y.percent and not chart.y.log:
        # A lone bar that reached the top would look like a certainty.
        highest = max((_float(y) for series in chart.series for _, y in series.points), default=0)
        shared["y"]["scale"]["domainMax"] = max(1, highest)


def _slots(chart: Chart, xs: list[Number | str]) -> list[str]:
    """The x axis as a row of labelled places, or nothing when it is a number line."""
    numbers = sorted({x for x in xs if not isinstance(x, str)})
    if len(numbers) < len(set(xs)):
        return list(dict.fromkeys(map(_label, xs)))
    bars = sum(series.mark == "bar" for series in chart.series)
    if not bars or not numbers or chart.x.log or bars * len(numbers) > _MOST_BARS:
        return []
    if all(x == int(x) for x in numbers) and bars * (numbers[-1] - numbers[0]) < _MOST_BARS:
        numbers = list(range(int(numbers[0]), int(numbers[-1]) + 1))  # gaps should look like gaps
    return list(dict.fromkeys(map(_label, numbers)))


def _layer(chart: Chart, drawn: dict[str, Series], mark: str, shared: Spec, slotted: bool) -> Spec:
    values = [
        {
            "name": name,
            "x": _place(x, slotted),
            "y": _float(y),
            "at": _shown(x, chart.x),
            "is": _shown(y, chart.y),
        }
        for name, series in drawn.items()
        for x, y in series.points
        if not (chart.y.log and _float(y) <= 0) and not (chart.x.log and x == 0)
    ]
    tooltip = [
        *([{"field": "name", "title": "Name"}] if len(chart.series) > 1 else []),
        {"field": "at", "title": _tip_title(chart.x)},
        {"field": "is", "title": _tip_title(chart.y) + " "},
    ]
    encoding: Spec = shared | {"tooltip": tooltip}
    every = shared["color"]["scale"]["domain"]
    style: Spec
    if mark == "bar" and slotted:
        style = {"type": "bar"}
        encoding["y"] = shared["y"] | {"stack": None}
        encoding["xOffset"] = {"field": "name", "scale": {"domain": list(drawn)}}
        if chart.band:
            encoding["xOffset"]["scale"]["paddingOuter"] = 0.25
    elif mark == "point":
        style = {"type": "point", "filled": True, "size": 110, "opacity": 1}
        shapes = [_SHAPES[i % len(_SHAPES)] for i in range(len(chart.series))]
        encoding["shape"] = _cycled([*shapes, "square"], every, shared)  # the last is the band's
    else:
        dots = len(values) <= 30 * len(drawn) and mark != "step"
        style = {"type": "line", "strokeWidth": 2, "strokeJoin": "round"}
        style["interpolate"] = "step-after" if mark == "step" else "linear"
        style["point"] = {"size": 40} if dots else False
        if len(drawn) > len(_COLOURS):
            dashes = [dash for dash in _DASHES for _ in _COLOURS]
            encoding["strokeDash"] = _cycled(dashes, every, shared)
    return {"data": {"values": values}, "mark": style, "encoding": encoding}


def _cycled(styles: Iterable[object], names: list[str], shared: Spec) -> Spec:
    """A second way to tell the series apart, sharing the colours' legend."""
    scale = {"domain": names, "range": list(styles)}
    return {"field": "name", "scale": scale, "legend": shared["color"]["legend"]}


def _band(band: Band, name: str, shared: Spec, slotted: bool) -> Spec:
    values = [
        {"name": name, "x": _place(x, slotted), "y": _float(low), "high": _float(high)}
        for x, low, high in band.spans
    ]
    return {
        "data": {"values": values},
        "mark": {"type": "bar" if slotted else "area", "opacity": 0.45},
        "encoding": shared | {"y2": {"field": "high"}},
    }


def _guide(guide: Guide, shared: Spec, slots: list[str]) -> list[Spec]:
    across = guide.axis == "y"
    slotted = bool(slots) and not across
    if slotted and _label(guide.value) not in slots:
        return []
    data = {"values": [{guide.axis: _place(guide.value, slotted), "words": _label(guide.name)}]}
    at = {guide.axis: shared[guide.axis]}
    # The label stands outside the plot, where no bar or line can run through it.
    words = {"type": "text", "fontSize": 12}
    words |= {"x": "width", "dx": 5, "align": "left"} if across else {"y": 0, "dy": -8}
    rule = {"type": "rule", "strokeDash": [4, 4], "color": "#888"}
    return [
        {"data": data, "mark": rule, "encoding": at},
        {"data": data, "mark": words, "encoding": at | {"text": {"field": "words"}}},
    ]


def _heat_map(heat: HeatMap) -> Spec:
    xs = _in_order([x for x, _, _ in heat.cells])
    ys = _in_order([y for _, y, _ in heat.cells])
    if set(xs) <= set(ys):
        xs = [y for y in ys if y in xs]  # so that a table of pairs has a diagonal
    amounts = [_float(value) for _, _, value in heat.cells if not isinstance(value, str)]
    graded = len(amounts) == len(heat.cells)
    values = [
        {"x": _label(x), "y": _label(y), "is": _shown(value, heat.legend, 1)}
        | {"value": _place(value, not graded)}
        for x, y, value in heat.cells
    ]
    if all(isinstance(y, int) for _, y, _ in heat.cells):
        ys.reverse()  # numbers grow upwards
    colour: Spec = {"field": "value", "title": _label(heat.legend.title)}
    ink: Spec = {"value": "black"}
    if graded and amounts:
        scale, dark = _gradient(amounts, heat.centre)
        colour |= {"type": "quantitative", "scale": scale}
        colour["legend"] = _format(heat.legend) | {"gradientLength": 140}
        ink["condition"] = {"test": dark, "value": "white"}
    else:
        colour["scale"] = {"range": list(_COLOURS)}
    where = {"x": _along(heat.x, "x", xs), "y": _along(heat.y, "y", ys)}
    axes = {"x": heat.x, "y": heat.y, "is": heat.legend}
    tooltip = [
        {"field": f, "title": _tip_title(a) + " " * i} for i, (f, a) in enumerate(axes.items())
    ]
    layers = [{"mark": "rect", "encoding": where | {"color": colour, "tooltip": tooltip}}]
    if graded and len(values) <= _MOST_LABELLED_CELLS and max(len(xs), len(ys)) <= 14:
        layers.append({"mark": "text", "encoding": where | {"text": {"field": "is"}, "color": ink}})
    return {
        "title": _label(heat.title),
        "width": min(_WIDTH, 80 * len(xs)),
        "height": min(_WIDTH - 100, 44 * len(ys)),
        "data": {"values": values},
        "layer": layers,
    }


def _gradient(amounts: list[float], centre: Number | None) -> tuple[Spec, str]:
    """A colour scale, and the test for a cell that is too dark for black writing."""
    low, high = min(amounts), max(amounts)
    if centre is None:
        return {"scheme": "blues"}, f"datum.value > {low + 0.6 * (high - low)}"
    middle = float(centre)
    reach = max(high - middle, middle - low) or 1
    scale = {"scheme": "blueorange", "domain": [middle - reach, middle + reach]}
    return scale, f"abs(datum.value - {middle}) > {0.65 * reach}"


def _along(axis: Axis, field: str, slots: list[str]) -> Spec:
    crowded = field == "x" and sum(len(slot) + 2 for slot in slots) > 75
    short = max(map(len, slots), default=0) <= 4
    ticks: Spec = {"labelAngle": -40 if crowded and not short else 0, "labelLimit": 220}
    if len(slots) > 32:
        step = 5 * (len(slots) // 100 + 1)
        rounded = [slot for slot in slots if short and slot.isdecimal() and int(slot) % step == 0]
        ticks["values"] = rounded if 2 < len(rounded) < 25 else slots[::step]
    elif short:
        ticks["labelOverlap"] = True
    place = {"field": field, "type": "ordinal", "scale": {"domain": slots}}
    return place | {"axis": ticks | {"title": _label(axis.title)}}


def _measured(axis: Axis, field: str, values: list[Any]) -> Spec:
    scale: Spec = {"zero": field == "y" and axis.from_zero}
    if axis.log:
        scale = {"type": "log", "nice": False, "padding": 8}
    ticks = _format(axis) | {"title": _label(axis.title), "tickCount": 8, "gridOpacity": 0.5}
    if axis.log:
        ticks |= _log_ticks([size for size in map(_float, values) if 0 < size < inf])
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


def _format(axis: Axis) -> Spec:
    return {"format": ".3~p" if axis.log else "~%"} if axis.percent else {}


def _legend_columns(names: list[str]) -> int:
    return max(1, 72 // (max(map(len, names), default=0) + 6))


def _distinct(names: Iterable[str]) -> list[str]:
    """Series of the same name would be drawn as one."""
    seen: list[str] = []
    for name in map(_label, names):
        seen.append(f"{name} ({len(seen) + 1})" if name in seen else name)
    return seen


def _in_order(keys: list[int | str]) -> list[str]:
    numeric = all(isinstance(key, int) for key in keys)
    return [_label(key) for key in (sorted(set(keys)) if numeric else dict.fromkeys(keys))]


def _tip_title(axis: Axis) -> str:
    """Vega-Lite pastes a tooltip's title into an expression, so it may hold no quoting."""
    return _label(axis.title).replace("\\", "/").replace('"', "'")


def _label(value: Number | str) -> str:
    return inert(value).replace("\n", " ") if isinstance(value, str) else figure(value, 4)


def _shown(value: Number | str, axis: Axis, places: int = 2) -> str:
    if isinstance(value, str):
        return _label(value)
    return percent(value, places) if axis.percent else figure(value, 2)


def _place(value: Number | str, slotted: bool) -> float | str:
    return _label(value) if slotted or isinstance(value, str) else _float(value)


def _float(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        problem = f"{figure(value)} is too large to draw. Use {Option('csv', True)} instead."
        raise OddsmithError(problem) from None
