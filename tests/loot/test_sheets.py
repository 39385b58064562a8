from fractions import Fraction

import openpyxl
import pytest

from oddsmith import OddsmithError, collect
from oddsmith.loot.sheet import read_loot
from oddsmith.sheets.source import Source

BOSS = {"Sword": Fraction(1, 5), "Crown": Fraction(1, 40)}
TIERS = {"a": Fraction(2, 5), "b": Fraction(2, 5), "c": Fraction(1, 5)}


def sheet(text):
    return Source("loot.csv", text.replace("|", "\n").encode())


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("The dragon||Item,Chance|Sword,20%|Crown,2.5%|Nothing,77.5%|Total,100%", BOSS),
        ("Name,Drop rate (%),Notes|Sword,20,sharp|Crown,2.5,|No drop,77.5,", BOSS),
        ("Item;Chance|Sword;0,2|Crown;0,025|nothing;0,775", BOSS),
        ("Item,Item level,Rarity|Sword,3,1/5|Crown,9,1 in 40|Nothing,,31/40", BOSS),
        ('Weight,Item,Gold|"2,000",Sword,5|250,Crown,900|7750,Nothing,0', BOSS),
        ("Sword,20%|Crown,2.5%|Nothing,", BOSS),
        ("d100,Treasure|01-40,a|41–80,b|81-00,c", TIERS),
        ("2d4,Result|2-4,a|5,b|6-8,a", {"a": Fraction(3, 4), "b": Fraction(1, 4)}),
        ("Item|a|b", {"a": Fraction(1, 2), "b": Fraction(1, 2)}),
        ("table,item,weight|chest,Common,4|,c,1|common,a,1|,b,1", TIERS),
        ("Table,Item,Chance,Weight|chest,common,80%,|chest,c,20%,|common,a,,5|common,b,,5", TIERS),
        ("Chest|Item,Weight|Common,4|c,1||Common|Item,Weight|a,1|b,1", TIERS),
        ("Item,Rarity,Chance|a,common,80%|b,common,80%|c,rare,20%", TIERS),
        ("Item,Rarity,Chance|a,common,40%|b,common,40%|c,rare,20%", TIERS),
        ("Rarity,Chance,Item|common,80%,a|,,b|rare,20%,c", TIERS),
        ("Rarity,Rarity weight,Item,Weight|common,4,a,7|common,4,b,7|rare,1,c,1", TIERS),
        ("Rarity,Chance|common,80%|rare,20%||Item,Rarity|a,common|b,common|c,rare", TIERS),
        ("Item,Rarity,,Rarity,Chance|a,common,,common,80%|b,common,,rare,20%|c,rare", TIERS),
        ("Chest,,,Common|Item,Weight,,Item,Weight|Common,4,,a,1|c,1,,b,1", TIERS),
        ("Table,Entry,Weight|Boss,Roll on Gems,4|Boss,c,1|Gems,a,1|Gems,b,1", TIERS),
        ('Tier,Chance,Items|common,80%,"a, b"|rare,20%,c', TIERS),
        ("Rarity,Chance|a,40%|b,40%|c,20%", TIERS),
        ("d10,Magic Item|1-4,a|5-8,b|9-10,c", TIERS),
        ("Min Roll,Max Roll,Item|1,40,a|41,80,b|81,100,c", TIERS),
        ("Item,Weight,Chance|a,2,40%|b,2,40%|c,1,20%|Total weight,5", TIERS),
        ("Item,Weight,Min Level,Max Level,Max Stack|a,2,0,0,99|b,2,1,5,20|c,1,6,9,1", TIERS),
        ("Type,Weapon,Damage Range,Weight|melee,a,1-4,2|melee,b,5-9,2|ranged,c,2-3,1", TIERS),
        ("Item ID,Item name,Weight|x1,a,2|x2,b,2|x3,c,1", TIERS),
        ("Roll (2d4),Result|2-4,a|5,b|6-8,a", {"a": Fraction(3, 4), "b": Fraction(1, 4)}),
        ('Cards,Rarity,Chance|"Ann, Queen",rare,50%|b,rare,50%', {"Ann, Queen": 0.5, "b": 0.5}),
        ("Item,a,b,c|Weight,2,2,1|Gold,5,5,9", TIERS),
        ("Chest|a,b,c|40%,40%,20%", TIERS),
        ("Item,Cumulative %|a,40|b,80|c,100", TIERS),
        ("Table,Item,Running total|x,y,4|,c,5|y,a,0.5|,b,1", TIERS),
        ("Item,Roll under|a,8|b,16|c,20", TIERS),
        ("Monster,Drop 1,Chance 1,Drop 2,Chance 2,Drop 3,Chance 3|Imp,a,40%,b,40%,c,20%", TIERS),
        ("Monster,a,b,c,Total|Imp,40%,40%,20%,100%", TIERS),
        ("Item,Weight|Common (80%)|a,7|b,7|Rare (20%)|c,1", TIERS),
        ("Category,Category weight,Item,Item weight|x,4,a,7|,,b,7|y,1,c,1", TIERS),
        ("Item,Chance|a,2/5 (40%)|b,40%*|c,20%[1]|,100%|*after the quest", TIERS),
        ("id,weight|string,int|a,2|b,2|c,1|Notes: tuned in May", TIERS),
        ("a: 40%|b: 40%|c: 20%", TIERS),
        ("Item,Chance|X,50%|a,20%|b,30%|Y,50%|a,20%|b,10%|c,20%", TIERS),
        ("Monster,Weight|a,2|b,2|c,1", TIERS),
        ("Item,Drop rate (1 in X)|Sword,5|Crown,40|-,31/40", BOSS),
        ("Item,Rate per 1000|Sword,200|Crown,25|No reward,775", BOSS),
        ("Item,Rarity|Sword,Common (1/5)|Crown,Rare (1/40)|Nothing,", BOSS),
        (
            "Rarity,Number of cards,Pull rate|common,2,80%|rare,1,20%",
            dict(zip(["common 1", "common 2", "rare 1"], TIERS.values(), strict=True)),
        ),
    ],
)
def test_the_layouts_that_designers_keep(text, chances):
    read = read_loot(sheet(text))
    assert (read.item_chances(), read.doubts) == (chances, ())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Insert,Odds (packs)|a,2:5|b,2:5|c,1:5", "read as 2 in 5"),
        ("Item,Weight|Weapons|a,2|b,2|Jewels|c,1", "Weapons and Jewels have no figure"),
        ("Item,Chance|Imp|a,40%|b,40%|c,20%|Orc|d,100%", "The first table, Imp"),
        ("Item,Weight,Enabled|a,2,TRUE|b,2,|c,1,1|debug,9,FALSE", "switched off"),
        ("名前,種類,割合|a,x,40%|b,x,40%|c,y,20%", "was taken to say how likely"),
    ],
)
def test_layouts_that_need_a_guess(text, words):
    read = read_loot(sheet(text))
    assert read.item_chances() == TIERS
    assert words in str(*read.doubts)


