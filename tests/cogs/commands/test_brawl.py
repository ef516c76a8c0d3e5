"""A brawl as the channel sees it: runs, groups, the quick fight, and how few messages it all takes."""

import random

import pytest

from cogs.views import post
from tests.support.table import BRAWL, DUEL, SHADOWRUN, TWILIGHT, as_read, labels

MOB = (*TWILIGHT, "gm /npc add sheet:novice name:Thug count:3 auto:True", "gm /encounter start")


async def test_a_run_is_one_message_with_a_line_an_exchange_and_one_undo(table):
    await table.do(*MOB, "ann /orders defense:auto", "ann [Wait]", "bob [Pass] | d20 9 18 10 11, d6 2")
    assert table.field("Played by the bot").splitlines() == [
        "• Thug 1 kicks Ann: lands (9 ≤ 9; Ann tries to block, 18 > 6). Ann takes 1 on the abdomen.",
        "• Thug 2 kicks Bob: fails (10 > 9).",
        "• Thug 3 kicks Ann: fails (11 > 9).",
    ]
    assert (len(table.posts), table.pinged) == (1, ["ann"])
    assert "1.5 × UCD 1 = 1" in await table.do("eve [Show the working]") and table.result.ephemeral
    await table.do("gm /undo")
    assert (await table.export())["up"] == "Bob" and not [
        each for each in table.public() if "Show the working" in labels(each)
    ]


async def test_a_player_is_asked_on_a_card_of_its_own_and_the_run_goes_on_there(table):
    await table.do(*MOB, "ann /next", "bob [Wait] | d20 10 9")
    assert table.pinged == ["bob"] and "Thug 2" not in table.field("Played by the bot")
    await table.do("bob [Take it] | d6 2, d20 10")
    assert table.field("Location") and table.field("Played by the bot").startswith("• Thug 3 kicks Ann")
    assert len(table.posts) == 1


async def test_orders_are_answered_in_private_and_what_they_set_going_in_public(table):
    await table.do(*DUEL, "ann /orders action:kick | d20 14")
    assert table.result.ephemeral and "action kick" in table.result.response.content
    assert "Ann kicks Bob" in table.public()[-2].embeds[0].fields[0].value


async def test_an_undo_takes_back_a_defense_with_the_run_that_followed(table):
    await table.do(*MOB, "ann /wait", "bob /wait | d20 9", "ann [Take it] | d6 2, d20 10 10", "gm /undo")
    assert (await table.export())["waiting"] == ["Ann"] and table.pinged == ["ann"]


@pytest.mark.parametrize(("game", "sheet"), [("twilight", "novice"), ("shadowrun", "ganger")])
async def test_the_largest_run_fits_one_message(table, game, sheet):
    rng = random.Random(1)
    table.unscripted_die = lambda sides: rng.randint(1, sides)
    await table.do(f"gm /encounter open rules:{game}", "ann /join at:1000", "ann /orders action:auto")
    for side in "_*":
        await table.do(f"gm /npc add sheet:{sheet} name:{side * 29} count:24 side:{side * 32} auto:True")
    await table.do(f"gm /npc add sheet:{sheet} at:-1000 surprised:True", "gm /encounter start", any_dice=True)
    embed = table.result.response.embeds[0]
    fields = tuple(post.EmbedField(each.name, each.value) for each in embed.fields)
    sent = post.Embed(embed.title or "", embed.description or "", fields, 0, embed.footer.text or "")
    assert post.fits(sent) and "actions, with" in table.field("Played by the bot") and "hit by" in table.said
    assert "Next (1 of" in await table.do("ann [Show the working]") and "Next (2 of" in await table.do("ann [Next]")


