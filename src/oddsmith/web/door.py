"""Advice in the page's terms: a keyword becomes the control that stands for it."""

from collections.abc import Mapping

from oddsmith.advice import Analysis, FrontDoor, Option
from oddsmith.command_line import CommandLine
from oddsmith.report.words import listing
from oddsmith.web.controls import CONTROLS, VIEWS

_BESIDE_THE_ANSWER = {
    "csv": "the CSV download",
    "json": "the JSON download",
    "plot": "the chart",
    "full": '"The rest of the report"',
}


class PageDoor(FrontDoor):
    def __init__(self, view: str = "") -> None:
        self._labels = CONTROLS.get(view, {})

    def option(self, option: Option) -> str:
        if option.name in _BESIDE_THE_ANSWER:
            return _BESIDE_THE_ANSWER[option.name]
        if option.name not in self._labels:
            return f"{CommandLine().option(option)} (on the command line only)"
        control = f'"{self._labels[option.name]}"'
        match option.value:
            case None | True:
                return control
            case False:
                return f"{control} turned off"
            case Mapping() as named:
                values = [f"{name} = {value}" for name, value in named.items()]
            case list() | tuple() as several:
                values = list(map(str, several))
            case value:
                values = [str(value)]
        return f"{control} set to {listing(values)}"

    def options(self, options: tuple[Option, ...]) -> str:
        return listing(map(self.option, options))

    def analysis(self, analysis: Analysis) -> str:
        if analysis == Analysis("fair", (Option("live", True),)):
            analysis = Analysis("live")
        if analysis.name not in VIEWS:
            return f"{CommandLine().analysis(analysis)} (on the command line only)"
        there = PageDoor(analysis.name)
        view = f'the "{VIEWS[analysis.name]}" view'
        return f"{view}, with {there.options(analysis.options)}" if analysis.options else view

    def raise_limit(self, name: str, amount: int | str) -> str:
        serve = Analysis("serve", (Option("limit", {name: amount}),))
        return f"start the page with {CommandLine().analysis(serve)}"
