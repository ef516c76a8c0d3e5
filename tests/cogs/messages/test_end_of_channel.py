"""The last message says whose move it is. test_random_table.py holds that over random play."""

import pytest

from cogs.messages.keeper import MessageKeeper
from tests.support.table import DUEL, SHADOWRUN, TWILIGHT, as_read, labels

FREE = "gm /encounter set setting:turns value:free"
QUICK_ANN = TWILIGHT[0].replace("initiative:5", "initiative:8")  # two actions a turn
LOOTER = (QUICK_ANN, *TWILIGHT[2:4], FREE, "gm /npc add sheet:novice name:Looter", "gm /encounter start")
ASIDES = [
    "gm /gm note target:Bob text:limps",
    "eve /roll dice:d6 | d6 1",
    "eve /roll dice:d6 secret:True | d6 1",
    "eve [Join]",
]


def last(table):
    return table.public()[-1]


def mentioned(table):
    return sorted(name for name, member in table.members.items() if member.id in last(table).raw_mentions)


@pytest.mark.parametrize("aside", ASIDES)
@pytest.mark.parametrize("restart", [(), ("restart",)])
async def test_the_turn_card_comes_down_without_a_second_ping(table, aside, restart):
    await table.do(*DUEL, "ann /next", *restart, aside)
    assert table.with_button("Pass") == [last(table)] and "Bob is up" in as_read(last(table).content)
    assert (mentioned(table), table.pinged) == (["bob"], [])


@pytest.mark.parametrize("aside", ASIDES)
async def test_a_waiting_card_comes_down_likewise_and_takes_its_result(table, aside):
    await table.do(*DUEL, "ann /kick target:Bob | d20 2", aside)
    [card] = table.with_button("Take it")
    assert (card.id, mentioned(table), table.pinged) == (last(table).id, ["bob"], [])
    await table.do("bob [Take it] | d6 1")
    assert [each.id for each in table.public() if each.embeds and "kicks" in each.embeds[0].title] == [card.id]


async def test_board_brings_a_waiting_card_down_past_the_talk(table):
    await table.do(*DUEL, "ann /kick target:Bob | d20 2")
    await table.member("eve").send(table.channel(), "Ouch")
    await table.do("bob /board")
    assert table.with_button("Take it") == [last(table)]


async def test_a_board_that_is_posted_again_does_not_bury_the_turn_card(table):
    await table.do(*DUEL)
    table.env.inject_error("PATCH", "/channels/*", status=404, code=10008)
    await table.do("ann /next")
    assert table.with_button("Pass") == table.channel().history()[-1:]


async def test_a_waiting_card_that_cannot_be_moved_is_pointed_to(table):
    table.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await table.do(*DUEL, "ann /kick target:Bob | d20 2")
    await table.wait(3600)
    await table.do(ASIDES[0])
    assert "Waiting for a defense from Bob" in last(table).content and len(table.with_button("Take it")) == 1


async def test_with_free_turns_only_those_whose_move_it_is_are_mentioned(table):
    await table.do(QUICK_ANN, *TWILIGHT[1:], FREE, "gm /encounter start")
    assert mentioned(table) == ["ann", "bob"]
    await table.do("ann /kick target:Bob | d20 20")
    assert "Bob may act." in last(table).content and (mentioned(table), table.pinged) == (["bob"], [])


async def test_a_ping_that_was_held_up_skips_whoever_has_acted_meanwhile(table):
    await table.do(*TWILIGHT, FREE)
    for path in ("/channels/*", "/webhooks/*"):
        table.env.inject_error("POST", path, times=None)
    await table.do("gm /encounter start")
    table.env.backend.faults.clear()
    await table.do("ann /next")
    assert table.pinged == ["bob"]


async def test_with_free_turns_half_an_action_is_named(table):
    await table.do(*SHADOWRUN, FREE, "gm /encounter start | d6 1 1", "van /act what:shouts simple:True")
    assert "Van (one simple maneuver left) and Scum" in last(table).content


async def test_a_pass_that_opens_ones_next_action_is_seen_and_ends_the_buttons_of_the_last(table):
    await table.do(*LOOTER, "gm /next", "ann [Act]", "ann {Pass}")
    assert "Ann passes" in await table.do("ann [Pass]") and "Pass" in labels(last(table))
    await table.refused("ann [Go]", "moved on")


@pytest.mark.parametrize("label", ["Pass", "Auto"])
async def test_with_free_turns_a_gm_is_asked_before_playing_for_a_player(table, label):
    await table.do(*LOOTER, "gm [Pass]")
    await table.refused(f"gm [{label}]", "None of your fighters")
    await table.do("gm {Ann}", any_dice=True)
    assert (await table.last_command()).endswith("as:Ann")


async def test_those_who_arrive_by_tapping_in_a_fight_are_announced(table):
    await table.do(*DUEL, "eve [Join]")
    assert "eve joins" in table.posts[0]["content"] and table.said.count("stock sheet") == 1
    await table.do("gm [Act]")
    assert "Add NPCs…" in labels(table.channel().history(viewer=table.member("gm"))[-1])
    await table.do("gm [Add NPCs]", "gm <sheet:2 novice>")
    assert "Novice 1 and Novice 2 enter" in table.posts[0]["content"] and "Pass" in labels(last(table))
    assert "Add NPCs" not in await table.do("ann [Act]")


async def test_a_quick_fight_ends_with_its_card_and_the_turn_card(table):
    await table.do("ann /kick target:veteran aimed:head", "ann [Twilight] | d20 6 20 14")
    *_, card, turn_card = table.channel().history(viewer=table.member("ann"))
    assert "kicks Veteran" in card.embeds[0].title and "Pass" in labels(turn_card)
    assert len(table.posts) == 3 and "stock sheet" in table.said


async def test_the_turn_card_waits_for_a_command_on_its_way_and_comes_even_if_that_is_refused(table):
    await table.do(*DUEL)
    with MessageKeeper.of(table.bot).holding(table.channel().id):
        await table.do("ann /next")
        assert "Ann** is up" in table.with_button("Pass")[0].content
    await table.refused("ann /next", "Bob")
    assert "Bob** is up" in table.public()[-1].content
