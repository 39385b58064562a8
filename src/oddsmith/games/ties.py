"""What a reader must know when an answer turns on ties, or when no equilibrium was found."""

from collections.abc import Collection, Hashable

from oddsmith.advice import Doubt
from oddsmith.engine.players.equilibrium import JointPlay
from oddsmith.games.scoring import figure_text
from oddsmith.report.figures import figure, percent
from oddsmith.report.words import capital, listing
from oddsmith.rules.forks import ME, player_text

_SHOWN = 4  # figures named in one doubt


def play_doubts(
    joint: JointPlay, players: Collection[Hashable], chances: Collection[Hashable]
) -> list[Doubt]:
    """`chances` are the figures that read as percentages."""
    said = []
    if joint.regret:
        who = max(joint.regrets, key=joint.regrets.__getitem__)
        gain = percent(joint.regret, 2) if who in chances else figure(joint.regret, 4)
        said.append(
            "No way of playing was found that suits every player at once: this game may have no"
            " pure equilibrium, as can happen when it has loops. The figures are for the nearest"
            f" found, where {_who(who)} could still gain {gain} from some position by playing"
            " otherwise (the regret)."
        )
    elif not joint.is_even:
        said.append(
            "Splitting every tie evenly would not be best play here, so some ties are settled one"
            " way. Settling them another way could give other figures."
        )
    if joint.other:
        amounts = (
            f"{player_text(name) if name in players else figure_text(name)} gets"
            f" {percent(amount, 2) if name in chances else figure(amount)}"
            for name, amount in joint.other.items()
        )
        said.append(
            "This is not the only way of playing that suits every player at once (equilibrium)."
            f" In another, {listing(amounts)}."
        )
    spans = {name: span for name in joint.ties if (span := _span(joint, name, players, chances))}
    if spans:
        among = [name for name in spans if name in players]
        whose = [*dict.fromkeys(who for name in among or spans for who in joint.indifferent[name])]
        subject = capital(listing(map(_who, whose)))
        role = f" (a kingmaker{'' if len(whose) == 1 else ' each'})" if among else ""
        said.append(
            f"{subject} can face options that are equally good for them but"
            f" {'not for the other players' if among else 'differ in other ways'}{role}, and"
            f" {'takes' if len(whose) == 1 else 'take'} each equally often. With ties broken"
            f" otherwise, {listing(list(spans.values())[:_SHOWN])}."
        )
    return [Doubt(words) for words in said]


def _span(
    joint: JointPlay, name: Hashable, players: Collection[Hashable], chances: Collection[Hashable]
) -> str:
    """Empty if the two ends look the same."""
    show = percent if name in chances else figure
    low, high = (show(end, 2) for end in joint.ties[name])
    subject = player_text(name) if name in players else figure_text(name)
    return f"{subject} runs from {low} to {high}" if low != high else ""


def _who(player: Hashable) -> str:
    return "the player" if player is ME else player_text(player)
