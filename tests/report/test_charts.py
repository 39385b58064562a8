import json

from oddsmith.report.charts import specification
from oddsmith.report.model import Axis, Chart, Series


def chart(*series):
    return Chart("Chances", Axis("Result"), Axis("Chance", percent=True), series)


def layers(view):
    for layer in view.get("layer", ()):
        yield from layers(layer) if "layer" in layer else [layer]


def test_bars_far_apart_stand_at_their_true_places():
    [bars, _] = layers(specification([chart(Series("a", [(1, 0.5), (12, 0.3), (268, 0.2)]))]))
    assert (bars["mark"]["type"], bars["encoding"]["x"]["type"]) == ("bar", "quantitative")


def test_an_outline_never_crosses_an_impossible_result():
    dense = Series("dense", [(x, 1 / 400) for x in range(400)])
    sparse = Series("sparse", [(0, 0.6), (300, 0.4)])
    outline = next(layers(specification([chart(dense, sparse)])))
    drawn = {v["x"]: v["y"] for v in outline["data"]["values"] if v["name"] == "sparse"}
    assert drawn == {-1: 0, 0: 0.6, 1: 0, 299: 0, 300: 0.4, 301: 0}


def test_the_tallest_bar_is_labelled():
    points = [(x, 0.01) for x in range(1, 60)] + [(-7, 0.41)]
    assert '"-7: 41%"' in json.dumps(specification([chart(Series("a", points))]))


def test_a_name_keeps_its_colour_between_charts():
    ada, bea, cy = (Series(name, [(1, 0.5)], "point") for name in ("Ada", "Bea", "Cy"))
    first, second = chart(ada, bea), chart(cy, bea)

    def colours(picture):
        scale = next(layers(specification([picture], [first, second])))["encoding"]["color"][
            "scale"
        ]
        return dict(zip(scale["domain"], scale["range"], strict=True))

    assert colours(first)["Bea"] == colours(second)["Bea"] != colours(second)["Cy"]
