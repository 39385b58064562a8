"""`python -m tests.limits_page` rewrites the tables of docs/limits.md from the source."""

import re
from pathlib import Path

from oddsmith import limits

PAGE = Path(__file__).parent.parent / "docs" / "limits.md"
HEAD = "| Name | Default | Counts | Why |\n|---|---|---|---|\n"


def tables():
    """A table for each section of the source, with the comment above each limit as its reason."""
    source = Path(limits.__file__).read_text(encoding="utf-8")
    sections = re.findall(r"^# --- (.*)\n((?:(?!# --- ).*\n)*)", source, re.MULTILINE)
    return "".join(f"## {title}\n\n{HEAD}{''.join(rows(body))}\n" for title, body in sections)


def rows(section):
    for comment, name in re.findall(
        r'((?:^# .*\n)+)\w+ = Limit\(\s*"(\w+)"', section, re.MULTILINE
    ):
        limit, why = limits.LIMITS[name], " ".join(line[2:] for line in comment.splitlines())
        yield f"| `{name}`{' (fixed)' * limit.fixed} | {limit.default:,} | {limit.unit} | {why} |\n"


def rewritten():
    page = PAGE.read_text(encoding="utf-8")
    return page[: page.index("\n## ") + 1] + tables() + page[page.index("## Others") :]


if __name__ == "__main__":
    PAGE.write_text(rewritten(), encoding="utf-8")
