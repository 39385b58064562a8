"""A mistake in a user's code, told with its file, its line and the path that led there."""

from collections.abc import Sequence
from traceback import walk_tb

from oddsmith.advice import Option, front_door
from oddsmith.errors import LimitError, OddsmithError
from oddsmith.rules.forks import Event, Site, is_ours, story
from oddsmith.rules.states import Call, Rule, body_of

_LONGEST_MESSAGE = 400
_LIBRARY_FOLDERS = ("site-packages", "<frozen", "<string>")

USE_STATE = (
    "Write the loop as a @state function that calls itself, with everything that it must remember"
    " in its arguments: then it is solved instead of unrolled."
)
STATE_EXAMPLE = (
    "For the rolls that it takes to get a 6, write @state above"
    " `def rolls(): return 1 if roll(d(6)) == 6 else 1 + rolls()`."
)
NOT_REPEATABLE = (
    "The rule is not deterministic: given the same rolls and choices, it did something different."
    " Use roll(), chance() and draw() instead of the random module, and keep nothing from one call"
    " to the next."
)


class UnrolledError(OddsmithError):
    """A plain loop could not be followed to its end, path by path."""


def by_simulating() -> str:
    """The options that sample any game, worded for the front door in force."""
    options = Option("simulate", 10000), Option("policy", "random"), Option("rival", "random")
    return front_door().options(options)


def with_secrets() -> str:
    return (
        "A game with secrets is solved as one tree: use fewer dice, faces, options or rounds (give"
        f" any loop a last round), or sample it with {by_simulating()}."
    )


def mistake(
    problem: str,
    call: Call,
    events: Sequence[Event] | None = None,
    site: Site | None = None,
    kind: type[OddsmithError] = OddsmithError,
) -> OddsmithError:
    """The error for a problem in one call. Without a site, it points at the rule's `def`."""
    when = f", after: {story(events)}" if events else ", before any roll or choice"
    path = f"It happened in {call}{'' if events is None else when}."
    return kind(f"{placed(problem, site or definition(call.rule))}\n\n{path}")


def failure(error: BaseException, call: Call, events: Sequence[Event]) -> OddsmithError:
    """The error for an exception that came out of a rule."""
    told = mistake(cause(error), call, events, raised_at(error))
    return error.saying(told.problem) if isinstance(error, LimitError | UnrolledError) else told


def placed(problem: str, site: Site | None) -> str:
    if site is None:
        return problem
    return f"{site}: {problem}" + (f"\n\n    {site.text[:200]}" if site.text else "")


def cause(error: BaseException) -> str:
    if isinstance(error, OddsmithError):
        return str(error)
    if isinstance(error, SystemExit):
        return "The code calls exit(). A rule gives its result with return."
    if isinstance(error, RecursionError):
        return f"The code calls itself too deeply, and may never return. {USE_STATE}"
    said = str(error)[:_LONGEST_MESSAGE].rstrip(".")
    return f"{type(error).__name__}{': ' if said else ''}{said}."


def raised_at(error: BaseException) -> Site | None:
    """The innermost line of the user's own code that an exception passed through."""
    import sysconfig

    sites = [Site(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    outside = [site for site in sites if not is_ours(site.file)]
    libraries = (*_LIBRARY_FOLDERS, sysconfig.get_path("stdlib"))
    own = [site for site in outside if not any(part in site.file for part in libraries)]
    return next(reversed(own or outside), None)


def definition(rule: Rule) -> Site | None:
    """The line of a rule's `def`, beneath any decorators."""
    code = getattr(body_of(rule), "__code__", None)
    if code is None or is_ours(code.co_filename):
        return None
    site = Site(code.co_filename, code.co_firstlineno)
    while site.text.startswith("@"):
        site = site._replace(line=site.line + 1)
    return site
