"""Random commands and taps through the whole bot: the channel always ends with whose move it is."""

import random

import discord
import pytest

from rules import commands as c
from rules.engine import automatic
from rules.games import GAMES
from rules.record.transcript import transcribe
from tests.support.random_play import SEEDS, is_accepted, random_command
from tests.support.table import SHADOWRUN, TWILIGHT, as_read, labels

SETUPS = {
    "twilight": (*TWILIGHT, "gm /npc add sheet:2 novice, elite auto:True"),
    "shadowrun": (
        *(line + " karma:20" for line in SHADOWRUN[:2]),
        *SHADOWRUN[2:],
        "gm /npc add sheet:3 ganger auto:True",
    ),
}
NOT_TYPED = c.Join | c.AddNpc | c.Edit | c.Remove | c.Leave


async def tap_something(table, rng):
    gm = table.member("gm")
    controls = [
        (message, each)
        for message, each in table.controls(gm, table.channel())
        if message.flags.ephemeral or rng.random() < 0.9
    ]
    message, control = rng.choice(controls[:7])
    if not isinstance(control, discord.Button):
        await gm.select(message, [rng.choice(control.options).value], custom_id=control.custom_id)
    elif not control.label.startswith(("Close", "Reveal", "Forecast")):  # a forecast outlasts simcord's patience
        await gm.click(message, custom_id=control.custom_id)


def assert_ends_with_whose_move(last, encounter):
    fight = encounter.fight
    movers = [fight[each.fighter] for each in automatic.awaited(fight)] + [
        fight[each.waits_for] for each in fight.exchanges
    ]
    if fight.exchanges and not fight.free_turns:
        assert f"Waiting for {movers[0].name} to" in as_read(last.embeds[0].description) and labels(last)
    else:
        said = as_read(last.content)
        assert f"Turn {fight.turn} " in said
        assert {each.name for each in fight.fighters.values() if each.name in said} == {each.name for each in movers}
    assert set(last.raw_mentions) <= {encounter.player_of(each.owner) for each in movers}


@pytest.mark.property
@pytest.mark.parametrize("seed", list(SEEDS)[:1] if len(SEEDS) < 10 else SEEDS)
@pytest.mark.parametrize("turns", ["ordered", "free"])
@pytest.mark.parametrize("game", GAMES)
async def test_the_channel_follows_the_fight(table, game, turns, seed):
    rng = random.Random(seed)
    table.unscripted_die = lambda sides: rng.randint(1, sides)
    await table.do(
        *SETUPS[game], f"gm /encounter set setting:turns value:{turns} save:True", "gm [Start]", any_dice=True
    )
    for _ in range(60):
        encounter = await table.bot.encounters.required_in(table.channel().id)
        command, chance = random_command(rng, encounter.state), rng.random()
        if chance < 0.45:
            await tap_something(table, rng)
        elif chance < 0.55:
            await table.do(rng.choice(["gm /undo", "gm /undo", "restart", "eve /roll dice:d6"]), any_dice=True)
        elif command.by.gm and not isinstance(command, NOT_TYPED) and is_accepted(encounter.state, command):
            await table.do(f"gm {transcribe(encounter.fight, command, ()).text(encounter.names)}", any_dice=True)
        encounter = await table.bot.encounters.required_in(table.channel().id)
        state = encounter.state
        public = [each for each in table.public() if not each.flags.ephemeral]
        waiting = [each for each in public if {"Take it", "Keep the roll"} & set(labels(each))]
        turn_cards = [each for each in public if each.content.count("**Turn ")]
        expected = state.phase == "fighting" and (not state.exchanges or state.settings.get("turns") == "free")
        assert (len(waiting), len(turn_cards)) == (len(state.exchanges), expected)
        if state.phase == "fighting":
            assert_ends_with_whose_move(table.channel().history()[-1], encounter)
