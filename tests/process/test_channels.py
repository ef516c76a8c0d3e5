"""Channels that are rate-limited, hidden from the bot, or the chat of a voice channel."""

import asyncio

import pytest

from bot.client import PERMISSIONS
from cogs.messages.keeper import BOARDS_AT_ONCE
from tests.support.fake_discord import BOT, Fault
from tests.support.process import ANN, BOB, CHANNEL, GM, PRIVATE


def boards(host, channel=CHANNEL):
    shown = (each for each in host.fake.messages.values() if each["channel_id"] == str(channel) and each["embeds"])
    return [each for each in shown if each["embeds"][0]["title"].startswith("Encounter 1:") and not each["flags"]]


def advice(host):
    return [each["content"] for each in host.fake.messages.values() if each["flags"] & PRIVATE and each["content"]]


@pytest.mark.parametrize("limit", ["a 429", "an empty bucket"])
async def test_channels_that_wait_out_a_rate_limit_hold_up_no_other(host, limit):
    await host.start()
    limited = range(CHANNEL + 1, CHANNEL + 1 + BOARDS_AT_ONCE)
    await asyncio.gather(*map(host.brawl, (CHANNEL, *limited)))
    if limit == "a 429":
        host.fake.faults += [Fault(f"PATCH channels/{each}/.*", 429, times=99, retry_after=29) for each in limited]
    else:
        host.fake.bucket = (1, 29)
    for channel in (*limited, CHANNEL):
        await host.fake.slash(channel, GM, "gm turn", target="Bob")
        await host.quiet()
    host.fake.timeout = 20  # less than the others' wait
    await host.fake.until(lambda: "Bob is up" in host.board())


async def test_a_rate_limit_too_long_to_sleep_through_is_no_error(host):
    await host.start()
    await host.brawl()
    host.fake.faults.append(Fault("PATCH channels/.*", 429, retry_after=1200))
    await host.fake.slash(CHANNEL, GM, "gm turn", target="Bob")
    await host.fake.until(lambda: "RateLimited" in host.log)
    await host.fake.slash(CHANNEL, GM, "board")
    await host.fake.until(lambda: "Bob is up" in host.board())


@pytest.mark.parametrize(("failure", "is_ours"), [((429, 30046), True), ((403, 50005), False)])
async def test_a_board_that_cannot_be_edited_is_replaced_at_once(host, failure, is_ours):
    await host.start()
    await host.brawl()
    [old] = boards(host)
    host.fake.faults.append(fault := Fault(f"PATCH .*/{old['id']}", *failure, times=99, retry_after=10))
    await host.fake.slash(CHANNEL, GM, "gm turn", target="Bob")
    await host.fake.until(lambda: "Bob is up" in host.board() and boards(host)[-1]["pinned"])
    assert fault.hits == 1 and (old in boards(host)) != is_ours and not advice(host)


async def test_a_fight_in_a_private_thread_that_the_bot_is_not_in(host):
    await host.start()
    host.fake.hidden.add(CHANNEL)
    await host.brawl()
    for _ in range(4):
        for name, user in (("Bob", BOB), ("Ann", ANN)):
            await host.fake.slash(CHANNEL, GM, "gm turn", target=name)
            await host.fake.until(lambda name=name: f"{name} is up" in host.board())
            await host.quiet()
            await host.tap("Pass", user)
    await host.fake.slash(CHANNEL, GM, "gm turn", target="Ann")
    await host.fake.slash(CHANNEL, ANN, "sweep", target="Bob")
    await host.fake.slash(CHANNEL, BOB, "defend", defense="parry")
    await host.fake.until(lambda: not host.showing("Parry") and len(host.showing("Pass")) == 1)
    await host.fake.until(lambda: advice(host))
    [board], [said] = boards(host), advice(host)
    assert "cannot see this thread" in said and f"<@{BOT}>" in said and not board["pinned"]
    assert sum(path.startswith("/channels") for _, path, _ in host.fake.requests) <= 2

    await host.fake.add_to_thread(CHANNEL)
    await host.fake.until(lambda: board["pinned"])
    await host.quiet()
    assert boards(host) == [board] and len(host.showing("Pass")) == 1


async def test_advice_that_did_not_get_through_follows_the_next_command(host):
    await host.start()
    await host.brawl()
    host.fake.hidden.add(CHANNEL)
    host.fake.faults.append(unanswered := Fault("POST webhooks/.*", 404, 10015, times=99))
    await host.fake.slash(CHANNEL, GM, "gm turn", target="Bob")
    await host.fake.until(lambda: unanswered.hits > 1)
    await host.quiet(patience=0.3)
    host.fake.faults.clear()
    await host.fake.slash(CHANNEL, GM, "gm turn", target="Ann")
    await host.fake.until(lambda: advice(host))
    await host.quiet()
    assert ["cannot see" in each for each in advice(host)] == [True]


def follow_ups(host):
    return [path for method, path, _ in host.fake.requests if method == "POST" and path.startswith("/webhooks")]


async def test_rationed_follow_ups_hold_up_no_card(host):
    await host.start()
    await host.brawl()
    host.fake.follow_ups, host.fake.timeout, before = (0, 40), 20, len(follow_ups(host))
    for name in ("Bob", "Ann"):
        await host.fake.slash(CHANNEL, GM, "gm turn", target=name)
        await host.fake.until(
            lambda name=name: [f"{name}** is up" in m["content"] for m in host.showing("Pass")] == [True]
        )
    assert len(follow_ups(host)) == before + 1

    host.fake.faults.append(Fault("(POST|DELETE) webhooks/.*", 429, times=99, retry_after=40))
    await host.fake.slash(CHANNEL + 1, ANN, "kick", target="ganger")
    await host.tap("Shadowrun", ANN, CHANNEL + 1)
    await host.fake.until(lambda: host.showing("Pass", CHANNEL + 1) or host.showing("Take it", CHANNEL + 1))


@pytest.mark.parametrize("code", [50001, 50013])
async def test_where_only_follow_ups_get_through_a_rationed_one_is_sent_again(host, code):
    await host.start()
    host.fake.faults.append(Fault(".* channels/.*", 403, code, times=999))
    await host.brawl()
    host.fake.timeout = 15  # less than the wait after an outage
    host.fake.faults.append(Fault("POST webhooks/.*", 429, retry_after=0.3))
    await host.fake.slash(CHANNEL, GM, "gm turn", target="Bob")
    await host.fake.until(lambda: ["Bob** is up" in each["content"] for each in host.showing("Pass")] == [True])


@pytest.mark.parametrize("may_connect", [True, False])
async def test_a_fight_in_the_chat_of_a_voice_channel(host, may_connect):
    await host.start()
    host.fake.voice.add(CHANNEL)
    host.fake.may_connect = may_connect
    await host.brawl()
    await host.fake.slash(CHANNEL, GM, "gm turn", target="Bob")
    await host.fake.until(lambda: "Bob is up" in host.board() and (may_connect or advice(host)))
    await host.quiet()
    assert not [path for _, path, _ in host.fake.requests if "/pins/" in path]
    assert ["Connect" in each and "pin" not in each for each in advice(host)] == [True] * (not may_connect)
    assert PERMISSIONS.connect
