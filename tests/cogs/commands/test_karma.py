"""Karma's questions, gunshots and checks, as the channel sees them."""

from tests.support.table import DUEL, SHADOWRUN, labels

LUCKY = (
    SHADOWRUN[0] + " karma:3",
    SHADOWRUN[1] + " karma:1",
    *SHADOWRUN[2:],
    "gm /orders pool:0 as:*",
    "gm /encounter set setting:knockdown value:off",
)
ASKED = (*LUCKY, "gm /encounter start | d6 4 2", "van /strike target:Scum", "scum [Counter] | d6 4 1 2 2 3, d6 4 5 1")


async def test_the_card_shows_the_dice_so_far_and_then_the_rerolls(table):
    await table.do(*ASKED)
    [card] = table.with_button("Karma")
    assert (labels(card), table.pinged) == (
        ["Karma 1: reroll 4 failed dice", "Keep the roll", "Only when serious"],
        ["van"],
    )
    assert "As it stands, Van's attack backfires" in table.said and "[4] 3 2 2 1 → 1 success" in table.field("Roll")
    await table.refused("scum [Karma]", "not your fighter")
    await table.do("restart", "van [Karma] | d6 1 1 2 3")
    assert not table.posts and labels(table.with_button("Karma")[0])[0] == "Karma 2: reroll 4 failed dice"
    await table.do("van [Karma] | d6 5 5 1 2")
    assert table.pinged == ["scum"] and len(table.with_button("Karma")) == 1
    assert "As it stands, Scum takes 3 Stun" in await table.do("scum [Keep] | d6 1 1 1 2")
    await table.do("scum [Karma] | d6 6 6 1 1")
    assert table.field("Roll").count("spends") == 2 and "Scum spends 1 Karma" in table.field("Damage")
    assert not table.with_button("Karma") and "Karma" not in table.board()
    commands = [each["command"] for each in (await table.export())["entries"][-4:]]
    assert commands == ["/karma", "/karma", "/karma keep:True", "/karma"]


async def test_a_question_reminds_times_out_and_undoes(table):
    await table.do(*ASKED, "gm /encounter set setting:timeout value:10m", "gm /encounter set setting:remind value:5m")
    await table.wait(301)
    assert "Van (a Karma answer)" in table.said and "A Karma answer from Van" in table.board()
    await table.wait(300, {6: [1, 1, 1, 1, 2]})
    assert "Van keeps the roll (out of time)" in table.said and table.pinged == ["van"]
    await table.wait(601)
    assert (await table.fighter("Van"))["damage"] == {"stun": 3} and not table.with_button("Karma")
    await table.do("gm /undo")
    assert len(table.with_button("Karma")) == 1 and (await table.export())["waiting"] == ["Van"]


async def test_with_free_turns_others_play_on(table):
    await table.do(*LUCKY, "eve /join", "gm /encounter set setting:turns value:free", "gm /encounter start | d6 1 1 1")
    await table.do("van /strike target:Scum", "scum /defend defense:none | d6 1 1 1 1 2")
    assert "Waiting for a Karma answer from Van" in table.with_button("Pass")[0].content
    await table.refused("eve /kick target:Scum", "Van must first spend Karma")
    await table.do("eve /next", "van /karma keep:True")
    assert (await table.export())["waiting"] == []


async def test_a_secret_npcs_question_shows_no_figure(table):
    await table.do(
        *LUCKY,
        "gm /character create shadowrun name:Boss body:7 quickness:4 strength:4 intelligence:4 willpower:4"
        " unarmed:2 karma:9",
    )
    await table.do(
        "gm /npc add sheet:Boss secret:True", "gm /orders karma:ask pool:0 as:Boss", "gm /encounter start | d6 6 1 1"
    )
    await table.do("van /strike target:Boss | d6 4 1 1 1 1, d6 1 2")
    assert labels(table.with_button("Karma")[0])[0] == "Karma 1: reroll the failed dice" and "left)" not in table.said
    assert table.pinged == ["gm"] and (await table.export("van"))["fighters"][2]["karma"] is None


async def test_odds_and_status_know_of_karma(table):
    assert "Counting no Karma" in await table.do(*LUCKY, "van /odds move:kick target:Scum")
    await table.do("van /karma spend:1", "van /status")
    assert table.field("Karma Pool") == "2 points left"


async def test_friends_are_named_on_the_card_and_counted_in_the_menu(table):
    await table.do(
        *SHADOWRUN, "gm /npc add sheet:ganger count:3", "van /orders defense:none", "gm /encounter start | d6 1 1 6 6 6"
    )
    await table.do(*["gm /kick target:Van pool:0 | d6 1 1 1"] * 2, "gm [Act]", "gm {Van}")
    assert "Counting friends +2" in await table.do("gm {Kick}")
    await table.do("gm /kick target:Van pool:0 | d6 1 1 1")
    assert table.field("Difficulty").splitlines()[0] == "Also attacking Van: Ganger 1 and Ganger 2"


async def test_a_gunshot_lands_before_the_action_ends(table):
    await table.do(*LUCKY, "gm /encounter start | d6 4 2", "van /check what:Firearms rating:3 tn:5 | d6 5 6 1")
    assert "Van checks Firearms" in table.said and "2 successes" in table.field("Roll")
    await table.do("gm /gm hit target:Scum damage:9M armor:Vest (5/1) ballistic:True successes:2 | d6 1 1 2 3")
    assert "Ballistic −5" in table.field("Damage") and "shooter's 2 successes, 9M goes up to 9S" in table.field(
        "Damage"
    )
    assert (await table.export())["up"] == "Van"


async def test_a_check_with_no_encounter(table):
    await table.do("ann /check what:*Small* Arms rating:12 difficulty:Formidable | d20 6")
    assert (
        "A check of *Small* Arms" in table.said and table.field("Difficulty") == "Formidable, asset 12 ÷ 2 = 6 or less"
    )
    assert "/check what:*Small* Arms difficulty:Formidable rating:12" in await table.do("bob /history show")
    await table.refused("ann /check what:Stealth rating:4", "either difficulty: for Twilight or tn:")
    await table.refused("ann /check what:Body tn:4", "no open encounter")


async def test_twilight_has_no_karma_and_no_ballistic(table):
    await table.do(*DUEL)
    await table.refused("ann /karma", "belongs to Shadowrun")
    await table.refused("gm /gm hit target:Bob damage:2d6 ballistic:True", "does not take “ballistic:True”")


async def test_cards_say_what_happened(table):
    await table.do(*DUEL, "ann /leapkick target:Bob | d20 12")
    assert "botched" in table.field("Roll") and "miss" not in table.said
    await table.do("gm /undo", "ann /grapple target:Bob | d20 5", "bob [Throw] | d20 4 19")
    assert "an opening" in table.field("Roll") and "blocked" not in table.said
