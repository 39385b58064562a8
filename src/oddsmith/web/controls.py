"""The label of each view's controls, by the keyword that the control stands for.

The page takes its labels from here, so advice that names a control names one that is there.
"""

VIEWS = {
    "odds": "Dice",
    "anydice": "AnyDice",
    "cards": "Cards",
    "streaks": "Compare",
    "tune": "Tune",
    "export": "Ship",
    "collect": "Loot",
    "audit": "Audit",
    "live": "Roll now",
    "fair": "From a file",
    "plan": "Plan a test",
    "balance": "Abilities",
    "race": "Races",
    "solve": "Rules",
}

_EXACT = {"exact": "Show fractions"}
_WORKING = {"explain": "Show the working"}
_PERCENTILE = {"percentile": "Percentiles"}
_PARAMETERS = {"settings": "Parameters", "sweep": "Range"}
_VARY = {"sweep": "Vary a setting"}
_SAMPLED = {"simulate": "Simulate this many", "seed": "Seed"}
_ALPHA = {"alpha": "False alarms"}
_TEST = {"die": "Die", "tolerance": "Tolerance for a face", **_ALPHA}
_PLAYERS = {
    "players": "Players",
    "per_hour": "Tries an hour",
    "hours": "Hours played",
    "inputs": "Changing odds",
    "in_turn": "Give them in turn",
}
_GAME = {
    "cast": "Cast",
    "settings": "Cast",
    "board": "Board",
    "track": "Track, in spaces",
    "base": "Usual roll",
    "landing": "On landing on a rival",
    **_VARY,
    **_WORKING,
    **_PERCENTILE,
}

CONTROLS: dict[str, dict[str, str]] = {
    "odds": {
        "rolls": "Rolls, one on each line",
        "dialect": "Read as written for",
        "ranks": "Each place in the pool",
        **_PARAMETERS,
        **_PERCENTILE,
        **_WORKING,
        **_EXACT,
    },
    "anydice": {"program": "Program", **_PARAMETERS, **_PERCENTILE, **_EXACT},
    "cards": {
        "deck": "Cards in the deck",
        "draw": "Cards drawn",
        "kinds": "Cards that matter",
        "want": "What the hand must hold",
        **_VARY,
        **_PERCENTILE,
        **_EXACT,
    },
    "streaks": {
        "specs": "Randomizers",
        "run": "Misses in a row",
        "hit": "Items that count as a hit",
        "hits": "Hits wanted",
        "price": "Price of a try",
        "damage": "Damage of a hit",
        "shortcut": "Show the usual rough count",
        **_PLAYERS,
        **_VARY,
        **_PERCENTILE,
    },
    "tune": {
        "rate": "Hit rate",
        "longest": "Most misses in a row",
        "frustrated": "Players with a run",
        "run": "Misses in a row",
        **_PLAYERS,
    },
    "export": {"specs": "Randomizer", "lang": "Language", "name": "Name", "namespace": "Namespace"},
    "collect": {
        "sheet": "Loot sheet",
        "dice": "Dice",
        "want": "Items wanted",
        "protect": "No duplicates until the table is done",
        "rolls": "Rolls in a run",
        "runs": "Chance within these runs",
        "players": "Players",
        "price": "Price of a run",
        "table": "Table to roll",
        "column": "Column of chances",
        "read_as": "Read the numbers as",
        "rarity": "A rarity's figure is",
        "independent": "Each roll gives",
        **_VARY,
        **_PERCENTILE,
        **_SAMPLED,
    },
    "audit": {
        "sheet": "Log",
        "specs": "Design",
        "hit": "Results that count as a hit",
        "player": "Columns that name the player",
        "attempt": "Column of attempts",
        "time": "Column of times",
        "result": "Column of results",
        "inputs": "Columns of changing odds",
        "only": "Read only the rows with",
        "sort": "Sort each player's rows",
        "gaps": "Allow for missing draws",
        **_ALPHA,
    },
    "live": {"rolls": "Or type each roll, then Enter", **_TEST},
    "fair": {
        "sheet": "Rolls",
        "read_as": "Read the numbers as",
        "column": "Test only",
        "ignore": "Leave out",
        "by": "Tell dice apart by",
        "faces": "Column of faces",
        "pool": "Pool the dice as one box",
        **_TEST,
        **_WORKING,
        **_EXACT,
    },
    "plan": {
        "die": "Die",
        "bias": "Bias to catch",
        "rolls": "Rolls",
        "power": "Chance of catching it",
        **_ALPHA,
    },
    "balance": {
        "partner": "Partners for",
        "pairs": "All pairs",
        "rivals": "Plain rivals to beat",
        "big": "A big move is at least",
        "target": "Worth to aim for",
        **_GAME,
        **_EXACT,
    },
    "race": {
        "teams": "Seats, in the order of play",
        "matrix": "Everyone, in pairs",
        "play": "Plays",
        "target": "Wins to aim for",
        **_GAME,
        **_SAMPLED,
    },
    "solve": {
        "rule": "Rule",
        "goal": "Figure to play for",
        "minimize": "Play for the lowest",
        "at": "Look up states where",
        "long_run": "Show the long run",
        "policy": "Play this way",
        "rival": "The rival plays",
        "target": "Worth to aim for",
        **_PARAMETERS,
        **_PERCENTILE,
        **_SAMPLED,
        **_WORKING,
        **_EXACT,
    },
}
