"""The controls that several views share, as the library's keywords."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.inputs.settings import parse_settings, parse_sweep
from oddsmith.inputs.sweeps import setting_text
from oddsmith.web.call import Given
from oddsmith.web.form import Form, blaming, named_of, plain_number, text_of

AS_WRITTEN = "as written"


def parameters(form: Form, found: Mapping[str, object]) -> dict[str, Any]:
    """`settings` and `sweep`, for the parameters found and their defaults, which may be None.

    The page keeps the values of parameters that are gone. It shows no control for those, and they
    are passed over.
    """
    written = {name: None if x is None else default_text(x) for name, x in found.items()}
    form.offers["parameters"] = list(written.items())
    fixed, swept = [], []
    for name, usual in written.items():
        path = f"parameters.{name}"
        given = named_of(form.named("parameters").get(name), path)
        if given.get("ranged"):
            ends = [text_of(given.get(key), path) for key in ("from", "to", "step")]
            swept.append(_range(path, name, *ends))
        elif (value := plain_number(text_of(given.get("value"), path))) not in ("", usual):
            fixed.append(f"{name}={value}")
            with blaming(path):
                parse_settings(fixed[-1:])
        elif usual is None:
            raise OddsmithError(f"Give {name} a value, or a range to try.", option=path)
    return {"settings": named_values(fixed), "sweep": swept}


def named_values(texts: list[str], option: str = "settings") -> Given | None:
    with blaming(option):
        return Given(parse_settings(texts, option), texts) if texts else None


def varied(form: Form) -> list[str]:
    """From rows of a name, its first value, its last, and perhaps a step."""
    return [_range("sweep", *row) for row in form.rows("sweep", 4, needed=3)]


def percentiles(form: Form) -> list[str]:
    return list(map(plain_number, form.lines("percentile")))


def sampled(form: Form) -> dict[str, Any]:
    return {"simulate": form.whole("simulate", 2), "seed": form.whole("seed", 0)}


def default_text(value: object) -> str:
    """A default such as a die or a deck has no text that could be typed in its place."""
    return setting_text(value) if isinstance(value, Real | str | tuple) else AS_WRITTEN


def _range(path: str, name: str, first: str, last: str, step: str) -> str:
    if not first or not last:
        raise OddsmithError(f"Give both ends of the range of {name}.", option=path)
    text = f"{name}={plain_number(first)}..{plain_number(last)}"
    text += f":{plain_number(step)}" * bool(step)
    with blaming(path):
        parse_sweep(text)
    return text
