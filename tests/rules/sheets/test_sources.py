"""What is read has a source, all else is left over, and other people's lines change no figure."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.sheets.importer import import_text
from rules.sheets.sections import section_of
from tests.support.sheets import SHAPES

FILES = sorted((Path(__file__).parents[2] / "fixtures" / "sheets").glob("*-*.txt"))
GOOD = [path.read_text(encoding="utf-8") for path in FILES if "bad" not in path.name] + [
    "Name: Lockjaw\nBody 5, Quickness 4, Strength 5, Intelligence 3, Willpower 4\nUnarmed Combat 5\nknife",
    "# Moss\n## Attributes\nB5 Q4 S5 I3 W4\n## Skills\n- Unarmed Combat 3\n## Gear\n- Lined coat\n- Medkit",
    "Ann\nSTR 8 AGL 7 CON 6\nInitiative 5\n\nSkills:\nSwimming 2\n\nEquipment:\ncanteen\nsteel helmet",
]
LABELS = [
    "Rival",
    "Contact",
    "Sensei",
    "Enemies",
    "To buy",
    "Wish list",
    "Sold",
    "Prices",
    "Tiny",
    "Loot",
    "Bob's gear",
]
THINGS = [
    "Armed Combat 8",
    "Unarmed Martial Arts 9",
    "Karate 7",
    "Body 9, Strength 10",
    "Initiative 12 + 4D6",
    "katana",
    "machete",
    "Armor Jacket (5/3)",
    "flak jacket",
    "Combat Axe 750¥",
    "Big Lou",
    "troll",
]
FORMS = ["{}: {}", "**{}:** {}", "- {}: {}", "{} - {}", "{}:\n  {}", "\n{}:\n{}\n", "{} says he has {}"]
FOREIGN = st.builds(
    lambda form, label, things: form.format(label, ", ".join(things)),
    st.sampled_from(FORMS),
    st.sampled_from(LABELS),
    st.lists(st.sampled_from(THINGS), min_size=1, max_size=3, unique=True),
)


@pytest.mark.property
@given(st.sampled_from(GOOD), st.lists(st.tuples(st.integers(1, 30), FOREIGN), min_size=1, max_size=2))
def test_foreign_lines_give_the_same_figures_or_a_question(sheet, insertions):
    [clean], lines = import_text(sheet).readings, sheet.splitlines()
    for at, foreign in insertions:
        lines.insert(1 + at % len(lines), foreign)
    readings = import_text("\n".join(lines)).readings
    assert any(each.gaps for each in readings) or [(it.name, it.values) for it in readings] == [
        (clean.name, clean.values)
    ]


def words(texts):
    return {word for text in texts for word in re.findall(r"[a-z]{3,}|[0-9]+", text.lower())}


def test_every_word_is_a_source_or_left_over_or_a_heading():
    for text in (text for _, text in SHAPES if not re.search(r"[{<]|\[b\]|^[a-z_]+: ?\n|^\d\. ", text, re.M)):
        readings, left_over, _ = import_text(text)
        sources = [each for reading in readings for texts in reading.sources.values() for each in texts]
        lost = words([text.replace("**B**", "B")]) - words(each.shown for each in (*sources, *left_over)) - {"0"}
        assert all(section_of(f"{word} stats") for word in lost), (text[:20], lost)


def test_every_value_has_a_source():
    for _, text in SHAPES:
        for reading in import_text(text).readings:
            unsourced = {key for key in reading.values if not reading.sources.get(key)}
            assert unsourced <= ({"reaction", "initiative-dice"} if "{" in text else set()), reading.name
