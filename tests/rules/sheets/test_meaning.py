"""One line at a time: what it puts on the sheet, and what the user is told of it."""

import pytest

from rules.characters import Character
from rules.errors import Refusal
from rules.sheets.editing import kept_in_step, read_edited
from rules.sheets.layouts.markup import as_typed
from rules.sheets.writer import write_for_a_form
from tests.support.sheets import readings_of

VAN = {"body": 5, "quickness": 6, "strength": 6, "intelligence": 4, "willpower": 4}
ANN = {"str": 8, "agl": 7, "con": 6, "initiative": 5}
ATTRIBUTES = "B5 Q6 S6 I4 W4"
SHADOWRUN, TWILIGHT = f"Van\n{ATTRIBUTES}\n", "Ann\nSTR 8 AGL 7 CON 6 Init 5\n"
JACKET, KATANA = {"armor": "Armor Jacket (5/3)"}, {"weapon": "katana"}
KARATE = {"style": "Karate", "style-rating": 5}


def read(text):
    [reading] = readings_of(text)
    return reading


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (("Armor Jacket 5/3", "Gear: rope, Armor Jacket [5/3]", "- Armor Jacket — 5/3", "Armor Jacket: 5/3"), JACKET),
        (
            ("Gear: Armor Jacket (5 Ballistic / 3 Impact) — Worn", "Armor: Armor Jacket (Ballistic: 5, Impact: 3)"),
            JACKET,
        ),
        (("Armor 5/3", "Ballistic/Impact: 5/3", "Ballistic Armor: 5\nImpact Armor: 3"), {"armor": "Armor (5/3)"}),
        (("Armor: 5/3\nGear: Armor Jacket (4/2), helmet",), {"armor": "Armor (5/3)"}),
        (("Armor: 6/4\nGear: Partial Heavy Armor",), {"armor": "Heavy armor (6/4)"}),
        (("Armor: 5/3\nGear: Full heavy armor (stored)",), {"armor": "Armor (5/3)"}),
        (("Leather jacket", "Gear: Real Leather"), {"armor": "real leather"}),
        (("Armor: partial heavy armor with helmet",), {"armor": "partial heavy armor; helmet"}),
        (("Katana (9M)", "Katana (+1 Reach, 9M)", "Weapon: Katana (reach 1, 9M)", "Weapon: Katana, Reach 1"), KATANA),
        (("Katana: Reach 1, Damage 9M", "- Katana\n  - Reach: 1", "Katana | Reach 1 | 9M"), KATANA),
        (("Weapon: Katana\nReach: 1\nDamage: 9M", "Weapon: katana\nReach: +1 with katana"), KATANA),
        (("- Combat axe, Reach 2, 6S",), {"weapon": "combat axe"}),
        (("Weapon: Katana (reach 1, 7M)",), {"weapon": "Katana (reach 1, 7M)"}),
        (("Gear: Dikoted katana (STR+4)S",), {"weapon": "Dikoted katana (reach 1, (STR+4)S)"}),
        (("Karate 5, Judo 3", "Judo 3, Karate 5", "Style: Judo 3, Karate 5", "Unarmed Combat (Karate 5)"), KARATE),
        (("TR/PR 4/3", "TR 4, PR 3", "Threat: 4 (Professional 3)"), {"threat": 4, "professional": 3}),
        (
            (
                "Pools: Magic 6, Karma 3",
                "Good Karma/Karma Pool 9/3",
                "Karma/Pool: 12/3",
            ),
            {"karma": 3},
        ),
        (("Reaction 4.5", "Reaction 4½", "Reaction: 4,5", "Reaction: 3 + 1 = 4", "Reaction 4 (3+1)"), {"reaction": 4}),
        (("Reaction 5 (9 rigging)", "Reaction 5 (9) in the Matrix", "Reaction 5 (9*)\n* Matrix only"), {"reaction": 5}),
        (("Reaction 5 (9)**\n* with drugs\n** Matrix only", "Reaction 5 (9)¹\n¹ in a vehicle"), {"reaction": 5}),
        (("Reaction 5 (7) [11 rigged]", "Reaction 5 (7)*\n*With drugs", "Reaction 5 (+2)"), {"reaction": 7}),
        (("Initiative: 7 + 1 (2)D6", "Init 5 [7] + 1D6 [2D6]", "Init 2D6+7"), {"reaction": 7, "initiative-dice": 2}),
        (("Professional/Threat Rating 2/4",), {"threat": 4, "professional": 2}),
        (("Race: Troll", "Male troll", "Racial abilities: thermographic vision, +1 Reach"), {"reach": 1}),
        (("Powers: Killing Hands (S)", "Unarmed damage: (STR)S"), {"unarmed-damage": "(STR)S"}),
        (
            ("Weapons: knife (backup), katana", "Gear: katana (stolen from a yakuza)", "Gear: katana (never sold)"),
            KATANA,
        ),
        (
            ("Armed Combat 4 (6 with katana)\nWeapon: club", "Armed 2/4 (Clubs)\nWeapon: club"),
            {"armed": 4, "weapon": "club"},
        ),
        (
            (
                "Armed 3\nEdged Weapons/Katana 5/7\nKatana",
                "Armed 3, Edged Weapons 5 (Katana 7)\nKatana",
                "Armed 7, Katana +2\nWeapon: katana",
            ),
            KATANA | {"armed": 7},
        ),
        (
            ("Unarmed 4, Armed 5\nPowers: Improved Ability (Unarmed Combat 2, Armed Combat 1)",),
            {"unarmed": 6, "armed": 6},
        ),
        (
            (
                *(
                    f"Unarmed 6 ({why})\nPowers: Improved Ability (Unarmed) 2"
                    for why in ("4 + 2", "with Improved Ability")
                ),
                "Unarmed 4\nPowers: Improved Ability (Unarmed Combat), level 2",
            ),
            {"unarmed": 6},
        ),
        # Nothing here is the fighter's.
        ((*(f"Gear: katana ({where})" for where in ("in my flat", "gone", "loaned to Max", "kept at the doss")),), {}),
        (("Karma: 12", "Team Karma Pool 4", "Magic Pool 6"), {}),
        (("Cyberarm (Strength 9, Quickness 8)", "Cyberarm: Strength 9", "Programs: Bod 6, Armor 4"), {}),
        (("Vehicle: Bulldog\nBody 4\nArmor: 2/2", "Ford Americar\nBody 2", "Initiative (Matrix): 9+3D6"), {}),
        (("Reaction: 9*\n*Only in the Matrix", "Cyberware: Wired Reflexes 2, Initiative +2D6", "Reaction +2"), {}),
        (("Gear: Fake SIN 4/3, club card", "Knife 3, Clubs 4", "Enemy: a troll"), {}),
        (("- Boathook, Reach 2", "Knowledge Skills: Karate 3", "Name: Van\n\nName: A contact\nUnarmed 2"), {}),
    ],
    ids=lambda each: each[0] if isinstance(each, tuple) else "",
)
def test_shadowrun(lines, values):
    for line in lines:
        assert read(SHADOWRUN + line).character().values == VAN | values, line


