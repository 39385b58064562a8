"""What the page's controls offer."""

from pathlib import Path

from oddsmith.sheets.source import Source
from oddsmith.web.answers.served import Served
from oddsmith.web.controls import CONTROLS, VIEWS
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer


def setup(form: Form) -> Answer:
    from oddsmith.abilities.cast.spreadsheet import rows_of
    from oddsmith.abilities.cast.templates import TEMPLATES
    from oddsmith.abilities.examples import example_text
    from oddsmith.notation.parse.dialects import DIALECTS
    from oddsmith.randomizers.spec import FAMILIES

    def rows(name: str) -> list[list[str]]:
        return rows_of(Source(name, example_text(name).encode()))

    return {
        "views": VIEWS,
        "labels": CONTROLS,
        "dialects": {name: dialect.title for name, dialect in DIALECTS.items()},
        "families": {
            name: {"example": f.example, "needed": f.needed, "optional": f.optional}
            for name, f in FAMILIES.items()
        },
        "templates": {
            name: {
                "help": template.help,
                "parameters": {
                    p.name: {"example": p.example, "help": p.help, "usual": p.default}
                    for p in template.parameters
                },
            }
            for name, template in TEMPLATES.items()
        },
        "cast": rows("villains.csv"),
        "rivals": rows("rivals.csv"),
        "file": form.served and Path(form.served).name,
    }


def contents(form: Form) -> Answer:
    """What the served file holds. This runs it, and so is apart from `setup`."""
    served = Served(form)
    return {
        "has_cast": served.has_cast,
        "rules": list(served.functions),
        "randomizers": list(served.randomizers),
    }
