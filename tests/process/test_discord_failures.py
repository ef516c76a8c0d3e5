import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.support.fake_discord import DEFER, Fault
from tests.support.process import ANN, BOB, CHANNEL, GM, is_private

RESET, RATE_LIMIT, OUTAGE = (0, 0), (429, 0), (502, 0)
FAILURES = [
    (404, 10062),
    (400, 40060),
    (404, 10015),
    (401, 50027),
    (404, 10008),
    (404, 10003),
    (404, 10004),
    (403, 50001),
    (403, 50013),
    (400, 50083),
    (403, 160005),
    (400, 30003),
    (429, 30046),
    (403, 50005),
    (400, 50035),
    (400, 50006),
    (413, 40005),
    (400, 200000),
    RATE_LIMIT,
    OUTAGE,
    RESET,
]


async def on_the_reply(host, channel, fault):
    fault.request = f"POST interactions/{channel}/.*"
    await host.fake.slash(channel, ANN, "sweep", target="Bob", interaction_id=channel, wait=False)
    await host.tap("Parry", BOB, channel)


async def on_the_result(host, channel, fault):
    fault.request = f"POST interactions/{channel}/.*"
    await host.fake.slash(channel, ANN, "sweep", target="Bob")
    tap = asyncio.create_task(host.tap("Parry", BOB, channel, interaction_id=channel))
    await host.fake.until(lambda: fault.hits and not host.showing("Parry", channel))
    tap.cancel()


async def on_a_card_sent_to_the_channel(host, channel, fault):
    await host.fake.slash(channel, ANN, "sweep", target="Bob")
    await host.tap("Parry", BOB, channel)
    await host.fake.until(lambda: host.showing("Pass", channel))
    fault.request = f"POST webhooks/.*{channel}.*"
    await host.fake.slash(channel, GM, "undo", interaction_id=channel)
    await host.fake.until(lambda: fault.hits)
    await host.quiet()
    await host.fake.slash(channel, BOB, "board")
    await host.tap("Parry", BOB, channel)


async def on_the_board(host, channel, fault):
    def pinned():
        return [
            id_ for id_, each in host.fake.messages.items() if each["pinned"] and each["channel_id"] == str(channel)
        ]

    await host.fake.until(pinned)
    [board] = pinned()
    fault.request = f"PATCH channels/{channel}/messages/{board}"
    await host.fake.slash(channel, ANN, "sweep", target="Bob")
    await host.tap("Parry", BOB, channel)
    await host.fake.until(lambda: fault.hits)


@pytest.mark.parametrize("scenario", [on_the_reply, on_the_result, on_a_card_sent_to_the_channel, on_the_board])
async def test_the_fight_goes_on_after_each_failure(host, scenario):
    await host.start("unlimited")

    async def play(channel, failure):
        await host.brawl(channel)
        host.fake.faults.append(fault := Fault("none yet", *failure))
        await scenario(host, channel, fault)
        await host.fake.slash(channel, GM, "gm turn", target="Bob")
        await host.fake.slash(channel, BOB, "board")
        await host.fake.until(lambda: "Bob is up" in host.board(channel) and host.showing("Pass", channel))
        assert fault.hits == 1 and host.commands(channel)[-2:] == ["defend", "gm turn"], failure

    await asyncio.gather(*(play(CHANNEL + n, failure) for n, failure in enumerate(FAILURES)))


async def test_a_forbidden_request_is_explained_once_and_not_repeated(host):
    await host.start()
    host.fake.faults.append(fault := Fault("(POST|PUT|PATCH|DELETE) channels/.*", 403, 50013, times=999))
    await host.fake.slash(CHANNEL, GM, "encounter open", rules="twilight")
    await host.fake.slash(CHANNEL, GM, "npc add", sheet="novice", count=2)
    await host.fake.slash(CHANNEL, GM, "encounter start")
    for _ in range(10):
        await host.quiet()
        await host.tap("Pass", GM)
    assert host.commands().count("next") == 10 and fault.hits <= 3
    assert sum("I may not post" in each["content"] for each in host.fake.messages.values()) == 1


@pytest.mark.parametrize("failure", [(403, 50013), (400, 30003)])
async def test_a_board_that_cannot_be_pinned_still_works(host, failure):
    await host.start()
    host.fake.faults.append(fault := Fault("PUT channels/.*", *failure, times=999))
    await host.brawl()
    assert fault.hits == 1 and "Ann is up" in host.board()


async def test_a_card_that_was_never_shown_is_posted_at_the_next_start(host):
    await host.start()
    await host.brawl()
    host.fake.faults.append(fault := Fault("POST .*", *RESET, times=999))
    await host.fake.slash(CHANNEL, ANN, "kick", target="Bob", wait=False)
    await host.fake.until(lambda: fault.hits > 2)
    await host.kill()
    host.fake.faults.clear()
    await host.start()
    await host.fake.until(lambda: host.showing("Parry"))
    assert host.showing("Parry")[0]["content"] == f"<@{BOB}>" and not is_private(await host.tap("Parry", BOB))


async def test_a_slow_commit_is_deferred_privately_and_its_card_is_public(host):
    await host.start()
    await host.brawl()
    with closing(sqlite3.connect(host.database, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        attack = await host.fake.slash(CHANNEL, ANN, "kick", target="Bob", wait=False)
        out_of_turn = await host.fake.slash(CHANNEL, BOB, "next", wait=False)
        await host.fake.until(lambda: attack.callback and out_of_turn.callback)
    assert attack.callback["type"] == DEFER and is_private(attack) and not attack.error
    await host.fake.until(lambda: host.showing("Parry") and out_of_turn.messages[0]["content"])
    [card] = host.showing("Parry")
    assert (card["content"], card["flags"]) == (f"<@{BOB}>", 0)
    assert is_private(out_of_turn) and "must first answer" in out_of_turn.messages[0]["content"]
