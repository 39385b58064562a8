"""Links, tallies and files that people have kept still open. A sample of each is in samples/."""

import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.web.steps import SAMPLES, box, press, refuses, says, upload, visit


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def test_links_of_each_version_open(page):
    for link, words in (
        json.loads(sample("links-1.json")) | json.loads(sample("links-2.json"))
    ).items():
        page.goto(f"/#{link}")
        says(page, words)


def test_a_shared_link_carries_its_items_and_no_example_stands_in_for_one(page):
    page.goto("/#streaks?v=1&specs=prd%3A25%25%0Adice%3A25%25&run=9")
    press(page, "Copy a link")
    expect(page.locator(".toast")).to_contain_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    press(page, "Leave out")
    box(page, "Misses in a row").fill("3")
    page.goto(link)
    says(page, "oddsmith streaks prd:25% dice:25% --run 9")
    page.goto("/#fair?v=2&record=elsewhere")
    refuses(page, "not on this computer")
    expect(page.locator("#answer")).to_be_empty()


def test_a_tally_of_version_1_opens_and_newer_things_are_left_whole(page):
    stored = {"d20": sample("tally-1.json"), "20": sample("tally-1.json"), "d6": '{"version": 2}'}
    for die, text in stored.items():
        page.evaluate(f"localStorage['oddsmith.tally.{die}'] = {json.dumps(text)}")
    page.goto("/#live?v=1&die=d20")
    expect(page.locator(".recent")).to_have_text("2 rolls. The latest: 20, 7.")
    expect(page.locator(".toast")).to_contain_text("newer Oddsmith")
    page.reload()
    expect(box(page, "Tally").get_by_text("d20, 2 rolls")).to_have_count(2)
    assert page.evaluate("localStorage['oddsmith.tally.d6']") == stored["d6"]
    page.goto("/#odds?v=3&rolls=d4")
    refuses(page, "newer Oddsmith")
    assert page.url.endswith("#odds?v=3&rolls=d4")


def test_a_store_and_a_file_of_work_of_version_1_hold_the_same_items(page, server):
    with closing(sqlite3.connect(server.home / "work.sqlite")) as database:
        replace = "BEGIN; DROP TABLE items; DROP TABLE files;"
        database.executescript(sample("store-1.sql").replace("BEGIN TRANSACTION;", replace))
    count = len(json.loads(sample("work-1.oddsmith.json"))["items"])
    page.goto("/#race")
    says(page, "owl")
    visit(page, "My work")
    expect(page.locator(".shelves li")).to_have_count(count)
    upload(page, "Load a file", "work.oddsmith.json", sample("work-1.oddsmith.json"))
    expect(page.locator(".toast")).to_contain_text(f"Loaded {count} items")
    expect(page.locator(".shelves li")).to_have_count(count)
