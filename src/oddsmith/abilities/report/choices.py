"""The choices that abilities make in races, as `explain` shows them."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from oddsmith.abilities.racing.standings import ChoiceMade
from oddsmith.report.figures import Percent
from oddsmith.report.model import Block, Cell, Record, Table, Text
from oddsmith.report.words import spans

_BRIEF_ROWS = 24
_LONGEST_SPACES, _FIRST_SPACES = 44, 7


def choice_blocks(choices: Sequence[ChoiceMade]) -> list[Block]:
    if not choices:
        return [Text("There are no choices to explain: nothing here calls choose() or spend().")]
    tables = [_table(team, list(own)) for team, own in groupby(choices, attrgetter("team"))]
    caption = (
        "Counted over many sampled races. Mostly from gives the spaces of the team to move on which"
        " the other option is the usual one; where it is blank, the rivals or the tokens decide."
    )
    return [*tables, Text(caption, "quiet")]


def choice_records(choices: Sequence[ChoiceMade], team: str) -> list[Record]:
    return [choice._asdict() for choice in choices if choice.team == team]


def _table(team: str, choices: list[ChoiceMade]) -> Table:
    if len(choices) > _BRIEF_ROWS:  # the real decisions first, and of those the commonest
        choices.sort(key=lambda choice: (len(choice.shares) == 1, -choice.per_race))
    rows: list[list[Cell]] = []
    for choice in choices:
        whose = f"{choice.ability}: " * (choice.ability != team)
        usual, *others = choice.shares
        opening: list[Cell] = [whose + (choice.after or "at the start"), usual]
        rows += [opening] * (not others)
        for other in others:
            rows.append([*opening, other, Percent(choice.shares[other], 1), _spaces(choice, other)])
            opening = ["", ""]
    headers = ["When", "Usually", "Or else", "How often", "Mostly from"]
    width = max(at + 1 for row in rows for at, cell in enumerate(row) if cell)
    return Table(
        f"What {team} chooses", headers[:width], [r[:width] for r in rows], brief=_BRIEF_ROWS
    )


def _spaces(choice: ChoiceMade, option: str) -> str:
    spaces = choice.spaces[option]
    if len(spans(spaces)) <= _LONGEST_SPACES:
        return spans(spaces)
    return f"{', '.join(map(str, spaces[:_FIRST_SPACES]))} and {len(spaces) - _FIRST_SPACES} more"
