import re

import pytest

from tests.support.table import DUEL, SHADOWRUN, TWILIGHT, as_read

HOUR = 3600


def setting(name, value):
    return f"gm /encounter set setting:{name} value:{value}"


async def test_c19_a_timeout_resolves_as_auto_after_a_restart(table):
    await table.do(*DUEL, setting("timeout", "12h"), "ann /strike target:Bob | d20 2")
    await table.wait(6 * HOUR)
    await table.do("restart")
    await table.wait(6 * HOUR - 10)
    assert table.with_button("Block")
    await table.wait(20, {20: [9], 6: [4]})
    assert "out of time" in table.said and table.pinged == ["bob"] and not table.with_button("Block")
    last = (await table.export())["entries"][-1]
    assert (last["user"], last["command"]) == (None, "/defend defense:smart as:Bob")


async def test_c19_a_deadline_that_passed_while_the_bot_was_down_fires_at_once(table):
    await table.do(*DUEL, setting("timeout", "1h"), "ann /strike target:Bob | d20 2")
    await table.bot.close()
    await table.wait(2 * HOUR)
    table.faces = {20: [1]}
    await table.do("restart")
    assert (await table.export())["turn"] == 2


async def test_c19_an_answer_cancels_the_deadline_and_an_undo_starts_it_afresh(table):
    await table.do(*DUEL, setting("timeout", "1h"), "ann /dive target:Bob")
    await table.wait(HOUR - 60)
    await table.do("bob [Avoid] | d20 1")
    await table.wait(HOUR)
    await table.do("gm /undo")
    await table.wait(HOUR - 60)
    assert table.with_button("Avoid")
    await table.wait(120, {20: [1]})
    assert not table.with_button("Avoid")


async def test_c19_a_new_timeout_counts_from_when_it_is_set(table):
    await table.do(*DUEL, setting("remind", "30d"), "ann /strike target:Bob | d20 2")
    await table.wait(5 * HOUR)
    await table.do(setting("timeout", "1h"))
    assert table.with_button("Block")


async def test_c19_whoever_owes_is_reminded_once(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:novice", setting("turns", "free"), setting("remind", "2h"), DUEL[-1])
    await table.wait(HOUR)
    await table.do("ann /strike target:Bob | d20 2")
    assert "A defense from Bob\nAn action from Novice" in table.board()
    await table.wait(HOUR + 1)
    assert table.pinged == ["gm"]
    await table.do("restart")
    await table.wait(HOUR)
    assert table.pinged == ["bob"] and "Bob (a defense)" in table.said
    await table.wait(20 * HOUR)
    assert table.pinged == []


async def test_c12_second_actions_are_pinged_when_they_open(table):
    await table.do(
        TWILIGHT[0].replace("initiative:5", "initiative:6"),
        *TWILIGHT[1:],
        setting("turns", "free"),
        DUEL[-1],
        "ann /next",
    )
    assert table.pinged == []
    await table.do("bob /next")
    assert table.pinged == ["ann"]


async def test_in_an_archived_thread_the_timeout_is_posted_and_the_board_is_skipped(table):
    await table.do(*DUEL, setting("timeout", "1h"), "ann /strike target:Bob | d20 2")
    table.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083, times=2)
    await table.wait(HOUR + 1, {20: [9], 6: [4]})
    assert "chest" in table.field("Location") and table.pinged == ["bob"]
    assert "Bob is up" not in table.board()
    assert "Turn 2" in await table.do("bob /next") and "turn 2" in table.board()


BY_POST = {"turns": "free", "timeout": "24h", "remind": "12h", "idle": "2d"}
LIVE = {"turns": "ordered", "timeout": "off", "remind": "off", "idle": "off"}


@pytest.mark.parametrize(
    ("saved", "option", "pace"),
    [
        ({}, " by-post:True", BY_POST),
        ({"timeout": "90s"}, " by-post:True", BY_POST),
        ({"timeout": "90s"}, " by-post:False", LIVE | {"timeout": "90s"}),
        ({"turns": "free", "idle": "3d"}, " by-post:False", LIVE),
        ({"turns": "free", "idle": "3d"}, "", LIVE | {"turns": "free", "idle": "3d"}),
    ],
)
async def test_by_post_meets_saved_defaults_and_leaves_them_alone(table, saved, option, pace):
    await table.do(TWILIGHT[2], *(f"{setting(*each)} save:True" for each in {**saved, "stun": "on"}.items()))
    await table.do(f"gm@thread /encounter open rules:twilight{option}", "gm@next /encounter open rules:twilight")
    opened, later = await table.export(channel="thread"), await table.export(channel="next")
    assert opened["settings"].items() >= (pace | {"stun": "on"}).items()
    assert opened["entries"][0]["command"] == f"/encounter open rules:twilight{option}"
    assert later["settings"].items() >= (LIVE | saved).items()


