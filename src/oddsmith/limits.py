"""Limits on size and work, and the way to raise them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, log10
from types import MappingProxyType

from oddsmith.advice import front_door
from oddsmith.errors import LimitError, OddsmithError, quoted, unknown

LIMITS: dict[str, "Limit"] = {}
_allowed: ContextVar[Mapping[str, int]] = ContextVar("allowed", default=MappingProxyType({}))


class Limit:
    """The most of something that is taken on unasked. `unit` is what it counts, in the plural.

    A `fixed` limit guards what no setting could make work, and cannot be raised.
    """

    def __init__(self, name: str, default: int, unit: str, *, fixed: bool = False) -> None:
        self.name = name
        self.default = default
        self.unit = unit
        self.fixed = fixed
        LIMITS[name] = self

    @property
    def value(self) -> int:
        return _allowed.get().get(self.name, self.default)

    def check(self, needed: float, job: str, advice: str = "") -> None:
        """Refuse a job whose cost was counted beforehand. `job` opens the sentence."""
        if needed > self.value:
            problem = f"{job} needs {_roughly(needed)} {self.unit}; the limit is {self.value:,}."
            raise self._refusal(problem, advice, needed)

    def spent(self, job: str, advice: str = "") -> LimitError:
        """The refusal of a job that could not be counted beforehand and has used up its budget."""
        problem = f"{job} went past the limit of {self.value:,} {self.unit}."
        return self._refusal(problem, advice, 5 * self.value)

    def _refusal(self, problem: str, advice: str, needed: float) -> LimitError:
        enough = 2 * int(needed) if needed < 1000 * self.value else "N"
        raising = f"To raise the limit, {front_door().raise_limit(self.name, enough)}."
        error = LimitError(" ".join(filter(None, [problem, advice, "" if self.fixed else raising])))
        error.limit = self.name
        return error


@contextmanager
def allow(**limits: int) -> Iterator[None]:
    """Change limits by name inside a `with` block: `with allow(states=10_000_000): ...`."""
    for name, value in limits.items():
        if name not in LIMITS:
            raise unknown("limit", name, sorted(n for n in LIMITS if not LIMITS[n].fixed))
        if LIMITS[name].fixed:
            raise OddsmithError(f"The limit on {LIMITS[name].unit} cannot be changed.")
        if not isinstance(value, int | float) or not 1 <= value < inf:
            raise OddsmithError(f"The limit {name} must be 1 or more, not {quoted(value)}.")
    token = _allowed.set({**_allowed.get(), **{name: int(n) for name, n in limits.items()}})
    try:
        yield
    finally:
        _allowed.reset(token)


def allowed() -> dict[str, int]:
    """The limits changed so far, for `allow` to apply again in another process."""
    return dict(_allowed.get())


def _roughly(amount: float) -> str:
    if amount == inf:
        return "countless"
    return f"{round(amount):,}" if amount < 10**15 else f"about 10^{round(log10(amount))}"


# --- Dice and cards

# Room for a die with a million sides, or for a d1000 times a d1000.
OUTCOMES = Limit("outcomes", 2_000_000, "outcomes")
# Room for 10,000d6, whose 50,001 counts have up to 7,800 digits each.
DICE_BYTES = Limit("dice_bytes", 400_000_000, "bytes of exact counts")
# A step is one small multiplication and addition, so this is some twenty seconds of work.
DICE_STEPS = Limit("dice_steps", 150_000_000, "steps of dice arithmetic")
# Real rolls have four or five, and each one is a level of Python's stack.
MODIFIERS = Limit("modifiers", 100, "modifiers", fixed=True)
# A singleton deck has a hundred different cards.
KINDS = Limit("card_kinds", 250, "kinds of card or conditions")

# --- Notation

# The longest macros that people paste run to a few hundred characters.
NOTATION_LENGTH = Limit("notation_length", 100_000, "characters")
# Brackets are read and worked out by recursion, which must stay well inside Python's own limit.
NESTING = Limit("nesting", 50, "levels of nesting", fixed=True)
# Each name that depends on another is a level of recursion. Real rolls have two or three.
NAMED_ROLLS = Limit("named_rolls", 60, "named rolls", fixed=True)
# Each place in a pool is worked out by itself, and has a row of its own in the report.
RANKS = Limit("ranks", 100, "places")
# Squared for a variance, a longer number would no longer fit in a float.
DIGITS = Limit("digits", 100, "digits", fixed=True)
# Every die of a sample is kept, to be shown; a million take some ten seconds.
SAMPLE_STEPS = Limit("sample_steps", 1_000_000, "dice and operations")

# --- AnyDice programs

# The longest programs that people share run to some twenty thousand characters.
PROGRAM_LENGTH = Limit("program_length", 200_000, "characters")
# A step is one operation of a loop or a function, so this is some half a minute of work.
PROGRAM_STEPS = Limit("program_steps", 40_000_000, "steps of a program")
# Every output is kept, to be shown. Three loops, one inside another, make a few thousand.
PROGRAM_OUTPUTS = Limit("program_outputs", 10_000, "outputs")
# A sequence of this length takes up to 80 MB.
SEQUENCE_LENGTH = Limit("sequence_length", 2_000_000, "numbers in a sequence")
# Each call that is under way takes several levels of Python's stack.
CALL_DEPTH = Limit("call_depth", 2_000, "calls, one inside another", fixed=True)

# --- Rules

# One-die Liar's Dice takes 1.2 million; the sum of eight separate rolls of a d6 takes 13 million.
RULE_STEPS = Limit("rule_steps", 20_000_000, "rolls and choices replayed")
# A rule takes microseconds to get from one roll to the next.
RULE_SECONDS = Limit("rule_seconds", 4, "seconds")
# In f(a) + f(b), f(b) waits for f(a) to end. Parts that keep splitting would pile up for ever.
WAITING_PARTS = Limit("waiting_parts", 12, "parts waiting to be played")
# A plain loop with fewer than this is followed path by path, which takes no time that can be felt.
UNROLLED_STEPS = Limit("unrolled_steps", 100_000, "rolls and choices in a loop that is not merged")
# About three seconds of looking for the point beyond which an endless counter no longer matters.
ENDLESS_MOVES = Limit("endless_moves", 400_000, "moves followed in a loop with an endless counter")
# Fitting a simple strategy and trying it out takes about half a second for this many.
STRATEGY_MOVES = Limit("strategy_moves", 1_000_000, "moves in a game that gets a simple strategy")

# --- Exploring a game

# Two-player Pig to 100 has 480,447, or a million when an argument says whose turn it is.
STATES = Limit("states", 1_500_000, "states")
# A game that takes 10,000 moves just to reach its later states usually has a runaway counter.
LONG_GAME_STATES = Limit("long_game_states", 250_000, "states in a game over 10,000 moves long")
# About a second of looking ahead, and enough to cross a track of 200,000 squares with a d6.
RUNAWAY_MOVES = Limit("runaway_moves", 250_000, "moves tried while one argument kept growing")
# An argument that gets longer with every move would fill the memory before the states ran out.
GROWING_BYTES = Limit("growing_bytes", 2000, "bytes of arguments that keep getting longer")
# Each takes some 100 bytes while the game is solved. Pig to 100 has 3.4 million.
MOVES = Limit("moves", 25_000_000, "ways out of its states")
# Where a turn is stored once, only the positions between turns count. Yahtzee has 357,632.
BETWEEN_TURNS = Limit("between_turns", 3_000_000, "positions between turns")
# A few minutes. A turn's moves count again at each position: Yahtzee has 6 billion.
STAGED_MOVES = Limit("staged_moves", 100_000_000_000, "moves in all its turns")
# A step is about a microsecond of arithmetic on fractions.
SOLVER_STEPS = Limit("solver_steps", 60_000_000, "steps of arithmetic")
# Each setting is a whole solve.
SWEEP_SETTINGS = Limit("sweep_settings", 1_000, "settings")

# --- Bluffs

# The linear programme has an unknown for each. One-die Liar's Dice has about 49,000.
BLUFF_OPTIONS = Limit("bluff_options", 500_000, "options")
# Deciding whether a best strategy needs mixing is NP-hard. Past some seconds, `automatic` is null.
AUTOMATIC_STEPS = Limit("automatic_steps", 3_000_000, "steps")
# Where floats cannot tell two strategies apart, a game this small is solved again in fractions.
EXACT_OPTIONS = Limit("exact_options", 600, "options")
# Comparing all of a player's best strategies triples the time, and adds little to a long listing.
COMPARED_OPTIONS = Limit("compared_options", 6_000, "options")

# --- Policies and simulation

# Some minutes of sampling. Ten thousand plays of Pig to 100 pass through about 700,000 states.
SAMPLED_STEPS = Limit("sampled_steps", 50_000_000, "calls of the rule")
# Each of the rival's replies means solving the game again, so a large game is tried against fewer.
REPLY_PATHS = Limit("reply_paths", 400_000, "paths")

# --- Solving

# Fractions that nobody asked for take under a second. A loop's edges count several times over.
EXACT_EDGES = Limit("exact_edges", 150_000, "edges")
# Past this, the fractions of a game with loops never fit in the steps, even when asked for.
EXACT_LOOP_EDGES = Limit("exact_loop_edges", 400_000, "edges")
# A longer list takes seconds to print. Percentiles then come from sampling the solved game.
LISTED_RESULTS = Limit("listed_results", 300_000, "different totals")
# Each solves the whole game again. With three players and loops there may be nothing to find.
EQUILIBRIUM_EDGES = Limit("equilibrium_edges", 3_000_000, "edges of all the ways of playing tried")

# --- Abilities and races

# Pushing your luck on top of pushing your luck, with a d20, needs under a tenth of this.
TURN_BRANCHES = Limit("turn_branches", 2_000_000, "branches in one turn")
# A longer chain is taken to be a loop. Python's own stack allows little more.
TURN_STAGES = Limit("turn_stages", 200, "@state calls in a row in one turn", fixed=True)
# About a minute's work. An ability that looks at who leads needs a few dozen.
TURN_KINDS = Limit("turn_kinds", 50_000, "runs of one team's abilities")
# Each takes 8 bytes, several times over: about 1 GB in all. A track of 1,000 spaces fits.
RACE_FIGURES = Limit("race_figures", 40_000_000, "figures held at once")
# About 1 GB, which holds four teams on 50 spaces. A larger race is sampled.
RACE_CHANCES = Limit("race_chances", 120_000_000, "chances of winning held at once")
# A few minutes' work. A race of 40 spaces with tokens takes a thousandth of it.
RACE_STEPS = Limit("race_steps", 20_000_000_000, "steps")
# About half a minute. A race of three or more that is likely to take longer is sampled.
CROWD_STEPS = Limit("crowd_steps", 12_000_000_000, "steps")
# A second or two. In a sampled race, a larger pair of teams is judged by their paces alone.
PAIR_STEPS = Limit("pair_steps", 1_000_000_000, "steps for one pair of teams")
# Hundreds of rounds, for each 100 spaces. A sampled race that is still going may have no end.
RACE_MOVES = Limit("race_moves", 5_000, "moves")
# Some seconds a team, and enough for a track of several hundred. Past it, turns stay a decimal.
TURN_FRACTIONS = Limit("turn_fractions", 5_000_000, "steps of exact arithmetic")
# Far more than any track has spaces.
TURN_MOVES = Limit("turn_moves", 100_000, "different moves")
# Every pair of a cast of 300.
TEAMS = Limit("teams", 100_000, "teams or races")
# As many as sit at most tables, and as the reports have room for.
RACE_SEATS = Limit("race_seats", 6, "teams in one race", fixed=True)
# Each one is a level of recursion, and real teams have two or three.
TEAM_MEMBERS = Limit("team_members", 12, "abilities in one team", fixed=True)
# A bluff's linear programme grows with the square of this.
BLUFF_CLAIMS = Limit("bluff_claims", 1_000, "claims in a bluff", fixed=True)
# A minute or two. Every pair of 8 abilities, at 5 settings each, takes a thirtieth of it.
FIT_STEPS = Limit("fit_steps", 10_000_000_000, "steps in all the races of a fit")
# Under a second for each number of changes. Past it, only the most promising are tried.
FIT_SETTINGS = Limit("fit_settings", 500_000, "combinations of settings weighed at once")

# --- Randomizers and streams

# Each player carries a bit for every card, and each draw looks through them all.
SHUFFLED_CARDS = Limit("shuffled_cards", 100_000, "cards")
# Each state becomes rows of a table, in memory and in an exported file.
RANDOMIZER_STATES = Limit("randomizer_states", 50_000, "states")
# Finding those states runs the user's function once for every way that a draw can go.
RANDOMIZER_PATHS = Limit("randomizer_paths", 2_000_000, "ways for a draw to go")
# Each value of an input is a row of that table for every state. Hundredths of a percent fit.
INPUT_VALUES = Limit("input_values", 20_000, "values")
# A deck of 52 named cards takes under 1,000. A state that grows without end would fill memory.
STATE_CHARACTERS = Limit("state_characters", 10_000, "characters to write down")
# A count of misses has to fit a 32-bit integer in every engine.
COUNTED_TRIES = Limit("counted_tries", 1_000_000_000, "tries between hits", fixed=True)
# 50 million players of a 20-card deck, in 800 MB.
BATCH_WORDS = Limit("batch_words", 200_000_000, "words of 32 bits")

# --- Forecasts

# Some ten seconds a figure. A run of 400 in 1,000 cards, or of a million with dice, fits.
FORECAST_WORK = Limit("forecast_work", 10_000_000_000, "operations")
# A deck of 300 hits and 300 misses has 90,600. Each takes some 2 kB and 0.1 ms.
FORECAST_STATES = Limit("forecast_states", 100_000, "states")
# More than any game has made, and still well inside the range of a float.
FORECAST_DRAWS = Limit("forecast_draws", 10**18, "draws a player", fixed=True)
# A hundred for each person alive.
PLAYER_BASE = Limit("player_base", 10**12, "players", fixed=True)

# --- Audits

# Each different state that a log leads to is worked out once: some ten seconds and 500 MB in all.
AUDIT_MOVES = Limit("audit_moves", 2_000_000, "moves between states")

# --- Loot

# The largest card games have some 30,000 cards.
LOOT_ITEMS = Limit("loot_items", 100_000, "items")
# The chance of each number of copies is worked out, for every item.
LOOT_COPIES = Limit("loot_copies", 20_000, "copies or rolls")
# A second or two. Past it, runs that drop several items at once are simulated.
COLLECTION_STEPS = Limit("collection_steps", 400_000_000, "steps")
# About half a minute. A simulation that nobody asked for takes a tenth of it.
COLLECTION_ROLLS = Limit("collection_rolls", 300_000_000, "simulated rolls")
# A longer distribution is given in even steps of several runs.
COLLECTION_ROWS = Limit("collection_rows", 100_000, "rows of a distribution")
# Past this, a float cannot count single runs.
COLLECTION_RUNS = Limit("collection_runs", 10**14, "runs", fixed=True)
# Chances are right to about 1e-15, which must be small beside one player's share.
COLLECTORS = Limit("collectors", 10**10, "players", fixed=True)

# --- Roll files and spreadsheets

# Ten million dated rolls take about 150 MB.
FILE_BYTES = Limit("file_bytes", 500_000_000, "bytes")
# A workbook is held in memory as a full rectangle, however few of its cells are filled.
SHEET_CELLS = Limit("sheet_cells", 5_000_000, "cells")
# Each die in a file is a test of its own.
FILE_DICE = Limit("file_dice", 2_000, "dice in one file")
# Rolls are stored as 16-bit numbers.
TESTED_FACES = Limit("tested_faces", 10_000, "faces", fixed=True)

# --- Fairness

# About half a minute, and enough for any 10,000 rolls of a d20. Past it a p-value is approximated.
TRANSFORM_CELLS = Limit("transform_cells", 3_000_000_000, "cells of a Fourier transform")
# About ten seconds. Past it `--exact` gives a decimal, and says so.
FRACTION_STEPS = Limit("fraction_steps", 10_000_000_000, "steps of whole-number arithmetic")
# Floats count exactly only so far, and a billion rolls a second would take eleven days.
TESTED_ROLLS = Limit("tested_rolls", 10**15, "rolls", fixed=True)
# A plan takes hundreds of p-values, each the slower for every different chance. 5d6 has 13.
PLANNED_KINDS = Limit("planned_kinds", 30, "different chances among its faces")
# A live test weighs every face after every roll: a million rolls of a d20 take ten seconds or so.
LIVE_COUNTS = Limit("live_counts", 20_000_000, "rolls times faces")

# --- The page

# A year of chat from a busy table is a few megabytes.
UPLOAD_BYTES = Limit("upload_bytes", 50_000_000, "bytes sent from the page")
# Nobody watches a page for longer; the command line has no deadline.
PAGE_SECONDS = Limit("page_seconds", 60, "seconds for an answer on the page")
