import json

from oddsmith.advice import Alternative, Doubt, Option, worded_for
from oddsmith.command_line import CommandLine
from oddsmith.report import html
from oddsmith.report.data import json_text
from oddsmith.report.model import More, Report, Table, Text
from oddsmith.report.terminal import plain_text

COUNTS = Alternative("If they are counts", (Option("read_as", "counts"),))
REPORT = Report(
    "The answer.",
    [
        More([Text("In detail.")], [Text("In short.")]),
        Table("", ["n"], [[n] for n in range(50)], brief=5),
    ],
    "Exact.",
    lambda: [{"name": "red"}, {"name": "blue"}],
    doubts=[Doubt("A row was left out."), Doubt("Read as rolls.", (COUNTS,), about="blue")],
)


def test_the_short_form_says_what_it_leaves_out():
    with worded_for(CommandLine()):
        text = plain_text(REPORT)
    assert "In short." in text and "In detail." not in text and "49" not in text
    assert "The first 5 of 50 rows." in text and "--full" in text


def test_the_whole_form_has_everything_once():
    text = plain_text(REPORT, full=True)
    assert "In detail." in text and "In short." not in text and "49" in text and "full" not in text


def test_doubts_follow_the_headline_everywhere():
    assert plain_text(REPORT).splitlines()[:4] == [
        "The answer.",
        "Doubt: A row was left out.",
        "Doubt: Read as rolls.",
        "- If they are counts: read_as='counts'",
    ]
    page = html.fragment(REPORT, str)
    assert page.index("The answer.") < page.index("left out") < page.index("In short.")
    assert page.index("<details>") < page.index("In detail.")
    red, blue = json.loads(json_text(REPORT))["results"]
    assert (len(red["doubts"]), len(blue["doubts"])) == (1, 2)
