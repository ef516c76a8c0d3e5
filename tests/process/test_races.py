import asyncio
import copy

from tests.support.process import ANN, BOB, CHANNEL, GM, buttons, is_private


async def waiting_card(host, channel=CHANNEL):
    reply = await host.fake.slash(channel, ANN, "kick", target="Bob")
    return copy.deepcopy(reply.messages[0])


async def test_five_taps_and_two_attacks_at_once(host):
    await host.start()
    await host.brawl()
    attacks = await asyncio.gather(*(host.fake.slash(CHANNEL, ANN, "sweep", target="Bob") for _ in range(2)))
    [card] = [copy.deepcopy(reply.messages[0]) for reply in attacks if not is_private(reply)]
    taps = await asyncio.gather(*(host.fake.click(card, BOB, buttons(card)["Parry"]) for _ in range(5)))
    await host.quiet()
    assert sorted(map(is_private, taps)) == [False, True, True, True, True]
    assert host.commands()[4:] == ["sweep", "defend"] and not host.showing("Parry") and len(host.showing("Pass")) == 1


async def test_an_interaction_that_is_delivered_twice(host):
    await host.start()
    await host.brawl()

    def deliver(**more):
        return host.fake.slash(CHANNEL, GM, "gm damage", target="Bob", amount=1, interaction_id=4242, **more)

    await deliver(wait=False)
    await deliver(wait=False)
    await host.quiet()
    await host.kill()
    await host.start()
    assert (await deliver()).error == 40060
    assert host.commands()[4:] == ["gm damage"]


async def test_a_timeout_races_an_answer(host):
    await host.start()
    channels = range(CHANNEL, CHANNEL + 8)

    async def race(channel):
        await host.fake.slash(channel, GM, "encounter set", setting="timeout", value="1s")
        card = await waiting_card(host, channel)
        await asyncio.sleep(0.98 + (channel - CHANNEL) * 0.004)
        await host.fake.click(card, BOB, buttons(card)["Parry"])

    await asyncio.gather(*map(host.brawl, channels))
    await asyncio.gather(*map(race, channels))
    await asyncio.sleep(0.2)
    await host.fake.until(lambda: not any(host.showing("Parry", channel) for channel in channels))
    assert [host.commands(channel)[5:] for channel in channels] == [["kick", "defend"]] * len(channels)


async def test_an_undo_races_a_defense(host):
    await host.start()
    for channel, step in ((CHANNEL, 1), (CHANNEL + 1, -1)):
        await host.brawl(channel)
        card = await waiting_card(host, channel)
        racers = [host.fake.slash(channel, GM, "undo"), host.fake.click(card, BOB, buttons(card)["Parry"])]
        await asyncio.gather(*racers[::step])
        assert host.commands(channel)[4:] in (["kick", "undo"], ["kick", "defend", "undo"])
        reopened = "defend" in host.commands(channel)
        await host.fake.until(lambda c=channel, n=reopened: len(host.showing("Parry", c)) == n)
        assert is_private(await host.fake.click(card, BOB, buttons(card)["Parry"]))


async def test_a_defense_races_what_buries_its_card(host):
    await host.start("unlimited")

    async def race(channel):
        await host.brawl(channel)
        card = await waiting_card(host, channel)
        await host.fake.slash(channel, GM, "gm note", target="Bob", text="limps")
        await asyncio.sleep((channel - CHANNEL) * 0.002)
        await asyncio.gather(
            host.fake.slash(channel, GM, "roll", dice="d6"), host.fake.click(card, BOB, buttons(card)["Parry"])
        )

        def has_settled():
            here = (each for each in host.fake.messages.values() if each["channel_id"] == str(channel))
            *earlier, last = (each for each in here if not each["flags"])
            kicks = [each for each in earlier if each["embeds"] and "kicks" in each["embeds"][0].get("title", "")]
            return host.showing("Pass", channel) == [last] and [buttons(each) for each in kicks] == [{}]

        await host.fake.until(has_settled)

    await asyncio.gather(*map(race, range(CHANNEL, CHANNEL + 8)))
