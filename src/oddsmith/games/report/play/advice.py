"""How to play, as any report of a solved game gives it: words, simple rules, tables and maps."""

from collections.abc import Iterator, Mapping
from typing import Any

from oddsmith.advice import front_door
from oddsmith.games.policy import Policy, matching_states
from oddsmith.games.report.play.maps import policy_map
from oddsmith.games.report.tables import datum, decision_tables, places_for
from oddsmith.games.strategy.simple_play import SimplePlay, fitting_cost
from oddsmith.limits import STRATEGY_MOVES
from oddsmith.report.figures import figure, percent
from oddsmith.report.model import Block, Bullets, More, Record, Text
from oddsmith.report.words import capital
from oddsmith.rules.forks import ME, player_text

_BRIEF_LINES = 12  # of advice
_FEW_DECISIONS = 8


def advice_blocks(policy: Policy, when: str = "") -> list[Block]:
    """Best play where it can be said, and a simple way to play where it cannot."""
    simplified = {(play.by, line) for play in policy.simple for line in play.words}
    said = [
        f"{capital(each.sentence)}."
        for each in policy.advice
        if (each.line.fork.by, each.line.fork.site.line) not in simplified
    ]
    lists = [
        _simple_list(play, sum(x.line.fork.by == play.by for x in policy.advice) > 1, when)
        for play in policy.simple
    ]
    lists += [Bullets(said, f"Best play{when}")] * bool(said)
    blocks: list[Block] = []
    room = _BRIEF_LINES
    for each in lists:
        if len(each.items) <= room or not blocks:
            blocks.append(each)
        else:
            start = Bullets(each.items[:room], each.title)
            blocks.append(More([each], [start] if each.items is said and room > 0 else []))
        room -= len(each.items) + 2
    moves = fitting_cost(policy.decisions.values)
    if moves > STRATEGY_MOVES.value and not all(each.is_complete for each in policy.advice):
        ask = front_door().raise_limit(STRATEGY_MOVES.name, (moves // 10**6 + 1) * 10**6)
        blocks.append(Text(f"To look for a simple strategy in a game this large, {ask}.", "quiet"))
    return blocks


def _simple_list(play: SimplePlay, is_one_of_several: bool, when: str) -> Bullets:
    items = [
        f"At line {line}, {words}." if is_one_of_several else capital(f"{words}.")
        for line, cases in play.words.items()
        for words in cases
    ]
    whose = "" if play.by is ME else f" for {player_text(play.by)}"
    return Bullets(items, f"A simple way to play{whose}{when}, which {_loss_words(play)}")


def _loss_words(play: SimplePlay) -> str:
    if not play.loss:
        return "is as good as best play"
    against = " against best play" * play.is_contested
    if play.is_chance:
        return f"gets {percent(play.value, 2)}{against}, giving up {figure(100 * play.loss)} points"
    places = places_for([play.value])
    is_share = play.loss < 0.2 * abs(play.value)
    gap = percent(play.loss / abs(play.value)) if is_share else figure(play.loss, places)
    return f"averages {figure(play.value, places)}{against}, giving up about {gap}"


def decision_blocks(
    policy: Policy, at: Mapping[str, Any], has_room: bool = False
) -> Iterator[Block]:
    """The short report has the tables if states were asked about, or if there are few decisions."""
    lines = policy.lines
    if at:
        states = matching_states(policy.decisions.values, at)
        lines = [line for whole in lines if (line := whole.within(states))]
    tables = decision_tables(lines) if lines else []
    is_small = has_room and len(lines) == 1 and len(policy) <= _FEW_DECISIONS
    yield from tables if at or is_small else [More(tables)]
    yield from policy_map(policy, at)


def simple_records(policy: Policy) -> list[Record]:
    return [
        {
            "by": datum(play.by),
            "rules": [{"line": line, "words": words} for line, words in play.words.items()],
            "value": play.value,
            "loss": float(play.loss),
        }
        for play in policy.simple
    ]
