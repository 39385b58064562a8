import json
import random
from collections import Counter

import pytest

from tests.rolls.reading import dice, doubts, notes, read, refusal

COUNTS = [6, 5, 5, 7, 4, 3]
ROLLS = [face for face, count in enumerate(COUNTS, 1) for _ in range(count)]
random.Random(1).shuffle(ROLLS)
FACES = list(enumerate(COUNTS, 1))
SPELT = ["one", "two", "three", "four", "five", "six"]
THOUSANDS = list(enumerate([3, 3, 2, 2, 3, 3], 1))
NUMBERED = list(enumerate(ROLLS, 1))


def lines(pattern, rows):
    return "".join(pattern.format(*row) + "\n" for row in rows)


def joined(separator, values=ROLLS):
    return separator.join(map(str, values))


def tally(rolls, sides):
    return [Counter(rolls)[face] for face in range(1, sides + 1)]


LISTS = {
    **{f"by {gap!r}": joined(gap) for gap in ["\n", ",", ", ", " ", ";", "\t", " | ", ",\n"]},
    "in rows of ten": lines("{}", [[joined(" ", ROLLS[i : i + 10])] for i in (0, 10, 20)]),
    "ragged and mixed": f"{joined(', ', ROLLS[:7])}\n{joined(' ', ROLLS[7:])}",
    "as JSON": str(ROLLS),
    "titled": "My green die, rolled 30 times\n\n" + joined("\n"),
    "titled, three across": "My green d6\n"
    + lines("{} {} {}", zip(*[iter(ROLLS)] * 3, strict=True)),
    "commented": "# bought in 2015\n" + joined("  # on felt\n"),
    "fenced": f"```\n{joined(' ')}\n```",
    "headed": "Roll\n" + joined("\n"),
    "numbered": lines("{},{}", NUMBERED),
    "numbered in prose": lines("{}. {}", NUMBERED),
    "numbered with colons": lines("Roll {}: {}", NUMBERED),
    "pandas index": ",roll\n" + lines("{},{}", enumerate(ROLLS)),
    "index called Roll": "Roll,Result\n" + lines("{},{}", NUMBERED),
    "index called #": "#,Result\n" + lines("{},{}", NUMBERED),
    "dated": lines("2024-01-{:02},{}", NUMBERED),
    "dated by serial": "When,Roll\n" + lines("453{:02},{}", NUMBERED),
    "timed": lines("12:{:02} {}", NUMBERED),
    "with modifiers": "Total;Natural;Mod\n" + lines("{1};{0};4", [(r, r + 4) for r in ROLLS]),
    "with a total": "n,roll\n" + lines("{},{}", NUMBERED) + "Total,97\n",
    "with details": "Exported,2024-01-01\nRows,30\n\nn,roll\n" + lines("{},{}", NUMBERED),
    "by session": f"Session 1: {joined(', ', ROLLS[:12])}\nSession 2: {joined(', ', ROLLS[12:])}",
    "as floats": lines("{1}.0", NUMBERED),
    "in Markdown": "| n | roll |\n|---|---|\n" + lines("| {} | {} |", NUMBERED),
    **{f"chained by {gap!r}": joined(gap) for gap in ["-", "/", ":", ""]},
    "numbered with hashes": lines("#{}: {}", NUMBERED),
    "in sentences": lines("Sam rolled a {1}", NUMBERED),
    "annotated": "n,roll\n" + lines("{},{} (attack)", NUMBERED),
    "printed by R": f"[1] {joined(' ', ROLLS[:20])}\n[21] {joined(' ', ROLLS[20:])}",
    "as JSON records": json.dumps([{"n": n, "roll": roll} for n, roll in NUMBERED]),
    "as JSON lines": lines('{{"roll": {1}}}', NUMBERED),
    "under numbered days": f"Day 1\n{joined(' ', ROLLS[:9])}\nDay 2\n{joined(' ', ROLLS[9:])}",
    "some tagged": lines("{} {}", [("save" * (n % 9 == 0), r) for n, r in NUMBERED]),
    "titled with a comma": "Chessex, opaque\n"
    + lines("{},{},{},{},{}", zip(*[iter(ROLLS)] * 5, strict=True)),
    "with its size": "30 rolls\n" + joined("\n"),
    "with a bare sum": f"Roll\n{lines('{1}', NUMBERED)}{sum(ROLLS)}",
    "with statistics beneath": "n,roll\n" + lines("{},{}", NUMBERED) + "Median,3\nMax,6",
    "with statistics beside": f"Roll,,Mean,3.2\n{ROLLS[0]},,Total,97\n" + joined("\n", ROLLS[1:]),
    "with a modified result": "Die,Bonus,Result\n" + lines("{},2,{}", [(r, r + 2) for r in ROLLS]),
    "with semicolons in a note": lines("2024-01-{:02},hit; no crit,{}", NUMBERED),
    "numbered along the top": f"Roll,{joined(',', range(1, 31))}\nResult,{joined(',')}",
    "dated along the top": f"Date{',2024-01-05' * 30}\nRoll,{joined(',')}",
    "in one row under facts": "Test 3\nRolled by,Sam\nDate,2024-03-01\n\n" + joined(","),
    "full width": joined(" ").translate({48 + i: 0xFF10 + i for i in range(10)}),
}


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_a_list_of_rolls_keeps_its_order(text):
    [found] = read(text).tallies
    assert (found.die_name, list(found.counts)) == ("d6", COUNTS)
    assert [index + 1 for index in found.order] == ROLLS