def test_a_wiki_table():
    labels, figures = " !! ".join(VAN), " || ".join(map(str, VAN.values()))
    character = read(f'== Van ==\n{{| class="wikitable"\n|-\n! {labels}\n|-\n| {figures}\n|}}').character()
    assert (character.name, character.values) == ("Van", VAN)


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("Weapon: shotgun with bayonet, 4 mags", {"weapon": "bayonet", "ranged": "shotgun"}),
        ("Gear: Kevlar vest and helmet", {"armor": "Kevlar vest; Kevlar helmet"}),
        ("Unarmed: 4.5", {"unarmed": 4}),
        ("Unarmed 13/5", {"unarmed": 5}),
        ("Combat Assets: Unarmed 13", {"unarmed": 5}),
        ("Unarmed Damage: 3 Throw: 24", {"ucd": 3}),
        ("NPC Level: Veteran", {"grade": "veteran"}),
        ("Grade: E-6", {}),
        ("Gear: Kevlar vest (back at camp)", {}),
        ("Grade: Sergeant", {}),
    ],
)
def test_twilight(line, values):
    assert read(TWILIGHT + line).character().values == ANN | values


@pytest.mark.parametrize(
    ("text", "named"),
    [
        *(
            (f"{TWILIGHT}Unarmed: {value}", f"Unarmed {value}")
            for value in ("21", "-1", "1O", "1d6", "4?", "four", "1,000")
        ),
        (TWILIGHT + "Weapon: lightsaber", "lightsaber"),
        (SHADOWRUN + "Weapon: Ares Viper", "Ares Viper"),
        (SHADOWRUN + "Gear: Ulysses coat", "Ulysses coat"),
        (SHADOWRUN + "Gear: Lined Coat (4/2) — in the van", "Lined Coat"),
        (SHADOWRUN + "Style: Krav Maga", "Krav Maga"),
        (SHADOWRUN + "Karma: 4", "Karma 4"),
        (SHADOWRUN + "Edged Weapons 4", "Edged Weapons 4"),
    ],
    ids=lambda text: text[-16:],
)
def test_what_is_not_needed_and_not_understood_is_left_out_and_named(text, named):
    reading = read(text)
    assert reading.character().values in (ANN, VAN)
    assert [(each.line, each.text) for each in reading.left_out] == [(3, named)]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", "No armor found."),
        ("Metatype: Troll", "Reach 1: troll."),
        ("Reaction 5 (9)*\n*Only while in the Matrix.", "Took Reaction 5, not the 9 marked *."),
        ("Combat Pool 7.5", "Took Combat Pool 7, rounded down."),
        ("Reach: 1\nWeapon: katana", "Took Reach 1 as the fighter's own, which adds to the weapon's."),
        ("Cyberware: Wired Reflexes 2", "One initiative die, though the sheet has “Wired Reflexes 2”."),
        ("Wolf Form\nB8 Q8 S8 I4 W4", "Did not take the attributes on line 4. Name: makes a fighter."),
        ("Edged Weapons 7, sword", "Took Armed 7 from Edged Weapons, which covers the sword."),
        ("Race: ork or troll", "It names several races. For a troll, add Reach 1."),
        ("Style rating: 4", "A style rating needs a style."),
        ("Karate 5, Judo 3", "A sheet has one style, and I took Karate, the better."),
    ],
)
def test_a_choice_that_may_be_wrong_is_told(line, said):
    reading = read(SHADOWRUN + line)
    assert said in [*map(as_typed, reading.remarks), *(each.why for each in reading.left_out)]