def test_a_workbook_has_a_table_on_each_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Remember to rebalance"])
    for title, rows in {
        "Chest": [("Common", 0.8), ("c", 0.2)],
        "Common": [("a", 0.5), ("b", 0.5)],
    }.items():
        page = book.create_sheet(title)
        for row in [("Item", "Chance"), *rows]:
            page.append(row)
    book.save(tmp_path / "loot.xlsx")
    read = read_loot(tmp_path / "loot.xlsx")
    assert read.item_chances() == TIERS
    assert "passed over" in str(*read.doubts)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Item,Chance|a,20%|b,10%", {"independent": True}),
        ("Item,Rarity,Weight|a,common,6|b,common,6|c,rare,1", {"rarity": "shared"}),
        ("Item,Weight,Chance|a,1,75%|b,1,25%", {"column": "Chance"}),
        ("Item,Chance|a,0.5|b,0.2|nothing,", {"read_as": "percents"}),
        ("table,item,weight|x,a,1|x,b,1|y,c,1", {"table": "y"}),
        ("Monster,Item,Weight|Imp,a,1|,b,1|Orc,c,1", {"table": "Orc"}),
        ("Common,Weight,,Rare,Weight|a,1,,c,1|b,1", {"table": "Rare"}),
        ("Slot,Card,Chance|1,a,50%|1,b,50%|2,c,90%|2,d,10%", {"table": "all"}),
        ("Item,Weight,Drop %|a,3,20|b,3,80", {"column": "Weight"}),
        ("Item,Drop %|a,0.5|b,0.2|nothing,", {"read_as": "fractions"}),
        ("Card,Copies|a,90|b,30", {"column": "Copies"}),
    ],
)
def test_a_guess_is_a_doubt_with_the_other_reading(text, options):
    guessed = collect(sheet(text))
    offered = [{o.name: o.value for o in a.options} for d in guessed.doubts for a in d.alternatives]
    assert options in offered
    told = collect(sheet(text), **options)
    assert not told.doubts and told.mean != pytest.approx(guessed.mean)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("table,item,weight|a,b,1|b,c,1|c,b,1", "circle: b -> c -> b"),
        ("Item,Chance|a,80%|b,30%", r"line 2.*110%(.|\n)*independent=True"),
        ("Item,Chance|a,80|b,300", r"line 3.*300%(.|\n)*weights"),
        ("Item,Weight|a,1|b,lots", "line 3.*'lots'"),
        ("Item,Weight|a,1|b,-2", "line 3.*'-2'"),
        ("Item,Weight|a,1|b,", "line 3.*no weight"),
        ("Item,Weight|a,0", "every weight"),
        ("Item,Weight|a,1|,2", "line 3.*no item"),
        ("d6,Item|1-2,a|4-6,b", "line 3.*follows on from 2"),
        ("Item,Rarity|a,common|b,rare", "how likely each rarity"),
        ("Item,Gold,Level|a,1,2|b,3,4", r"several columns(.|\n)*column='Gold'"),
        ("Item,Weight,Quantity|a,1,a few", "line 2.*no amount"),
        ("Dear diary, today it rained.", "does not look like a loot sheet"),
        ("Item,Cumulative %|a,50|b,30", "must rise"),
        ("Common,Rare,Epic|70%,25%,5%|a,b,c", "does not look like a loot sheet"),
        ("", "no items"),
    ],
)
def test_refusals_name_the_place_and_the_fix(text, words):
    with pytest.raises(OddsmithError, match=words):
        read_loot(sheet(text))


