import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rules.campaign.squad_files import read_squads, write_squads
from rules.errors import Refusal
from rules.games import GAMES
from rules.names import HINT_SEPARATOR, tidy
from rules.orders import Orders
from rules.templates import Squad, Template

FILE = """Haymaker squad: Bunker
Game: Twilight

Name: Zoë
Side: Marauders
Position: -12
Secret: yes
Orders: defense smart, action kick, flee serious
Note: see #3: "red" beret
STR: 9
AGL: 8
CON: 7
Initiative: 5
Armor: Plates (2: chest, abdomen)

# The rest are stock.
Name: Marauder
Sheet: novice
Count: 2
STR: 7
"""
ZOE = Template(
    "Zoë",
    {"str": 9, "agl": 8, "con": 7, "initiative": 5, "armor": "Plates (2: chest, abdomen)"},
    "Marauders",
    Orders(defense="smart", action="kick", flee="serious"),
    at=-12,
    note='see #3: "red" beret',
    secret=True,
)
NOVICE = {**GAMES["twilight"].sheets.stock["novice"], "grade": "novice", "str": 7}
MARAUDERS = (Template(f"Marauder {n}", NOVICE, "Opponents", Orders(defense="auto")) for n in (1, 2))
BUNKER = Squad("twilight", "Bunker", (ZOE, *MARAUDERS))


@pytest.mark.parametrize(
    "file",
    [
        FILE,
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n").encode("cp1252"),
        FILE.replace("\n", "\r"),
        FILE.replace("\n", "  \n\n"),
        FILE.replace("\n\n", "\n"),
        FILE.replace("\n", "\n\t"),
        FILE.replace(": ", ":\u00a0"),
        FILE.replace("STR: 9", "\n- str :9").replace("Armor", "ARMOUR").replace("-12", "−12 m").replace("yes", "True"),
        FILE.replace("defense smart, action kick,", "Defense:Smart action:kick"),
        FILE.replace("Count: 2", "Count: 2\nNote:\nWeapon:"),
        f"The third evening\nBy: me\n=====\n```\n{FILE}```",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved_or_typed(file):
    assert read_squads(file) == [BUNKER]


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ("Secret:", "Secert:", "Line 7: I cannot use “Secert”"),
        ("Secret: yes", "Secret", "Line 7: I cannot use “Secret”"),
        ("yes", "maybe", "Line 7: Secret can be yes, true, no or false"),
        ("STR: 9", "STR 9", "Line 10: I cannot use “STR 9”"),
        ("STR: 9", "STR: 9 AGL: 3", "Line 10: STR has to be a whole number"),
        ("STR: 9", "STR: 21", "Line 10: STR must be from 1 to 20"),
        ("STR: 9", "Body: 9", "Line 10: I cannot use “Body”"),
        ("STR: 9\n", "", "Line 4: The sheet needs STR"),
        ("STR: 9", "Damage: head 3", "I cannot use “Damage”"),
        ("-12", "1.000", "Line 6: Position has to be a whole number"),
        ("-12", "1001", "Line 6: Position must be from -1,000 to 1,000"),
        ("action kick", "action sweep", "Line 8: In Twilight: 2000, the order “action” can be"),
        ("defense smart", "defense parry", "Line 8: Twilight: 2000 has no defense called “parry”"),
        ("flee serious", "flee light", "“flee” can be never, slight or serious"),
        ("flee serious", "pool 2", "does not take “pool:2”"),
        ("flee serious", "flee", "Line 8: I cannot read the orders"),
        ("flee serious", "action auto", "I cannot read the orders"),
        ("flee serious", "run serious", "I cannot read the orders"),
        ("flee serious", "flee soon", "I cannot read the orders"),
        ("beret", "beret" * 20, "Line 9: A note can have at most 60"),
        ("Plates (2:", "Plates (x:", "Line 14: I cannot read the armor"),
        ("Name: Zoë", "Name:", "Line 4: A name needs"),
        ("Name: Zoë\n", "", "Line 4: “Side” is out of place"),
        ("Name: Marauder\n", "", "Line 19: Zoë has STR twice"),
        ("Name: Marauder\nSheet: novice", "Sheet: novice\nName: Marauder", "Line 17: whose is “Sheet”?"),
        ("Sheet: novice", "Sheet: troll", "Line 18: Sheet can be novice,"),
        ("Count: 2", "Count: 0", "Line 19: Count must be from 1 to 50"),
        ("Count: 2", "Count: 50", "Line 17: a squad can have at most 50"),
        ("Game: Twilight\n", "", "Line 1: A squad needs a line Game:"),
        ("Twilight", "Chess", "Line 2: The game can be"),
        (": Bunker", ":", "Line 1: A squad's name needs"),
        ("Haymaker squad:", "**Haymaker squad:**", "Line 1: a squad has to begin with a plain line"),
        ("Haymaker squad", "Squad", "Line 1: a squad has to begin with a plain line"),
        ("Name: Marauder", "**Name:** Marauder", "Line 17: I cannot use “**Name”"),
        ("Haymaker", "Name: Lost\nHaymaker", "Line 1: a squad has to begin"),
        ("# The rest", "# Haymaker squad: Two\n#", "Line 16: whose is “# Haymaker squad”?"),
        ("STR: 7\n", f"STR: 7\n{FILE.lower()}", "Line 21: bunker is in this file twice"),
    ],
)
def test_a_slip_is_refused_by_its_line(old, new, saying):
    assert old in FILE
    with pytest.raises(Refusal) as refusal:
        read_squads(FILE.replace(old, new, 1))
    assert saying in str(refusal.value)


