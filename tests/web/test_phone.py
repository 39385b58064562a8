"""At 390 pixels, in light and dark: WCAG's contrast of 4.5 to 1, and targets of 44 pixels."""

from pathlib import Path

from playwright.sync_api import expect

from tests.web.steps import VIEWS, says

FAULTS = Path(__file__).with_name("access.js").read_text()
UNFOLD = "for (const fold of document.querySelectorAll('.fold, .cast details')) fold.open = true"


def test_every_view_can_be_read_and_touched_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    for view in VIEWS:
        page.goto(f"/#{view}" + "?track=12" * (view == "balance"))
        says(page, "oddsmith " + {"live": "fair"}.get(view, view))
        page.evaluate(UNFOLD)
        for theme in ("light", "dark"):
            page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
            assert page.evaluate(FAULTS) == [], (view, theme)
    expect(page.locator("#peek.wanted")).to_contain_text("firefly wins")
    page.locator("#peek").click()
    expect(page.locator(".headline")).to_be_in_viewport()
