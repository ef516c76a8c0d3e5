"""The stages before meaning: bytes, lines, sections and trees."""

import json
import unicodedata
from pathlib import Path

import pytest
from bs4 import dammit

from rules import names
from rules.errors import Refusal
from rules.sheets.decoding import decode
from rules.sheets.facts import LONGEST_LINE
from rules.sheets.importer import require_readable
from rules.sheets.sections import Section, section_of
from tests.support.sheets import characters_in, readings_of

WILD = Path(__file__).parents[2] / "fixtures" / "sheets" / "wild"
ANN = {"str": 8, "agl": 7, "con": 6, "initiative": 5}
ROSTER = "Name;STR;AGL;CON;Init\r\n{};8;7;6;5\r\n"


@pytest.mark.parametrize("name", ["Zoë", "ÄÖÜ", "Ann™", "Frédéric O’Neil", "★Ace★", "Иван", "田中", "🐺", "Łukasz"])
@pytest.mark.parametrize("form", [ROSTER, "{}\nB5 Q6 S6 I4 W4", "╔═╗\n║ \x1b[32m{}\x1b[0m ║\nB5 Q6 S6 I4 W4"])
def test_a_short_file_in_any_encoding(name, form):
    text = form.format(name)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"):
        if text.encode(encoding, "replace").decode(encoding) == text:
            assert decode(text.encode(encoding)) == (text, encoding != "cp1252"), encoding


@pytest.mark.parametrize(("name", "is_told"), [("Łukasz", True), ("Lukasz", False)])
def test_a_guessed_encoding_is_told_where_it_shows(name, is_told):
    [reading] = readings_of(ROSTER.format(name).encode("cp1250"))
    assert any("Windows-1252" in remark for remark in reading.remarks) == is_told


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp1250"])
def test_no_detector_has_a_say(encoding, monkeypatch):
    monkeypatch.setattr(dammit, "_chardet_dammit", lambda data: "koi8-r")
    text = ROSTER.format("Šárka" if encoding != "cp1250" else "Šťastný")  # ť is no byte of Windows-1252
    assert decode(text.encode(encoding))[0] == (
        text if encoding != "cp1250" else text.encode(encoding).decode("latin-1")
    )


def test_utf_16_without_its_mark_is_refused():
    with pytest.raises(Refusal, match="UTF-8"):
        characters_in(ROSTER.format("Ann").encode("utf-16-le"))


def test_a_large_pdf_is_refused_as_a_pdf():
    with pytest.raises(Refusal, match="a PDF"):
        require_readable(2_000_000, "Runner.PDF")
    with pytest.raises(Refusal, match="a PDF"):
        characters_in(b"%PDF" + b"x" * 300_000)


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("ATTRIBUTES", Section.OWN),
        ("Weapon Skills", Section.OWN),
        ("Base Form", Section.OWN),
        ("current_attributes", Section.AUGMENTED),
        ("Cyberware/Bioware", Section.IMPLANTS),
        ("Knowledge Skills", Section.NOTES),
        ("Vehicle Weapons", Section.FOREIGN),
        ("Decker Stats (if applicable)", Section.FOREIGN),
        ("matrixPersona", Section.FOREIGN),
        ("Matrix Mike", None),
        ("Dream Weapons", None),
        ("Spare Gear", Section.OTHERS),
    ],
)
def test_headings(heading, section):
    assert section_of(heading) is section


@pytest.mark.parametrize(
    "text",
    [
        "- &ann {name: Ann, str: 8, agl: 7, con: 6, initiative: 5}\n- <<: *ann\n  name: Bob",
        "---\n".join(f"name: {name}\nstats: {ANN}\n" for name in ("Ann", "Bob")),
        json.dumps({"Ann": ANN, "Bob": {"attributes": ANN}}),
        json.dumps({"title": "Squad", "npcs": {"Ann": ANN, "Bob": ANN}}),
    ],
)
def test_several_fighters_in_a_tree(text):
    assert [(each.name, each.values) for each in readings_of(text)] == [("Ann", ANN), ("Bob", ANN)]


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (
            "a: &a [1, 1, 1]\n"
            + "".join(f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)),
            "aliases",
        ),
        ("a: &a\n  b: *a", "nested more than 20"),
        ("a: " + "[" * 500, "nested more than 20"),
        ("a: &a\n  b: " + "[" * 15 + "]" * 15 + "\nc: " + "[" * 15 + "*a" + "]" * 15, "nested more than 20"),
    ],
    ids=range(4),
)
def test_the_limits_of_yaml(text, saying):
    with pytest.raises(Refusal, match=saying):
        readings_of(text)


