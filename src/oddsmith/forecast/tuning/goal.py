"""What `tune` is asked to achieve."""

from dataclasses import dataclass
from fractions import Fraction

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.question import Amount, StreakQuestion, amount_of
from oddsmith.report.figures import as_chance, as_whole, percent
from oddsmith.report.words import count_of


@dataclass(frozen=True)
class Goal:
    """At most `longest` misses in a row, and a run for at most a `share` of the players."""

    rate: Fraction
    longest: int | None
    share: Fraction | None
    question: StreakQuestion

    def __str__(self) -> str:
        rate = f"hits {percent(self.rate, 4)} of the time"
        parts = ["truly hits at every chance shown" if self.question.mix else rate]
        if self.longest is not None:
            parts.append(f"never misses more than {count_of(self.longest, 'time')} in a row")
        if self.share is not None:
            question = self.question
            parts.append(f"deals {question.run_words} in {question.draw_words} to {self.victims}")
        return " and ".join(parts)

    @property
    def victims(self) -> str:
        players = self.question.players
        if not self.share:
            return "nobody"
        if players == 1:
            return f"at most {percent(self.share, 4)} of players"
        return f"an average of at most {count_of(self.share * players, 'player')} in {players:,}"


def share_of(frustrated: Amount, players: int | None) -> Fraction:
    """A budget is a share if it is a percentage or less than 1, and otherwise a head count."""
    what = "The budget of frustrated players"
    if "%" in quoted(frustrated) or amount_of(frustrated, what) < 1:
        return as_chance(frustrated, what)
    count = as_whole(frustrated, what)
    if players is None:
        raise OddsmithError(
            f"{count_of(count, 'frustrated player')} out of how many? Add {Option('players')}, or"
            f" give a share such as {Option('frustrated', '1%')}.",
            option="players",
        )
    return min(Fraction(1), Fraction(count, players))