@pytest.mark.parametrize(
    ("top", "name"),
    [
        *((title, "") for title in ("CHARACTER SHEET", "Game Statistics", "Stats:", "Player: Joe", "Profile: tall")),
        *((top, "Vic") for top in ("Street Name: Vic", "Handle: Vic\nReal Name: Victor", "Name: Vic Age: 24")),
        *((top, "Vic") for top in ("Character Sheet - Vic", "Vic's Character Sheet", "SR2 NPC\nVic")),
        *((name, name) for name in ("Spirit", "Max", "NPC 1", "007", "Gear Head")),
        ("Name: Victor\nStreet Name: Vic", "Victor"),
        ("Vic - the last honest man in all of Tacoma", "Vic"),
        ("Victor Alexander Maximilian Hohenberg", "Victor Alexander Maximilian"),
    ],
)
def test_names(top, name):
    reading = read(f"{top}\n{ATTRIBUTES}")
    assert (reading.name, list(reading.gaps)) == (name, [] if name else ["name"])


def test_a_given_name_wins_but_only_for_a_lone_sheet():
    assert [each.name for each in readings_of(f"Name: Van\n{ATTRIBUTES}", "*Vic*")] == ["*Vic*"]
    with pytest.raises(Refusal, match="lone sheet"):
        readings_of(SHADOWRUN + "\n" + SHADOWRUN.replace("Van", "Bob"), "Vic")


@pytest.mark.parametrize(
    ("line", "saying"),
    [("Weapon: lightsaber", "lightsaber.*Chain"), ("Unarmd: 4", "Line 3: .*Unarmd"), ("Unarmed: 21", "0 to 20")],
)
def test_an_edit_form_refuses_what_an_import_would_leave_out(line, saying):
    with pytest.raises(Refusal, match=saying):
        read_edited(SHADOWRUN + line)


@pytest.mark.parametrize(
    ("before", "typed", "after", "said"),
    [
        ({"reaction": 5, "pool": 7}, {"reaction": 5, "pool": 7}, {"reaction": 6, "pool": 8}, "from 5 to 6"),
        ({"reaction": 9}, {"reaction": 9}, {"reaction": 9}, "Reaction stays 9"),
        ({"reaction": 5}, {"reaction": 4}, {"reaction": 4}, ""),
    ],
)
def test_a_figure_that_followed_its_formula_goes_on_following_it(before, typed, after, said):
    quicker = VAN | {"quickness": 8}
    edited, remarks = kept_in_step(*(Character("shadowrun", "Van", each) for each in (VAN | before, quicker | typed)))
    assert edited.values == quicker | after
    assert said in remarks[0] if said else not remarks


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *((f"{TWILIGHT}Unarmed: {value}", "Unarmed") for value in ("4-5", "4+1", "4 or 5", "4 5", "4 (7)", "???")),
        (TWILIGHT + "Combat Assets: Unarmed 3", "Unarmed"),
        ("Ann\nAGL 7 CON 6 Init 5\nAssets: Unarmed 11", "Unarmed"),
        (TWILIGHT + "Unarmed 3\nUnarmed 5", "Unarmed"),
        *((f"{SHADOWRUN}Reaction {value}", "Reaction") for value in ("5/7", "5 (9)*", "7 (5)", "5 (+2 wired)")),
        (SHADOWRUN + "Reaction 4\nInitiative 8 + 3D6", "Reaction"),
        (SHADOWRUN + "Weapon: katana\nReach: 1", "Reach"),
        (SHADOWRUN + "Rival: Tiny\nArmed Combat 8", "Armed"),
        (SHADOWRUN + "Armor: 5/3\nArmor: 4/2", "Armor"),
        (SHADOWRUN.replace("W4", "W4 → 21"), "Willpower"),
    ],
    ids=lambda text: text[-20:],
)
def test_two_readings_are_a_question_and_the_form_offers_neither(text, label):
    assert read(text).objections and f"\n{label}: ???\n" in write_for_a_form([read(text)])[0]
