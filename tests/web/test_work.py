"""Work is kept, in a real browser: across reloads, Back, windows and restarts."""

import json

from playwright.sync_api import expect

from tests.web.conftest import serving
from tests.web.steps import (
    box,
    downloaded,
    kept,
    leave,
    press,
    refuses,
    says,
    start_afresh,
    upload,
    visit,
)

ROLLS = "Rolls, one on each line"
TYPED = "Or type each roll, then Enter"
CAST = "name,rule\nOwl,3d4\nFox,d8\n"


def recent(page):
    return expect(page.locator(".recent"))


def test_a_cast_outlives_back_a_reload_and_a_removal(page):
    page.goto("/#balance?track=5")
    says(page, "Example")
    box(page, "Track, in spaces").fill("6")
    visit(page, "Races")
    upload(page, "Load a spreadsheet", "birds.csv", CAST)
    says(page, "over 6 spaces")
    press(page, "Add an ability")
    page.keyboard.type("Bob, the Great")
    refuses(page, "Bob, the Great: ")
    page.go_back()
    page.go_back()
    expect(page.get_by_role("link", name="Abilities")).to_have_attribute("aria-current", "page")
    visit(page, "Abilities")
    box(page, "Cast").select_option(label="birds")
    page.reload()
    expect(box(page, "bonus")).to_have_attribute("aria-invalid", "true")
    box(page, "bonus").fill("2")
    page.locator("details[open]").get_by_label("Rule").select_option("catch up")
    expect(box(page, "bonus")).to_have_value("2")
    press(page, "Remove")
    page.reload()
    press(page, "Undo removing Bob")
    says(page, "bob_the_great")
    expect(page.locator(".example")).to_have_count(0)
    press(page, "Name, copy")
    name, content = downloaded(page, "Download")
    assert (name, content.splitlines()[-1]) == ("birds.csv", b'"Bob, the Great",catch up,bonus=2,')
    press(page, "New cast")
    refuses(page, "The cast is empty")


def test_a_tally_by_tap_and_keyboard_outlives_starting_again(page):
    page.goto("/#live")
    press(page, "6, rolled")
    page.keyboard.press("ArrowUp")
    page.keyboard.type("\n4 9 nat1\n")
    recent(page).to_contain_text("6, 3, 4, 1.")
    expect(page.locator(".slip")).to_contain_text("after roll 3: '9' is not a face")
    page.keyboard.press("Control+z")
    press(page, "Start again")
    press(page, "2, rolled")
    page.reload()
    recent(page).to_have_text("1 roll. The latest: 2.")
    box(page, "Tally").select_option(label="d6, 3 rolls")
    press(page, "Name, copy")
    assert downloaded(page, "Download") == ("d6-3-rolls.txt", b"# die: d6\n6\n3\n4\n")
    box(page, "Tally").select_option(label="Thirty rolls of a d6")
    press(page, "Name, copy")
    assert downloaded(page, "Download")[0].startswith("example-")
    press(page, "5, rolled")
    recent(page).to_have_text("1 roll. The latest: 5.")


def test_two_windows_share_a_tally_and_undo_only_their_own(page):
    other = page.context.new_page()
    for window in (page, other):
        window.goto("/#live")
        says(window, "no rolls")
    page.route("**/api/work", lambda route: route.abort())
    press(page, "1, rolled")
    box(other, TYPED).press_sequentially("4 5 6 ")
    kept(other)
    page.unroute("**/api/work")
    recent(other).to_contain_text("4, 5, 6, 1.")
    press(other, "2, rolled")
    recent(page).to_contain_text("4, 5, 6, 1, 2.")
    press(page, "Undo the roll of 1")
    recent(other).to_contain_text("4, 5, 6, 2.")


def test_two_windows_that_change_one_box_keep_both_versions(page):
    other = page.context.new_page()
    for window in (page, other):
        window.goto("/#odds")
        says(window, "12.24")
    page.route("**/api/work", lambda route: route.abort())
    box(page, ROLLS).fill("d8")
    box(other, ROLLS).fill("d10")
    kept(other)
    page.unroute("**/api/work")
    expect(box(other, "Saved rolls").locator("[label=Yours] option")).to_have_text(
        ["d8", "d10 (from another window)"]
    )


def test_work_outlives_the_server_and_its_port(page, home):
    with serving(home) as first:
        page.goto(f"{first.address}#odds")
        box(page, ROLLS).fill("7d7")
        says(page, "28")
        kept(page)
    expect(page.locator("#alarm")).to_contain_text("Oddsmith has stopped")
    expect(page.get_by_role("button", name="Figures as CSV")).to_be_disabled()
    box(page, ROLLS).fill("9d9")
    with serving(home, port=first.port), serving(home) as elsewhere:
        says(page, "45")
        kept(page)
        page.goto(elsewhere.address)
        expect(box(page, ROLLS)).to_have_value("9d9")
        leave(page)


def test_all_the_work_is_downloaded_and_loaded_elsewhere(page, server):
    page.goto("/#fair")
    upload(page, "Choose files", "mine.csv", "face,n\n1,90\n2,3\n3,4\n4,5\n")
    says(page, "fair mine.csv")
    visit(page, "My work")
    name, content = downloaded(page, "Download everything")
    press(page, "Remove mine.csv")
    page.reload()
    press(page, "Bring back mine.csv")
    expect(page.get_by_role("button", name="Download mine.csv")).to_be_visible()
    start_afresh(page, server)
    page.goto("/#work")
    for change, words in [
        ({"version": 2}, "newer"),
        ({"items": [{"kind": "cast", "cast": 1}]}, "damaged"),
    ]:
        upload(page, "Load a file", name, json.dumps(json.loads(content) | change))
        expect(page.locator(".toast")).to_contain_text(words)
    upload(page, "Load a file", name, content)
    page.get_by_role("button", name="mine.csv", exact=True).click()
    says(page, "102 rolls")


def test_two_changes_to_a_list_are_joined(page):
    cases = [  # as it was, mine, theirs, and both
        ("1", "16", "16", "166"),
        ("12", "1", "1234", "134"),
        ("1", "", "45612", "4562"),
        ("12", "1", "1", "1"),
        ("123", "13", "1293", "193"),
        ("13", "123", "134", "1234"),
        ("12", "92", "18", "98"),
    ]
    join = """async (cases) => {
        const { merge } = await import("/static/work/merge.js");
        return cases.map((lists) => merge(...lists.slice(0, 3).map((x) => [...x])).join(""));
    }"""
    assert page.evaluate(join, [list(case) for case in cases]) == [case[3] for case in cases]
