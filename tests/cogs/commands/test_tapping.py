import random

import pytest

from tests.support.table import BRAWL, DUEL, TWILIGHT, labels


def offered(table):
    rows = table.result.response.components
    return [
        [option["label"].removesuffix(" ★") for option in row["components"][0]["options"]]
        for row in rows
        if "options" in row["components"][0]
    ]


async def test_the_menu_runs_the_same_command_as_typing(table):
    await table.do(*DUEL, "ann [Act]")
    assert table.result.ephemeral
    assert offered(table) == [
        [
            "Strike · 48.8%",
            "Kick · 48.8%",
            "Leaping kick · 75.0%",
            "Diving blow · 50.0%",
            "Grapple · 70.0%",
            "Strangle · 35.0%",
            "Wield",
            "Let the bot play",
            "Wait",
            "Pass",
        ]
    ]
    assert "22.5%" in await table.do("ann {Kick}", "restart", "ann {Aim at the head}")
    await table.do("ann [Go] | d20 3")
    assert (await table.last_command(), table.pinged) == ("/kick target:Bob aimed:head", ["bob"])
    assert not [each for each in table.channel().history(viewer=table.member("ann")) if "Go: Kick" in labels(each)]


async def test_option_part_and_pool(table):
    await table.do(*BRAWL, "van [Act]", "van {Hold}", "van {Take the legs}")
    assert offered(table)[-1] == ["Pool: the usual 4", *(f"Pool: {dice}" for dice in range(6))]
    await table.do("van [Full Attack]", "van {Pool: 7}", "van [Go]")
    assert await table.last_command() == "/hold target:Scum part:legs option:full pool:7"


async def test_the_menu_says_why_there_is_no_attack_and_offers_the_way_there(table):
    assert "10 m away" in await table.do(*TWILIGHT, "bob /move to:10", "gm [Start]", "ann [Act]")
    await table.do("ann {Move toward Bob}", "ann [Go]", "ann [Act]", "ann {Wield}", "ann {garrote}", "ann [Go]")
    assert [entry["command"] for entry in (await table.export())["entries"][-2:]] == [
        "/move toward:Bob",
        "/wield weapon:garrote",
    ]


async def test_a_weapon_is_picked_by_tapping_before_the_fight(table):
    await table.do(*TWILIGHT, "bob [Weapon]", "bob {garrote}")
    assert table.field("Players") == "Ann\nBob · garrote"
    table.env.inject_error("PATCH", "/*", status=403, code=50013, times=None)
    await table.do("gm /encounter start")
    table.env.backend.faults.clear()
    assert (await table.fighter("Bob"))["sheet"]["weapon"] == "garrote"
    await table.refused("bob [Weapon]", "takes an action")


async def test_somebody_elses_tap_and_a_stale_menu_are_refused(table):
    await table.do(*DUEL)
    for label in ("Act", "Auto", "Wait", "Pass"):
        await table.refused(f"bob [{label}]", "Ann is up")
    await table.refused("eve [Act]", "/join")
    assert not table.with_button("Again")
    await table.do("ann [Act]", "ann {Kick}", "ann [Pass]", "bob [Pass]")
    await table.refused("ann [Go]", "moved on")


async def test_a_card_that_could_not_be_deleted_is_stale(table):
    await table.do(*DUEL)
    [old] = table.with_button("Pass")
    table.env.inject_error("DELETE", "/webhooks/*")
    table.env.inject_error("DELETE", "/channels/*/messages/*")
    await table.do("ann /next", "bob /next")
    result = await table.member("ann").click(old, label="Pass")
    assert result.ephemeral and "moved on" in result.response.content


async def test_a_command_leaves_one_message_and_there_is_one_turn_card_at_the_end(table):
    await table.do(*DUEL)
    before = len(table.public())
    await table.do("ann /kick target:Bob | d20 14", "bob [Pass]", "ann [Again] | d20 2")
    assert not table.with_button("Pass")
    await table.do("bob [Take it] | d6 1")
    assert (len(table.public()), table.with_button("Pass")) == (before + 3, table.public()[-1:])


async def test_with_free_turns_one_card_serves_everybody(table):
    await table.do(
        *TWILIGHT,
        "gm /npc add sheet:novice name:Rat count:2",
        "gm /encounter set setting:turns value:free",
        "gm [Start]",
    )
    [card] = table.with_button("Pass")
    assert (table.pinged, labels(card)) == (["ann", "bob"], ["Act…", "Auto", "Pass"])
    await table.do("bob [Pass]", "gm [Pass]", "gm {Rat 2}")
    assert await table.last_command() == "/next as:Rat 2"
    [same] = table.with_button("Pass")
    assert same.id == card.id and "Ann and Rat 1" in same.content
    await table.refused("bob [Act]", "no action left")
    await table.do("gm [Act]", "gm {Strike}", "gm [Go] | d20 14", "ann [Pass]")
    assert table.pinged == ["bob", "gm"]


async def test_an_empty_turn_is_ended_by_the_gms_tap(table):
    await table.do(
        *TWILIGHT, *(f"gm /gm condition target:{name} condition:surprised" for name in ("Ann", "Bob")), "gm [Start]"
    )
    await table.refused("ann [Pass]", "surprised")
    await table.do("gm [Pass]")
    assert (await table.export())["up"] == "Ann"


@pytest.mark.parametrize(("game", "npc"), [("twilight", "elite weapon:hatchet"), ("shadowrun", "troll")])
async def test_a_whole_fight_by_buttons_and_forms(table, game, npc):
    rng = random.Random(3)
    table.unscripted_die = lambda sides: rng.randint(1, sides)
    await table.do(
        f"gm /encounter open rules:{game}",
        "ann [Join]",
        "gm [Add NPCs]",
        f"gm <sheet:{npc} marks:Surprised>",
        "gm [Start]",
        any_dice=True,
    )
    for _ in range(200):
        if table.with_button("Close encounter…"):
            break
        if waiting := table.with_button("Take it"):
            await table.do(f"ann [{labels(waiting[0])[0]}]", any_dice=True)
            continue
        player = "ann" if "**ann** is up" in table.with_button("Act")[0].content else "gm"
        await table.do(f"{player} [Act]")
        move = next((each for each in offered(table)[0][::-1] if each.startswith(("Weapon", "Kick", "Strike"))), "Pass")
        await table.do(f"{player} {{{move}}}")
        await table.do(
            *["gm {Aim at the head}"] * move.startswith("Weapon") * (player == "gm"), f"{player} [Go]", any_dice=True
        )
    await table.do("gm [Close encounter…]", "gm [Close encounter]")
    assert table.field("Players") and table.field("Opponents") and (await table.export())["state"] == "closed"


async def test_an_ally_is_marked_in_the_menu_and_on_again(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:novice name:Rat", "gm [Start]", "ann [Act]")
    assert offered(table)[0] == ["Rat", "Bob (ally)"] and "do to Rat?" in table.said
    assert "do to Bob (ally)?" in await table.do("ann {Bob}")
    assert "against Bob (ally)" in await table.do("ann {Kick}")
    await table.do("ann [Go] | d20 14", "gm /gm turn")
    assert "Again: kick Bob (ally)" in labels(table.public()[-1])
    await table.do("gm /encounter set setting:turns value:free", "bob /kick target:Rat | d20 14", "gm /gm turn")
    assert "Again: your last attack (on an ally: Ann's)" in labels(table.public()[-1])


async def test_with_one_side_nobody_is_an_ally(table):
    assert "ally" not in await table.do(*DUEL, "ann [Act]")
