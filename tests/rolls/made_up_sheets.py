"""Sheets of known dice, some loaded, laid out and labelled as people do it.

Nothing here is taken from the reader. A layout belongs here if a person could tell from the sheet
alone which dice were rolled. To try many: python -m tests.rolls.made_up_sheets FIRST_SEED COUNT
"""

import csv
import io
import random
import sys
from collections import Counter
from datetime import date, timedelta
from fractions import Fraction
from itertools import accumulate, zip_longest
from typing import NamedTuple

import openpyxl

from oddsmith import OddsmithError
from oddsmith.fairness.rivals import doubts_about
from oddsmith.rolls import Source, read_rolls

COLOURS = ["Red", "Blue", "Green", "White", "Black", "Amber", "Teal", "Smoke", "Bone", "Copper"]
PET_NAMES = [
    "Mean Green", "Old Faithful", "Lucky", "The Betrayer", "Sum Guy", "Total Recall", "Average Joe",
    "Crit Machine", "Night Sky", "Level Best", "Grandad's", "Time Bandit", "Number One", "Die Hard",
]  # fmt: skip
MAKERS = ["Chessex", "Koplow", "GameScience", "Casino", "Wiz", "Q Workshop", "3D printed", "Kraken"]
PEOPLE = ["Wren", "Osk", "Talia", "Brân", "Zoë", "Mo"]
CHECKS = ["Attack", "Stealth", "Save"]
TITLES = ["Dice test", "Are my dice fair?", "Rolls for maths project", "Tested 14 March 2025"]
ROLL_WORDS = [
    "Roll",
    "Result",
    "Value",
    "roll",
    "Outcome",
    "Rolled",
    "Face",
    "Number rolled",
    "Pips",
]


class Rolled(NamedTuple):
    name: str
    sides: int
    rolls: list[int]

    @property
    def counts(self):
        return [self.rolls.count(face) for face in range(1, self.sides + 1)]


class Sheet(NamedTuple):
    layout: str
    source: Source
    dice: list[Rolled]


def some_dice(rng, least=1, most=6, alike=False, even=False, sizes=(4, 6, 6, 6, 8, 10, 12, 20, 20)):
    count = rng.randint(least, most)
    mixed = not alike and rng.random() < 0.3
    sides = [rng.choice(sizes) for _ in range(count)] if mixed else [rng.choice(sizes)] * count
    colours = rng.sample(COLOURS, count)
    names = rng.choice(
        [
            colours,
            [colour.lower() for colour in colours],
            rng.sample(PET_NAMES, count),
            rng.sample(MAKERS + PET_NAMES, count),
            [f"{colour} d{n}" for colour, n in zip(colours, sides, strict=True)],
            [f"d{n}_{colour.lower()}" for colour, n in zip(colours, sides, strict=True)],
            *([form.format(n + 1) for n in range(count)] for form in ("Die {}", "#{}", "D{}")),
            list("ABCDEFGHIJ"[:count]),
        ]
    )
    length = max(sides) * rng.choice([5, 6, 8, 10, 15]) + rng.choice([10, 10, 20, 17])
    ragged = not even and rng.random() < 0.3
    return [
        Rolled(name, n, thrown(rng, n, length + ragged * rng.randrange(25)))
        for name, n in zip(names, sides, strict=True)
    ]


def thrown(rng, sides, times):
    weights = [1.0] * sides
    fault = rng.random()
    if fault < 0.15:
        weights[rng.randrange(sides)] = rng.choice([1.5, 2, 3, 6])
    elif fault < 0.2:
        weights[rng.randrange(sides)] = rng.choice([0, 0.3])
    elif fault < 0.25:
        weights = [1 + face / sides for face in range(sides)]
    return rng.choices(range(1, sides + 1), weights, k=times)


