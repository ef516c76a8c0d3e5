"""Guns, their skills, and nerve, as people write them."""

import json

import pytest

from rules.sheets.editing import read_edited
from rules.sheets.writer import write_sheet
from tests.support.sheets import readings_of

RUNNER = "Name: Vex\nBody 4 Quickness 5 Strength 3 Intelligence 5 Willpower 4\n"
SOLDIER = "Name: Ida\nSTR 8 AGL 7 CON 6 Initiative 4\n"
FIGURES = {"name": "Vex", "body": 4, "quickness": 5, "strength": 3, "intelligence": 5, "willpower": 4}
M16 = "M16A2 (range 50, 3d6, pen 1, recoil 3)"
OWN_M16 = "M16A2 (range 55, 3d6, pen 1, recoil 2)"
SMART = "Ares Predator (heavy pistol, 9M, smartlink)"


def read(text):
    [reading] = readings_of(text)
    character = reading.character()
    assert read_edited(write_sheet(character, with_blanks=True)).values == character.values
    return reading


@pytest.mark.parametrize(
    ("text", "ranged"),
    [
        ("Gear: Ares Predator, 4 Throwing Knives, shuriken x6", "Ares Predator; throwing knife; shuriken"),
        ("Weapons: Predator, Uzi 3, H&K 227, AK97", "Ares Predator; Uzi III; HK227; AK-97"),
        ("Gear: Remington 950, Beretta Model 101T, Defiance T250", "Remington 950; Beretta 101T; Defiance T-250"),
        ("Gear: Ares Predator II w/ 2 spare clips", "Ares Predator II (heavy pistol, 9M)"),
        ("Colt America L36, Ranger Arms SM-3, lined coat", "Colt America L36; Ranger Arms SM-3"),
        ("Weapon: Colt Manhunter", "Colt Manhunter"),
        ("Sidearm: Ruger Super Warhawk (10M)", "Ruger Super Warhawk"),
        ("Gear: Defiance Super Shock (10S)", "Defiance Super Shock"),
        ("Gear: Ares Predator (10M, laser sight)", "Ares Predator (heavy pistol, 10M, laser)"),
        ("Gear: Ares Predator, Heavy Pistol, 10M, SA", "Ares Predator (heavy pistol, 10M)"),
        ("Gear: Ares Predator, light pistol", "Ares Predator; light pistol"),
        ("Gear: AK-97 SMG/Carbine (6M)", "AK-97 SMG/Carbine (SMG, 6M, burst)"),
        ("Gear: AK-97 with grenade launcher (10S)", "AK-97"),
        ("Gear: AK-97 (Gas Vent III, no laser sight)", "AK-97 (assault rifle, 8M, burst, recoil 3)"),
        (
            "Gear: Guardian [Heavy Pistol, SA/BF, 9M, RC 1]",
            "Guardian (heavy pistol, 9M, burst, recoil 1)",
        ),
        (
            "Weapons:\n- Ares Predator\n  - Damage: 10M\n  - Laser sight\n- Knife",
            "Ares Predator (heavy pistol, 10M, laser)",
        ),
        (
            "\n| Weapon | Type | Mode | Damage | Accessories |\n|-|-|-|-|-|\n"
            "| Seco LD-120 | Light Pistol | SA | 6L | laser |\n"
            "| Katana | Edged | - | 6M | - |",
            "Seco LD-120 (light pistol, 6L, laser)",
        ),
        ("Cyberware: Smartlink\nGear: Ares Predator w/ smartlink, AK-97", f"{SMART}; AK-97"),
        ("Gear: Ares Predator (external smartgun), smart goggles", SMART),
        ("Gear: Ares Predator (smartgun) with smart goggles", SMART),
        ("Cyberware: Smartgun link\nRanged: Ingram Smartgun", "Ingram Smartgun (SMG, 7M, burst, smartlink, recoil 2)"),
        ("Ranged weapons: Ares Predator (smartlink)", "Ares Predator"),
        ("Gear: Ares Predator (smartlink), smart goggles (sold)", "Ares Predator"),
        ("Cyberware: Smartlink\nGear: Ares Predator (no smartlink)", "Ares Predator"),
        ("Ranged: Predator (heavy pistol, smartlink)", "Predator (heavy pistol, 9M, smartlink)"),
        (
            "Gear: Uzi III (sold), AK-97 (in the van), 2 clips for Predator, holster (heavy pistol), shotgun shells",
            None,
        ),
        ("Wish list: Ares Predator\n\nContacts: Fixer, carries an Uzi III", None),
        ("Skills: Shotgun 4, SMG 3, Firearms (Ares Predator) 5", None),
        ("Apex predator, toy shotgun", None),
        ("Weapons:\nHK227  SA/BF  7M", "HK227"),
        ("Ares Predator: 9M, SA, laser sight\nAK-97: 8M", "Ares Predator (heavy pistol, 9M, laser); AK-97"),
        ("Weapon: Taser (reach 0, 10S stun, half impact)", None),
    ],
)
def test_a_runners_guns(text, ranged):
    assert read(RUNNER + text).values.get("ranged") == ranged


