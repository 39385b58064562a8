"""An answer belongs to its inputs, and each view does its job, in a real browser."""

import json
import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from oddsmith.web.worker import respond
from tests.web.conftest import serving
from tests.web.steps import box, downloaded, leave, press, refuses, says, upload, visit

ROLLS = "Rolls, one on each line"
CHAT = Path(__file__).parents[1] / "rolls/data/played"
NASTY = "<img src=x onerror=alert(1)>"


def test_an_answer_is_stale_and_cannot_be_saved_until_it_is_for_the_inputs(page):
    page.goto("/#odds?rolls=d4")
    says(page, "2.5")
    saves = page.locator("#answer button")
    held = []
    page.route("**/api/odds", held.append, times=1)
    box(page, ROLLS).fill("d6")
    expect(saves.locator("visible=true").and_(page.locator(":enabled"))).to_have_count(0)
    box(page, ROLLS).fill("d6\n2d6 + ?")
    expect(page.locator("mark")).to_have_text("?")
    expect(page.locator(".state")).to_contain_text("Out of date")
    expect(saves.and_(page.locator(":enabled"))).to_have_count(0)
    box(page, ROLLS).fill("d8")
    says(page, "4.5")
    held[0].fulfill(json={"error": "too late"})
    expect(page.locator("#problem")).to_be_hidden()
    assert json.loads(downloaded(page, "Figures as JSON")[1])["results"][0]["mean"] == 4.5
    name, content = downloaded(page, "Chart as PNG")
    assert (name, content[:4]) == ("d8-chance-of-each-result.png", b"\x89PNG")


def test_a_parameter_has_a_slider_and_a_range(page):
    page.goto("/#odds")
    box(page, ROLLS).fill("d20 >= AC")
    expect(box(page, "AC")).to_have_attribute("aria-invalid", "true")
    box(page, "AC").fill("11")
    says(page, "50%")
    box(page, "Slide AC").press("ArrowRight")
    says(page, "--set AC=12")
    press(page, "Range of AC")
    says(page, "--sweep AC=7..17")
    box(page, "Saved rolls").select_option(label="Advantage")
    expect(page.locator("figure svg")).to_contain_text("at least")
    page.locator("figure svg").hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("2d20kl1: ")
    page.go_back()
    says(page, "--sweep AC=7..17")


def test_a_pasted_program_opens_in_its_own_view_and_spares_the_rolls(page):
    page.goto("/#odds?rolls=d4")
    says(page, "2.5")
    page.evaluate("navigator.clipboard.writeText('N: 3\\noutput Nd6')")
    box(page, ROLLS).press("Control+a")
    page.keyboard.press("Control+v")
    says(page, "10.5")
    box(page, "N").fill("4")
    says(page, "oddsmith anydice program.txt --set N=4")
    visit(page, "Dice")
    expect(box(page, ROLLS)).to_have_value("d4")


def test_a_doubt_has_a_button_for_the_other_reading(page):
    page.goto("/#collect")
    upload(page, "Choose a file", "boss.csv", "item,chance\r\nsword,20\r\nshield,30")
    says(page, "oddsmith collect boss.csv")
    page.locator(".headline + .doubts button").first.click()
    says(page, "boss.csv --as")
    expect(page.locator(".fold summary:has(.badge)")).to_have_text("How to read the sheetIn use")
    press(page, "Edit it here")
    says(page, "loot.csv --as")
    box(page, "Chart").select_option(index=1)
    box(page, "Items, with weights or chances").fill("item,chance\nsword,20\nhelm,30")
    says(page, "helm")
    assert b"Still missing" in downloaded(page, "Chart as SVG")[1]


def test_the_columns_of_a_log_are_reassigned_even_beside_a_refusal(page):
    page.goto("/#audit")
    log = "player,hand,attempt,result\nAda,left,1,hit\nAda,right,2,miss\nAda,left,3,miss"
    upload(page, "Choose a file", "duel.csv", log)
    says(page, "duel.csv")
    box(page, "Role of hand").select_option("player")
    says(page, "--player player --player hand --attempt attempt")
    box(page, "Role of attempt").select_option("result")
    refuses(page, "How it was read")
    box(page, "Role of result").select_option("result")
    says(page, "--attempt none --time none --result result")


def test_each_shape_of_chart_is_drawn(page):
    page.goto("/#work")
    draw = """async (charts) => {
        const { draw } = await import("/static/answer/charts.js");
        const drawn = [340, 800].flatMap((room) => charts.map((chart) => draw(chart, room)));
        return (await Promise.all(drawn)).map(({ element }) => element.className);
    }"""
    thin_bars, outlines = "d100\n2d20", "d400\n5d100"
    asked = [json.dumps({"rolls": rolls}).encode() for rolls in (thin_bars, outlines)]
    charts = [respond("odds", fields, None)[1]["charts"][0] for fields in asked]
    assert page.evaluate(draw, charts) == ["drawing"] * 4


