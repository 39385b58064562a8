"""What every result can do. A result is plain data, and knows nothing of its report.

Each feature has a `report` package, whose `REPORTS` says which function reports on which class, as
in `{"Solution": "solution.report"}`. The function's module is loaded only when it is wanted.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from oddsmith.advice import Doubt
from oddsmith.errors import OddsmithError, quoted, unknown

if TYPE_CHECKING:
    from oddsmith.report.model import Report


class Result:
    """Prints as text, shows itself in a notebook, converts to records and draws its charts."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def doubts(self) -> tuple[Doubt, ...]: ...

    else:
        doubts = ()  # a result that can have any declares them as a field

    def full(self) -> str:
        """The whole report as text, where printing the result gives the short one."""
        from oddsmith.report.terminal import plain_text

        return plain_text(report_of(self), full=True)

    def records(self, exact: bool = False) -> list[dict[str, object]]:
        """The rows of the CSV form, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        from oddsmith.report.data import records

        return records(report_of(self), exact)

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw the charts into a .svg, .png, .pdf or .html file."""
        from oddsmith.report.images import save_plot

        save_plot(report_of(self), path)

    def __str__(self) -> str:
        from oddsmith.report.terminal import plain_text

        return plain_text(report_of(self))

    def _repr_html_(self) -> str:
        from oddsmith.report.images import notebook_html

        return notebook_html(report_of(self))


def report_of(result: Result) -> "Report":
    """A result's report, with its doubts."""
    kind: type = type(result)
    report: Report = reporter(kind)(result)
    if not result.doubts:
        return report
    return replace(report, doubts=tuple(dict.fromkeys([*result.doubts, *report.doubts])))


@cache
def reporter(kind: type) -> "Callable[[Any], Report]":
    for ancestor in kind.__mro__:
        top, _, below = ancestor.__module__.partition(".")
        if top != "oddsmith" or ancestor.__module__ == __name__:
            continue
        package = f"oddsmith.{below.partition('.')[0]}.report"
        if path := import_module(package).REPORTS.get(ancestor.__name__):
            module, _, function = path.rpartition(".")
            found: Callable[[Any], Report] = getattr(import_module(f"{package}.{module}"), function)
            return found
    raise TypeError(f"{kind.__name__} is in no report package's REPORTS")


class Named(Protocol):
    @property
    def name(self) -> str: ...


Item = TypeVar("Item", bound=Named)


@dataclass(frozen=True)
class Results(Result, Generic[Item]):
    """Several things answered together, picked by position or by name.

    When there is only one, its fields can be read directly: `streaks(spec, run=5).p_run`.
    """

    items: tuple[Item, ...]
    doubts: tuple[Doubt, ...] = field(default=(), kw_only=True, repr=False)

    def __post_init__(self) -> None:
        """The doubts about them all are joined by each one's own."""
        every = dict.fromkeys(self.doubts)
        for item in self.items:
            own = (doubt for doubt in getattr(item, "doubts", ()) if doubt not in every)
            every |= dict.fromkeys([replace(doubt, about=item.name) for doubt in own])
        object.__setattr__(self, "doubts", tuple(every))

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __getitem__(self, key: int | str) -> Item:
        if not isinstance(key, str):
            try:
                return self.items[key]
            except (IndexError, TypeError):
                raise _PositionError(
                    f"Pick a result by its name, or by its position from 0 to {len(self) - 1},"
                    f" not by {quoted(key)}."
                ) from None
        for item in self.items:
            if item.name == key:
                return item
        raise unknown("result", key, (item.name for item in self.items))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "items" or not _any_has(self.items, name):
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        if len(self.items) > 1:
            raise _SeveralError(
                f"There are {len(self.items)} results, so say whose {name} you want:"
                f" results[0].{name} or results[{self.items[0].name!r}].{name}."
            )
        return getattr(self.items[0], name)


class _PositionError(OddsmithError, IndexError):
    """An IndexError too, as from any other sequence."""


class _SeveralError(OddsmithError, AttributeError):
    """An AttributeError too, so that `hasattr` still works."""


def _any_has(items: tuple[object, ...], name: str) -> bool:
    return any(hasattr(item, name) for item in items)
