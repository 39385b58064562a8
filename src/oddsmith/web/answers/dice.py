"""Rolls, AnyDice programs and hands of cards."""

from oddsmith.errors import OddsmithError
from oddsmith.report.figures import as_whole
from oddsmith.web.answers.roll_lines import rolls_in, titled
from oddsmith.web.answers.settings import AS_WRITTEN, parameters, percentiles, varied
from oddsmith.web.call import Given, LibraryCall, pasted
from oddsmith.web.form import Form, blaming
from oddsmith.web.layout import Answer


def odds(form: Form) -> Answer:
    from oddsmith.notation import formulas
    from oddsmith.notation.any_dice_marks import looks_like_anydice
    from oddsmith.notation.compare import compare

    rolls, dialect = form.lines("rolls"), form.text("dialect")
    if looks_like_anydice("\n".join(rolls)):
        form.offers["anydice"] = True
        raise OddsmithError("This is an AnyDice program, which has a view of its own.")
    with blaming("rolls"):
        if not (rolls := rolls_in(rolls, dialect)):
            raise OddsmithError("Type a roll, such as 2d6+3.")
        found: dict[str, tuple[str, object]] = {}  # names ignore case
        for roll in rolls:
            for name, usual in formulas.parameters(roll, dialect=dialect).items():
                first, before = found.setdefault(name.casefold(), (name, usual))
                if before not in (usual, None):
                    found[name.casefold()] = first, None if usual is None else AS_WRITTEN
        call = LibraryCall(
            form,
            compare,
            Given(rolls, rolls),
            dialect=dialect,
            **parameters(form, dict(found.values())),
            percentile=percentiles(form),
            ranks=form.ticked("ranks"),
            explain=form.ticked("explain"),
        )
        result = call.run()
    # A download names each roll as the command does.
    return call.answer(result if form.text("download") else titled(result))


def anydice(form: Form) -> Answer:
    from oddsmith.any_dice.program import anydice

    form.needed("program")
    text = form.fields["program"]
    with blaming("program"):
        given = parameters(form, _numbers_set(text))
        program = pasted(text, "program.txt")
        return LibraryCall(form, anydice, program, **given, percentile=percentiles(form)).answer()


def cards(form: Form) -> Answer:
    from oddsmith.dice.cards.odds import cards

    deck, draw = form.count("deck"), form.count("draw", 0)
    with blaming("kinds"):
        if isinstance(form.fields.get("kinds"), list):
            rows = form.rows("kinds", 2)
            kinds = [f"{name}={as_whole(n, f'The copies of {name}', 0)}" for name, n in rows]
        else:
            kinds = form.lines("kinds")
    if not kinds:
        raise form.missing("kinds")
    more = {"want": form.lines("want"), "sweep": varied(form), "percentile": percentiles(form)}
    return LibraryCall(form, cards, Given(kinds, kinds), deck=deck, draw=draw, **more).answer()


def _numbers_set(text: str) -> dict[str, int]:
    """The variables that a program starts at a plain number, and never sets again."""
    from oddsmith.any_dice import tree
    from oddsmith.any_dice.parser import parse_program
    from oddsmith.any_dice.scope import Usage

    try:
        program = parse_program(text)
        times_set = [node.at.text for node in Usage(program).assignments]
    except (OddsmithError, RecursionError):
        return {}  # running it says what is wrong
    return {
        node.at.text: node.value.value
        for node in program
        if isinstance(node, tree.Assign) and isinstance(node.value, tree.Numeral)
        if times_set.count(node.at.text) == 1
    }
