import discord

from tests.support.table import BRAWL, DUEL, SHADOWRUN, TWILIGHT, as_read, labels


async def test_c1_c2_from_nothing_to_the_summary(table):
    await table.refused("ann /kick target:Bob", "/encounter open")
    await table.do("gm /encounter open rules:twilight name:The barn")
    await table.refused("bob /encounter open rules:shadowrun", "already has an open encounter, The barn")
    assert "/character create twilight" in await table.do("ann [Join]")
    await table.do("gm /npc add sheet:novice name:Rat", "gm [Start]")
    assert table.pinged == ["ann"]
    await table.do("ann /kick target:rat aimed:head | d20 2 9", "gm /gm condition target:Rat condition:dead")
    await table.refused("ann /encounter close", "Only a GM")
    said = await table.do("gm /encounter close", "gm [Close encounter]")
    assert "The barn is over" in said and "Players won in 1 turn. Still standing: ann.\nDown: Rat (dead)." in said
    assert not table.channel().pinned_messages() and not table.with_button("Act")
    assert not any(message.components for message in table.public())


async def test_a_button_of_an_earlier_encounter_is_dead(table):
    await table.do("gm /encounter open rules:twilight")
    [old] = table.with_button("Join")
    table.env.inject_error("PATCH", "/*", status=403, code=50013, times=None)
    await table.do("gm /encounter close", "gm [Close encounter]", "gm /encounter open rules:twilight")
    result = await table.member("ann").click(old, label="Join")
    assert result.ephemeral and "earlier encounter" in result.response.content


async def test_c3_gms_and_managers(table):
    table.add_manager("mod")
    await table.do(*TWILIGHT)
    await table.refused("ann /encounter gm user:ann", "Manage Server")
    await table.refused("gm /encounter gm user:gm remove:True", "needs a GM")
    await table.refused("mod /encounter start", "Only a GM")
    await table.do(
        "mod /encounter gm user:ann", "ann /encounter gm user:gm remove:True", "ann /encounter start", "ann /undo"
    )
    await table.refused("gm /encounter start", "Only a GM")
    await table.do("mod /encounter close", "mod [Keep playing]", "mod /encounter close", "mod [Close encounter]")
    assert (await table.export())["state"] == "closed"


async def test_c22_wounds_go_back_at_closing_also_for_one_who_left(table):
    await table.do(*TWILIGHT, "gm@side /encounter open rules:twilight", "ann@side /join")
    await table.do(
        "gm /gm damage target:Ann amount:5 location:chest", "gm /gm condition target:Bob condition:dead", "ann /leave"
    )
    await table.do(
        "gm /encounter close", "gm [Close encounter]", "gm /encounter open rules:twilight", "ann /join", "bob /join"
    )
    assert (await table.fighter("Ann"))["damage"] == {"chest": 5}
    assert (await table.fighter("Bob"))["conditions"] == ["dead"]
    assert (await table.fighter("Ann", "side"))["damage"] == {}
    assert "Wounds: chest 5" in await table.do("ann /character show sheet:Ann")


async def test_c23_a_player_with_several_characters_is_asked(table):
    await table.do(*TWILIGHT[:3], TWILIGHT[0].replace("Ann", "Zoe"), BRAWL[0].replace("van /", "ann /"))
    await table.refused("ann /join", "Ann or Zoe")
    await table.refused("ann /join sheet:Van", "another game")
    await table.do("ann [Join]", "ann {Zoe}")
    assert await table.last_command() == "/join sheet:Zoe"


async def test_house_rules_belong_to_one_gm_and_one_game(table):
    await table.do(*TWILIGHT, "gm /encounter set setting:Knockdown value:yes save:True")
    assert "knockdown: on" in table.field("House rules")
    assert "knockdown: on" in await table.do("gm@a /encounter open rules:twilight")
    assert "knockdown" not in await table.do("ann@b /encounter open rules:twilight")
    assert "knockdown" not in await table.do("gm@c /encounter open rules:shadowrun")


async def test_the_board_is_one_pinned_message_kept_current(table):
    await table.do(*DUEL, "ann /grapple target:Bob | d20 2")
    assert "A defense from Bob" in table.board()
    await table.do("bob [Take it]", "gm /gm place target:Ann at:1", "gm /gm damage target:Bob amount:6 location:head")
    assert all(
        text in table.board()
        for text in (
            "Bob is up",
            "▶ Bob · acts at 3 · at 0 m",
            "slight wound (head 6/10) · in Ann's grapple (4)",
            "Ann · done · at 1 m",
        )
    )
    assert "Bob is up" in await table.do("eve /board")


