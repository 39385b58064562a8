"""One real die on the table, and the modifiers that change it without rolling anything."""

from oddsmith.notation.modifiers import Clamp, Counting, Keep, Shift, Value, settled
from oddsmith.notation.report.reading import number_text


class Rolled:
    """One die on the table, or one total in a group. `marks` names what has happened to it."""

    __slots__ = ("faces", "marks", "story", "value")

    def __init__(self, face: Value) -> None:
        self.value = face
        self.faces = [face]
        self.story = [number_text(face)]
        self.marks: tuple[str, ...] = ()

    def mark(self, mark: str, sign: str = "") -> None:
        self.story.append(sign)
        if mark not in self.marks:
            self.marks += (mark,)

    def absorb(self, later: "Rolled", joiner: str) -> None:
        """Make a later roll part of this die's story."""
        self.faces += later.faces
        self.story += [joiner, *later.story]
        for mark in later.marks:
            self.mark(mark)

    def replace_with(self, fresh: "Rolled") -> None:
        self.mark("rerolled")
        self.absorb(fresh, "->")
        self.value = fresh.value

    def __str__(self) -> str:
        story = "".join(self.story)
        return f"({story})" if "dropped" in self.marks else story


def standing_dice(dice: list[Rolled]) -> list[Rolled]:
    return [die for die in dice if "dropped" not in die.marks]


def mark_dropped(keep: Keep, dice: list[Rolled]) -> None:
    chosen = set(keep.which.places([die.value for die in dice]))
    for place, die in enumerate(dice):
        if (place in chosen) == keep.drop:
            die.mark("dropped")


def change_faces(change: Clamp | Shift, dice: list[Rolled]) -> None:
    for die in dice:
        if isinstance(change, Shift):
            value = die.value + change.by
        else:
            value = (max if change.side == "low" else min)(die.value, settled(change.bound))
        if value != die.value:
            die.value = value
            die.mark("changed", f"={number_text(value)}")


def mark_counted(score: Counting, dice: list[Rolled]) -> None:
    marks = {"count": ("counted", "*"), "set": ("changed", f"={number_text(settled(score.to))}")}
    for die in dice:
        if score.which.matches(die.value):
            die.mark(*marks.get(score.kind, ("failed", "x")))