def test_a_file_may_hold_several_squads_and_a_name_is_for_a_lone_one():
    two = FILE + FILE.replace("Bunker", "Barn")
    assert [each.name for each in read_squads(two)] == ["Bunker", "Barn"]
    assert read_squads(FILE, "Farm")[0].name == "Farm"
    with pytest.raises(Refusal, match="lone squad"):
        read_squads(two, "Farm")
    with pytest.raises(Refusal, match="from 1 to 100, not 101"):
        read_squads(FILE * 101)


@pytest.mark.parametrize("file", ["Squad: Alpha\nName: Ann\nSTR 8 AGL 7 CON 6 Init 5", b"PK\x03\x04\0\0", b""])
def test_anything_else_is_left_to_the_importer_of_characters(file):
    assert read_squads(file) == []


AWKWARD = st.sampled_from(["# 1", "- x", "```", "Name: Bob", "Haymaker squad: x", "null", '"Ace"', "---", "**B**", ":"])
NAMES = (AWKWARD | st.text(min_size=1, max_size=12).map(tidy)).filter(lambda name: 0 < len(name) <= 32)


@st.composite
def squads(draw):
    game = draw(st.sampled_from(list(GAMES.values())))
    own = {"maneuver": st.none() | st.just("sweep"), "pool": st.none() | st.integers(0, 99), "karma": st.just("ask")}
    orders = st.builds(
        Orders,
        defense=st.sampled_from(["ask", "auto", "smart", "none", *game.vocabulary.defenses]),
        action=st.sampled_from(["ask", "auto", "smart", "defend", *game.moves]),
        flee=st.sampled_from([None, "never", *game.plain.flee_levels]),
        **(own if game.id == "shadowrun" else {}),
    )
    others = {
        field.key: st.integers(*field.limits) if field.limits else st.sampled_from([field.example, *field.stock])
        for field in game.sheets.fields
        if field.key != "style-rating"
    }
    values = st.builds(
        lambda stock, more: game.sheets.build({**stock, **more}).values(),
        st.sampled_from(list(game.sheets.stock.values())),
        st.fixed_dictionaries({}, optional=others),
    )
    notes, places = NAMES | st.just(""), st.integers(-1000, 1000)
    member = st.builds(Template, NAMES, values, NAMES, orders, places, notes, st.booleans())
    return Squad(game.id, draw(NAMES), tuple(draw(st.lists(member, min_size=1, max_size=3))))


@given(squads())
def test_a_squad_comes_back_from_its_file_exactly(squad):
    assume(not any(HINT_SEPARATOR in each.side for each in squad.members))  # no side has it
    assert read_squads(write_squads([squad]).encode()) == [squad]