@pytest.mark.parametrize(
    ("text", "want", "mean"),
    [
        ("Item,Chance,Rolls|a,50%,2|nothing,50%,2", "a", Fraction(4, 3)),
        ("table,item,chance,rolls|run,bag,100%,2|bag,a,50%,|bag,nothing,50%,", "a", Fraction(4, 3)),
        ("Item,Chance,Qty|a,50%,5|nothing,50%,", "a=6", 4),
        ("Item,Chance,Min,Max|a,100%,1,2", "a=2", Fraction(3, 2)),
        ("Item,Rarity,Chance|a,common,80%|b,rare,10%|c,rare,10%", "rare", 15),
        ("Item,Weight|a,1|b,1|Rolls per chest,2", "a", Fraction(4, 3)),
        ("Item,Weight,Rolls per opening|a,1,2|b,1,2", "a", Fraction(4, 3)),
        ("Boss (2 rolls per kill)|Item,Weight|a,1|b,1", "a", Fraction(4, 3)),
        ("Item,Quantity,Rarity|Bones,1,Always|a,5 (noted),1/2|b,1,1/2", None, 3),
    ],
)
def test_rolls_quantities_and_whole_rarities(text, want, mean):
    assert collect(sheet(text), want=want).mean == pytest.approx(mean)


def test_a_setting_takes_its_chance_from_nothing():
    boss = sheet("Item,Chance|Sword,20%|Crown,2.5%|Nothing,77.5%")
    found = collect(boss, want="crown", sweep="Crown=5%,10%")
    assert [(each.settings, round(each.mean, 9)) for each in found] == [
        ({"Crown": Fraction(1, 20)}, 20),
        ({"Crown": Fraction(1, 10)}, 10),
    ]
    rarities = sheet("Item,Rarity|a,common|b,common|c,rare")
    assert read_loot(rarities, {"common": 4, "rare": 1}).item_chances() == TIERS
    with pytest.raises(OddsmithError, match="give a a weight"):
        collect(sheet("Item,Weight|a,1|b,2"), settings={"a": "5%"})
