"""The small template language of `templates/`.

`${name}` is replaced, in one pass, so that no value is ever read as a template. A value of several
lines is indented as its placeholder is. Lines from `@if flag` to `@end`, with an optional `@else`,
are kept or dropped; those from `@indent flag` to `@end` are indented when the flag is set.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from importlib.resources import files


def filled(lang: str, values: Mapping[str, str], flags: Collection[str], indent: str) -> str:
    template = (files(__package__) / "templates" / f"{lang}.txt").read_text(encoding="utf-8")
    lines: list[str] = []
    for line in _chosen(template, flags, indent):
        margin = line.removesuffix(line.lstrip())
        text = re.sub(r"\$\{(\w+)\}", lambda found: values[found[1]], line)
        if text.strip() or not line.strip():
            first, *rest = text.split("\n")
            lines += [first, *(margin + other for other in rest)]
    return "".join(line.rstrip() + "\n" for line in lines)


def _chosen(template: str, flags: Collection[str], indent: str) -> Iterator[str]:
    sections = [(True, "")]  # for each open one: whether it is kept, and its added margin
    for line in template.splitlines():
        match line.split():
            case ["@if", flag]:
                sections.append((flag in flags, ""))
            case ["@indent", flag]:
                sections.append((True, indent if flag in flags else ""))
            case ["@else"]:
                sections[-1] = (not sections[-1][0], "")
            case ["@end"]:
                sections.pop()
            case _ if all(kept for kept, _ in sections):
                yield "".join(margin for _, margin in sections) + line