@pytest.mark.parametrize(
    ("text", "ranged"),
    [
        ("Gear: M16A2 w/ 6 magazines, knife", M16),
        ("AK-74, knife, Kevlar vest", M16.replace("M16A2", "AK-74")),
        ("Weapons: assault rifle, 9mm pistol", "assault rifle; 9mm pistol (range 12, 1d6, pen nil, recoil 3)"),
        ("Gear: Colt M1911 pistol", "Colt M1911 pistol (range 12, 2d6, pen nil, recoil 3)"),
        ("Rifle: M16A2 w/ M203 (Dam 5)", M16),
        ("Gear: G3 with bayonet (1d6+2)", "G3 (range 65, 4d6, pen 2, recoil 4)"),
        ("Gear: M16A2 (ROF 3, Dam 3, Pen 1-Nil, Recoil 2, Rng 55)", OWN_M16),
        ("\nWeapon\tROF\tDam\tPen\tBlk\tMag\tSS\tBrst\tRng\nM16A2\t3\t3\t1-Nil\t5\t30\t2\t5\t55", OWN_M16),
        ("Gear: Vz-52, Dam 3, Pen 2-Nil, Recoil 4, Range 60", "Vz-52 (range 60, 3d6, pen 2, recoil 4)"),
        ("Gear: M9 bayonet, 6 M16 magazines, M60 machine gun, M203 grenade launcher, pistol belt", None),
        ("Weapon: rifle butt", None),
    ],
)
def test_a_soldiers_guns(text, ranged):
    assert read(SOLDIER + text).values.get("ranged") == ranged


def test_a_gun_is_no_melee_weapon_but_its_bayonet_is():
    assert read(SOLDIER + "Gear: AK-74 with bayonet").values["weapon"] == "bayonet"
    assert "weapon" not in read(RUNNER + "Weapons: Predator (9M, Reach 0), throwing knife").values


def test_a_fighter_may_be_called_after_a_gun():
    readings = readings_of("Manhunter\nB4 Q5 S3 I5 W4\n\nUzi\nB4 Q5 S3 I5 W4\n")
    assert [(it.name, it.gaps, it.values.get("ranged")) for it in readings] == [
        ("Manhunter", {}, None),
        ("Uzi", {}, None),
    ]


def test_a_gun_below_another_persons_name_is_asked_for():
    [reading] = readings_of(RUNNER + "Rival: Tiny\nUzi III")
    assert set(reading.gaps) == {"ranged"}


