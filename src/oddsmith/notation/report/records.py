"""What every report of `odds` says about a text: how it was read, and its keys in JSON."""

from collections.abc import Sequence

from oddsmith.dice.report.dice import short_name
from oddsmith.dice.report.running_totals import Ladder
from oddsmith.notation.compare import RollOdds
from oddsmith.report.model import Block, Bullets, More, Record, Text

_BRIEF_READINGS = 8


def read_as(answers: Sequence[RollOdds], title: str = "Read as") -> Block:
    readings = {answer.text: answer.reading for answer in answers}
    if len(readings) == 1:
        return Text(f"{title}: {answers[-1].reading}.")
    bullets = Bullets([f"{short_name(text)}: {words}" for text, words in readings.items()], title)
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
    return {**record, **figures}
