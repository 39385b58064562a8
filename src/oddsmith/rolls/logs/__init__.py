"""Chat logs of virtual tabletops. Every physical face counts, dropped and rerolled ones too."""

from oddsmith.errors import OddsmithError
from oddsmith.limits import TESTED_FACES
from oddsmith.report.words import listing
from oddsmith.rolls.cells import plain
from oddsmith.rolls.dice import honest_die
from oddsmith.rolls.entries import Entry, Found, Skipped
from oddsmith.rolls.logs import avrae, fantasy_grounds, foundry, roll20
from oddsmith.rolls.logs.log import Log
from oddsmith.rolls.options import ReadOptions


def read_log(data: bytes) -> Log | None:
    """Every throw in a log, or None if the text is not a log."""
    for reader in (foundry, roll20, fantasy_grounds, avrae):
        if reader.recognises(data):
            reader.read(data.decode(errors="replace"), log := Log(reader.KIND))
            return log
    return None


def found_in(log: Log, options: ReadOptions) -> Found:
    """An entry for each kind of die, or for each player's."""
    entries: dict[tuple[int, str, str], Entry] = {}
    odd, by_player = Skipped(), options.groups_by("player")
    for player, die, face, place in log.throws:
        faces = _faces(die)
        if face not in faces or not 1 < len(faces) <= TESTED_FACES.value:
            odd.add(f"{face} on a {die}", place)
            continue
        name = f"{player} {die}" if by_player else die
        key = (-len(faces), die, name)
        if key not in entries:
            entries[key] = Entry(name)
            entries[key].die = honest_die(die)
        entries[key].add_roll(face, place)
    skipped = [odd.sentence("roll", "that cannot be tested")] if odd.count else []
    skipped += (passed.sentence("roll", why) for why, passed in log.skipped.items())
    found = _picked([entries[key] for key in sorted(entries)], options)
    return Found(found, f"{log.kind}, counting every die rolled, dropped ones too", [], skipped)


def _faces(die: str) -> range:
    special = {"dF": range(-1, 2), "coin": range(2), "tens": range(0, 100, 10)}
    return special.get(die) or range(1, int(die[1:]) + 1)


def _picked(entries: list[Entry], options: ReadOptions) -> list[Entry]:
    """A log states its own dice, so naming a die picks among them."""
    if not options.die or not entries:
        return entries
    names = [entry.die.name if entry.die else "" for entry in entries]
    wanted = plain(options.die.name).removeprefix("1").replace("%", "100")
    if picked := [e for e, name in zip(entries, names, strict=True) if plain(name) == wanted]:
        return picked
    raise OddsmithError(
        f"This log has no rolls of {options.die.name}. It has {listing(dict.fromkeys(names))}.",
        option="die",
    )
