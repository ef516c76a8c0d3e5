"""Whole sheets in the shapes of public ones."""

import pytest

from rules.games import GAMES
from rules.sheets.decoding import decode
from rules.sheets.writer import write_for_a_form
from tests.support.sheets import SHAPES, SHEETS, readings_of

NOT_FOR_MELEE = ("firearms", "throwing", "small-arms", "thrown", "ranged", "professional")
WILD = {
    "sr-adventure-brackets.txt": 'Orla "Stitch" Venn | 4 5 4 4 3 | unarmed=2 | armed=6 | reaction=6 | '
    "initiative-dice=2 | threat=3 | weapon=stun baton | armor=5/3",
    "sr-archetype-dash-gear.txt": "Pier Enforcer | 7 6 6 4 4 | unarmed=5 | armed=4 | reaction=6 | initiative-dice=2 | "
    "pool=7 | weapon=stun baton | armor=5/3",
    "sr-archetype-footnote.txt": "Night Clerk | 3 4 2 6 5 | reaction=5 | pool=7",
    "sr-attribute-table-three-figures.md": "Tinsmith | 5 6 5 4 3 | unarmed=4 | reaction=7 | initiative-dice=2 | "
    "karma=2 | weapon=club | armor=5/3",
    "sr-code-span-line.md": '"Tin Badge" Transit Guard | 5 4 4 4 3 | unarmed=2 | armed=4 | reaction=6 | '
    "initiative-dice=2 | weapon=stun baton | armor=4/3",
    "sr-foundry-character.json": "Latch | 6 4 5 4 3 | unarmed=3 | armed=6 | reaction=6 | initiative-dice=2 | karma=2 | "
    "weapon=katana | armor=5/3",
    "sr-json-base-and-bonuses.json": "Culvert | 9 5 9 3 3 | unarmed=3 | armed=5 | karma=2 | reach=1 | "
    "weapon=combat axe | armor=5/3",
    "sr-json-flat-base.json": "Mirela Voss | 5 7 6 5 4 | unarmed=6 | reaction=9 | initiative-dice=3 | pool=8 | "
    "karma=4 | weapon=sword | armor=5/3",
    "sr-markdown-explained-figures.md": "Tomas Ekberg | 7 8 9 6 4 | armed=5 | reaction=12 | initiative-dice=3 | "
    "pool=9 | karma=6 | weapon=katana | armor=5/3",
    "sr-markdown-row-table.md": "Depot Watch Officer | 5 4 5 4 3 | unarmed=5 | armed=2 | reaction=6 | "
    "initiative-dice=2 | threat=3 | armor=5/3",
    "sr-notes-blank-attributes.txt": "The Pell Twins | 5 4 ? ? ? | unarmed=5 | karma=2 | armor=5/3",
    "sr-notes-one-line-troll.txt": " | 10 5 10 2 3 | unarmed=6 | armed=5 | reaction=4 | initiative-dice=2 | reach=1 | "
    "threat=4 | weapon=pole arm | armor=2/1",
    "sr-row-wrapped-skills.txt": " | 4 4 3 6 5 | unarmed=2 | reaction=5 | pool=7 | karma=4",
    "sr-writeup-metatype.txt": "Mother Gravel | 9 3 8 3 4 | unarmed=6 | armed=2 | reaction=3 | reach=1 | armor=5/3",
    "sr-yaml-nested.txt": "Mrs. Oyelaran | 4 2 3 6 4 | unarmed=2 | reaction=4 | pool=6 | karma=3 | armor=4/2",
    "sr-edged-weapons.txt": "Tallow | 4 5 4 4 3 | armed=7 | weapon=sword",
    "sr-foundry-armor.json": "Gantry | 5 4 5 3 4 | unarmed=4 | reaction=3 | armor=4/2",
    "sr-foundry-bioware.json": "Sluice | 4 8 7 4 3 | reaction=6",
    "sr-other-people.txt": "Lockjaw | 5 4 5 3 4 | unarmed=5",
    "sr-pdf-cells.txt": "Big Hanna | 7 4 6 3 5",
    "sr-weapons-after-bars.md": "Yard Foreman | 5 4 6 3 4 | unarmed=3 | armed=4 | weapon=survival knife",
    "tw-side-by-side.csv": "Fay Oster | 8 7 6 5 | unarmed=4 | armed=2",
    "tw-blog-pregen.txt": 'Corporal Ida "Sprocket" Lund | 6 7 8 3 | unarmed=4 | armed=1 | weapon=bayonet | '
    "armor=Kevlar helmet; Kevlar vest",
    "tw-json-nested-skills.json": "Lena Marsh | 6 8 7 5 | unarmed=4 | armed=2 | ucd=2",
    "tw-new-era-hex-attributes.txt": "Major Ysolde Karr | ? ? ? 3 | unarmed=3",
}


def expected(line):
    name, needed, *others = line.split(" | ")
    return name, needed, set(others)


def summary(reading):
    rules = reading.game.sheets
    values = {key: value for key, value in reading.values.items() if (key, value) != ("initiative-dice", 1)}
    values = {key: value for key, value in values.items() if key not in NOT_FOR_MELEE}
    if "armor" in values and reading.game.id == "shadowrun":
        wearer = GAMES["shadowrun"].sheets.stock["guard"] | {"armor": values["armor"]}
        values["armor"] = "{Ballistic}/{Impact}".format_map(rules.derived(rules.build(wearer)))
    needed = " ".join(str(values.pop(each.key, "?")) for each in rules.fields if each.required)
    values |= {key: "?" for key in reading.gaps if key != "name" and not rules.by_key[key].required}
    return reading.name, needed, {f"{key}={value}" for key, value in values.items()}


@pytest.mark.parametrize(("heads", "text"), SHAPES, ids=[heads[3:].partition(" |")[0] for heads, _ in SHAPES])
def test_a_shape(heads, text):
    assert list(map(summary, readings_of(text))) == [expected(head[3:]) for head in heads.splitlines()]


@pytest.mark.parametrize("file", WILD)
def test_a_wild_sheet_however_it_is_saved(file):
    text = (SHEETS / "wild" / file).read_text(encoding="utf-8")
    for encoding, ending in (("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")):
        [reading] = readings_of(decode(text.replace("\n", ending).encode(encoding))[0])
        assert summary(reading) == expected(WILD[file]), encoding


@pytest.mark.parametrize("file", WILD)
def test_the_form_holds_all_that_was_read_and_marks_each_gap(file):
    [reading] = readings_of((SHEETS / "wild" / file).read_text(encoding="utf-8"))
    text, rest = write_for_a_form([reading])
    [again] = readings_of(text)
    assert (again.name, again.values, set(again.gaps), rest) == (reading.name, reading.values, set(reading.gaps), "")
    assert text.count("???") == len(reading.gaps)
