"""Charts as Vega-Lite specifications. Users' words go in as data, never as expressions."""

from collections.abc import Sequence

from oddsmith.report.charts.axes import COLOURS, Spec, distinct
from oddsmith.report.charts.heat_maps import heat_map_view
from oddsmith.report.charts.series import chart_view
from oddsmith.report.model import Chart, Picture

CONFIG: Spec = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "title": {"anchor": "start", "fontSize": 15, "offset": 12, "limit": 760},
    "axis": {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal"},
    "legend": {"labelFontSize": 12, "labelLimit": 420, "titleLimit": 420, "symbolLimit": 60},
    "view": {"stroke": None},
    # A mark's spoken label would paste the axes' titles into an expression. Tables say the same.
    "mark": {"aria": False},
}


def specification(pictures: Sequence[Picture], among: Sequence[Picture] = ()) -> Spec:
    """Draws the pictures one above another, in colours that agree with the others of a report."""
    colours = _colours([*among, *pictures])
    views = [chart_view(p, colours) if isinstance(p, Chart) else heat_map_view(p) for p in pictures]
    apart = dict.fromkeys(("color", "shape", "strokeDash", "xOffset"), "independent")
    stacked = {"vconcat": views, "spacing": 36, "resolve": {"scale": apart}}
    return {**(views[0] if len(views) == 1 else stacked), "config": CONFIG, "padding": 12}


def _colours(pictures: Sequence[Picture]) -> dict[str, str]:
    """A colour for each name, the same in every chart, and unlike those beside it if it can be."""
    charts = [distinct(s.name for s in p.series) for p in pictures if isinstance(p, Chart)]
    colours: dict[str, str] = {}
    for name in dict.fromkeys(name for names in charts for name in names):
        beside = {other for names in charts if name in names for other in names}
        taken = [colours[other] for other in beside & colours.keys()]
        colours[name] = min(COLOURS, key=taken.count)
    return colours