def test_an_upload_keeps_its_own_reading_and_outlives_back(page, tmp_path):
    page.goto("/#race?track=4&teams=bane,bane")
    says(page, "over 4 spaces")
    page.goto("/#fair")
    tally = f"face,{NASTY},b\n1,20,90\n2,21,2\n3,19,3\n4,20,4\n"
    upload(page, "Choose files", "x.csv", tally)
    says(page, "oddsmith fair x.csv")
    box(page, "Role of b").select_option("ignored")
    says(page, "--ignore b")
    says(page, NASTY)
    expect(page.locator("#answer img")).to_have_count(0)
    press(page, "See its odds")
    says(page, "d[1:20,2:21,3:19,4:20]")
    page.go_back()
    says(page, "--ignore b")
    upload(page, "Choose files", "x.csv", tally.replace("90", "91"))
    expect(page.locator(".command code")).to_have_text("oddsmith fair x.csv")
    press(page, "Race with it")
    expect(box(page, "Usual roll")).to_have_value("d[1:20,2:21,3:19,4:20]")
    visit(page, "Fairness")
    with page.expect_file_chooser() as choosing:
        press(page, "Choose a folder")
    choosing.value.set_files(shutil.copytree(CHAT, tmp_path / "world/data/messages").parents[1])
    box(page, "Test each player's rolls apart").check()
    says(page, "oddsmith fair world --by player")
    upload(page, "Choose files", "empty.csv", "")
    refuses(page, "empty.csv")
    expect(page.locator("#answer")).to_be_empty()


def test_the_tally_sheet_is_the_plans(page):
    page.goto("/#plan")
    box(page, "Die").fill("d6")
    box(page, "Faces, row 1").fill("1, 3, 5")
    box(page, "Times their fair share, row 1").fill("0,9")
    says(page, "--bias 1,3,5x0.9")
    rolls = re.search(r"([\d,]+) rolls", page.locator(".headline").inner_text())[1]
    assert f"exactly {rolls} times".encode() in downloaded(page, "Tally sheet")[1]
    press(page, "Tap them in here")
    expect(page.locator(".recent")).to_contain_text(f"of the {rolls} planned")


def test_what_was_tuned_is_what_ships(page):
    page.goto("/#tune")
    box(page, "Hit rate").fill("25%")
    says(page, "tune 25%")
    best = page.locator(".strip code").first.inner_text()
    visit(page, "Ship")
    assert best.encode() in downloaded(page, "Download Luck.cs")[1]
    box(page, "Kind").select_option("prd")
    box(page, "Hit rate").fill("12,5%")
    says(page, "prd:12.5%")
    box(page, "Kind").select_option("breaker")
    expect(box(page, "Hit rate")).to_have_value("12,5%")
    box(page, "Hit rate").fill("lots")
    expect(page.get_by_role("button", name="Download Luck.cs")).to_be_disabled()


def test_a_race_on_a_board_is_fitted(page):
    cast = "name%2Crule%2Cparameters%0AOwl%2Cadd+bonus%2Cbonus%3D3%0AFox%2Cadd+bonus%2Cbonus%3D1"
    page.goto(f"/#race?v=1&track=12&teams=&cast={cast}")
    page.locator("form .track .space").nth(4).click()
    page.keyboard.type("back 2")
    expect(page.locator("#answer .track")).to_have_accessible_name(re.compile("4: back 2"))
    press(page, "Fit the cast")
    press(page, "Apply")
    says(page, "50%")
    page.get_by_label("Up to six at once").check()
    press(page, "Add a seat")
    says(page, "cast.csv owl fox owl --track 12 --board board.csv")


def test_a_served_file_is_followed_and_its_rules_are_solved(page, home, tmp_path):
    rules = tmp_path / "game.py"
    source = (
        "from oddsmith import ability, d, roll\n@ability\ndef owl(move, lift=0):\n"
        "    return move() + lift + {}\n"
        "def half(x):\n    return x // 2\n"
        "def swing(sides=6, is_double=False):\n    return roll(d(sides)) * (1 + is_double)\n"
    )
    rules.write_text(source.format(1))
    with serving(home, rules) as server:
        page.goto(f"{server.address}#file")
        says(page, "4.5")
        box(page, "owl.lift").fill("1")
        says(page, "--set owl.lift=1")
        rules.write_text(source.format("undefined"))
        refuses(page, "line 4")
        expect(page.locator("#problem")).to_be_in_viewport()
        rules.write_text(source.format(20))
        says(page, "24.5")
        visit(page, "Rules")
        box(page, "sides").fill("12")
        box(page, "is_double").check()
        says(page, "swing is worth 13")
        leave(page)


def test_the_very_first_visit_has_its_chart_with_its_tables(page):
    held = []
    page.route("**/vega.js", held.append)
    page.route("**/api/about", lambda route: route.fulfill(json={"has_library": False}))
    page.goto("/#odds?rolls=d4", wait_until="commit")
    says(page, "2.5")
    assert page.locator("figure > svg").count() == 1
    held[0].continue_()
    expect(page.get_by_role("button", name="Chart as SVG")).to_be_enabled()


def test_tables_stand_when_the_chart_library_is_missing(page):
    page.route("**/vega.js", lambda route: route.fulfill(content_type="text/javascript", body="("))
    page.goto("/#odds?rolls=d4")
    says(page, "could not be drawn")
    says(page, "25%")
