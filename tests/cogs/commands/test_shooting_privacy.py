"""Guns, narration and lasting modifiers: what a secret hides of them, and what erasure takes."""

import pytest

from tests.cogs.commands.test_privacy import ERASE, on_disk
from tests.support.table import BRAWL, DUEL, SHADOWRUN, labels

GUN = "Xyzzy (heavy pistol, 8M)"
AS_A_GM = (*BRAWL, "gm /encounter gm user:zelda")


async def play(table, *lines):
    table.unscripted_die = lambda sides: 5
    return await table.do(*lines, any_dice=True)


def left(table, *words):
    return [each for each in words if each.encode() in on_disk(table)]


@pytest.mark.parametrize(
    "afterwards",
    [
        (),
        ("scum [Take it]",),
        ("scum [Take it] | d6 6 6 6 6 6 6 6 6", "van [Again] | d6 5 1 1 1 1 1"),
        ("scum [Take it] | d6 6 6 6 6 6 6 6 6", "van [Again] | d6 5 1 1 1 1 1", "gm /undo"),
    ],
)
async def test_a_shot_that_a_gm_typed_for_a_player_is_erased_wherever_it_was_repeated(table, afterwards):
    await play(table, *AS_A_GM, f"zelda /shoot target:Scum as:Van with:{GUN} modifier:-4 say:plugh", *afterwards)
    assert left(table, "xyzzy", "plugh") == ["xyzzy", "plugh"]
    await play(table, *ERASE)
    assert left(table, "xyzzy", "plugh") == []
    assert "Van shoots at Scum" in (await table.file("van /history export")).decode()


async def test_after_erasure_the_shot_that_waited_is_still_answered_and_again_names_no_gun(table):
    await play(table, *AS_A_GM, f"zelda /shoot target:Scum as:Van with:{GUN} modifier:-4", *ERASE)
    said = await play(table, "scum [Take it]")
    assert "8M Physical" in said and "with the custom ranged weapon" in said
    assert not table.with_button("Again")


async def test_a_defenders_line_is_erased_from_the_karma_question_and_its_answer(table):
    await play(
        table,
        SHADOWRUN[0],
        SHADOWRUN[1] + " karma:2",
        *AS_A_GM[2:],
        "van /shoot target:Scum with:heavy pistol modifier:-4 say:frotz",
        "zelda /defend defense:dodge as:Scum say:plugh",
        "scum [Karma]",
    )
    assert table.with_button("Keep") == [] and left(table, "plugh")
    await play(table, *ERASE)
    assert left(table, "plugh") == []
    first_shot = (await table.export())["entries"][-3]
    assert "frotz" in first_shot["text"] and "heavy pistol" in first_shot["text"]


@pytest.mark.parametrize("target", ["Van", "*"])
async def test_a_modifiers_reason_is_erased_and_its_amount_goes_on_counting(table, target):
    await play(
        table,
        *AS_A_GM,
        f"zelda /gm modifier target:{target} amount:1 reason:Grue  smoke turns:9",
        "gm /gm modifier target:Van amount:2 reason:darkness",
        "van /check what:Body",
        "van /shoot target:Scum with:heavy pistol modifier:-9",
        *ERASE,
    )
    assert left(table, "grue") == []
    assert (await table.fighter("Van"))["modifier"] == 3 and "darkness +2" in table.board()


async def test_a_player_who_is_erased_takes_no_words_of_the_gms_along(table):
    await play(
        table,
        *DUEL,
        "zelda /join",
        "gm /gm modifier target:Ann amount:-1 reason:flare",
        "ann /strike target:zelda say:frotz",
        "zelda /defend defense:block say:plugh",
        *ERASE,
    )
    assert left(table, "plugh") == [] and "flare −1" in table.board()
    assert "frotz" in (await table.export())["entries"][-2]["text"]


async def test_the_gun_of_an_erased_gms_npc_goes_from_another_gms_shots(table):
    await play(
        table,
        *AS_A_GM,
        f"zelda /npc add sheet:guard ranged:{GUN}",
        "gm /gm turn target:Guard",
        "gm /shoot target:Van with:Xyzzy",
        "van [Take it]",
        "gm [Auto]",
        *ERASE,
    )
    assert left(table, "xyzzy") == []


