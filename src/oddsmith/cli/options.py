"""The flags that every analysis shares, and the kinds of value that flags take."""

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from oddsmith.cli.output import Form, guard_inputs, show
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import allow
from oddsmith.report.figures import as_whole
from oddsmith.report.model import Report, Text
from oddsmith.report.progress import shown_on
from oddsmith.report.result import Result, report_of
from oddsmith.report.words import listing

if TYPE_CHECKING:
    from oddsmith.inputs.checks import Check


class Command(click.Command):
    """A command that refuses a flag given twice, where Click would keep only the last."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag in given:
            takes_one = isinstance(flag, click.Option) and not (flag.multiple or flag.is_flag)
            if takes_one and given.count(flag) > 1 and not ctx.resilient_parsing:
                raise OddsmithError(f"{flag.opts[0]} takes one value, and is given twice.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        for given in self.params if os.name == "nt" else ():  # whose shells leave *.csv alone
            if given.name and given.nargs == -1 and isinstance(given.type, click.Path):
                ctx.params[given.name] = expanded(ctx.params[given.name])
        return super().invoke(ctx)


def expanded(names: Iterable[str]) -> tuple[str, ...]:
    """File names with * and ? filled in. One that matches nothing is left to be refused."""
    from glob import glob

    patterns = ((name, name.replace("[", "[[]")) for name in names)
    return tuple(n for name, pattern in patterns for n in sorted(glob(pattern)) or [name])  # noqa: PTH207


class Whole(click.ParamType):  # type: ignore[type-arg]  # generic only in the newest Click
    """A whole number, which may be typed as 1,000,000 or 1e6."""

    name = "N"

    def __init__(self, least: int = 1) -> None:
        self.least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        return as_whole(value, param.opts[0] if param else "This", self.least)


def _settings(_: click.Context, flag: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any]:
    if not texts:
        return {}
    from oddsmith.inputs.settings import parse_settings

    return parse_settings(texts, str(flag.name))


# Each gives the command the library's keyword: `settings`, `sweep` and `percentile`.
set_option = click.option(
    "--set", "settings", metavar="NAME=VALUE", multiple=True, callback=_settings,
    help="Give a parameter a value.",
)  # fmt: skip
sweep_option = click.option(
    "--sweep", metavar="NAME=1..6", multiple=True,
    help="Try each value of a parameter. Repeat it to try every combination.",
)  # fmt: skip
percentile_option = click.option(
    "--percentile", metavar="N", multiple=True,
    help="Also give the result that N% of the time is not exceeded.",
)  # fmt: skip


def check_option(usual_key: str = "", example: str = "mean=4..5") -> Callable[[Any], Any]:
    """Adds `--check`, which `analysis` applies to the results. The command never sees it."""

    def read(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> object:
        if not texts:
            return ()
        from oddsmith.inputs.checks import read_checks

        return read_checks(texts, usual_key)

    return click.option(
        "--check", "checks", metavar="KEY=LOW..HIGH", multiple=True, callback=read,
        help=f"Exit with 1 if a figure is outside a band, such as {example}.",
    )  # fmt: skip


def limited(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--limit`, and shows the progress of long work."""

    @wraps(command)
    def run(limits: tuple[str, ...], **arguments: Any) -> None:
        raised = dict(map(_limit_setting, limits))
        with allow(**raised), shown_on(sys.stderr):
            command(**arguments)

    text = "Raise a limit that a refusal named."
    return click.option("--limit", "limits", metavar="NAME=N", multiple=True, help=text)(run)


def analysis(command: Callable[..., Result | Report]) -> Callable[..., None]:
    """Adds the output flags to a command that returns its result. Put it first under `command`."""
    own_flags = vars(command).pop("__click_params__", [])

    @limited
    @click.option("--full", is_flag=True, help="Show the whole report.")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
    @click.option("--exact", is_flag=True, help="Show fractions where a figure is exact.")
    @click.option(
        "--plot", type=click.Path(), metavar="FILE", help="Draw a .svg, .png, .pdf or .html."
    )
    @wraps(command)
    def run(
        as_json: bool, as_csv: bool, exact: bool, full: bool, plot: str | None, **arguments: Any
    ) -> None:
        if as_json and as_csv:
            raise OddsmithError("Choose one of --json and --csv: both print to the same place.")
        if plot is not None:
            from oddsmith.report.images import check_plot_name

            check_plot_name(plot)
            guard_inputs(plot, arguments.values())
        checks = arguments.pop("checks", ())
        answer = command(**arguments)
        report = answer if isinstance(answer, Report) else report_of(answer)
        form: Form = "json" if as_json else "csv" if as_csv else "text"
        show(_checked(report, checks) if checks else report, form, exact, plot, full)
        _leave_to_the_collector(answer)

    # Click lists flags last applied first, and a command's own should lead.
    vars(run)["__click_params__"] += own_flags
    return run


def _leave_to_the_collector(answer: object) -> None:
    """In a cycle, a large game is not taken apart piece by piece just before the process ends."""
    cycle = [answer]
    cycle.append(cycle)


def _checked(report: Report, checks: "tuple[Check, ...]") -> Report:
    from oddsmith.inputs.checks import failure_text, failures

    if found := failures(checks, report.results()):
        return replace(report, failure=f"{report.failure} {failure_text(found)}".strip())
    passed = Text(f"The check passes: {listing(checks)}.")
    return replace(report, blocks=[passed, *report.blocks])


def wants_fractions() -> bool:
    """Whether `--exact` was given, for an analysis that must then work harder."""
    return bool(click.get_current_context().params["exact"])


def _limit_setting(setting: str) -> tuple[str, int]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise OddsmithError(f"Write --limit as NAME=NUMBER, not {quoted(setting)}.")
    return name.strip().replace("-", "_"), as_whole(value, f"The limit {name}")