def test_a_choice_is_remarked_and_a_plain_name_is_not():
    def remarks(text):
        return " ".join(each for each in read(text).remarks if "armor" not in each)

    assert not remarks(RUNNER + "Gear: Ares Predator (9M)")
    assert "as Uzi III" in remarks(RUNNER + "Gear: Uzi 3")
    assert "no smartlink" in remarks(RUNNER + "Gear: Ares Predator (smartlink)")
    assert "the stock assault rifle" in remarks(SOLDIER + "Gear: AKM")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (RUNNER + "Weapons: Ares Viper (9S, SA)", "Ranged: Predator (heavy pistol"),
        (RUNNER + "Weapons: Morrissey Alta", "Ranged: Predator (heavy pistol"),
        (RUNNER + "Gear: Uzi III (sold)", "Not carried"),
        (RUNNER + "Gear: Uzi III (recoil 99)", "recoil"),
        (RUNNER + "Gear: 3 offensive grenades", "no rules"),
        (SOLDIER + "Gear: hunting rifle", "Ranged: AKM (range 50"),
        (RUNNER + "Gear: " + ", ".join(f"Gun {each} (SMG)" for each in "ABCDEFGHIJK"), "at most 10"),
    ],
)
def test_a_gun_is_left_out_for_its_true_reason(text, why):
    [left_out] = read(text).left_out
    assert why in left_out.why
    assert "No stock melee" not in left_out.why


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (RUNNER + "Skills: Firearms 4 (Pistols 6)\nGear: shuriken, Ares Predator", {"firearms": 6}),
        (RUNNER + "Skills: Firearms 4 (Pistols 6)\nGear: AK-97", {"firearms": 4}),
        (RUNNER + "Skills: Firearms/Pistols/Predator 3/5/7\nGear: Ares Predator", {"firearms": 7}),
        (RUNNER + "Skills: Firearms 3, Submachine Guns 5\nGear: HK227", {"firearms": 5}),
        (RUNNER + "Firearms 5, Enfield AS-7", {"firearms": 5, "ranged": "Enfield AS-7"}),
        (RUNNER + "Threat/Professional Rating: 3/2", {"threat": 3, "professional": 2}),
        (RUNNER + "Karma Pool/Professional Rating: 4/3", {"karma": 4, "professional": 3}),
        (RUNNER + "Karma Pool: 4/3", {"karma": 4, "professional": None}),
        (RUNNER + "Adept Powers: Killing Hands (M), Pain Resistance 2", {"pain-resistance": 2}),
        (RUNNER + "Powers:\n- Pain Resistance (Level 3) [1.5]", {"pain-resistance": 3}),
        (RUNNER + "Bioware: Damage Compensator (4)", {"pain-resistance": 4}),
        (RUNNER + "Powers: Astral Perception, Pain Resistance (2 pts)", {"pain-resistance": None}),
        (SOLDIER + "Small Arms (Pistol) 6, Small Arms (Rifle) 4\nGear: AKM, M9", {"small-arms": 4}),
        (SOLDIER + "Small Arms (Rifle) 6/14, Small Arms (Pistol) 2/10\nGear: M9, AKM", {"small-arms": 2}),
        (SOLDIER + "Small Arms (Pistol) 2, Small Arms (Rifle) 4, Thrown Weapon 1", {"small-arms": 4, "thrown": 1}),
        (SOLDIER + "Unarmed 10 (2 from training)", {"unarmed": 10}),
        (SOLDIER + "STR Small Arms: Rifle 3 / 11\nGear: AKM", {"small-arms": 3}),
    ],
)
def test_skills_and_nerve(text, values):
    found = read(text).values
    assert {key: found.get(key) for key in values} == values


def test_guns_under_keys():
    guns = [
        {"name": "Ares Predator", "damage": "9M", "smartlink": True, "laser": False},
        {"name": "Colt Cobra", "type": "SMG", "damage": "6M", "accessories": ["laser sight", "gas vent 2"]},
        {"name": "AK-97", "carried": False},
    ]
    values = read(json.dumps(FIGURES | {"weapons": guns, "cyberware": ["Smartlink"]})).values
    assert values["ranged"] == f"{SMART}; Colt Cobra (SMG, 6M, burst, laser, recoil 2)"


def test_a_foundry_npc():
    system = {key: {"base": value} for key, value in FIGURES.items() if key != "name"} | {"professionalRating": 2}
    gun = {"weaponType": "firearm", "damageCode": "9M", "reach": 0, "smartgunCompatible": True, "equipped": False}
    shotgun = gun | {"damageCode": "10S", "smartgunCompatible": False, "recoilComp": 1, "equipped": True}
    items = [
        {"name": "Ares Predator", "type": "weapon", "system": gun},
        {"name": "Defiance T-250", "type": "weapon", "system": shotgun},
        {"name": "Smart Goggles", "type": "gear", "system": {}},
        {"name": "Pain Resistance", "type": "adept_power", "system": {"level": 2}},
    ]
    values = read(json.dumps({"name": "Vex", "type": "npc", "system": system, "items": items})).values
    assert values["ranged"] == f"Defiance T-250 (shotgun, 10S, recoil 1); {SMART}"
    assert (values["professional"], values["pain-resistance"], values.get("weapon")) == (2, 2, None)


@pytest.mark.parametrize(
    "text",
    [
        "Unarmed 13 (asset)",
        "Unarmed 13 asset",
        "Unarmed: 13 [Asset]",
        "Unarmed (asset) 13",
        "Unarmed asset: 13",
        "Unarmed 13 (with STR)",
        "Unarmed 13 (incl. Strength)",
        "Unarmed 13 (STR + skill)",
        "Unarmed 13 (total)",
        "Unarmed 13 (level 5)",
        "Unarmed 13 (STR 8 + 5)",
        "Unarmed 5 (asset 13)",
        "Unarmed 5 (STR)",
        "Unarmed 5 (level)",
        "Unarmed 5 (total 13)",
    ],
)
def test_an_asset_is_not_taken_for_the_level(text):
    assert read(SOLDIER + text).values["unarmed"] == 5