@pytest.mark.parametrize("file", ["sr-foundry-character.json", "sr-json-base-and-bonuses.json"])
def test_an_export_that_another_program_has_saved_again(file):
    text = (WILD / file).read_text(encoding="utf-8")
    again = "// my runner\n" + json.dumps(json.loads(text, parse_int=float), indent=2)
    assert characters_in(again) == characters_in(text)
    assert characters_in(f"Here is my runner:\n{text}\nThanks") == characters_in(text)


@pytest.mark.parametrize(
    ("changes", "values"),
    [
        ({"race": "troll"}, {"body": 11, "quickness": 3, "strength": 9, "intelligence": 2, "reaction": 4}),
        ({"race": "troll", "body": {"base": 9}}, {"body": 11, "strength": 9}),
        ({"willpower": {"base": 2, "value": 3}}, {"willpower": 2}),
        ({"reaction": {"base": 4, "mod": 2, "value": 6}}, {"reaction": 8}),
        ({"dicePools": {"combat": {"max": 9}}}, {"pool": None}),
        ({"dicePools": {"combat": {"bonus": 2}}}, {"pool": 7}),
        ({"karma": {"total": 11, "burned": 1}}, {"karma": 2}),
    ],
)
def test_a_foundry_actor_is_worked_out_as_foundry_does_it(changes, values):
    actor = json.loads((WILD / "sr-foundry-character.json").read_text(encoding="utf-8"))
    [reading] = readings_of(json.dumps(actor | {"system": actor["system"] | changes}))
    assert {key: reading.values.get(key) for key in values} == values


def test_a_cell_may_hold_a_second_initiative_for_the_matrix():
    [reading] = readings_of(json.dumps(dict.fromkeys("BQSIW", 5) | {"initiative": "5+1d6, 9+3d6 in the Matrix"}))
    assert (reading.values["reaction"], reading.values["initiative-dice"]) == (5, 1)


def test_a_yaml_tag_constructs_nothing():
    [reading] = readings_of("name: !!python/name:os.system Ann\nstats: {str: 8, agl: 7, con: 6, init: 5}")
    assert (reading.name, reading.values) == ("Ann", ANN)


@pytest.mark.parametrize("key", ["name", "game", "unarmed", "weapon", "armor", "gear", "grade", "skills", "style"])
@pytest.mark.parametrize("figures", [ANN, dict.fromkeys("BQSIW", 5)], ids=["twilight", "shadowrun"])
def test_no_long_value_is_normalized(key, figures, monkeypatch):
    lengths, tidy = [], names._normalized
    monkeypatch.setattr(names, "_normalized", lambda form, text: lengths.append(len(text)) or tidy(form, text))
    accents = "a" + unicodedata.lookup("COMBINING ACUTE ACCENT") * 50_000
    [reading] = readings_of(json.dumps({"name": "Zoë", **figures} | {key: accents}, ensure_ascii=False))
    assert reading.character().name and 0 < max(lengths) <= LONGEST_LINE


@pytest.mark.parametrize(
    ("unit", "saying"),
    [
        ("a," * 900 + "\n", "40,000 cells"),
        ("Gear\t\tSkills\n\nrope\n\n" * 9, "200 blocks"),
        ("<b>" * 300, "10,000 HTML tags"),
    ],
    ids=range(3),
)
def test_the_limits_of_a_text(unit, saying):
    with pytest.raises(Refusal, match=saying):
        readings_of(unit * 50)


def test_a_foundry_attribute_that_is_no_number_is_asked_for():
    actor = json.loads((WILD / "sr-foundry-character.json").read_text(encoding="utf-8"))
    actor["system"]["body"]["base"] = "n/a"
    assert list(readings_of(json.dumps(actor))[0].gaps) == ["body"]
