import base64
import json
from html import escape
from urllib.parse import quote

import pytest

from tests.rolls.reading import doubts, read, refusal


def faces(content, **options):
    """Each die's rolls in order."""
    tallies = read(content, **options).tallies
    return {t.name: [list(t.die.weights)[i] for i in t.order] for t in tallies}


def term(sides, *results, kind="Die"):
    return {"class": kind, "faces": sides, "results": [{"result": face} for face in results]}


def roll(*terms):
    return json.dumps({"class": "Roll", "terms": terms})


def foundry(*messages):
    return "\n".join(map(json.dumps, messages))


def test_foundry_takes_the_last_line_of_each_message_in_the_order_rolled():
    pool = {
        "class": "PoolTerm",
        "rolls": [{"terms": [term(20, 3, 18)]}],
        "results": [{"result": 18}],
    }
    log = foundry(
        {"_id": "a", "timestamp": 9, "roll": roll(term(20, 1))},
        {"_id": "b", "timestamp": 5, "rolls": [roll(pool, term(3, -1, 0, kind="FateDie"))]},
        {"_id": "c", "timestamp": 6, "rolls": [roll(term(6, 6))]},
        {"_id": "a", "timestamp": 9, "roll": roll(term(20, 2))},
        {"_id": "c", "$$deleted": True},
        {"_id": "d", "timestamp": 7, "content": f'<a data-roll="{quote(roll(term(20, 9)))}">'},
    )
    assert faces(log) == {"d20": [3, 18, 9, 2], "dF": [-1, 0]}


def test_foundry_odd_dice_and_damaged_lines_do_not_stop_the_run():
    log = foundry({"_id": "a", "rolls": [roll(term(1, 1), term(45, 44))]}) + '\n{"_id": "b", "ro'
    assert faces(log) == {"d45": [44]}
    assert "line 1 ('1 on a d1')" in doubts(log)
    assert "could not be read: line 2" in doubts(log)


def test_foundry_by_player_and_by_die():
    log = json.dumps(
        [
            {"speaker": {"alias": "Bard"}, "rolls": [roll(term(20, 4), term(6, 2))]},
            {"speaker": {"alias": "Monk"}, "rolls": [roll(term(20, 5))]},
        ],
        indent=2,
    )
    assert faces(log, by="player") == {"Bard d20": [4], "Monk d20": [5], "Bard d6": [2]}
    assert faces(log, die="d6") == faces(log, column="d6") == {"d6": [2]}
    assert "It has d20 and d6" in refusal(log, die="d8")


def test_foundrys_text_export_is_refused():
    assert "only the dice that were kept" in refusal(
        "[1/2/2024, 8:01:02 PM] Bard\n1d20 = 4 = 4\n" + "-" * 27
    )


def test_foundry_before_version_0_7():
    die = {"class": "Die", "faces": 20, "rolls": [{"roll": 4, "discarded": True}, {"roll": 19}]}
    old = {"class": "Roll", "formula": "2d20kh", "dice": [die], "parts": [{"rolls": [die]}]}
    assert faces(foundry({"_id": "a", "roll": json.dumps(old)})) == {"d20": [4, 19]}


def test_foundry_rolls_in_a_card_count_once_and_bare_totals_are_reported():
    def card(*shown):
        return "".join(f'<li class="roll die d{sides} max">{face}</li>' for sides, face in shown)

    log = foundry(
        {"_id": "a", "rolls": [], "content": card((20, 3), (20, 3))},
        {"_id": "b", "rolls": [roll(term(20, 9))], "content": card((20, 9), (6, 2))},
        {"_id": "c", "content": '<li class="roll fatedie d3">-</li>'},
        {"_id": "d", "content": '<div>2d6 + 1</div><h4 class="dice-total">9</h4>'},
    )
    assert faces(log) == {"d20": [3, 3, 9], "d6": [2], "dF": [-1]}
    assert "1 roll whose total is shown without the faces rolled: line 4" in doubts(log)


def test_fantasy_grounds_counts_the_faces_that_a_total_gives_away():
    said = [
        ("Wren: [CHECK] Strength", "d20+3 = 12"),
        ("Osk: [SAVE] [ADV] [DROPPED 4]", "g20+d20-1 = 16"),
        ("Osk: [SKILL] [DIS] [DROPPED 19]", "1r20+2 = 4"),
        ("Wren: [DAMAGE] [TYPE: fire (1d8+1=6)]", "1d8+1 = 6"),
        ("Wren: [DAMAGE]", "2d6 = 12"),
        ("Wren: [SAVE] [EFFECTS 1d4]", "d20+p4 = 10"),
        ("Osk: [ATTACK] [ADV]", "g20 = 20"),
    ]
    log = "".join(f'<font color="#000000">{who}</font> [{dice}]<br />\n' for who, dice in said)
    found = {name: sorted(own) for name, own in faces(log, by="player").items()}
    assert found == {"Osk d20": [2, 4, 17, 19], "Wren d20": [9], "Wren d8": [5]}
    assert "Skipped 3 rolls whose total" in doubts(log)


