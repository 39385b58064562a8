"""How to play, as any report of a solved game gives it: words, simple rules, tables and maps."""

from collections.abc import Hashable, Iterator, Mapping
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
    lists = [_simple_list(play, _needs_lines(policy, play.by), when) for play in policy.simple]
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


def _needs_lines(policy: Policy, player: Hashable) -> bool:
    """Whether a player's choices can be told apart only by where they are in the rule."""
    offers = [x.line.fork.options for x in policy.advice if x.line.fork.by == player]
    names = [option for offer in offers for option in offer]
    is_named = all(isinstance(name, str) for name in names) and len({*names}) == len(names)
    return len(offers) > 1 and not is_named


def _simple_list(play: SimplePlay, needs_lines: bool, when: str) -> Bullets:
    items = [
        f"At line {line}, {words}." if needs_lines else capital(f"{words}.")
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
    gap = "under 0.01%" if play.loss < 1e-4 * abs(play.value) else f"about {gap}"
    return f"averages {figure(play.value, places)}{against}, giving up {gap}"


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
