import io
from fractions import Fraction

import pytest
from PIL import Image

from cogs.commands.help import TOPICS
from cogs.views.reports.odds import percent
from cogs.views.words.games import PICTURES
from rules import commands as c
from rules.games import GAMES
from tests.support.bout import twilight
from tests.support.table import BRAWL, DUEL, TWILIGHT


@pytest.mark.parametrize(
    ("setup", "hurt", "fact"),
    [(DUEL, "Bob amount:6 location:head", "Head 6/10, slight"), (BRAWL, "Scum amount:4", "Stun 4/10, moderate")],
)
async def test_status_has_a_picture_and_the_same_facts_in_words(table, setup, hurt, fact):
    await table.do(*setup, f"gm /gm damage target:{hurt}", f"{hurt.split()[0]} /status")
    [picture] = table.result.response.attachments
    assert table.result.ephemeral and fact in table.field("Wounds") and fact in picture.description
    assert Image.open(io.BytesIO(await picture.read())).mode == "RGB"  # opaque, so the theme cannot show through


def test_the_picture_tells_every_wound_level_apart_without_color():
    def middle_of_the_chest(amount):
        bout = twilight(*[f"gm /gm damage target:Bob amount:{amount} location:chest"] * bool(amount))
        image = Image.open(io.BytesIO(PICTURES["twilight"](bout.health("Bob")))).convert("L").crop((265, 120, 335, 180))
        return sum(image.histogram()[:128])

    ink = [middle_of_the_chest(amount) for amount in (0, 1, 17, 34, 67)]
    assert ink == sorted(set(ink))


async def test_odds(table):
    await table.do(*DUEL, "ann /odds move:kick target:Bob aimed:head")
    assert (
        table.result.ephemeral
        and table.field("Block") == "Formidable, 6 or less\nLands 22.5% · backfires 0.0%\nExpected damage: 1.4"
    )
    await table.refused("ann /odds move:escape", "Nobody holds")
    await table.refused("ann /odds move:kick target:Bob pool:1", "does not take “pool:1”")
    assert "50.0%" in await table.do("ann /grapple target:Bob | d20 2", "bob [Take it]", "bob /odds move:escape")


def test_percentages():
    chances = (Fraction(0), Fraction(1, 10**6), Fraction(1, 16), Fraction(99_999, 100_000), Fraction(1))
    assert list(map(percent, chances)) == ["0.0%", "under 0.1%", "6.3%", "over 99.9%", "100.0%"]


async def test_roll_needs_no_encounter_and_goes_into_the_history(table):
    assert "[4, 5] + 3 = 12" in await table.do("bob /roll dice:2D6 + 3 for luck | d6 4 5")
    assert not table.result.ephemeral and await table.last_command() == "/roll dice:2D6 + 3 for luck"
    await table.refused("bob /roll dice:2d", "character 1")


async def test_suggestions(table):
    assert await table.suggest("ann", "sweep", "target", "tr") == ["troll · a quick fight in Shadowrun"]
    await table.do(
        *TWILIGHT,
        "gm /npc add sheet:novice name:Rat count:2 at:5",
        "gm /gm condition target:Rat 1 condition:unconscious",
    )
    assert await table.suggest("ann", "kick", "target") == [
        "Rat 2 · unhurt, 5 m away",
        "Rat 1 · out cold, 5 m away",
        "Bob · ally, unhurt",
    ]
    assert (await table.suggest("gm", "kick", "target", **{"as": "Rat 2"}))[0] == "Ann · unhurt, 5 m away"
    assert await table.suggest("ann", "next", "as") == ["Ann · unhurt"]
    assert (await table.suggest("ann", "kick", "modifier"))[3] == "−1 · one level easier"
    assert (await table.suggest("ann", "join", "sheet"))[0] == "Ann · yours"
    assert await table.suggest("ann", "wield", "weapon", "KNI") == ["knife · short, +2, 1d6"]
    assert await table.suggest("ann", "npc add", "armor", "flak jacket; ste") == ["flak jacket; steel helmet · 1: head"]
    assert await table.suggest("ann", "character create shadowrun", "style", "jud") == [
        "Judo · strike -1, kick -1, throw +1"
    ]
    assert "write it like Entrenching tool" in (await table.suggest("ann", "wield", "weapon", "Spade (sh"))[0]
    assert await table.suggest("gm", "encounter set", "setting", "late") == [
        "late-block · blocking with no action left (now off)"
    ]
    assert await table.suggest("gm", "encounter set", "value", "eq", setting="control") == [
        "equal · hits that reach STR are enough"
    ]
    assert await table.suggest("ann", "check", "what", "acr") == ["Acrobatics"]
    assert await table.suggest("ann", "history show", "fighter", "r") == ["Rat 1", "Rat 2"]
    assert (await table.suggest("ann", "history show", "encounter"))[0].startswith("#1 · Encounter 1")


async def test_every_option_is_described_and_every_suggestion_fits(table):
    await table.do(*BRAWL, "gm /npc add sheet:troll count:40")
    for command in table.bot.tree.walk_commands():
        assert 1 < len(command.description) <= 100
        for option in getattr(command, "parameters", ()):
            assert 1 < len(option.description) <= 100, (command.name, option.name)
            named = option.display_name in ("target", "as", "toward", "sheet", "weapon", "armor", "style", "fighter")
            assert option.autocomplete or not named
            if option.autocomplete:
                found = await table.suggest("gm", command.qualified_name, option.display_name)
                assert len(found) <= 25 and all(len(name) <= 100 for name in found)


async def test_written_slash_signatures_have_the_options_of_their_commands(table):
    slash = {each.qualified_name: each for each in table.bot.tree.walk_commands()}
    for verb, kind in c.BY_SLASH.items():
        fields = {"as" if name == "actor" else name.replace("by_", "by-") for name in kind.__struct_fields__} - {
            "by",
            "entry",
            *kind.unspoken,
        }
        fields |= {"encounter"} if kind is c.Reveal else set()  # which picks the one that the command is for
        assert {each.display_name for each in slash[verb].parameters} == fields, verb


async def test_help_has_a_page_with_an_example_for_each_command_and_game(table):
    assert "/kick target:Bob" in await table.do("ann /help")
    for topic in (*(command.name for command in table.bot.tree.get_commands()), *GAMES):
        await table.do(f"ann /help topic:{topic}")
        assert table.result.ephemeral and table.field("Example") and TOPICS[topic]["title"] in table.said
    assert "Average Agility" in await table.do("ann {Grapple}")
    assert "Leaping kick" in await table.do("ann /help topic:leaping kick") and "GM tools" in await table.do(
        "ann /help topic:/gm heal"
    )
    assert "Defending" in await table.do("ann /help topic:Parry")
    await table.refused("ann /help topic:juggling", "no help topic")
