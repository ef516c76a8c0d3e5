"""Play by post where the bot cannot see the channel, and a message can be changed for only 15 minutes."""

import pytest

from tests.support.table import DUEL, labels

HOUR = 3600


@pytest.fixture(autouse=True)
def hidden(table):
    table.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)


def boards(table):
    return [each for each in table.public() if each.embeds and each.embeds[0].title.startswith("Encounter 1:")]


def results(table):
    return [each for each in table.public() if each.embeds and "out of time" in str(each.embeds[0].to_dict())]


async def test_nothing_stale_is_left_behind_between_posts(table):
    await table.do(*DUEL)
    for line, name in (("ann /next", "Bob"), ("bob /next", "Ann"), ("ann /next", "Bob")):
        await table.wait(HOUR)
        assert not boards(table) and not table.with_button("Pass") and "/board" in table.said
        await table.do(line)
        [board], [_] = boards(table), table.with_button("Pass")
        assert f"{name} is up" in board.embeds[0].title and table.pinged == [name.lower()]
    await table.wait(HOUR)
    await table.do("bob /board", "bob [Pass]")
    assert len(boards(table)) == len(table.with_button("Pass")) == 1
    assert sum("cannot see this channel" in str(each.json) for each in table.env.http_requests) == 1


async def test_a_waiting_card_is_not_posted_twice_and_its_buttons_last(table):
    await table.do(*DUEL, "ann /kick target:Bob | d20 2")
    await table.wait(HOUR)
    await table.do("gm /gm damage target:Bob amount:4 location:chest", "gm /gm condition target:Bob condition:prone")
    [card] = table.with_button("Take it")
    await table.do("bob [Take it]", any_dice=True)
    assert not labels(next(each for each in table.public() if each.id == card.id))


@pytest.mark.parametrize(("timeout", "seconds", "at_once"), [("90s", 91, True), ("1h", HOUR + 1, False)])
async def test_a_timeout_is_shown_at_once_if_it_can_be_and_else_at_the_next_command(table, timeout, seconds, at_once):
    await table.do(*DUEL, f"gm /encounter set setting:timeout value:{timeout}", "ann /dive target:Bob")
    await table.wait(seconds, {20: [1]})
    assert bool(results(table)) == at_once
    await table.do("gm /gm place target:Bob at:1")
    assert results(table)
