"""What every report on races says of the board, the play and the method."""

from itertools import groupby

from oddsmith.abilities.model.board import Track
from oddsmith.abilities.model.styles import AIMS
from oddsmith.abilities.racing.standings import RaceTerms
from oddsmith.abilities.report.common import NO_FURTHER_BACK, bluff_method, within
from oddsmith.advice import front_door
from oddsmith.limits import RACE_CHANCES
from oddsmith.report.figures import figure
from oddsmith.report.model import Block, More, Record, Text
from oddsmith.report.words import count_of, listing

_BRIEF_EFFECTS = 8


def over(track: Track) -> str:
    """`40 spaces`, and what is special about them."""
    return count_of(track.length, "space") + f" of {track.name}" * bool(track.effects)


def board_blocks(track: Track) -> list[Block]:
    """How the board was read."""
    if track.is_bare:
        return []
    effects = [f"{space}: {effect}" for space, effect in track.effects.items()]
    landing = f"Landing on a rival: {track.bump}." * bool(track.bump)

    def text(shown: list[str]) -> Text:
        return Text(
            f"{'Special spaces: ' + '; '.join(shown) + '.' if shown else ''} {landing}".strip()
        )

    if len(effects) <= _BRIEF_EFFECTS:
        return [text(effects)]
    brief = [*effects[:_BRIEF_EFFECTS], f"{len(effects) - _BRIEF_EFFECTS:,} more"]
    return [More([text(effects)], [text(brief)])]


def board_record(track: Track) -> list[Record]:
    return [
        {"space": space, "effect": str(effect), "to": effect.leads_to(space, track.length)}
        for space, effect in track.effects.items()
    ]


def sampling_record(terms: RaceTerms) -> Record:
    return {"sampled": terms.races, "seed": terms.seed if terms.races else None}


def margin(terms: RaceTerms, error: float) -> str:
    """For the end of a headline."""
    return f" (sampled: give or take {figure(100 * error, 1)} points)" if terms.races else ""


def method(terms: RaceTerms, error: float) -> str:
    how = (
        f"Worked out for every position on the track, rolling {terms.base_name}, in floating"
        f" point: the chances of winning are right to within {within(error)}."
    )
    if terms.races:
        solving = f" To solve it, {front_door().raise_limit(terms.too_large, 'N')}."
        needs_only_time = terms.too_large not in ("", RACE_CHANCES.name)
        how = (
            f"{'Too large to solve, so sampled' if terms.too_large else 'Sampled'} from"
            f" {terms.races:,} races with seed {terms.seed}, rolling {terms.base_name}: each chance"
            f" is within {figure(100 * error, 1)} points, 95 times in 100."
            f"{solving * needs_only_time}"
        )
    parts = [how, _plays(terms), bluff_method(terms.bluffers), NO_FURTHER_BACK * terms.retreats]
    return " ".join(filter(None, parts))


def _plays(terms: RaceTerms) -> str:
    plays = sorted(dict.fromkeys(terms.plays), key=lambda play: play[1])
    teams = {play: [name for name, _ in run] for play, run in groupby(plays, lambda p: p[1])}
    ways = {**AIMS, "random": "at random"}
    if terms.races:
        ways["win"] = "to win, by a close estimate of its chances"
    if len(teams) == 1:
        [play] = teams
        return f"Each team plays {ways.get(play, f'by the policy {play}')}."
    clauses = [
        f"{listing(names)} play{'s' * (len(names) == 1)} {ways.get(play, f'by the policy {play}')}"
        for play, names in teams.items()
    ]
    return f"Here {'; '.join(clauses)}."
