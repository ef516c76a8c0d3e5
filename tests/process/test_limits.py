"""What one user, or one slow line, must not be able to do."""

import json
import platform
import sqlite3
import time
from contextlib import closing

import pytest

from bot.store.batches import CROWD
from tests.support.fake_discord import DEFER, LARGEST_REQUEST
from tests.support.process import ANN, BOB, CHANNEL, GM, is_private

PILE = "\u0f73" * 6000


async def test_over_long_text_is_turned_away_wherever_it_is_typed(host):
    await host.start()
    await host.brawl()
    fake = host.fake
    for reply, saying in (
        (await fake.slash(CHANNEL, ANN, "kick", target=PILE), "target: can have at most 2,000 characters"),
        (await fake.slash(CHANNEL, GM, "gm heal", target=PILE), "that has 6,000"),
        (await fake.submit(CHANNEL, ANN, "hm:import", sheet=PILE), "sheet: can have at most 4,000 characters"),
    ):
        assert is_private(reply) and saying in reply.messages[0]["content"]
    for actor, suggested in (("Ann", True), (PILE, False)):
        reply = await fake.slash(CHANNEL, ANN, "kick", {"as": actor}, target="", typing="target")
        assert bool(reply.callback["data"]["choices"]) == suggested
    sheet = "Name: Zed\nSTR 8 AGL 7 CON 6 Initiative 5".ljust(4000, "\n")
    assert "Zed" in json.dumps((await fake.submit(CHANNEL, ANN, "hm:import", sheet=sheet)).messages)
    assert not is_private(await fake.slash(CHANNEL, ANN, "act", what="e\u0323\u0302" * 500))


async def test_a_slow_upload_never_costs_the_first_response(host):
    await host.start()
    await host.brawl()
    for reply in (
        await host.fake.slash(CHANNEL, ANN, "status"),
        await host.fake.slash(CHANNEL, GM, "history export"),
    ):
        assert reply.callback["type"] == DEFER and is_private(reply) and reply.files


async def test_an_export_is_zipped_to_fit_a_request_whatever_the_server_allows(host):
    await host.start()
    host.fake.upload_limit = 100 * 2**20
    await host.fake.slash(CHANNEL, ANN, "roll", dice="d6")
    host.query("UPDATE entries SET user_name = printf('%.*c', ?, 'a')", LARGEST_REQUEST)
    reply = await host.fake.slash(CHANNEL, GM, "history export", format="json")
    assert [name.rpartition(".")[2] for name in reply.files] == ["zip"]


async def test_a_flood_gets_few_answers_and_one_line_in_the_log_and_another_table_plays_on(host):
    await host.start()
    await host.brawl()
    fake, flooder = host.fake, 10**17 + 99
    rolls = [await fake.slash(CHANNEL + 1, flooder, "roll", dice="d6", wait=False) for _ in range(600)]
    typed = [await fake.slash(CHANNEL, flooder, "kick", target="", typing="target", wait=False) for _ in range(600)]
    await fake.slash(CHANNEL, ANN, "kick", target="Bob")
    await fake.until(lambda: len(host.commands(CHANNEL + 1)) >= 200 and typed[0].callback)
    await host.quiet(0.3)
    seconds = time.perf_counter() - rolls[0].sent_at  # in which the limits have refilled
    slowed = [reply for reply in rolls if reply.callback and "Slow down" in json.dumps(reply.callback)]
    assert 0 < len(slowed) <= 10 + 2 * seconds and all(map(is_private, slowed))
    assert len(host.commands(CHANNEL + 1)) <= 200 + 2 * seconds
    assert sum(bool(reply.callback) for reply in typed) <= 200 + 10 * seconds and host.log.count(str(flooder)) == 1
    await host.tap("Parry", BOB)
    assert host.commands()[4:] == ["kick", "defend"]


async def test_another_tables_command_does_not_queue_behind_a_whole_burst(host):
    await host.start()
    await host.brawl()
    with closing(sqlite3.connect(host.database, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        for _ in range(150):
            await host.fake.slash(CHANNEL + 1, GM, "roll", dice="d6", wait=False)
        await host.fake.slash(CHANNEL, ANN, "kick", target="Bob", wait=False)
        await host.fake.slash(CHANNEL, BOB, "help")  # answered, so all have arrived
    await host.fake.until(lambda: len(host.commands(CHANNEL + 1)) == 150)
    channels = [channel for (channel,) in host.query("SELECT channel FROM entries ORDER BY rowid")]
    assert channels[4:].index(CHANNEL) < 50


async def test_a_crowd_is_answered_first_and_then_every_table_gets_its_turn_card(host):
    await host.start("unlimited")
    channels = range(CHANNEL, CHANNEL + 2 * CROWD)
    for channel in channels:
        await host.fake.slash(channel, GM, "encounter open", rules="twilight")
        await host.fake.slash(channel, GM, "npc add", sheet="novice", count=2)
    await host.quiet(patience=0.2)
    with closing(sqlite3.connect(host.database)) as db:
        db.execute("BEGIN IMMEDIATE")  # so that they all queue
        replies = [await host.fake.slash(channel, GM, "encounter start", wait=False) for channel in channels]
        await host.fake.slash(CHANNEL, GM, "help")
        host.fake.requests.clear()
    await host.fake.until(lambda: all(len(host.showing("Pass", channel)) == 1 for channel in channels))
    assert not any(reply.error or is_private(reply) for reply in replies)
    assert all(path.endswith("/callback") for _, path, _ in host.fake.requests[:CROWD])


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc holds on to them")
async def test_pictures_leave_no_memory_behind(host):
    await host.start()
    await host.fake.slash(CHANNEL, GM, "encounter open", rules="twilight")
    await host.fake.slash(CHANNEL, ANN, "join")
    sizes = []
    for _ in range(4):
        assert (await host.fake.slash(CHANNEL, ANN, "status")).files
        sizes.append(host.megabytes())
    assert sizes[-1] - sizes[0] < 2.5  # a picture takes 5
