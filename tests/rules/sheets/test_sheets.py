import json
import random
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.characters import Character
from rules.errors import Refusal
from rules.games import GAMES
from rules.names import clean_name
from rules.sheets.writer import write_sheet
from tests.support.random_play import random_character
from tests.support.sheets import characters_in, readings_of

SHEETS = Path(__file__).parents[2] / "fixtures" / "sheets"
ANN = {"str": 8, "agl": 7, "con": 6, "initiative": 5, "unarmed": 5}
VAN = {"body": 5, "quickness": 6, "strength": 6, "intelligence": 4, "willpower": 4}
TWILIGHT = "Name: Ann\nSTR 8 AGL 7 CON 6 Init 5\n"
SHADOWRUN = "Van\nB5 Q6 S6 I4 W4\n"


def read(text):
    return {each.name: each.values for each in characters_in(text)}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("twilight-blog.txt", {"Sgt. Marta Kowalczyk": "7 8 6 4 4 0 2 knife Kevlar helmet; Kevlar vest"}),
        ("twilight-list.txt", {"Piotr": "9 5 8 3 2 3 4"}),
        ("twilight-squad.csv", {"Jürgen": "6 7 5 2 3 bayonet", "Łukasz": "8 6 7 4"}),
        ("shadowrun-line.txt", {"Dock Thug": "6 3 7 2 3 4 2 1 2"}),
        ("shadowrun-list.txt", {"Wire": "7 5 6 5 4 4 3 Thai Kick Boxing 6 8 3 7 katana Armor Jacket (5/3) 6"}),
        ("shadowrun-table.txt", {"Night Porter": "3 5 3 4 4 2 4 4"}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_samples_however_they_are_saved(file, expected, encoding, ending):
    text = (SHEETS / file).read_text(encoding="utf-8-sig").replace("\n", ending)
    characters = characters_in(text.encode(encoding))
    assert {each.name: " ".join(map(str, each.values.values())) for each in characters} == expected


def test_windows_1252():
    assert (
        characters_in("Name: Frédéric O’Neil\nSTR 8 AGL 7 CON 6 Init 5".encode("cp1252"))[0].name == "Frédéric O’Neil"
    )


@pytest.mark.parametrize(
    "text",
    [
        "name = Ann\nstr = 8\nagl=7\nCON =6\ninitiative= 5\nunarmed = 5",
        "# Ann\n**STR:** 8 | **AGL:** 7 | **CON**: ~~5~~ 6\n> *Initiative* 5\n- __Unarmed__: `5`",
        "```\nAnn\nSTR 8, AGL 7, CON 6, Init 5, Unarmed 5.\n```",
        "[b]Ann[/b]\n[list][*]Strength - 8\n[*]Agility – 7\n[*]Constitution.....6\n[*]Initiative: 5\n[*]UMA 5[/list]",
        "Twilight: 2000 character sheet\n=====\n\nAnn\nAttributes: STR 8; AGL 7; CON 6\nInit 5\nSkills: Unarmed 5 (13)",
        "Name: Ann STR: 8 AGL: 7 CON: 6 Init: 5 Unarmed: 5",
        "Name: Ann; STR 8; AGL 7; CON 6; Init 5; Unarmed Martial Arts (STR) 5/13; Armed: -; Weapon: none",
        "Ann: STR 8 AGL 7 CON 6 Init 5 Unarmed 5",
        "Ann\nStr 8 / Agl 7 / Con 6 / Initiative Rating 5\nUnarmed 5 / 12",
        "Name:\nAnn\nSTR:\n8\nAGL\n7\n**CON**\n6\nInit:\n5\nUnarmed\n5/13",
        "Ann STR 8 AGL 7 CON 6 Init 5 Unarmed 5",
        "Ann\n8 STR, 7 AGL, 6 CON, 5 Init\n1. Unarmed 5\nNotes: STR 12 when angry",
        "Ann\nSTR AGL CON INIT\n--- --- --- ---\n8 7 6 5\nUnarmed\t5",
        "Ann\n| STR | AGL | CON | Init | Unarmed |\n|--|--|--|--|--|\n| 8 | 7 | 6 | 5 | 5 |",
        "| Name | STR | AGL | CON | Init | Unarmed |\n|--|--|--|--|--|--|\n| **Ann** | 8 | 7 | 6 | 5 | 5 |",
        "Name  STR  AGL  CON  Init  Unarmed\nAnn   8    7    6    5     5",
        "Name\tStrength\tAgility\tConstitution\tInit\tUnarmed\tNotes\n"
        'Ann\t8.0\t\'7\t 6 \t5\t5\t"two\nlines"\nTotal\t8\t7',
        'sep=;\nName;STR;AGL;CON;Init;Unarmed;\n"Ann";8,0;7;6;5;="5";\n;;;;;;',
        "Name,STR,AGL,CON,Init,Unarmed\n\x1b[32mAnn\x1b[0m,8E+00,7.00E+00,6,5,5",
        "Name,Ann\nSTR,8\nAGL,7,\nCON,6\nInitiative,5\nUnarmed,5",
        '{"name": "Ann", "STR": "8", "agl": 7.0, "con": 6, "initiative": 5, "unarmed": 5, "armed": null}',
        '```json\n[{"name": "Ann", "attributes": {"Strength": 8, "Agility": 7, "Constitution": {"value": 6}},\n'
        '"initiative": 5, "skills": [{"name": "Unarmed Martial Arts", "level": 5}]}]\n```',
        '{"fighters": [{"name": "Ann", "pool": 3,'
        '"sheet": {"str": 8, "agl": 7, "con": 6, "initiative": 5, "unarmed": 5}}]}',
    ],
)
def test_twilight_shapes(text):
    assert read(text) == {"Ann": ANN}


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("Unarmed Combat 4 (Karate 6)", {"unarmed": 4, "style": "Karate", "style-rating": 6}),
        ("Unarmed Combat (Karate): 4 (6)", {"unarmed": 4, "style": "Karate", "style-rating": 6}),
        ("Unarmed Combat/Karate 4 (6)", {"unarmed": 4, "style": "Karate", "style-rating": 6}),
        ("Unarmed 4, Capeoria 6", {"unarmed": 4, "style": "Capoeira", "style-rating": 6}),
        ("Style: tae kwon do (6)", {"style": "Tae Kwon Do", "style-rating": 6}),
        ("Martial Arts (Judo) 6", {"style": "Judo", "style-rating": 6}),
        (
            "Unarmed: 4 [Sumo (strike -1, throw +2) 6]",
            {"unarmed": 4, "style": "Sumo (strike -1, throw +2)", "style-rating": 6},
        ),
        ("Unarmed 4 [Cyber-Implant Weapons 6]", {"unarmed": 4, "implants": 6}),
        ("Armed Combat 3, Armed Combat (Edged Weapons) 5", {"armed": 3}),
        ("Armed Combat 3, Armed Combat (Edged Weapons) 5, sword", {"armed": 5, "weapon": "sword"}),
        ("Initiative: 9 + 3D6", {"reaction": 9, "initiative-dice": 3}),
        ("Initiative: 5+1d6 (9+3d6)", {"reaction": 9, "initiative-dice": 3}),
        ("Initiative: 14", {}),
        ("Reach: +1, Combat Pool 9", {"pool": 9, "reach": 1}),
        ("Armor: 5/3", {"armor": "Armor (5/3)"}),
        ("Armor: lined coat, helmet; Reach 1", {"reach": 1, "armor": "lined coat; helmet"}),
        ("Weapons: Ares Predator, Katana, knife", {"weapon": "katana", "ranged": "Ares Predator"}),
        ("Weapon: Chain (reach 2, (STR+1)M stun)", {"weapon": "Chain (reach 2, (STR+1)M stun)"}),
        ("Cyberware: Wired Reflexes 2, Strength 3", {}),
    ],
)
def test_shadowrun_lines(line, values):
    assert read(SHADOWRUN + line) == {"Van": VAN | values}


