"""Every team against every other, two at a time and in both seats."""

from itertools import combinations
from statistics import fmean

from oddsmith.abilities.racing.heats import Heat, HeatResult, Heats, joined
from oddsmith.abilities.racing.standings import Matrix, Standing
from oddsmith.errors import OddsmithError
from oddsmith.parallel import Crew


def matrix_of(heats: Heats, crew: Crew) -> Matrix:
    names = ["+".join(team) for team in heats.lineup]
    pairs = list(combinations(range(len(names)), 2))
    met: dict[str, dict[str, tuple[HeatResult, int]]] = {name: {} for name in names}
    refused: dict[str, OddsmithError] = {}
    for pair, answer in zip(pairs, crew.map("Races", heats, [*map(Heat, pairs)]), strict=True):
        one, other = (names[at] for at in pair)
        if isinstance(answer, OddsmithError):
            refused[f"{one} against {other}"] = answer
        else:
            met[one][other], met[other][one] = (answer, 0), (answer, 1)
    if len(refused) == len(pairs):
        raise next(iter(refused.values()))
    terms, doubts = joined(result for own in met.values() for result, _ in own.values())
    standings = []
    for name, own in met.items():
        wins = {rival: result.chances.wins[:, side] for rival, (result, side) in own.items()}
        against = {rival: float(chances.mean()) for rival, chances in wins.items()}
        gains = [result.chances.wins.trace() - 1 for result, _ in own.values()]
        errors = [float(result.chances.errors.max()) for result, _ in own.values()]
        if own:
            win = fmean(against.values())
            standings.append(Standing(name, win, max(errors), fmean(gains), against, terms))
    unsolved = {name: str(error) for name, error in refused.items()}
    return Matrix(tuple(standings), unsolved, doubts=doubts)
