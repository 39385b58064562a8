"""A user's own randomizer: `@randomizer` on a function from a state to (outcome, next state)."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.randomizers.definition import Randomizer, Workings
from oddsmith.randomizers.draw_inputs import Input, declared_inputs

Step = Callable[..., tuple[object, object]]


class OwnRandomizer(Randomizer):
    """Its states are found on first use, so that one mistake does not stop a whole file loading.

    `settings` replace the defaults of the function's other parameters.
    """

    _built_in = False

    def __init__(
        self,
        name: str,
        step: Step,
        start: object,
        inputs: tuple[Input, ...] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        opening = " ".join((step.__doc__ or "").strip().split("\n\n")[0].split())
        super().__init__(name, opening or "Your own randomizer.", self._explored)
        self._step, self._start, self._inputs = step, start, inputs
        self._settings = dict(settings or {})
        self.__module__ = step.__module__

    def __call__(self, *arguments: Any, **named: Any) -> tuple[object, object]:
        """The function itself, so that one randomizer can be built on another."""
        return self._step(*arguments, **named)

    def __reduce__(self) -> str:
        return self.name  # pickled by name, as a function is

    def _explored(self) -> Workings:
        from oddsmith.randomizers.families.custom_states import explore
        from oddsmith.randomizers.families.custom_tables import tabled

        return tabled(explore(self._step, self._start, self._inputs, self._settings), self._inputs)


_NO_START: Any = object()


def randomizer(
    *misplaced: object,
    start: object = _NO_START,
    inputs: Mapping[str, Iterable[object]] | None = None,
) -> Callable[[Step], Randomizer]:
    """Make a randomizer of a function from a state to `(outcome, next state)`.

    The outcome is True or False, or else a tier or an item. The function can call `roll`, `chance`
    and `draw`. `start` is the first state, or a `Die` of first states. `inputs` lists the values of
    any further parameters that each draw is given, as in `{"shown": range(101)}`.
    """
    if misplaced or start is _NO_START:
        raise OddsmithError("A randomizer needs its first state, by name: @randomizer(start=0).")
    declared = () if inputs is None else declared_inputs(inputs)

    def decorate(step: Step) -> Randomizer:
        if not callable(step):
            raise OddsmithError("Put @randomizer(start=...) directly above a function.")
        return OwnRandomizer(getattr(step, "__name__", "randomizer"), step, start, declared)

    return decorate


def from_file(reference: str) -> Randomizer:
    """What `FILE.py:name` names. The file can also give a name to a built-in randomizer."""
    from oddsmith.rules.loading import load

    found: Randomizer = load(reference, "@randomizer", lambda value: isinstance(value, Randomizer))
    if isinstance(found, OwnRandomizer):
        return OwnRandomizer(reference, found._step, found._start, found._inputs)
    return found