async def test_a_secret_npcs_run_shows_no_figure(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:novice secret:True auto:True", "gm [Start]", "ann /next")
    assert "Stranger kicks Ann: fails (miss in secret)" in await table.do("bob /next | d20 17")
    assert "17" not in await table.do("ann [Show the working]") and "17" in await table.do("gm [Show the working]")


async def test_sides_group_the_board_and_the_end_of_the_fight(table):
    await table.do(*MOB, "gm /gm note target:Thug* text:*drunk*", "gm /gm side target:Bob side:__Spies")
    assert as_read(table.result.response.content).startswith("Bob is now on the side __Spies")
    assert "__Players__\n▶ Ann" in table.board() and "Next\nBob, Thug 1, Thug 2, Thug 3" in table.board()
    assert table.board().count("**drunk**") == 3
    assert not table.with_button("Close encounter…")
    assert "Bob is passed over" in await table.do(
        "gm /gm condition target:Bob condition:out", "gm /gm condition target:Thug*, Bob condition:out"
    )
    assert "The fight is decided: Players won" in table.said
    assert "Still fighting: Players 1, __Spies 0 and Opponents 0" in await table.do("gm [Close encounter…]")
    assert await table.last_command() == "/gm condition target:Thug*, Bob condition:out"


async def test_groups_sides_and_lists_are_suggested(table):
    await table.do(*MOB)
    assert (await table.suggest("gm", "gm heal", "target"))[-4:] == [
        "* · 5 fighters",
        "Players* · 2 fighters",
        "Opponents* · 3 fighters",
        "Thug* · 3 fighters",
    ]
    assert await table.suggest("gm", "gm heal", "target", "Thug*, b") == ["Thug*, Bob · unhurt"]
    assert await table.suggest("ann", "orders", "as") == ["Ann · unhurt"]
    assert await table.suggest("gm", "gm side", "side", "Reds") == ["Reds · a new side"]
    assert (await table.suggest("gm", "npc add", "sheet", "2 novice, 3 v"))[0].startswith("2 novice, 3 veteran · stock")


async def test_setting_up_is_one_card_whose_buttons_go(table):
    await table.do("gm /encounter open rules:shadowrun", "ann [Join]")
    assert "stock sheet “guard”" in table.result.followups[0].content and table.result.followups[0].ephemeral
    await table.do("gm [Add NPCs]", "gm <sheet:2 gangers\\ntroll side:Halloweeners marks:They fight>")
    [opening] = table.public()
    assert table.field("Halloweeners") == "Ganger 1 · knife\nGanger 2 · knife\nTroll"
    assert await table.last_command() == "/npc add sheet:2 gangers; troll side:Halloweeners auto:True"
    assert "ann: initiative 9" in await table.do("restart", "gm [Start] | d6 6 1 1 1") and len(table.posts) == 2
    assert labels(table.public()[0]) == ["Join", "Add NPCs…", "Forecast"] and "Hash" not in table.board()
    await table.do("bob [Join]")
    assert "bob" in table.board() and "bob" in table.field("Players")
    await table.do("gm /encounter close", "gm [Close encounter]")
    assert table.public()[0].id == opening.id and not any(each.components for each in table.public())


async def test_a_deleted_opening_card_comes_back(table):
    await table.do(*TWILIGHT)
    with table.env.time_context():
        await table.with_button("Start")[0].delete()
    await table.do("gm /board")
    assert len(table.with_button("Start")) == 1


async def test_no_command_of_a_duel_takes_more_than_two_channel_requests(table):
    await table.do(*DUEL)
    for line in (
        "ann [Pass]",
        "bob /kick target:Ann | d20 14",
        "ann /kick target:Bob | d20 2",
        "bob [Take it] | d6 1",
        "bob [Again] | d20 14",
        "ann [Act]",
        "ann {Kick}",
        "ann [Go] | d20 14",
        "bob [Auto] | d20 20",
    ):
        await table.do(line, any_dice="Auto" in line)
        assert len([each for each in table.requests if each.path.startswith("/channels/")]) <= 2, line
        assert len(table.with_button("Pass")) + len(table.with_button("Take it")) == 1, line
    assert sum(bool(each.embeds and each.embeds[0].title.startswith(("Ann ", "Bob "))) for each in table.public()) == 5


async def test_idle_plays_actions_until_a_whole_turn_has_passed_without_anybody(table):
    await table.do(*DUEL, "gm /encounter set setting:idle value:10m", "ann /next", "restart")
    table.unscripted_die = lambda sides: sides
    await table.wait(599)
    assert not table.posts
    for name in ("Bob", "Ann", "Bob"):
        await table.wait(600, any_dice=True)
        assert f"The bot plays for {name} (out of time)" in table.said
    await table.wait(6000)
    last = (await table.export())["entries"][-1]
    assert (last["command"], last["user"], (await table.export())["turn"]) == ("/auto as:Bob", None, 3)
    await table.do("gm /gm note target:Ann text:back")
    await table.wait(599)
    await table.wait(2, any_dice=True)
    assert "The bot plays for Ann (out of time)" in table.said


async def test_c30_a_quick_fight_is_one_message_and_changes_no_character(table):
    await table.do(TWILIGHT[0])
    await table.refused("ann /kick target:veteran aimed:head", "quick fight")
    await table.do("ann [Twilight] | d20 6 20 14")
    board, card, turn_card = table.public()
    assert [each.name for each in card.embeds[0].fields] == [
        "Difficulty",
        "Roll",
        "Location",
        "Damage",
        "Played by the bot",
        "Hash of the dice's seed",
    ]
    assert (
        (await table.export())["dice"]["hash"] in card.embeds[0].fields[-1].value
        and board.pinned
        and "Ann" in turn_card.content
    )
    await table.do("ann /undo")
    assert "Undone" in table.public()[1].content and (await table.export())["dice"]["hash"] in table.public()[1].content
    assert ((await table.export())["up"], (await table.fighter("Veteran"))["damage"]) == ("Ann", {})
    await table.do("ann /gm damage target:Ann amount:3 location:head", "ann /encounter close", "ann [Close encounter]")
    assert "Wounds" not in await table.do("ann /character show")


async def test_c30_the_caller_goes_first_whatever_the_initiative_and_house_rules(table):
    await table.do(
        "ann@side /encounter open rules:shadowrun", "ann@side /encounter set setting:turns value:free save:True"
    )
    await table.do("ann /sweep target:samurai")
    assert labels(table.channel().history(viewer=table.member("ann"))[-1]) == ["Shadowrun"]
    table.unscripted_die = lambda sides: 2
    await table.do("ann [Shadowrun]", any_dice=True)
    assert table.public()[1].embeds[0].title == "ann sweeps Samurai" and "stock sheet" in table.said


async def test_c30_all_of_it_happens_or_none(table):
    await table.do("ann /attack target:Sam")
    await table.refused("ann [Twilight]", "No fight was started. ann wields no weapon")
    assert "nothing" in await table.do("ann /history show")
    await table.do("gm /encounter open rules:twilight")
    await table.refused("ann [Shadowrun]", "already has an open encounter")


async def test_c30_which_character_and_a_draft_that_has_gone(table):
    await table.do(TWILIGHT[0], TWILIGHT[1].replace("bob", "ann"), "ann /grapple target:Bob")
    assert "Fight as whom?" in await table.do("ann [Twilight]")
    await table.wait(15 * 60 + 1)
    await table.refused("ann [Ann]", "Type it again")
    await table.do("ann /grapple target:Bob", "ann [Twilight]", "ann [Ann] | d20 15 11")
    assert (await table.fighter("Bob"))["sheet"]["agl"] == 5


async def test_c30_a_member_is_invited(table):
    await table.do("ann /kick target:<@ann>")
    await table.refused("ann [Twilight]", "yourself")
    await table.do("ann /kick target:<@bob>", "ann [Twilight]")
    assert table.pinged == ["bob"]
    await table.do("bob [Join]", "ann [Start]")
    assert (await table.export())["up"] == "ann"


async def test_again_says_what_it_does_and_forgets_a_modifier(table):
    await table.do(*DUEL, "ann /kick target:Bob aimed:head modifier:1 | d20 7", "bob /next")
    assert "Again: kick Bob, at the head" in labels(table.public()[-1])
    await table.do("ann [Again] | d20 7", "bob /next")
    assert (await table.export())["entries"][-2]["command"] == "/kick target:Bob aimed:head"
    await table.do("gm /gm damage target:Bob amount:45 location:abdomen")
    assert labels(table.public()[-1]) == ["Act…", "Auto", "Pass", "Close encounter…"]


async def test_again_falls_back_on_the_usual_pool(table):
    await table.do(*BRAWL, "scum /orders defense:none", "van /strike target:Scum pool:5 | d6" + " 1" * 10)
    assert "Again: strike Scum" in labels(table.public()[-1])
    await table.do("van [Again] | d6" + " 1" * 6)


async def test_the_turn_card_says_what_wait_keeps_and_offers_it_only_when_it_can(table):
    assert "Wait keeps a block" in await table.do(*DUEL)
    assert "Wait" not in await table.do("ann [Pass]")


async def test_the_menu_gives_a_modifier_and_friends(table):
    await table.do(*BRAWL, "van [Act]", "van {Kick}", "van [Modifier]")
    assert "Counting friends +2" in await table.do("van <modifier:TN -1, e friends:You have 2>")
    assert "Modifier −1, Friends +2" in table.said
    await table.do("van [Go]")
    assert await table.last_command() == "/kick target:Scum friends:2 modifier:-1"


async def test_the_menu_approaches_from_afar_crawls_and_asks_where_to_hit(table):
    await table.do(*TWILIGHT, "bob /move to:40", "gm /gm condition target:Bob condition:prone", "gm [Start]")
    assert "30 m, which takes the action" in await table.do("ann [Act]")
    assert "Crawl toward Ann" in await table.do("ann {Move toward}", "ann [Go]", "bob [Act]")
    await table.do("bob /next", "ann /move toward:Bob", "gm /gm condition target:Bob condition:surprised")
    assert "aiming is free" in await table.do("ann [Act]", "ann {Kick}")


async def test_why_there_is_no_throw(table):
    await table.do(*DUEL, "gm /gm condition target:Bob condition:prone")
    assert "Throw is a defense here" in await table.do("ann [Act]")
    assert "No throw: nobody throws while prone" in await table.do("ann /kick target:Bob | d20 2")
    await table.do("gm /encounter close", "gm [Close encounter]", *BRAWL, "gm /gm condition target:Van condition:prone")
    assert "No Throw: Van is prone" in await table.do("van [Act]")


async def test_with_free_turns_the_card_follows_who_owes_what_and_a_menu_outlives_others_exchanges(table):
    await table.do(
        *SHADOWRUN, "eve /join", "gm /encounter set setting:turns value:free", "gm /encounter start | d6 6 1 1"
    )
    await table.do("eve [Act]", "eve {Kick}", "van /kick target:Scum pool:0")
    [card] = table.with_button("Pass")
    assert "eve may act. Waiting for a defense from Scum" in card.content
    await table.do("scum [Take it] | d6 1 1 1 1 2", "scum /next")
    [card] = table.with_button("Pass")
    assert card.raw_mentions == [table.member("eve").id]
    await table.do("eve [Go]")
    assert (await table.export())["waiting"] == ["Van"]


@pytest.mark.parametrize(
    ("topic", "title"),
    [("UCD", "Twilight"), ("garrote", "Strangle"), ("surprise", "Surprise"), ("bayonet", "NPCs"), ("karma", "Karma")],
)
async def test_help_finds_a_subject(table, topic, title):
    await table.do(f"ann /help topic:{topic}")
    assert table.result.response.embeds[0].title.startswith(title)
    assert title in (await table.suggest("ann", "help", "topic", topic))[0]
