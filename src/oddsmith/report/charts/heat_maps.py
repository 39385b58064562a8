"""A heat map as a Vega-Lite view."""

from oddsmith.report.charts.axes import (
    COLOURS,
    WIDTH,
    Spec,
    as_float,
    label,
    place,
    shown,
    slot_axis,
    tick_format,
    tooltip_title,
)
from oddsmith.report.figures import Number
from oddsmith.report.model import HeatMap

_MOST_LABELLED_CELLS = 170


def heat_map_view(heat: HeatMap) -> Spec:
    xs = _in_order([x for x, _, _ in heat.cells])
    ys = _in_order([y for _, y, _ in heat.cells])
    if set(xs) <= set(ys):
        xs = [y for y in ys if y in xs]  # so that a table of pairs has a diagonal
    amounts = [as_float(value) for _, _, value in heat.cells if not isinstance(value, str)]
    graded = len(amounts) == len(heat.cells)
    values = [
        {"x": label(x), "y": label(y), "is": shown(value, heat.legend, 1)}
        | {"value": place(value, not graded)}
        for x, y, value in heat.cells
    ]
    if all(isinstance(y, int) for _, y, _ in heat.cells):
        ys.reverse()  # numbers grow upwards
    colour: Spec = {"field": "value", "title": label(heat.legend.title)}
    ink: Spec = {"value": "black"}
    if graded and amounts:
        scale, dark = _gradient(amounts, heat.centre)
        colour |= {"type": "quantitative", "scale": scale}
        colour["legend"] = tick_format(heat.legend) | {"gradientLength": 140}
        ink["condition"] = {"test": dark, "value": "white"}
    else:
        colour["scale"] = {"range": list(COLOURS)}
    where = {"x": slot_axis(heat.x, "x", xs), "y": slot_axis(heat.y, "y", ys)}
    axes = {"x": heat.x, "y": heat.y, "is": heat.legend}
    tooltip = [
        {"field": f, "title": tooltip_title(a) + " " * i} for i, (f, a) in enumerate(axes.items())
    ]
    layers = [{"mark": "rect", "encoding": where | {"color": colour, "tooltip": tooltip}}]
    if graded and len(values) <= _MOST_LABELLED_CELLS and max(len(xs), len(ys)) <= 14:
        layers.append({"mark": "text", "encoding": where | {"text": {"field": "is"}, "color": ink}})
    return {
        "title": label(heat.title),
        "width": min(WIDTH, 80 * len(xs)),
        "height": min(WIDTH - 100, 44 * len(ys)),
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


def _in_order(keys: list[int | str]) -> list[str]:
    numeric = all(isinstance(key, int) for key in keys)
    return [label(key) for key in (sorted(set(keys)) if numeric else dict.fromkeys(keys))]
