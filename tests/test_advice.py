import pickle
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith import LimitError, OddsmithError, allow, d
from oddsmith.advice import Alternative, Analysis, Option, worded_for
from oddsmith.command_line import CommandLine, shell_word


@pytest.mark.parametrize(
    ("advice", "in_python", "as_flags"),
    [
        (Option("read_as", "counts"), "read_as='counts'", "--as counts"),
        (Option("long_run", True), "long_run=True", "--long-run"),
        (Option("settings", {"goal": 20}), "settings={'goal': 20}", "--set goal=20"),
        (Option("column", ["a b", "c"]), "column=['a b', 'c']", '--column "a b" --column c'),
        (Option("csv", True), ".records()", "--csv"),
        (
            Analysis("plan", (Option("rolls", 9),)),
            "oddsmith.plan(..., rolls=9)",
            "oddsmith plan --rolls 9",
        ),
    ],
)
def test_each_front_door_words_the_same_advice(advice, in_python, as_flags):
    assert str(advice) == in_python
    with worded_for(CommandLine()):
        assert str(advice) == as_flags


@given(st.text(min_size=1))
def test_a_suggested_value_is_one_word_to_a_shell(text):
    assert shlex.split(shell_word(text)) == [text]


def test_an_error_keeps_its_data_when_reworded_or_sent():
    other = Alternative("As a d8", (Option("die", "d8"),))
    error = OddsmithError("Which die?", option="die", alternatives=[other]).saying("Row 2: which?")
    error = pickle.loads(pickle.dumps(error))
    assert (error.option, error.alternatives) == ("die", (other,))
    assert str(error) == "Row 2: which?\n- As a d8: die='d8'"


def test_a_refusal_carries_its_limit():
    with allow(outcomes=10), pytest.raises(LimitError) as refused:
        d(100) * d(100)
    assert refused.value.limit == "outcomes"
