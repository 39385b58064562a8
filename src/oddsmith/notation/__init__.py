"""Dice notation: text to syntax tree, and from there to a Die, to words or to one roll."""

from typing import TYPE_CHECKING

from oddsmith.notation.formulas import odds

__all__ = ["odds", "sample"]

if TYPE_CHECKING:
    from oddsmith.notation.samples import sample
else:

    def __getattr__(name: str) -> object:
        if name != "sample":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from oddsmith.notation.samples import sample  # on first use, so that odds starts fast

        return sample