async def test_a_gun_that_a_gm_wrote_on_a_players_sheet_goes_from_smart_plays_last_attack(table):
    await play(table, *AS_A_GM, "gm /gm place target:Scum at:40", "zelda /gm edit target:Van")
    sheet = "Body 5\\nQuickness 6\\nStrength 6\\nIntelligence 4\\nWillpower 4\\nFirearms 6"
    await play(table, f"zelda <sheet:Name: Van\\n{sheet}\\nRanged: {GUN}>", "van [Auto]")
    assert "shoots at Scum with the Xyzzy" in table.said
    await play(table, *ERASE)
    assert left(table, "xyzzy") == []


async def test_shock_is_the_rules_own_word_and_outlasts_an_erasure(table):
    await play(
        table, *BRAWL, "zelda /join sheet:guard", "van /shoot target:zelda with:taser modifier:-4 | d6 5 1 1 1 1 1"
    )
    await play(table, "zelda [Take it]", *ERASE)
    assert "shock +2" in table.board()


async def seen_by_van(table):
    files = [await table.file(f"van /history export format:{kind}") for kind in ("json", "markdown", "csv")]
    looks = [
        await table.do(f"van {each}") for each in ("/board", "/status target:Stranger", "/status", "/history show")
    ]
    public = [f"{each.content} {[e.to_dict() for e in each.embeds]} {labels(each)}" for each in table.public()]
    hints = await table.suggest("van", "shoot", "with", **{"as": "Stranger"})
    return " ".join([*(each.decode() for each in files), *looks, *public, *hints]).lower()


async def test_a_secret_npcs_gun_and_modifiers_are_for_the_gm(table):
    await play(
        table,
        *BRAWL,
        f"gm /npc add sheet:samurai secret:True ranged:{GUN} at:5",
        "gm /npc add sheet:guard secret:True name:Shade",
        "gm /gm modifier target:Stranger amount:-3 reason:plugh turns:7",
        "gm /gm modifier target:Stranger, Shade amount:1 reason:frotz",
        "gm /gm turn target:Stranger",
        "gm /shoot target:Van with:Xyzzy pool:0 aimed:head modifier:-4",
        "van [Take it] | d6 6 6 6 6 6 6 6 6 6 6",
    )
    seen = await seen_by_van(table)
    assert "stranger shoots at van" in seen and "secret ruling" in seen
    assert [each for each in ("xyzzy", "plugh", "frotz", "amount:", "turns:") if each in seen] == []
    assert (await table.export("van"))["fighters"][2]["modifier"] is None
    assert "plugh −3 for 7 turns" in await table.do("gm /status target:Stranger")


async def test_again_does_not_name_a_secret_npcs_gun(table):
    await play(table, *BRAWL, f"gm /npc add sheet:samurai secret:True ranged:{GUN}", "gm /gm turn target:Stranger")
    await play(table, "gm /shoot target:Van with:Xyzzy pool:0 aimed:head")
    assert labels(table.with_button("Again")[-1])[1] == "Again: shoot Van, called shot"


async def test_how_long_a_secret_npcs_shock_lasts_is_for_the_gm(table):
    await play(table, *BRAWL, "gm /npc add sheet:guard secret:True ranged:taser", "gm /gm turn target:Stranger")
    await play(table, "gm /shoot target:Van pool:0 | d6 5 1 1 1", "van [Take it]")
    seen = await seen_by_van(table)
    assert "shock +2" in seen and "shock +2 for" not in seen and "turns of shock" not in seen
    assert "shock +2 for 5 turns" in await table.do("gm /status target:Van")


async def test_a_groups_modifier_is_told_only_of_its_members_who_are_not_secret(table):
    await play(table, *BRAWL, "gm /npc add sheet:guard secret:True", "gm /gm modifier target:* amount:1 reason:dusk")
    last = (await table.export("van"))["entries"][-1]
    assert last["command"] == "/gm modifier target:*"
    assert last["text"] == "Lasting dusk +1 on Van and Scum. The GM makes a secret ruling on Stranger."
    assert table.board().count("dusk") == 2
