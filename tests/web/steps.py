"""What a person does on the page, and what they then see."""

import re
from pathlib import Path

from playwright.sync_api import expect

SAMPLES = Path(__file__).with_name("samples")
VIEWS = [
    "odds", "anydice", "cards", "streaks", "tune", "export", "collect", "audit",
    "live", "fair", "plan", "balance", "race",
]  # fmt: skip
BLANK = "/static/icon.svg"  # of the page's origin, and so with its storage

# Playwright's own waits look only once a second, after their first few looks.
_SHOWN = """([selector, words]) => new Promise((resolve) => {
  const done = () => resolve(clearInterval(looking));
  const isThere = () => document.querySelector(selector)?.textContent.includes(words);
  const looking = setInterval(() => isThere() && done(), 20);
  setTimeout(done, 10_000);
})"""

# Once the server has every change, the window sends no more.
_HUSH = """async () => {
  const { hasUnsent, link } = await import("/static/work/store.js");
  const isDue = () => hasUnsent() && !link.isGone && !link.fault;
  while (isDue()) await new Promise((resolve) => setTimeout(resolve, 20));
  window.fetch = () => new Promise(() => {});
}"""


def leave(page):
    """So that no late change of one test is written into the store of the next."""
    if "#" in page.url:
        page.evaluate(_HUSH)
    page.goto(BLANK)


def start_afresh(page, server):
    if not page.url.endswith(BLANK):
        leave(page)
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    server.forget()


def shows(page, selector, words):
    page.evaluate(_SHOWN, [selector, words])
    expect(page.locator(selector)).to_contain_text(words)


def says(page, words):
    """The answer is fresh, and has these words."""
    shows(page, "#answer[data-state=fresh]", words)


def refuses(page, words):
    shows(page, "#problem:not(.passed)", words)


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
