"""The shape of the source. Its floors are held by import-linter."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

from oddsmith.report.result import Result, Results, reporter

SOURCE = Path(__file__).parent.parent / "src"
FILES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
    if "bundled" not in path.parts
}
NODES = {name: list(ast.walk(ast.parse(path.read_bytes()))) for name, path in FILES.items()}


def imports(module):
    """Wherever they stand: inside a function, or for the type checker alone."""
    for node in NODES[module]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        if isinstance(node, ast.ImportFrom):
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in named)


def test_no_files_import_each_other():
    # The top package only hands out names, each when it is first asked for.
    graph = {name: set(imports(name)) & FILES.keys() for name in FILES if name != "oddsmith"}
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)


def test_a_class_name_means_one_thing():
    classes = (node for nodes in NODES.values() for node in nodes if isinstance(node, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, count in names.items() if count > 1] == []


def test_a_folder_can_be_taken_in_at_a_glance():
    sizes = Counter(path.parent for path in FILES.values() if path.stem != "__init__")
    assert [folder.name for folder, size in sizes.items() if size > 16] in ([], ["cli"])


def test_only_the_command_line_spells_a_flag():
    doors = ("oddsmith.cli", "oddsmith.command_line", "oddsmith.advice")
    spelled = [
        f"{name}:{node.lineno}"
        for name, nodes in NODES.items()
        for node in nodes
        if isinstance(node, ast.Constant) and not name.startswith(doors)
        if isinstance(node.value, str) and re.search(r"(?<![\w-])--[a-z]", node.value)
    ]
    assert spelled == []


def test_every_result_has_a_report():
    for name, nodes in NODES.items():
        if any(
            isinstance(node, ast.alias) and node.name in ("Result", "Results") for node in nodes
        ):
            import_module(name)
    waiting, kinds = [Result], []
    while waiting:
        below = waiting.pop().__subclasses__()
        kinds += [kind for kind in below if not kind.__subclasses__() and kind is not Results]
        waiting += below
    assert len([reporter(kind) for kind in kinds if kind.__module__ in FILES]) > 15