@pytest.mark.parametrize(
    "text",
    [
        TWILIGHT + "Unarmed 5\n\nName: Bob\nSTR 6 AGL 5 CON 5 Init 3",
        "Ann\nSTR 8 AGL 7 CON 6 Init 5\nUnarmed 5\n\nBob\nSTR 6 AGL 5 CON 5 Init 3",
        "Ann: STR 8 AGL 7 CON 6 Init 5 Unarmed 5\nBob: STR 6 AGL 5 CON 5 Init 3",
        "Name,Ann,Bob\nSTR,8,6\nAGL,7,5\nCON,6,5\nInit,5,3\nUnarmed,5,",
    ],
)
def test_several_fighters(text):
    assert read(text) == {"Ann": ANN, "Bob": {"str": 6, "agl": 5, "con": 5, "initiative": 3}}


def test_each_row_has_its_own_game():
    text = "Name,STR,AGL,CON,Init,Body,Quickness,Int,Will\nAnn,8,7,6,5,,,,\nVan,6,,,,5,6,4,4"
    assert [each.game for each in characters_in(text)] == ["twilight", "shadowrun"]


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ((SHEETS / "twilight-bad.txt").read_text(), "Line 2: STR .* “high”"),
        ("Ann\nSTR high\nAGL 7 CON 6 Init 5", "Line 2: I see STR in “STR high”"),
        ("Ann\nSTR: high AGL: 7 CON: 6 Init: 5", "Line 2: STR"),
        ("Ann\nSTR 8 AGL 7 CON 6", r"\(Ann\): The sheet needs Initiative"),
        ("STR 8 AGL 7 CON 6 Init 5", "no name"),
        *(
            (f"Ann\nAGL 7 CON 6 Init 5\nSTR: {value}", "Line 3: .*STR")
            for value in ("21", "-1", "4-5", "4+1", "4 or 5", "1O", "1d6", "4?", "about 4", "4 5", "1,000", "5/7")
        ),
        (TWILIGHT + "\nSTR 9", "Line 4: STR is 9 here, but line 2 gives 8"),
        ("Van\nB Q S I W\n5 6 6 4", "Line 3: The values do not match the 5 labels"),
        ("Name,STR,AGL,CON,Init\nAnn,8,7,6,5\nBob,6,,5,3", r"Line 3 \(Bob\): The sheet needs AGL"),
        ("Name,STR,AGL,CON,Init\nAnn,8,7,6,5\nann,6,5,5,3", "Line 3: ann is in this file twice"),
        ("Name,STR,AGL,CON,Init\nSmith, Ann,8,7,6,5", "Line 2 has more cells"),
        ('Name,STR,AGL,CON,Init,Notes\nAnn,8,7,6,5,"oh\nBob,6,5,5,3,', "Line 2 has a quotation mark"),
        ('{"name": "Ann",\n"str": 8, "agl": 7,\n"con": true, "initiative": 5}', "Line 3: CON"),
        ('{"name": "Ann",\n"str": 8,,}', "Line 2 is not valid JSON"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "nested"),
        ("Name,STR,AGL,CON,Init\n" + "".join(f"F{n},8,7,6,5\n" for n in range(101)), "at most 100 fighters"),
        ("Guards\nSTR;AGL;CON;Init\n8;7;6;5\n6;5;5;3", "Line 2: .* column headed Name"),
        ("Name,STR,AGL,CON,Init\nAnn,#DIV/0!,7,6,5", "Line 2: .*“#DIV/0!”"),
        ("Dear diary", "no sheet here"),
        ("Ann\nHer STR is 8, her AGL is 7 and her CON is 6", "Line 2: I see STR, AGL and CON in"),
        ('{"name": "Van", "maxima": {"body": 6, "strength": 6, "willpower": 6}}', "I see Body in “maxima.body: 6”"),
        (" \n", "nothing"),
    ],
    ids=lambda value: value[-24:],
)
def test_refusals_name_the_line_and_the_value(text, saying):
    with pytest.raises(Refusal, match=saying):
        characters_in(text)