async def test_the_shadowrun_board(table):
    await table.do(
        *BRAWL, "van /act what:reloads simple:True pool:2", "gm /gm damage target:Van amount:2 track:physical"
    )
    assert "▶ Van · acts at 9, one simple maneuver left · pool 5\n\u2003Physical 2/10" in table.board()


async def test_each_gm_command(table):
    await table.do(*DUEL, "gm /gm hit target:Bob damage:2d6 armor:Wall (1: chest) | d10 4, d6 3 4")
    assert table.field("Damage") == "2d6: [3, 4] = 7\nBob's Wall absorbs 2\nBob takes 5 on the chest (5/33, scratch)"
    assert "heals Bob (chest 2, leaving chest 3)" in await table.do("gm /gm heal target:Bob amount:2 location:chest")
    await table.do("gm /gm turn target:Bob")
    assert table.pinged == ["bob"]
    assert "The GM ends turn 1" in await table.do("gm /gm turn")
    assert "Bob leaves" in await table.do("gm /npc remove target:<@bob>")


async def test_gm_edit(table):
    await table.do(*DUEL)
    await table.refused("ann /gm edit target:Bob", "Only a GM")
    await table.do("gm /gm edit target:Bob")
    assert "Unarmed: 4\nArmed: 3\nAcrobatics:" in table.result.modal["components"][0]["component"]["value"]
    await table.refused(r"gm <sheet:Name: Ann\nSTR 9 AGL 5 CON 5 Init 3>", "Another fighter")
    await table.do("gm /gm edit target:Bob")
    await table.refused(r"gm <sheet:Name: Bob\nSTR 9 AGL 5 CON 5 Init 3\nUnarmd 4>", "Line 3")
    await table.do("gm /gm edit target:Bob", "restart", r"gm <sheet:Name: Robert\nSTR 9 AGL 5 CON 5 Init 3>")
    assert (await table.fighter("Robert"))["sheet"] == {"str": 9, "agl": 5, "con": 5, "initiative": 3}
    assert "STR 6" in await table.do("bob /character show sheet:Bob")


async def test_npcs_from_the_form(table):
    await table.do("gm /encounter open rules:twilight")
    await table.refused("ann [Add NPCs]", "Only a GM")
    await table.do("gm [Add NPCs]", "gm <sheet:veteran name:Sentry count:2 weapon:bayonet marks:Surprised>")
    typed = "/npc add sheet:veteran name:Sentry count:2 weapon:bayonet surprised:True auto:False"
    assert await table.last_command() == typed
    assert labels(table.public()[-1]) == ["Join", "Weapon…", "Add NPCs…", "Forecast", "Start"]


async def test_a_thread_is_a_channel_of_its_own(table):
    await table.do(*DUEL)
    with table.env.time_context():
        thread = await table.bot.get_channel(table.channel().id).create_thread(
            name="duel", type=discord.ChannelType.public_thread
        )
    await table.env.settle()
    [table.channels["thread"]] = table.channel().threads
    await table.do("gm@thread /encounter open rules:shadowrun", "ann@thread /join", "bob@thread /join")
    await table.do("gm@thread [Start] | d6 1 2")
    assert "Shadowrun" in table.board("thread") and table.channels["thread"].id == thread.id
    assert (await table.export())["rules"] == "twilight"


async def test_gm_edit_keeps_a_formula_in_step_and_a_refused_text_for_fixing(table):
    await table.do(SHADOWRUN[0] + " reaction:5", *SHADOWRUN[2:4], "gm /gm edit target:Van")
    first = table.result.modal
    sheet = first["components"][0]["component"]["value"].replace("Quickness: 6", "Quickness: 10").replace("\n", r"\n")
    await table.do(f"gm <sheet:{sheet}Unarmd 3>", "gm [Fix]")
    assert "Unarmd 3" in table.result.modal["components"][0]["component"]["value"]
    assert table.result.modal["custom_id"] != first["custom_id"]
    await table.do(f"gm <sheet:{sheet}>")
    assert (await table.fighter("Van"))["sheet"]["reaction"] == 7


async def test_clearing_the_beaten_away_changes_neither_who_won_nor_who_fell(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:novice count:3", "gm /encounter start")
    await table.do("gm /gm condition target:Novice 1 condition:dead", "gm /gm condition target:Novice 2 condition:out")
    await table.do("gm /npc remove target:Novice*")
    assert "The fight is decided: Players won" in as_read(table.with_button("Pass")[-1].content)
    assert "Players 2 and Opponents 0" in await table.do("gm /encounter close")
    said = await table.do("gm [Close encounter]")
    assert (
        "Players won in 1 turn" in said
        and "Down: Novice 1 (dead).\nOut of the fight: Novice 2. Left: Novice 3." in said
    )
