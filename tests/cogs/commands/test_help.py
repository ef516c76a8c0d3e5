from typing import get_args

import pytest

from cogs.commands.help import TOPICS
from rules.games import GAMES
from rules.names import squash
from rules.terms import Condition


@pytest.mark.parametrize(
    ("game", "topic", "told", "untold"),
    [
        ("shadowrun", "initiative", "Reaction + your initiative dice", "AGL"),
        ("twilight", "initiative", "again at half", "Reaction + your"),
        ("shadowrun", "knockdown", "Body gets a success", "AGL"),
        ("twilight", "Knock down", "than your AGL", "Body"),
        ("shadowrun", "off balance", "Full Attack", "even fight"),
        ("twilight", "off-balance", "Shadowrun only", "even fight"),
        ("shadowrun", "stun", "At 10 Stun", "CON"),
        ("twilight", "stun", "1d6 above CON", "boxes"),
        ("twilight", "out cold", "CON check", "boxes"),
        ("shadowrun", "armour", "Impact armor", "twice its value"),
        ("shadowrun", "called shot", "+4 TN", "1d10"),
        ("twilight", "shadowrun initiative", "Reaction + your", "AGL"),
        ("shadowrun", "check", "Tests an attribute", "d20"),
        ("shadowrun", "ground", "Puts the other fighter", "Formidable"),
    ],
)
async def test_a_word_is_explained_for_the_channels_game(table, game, topic, told, untold):
    said = await table.do(f"gm /encounter open rules:{game}", f"ann /help topic:{topic}")
    assert told in said and untold not in said


async def test_the_other_games_part_is_pointed_to_and_with_no_encounter_shown(table):
    await table.do("ann /help topic:initiative")
    assert table.field("Twilight") and table.field("Shadowrun")
    said = await table.do("gm /encounter open rules:twilight", "ann /help", "ann {Initiative}")
    assert "For Shadowrun: /help topic:shadowrun initiative" in said and not table.field("Shadowrun")


async def test_suggestions_put_this_games_pages_first(table):
    await table.do("gm /encounter open rules:shadowrun")
    assert len(await table.suggest("ann", "help", "topic")) == 25
    found = [each.partition(" · ")[0] for each in await table.suggest("ann", "help", "topic", "prone")]
    assert found[0] == "knockdown" and "sweep" in found
    assert (await table.suggest("ann", "help", "topic", "off bal"))[0].startswith("off-balance")


def test_every_condition_and_defense_names_one_page_and_no_word_two():
    words = [squash(word) for name, page in TOPICS.items() for word in {name, *page.get("also", name).split(", ")}]
    defenses = {each for game in GAMES.values() for each in game.vocabulary.defenses}
    assert set(map(squash, {*get_args(Condition), *defenses})) <= set(words)
    assert [word for word in words if words.count(word) > 1] == []