@pytest.mark.parametrize(
    ("data", "saying"),
    [(b"PK\x03\x04", "workbook"), (b"a\0\0\0b" * 9, "not text"), (b"x" * 262_145, "256 KB")],
    ids=range(3),
)
def test_files_that_are_no_sheets(data, saying):
    with pytest.raises(Refusal, match=saying):
        characters_in(data)


WORDS = [
    "Name",
    "STR",
    "AGL",
    "CON",
    "Init",
    "B",
    "Q",
    "S",
    "I",
    "W",
    "Unarmed",
    "Weapon",
    "Armor",
    "Style",
    "Karate",
    "knife",
    "d6",
]
PIECES = st.sampled_from([*WORDS, *'0579 \t\n:=,;|/()[]{}"*_~`-+.#\\', "**", "20", "  "])


@pytest.mark.property
@given(
    st.sampled_from(["", TWILIGHT, SHADOWRUN, "Name,STR,AGL,CON,Init\n"]),
    st.lists(PIECES, max_size=40).map("".join) | st.text(),
)
def test_no_text_crashes_the_importer(start, text):
    try:
        characters = characters_in(start + text)
    except Refusal as refusal:
        assert 0 < len(str(refusal)) < 1500
    else:
        assert characters and all(
            GAMES[each.game].sheets.build(each.values).values() == each.values for each in characters
        )