@pytest.mark.parametrize(
    "text",
    [
        "Wren:\n23\nLongbow (+4)\n8\nMace (+3)\n" * 4,
        "Wren:rolling 1d20+5\n(12)+5\n=17\n" * 4,
        "<html><body><p>3 4 5</p></body></html>",
        "We met at the club, as ever.\n4\nNobody won, and it rained.\n" * 5,
    ],
)
def test_text_that_is_no_table_and_no_log_is_refused_for_that(text):
    assert "not a table of rolls" in refusal(text)


def plain_roll(sides, face):
    return (
        f'<div class="diceroll d{sides} dropped"><div><div class="didroll">{face}</div></div></div>'
    )


def inline(formula, *groups, attribute="title"):
    spans = (
        "+".join(f'<span class="basicdiceroll critfail ">{n}</span>' for n in g) for g in groups
    )
    title = f'<img src="q.png"> Rolling {formula} = ' + "+".join(f"({s})" for s in spans) + "+2"
    return f'<span class="inlinerollresult" {attribute}="{escape(title)}">9</span>'


def message(key, body, by=""):
    speaker = f'<span class="by">{by}:</span>' if by else ""
    return f'<div class="message" data-messageid="{key}">{speaker}{body}</div>\n'


def test_a_roll20_page():
    page = (
        message("a", plain_roll(20, 7) + plain_roll("F", "-"), by="Bard (GM)")
        + message("b", inline("2d20kh1cs>19 + 0d8 + 1d6[d4 fire] + 2", [3, 18], [6]))
        + message("c", inline("d20", [11], attribute="original-title"), by="Monk") * 2
        + message("d", inline("2d6!!", [14, 2]) + inline("1t[loot] + 1d6", [1], [5]))
    )
    assert faces(page, by="player") == {
        "Bard d20": [7, 3, 18], "Monk d20": [11], "Bard d6": [6], "Monk d6": [5], "Bard dF": [-1],
    }  # fmt: skip
    assert "compound or penetrate" in doubts(page)


def test_roll20_draws_fate_dice_as_d6_and_names_nobody_for_an_emote():
    fate = '<div class="formula">rolling 4dF</div>' + "".join(plain_roll(6, f) for f in "-+0+")
    emote = message("b", inline("1d6", [4])).replace('"message"', '"message emote"')
    bare = message("c", '<span class="inlinerollresult" title="Rolling 1d20+2 = 9">9</span>')
    page = message("a", fate, by="Bard") + emote + bare
    assert faces(page, by="player") == {"Unknown d6": [4], "Bard dF": [-1, 1, 0, 1]}
    assert "1 roll whose total is shown" in doubts(page)


def test_a_roll20_archive():
    def dice(sides, *results):
        return {"type": "R", "sides": sides, "results": [{"v": face} for face in results]}

    group = {"type": "G", "rolls": [[dice(20, 4, 9)]], "results": [{"v": 9}]}
    messages = {
        "a": {"who": "Bard", "content": json.dumps({"rolls": [group]})},
        "b": {
            "who": "Monk",
            "content": "$[[0]]",
            "inlinerolls": [{"results": {"rolls": [dice(6, 2)]}}],
        },
    }
    encoded = base64.b64encode(json.dumps([messages]).encode()).decode()
    page = f'<html><script>var msgdata = "{encoded}";</script>'
    assert faces(page, by="player") == {"Bard d20": [4, 9], "Monk d6": [2]}
    assert "damaged" in refusal(page.replace(encoded, encoded[:40]))


AVRAE = """Bard attacks with a Rapier!
**To Hit**: 2d20kh1 (~~10~~, **20**) + 5 = `25`
**Damage**: 2d6mi3 (2 -> 3, 5) [fire] + 1d6e6 (**6!**, 1) = `15`
@monk :game_die:
**Result**: 1d20ro1 (~~**1**~~, 14) + 1d% (40)
"""


@pytest.mark.parametrize("text", [AVRAE, AVRAE.translate(dict.fromkeys(b"*~`"))])
def test_avrae_with_and_without_its_marks(text):
    assert faces(text) == {"d20": [10, 20, 1, 14], "tens": [40], "d6": [2, 5, 6, 1]}
    assert faces(text, by="player")["monk d20"] == [1, 14]


def test_avrae_keeps_whole_names_and_needs_no_totals():
    text = "@Sir Bob :game_die:\n1d20 (4) = 4\n@Sir Alan\n1d20 (7) + 2d6 = 15\n"
    assert faces(text, by="player") == {"Sir Alan d20": [7], "Sir Bob d20": [4]}
    assert "1 roll whose total is shown without the faces rolled: line 4" in doubts(text)
    table = "91, wren, 2d6 (2, 1)\n92, osk, 1d20 (13)|1d6 (5)\n93, osk, 1d20 (5)\n"
    assert faces(table, by="player") == {"osk d20": [13, 5], "osk d6": [5], "wren d6": [2, 1]}
