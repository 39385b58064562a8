import pickle
import re
from pathlib import Path

import pytest

from oddsmith import LimitError, OddsmithError, allow, d
from oddsmith.errors import TextError, quoted
from oddsmith.limits import LIMITS


def test_a_caret_stands_under_wide_characters():
    assert str(TextError("Wrong.", "２d６+?", 4)).splitlines()[-2:] == [
        "    ２d６+?",
        "          ^",
    ]


def test_long_text_is_cut_down_to_the_mistake():
    *_, line, caret = str(TextError("Wrong.", "1+" * 500 + "?" + "+1" * 500, 1000)).splitlines()
    assert len(line) < 80
    assert line[caret.index("^")] == "?"


def test_errors_cross_between_processes():
    assert pickle.loads(pickle.dumps(TextError("Wrong.", "abc", 1))).start == 1


def test_any_value_can_be_quoted():
    assert len(quoted("x" * 999)) == 60
    assert "too long" in quoted(10**5000)


def test_a_limit_holds_only_inside_its_block():
    with (
        allow(outcomes=10),
        pytest.raises(LimitError, match=r"the limit is 10\..*allow\(outcomes"),
    ):
        d(100) * d(100)
    assert (d(100) * d(100)).max == 10_000
    with pytest.raises(OddsmithError, match="must be 1 or more"), allow(outcomes=0):
        pass


def test_the_limits_page_states_every_limit():
    page = (Path(__file__).parent.parent / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)`( \(fixed\))? \| ([\d,]+) \|", page, re.MULTILINE)
    stated = {name: (int(value.replace(",", "")), bool(fixed)) for name, fixed, value in rows}
    assert stated == {name: (limit.default, limit.fixed) for name, limit in LIMITS.items()}
