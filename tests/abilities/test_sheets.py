import contextlib
from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from oddsmith import OddsmithError, allow, balance
from oddsmith.abilities.cast.loading import load_cast
from oddsmith.abilities.cast.names import plain_name
from oddsmith.abilities.cast.spreadsheet import rows_of
from oddsmith.abilities.cast.templates import TEMPLATES
from oddsmith.rolls import Source


def sheet(text, encoding="utf-8", name="cast.csv"):
    return Source(name, text.encode(encoding))


def row(rule, parameters=""):
    return sheet(f'name,rule,parameters\nhero,"{rule}","{parameters}"\n')


@pytest.mark.parametrize(
    ("rule", "parameters", "mean"),
    [
        ("2d4", "", 5),
        ("4", "", 4),
        ("Change Faces", "faces=2,4,6, to=6", "9/2"),
        ("change_faces", "Faces: evens; To: 6.0", "9/2"),
        ("change faces(faces=1-2 or 4, to=0)", "", "7/3"),
        ("add a bonus", "+2", "11/2"),
        ("add bonus", "bonus=−1 faces=5 to 6", "19/6"),
        ("Pick one of 3", "", "119/24"),
        ("reroll", "", "17/4"),
        ("re-roll", "times=2", "14/3"),
        ("reroll", "faces=1", "47/12"),
        ("push-your-luck", "", 5),
        ("push your luck", "pushes=0", "7/2"),
        ("bluff bonus=3", "", "183/40"),
        ("tokens", "tokens=0; times=3", "7/2"),
    ],
)
def test_templates(rule, parameters, mean):
    assert balance(row(rule, parameters), track=5).mean == Fraction(mean)


def test_tokens_spent_after_the_roll_are_worth_more():
    before, after = (row("tokens", f"times=2; when={when}") for when in ("before", "after"))
    assert balance(after, track=30).turns < balance(before, track=30).turns


def test_rerolls_can_cost_tokens():
    free, paid = (balance(row("reroll", f"tokens={n}"), track=30) for n in ("unlimited", 2))
    assert free.turns < paid.turns < balance(row("d6"), track=30).turns
    assert paid.tokens == 2


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=list(TEMPLATES))
def test_each_templates_examples_work(template):
    examples = "; ".join(f"{p.name}={p.example}" for p in template.parameters)
    assert balance(row(template.name, examples), track=12).like_bonus > 0


@pytest.mark.parametrize(
    "source",
    [
        sheet("My game\n\nNotes,TEMPLATE,Ability Name,Bonus\nhi,add bonus,Big Bo,1\n,,,\n"),
        sheet("Name;Rule;Parameters\r\nBig Bo;add bonus;bonus=1\r\n", "utf-8-sig"),
        sheet("name\tdice\ttemplate\nBig Bo\td6+1\t-\n", "utf-16"),
        sheet("Name,Ability\nVillains\nBig Bo,'d6+1\nName,Ability\n"),
        sheet("Character,Type,Cost\nBig Bo,add 1,3\n"),
        sheet("Big Bo,change faces,faces=even to=6\n"),
        sheet("name,rule\nBig Bo,d6+1\n", name="cast.py"),
    ],
)
def test_layouts(source):
    assert balance(source, track=5)["big_bo"].mean == Fraction(9, 2)


def test_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["Ideas for later"])
    page = book.create_sheet("Cast")
    page.append([None, "Name", "Rule", "Tokens", "Times", "Outermost"])
    page.append([None, "Firefly", "tokens", 2, 3.0, True])
    page.append([None, "Plain", "d6", None, None, False])
    book.save(tmp_path / "cast.xlsx")
    result = balance(tmp_path / "cast.xlsx", track=40, pairs=True)
    assert (result.name, result.turns) == ("firefly+plain", pytest.approx(7.90626668068))
    assert "sheet 'Sheet' was skipped" in str(result.doubts[0])


def test_a_range_that_became_a_date(tmp_path):
    book = Workbook()
    book.active.append(["name", "rule", "faces"])
    book.active.append(["hero", "reroll", date(2024, 1, 3)])
    book.save(tmp_path / "cast.xlsx")
    with pytest.raises(OddsmithError, match=r"row 2.*turned a range into a date"):
        load_cast(tmp_path / "cast.xlsx")


def test_what_was_passed_over_is_said():
    notes = " ".join(map(str, load_cast(sheet("name,rule,cost\nHeroes\nBo,d6,3\n")).doubts))
    assert "'cost'" in notes
    assert "row 2 was skipped" in notes