def distraction(rng, rows):
    """A heading and a column that have nothing to do with the dice."""
    each, start = rng.choice([1, 5, 12]), date(2024, 1, 1) + timedelta(rng.randrange(300))
    form = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y"])
    kinds = [
        (["Date", "Day", "When"], lambda i: (start + timedelta(i // each)).strftime(form)),
        (["Time", "Timestamp"], lambda i: f"{19 + i // 120}:{i // 2 % 60:02}"),
        (["Session", "Night", "Batch", "Sitting"], lambda i: 1 + i // 15),
        (["Temperature", "Temp (F)", "Room °C"], lambda i: round(rng.gauss(45, 9))),
        (["Drop height", "cm"], lambda i: rng.choice([15, 30, 45])),
        (["Notes", "Comment"], lambda i: rng.choice(["fell off table", "re-rolled"] + [""] * 20)),
        (["Surface", "Tray"], lambda i: rng.choice(["felt", "wood"])),
        (["Seconds", "Spin time"], lambda i: round(rng.uniform(0.5, 3), 1)),
        (["Level", "Party level"], lambda i: 3 + i // 40),
        (["Cocked?", "Used tower"], lambda i: rng.choice(["no"] * 6 + ["yes"])),
    ]
    headings, cell = rng.choice(kinds)
    return [rng.choice(headings), *map(cell, range(rows))]


def table(rng, columns, numbered=0.5, distractions=(0, 0, 1, 2)):
    rows = max(map(len, columns)) - 1
    columns = [*columns]
    others = {
        own[0]: own for own in (distraction(rng, rows) for _ in range(rng.choice(distractions)))
    }
    for other in others.values():
        columns.insert(rng.choice([0, len(columns)]), other)
    if rng.random() < numbered:
        heading = rng.choice(["#", "No.", "Trial", "Roll #", "", "n", "Throw", "Attempt", "obs"])
        columns.insert(0, [heading, *range(first := rng.choice([1, 1, 0]), rows + first)])
    return [list(row) for row in zip_longest(*columns, fillvalue="")]


def a_column_each(rng):
    dice = some_dice(rng)
    columns = [[die.name, *die.rolls] for die in dice]
    if len(dice) > 1 and rng.random() < 0.35:
        heading, work = rng.choice(
            [("Total", sum), ("Sum", sum), ("Together", sum), ("Highest", max), ("Best", max)]
        )
        columns.append([heading, *map(work, zip(*(die.rolls for die in dice), strict=False))])
        return table(rng, columns), dice
    rows = table(rng, columns)
    if rows[0][0] not in [die.name for die in dice] and rng.random() < 0.3:
        means = {die.name: round(sum(die.rolls) / len(die.rolls), 2) for die in dice}
        rows += [[], [rng.choice(["Average", "Mean"]), *(means.get(h, "") for h in rows[0][1:])]]
    return rows, dice


def a_row_for_each_roll(rng):
    dice = some_dice(rng, 2)
    rolls = [(at, die, roll) for die in dice for at, roll in enumerate(die.rolls, 1)]
    if in_turn := rng.random() < 0.4:
        rolls.sort(key=lambda entry: entry[0])
    once = not in_turn and rng.random() < 0.2
    heading = rng.choice(
        ["Die", "Dice", "Die name", "Which die", "dice_id", "Set", "Brand", "Label"]
    )
    columns = [[heading, *(die.name * (at == 1 or not once) for at, die, _ in rolls)]]
    if rng.random() < 0.3:
        form = rng.choice([("Sides", "{}"), ("Type", "d{}"), ("Size", "D{}")])
        columns.append([form[0], *(form[1].format(die.sides) for _, die, _ in rolls)])
    columns.append([rng.choice(ROLL_WORDS), *(roll for *_, roll in rolls)])
    if rng.random() < 0.3:
        columns.insert(rng.randrange(3), ["Rep", *(at for at, *_ in rolls)])
    return table(rng, columns, numbered=0.2), dice


def a_campaign(rng):
    [die] = some_dice(rng, 1, 1, sizes=[20])
    modifiers = [rng.choice([-1, 0, 2, 3, 4, 5, 7]) for _ in die.rolls]
    totals = [roll + bonus for roll, bonus in zip(die.rolls, modifiers, strict=True)]
    targets = [rng.choice([10, 12, 13, 15, 18]) for _ in totals]
    hits = [total >= target for total, target in zip(totals, targets, strict=True)]
    natural = rng.choice(["Natural", "Nat", "d20", "Raw roll", "Die", "Roll", "Natural Value"])
    shown = [f"Nat{n}" if n in (1, 20) and natural.startswith("Nat") else n for n in die.rolls]
    optional = [
        [rng.choice(["Player", "Character", "PC"]), *rng.choices(PEOPLE[:4], k=len(totals))],
        [rng.choice(["Skill", "Type of Roll", "For"]), *rng.choices(CHECKS, k=len(totals))],
        [rng.choice(["Mod", "Bonus", "Modifier", "Plus"]), *modifiers],
        [rng.choice(["Total", "Result", "Final", "Total Value"]), *totals],
        [rng.choice(["DC", "Needed", "Target"]), *targets],
        rng.choice(
            [["Success", *map(int, hits)], ["Outcome", *(["miss", "hit"][h] for h in hits)]]
        ),
        ["Damage", *(rng.randint(1, 8) + 3 if hit else "" for hit in hits)],
    ]
    columns = [column for column in optional if rng.random() < 0.6]
    columns.insert(rng.randint(0, len(columns)), [natural, *shown])
    return table(rng, columns, numbered=0.2), [die]


def a_tally_down(rng):
    dice = some_dice(rng)
    faces = range(1, max(die.sides for die in dice) + 1)
    columns = [[rng.choice(["Face", "Side", "Number", "Value", "Roll", "Result", ""]), *faces]]
    if len(dice) == 1:
        [die] = dice
        heading = rng.choice(["Count", "Frequency", "Times", "Observed", "# of rolls", die.name])
        columns.append([heading, *die.counts])
        if rng.random() < 0.4:
            columns.append(["Expected", *[round(len(die.rolls) / die.sides, 2)] * die.sides])
            columns.append(["Percent", *(f"{n / len(die.rolls):.1%}" for n in die.counts)])
    else:
        columns += [[die.name, *die.counts] for die in dice]
    rows = [list(row) for row in zip_longest(*columns, fillvalue="")]
    if rng.random() < 0.4:
        rows.append([rng.choice(["Total", "Sum", ""]), *(len(die.rolls) for die in dice)])
    return rows, dice


def a_tally_across(rng):
    dice = some_dice(rng, alike=True)
    form, totals = rng.choice(["{}", "{}", "{}s", "Face {}"]), rng.random() < 0.4
    faces = [form.format(face) for face in range(1, dice[0].sides + 1)]
    top = [rng.choice(["Die", "", "Name", "Dice"]), *faces, *["Total"] * totals]
    return [top, *([d.name, *d.counts, *[len(d.rolls)] * totals] for d in dice)], dice


def a_long_tally(rng):
    dice = some_dice(rng, 2)
    top = [rng.choice(["die", "Dice", "Set", "name"]), rng.choice(["face", "Value", "roll"])]
    rows = [[die.name, face, n] for die in dice for face, n in enumerate(die.counts, 1)]
    return [[*top, rng.choice(["count", "n", "Freq", "Times"])], *rows], dice


def a_row_each(rng):
    dice = some_dice(rng, 2, even=True)
    numbers = range(1, len(dice[0].rolls) + 1)
    top = rng.choice([[], ["Die", *(f"Roll {n}" for n in numbers)], ["Trial", *numbers]])
    return [top] * bool(top) + [[die.name, *die.rolls] for die in dice], dice


def one_under_another(rng):
    dice, rows, across, tallied = some_dice(rng, 2, 4), [], rng.choice([10, 20]), rng.random() < 0.5
    colon = rng.choice([":", ""])
    for die in dice:
        rows.append([die.name.replace("#", "Die ") + colon])
        if tallied:
            rows += [["Face", "Count"], *enumerate(die.counts, 1), []]
        else:
            rows += [*(die.rolls[at : at + across] for at in range(0, len(die.rolls), across)), []]
    return rows, dice


def side_by_side(rng):
    dice, gap = some_dice(rng, 2, 4), [[""]] * rng.randrange(2)
    if rng.random() < 0.5:
        pairs = [[[d.name, "Face", *range(1, d.sides + 1)], ["", "Count", *d.counts]] for d in dice]
    else:
        pairs = [
            [[d.name, "Trial", *range(1, len(d.rolls) + 1)], ["", "Roll", *d.rolls]] for d in dice
        ]
    columns = [column for pair in pairs for column in pair + gap]
    return [list(row) for row in zip_longest(*columns, fillvalue="")], dice


def rolls_beside_their_tally(rng):
    [die] = dice = some_dice(rng, 1, 1)
    summary = [
        ["Face", *range(1, die.sides + 1)],
        [rng.choice(["Count", "Frequency"]), *die.counts],
    ]
    columns = [[rng.choice(["Roll", "Rolls", die.name]), *die.rolls], *[[""]] * rng.randrange(3)]
    return [list(row) for row in zip_longest(*columns, *summary, fillvalue="")], dice


def a_block(rng):
    [die] = dice = some_dice(rng, 1, 1)
    across = rng.choice([1, 1, 5, 10, 10, 20, 1000])
    rows = [die.rolls[at : at + across] for at in range(0, len(die.rolls), across)]
    if across in (10, 20) and rng.random() < 0.4:
        top = [["Session", *(f"Roll {n + 1}" for n in range(across))]] * rng.randrange(2)
        rows = top + [[f"Session {at}", *row] for at, row in enumerate(rows, 1)]
    return rows, dice


def a_class_pooling_a_die_each(rng):
    dice = some_dice(rng, 3, 6, alike=True)
    rows = [[rng.choice(["Group", "Student", "Table"]), *range(1, dice[0].sides + 1), "Total"]]
    rows += [[name, *die.counts, len(die.rolls)] for name, die in zip(PEOPLE, dice, strict=False)]
    sums = map(sum, zip(*(row[1:] for row in rows[1:]), strict=True))
    return [*rows, [rng.choice(["Total", "Class total", "All"]), *sums]], dice


def with_running_figures(rng):
    [die] = dice = some_dice(rng, 1, 1)
    sums = list(accumulate(die.rolls))
    workings = [
        ["Running total", *sums],
        ["Average so far", *(round(total / at, 3) for at, total in enumerate(sums, 1))],
        [f"Is {die.sides}?", *(int(roll == die.sides) for roll in die.rolls)],
        ["Top faces", *accumulate(int(roll == die.sides) for roll in die.rolls)],
        ["Previous", "", *die.rolls[:-1]],
    ]
    own = [rng.choice([*ROLL_WORDS, die.name]), *die.rolls]
    return table(rng, [own, *rng.sample(workings, rng.randint(1, 3))]), dice


def a_form_of_responses(rng):
    dice = some_dice(rng, 1, 3)
    rolls = [(die, roll) for die in dice for roll in die.rolls]
    rng.shuffle(rolls)
    top = ["Timestamp", "Which die did you roll?", rng.choice(["What did you get?", "Your roll"])]
    stamps = (f"2025/03/{1 + at // 40:02} 7:{at % 60:02}:10 PM" for at in range(len(rolls)))
    return [top, *([s, die.name, n] for s, (die, n) in zip(stamps, rolls, strict=True))], dice


def a_sorted_tally(rng):
    [die] = dice = some_dice(rng, 1, 1, sizes=[6, 8, 10, 12, 20])
    rows = sorted(enumerate(die.counts, 1), key=lambda row: -row[1])
    top = rng.choice([["value", "count"], ["Row Labels", "Count of Roll"], ["roll", "n"]])
    return [top, *rows, *[["Grand Total", len(die.rolls)]] * rng.randrange(2)], dice


def a_tally_with_shares(rng):
    dice = some_dice(rng, 2, 4, alike=True)
    columns = [["Face", *range(1, dice[0].sides + 1)]]
    for die in dice:
        columns.append([die.name, *die.counts])
        shares = (round(count / len(die.rolls), 3) for count in die.counts)
        columns.append([rng.choice(["%", f"{die.name} share"]), *shares])
    return [list(row) for row in zip(*columns, strict=True)], dice


def a_cell_of_rolls_each(rng):
    dice = some_dice(rng, 1, 4)
    rows = [
        [f"2024-05-{day + 1:02}", die.name, " ".join(map(str, die.rolls[day::4]))]
        for day in range(4)
        for die in dice
    ]
    return [["Date", rng.choice(["Die", "Dice used"]), "Rolls"], *rows], dice


def with_facts_above(rng):
    dice = some_dice(rng, 1, 4)
    facts = [
        ["Tester", "Wren"],
        ["Rolls each", len(dice[0].rolls)],
        ["Surface", "felt"],
        ["Dice", len(dice)],
    ]
    return [*rng.sample(facts, 3), [], *table(rng, [[d.name, *d.rolls] for d in dice])], dice


def with_statistics_above(rng):
    dice = some_dice(rng, 2, 4)
    means = ["Average", *(round(sum(die.rolls) / len(die.rolls), 2) for die in dice)]
    rows = table(rng, [[die.name, *die.rolls] for die in dice], 1, [0])
    return [rows[0], means, ["Count", *(len(die.rolls) for die in dice)], *rows[1:]], dice


def two_dice_a_turn(rng):
    dice = some_dice(rng, 2, 2, even=True, sizes=[6])
    turns = range(len(dice[0].rolls))
    columns = [
        [rng.choice(["Game", "Match"]), *(1 + turn // 30 for turn in turns)],
        [rng.choice(["Turn", "Go"]), *(1 + turn % 30 for turn in turns)],
        [rng.choice(["Player", "Seat"]), *(1 + turn % 4 for turn in turns)],
        *([die.name, *die.rolls] for die in dice),
        ["Doubles", *(a == b for a, b in zip(*(die.rolls for die in dice), strict=True))],
        ["Moved", *map(sum, zip(*(die.rolls for die in dice), strict=True))],
    ]
    return table(rng, columns, 0.1, [0, 1]), dice


def a_tally_for_each_sitting(rng):
    [die] = dice = some_dice(rng, 1, 1)
    parts = [die.rolls[at::3] for at in range(3)]
    top = [rng.choice(["Date", "Day"]), "Face", rng.choice(["Count", "Tally", "Times"])]
    faces = range(1, die.sides + 1)
    rows = [[f"2025-01-0{at + 1}", f, own.count(f)] for at, own in enumerate(parts) for f in faces]
    return [top, *rows], dice


def an_inventory(rng):
    dice = some_dice(rng, 2, 6, alike=True)
    top = ["Name", "Material", *range(1, dice[0].sides + 1), "Chi-square", "Fair?"]
    return [top] + [
        [die.name, rng.choice(["resin", "metal"]), *die.counts, round(rng.uniform(1, 20), 2), "yes"]
        for die in dice
    ], dice


def with_a_header_on_each_page(rng):
    dice = some_dice(rng, 1, 4)
    top, *rows = table(rng, [[die.name, *die.rolls] for die in dice])
    return [row for at in range(0, len(rows), 40) for row in (top, *rows[at : at + 40], [])], dice


def from_a_rolling_machine(rng):
    dice = some_dice(rng, 1, 3)
    rolls = [(die, roll) for die in dice for roll in die.rolls]
    top = ["image", rng.choice(["die_label", "specimen"]), rng.choice(["top_face", "reading"])]
    return [[*top, "confidence", "x", "y"]] + [
        [f"img{at:04}.jpg", die.name, roll, round(rng.random(), 2), *rng.choices(range(640), k=2)]
        for at, (die, roll) in enumerate(rolls)
    ], dice


LAYOUTS = [
    *[a_column_each] * 3, *[a_row_for_each_roll] * 2, *[a_campaign] * 2, *[a_tally_down] * 2,
    a_tally_across, a_long_tally, a_row_each, one_under_another, side_by_side,
    rolls_beside_their_tally, a_block, a_class_pooling_a_die_each, with_running_figures,
    a_form_of_responses, a_sorted_tally, a_tally_with_shares, a_cell_of_rolls_each,
    with_facts_above, with_statistics_above, two_dice_a_turn, a_tally_for_each_sitting,
    an_inventory, with_a_header_on_each_page, from_a_rolling_machine,
]  # fmt: skip


def with_a_slip(rng, rows, dice):
    """One roll in a die's own column is mistyped, or has a word in its place."""
    die = rng.choice(dice)
    column, at = rows[0].index(die.name), rng.randrange(len(die.rolls))
    roll = die.rolls.pop(at)
    rows[at + 1][column] = rng.choice(
        ["cocked", "?", "n/a", f"{roll}{roll}{roll}", die.sides * 5 + 1]
    )


def made_up(seed, layouts=LAYOUTS):
    rng = random.Random(seed)
    layout = rng.choice(layouts)
    rows, dice = layout(rng)
    if layout is a_column_each and rng.random() < 0.25:
        with_a_slip(rng, rows, dice)
    if rng.random() < 0.25:
        rows = [[rng.choice(TITLES)], *[[]] * rng.randrange(2), *rows]
    if rng.random() < 0.15:
        book = openpyxl.Workbook()
        margin = [None] * rng.randrange(2)
        for row in rows:
            book.active.append(margin + [None if cell == "" else cell for cell in row])
        if rng.random() < 0.4:
            helper = book.create_sheet("Notes", rng.randrange(2))
            minutes = rng.choices(range(90, 240), k=8)
            for row in table(rng, [["Session", *range(1, 9)], ["Minutes", *minutes]], 0):
                helper.append(row)
        book.save(file := io.BytesIO())
        return Sheet(layout.__name__, Source("dice.xlsx", file.getvalue()), dice)
    width = max(map(len, rows)) * (rng.random() < 0.5)  # a spreadsheet pads its rows
    writer = csv.writer(text := io.StringIO(), delimiter=rng.choice(",,,;\t"))
    writer.writerows([*row, *[""] * (width - len(row))] for row in rows)
    data = text.getvalue().encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "cp1252"]))
    return Sheet(layout.__name__, Source("dice.csv", data), dice)


def outcome(sheet, given=(), depth=0):
    """`true`; `refused` if one of the ways out that it names leads to the truth; or `wrong`."""
    keywords = {}
    for option in given:
        several = option.value if isinstance(option.value, list) else [option.value]
        keywords[option.name] = keywords.get(option.name, []) + several
    try:
        reading = read_rolls([sheet.source], **keywords)
        doubts_about(reading, Fraction(1, 20), list)
    except OddsmithError as error:
        ways = error.alternatives if depth < 3 else ()
        found = (outcome(sheet, (*given, *way.options), depth + 1) for way in ways)
        return "refused" if any(end != "wrong" for end in found) else "wrong"
    read = Counter((tally.die_name, tally.counts) for tally in reading.tallies)
    truth = Counter((f"d{die.sides}", tuple(die.counts)) for die in sheet.dice)
    return "true" if read == truth else "wrong"


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    tried = {seed: outcome(made_up(seed)) for seed in range(first, first + count)}
    print(Counter(tried.values()), [seed for seed, end in tried.items() if end == "wrong"])
