"""The file named on the command line: the only code that the page ever runs.

A browser can name something in it, and that name is looked up among what the file defines.
"""

from functools import cached_property
from inspect import signature, unwrap
from pathlib import Path
from typing import Any

from oddsmith.errors import OddsmithError, unknown
from oddsmith.web.call import Given
from oddsmith.web.form import Form


class Served:
    def __init__(self, form: Form) -> None:
        if form.served is None:
            raise OddsmithError("This needs a file. Start the page with: oddsmith serve FILE")
        self.path = form.served
        self.name = Path(self.path).name
        self._is_code = self.path.lower().endswith(".py")

    @property
    def has_cast(self) -> bool:
        from oddsmith.abilities.cast.ability import Ability

        return not self._is_code or bool(self._of_kind(Ability))

    @property
    def randomizers(self) -> dict[str, Any]:
        from oddsmith.randomizers.definition import Randomizer

        return self._of_kind(Randomizer)

    @property
    def functions(self) -> dict[str, Any]:
        """Its rules and policies. Those most like a whole game come first."""
        from oddsmith.abilities.cast.ability import Ability

        others = self._of_kind(Ability) | self._of_kind(type) | self.randomizers
        own = [
            (name, value)
            for name, value in self._defined.items()
            if name[0] != "_" and name not in others and callable(value)
            if getattr(value, "__module__", None) == self._defined["__name__"]
        ]
        return dict(sorted(own, key=lambda pair: _unlike_a_game(pair[1])))

    def pick(self, kind: str, name: str, among: dict[str, Any], option: str) -> Given:
        if name not in among:
            raise unknown(kind, name, among, self.name, option=option)
        return Given(among[name], f"{self.path}:{name}")

    def _of_kind(self, kind: type) -> dict[str, Any]:
        return {k: v for k, v in self._defined.items() if isinstance(v, kind) and k[0] != "_"}

    @cached_property
    def _defined(self) -> dict[str, Any]:
        from oddsmith.rules.loading import read_script

        return vars(read_script(self.path).run()) if self._is_code else {}


def _unlike_a_game(function: Any) -> tuple[bool, bool]:
    """Whether it needs arguments, and whether it neither rolls nor chooses."""
    needs = any(each.default is each.empty for each in signature(function).parameters.values())
    names = getattr(getattr(unwrap(function), "__code__", None), "co_names", ())
    return needs, not {"roll", "choose"} & set(names)
