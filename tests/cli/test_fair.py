import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from oddsmith import OddsmithError
from oddsmith.fairness.live.journal import Journal

KEYS = {"name", "die", "rolls", "counts", "chi_square", "sse", "sse_limit", "p_value", "p_adjusted"}


@pytest.fixture
def typing(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


def test_json(cli):
    [result] = cli.results("fair --counts 6,5,5,7,4,3")
    assert result.keys() >= KEYS | {"exact", "verdict", "faces", "targets", "order", "notation"}
    assert (result["die"], result["counts"]) == ("d6", [6, 5, 5, 7, 4, 3])


def test_exact_gives_fractions(cli):
    [result] = cli.results("fair --counts 3,0,0,0 --exact")
    assert (result["p_value"], result["p_adjusted"], result["sse"]) == ("1/16", "1/16", "27/4")


def test_a_total_of_zero_is_still_a_total(cli):
    assert cli.results("fair --sse 0 --rolls 30 --die d6")[0]["p_value"] == 1


def test_files_and_columns(cli, tmp_path):
    path = tmp_path / "dice.csv"
    path.write_text("face,red,=1+1\n1,10,40\n2,10,0\n3,10,0\n4,10,0\n")
    assert [result["name"] for result in cli.results("fair --column red", path)] == ["red"]
    assert cli.results("fair --pool", path)[0]["rolls"] == 80
    assert "'=1+1,d4,40" in cli("fair --csv", path).out


def test_check_fails_on_biased_alone(cli):
    failed = cli("fair --counts 30,0,0,0,0,0 --check")
    assert (failed.status, "is biased" in failed.err, "is biased" in failed.out) == (1, True, True)
    assert cli("fair --counts 30,0,0,0,0,0").status == 0
    assert cli("fair --counts 6,5,5,7,4,3 --check").status == 0
    assert cli("fair --counts 51000,49000 --check").status == 0


def test_live_records_undoes_and_resumes(cli, typing, tmp_path):
    typing("u\n3\n4, 5 6\n\n1 9\nundo\nq\n2\n")
    ran = cli("fair --live red.txt --die d6")
    said = " ".join(ran.err.split())
    assert "no roll to take back" in said
    assert "Nothing on that line was recorded" in said
    assert "Took back 6" in said
    assert (tmp_path / "red.txt").read_text() == "# die: d6\n3\n4\n5\n"
    typing("u\n1")
    assert cli.results("fair --live red.txt")[0]["counts"] == [1, 0, 1, 1, 0, 0]
    assert cli.results("fair red.txt")[0]["counts"] == [1, 0, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("die", "typed"), [("coin", "H t heads"), ("dF", "+ - 0"), ("d20", "nat 20 1 Nat1")]
)
def test_a_live_file_reads_back_the_same(cli, typing, die, typed):
    typing(typed)
    [watched] = cli.results(f"fair --live --die {die}")
    assert watched["rolls"] == 3
    assert cli.results("fair rolls-1.txt")[0]["counts"] == watched["counts"]
    assert cli.results(f"fair --live --die {die}")[0]["rolls"] == 0


def test_each_live_roll_is_on_disk_before_the_next_is_read(cli, monkeypatch, tmp_path):
    class Interrupted(io.StringIO):
        def readline(self):
            if line := super().readline():
                return line
            raise KeyboardInterrupt

    monkeypatch.setattr("sys.stdin", Interrupted("3\n4\n"))
    assert cli("fair --die d6 --live", tmp_path / "red.txt").status == 130
    assert (tmp_path / "red.txt").read_text() == "# die: d6\n3\n4\n"


def test_a_file_edited_by_hand_is_resumed(cli, typing, tmp_path):
    (tmp_path / "red.txt").write_bytes(b"\xef\xbb\xbf# die: d6\r\n3\r\n# after lunch\r\n4")
    typing("5\n")
    assert cli.results("fair --live red.txt --die 1d6")[0]["counts"] == [0, 0, 1, 1, 1, 0]


def test_live_check(cli, typing):
    typing("6 " * 20)
    assert cli("fair --live --die d6 --check").status == 1


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (b"name,roll\nAl,3\n", "--die d6", "left alone"),
        (b"\xff\xfe\x00", "--die d6", "left alone"),
        (b"# die: d6\n3\n", "--die d20", "holds rolls of a d6, not a d20"),
        (b"# die: d6\n3\n9\n", "", "line 3"),
        (b"", "", "must know the die"),
        (b"", "--die d6 --counts 1,2 --as rolls", "leave out --counts and --as"),
        (b"", "--die d6 other.txt", "one file"),
    ],
)
def test_live_refusals_leave_the_file_as_it_was(cli, typing, tmp_path, content, flags, message):
    (tmp_path / "red.txt").write_bytes(content)
    assert message in cli.refusal(f"fair --live red.txt {flags}")
    assert (tmp_path / "red.txt").read_bytes() == content


def test_a_live_file_that_can_no_longer_be_written(tmp_path):
    journal = Journal(path := tmp_path / "red.txt", "d6", alpha=0.05, tolerance=0.1)
    path.unlink()
    path.mkdir()
    with pytest.raises(OddsmithError, match="earlier rolls are safe"):
        journal.add([3])


def test_two_live_tests_on_one_file_lose_nothing(tmp_path):
    path = tmp_path / "red.txt"
    first, second = (Journal(path, "d20", alpha=0.05, tolerance=0.1) for _ in range(2))
    first.add([1])
    second.add([11, 12, 13])
    assert (first.undo(), first.undo(), second.undo()) == (1, None, 13)
    first.add([2])
    assert path.read_text().split()[3:] == ["11", "12", "2"]
    assert len(first.watch) == len(Journal(path, None, alpha=0.05, tolerance=0.1).watch) == 3


def test_live_tests_that_write_at_once_lose_nothing(tmp_path):
    def type_rolls(face):
        journal = Journal(tmp_path / "red.txt", "d20", alpha=0.05, tolerance=0.1)
        for _ in range(15):
            journal.add([face, 20])
            assert journal.undo() == 20

    with ThreadPoolExecutor() as typists:
        list(typists.map(type_rolls, [1, 2, 13]))
    rolls = (tmp_path / "red.txt").read_text().split()[3:]
    assert Counter(rolls) == {"1": 15, "2": 15, "13": 15}


def test_a_live_file_that_is_edited_or_deleted_during_the_test(tmp_path):
    journal = Journal(path := tmp_path / "red.txt", "d6", alpha=0.05, tolerance=0.1)
    journal.add([1, 2])
    path.write_text("# die: d6\n# on felt\n1\n2\n5")
    assert journal.undo() is None
    path.unlink()
    journal.add([6])
    assert path.read_text() == "# die: d6\n# on felt\n1\n2\n5\n6\n"
