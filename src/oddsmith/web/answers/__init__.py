"""Each question that the page asks, and the function that answers it.

A feature is imported when it is first asked for, so that a new worker is ready at once.
"""

from collections.abc import Callable

from oddsmith.errors import unknown
from oddsmith.web.answers import audits, dice, fairness, loot, luck, races, rules, setup
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer

_FUNCTIONS: list[Callable[[Form], Answer]] = [
    *(setup.setup, setup.contents),
    *(dice.odds, dice.anydice, dice.cards),
    *(luck.streaks, luck.tune, luck.export, audits.audit, loot.collect),
    *(fairness.live, fairness.fair, fairness.plan, fairness.sheet),
    *(races.balance, races.race, races.names, races.table, races.board, rules.solve),
]
QUESTIONS = {function.__name__: function for function in _FUNCTIONS}


def answer(form: Form) -> Answer:
    if form.view not in QUESTIONS:
        raise unknown("question", form.view, QUESTIONS)
    return QUESTIONS[form.view](form)
