"""The rules in the served file."""

from inspect import signature

from oddsmith.errors import OddsmithError
from oddsmith.web.answers.served import Served
from oddsmith.web.answers.settings import named_values, parameters, percentiles, sampled
from oddsmith.web.call import ONE_WORKER, LibraryCall
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer


def solve(form: Form) -> Answer:
    from oddsmith.games.solve import solve

    served = Served(form)
    chosen = form.text("rule") or next(iter(served.functions), "")
    rule = served.pick("rule", chosen, served.functions, "rule")
    arguments = {
        name: None if each.default is each.empty else _or_none(each.default)
        for name, each in signature(rule.value).parameters.items()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    given = parameters(form, arguments)
    rival = form.text("rival")
    return LibraryCall(
        form,
        solve,
        rule,
        **given,
        goal=form.text("goal"),
        minimize=form.ticked("minimize"),
        at=named_values([f"{name}={value}" for name, value in form.rows("at", 2)], "at"),
        long_run=form.ticked("long_run"),
        explain=form.ticked("explain"),
        policy=[_policy(served, "policy", *row) for row in form.rows("policy", 2, needed=1)],
        rival=rival and _policy(served, "rival", rival),
        target=form.number("target") if given["sweep"] else None,
        percentile=percentiles(form),
        **sampled(form),
        workers=ONE_WORKER,
    ).answer()


def _or_none(default: object) -> object:
    return "None" if default is None else default


def _policy(served: Served, option: str, text: str, player: str = "") -> str:
    """Options by name, or a function of the served file. No other file can be named."""
    file, _, name = text.rpartition(":")
    is_own = file == served.name
    if ".py" in (player if is_own else player + text).lower():
        problem = f"Only a policy in the served file can be used here: {served.name}:name."
        raise OddsmithError(problem, option=option)
    if is_own:
        text = served.pick("policy", name, served.functions, option).words
    return f"{player}={text}" if player else text
