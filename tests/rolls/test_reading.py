import io
import random
import zipfile

import openpyxl
import pytest

from oddsmith import Die, LimitError, OddsmithError, allow, d
from oddsmith.rolls import Source, face_of, from_counts, from_rolls, read_rolls
from tests.rolls.reading import dice, doubts, read, refusal


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells if isinstance(cells, list) else []:
            sheet.append(row)
        for place, value in cells.items() if isinstance(cells, dict) else []:
            sheet[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    names = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table")
    )
    content = (
        f"<office:document-content {names}><office:body><office:spreadsheet>"
        f'<table:table table:name="Rolls">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return file.getvalue()


def ods_row(value, down=1, across=1):
    return (
        f'<table:table-row table:number-rows-repeated="{down}"><table:table-cell'
        f' table:number-columns-repeated="{across}" office:value-type="float"'
        f' office:value="{value}"/></table:table-row>'
    )


def test_every_sheet_of_a_workbook_is_read():
    book = workbook(
        Notes=[["Rolled at the club"], ["Version", 2]],
        Red=[[], [None, "Roll"], *([None, face] for face in (1, 6, 6, 2, 3, 3, 4, 5, 5, 5))],
        Blue=[["face", "count"], [1, 4], [2, 5], [3, 6], [4, 7]],
    )
    assert dice(book) == {"Red": ("d6", [1, 1, 2, 1, 3, 2]), "Blue": ("d4", [4, 5, 6, 7])}
    assert "Skipped 1 sheet with no rolls of its own: Notes" in doubts(book)
    assert "sheet Red: The value 6 at row 4" in refusal(book, die="d4")
    assert list(dice(book, column="count")) == ["mine"]


def test_a_sheet_can_be_picked_by_name():
    book = workbook(red=[[1], [6], [3]], blue=[[2], [4], [4]])
    assert dice(book, column="Blue") == {"mine": ("d4", [0, 1, 0, 2])}


def test_an_error_in_a_workbook_is_not_a_count_of_zero():
    book = workbook(red=[["face", "count"], [1, 5], [2, "#DIV/0!"], [3, 4], [4, 6]])
    assert "row 3 is '#DIV/0!'" in refusal(book)


def test_an_ods_file():
    assert dice(ods(ods_row(4, down=3) + ods_row(1, down=2))) == {"mine": ("d4", [2, 0, 0, 3])}


@pytest.mark.parametrize(
    "book",
    [workbook(Far={"A1": 1, "XFD1048576": 2}), ods(ods_row(1, 10**6, 10**4))],
    ids=["xlsx", "ods"],
)
def test_a_workbook_that_would_fill_memory_is_refused(book):
    assert "allow(sheet_cells" in refusal(book)


def test_a_workbook_is_measured_unpacked():
    book = workbook(Rolls=[[1]] * 5000)
    with allow(file_bytes=2 * len(book)), pytest.raises(LimitError, match="Unpacking"):
        read(book)


def test_a_damaged_workbook():
    assert "damaged" in refusal(workbook(Rolls=[[1]])[:300])


def long_rows(pattern, faces, rows=40_000):
    rng = random.Random(3)
    rolled = [(rng.choice(faces), rng.choice(faces)) for _ in range(rows)]
    return rolled, "".join(pattern.format(i, *pair) for i, pair in enumerate(rolled))


@pytest.mark.parametrize(
    ("head", "pattern", "tail"),
    [
        ("", "{1}\n", ""),
        ("Rolls\n", "{1}, ", ""),
        ("Roll\n", "{1}\r\n", "Total\n"),
        ("n,roll\n", "{0},{1}\n", "Total,99999\n"),
        ("n roll\n", "{0} {1}\n", ""),
        ("Date;Roll;Mod\n", '"2024-01-01";{1};{2}\n', ""),
    ],
)
def test_a_long_file_gives_every_roll_in_order(head, pattern, tail):
    rolled, text = long_rows(pattern, range(1, 21))
    [found] = read(head + text + tail).tallies
    assert (found.order + 1).tolist() == [first for first, _ in rolled]


def test_a_long_file_of_several_dice_with_gaps():
    rolled, text = long_rows("{1},{2}\n", [1, 2, 3, 4, "", "cocked die"], rows=60_000)
    reading = read("red,blue\n" + text)
    for column, found in enumerate(reading.tallies):
        kept = [pair[column] for pair in rolled if isinstance(pair[column], int)]
        assert (found.order + 1).tolist() == kept
    assert sum(tally.slips for tally in reading.tallies) == text.count("cocked")


def test_a_long_file_with_a_column_that_names_the_die():
    rolled, text = long_rows("set {2},{1}\n", range(1, 5), rows=60_000)
    for found in read("die,roll\n" + text).tallies:
        assert (found.order + 1).tolist() == [a for a, b in rolled if f"set {b}" == found.name]


def test_a_long_file_whose_second_die_starts_late():
    assert dice("red,blue\n" + "1,\n4,\n" * 20_000 + "2,6\n" * 9)["blue"] == ("d6", [0] * 5 + [9])


def test_long_rows_keep_their_names():
    text = "".join(f"{name}{',1,4' * 9_000}\n" for name in ("red", "blue"))
    assert dice(text) == dict.fromkeys(["red", "blue"], ("d4", [9_000, 0, 0, 9_000]))


def test_a_mistake_deep_in_a_long_file_is_located():
    assert "line 200,001 ('7')" in doubts("1\n2\n" * 100_000 + "7\n3\n", die="d6")


def test_files_from_disk_and_standard_input(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("red\n1\n4\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"red\n2\n3\n")))
    names = [tally.name for tally in read_rolls([tmp_path / "a.csv", "-"]).tallies]
    assert names == ["a red", "standard input red"]
    with pytest.raises(OddsmithError, match=r"no file called .*b\.csv"):
        read_rolls([tmp_path / "b.csv"])
    with pytest.raises(OddsmithError, match="is a folder"):
        read_rolls([tmp_path])


@pytest.mark.parametrize(
    "counts", ["1,0,3,4", "1 0 3 4", "1:1, 3:3, 4:4", [1, 0, 3, 4], {4: 4, 1: 1, 3: 3}]
)
def test_counts_given_directly(counts):
    [tally] = from_counts(counts).tallies
    assert (tally.name, tally.counts) == ("d4", (1, 0, 3, 4))


@pytest.mark.parametrize("counts", ["5,-1,3", "5,,3", "5", "0,0", "1.5,2", "a,b", "1:2,3", 7])
def test_bad_counts(counts):
    with pytest.raises(OddsmithError, match="count"):
        from_counts(counts)


def test_rolls_given_directly():
    [tally] = from_rolls(["hit", "Miss", "hit"], die=Die({"hit": 3, "miss": 1})).tallies
    assert tally.counts == (2, 1)
    assert (face_of("0", d(10)), face_of("nat 20", d(20))) == (10, 20)
    with pytest.raises(OddsmithError, match="faces are 1 to 6"):
        face_of("7", d(6))


PIECES = [
    *"0123456789" * 3, *",;\t\n\n\n  :|\"#-+.=H", "face", "count", "Total", "die", "Roll", "d6",
    "1e99", "é", "\r", "\0", "1,2,3,4\n", "9" * 40, "1d20 (4) = ", '{"_id":1,"rolls":[',
    '<div class="diceroll d6"><div class="didroll">', "</div>", "player", "[", "]", "2024-01-01",
]  # fmt: skip


def test_any_file_gives_a_reading_or_a_clear_error():
    rng = random.Random(4)
    readings = 0
    for _ in range(2500):
        text = "".join(rng.choices(PIECES, k=rng.randrange(40)))
        options = rng.choice([{}, {}, {"die": "d6"}, {"read_as": "counts"}, {"column": "2"}])
        try:
            reading = read_rolls([Source("f.csv", text.encode())], **options)
        except OddsmithError:
            continue
        assert all(sum(t.counts) > 0 and min(t.counts) >= 0 for t in reading.tallies), text
        readings += 1
    assert readings > 100