TALLIES = {
    "down": "face,count\n" + lines("{},{}", FACES),
    "down, unheaded": lines("{},{}", FACES),
    "down, spaced": "Face  Times rolled\n" + lines("{}     {}", FACES),
    "down, reversed": "count;face\n" + lines("{1};{0}", FACES[::-1]),
    "down, with working": "Face,Count,Expected,%\n"
    + lines("{},{},5,16.7%", FACES)
    + "Total,30,30\n",
    "down, with a bare total": "face,count\n" + lines("{},{}", FACES) + ",30\n",
    "down, headed Roll": "Roll,Frequency\n" + lines("{},{}", FACES),
    "with colons": lines("{}: {}", FACES),
    "in words": lines("Face {} = {} times", FACES),
    "on one line": ", ".join(f"{face}: {count}" for face, count in FACES),
    "as JSON": str({str(face): count for face, count in FACES}).replace("'", '"'),
    "across": f"1,2,3,4,5,6\n{joined(',', COUNTS)}",
    "across, labelled": f"Face,1,2,3,4,5,6,Total\nCount,{joined(',', COUNTS)},30",
    "one labelled row": f"counts,{joined(',', COUNTS)}",
    "one headed column": "Count\n" + joined("\n", COUNTS),
    "marks": "Green\n"
    + lines("{}: {}", [(f, "|" * min(c, 5) + " " + "|" * (c - 5)) for f, c in FACES]),
    **{f"headed {name}": f"Face,{name}\n" + lines("{},{}", FACES) for name in ("n", "Total rolls")},
    **{f"parted by {gap!r}": lines(f"{{}}{gap}{{}}", FACES) for gap in ("-", " x ", "x")},
    "spelt out": lines("{}: {}", zip(SPELT, COUNTS, strict=True)),
    "across, spelt out": f"Ones,Twos,Threes,Fours,Fives,Sixes\n{joined(',', COUNTS)}",
    "across, backwards": f"Face,6,5,4,3,2,1\nCount,{joined(',', COUNTS[::-1])}",
    "across, called Total": f"Face,1,2,3,4,5,6\nTotal,{joined(',', COUNTS)}",
    "by the hand method": "Face,O,E,O-E\n" + lines("{},{},5,{}", [(f, c, c - 5) for f, c in FACES]),
    "with its test beneath": "face,count\n" + lines("{},{}", FACES) + "N,30\nChi-square,2",
    "marks after a border": lines("{} | {}", [(f, "|" * c) for f, c in FACES]),
    "marks and their sums": lines("{}: {} ({})", [(f, "|" * c, c) for f, c in FACES]),
    "stars": lines("{}: {}", [(f, "*" * c) for f, c in FACES]),
    "gates": lines("{} {}", [(f, "卌" * (c // 5) + "I" * (c % 5)) for f, c in FACES]),
}


@pytest.mark.parametrize("text", TALLIES.values(), ids=TALLIES)
def test_a_tally(text):
    [found] = read(text).tallies
    assert (found.die_name, list(found.counts), found.order) == ("d6", COUNTS, None)


@pytest.mark.parametrize(
    "pattern", ['{},"{},250"', "{};{}.250", "{}\t{}\xa0250", "{}: {},250", "{},{},250", "{} {} 250"]
)
def test_thousands_separators(pattern):
    assert dice(lines(pattern, THOUSANDS)) == {
        "mine": ("d6", [1000 * n + 250 for _, n in THOUSANDS])
    }


TWO = {"red": ("d6", COUNTS), "blue": ("d4", [1, 2, 0, 6])}
BLUE = [4, 2, 4, 4, 1, 4, 2, 4, 4]
RAGGED = list(zip(ROLLS, BLUE + [""] * 21, strict=True))
NEXT_ROW = "\n,"
SEVERAL = {
    "columns of rolls": "red,blue\n" + lines("{},{}", RAGGED),
    "columns lined up with spaces": "blue  red\n" + lines("{1:<6}{0}", RAGGED),
    "rows of rolls": f"red,{joined(',')}\nblue,{joined(',', BLUE)}",
    "rows of rolls, with colons": f"red: {joined(' ')}\nblue: {joined(' ', BLUE)}",
    "a column that names the die": "die,roll\n"
    + lines("red,{}", zip(ROLLS))
    + lines("blue,{}", zip(BLUE)),
    "columns of counts": "face,red,blue\n1,6,1\n2,5,2\n3,5,0\n4,7,6\n5,4,\n6,3,\n",
    "rows of counts": f"red,{joined(',', COUNTS)}\nblue,1,2,0,6",
    "rows of counts under faces": f"die,1,2,3,4,5,6\nred,{joined(',', COUNTS)}\nblue,1,2,0,6",
    "unheaded names": lines("red,{}", zip(ROLLS)) + lines("blue,{}", zip(BLUE)),
    "names written once": f"die,roll\nred,{joined(NEXT_ROW)}\nblue,{joined(NEXT_ROW, BLUE)}",
    "names in two spellings": f"die,roll\nred,{joined(NEXT_ROW.replace(',', 'RED,'))}\n"
    + lines("blue,{}", zip(BLUE)),
    "captioned lists": f"red\n{joined(' ')}\n\nblue\n{joined(' ', BLUE)}",
    "captioned tallies": f"red\n{lines('{}: {}', FACES)}\nblue\n1: 1\n2: 2\n3: 0\n4: 6",
    "wrapped rows": f"red: {joined(' ', ROLLS[:9])}\n{joined(' ', ROLLS[9:])}\n"
    f"blue: {joined(' ', BLUE)}",
    "a commented header": "# red,blue\n" + lines("{},{}", RAGGED),
    "ragged between bars": "blue|red\n" + lines("{1}|{0}", RAGGED),
    "JSON lists": json.dumps({"red": ROLLS, "blue": BLUE}),
    "JSON tallies": json.dumps({"red": dict(FACES), "blue": {1: 1, 2: 2, 3: 0, 4: 6}}),
    "a long tally": "die,face,count\n" + lines("red,{},{}", FACES) + "blue,1,1\nblue,2,2\nblue,4,6",
}


@pytest.mark.parametrize("text", SEVERAL.values(), ids=SEVERAL)
def test_several_dice(text):
    assert dice(text) == TWO


@pytest.mark.parametrize(
    ("text", "die", "counts"),
    [
        ("H T t heads Tails", "coin", [2, 3]),
        ("HHTHT\nTTH", "coin", [4, 4]),
        ("0 1 1 0 1", "coin", [3, 2]),
        ("heads: 12\ntails: 8", "coin", [12, 8]),
        ("+ - 0 + + -", "dF", [2, 1, 3]),
        ("+0-0\n0-00\n----", "dF", [6, 5, 1]),
        ("[+][ ][-][+]", "dF", [1, 1, 2]),
        ("+: 20\n0: 18\n-: 22", "dF", [22, 18, 20]),
        ("plus\nblank\nminus\nplus", "dF", [1, 1, 2]),
        ("-1,1,0,1,−1", "dF", [2, 1, 2]),
        ("-4 0 2 2 3", "4dF", [1, 0, 0, 0, 1, 0, 2, 1, 0]),
        ("0 3 9 0 1", "d10", [1, 0, 1, 0, 0, 0, 0, 0, 1, 2]),
        ("00 10 90 90 40", "tens", [1, 1, 0, 0, 1, 0, 0, 0, 0, 2]),
        ("Nat20\nnat 1\n7\n**20**\n20!", "d20", tally([20, 1, 7, 20, 20], 20)),
        ("0 1 2 3 4 5 " * 10, "d6 numbered from 0", [10] * 6),
        ("sum,count\n".replace("sum", "face") + lines("{},1", zip(range(2, 13))), "2d6", [1] * 11),
        ("result,count\nhit,7\nmiss,9", "die of 2 equal faces", [7, 9]),
    ],
)
def test_kinds_of_face(text, die, counts):
    assert dice(text) == {"mine": (die, counts)}


def test_a_declared_die_need_not_have_equal_faces():
    assert dice("2 3 3 5 4", die="2-3-3-4-4-5") == {"mine": ("2-3-3-4-4-5", [1, 2, 1, 1])}


def test_the_die_is_taken_from_a_comment_a_heading_or_the_name():
    assert dice("# die: d8\n1\n2\n3")["mine"][0] == "d8"
    assert dice("red d12\n1\n2\n3")["red d12"][0] == "d12"
    assert dice("1\n2\n3", name="old_d20.txt")["old_d20"][0] == "d20"


def test_numbers_beside_1_to_100_are_rolls_when_they_look_like_rolls():
    rolls = random.Random(2).choices(range(1, 21), k=100)
    assert dice(lines("{},{}", enumerate(rolls, 1))) == {"mine": ("d20", tally(rolls, 20))}
    counts = tally(rolls, 20)
    assert dice(lines("{},{}", enumerate(counts, 1))) == {"mine": ("d20", counts)}


def test_a_bare_list_is_rolls_with_a_doubt_when_it_could_be_a_tally():
    assert dice("6,5,5,7,4,3")["mine"][0] == "d8"
    assert "read_as='counts'" in doubts("6,5,5,7,4,3")
    assert dice("6,5,5,7,4,3", read_as="counts") == {"mine": ("d6", COUNTS)}
    assert dice("191 143 172 150 180 164") == {"mine": ("d6", [191, 143, 172, 150, 180, 164])}


def test_what_could_be_either_is_refused_until_told():
    text = "red,5,5,6,4,5,5\nblue,6,4,5,5,5,5"
    assert "read_as='rolls'" in refusal("red,5,5,6,6,5,5\nblue,6,6,5,5,5,6")
    assert dice(text, read_as="counts")["red"] == ("d6", [5, 5, 6, 4, 5, 5])
    assert dice(text, read_as="rolls")["red"] == ("d6", [0, 0, 0, 1, 4, 1])


def test_a_face_left_out_of_a_tally_is_zero_and_is_noted():
    text = "1: 3\n2: 4\n4: 5\n5: 2\n6: 7"
    assert dice(text) == {"mine": ("d6", [3, 4, 0, 5, 2, 7])}
    assert "no count for 3" in doubts(text)


def test_a_count_that_equals_the_rest_is_not_taken_for_their_total():
    assert dice("Count\n5\n6\n4\n5\n5\n25") == {"mine": ("d6", [5, 6, 4, 5, 5, 25])}


def test_columns_of_counts_are_known_by_their_dice():
    text = "a d4,b d6\n27,6\n25,5\n28,5\n20,7\n,4\n,3"
    assert dice(text) == {"a d4": ("d4", [27, 25, 28, 20]), "b d6": ("d6", COUNTS)}


def test_a_numbered_title_is_not_a_die():
    text = "Sam's evening\nTable 2\n\nred blue\n" + lines("{} {}", zip(ROLLS, ROLLS, strict=True))
    assert dice(text) == {"red": ("d6", COUNTS), "blue": ("d6", COUNTS)}


def test_many_words_among_the_rolls_bring_a_warning():
    assert "could change the verdict" in doubts(joined("\n") + "\ncrit" * 12)


def test_skipped_cells_are_counted_and_located():
    said = doubts("Player,Roll\nA,3\nB,cocked\nA,4\nB,n/a\nA,6\n")
    assert "Left out 2 entries" in said
    assert "line 3 ('cocked'), line 5 ('n/a')" in said


def test_rolls_by_player():
    text = "Player,Roll\nA,3\nB,6\nA,6\n"
    assert dice(text, by="player") == {"A": ("d6", tally([3, 6], 6)), "B": ("d6", tally([6], 6))}


def test_a_column_by_name_or_number():
    text = SEVERAL["columns of rolls"]
    assert dice(text, column="BLUE") == dice(text, column="2") == {"blue": TWO["blue"]}
    assert "Did you mean 'blue'?" in refusal(text, column="bleu")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("1\n2\n13\n", {"die": "d12"}, "13 at line 3 is not a face of d12"),
        ("1\n2.5\n3\n", {}, "2.5 at line 2"),
        (joined("\n") + "\n66" * 5, {"die": "d6"}, "66 at line 31 is not a face of d6, and nor"),
        ("face,count\n1,3\n2,-1\n", {}, "line 3 is '-1'"),
        ("face,count\n1,3\n2,n/a\n3,4\n4,4", {}, "line 3 is 'n/a'"),
        ("0 3 7 9 1", {"die": "d20"}, "0 to 9 twice"),
        ("5 24 17 9 22 12 6 19 8 23 14", {}, "modifiers"),
        ("1,2,3", {"die": "d6", "read_as": "counts"}, "3 counts, but d6 has 6"),
        ('a,b\n1,"2\n3,4\n5,6\n1,2\n', {}, "quotation mark"),
        ("face,count\nn/a,3\n2,5\n3,4\n4,4", {}, "line 2 is for 'n/a'"),
        ("", {}, "No rolls were found"),
        ("Date,Roll\n", {}, "No rolls were found"),
        (bytes(range(256)) * 4, {}, "not text"),
        ("1 2", {"die": "d6!"}, "no last face"),
        ("1 2", {"by": "player"}, "column headed Player"),
    ],
)
def test_refusals(text, options, words):
    assert words in refusal(text, **options)


def test_a_d20_that_shows_ten_faces_is_asked_about():
    assert "0 to 9 twice" in doubts(joined(" ", list(range(1, 11)) * 3), die="d20")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(
            (e, "Würfel")
            for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        ("cp1251", "Красный кубик из старого набора"),
        ("shift_jis", "赤いサイコロの出た目"),
    ],
)
def test_encodings_and_line_ends(encoding, name, ending):
    text = (f"n;{name}\n" + lines("{};{}", NUMBERED)).replace("\n", ending)
    assert dice(text.encode(encoding)) == {name: ("d6", COUNTS)}


def test_the_notes_say_how_a_file_was_read():
    said = notes("Game night\n\nPlayer,Roll\nA,3\nB,6\n")
    assert "rolls in Roll, leaving out Player. Took the die to be d6" in said
    assert "1 row above the table: line 1" in said