@pytest.mark.property
@given(
    st.sampled_from(list(GAMES)),
    st.integers(0, 999),
    st.lists(PIECES, min_size=1, max_size=4).map("".join) | st.text(min_size=1, max_size=20),
    st.booleans(),
)
def test_export_then_import_gives_the_same_character(game, seed, name, with_blanks):
    rules = GAMES[game]
    values = dict(random_character(random.Random(seed), rules).values)
    try:
        values["armor"] = f"{name} {rules.sheets.by_key['armor'].example}"
        character = Character(game, clean_name(name), rules.sheets.build(values).values())
    except Refusal:
        return
    assert characters_in(write_sheet(character, with_blanks=with_blanks).encode()) == [character]


def steps_to_read(text):
    """Calls, with each weighed by the length of the text that it works on: a measure of work that needs no clock."""
    steps = 0

    def count(frame, event, callee):
        nonlocal steps
        subject = getattr(callee, "__self__", None)
        steps += 1 + (len(subject) // 1000 if event == "c_call" and isinstance(subject, str) else 0)

    sys.setprofile(count)
    try:
        characters_in(text)
    except Refusal:
        pass
    finally:
        sys.setprofile(None)
    return steps


@pytest.mark.property
@pytest.mark.parametrize("seed", range(40))
def test_work_grows_no_faster_than_the_text(seed):
    rng = random.Random(seed)
    start = rng.choice(["", TWILIGHT, SHADOWRUN, "Name,STR,AGL,CON,Init\n", json.dumps({"name": "Ann"})[:-1]])
    unit = "".join(rng.choices([*WORDS, *'5 \n:,;()[]"*'], k=rng.randint(1, 6)))
    small, large = (steps_to_read(start + unit * (size // len(unit))) for size in (450, 1800))
    assert large <= 5 * small + 1000, unit


def test_a_second_fighter_titled_like_a_heading_is_read_or_remarked_on():
    text = "Van\nB5 Q6 S6 I4 W4\nUnarmed 5\n\n{}\nB3 Q3 S3 I3 W3\n"
    assert [each.name for each in characters_in(text.format("Data"))] == ["Van", "Data"]
    for title in ("Base", "Spirit"):
        [van] = readings_of(text.format(title))
        assert van.values["body"] == 5 and any("attributes on line 6" in remark for remark in van.remarks)
