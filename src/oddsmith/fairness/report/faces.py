"""A die's faces, as a table and as a chart against the band of an honest die."""

from collections.abc import Sequence
from fractions import Fraction

from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.intervals import FaceCount, questions, usual_counts
from oddsmith.fairness.report.phrases import confidence, gap_text, range_text
from oddsmith.report.figures import Figure, figure, percent
from oddsmith.report.model import Axis, Band, Bar, Block, Cell, Chart, More, Series, Table

_LISTED_FACES, _BRIEF_FACES, _FURTHEST_FACES = 120, 12, 8
_CHARTED_FACES = 120


def face_tables(faces: Sequence[FaceCount], alpha: Fraction, *, flagged: bool) -> Block:
    """`flagged` marks the faces that are off, which is misleading for a die that has passed."""
    flagged = flagged and any(face.off for face in faces)
    whole = _table(faces, _shown(faces, _LISTED_FACES, _LISTED_FACES), alpha, flagged)
    brief = _shown(faces, _BRIEF_FACES, _FURTHEST_FACES)
    return whole if brief is faces else More([whole], [_table(faces, brief, alpha, flagged)])


def _table(
    faces: Sequence[FaceCount], shown: Sequence[FaceCount], alpha: Fraction, flagged: bool
) -> Table:
    even = len({face.chance for face in faces}) == 1
    most = max(face.count for face in faces) or 1
    rows: list[list[Cell]] = [
        [
            outcome_text(face.face),
            face.count,
            *([] if even else [Figure(face.expected, 1)]),
            gap_text(face.count / face.expected) if face.expected else "",
            range_text(face.low / face.chance, face.high / face.chance),
            *([_flag(face)] if flagged else []),
            Bar(face.count / most),
        ]
        for face in shown
    ]
    caption = f"A fair share is {figure(faces[0].expected, 1)}. " * even
    caption += f"The ranges hold for every face at once, with {confidence(alpha)}."
    if len(rows) < len(faces):
        caption += f" These are the {len(rows)} of {len(faces):,} faces that strayed most."
    headers = ["Face", "Count", *["Expected"] * (not even), "Off by", "Could truly be off by"]
    return Table("", [*headers, *[""] * flagged, ""], rows, caption, topic="faces")


def band_chart(name: str, faces: Sequence[FaceCount], alpha: Fraction) -> Chart:
    rolls, risk = sum(face.count for face in faces), float(alpha) / questions(len(faces))
    shown = _shown(faces, _CHARTED_FACES, _CHARTED_FACES // 2)
    usual = {chance: usual_counts(chance, rolls, risk) for chance in {f.chance for f in shown}}
    band = [(outcome_text(face.face), *usual[face.chance]) for face in shown]
    points = [(label, face.count) for (label, _, _), face in zip(band, shown, strict=True)]
    outside = [p for p, (_, low, high) in zip(points, band, strict=True) if not low <= p[1] <= high]
    series = [Series("Count", points, "point")]
    series += [Series("Outside the band", outside, "point")] if outside else []
    return Chart(
        f"{name}: counts against an honest die",
        Axis("Face" if len(shown) == len(faces) else "The faces that strayed most"),
        Axis("Times rolled", from_zero=False),
        series,
        Band(
            f"Where all of an honest die's counts fall, {percent(1 - alpha, 4)} of the time", band
        ),
    )


def _flag(face: FaceCount) -> str:
    return "" if not face.off else "too often" if face.count > face.expected else "too seldom"


def _shown(faces: Sequence[FaceCount], most: int, furthest: int) -> Sequence[FaceCount]:
    """Every face, or if there are too many, those that strayed most, still in order."""
    if len(faces) <= most:
        return faces
    strays = [(face.count - face.expected) ** 2 / face.chance for face in faces]
    places = sorted(range(len(faces)), key=lambda place: -strays[place])[:furthest]
    return [faces[place] for place in sorted(places)]
