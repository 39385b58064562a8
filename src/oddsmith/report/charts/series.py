"""A chart of bars, lines or points as a Vega-Lite view."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from oddsmith.report.charts.axes import (
    COLOURS,
    HEIGHT,
    WIDTH,
    Spec,
    as_float,
    distinct,
    label,
    number_axis,
    place,
    shown,
    slot_axis,
    tooltip_title,
)
from oddsmith.report.figures import Number
from oddsmith.report.model import Band, Chart, Guide, Series

_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left")
_DASHES = ([1, 0], [7, 3], [2, 2], [9, 3, 2, 3])
_CURVES = {"line": "linear", "step": "step-after", "step_before": "step-before"}
_BAND = "#b9c0c9"
_MOST_BARS = 120  # past this, there is no room to give each a labelled place
_FEWEST_BARS = 6  # fewer are drawn no wider than these would be
_THINNEST_BAR, _WIDEST_BAR = 1.5, 24  # pixels, on a number line


def chart_view(chart: Chart, colour_of: Mapping[str, str]) -> Spec:
    xs = [x for series in chart.series for x, _ in series.points]
    xs += [x for x, _, _ in chart.band.spans] if chart.band else []
    slots = _slots(chart, xs)
    names = distinct(series.name for series in chart.series)
    colours = [colour_of[name] for name in names]
    if chart.band:
        names, colours = distinct([*names, chart.band.name]), [*colours, _BAND]
    legend: Spec = {"title": None, "orient": "bottom", "symbolOpacity": 1}
    legend["columns"] = _legend_columns(names)
    if all(series.mark in _CURVES for series in chart.series) and not chart.band:
        legend["symbolStrokeWidth"] = 3
    shared: Spec = {
        "x": slot_axis(chart.x, "x", slots) if slots else number_axis(chart.x, "x", xs),
        "y": number_axis(chart.y, "y", [y for s in chart.series for _, y in s.points]),
        "color": {"field": "name", "scale": {"domain": names, "range": colours}, "legend": legend},
    }
    _make_room(chart, shared, slots)
    if names == [chart.y.title]:
        shared["color"]["legend"] = None  # it would only repeat the axis
    layers = [_band(chart.band, names[-1], shared, bool(slots))] if chart.band else []
    for mark in dict.fromkeys(series.mark for series in chart.series):
        drawn = {n: s for n, s in zip(names, chart.series, strict=False) if s.mark == mark}
        layers.append(_layer(chart, drawn, mark, shared, bool(slots)))
        if mark == "bar" and not chart.band:
            layers += _peak(chart, drawn, shared, bool(slots))
    layers += [layer for guide in chart.guides for layer in _guide(guide, shared, slots)]
    return {"title": label(chart.title), "width": WIDTH, "height": HEIGHT, "layer": layers}


def _make_room(chart: Chart, shared: Spec, slots: list[str]) -> None:
    """Keep points off the frame, and a few bars from growing into walls."""
    marks = [series.mark for series in chart.series]
    if not slots and {"point", "bar"} & set(marks):
        shared["x"]["scale"] |= {"padding": 16, "nice": False}
    if slots and (bars := marks.count("bar")):
        shared["x"]["scale"]["paddingOuter"] = max(0.2, (_FEWEST_BARS / bars - len(slots)) / 2)
    if len(slots) == 1 and chart.y.percent and not chart.y.log:
        # A lone bar that reached the top would look like a certainty.
        highest = max((as_float(y) for series in chart.series for _, y in series.points), default=0)
        shared["y"]["scale"]["domainMax"] = max(1, highest)


def _slots(chart: Chart, xs: list[Number | str]) -> list[str]:
    """The x axis as a row of labelled places, or nothing when it is a number line."""
    numbers = sorted({x for x in xs if not isinstance(x, str)})
    if len(numbers) < len(set(xs)):
        return list(dict.fromkeys(map(label, xs)))
    bars = sum(series.mark == "bar" for series in chart.series)
    if not bars or not numbers or chart.x.log or bars * len(numbers) > _MOST_BARS:
        return []
    if all(x == int(x) for x in numbers) and bars * (numbers[-1] - numbers[0]) < _MOST_BARS:
        numbers = list(range(int(numbers[0]), int(numbers[-1]) + 1))  # gaps should look like gaps
    is_even = len({high - low for low, high in pairwise(numbers)}) < 2
    return list(dict.fromkeys(map(label, numbers))) if is_even else []


def _layer(chart: Chart, drawn: dict[str, Series], mark: str, shared: Spec, slotted: bool) -> Spec:
    values = [
        {
            "name": name,
            "x": place(x, slotted),
            "y": as_float(y),
            "at": shown(x, chart.x),
            "is": shown(y, chart.y),
        }
        for name, series in drawn.items()
        for x, y in series.points
        if not (chart.y.log and as_float(y) <= 0) and not (chart.x.log and x == 0)
    ]
    tooltip = [
        *([{"field": "name", "title": "Name"}] if len(chart.series) > 1 else []),
        {"field": "at", "title": tooltip_title(chart.x)},
        {"field": "is", "title": tooltip_title(chart.y) + " "},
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
    elif mark == "bar" and not (chart.x.log or chart.y.log):
        return _bars_on_a_line(values, list(drawn), encoding)
    elif mark in ("point", "bar"):
        style = {
            "type": "point",
            "filled": True,
            "size": 110 if mark == "point" else 20,
            "opacity": 1,
        }
        shapes = [_SHAPES[i % len(_SHAPES)] for i in range(len(chart.series))]
        encoding["shape"] = _cycled([*shapes, "square"], every, shared)  # the last is the band's
    else:
        dots = len(values) <= 30 * len(drawn) and mark == "line"
        style = {"type": "line", "strokeWidth": 2, "strokeJoin": "round"}
        style["interpolate"] = _CURVES[mark]
        style["point"] = {"size": 40} if dots else False
        if len(drawn) > len(COLOURS):
            dashes = [dash for dash in _DASHES for _ in COLOURS]
            encoding["strokeDash"] = _cycled(dashes, every, shared)
    return {"data": {"values": values}, "mark": style, "encoding": encoding}


def _bars_on_a_line(values: list[Spec], names: list[str], encoding: Spec) -> Spec:
    """Thin bars at their true places. Several series too close to stand apart become outlines."""
    xs = sorted({value["x"] for value in values}) or [0]
    step = min((high - low for low, high in pairwise(xs)), default=1)
    room = WIDTH * step / (xs[-1] - xs[0] + step) / len(names)
    if room < _THINNEST_BAR and len(names) > 1 and len(xs) * len(names) > _MOST_BARS:
        outlines = [_outline([v for v in values if v["name"] == name], step) for name in names]
        style = {"type": "line", "interpolate": "step", "strokeWidth": 1.5, "opacity": 0.85}
        values = [value for outline in outlines for value in outline]
        return {"data": {"values": values}, "mark": style, "encoding": encoding}
    width = min(_WIDEST_BAR, max(_THINNEST_BAR, 0.8 * room if room > 4 else 1.1 * room))
    layers = [
        {
            "data": {"values": [value for value in values if value["name"] == name]},
            "mark": {"type": "bar", "size": width, "xOffset": width * (at - (len(names) - 1) / 2)},
            "encoding": encoding | {"y": encoding["y"] | {"stack": None}},
        }
        for at, name in enumerate(names)
    ]
    return {"layer": layers}


def _outline(values: list[Spec], step: float) -> list[Spec]:
    """The values, with a zero on each side of every gap, so that no line crosses one."""
    places = {round(value["x"] / step) for value in values}
    zeros = {
        value["x"] + side * step: value["name"]
        for value in values
        for side in (-1, 1)
        if round(value["x"] / step) + side not in places
    }
    return values + [
        {"name": name, "x": x, "y": 0, "at": "", "is": ""} for x, name in zeros.items()
    ]


def _peak(chart: Chart, drawn: dict[str, Series], shared: Spec, slotted: bool) -> list[Spec]:
    """A label on the tallest bar, which a crowded axis might not name."""
    points = [point for series in drawn.values() for point in series.points]
    heights = sorted((y for _, y in points), reverse=True)
    if len(heights) < 2 or heights[0] <= max(0, heights[1]) or chart.x.log or chart.guides:
        return []
    x, y = max(points, key=lambda point: point[1])
    words = shown(y, chart.y, 1) if isinstance(x, str) else f"{label(x)}: {shown(y, chart.y, 1)}"
    return [
        {
            "data": {"values": [{"x": place(x, slotted), "y": as_float(y), "words": words}]},
            "mark": {"type": "text", "fontSize": 12, "dy": -8},
            "encoding": {"x": shared["x"], "y": shared["y"], "text": {"field": "words"}},
        }
    ]


def _cycled(styles: Iterable[object], names: list[str], shared: Spec) -> Spec:
    """A second way to tell the series apart, sharing the colours' legend."""
    scale = {"domain": names, "range": list(styles)}
    return {"field": "name", "scale": scale, "legend": shared["color"]["legend"]}


def _band(band: Band, name: str, shared: Spec, slotted: bool) -> Spec:
    values = [
        {"name": name, "x": place(x, slotted), "y": as_float(low), "high": as_float(high)}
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
    if slotted and label(guide.value) not in slots:
        return []
    data = {"values": [{guide.axis: place(guide.value, slotted), "words": label(guide.name)}]}
    at = {guide.axis: shared[guide.axis]}
    # The label stands outside the plot, where no bar or line can run through it.
    words = {"type": "text", "fontSize": 12}
    words |= {"x": "width", "dx": 5, "align": "left"} if across else {"y": 0, "dy": -8}
    rule = {"type": "rule", "strokeDash": [4, 4], "color": "#888"}
    return [
        {"data": data, "mark": rule, "encoding": at},
        {"data": data, "mark": words, "encoding": at | {"text": {"field": "words"}}},
    ]


def _legend_columns(names: list[str]) -> int:
    return max(1, 72 // (max(map(len, names), default=0) + 6))
