"""What every report of `odds` says about a text: how it was read, and its keys in JSON."""

from collections.abc import Sequence

from oddsmith.dice.report.running_totals import Ladder
from oddsmith.notation.compare import RollOdds
from oddsmith.report.model import Block, Bullets, More, Record, Text

_BRIEF_READINGS = 8
_LONGEST_LABEL = 40


def labels(answers: Sequence[RollOdds]) -> dict[str, str]:
    """What to call each text in a sentence or a column. One too long for that is numbered."""
    texts = dict.fromkeys(answer.text for answer in answers)
    return {
        text: short
        if len(short) <= _LONGEST_LABEL
        else f"Roll {at}"
        if len(texts) > 1
        else "This roll"
        for at, text in enumerate(texts, 1)
        for short in [" ".join(text.split())]
    }


def shown_name(answer: RollOdds, labels: dict[str, str]) -> str:
    return answer.name.replace(answer.text, labels[answer.text], 1)


def read_as(answers: Sequence[RollOdds], title: str = "Read as") -> Block:
    readings = {answer.text: answer.reading for answer in answers}
    if len(readings) == 1:
        return Text(f"{title}: {answers[-1].reading}.")
    names = labels(answers)
    bullets = Bullets([f"{names[text]}: {words}" for text, words in readings.items()], title)
    return More([bullets]) if len(readings) > _BRIEF_READINGS else bullets


def roll_record(answer: RollOdds, figures: Record) -> Record:
    record: dict[str, object] = {"name": answer.name, "text": answer.text}
    record |= {"reading": answer.reading, "settings": answer.settings}
    if answer.rank:
        record["rank"] = answer.rank
    if answer.question:
        record["p"] = Ladder(answer.die).exactly(1)
    if answer.words:
        record["chances"] = {word: Ladder(answer.die).exactly(word) for word in answer.words}
    return {**record, **figures, "name": answer.name}
