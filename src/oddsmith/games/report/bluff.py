"""The report on a game with hidden information."""

from fractions import Fraction

from oddsmith.advice import Option
from oddsmith.games.distribution import Distribution
from oddsmith.games.hidden.bluff import Bluff
from oddsmith.games.hidden.decisions import MixedDecision, Strategies, met, sentences
from oddsmith.games.report.bluff_phrases import condition
from oddsmith.games.report.bluff_records import flat_records, nested_records
from oddsmith.report.figures import Figure, Number, exact_text, figure, percent
from oddsmith.report.model import (
    Axis,
    Block,
    Bullets,
    Cell,
    HeatMap,
    More,
    Record,
    Report,
    Table,
    Text,
)
from oddsmith.report.words import capital, count_of
from oddsmith.rules.forks import Player, option_text

_FIRST_SENTENCES, _MOST_SENTENCES = 7, 60
_SITUATIONS_SHOWN, _OPTIONS_SHOWN = 20, 10
_SHORT_FRACTION = 10**6


def report(bluff: Bluff) -> Report:
    findings, maximiser = bluff._solved.findings, bluff._solved.game.maximiser
    blocks: list[Block] = [Text(findings.summary, "warning" if bluff.dull else "plain")]
    if details := findings.details(bluff.never):
        blocks.append(Bullets(details))
    tables: list[Table] = []
    for player in Player:
        aim = "high" if player is maximiser else "low"
        blocks += strategy_blocks(bluff.policy, player, f"{player}, who wants the result {aim}")
        title = f"The average result of each option, against {player.other}'s strategy"
        tables += worth_tables(bluff.policy, player, title)
    blocks.append(More([*tables, *_outcomes(bluff).blocks(bluff.name)]))
    if bluff._explain:
        from oddsmith.games.report.bluff_working import working

        blocks += working(bluff._solved)
    return Report(
        _headline(bluff),
        blocks,
        _method(bluff),
        lambda: [_record(bluff)],
        lambda: _rows(bluff),
    )


def _headline(bluff: Bluff) -> str:
    how = ("", ", with best play", ", when both players play their best")
    played = how[len(bluff._solved.findings.choosers)]
    if all(type(outcome) is bool for outcome in bluff.distribution.weights):
        share = f"{percent(bluff.value, 2)} of the time{_fraction(bluff.value)}"
        return f"{bluff.name} comes out true {share}{played}."
    return f"{bluff.name} is worth {amount(bluff.value)} on average{played}."


def amount(value: Number) -> str:
    """`4.575 (183/40)`."""
    return figure(value, 4) + _fraction(value)


def _fraction(value: Number) -> str:
    """A fraction too long to take in is left for the exact form."""
    if isinstance(value, Fraction) and 1 < value.denominator < _SHORT_FRACTION > abs(value):
        return f" ({exact_text(value)})"
    return ""


def strategy_blocks(strategies: Strategies, player: Player, title: str) -> list[Block]:
    """One player's strategy in words, and as a map."""
    lines = sentences(strategies, player)
    if not lines:
        return []
    every, first = Bullets(_cut(lines, _MOST_SENTENCES), title), _cut(lines, _FIRST_SENTENCES)
    words = every if first == lines else More([every], instead=[Bullets(first, title)])
    return [words, _map(met(strategies, player), player)]


def _cut(lines: list[str], most: int) -> list[str]:
    if (more := len(lines) - most) <= 1:
        return lines
    return [*lines[:most], f"And {more:,} more: {Option('csv', True)} lists every situation."]


def worth_tables(strategies: Strategies, player: Player, title: str) -> list[Table]:
    """What each option is worth in the situations that come up, unless that is too much to read."""
    own = met(strategies, player)
    names = [*dict.fromkeys(option_text(option) for each in own for option in each.options)]
    if not own or len(own) > _SITUATIONS_SHOWN or len(names) > _OPTIONS_SHOWN:
        return []
    rows = [_worth_row(decision, names) for decision in own]
    if any(row[-1] for row in rows):
        return [Table(title, ["Situation", *names, "Never best"], rows)]
    return [Table(title, ["Situation", *names], [row[:-1] for row in rows])]


def _worth_row(decision: MixedDecision, names: list[str]) -> list[Cell]:
    known = zip(decision.options, decision.worths, strict=True)
    worths = {option_text(option): Figure(worth, 3) for option, worth in known if worth is not None}
    never = ", ".join(map(option_text, decision.never))
    return [_label(decision), *map(worths.get, names), never]


def _label(decision: MixedDecision) -> str:
    return capital(condition(decision._clues))


def _map(decisions: list[MixedDecision], player: Player) -> HeatMap:
    likeliest = sorted(decisions, key=lambda decision: -decision.reach)[:_SITUATIONS_SHOWN]
    drawn = set(map(id, likeliest))
    cells = [
        (option_text(option), _label(decision), p)
        for decision in decisions
        if id(decision) in drawn
        for option, p in zip(decision.options, decision.p, strict=True)
        if p or len(decision.options) <= _OPTIONS_SHOWN
    ]
    part = f", in the {len(drawn)} likeliest situations" if len(drawn) < len(decisions) else ""
    title = f"How often {player} takes each option{part}"
    return HeatMap(title, Axis("Option"), Axis("Situation"), Axis("Taken", percent=True), cells)


def _method(bluff: Bluff) -> str:
    programme = f"a linear programme over {count_of(bluff._solved.options, 'option')}"
    if bluff.exploitability:
        how = f"Floating point, within {figure(bluff.error)}: {programme}."
        check = f"at most {figure(bluff.exploitability)}"
    else:
        how = f"Exact: {programme}, solved in fractions."
        check = "nothing"
    left_out = f" A chance of {figure(bluff.tail)} from endless rolls is left out." * bool(
        bluff.tail
    )
    return (
        f"{how}{left_out} A separate best-response check finds that either player could gain"
        f" {check} by changing strategy (the exploitability). Other strategies may be as good, and"
        " may give other chances of each result."
    )


def _record(bluff: Bluff) -> Record:
    return {
        "name": bluff.name,
        "value": bluff.value,
        "error": bluff.error,
        "tail": bluff.tail,
        "exploitability": bluff.exploitability,
        "automatic": bluff.automatic,
        "rival_automatic": bluff.rival_automatic,
        "rival_matters": bluff.rival_matters,
        "dull": bluff.dull,
        "never": bluff.never,
        "percentiles": _outcomes(bluff).percentiles({}),
        "policy_words": bluff.policy_words,
        "simple_play": [],
        "policy": nested_records(bluff.policy),
        "policy_complete": bluff.policy_complete,
        "distribution": _outcomes(bluff).records(),
        "distribution_tail": bluff.distribution_tail,
    }


def _outcomes(bluff: Bluff) -> Distribution:
    return Distribution(bluff.distribution, exact=isinstance(bluff.value, Fraction))


def _rows(bluff: Bluff) -> list[Record]:
    lead = {"name": bluff.name, "value": bluff.value}
    return [lead | row for row in flat_records(bluff.policy)] or [lead]