def hours_left(table, button):
    """By the card that has this button."""
    [card] = table.with_button(button)
    due = re.search(r"<t:(\d+):R> \(<t:\1:f>\)", card.embeds[0].description if card.embeds else card.content)
    return due and round((int(due[1]) - table.env.now().timestamp()) / HOUR)


@pytest.mark.parametrize("turns", ["ordered", "free"])
async def test_a_waiting_card_keeps_its_deadline_true(table, turns):
    await table.do(*TWILIGHT, f"{setting('turns', turns)} save:True", DUEL[-1], "ann /dive target:Bob")
    assert hours_left(table, "Avoid") is None
    await table.do(setting("timeout", "10h"))
    assert hours_left(table, "Avoid") == 10
    await table.wait(3 * HOUR)
    await table.do("restart", "gm /gm note target:Bob text:slow")
    assert hours_left(table, "Avoid") == 7
    await table.do("gm /undo")
    assert hours_left(table, "Avoid") == 10
    await table.wait(3 * HOUR)
    await table.do("bob [Avoid] | d20 1", "gm /undo")
    assert hours_left(table, "Avoid") == 10
    await table.do("restart", setting("timeout", "2h"))
    assert hours_left(table, "Avoid") == 2
    await table.do(setting("timeout", "off"))
    assert hours_left(table, "Avoid") is None


async def test_a_question_about_karma_has_a_deadline_of_its_own(table):
    await table.do(SHADOWRUN[0], SHADOWRUN[1] + " karma:2", SHADOWRUN[2] + " by-post:True", *SHADOWRUN[3:])
    await table.do("gm /encounter start | d6 4 2", "van /strike target:Scum pool:0")
    await table.wait(5 * HOUR)
    assert hours_left(table, "Parry") == 19
    await table.do("scum [Parry]" + " | d6 5 5 5 5 5, d6 2 2 2 2 2 2")
    assert hours_left(table, "Keep") == 24 and "The roll stands" in table.said


async def test_the_turn_card_has_the_next_deadline_of_idle(table):
    def text():
        return as_read(table.with_button("Pass")[0].content)

    await table.do(*TWILIGHT[:2], TWILIGHT[2] + " by-post:True", *DUEL[3:])
    assert hours_left(table, "Pass") == 48 and "The bot plays for them" in text()
    await table.wait(5 * HOUR)
    await table.do("cat /join")
    assert hours_left(table, "Pass") == 43 and "The bot plays for Ann and Bob" in text()
    await table.do("ann [Pass]", "bob [Pass]")
    assert hours_left(table, "Pass") == 48
    await table.do(setting("idle", "1h"))
    assert hours_left(table, "Pass") == 1
    await table.do("gm /gm condition target:Ann, Bob condition:out")
    assert hours_left(table, "Pass") is None  # the fight is decided


async def test_c28_by_post_an_npc_at_3_waits_for_a_player_at_18(table):
    await table.do(SHADOWRUN[0] + " reaction:12", SHADOWRUN[2] + " by-post:True", "van /join")
    await table.do(SHADOWRUN[1].replace("scum", "gm", 1) + " reaction:2", "gm /npc add sheet:Scum auto:True")
    await table.do("gm /encounter start | d6 6 1")
    assert "acts at 18, 8" in table.board() and "acts at 3" in table.board()
    assert (await table.export())["waiting"] == [] and table.pinged == ["van"]
    assert "Van may act." in table.with_button("Pass")[0].content and "An action from Van\n" in table.board() + "\n"
    await table.do("van /next")
    assert (await table.export())["waiting"] == ["Van"]


async def test_c28_an_npc_that_waits_for_its_place_is_not_late(table):
    await table.do(*TWILIGHT[:2], TWILIGHT[2] + " by-post:True", *TWILIGHT[3:], "gm /npc add sheet:novice auto:True")
    await table.do(DUEL[-1])
    await table.wait(13 * HOUR)
    assert table.pinged == ["ann", "bob"]
    await table.do("bob /dive target:Ann", "ann [Avoid] | d20 1")  # so Ann's two days begin again
    await table.wait(40 * HOUR)
    assert (await table.export())["entries"][-1]["command"] == "/defend defense:avoid"


async def test_c19_the_turn_card_says_when_idle_has_stopped(table):
    await table.do(*TWILIGHT, "gm /orders action:ask defense:none as:*", setting("idle", "1h"), DUEL[-1])
    await table.wait(3 * HOUR, any_dice=True)
    assert hours_left(table, "Pass") is None and "the bot waits" in table.with_button("Pass")[0].content
    await table.do("gm /gm note target:Ann text:late")
    assert hours_left(table, "Pass") == 1