def test_rows_for_an_editor_are_tidied_but_not_judged():
    source = sheet("Title\nBonus,Hero,Template,On top\n2,Big Bo,BONUS faces=odd,x\n,Al,2d,\nx,,,\n")
    assert rows_of(source) == [
        ["Big Bo", "add bonus", "faces=odd; bonus=2", "yes"],
        ["Al", "2d", "", ""],
        ["", "", "bonus=x", ""],
    ]


def test_a_row_that_is_too_big_is_not_told_to_mend_its_python():
    with pytest.raises(OddsmithError, match=r"^cast.csv, row 2: hero moves .* too far to count"):
        balance(row("add bonus", "1e300"), track=5)
    for limit in ({"rule_steps": 3}, {"turn_branches": 1000}):
        with allow(**limit), pytest.raises(OddsmithError, match=r"One turn of hero went past"):
            balance(row("pick one", "5"), track=5)


@pytest.mark.parametrize(("rolls", "sides"), [(9, 6), (3, 20)])
def test_picking_one_of_many_rolls(rolls, sides):
    worth = balance(row("pick one", rolls), track=5, base=f"d{sides}")
    assert worth.mean == sum(1 - Fraction(face, sides) ** rolls for face in range(sides))
    assert worth.policy == ("Take the longest move.",)


def test_ten_rerolls_are_solved_and_put_into_words():
    mean = Fraction(7, 2)
    for _ in range(10):
        mean = sum(max(face, mean) for face in range(1, 7)) / Fraction(6)
    worth = balance(row("reroll", "times=10"), track=5)
    assert worth.mean == mean
    assert "left" in " ".join(worth.policy)


def test_no_tokens_means_no_rerolls():
    assert balance(row("reroll", "tokens=0"), track=5).like_bonus == 0


def test_full_width_numbers_and_a_row_of_totals():
    text = "Name,Template,Bonus\nSlow,add bonus,\uff0d\uff11\nTotal,,-1"
    assert balance(Source("cast.csv", text.encode()), track=5).like_bonus == -1


def test_a_header_without_a_rule_column_is_not_read_as_an_ability():
    with pytest.raises(OddsmithError, match="header row of name, rule"):
        balance(Source("cast.csv", b"Name,Bonus\nSwift,2"), track=5)


def test_a_sheet_is_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for source in (sheet(code, name="cast.py"), row(code)):
        with pytest.raises(OddsmithError):
            load_cast(source)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (row("bluf"), "row 2.*Did you mean 'bluff'"),
        (row("2d6+"), r"row 2(.|\n)*\^"),
        (row("d6/2"), "not a whole number"),
        (row("+1"), "could be a bonus"),
        (row("d6", "bonus=1"), "takes no parameters"),
        (row("bluff", "bonsu=1"), "Did you mean 'bonus'"),
        (row("bluff", "3"), "Write parameters like"),
        (row("bluff", "bonus=1; bonus=2"), "given twice"),
        (row("bluff", "bonus=1.5"), "bonus must be a whole number"),
        (row("bluff", "claims=odd"), "must list at most"),
        (row("change faces", "to=6"), "needs faces"),
        (row("reroll", "faces=6 to 1"), "must be written like"),
        (row("pick one", "rolls=0"), "1 or more"),
        (row("tokens", "when=later"), "before or after"),
        (row("", "bonus=1"), "no rule"),
        (sheet("name,rule\n,d6\n"), "no name"),
        (sheet("name,rule\nBo,d6\nBO,d8\n"), "row 3.*already"),
        (sheet("name,dice,template\nBo,d6,bluff\n"), "more than one rule"),
        (sheet("name,rule,parameters\nBo,reroll,faces=1,2\n"), "no header"),
        (sheet("name,rule,outermost\nBo,d6,maybe\n"), "yes or no"),
        (sheet("name,rule\n"), "no abilities"),
        (sheet("1,2,3\n4,5,6\n"), "no abilities"),
    ],
)
def test_mistakes(source, words):
    with pytest.raises(OddsmithError, match=words):
        load_cast(source)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Killer  Croc!", "killer_croc"), ("+1", "plus_1"), ("-1", "minus_1"), ("Ra's-al", "ras_al"),
     ("<b>Éowyn", "b_éowyn")],
)  # fmt: skip
def test_names(typed, name):
    assert plain_name(typed) == name


PIECES = [*TEMPLATES, "name", "rule", "d6", "faces", "to", "bonus", "rolls", "times", "even"]
PIECES += ["=", "=", ";", ",", ",", " ", "\n", '"', "-", "..", "0", "2", "(", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_sheet_gives_figures_or_a_message(pieces):
    with contextlib.suppress(OddsmithError):
        assert (
            balance(sheet("name,rule,parameters\nhero," + "".join(pieces)), track=3)[0].turns >= 1
        )
