from tests.support.table import DUEL, TWILIGHT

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
