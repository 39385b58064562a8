"""What a person does on the page, and what they then see."""

import re
from pathlib import Path

from playwright.sync_api import expect

SAMPLES = Path(__file__).with_name("samples")
VIEWS = [
    "odds", "anydice", "cards", "streaks", "tune", "export", "collect", "audit",
    "live", "fair", "plan", "balance", "race",
]  # fmt: skip


def says(page, words):
    """The answer is fresh, and has these words."""
    expect(page.locator("#answer[data-state=fresh]")).to_contain_text(words)


def refuses(page, words):
    expect(page.locator("#problem:not(.passed)")).to_contain_text(words)


def box(page, label):
    return page.get_by_label(label, exact=True)


def press(page, start):
    page.get_by_role("button", name=re.compile(f"^{re.escape(start)}")).first.click()


def visit(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as saving:
        press(page, name)
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def upload(page, button, name, content):
    with page.expect_file_chooser() as choosing:
        press(page, button)
    data = content.encode() if isinstance(content, str) else content
    choosing.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


def kept(page):
    """Waits until the server has all of this window's changes."""
    while page.evaluate("import('/static/work/store.js').then((store) => store.hasUnsent())"):
        page.wait_for_timeout(20)
