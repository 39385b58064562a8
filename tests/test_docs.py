"""Every example in the README and under docs/ runs, page by page, in a scratch folder.

A `pycon` block is a doctest and a `python` block is executed. A block with `title="NAME"` is saved
as that file. In a `console` block each `$ oddsmith ...` is run and compared with what follows it:
spacing is ignored, and `...` matches anything.
"""

import doctest
import re
import shlex
import shutil
import sys
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


def matches(expected, printed):
    pieces = ["".join(piece.split()) for piece in expected.split("...")]
    return re.fullmatch(".*".join(map(re.escape, pieces)), "".join(printed.split()))


def run_console(block, cli):
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, _, expected = example.partition("\n")
        program, *arguments = shlex.split(line, comments=True)
        assert program == "oddsmith", f"only oddsmith belongs in a console block: {line}"
        target = arguments.pop() if arguments[-2:-1] == [">"] else None
        ran = cli(shlex.join(arguments[:-1] if target else arguments))
        if target:
            Path(target).write_text(ran.out, encoding="utf-8")
        out = "" if target else ran.out
        if expected.strip():
            shown = (ran.err + out, out + ran.err)
            assert any(matches(expected, text) for text in shown), f"$ {line}\n{shown[0]}"
        else:
            assert ran.status == 0, f"$ {line}\n{ran.err}"


def run_doctest(block, names, page):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
    test.globs = names
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    said = []
    assert not runner.run(test, out=said.append, clear_globs=False).failed, "".join(said)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("COLUMNS", "88")
    module = types.ModuleType("manual")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for language, title, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block, cli)
        elif language == "pycon":
            run_doctest(block, vars(module), page)
        elif language == "python":
            exec(compile(block, page.name, "exec"), vars(module))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
