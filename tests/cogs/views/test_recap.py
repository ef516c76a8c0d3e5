import random
import shutil
from functools import partial
from pathlib import Path

import pytest

from bot.encounters import aftermath
from bot.store import encounters, history
from bot.store.errors import StoreError
from cogs.views.fight.closing import closing
from tests.support.table import BRAWL, DUEL, SHADOWRUN, TWILIGHT, as_read
from tests.tools.release_fixture import FixtureTable, take_seats

NO_DEFENSE = "gm /orders defense:none as:*"
RATS = (*TWILIGHT, "gm /npc add sheet:novice name:Rat count:3", NO_DEFENSE, "gm /encounter start")
RIFLE = "with:Cannon (range 50, 1d6+39)"


async def recap(table, button="Close encounter", channel="arena"):
    """Its lines above the proof of the dice."""
    await table.do(f"gm@{channel} /encounter close", f"gm@{channel} [{button}]")
    card = table.public(channel)[-1].embeds[0]
    assert "seed" in card.fields[-1].value.lower()
    return list(filter(None, as_read(card.description).splitlines()))


def shot(user, target, face=1):
    return f"gm /gm turn target:{user}", f"{user} /shoot target:{target} {RIFLE} | d20 1, d10 4, d6 {face}"


def down(target, condition="unconscious", remove=False):
    return f"gm /gm condition target:{target} condition:{condition} remove:{remove}"


async def test_a_whole_story(table):
    await table.do(*RATS, "gm /gm turn target:Rat 1", "gm /strike target:Bob location:chest | d20 1")
    await table.do(*shot("ann", "Rat 1"), *shot("ann", "Rat 2", 5))
    await table.do("gm /gm damage target:Rat 3 amount:3 location:chest", "gm /gm turn target:Rat 3")
    await table.do("gm /orders flee:slight as:Rat 3", "gm /auto")
    assert await recap(table) == [
        "Players won in 1 turn. Still standing: Ann and Bob.",
        "Ann dropped Rat 1 (dying) and Rat 2 (dying).",
        "Best blow: Ann's shot on Rat 2 with the Cannon, for 44 damage to the chest in turn 1.",
        "Fled: Rat 3.",
        "Wounds that go home",
        "Bob: chest 1/33 (scratch)",
    ]


async def test_what_was_undone_does_not_count(table):
    await table.do(*RATS, *shot("ann", "Rat 1", 6), "gm /undo", *shot("bob", "Rat 2"))
    assert await recap(table) == [
        "It ended undecided after 1 turn. Still standing: Ann and Bob against Rat 1 and Rat 3.",
        "Bob dropped Rat 2 (dying).",
        "Best blow: Bob's shot on Rat 2 with the Cannon, for 40 damage to the chest in turn 1.",
        "Ann and Bob go home unhurt.",
    ]


async def test_a_counter_attack_is_the_defenders(table):
    await table.do(*BRAWL, "gm /gm damage target:Van amount:9", "van /strike target:Scum pool:0")
    await table.do("scum /defend defense:counter pool:0 | d6 1 1 1 1 1, d6 5 5 1, d6 1 1 1 1 1")
    assert (await recap(table))[:3] == [
        "Scum won in 1 turn.",
        "Scum dropped Van.",
        "Best blow: Scum's counter-attack on Van, for 6 boxes of stun in turn 1.",
    ]


async def test_a_throw_is_the_defenders(table):
    await table.do(*DUEL, "ann /grapple target:Bob | d20 2", "bob [Throw] | d20 5 5 8, d10 4")
    assert "Best blow: Bob's counter-attack on Ann, for 12 damage to the chest in turn 1." in await recap(table)


async def test_a_backfire_is_nobodys_blow(table):
    await table.do(*DUEL, "gm /gm damage target:Ann amount:11 location:head", "ann /leapkick target:Bob | d20 12")
    await table.do("bob [Avoid] | d20 1, d10 1")
    assert (await recap(table))[:3] == [
        "Bob won in 1 turn.",
        "Down: Ann (out cold, by their own attack).",
        "Wounds that go home",
    ]


async def test_the_shots_of_one_attack_are_one_blow(table):
    await table.do(*RATS, "ann /shoot target:Rat 1 with:Pistol (range 50, 1d6) shots:2 | d20 1 1, d10 4 9, d6 5 4")
    await table.do("gm /gm turn target:Bob", "bob /shoot target:Rat 2 with:Pistol (range 50, 1d6) | d20 1, d10 4, d6 6")
    assert "Best blow: Ann's shots on Rat 1 with the Pistol, for 9 damage in turn 1." in await recap(table)


async def test_a_strangler_kills_as_the_turn_ends(table):
    await table.do(*TWILIGHT, "ann /wield weapon:garrote", NO_DEFENSE, DUEL[-1], "ann /strangle target:Bob | d20 2")
    await table.do(*["ann /next"] * 3)
    assert await recap(table) == [
        "Ann won in 4 turns.",
        "Ann killed Bob.",
        "Wounds that go home",
        "Bob: dead, head 24/10",
    ]


async def test_one_who_passes_out_was_dropped_by_whoever_hurt_them_most(table):
    await table.do(*RATS, *shot("ann", "Bob"), "gm /gm turn target:Rat 1", "gm /strike target:Bob | d20 1, d6 4")
    await table.do("gm /gm turn | d20 19")
    assert "Ann dropped Bob." in await recap(table)


async def test_a_pin_counts_only_while_it_lasts(table):
    hold = "van /hold target:Scum pool:0 | d6 5 5 5 5 5"
    await table.do(*BRAWL, NO_DEFENSE, hold)
    assert "Van immobilized Scum." in await recap(table)
    await table.do(*BRAWL[2:], NO_DEFENSE, hold, "van /release")
    assert not any("immobilized" in line for line in await recap(table))


async def test_what_a_gm_deals_is_nobodys(table):
    await table.do(*RATS, "ann /strike target:Rat 1 | d20 2, d6 4")
    await table.do("gm /gm hit target:Rat 1 damage:45 location:chest")
    assert (await recap(table))[1:3] == [
        "Down: Rat 1 (dying).",
        "Best blow: Ann's strike on Rat 1, for 4 damage to the chest in turn 1.",
    ]


async def test_what_became_of_the_fallen(table):
    await table.do(*RATS, *shot("ann", "Rat 1"), *shot("ann", "Rat 2"), *shot("ann", "Rat 3"), *shot("bob", "Rat 3"))
    await table.do("gm /gm heal target:Rat 1, Rat 3", "gm /npc remove target:Rat 2")
    assert (await recap(table))[1:3] == [
        "Ann dropped Rat 1 (who came round), Rat 2 and Rat 3 (who came round).",
        "Bob killed Rat 3 (revived).",
    ]


async def test_one_who_left_and_came_back_is_one_fighter(table):
    await table.do(*RATS, *shot("ann", "Rat 1"), "ann /leave", "gm /gm turn", "ann /join", *shot("ann", "Rat 2"))
    lines = await recap(table)
    assert "Ann dropped Rat 1 (dying) and Rat 2 (dying)." in lines and not any("Left" in line for line in lines)


async def test_one_who_fled_and_was_brought_back_has_not_fled(table):
    await table.do(*RATS, "gm /gm damage target:Rat* amount:3 location:chest", down("Rat 2", "prone"))
    await table.do("gm /orders flee:slight as:Rat*", "ann /next", "bob /next", *["gm /auto"] * 3)
    await table.do(down("Rat 3", "out", remove=True), down("Rat 3", "out"))
    assert "Fled: Rat 1. Gave up: Rat 2. Out of the fight: Rat 3." in await recap(table)


async def test_it_has_the_last_name_and_no_erased_one(table):
    await table.do(*RATS, *shot("ann", "Rat 1"), *shot("bob", "Rat 2", 6), "gm /gm edit target:Rat 1")
    sheet = table.result.modal["components"][0]["component"]["value"].replace("Rat 1", "King").replace("\n", r"\n")
    await table.do(f"gm <sheet:{sheet}>", "bob /leave", "bob /privacy", "bob [Erase my]", "bob [Erase]")
    story = "\n".join(await recap(table))
    assert "Ann dropped King (dying)." in story and "Erased #2 dropped Rat 2 (dying)." in story
    assert not any(word in story for word in ("Bob", "Cannon", "Rat 1"))


@pytest.mark.parametrize(("button", "weapon"), [("Close encounter", ""), ("Reveal and close", " with the club")])
async def test_it_keeps_secrets(table, button, weapon):
    await table.do(*TWILIGHT, "gm /npc add sheet:elite secret:True weapon:club", NO_DEFENSE, DUEL[-1])
    await table.do("gm /gm turn target:Stranger", "gm /attack target:Ann location:chest | d20 1, d6 3")
    assert f"Best blow: Stranger's attack on Ann{weapon}, for 7 damage to the chest in turn 1." in await recap(
        table, button
    )


async def test_a_fight_that_never_started(table):
    await table.do(*SHADOWRUN, "gm /gm damage target:Van amount:2", "scum /leave")
    assert await recap(table) == ["The fight never started.", "Wounds that go home", "Van: stun 2/10 (light)"]


async def test_practice_sends_no_wounds_home(table):
    await table.do(*DUEL, "gm /encounter set setting:wounds value:practice", down("*") + " | d20 19 19")
    assert await recap(table) == [
        "Nobody won: after 1 turn, nobody was left standing.",
        "Down: Ann (out cold) and Bob (out cold).",
        "It was practice, so no character has changed.",
    ]


async def test_a_mob_with_the_worst_names_takes_ten_lines(table):
    table.unscripted_die = partial(random.Random(1).randint, 1)
    await table.do("gm /encounter open rules:shadowrun")
    for side, mark in (("Red", "*"), ("Blue", "😀")):
        await table.do(f"gm /npc add sheet:samurai name:{mark * 29} count:25 side:{side} auto:True flee:serious")
    await table.do("gm /encounter start", "gm /auto", any_dice=True)
    assert 5 < len(lines := await recap(table)) <= 10 and lines[1].startswith(("*", "😀"))


async def test_a_long_history_is_read_in_slices(table, monkeypatch):
    monkeypatch.setattr(aftermath, "_SLICE", 1)
    await table.do(*DUEL, "ann /strike target:Bob | d20 2", "bob [Take it] | d6 4", "bob /next")
    await table.do("ann /kick target:Bob aimed:chest | d20 2", "bob [Take it]")
    assert "Best blow: Ann's kick on Bob, for 6 damage to the chest in turn 2." in await recap(table)


async def test_the_seed_is_posted_even_if_the_history_cannot_be_read(table, monkeypatch):
    def fail(*_, **__):
        raise StoreError("the disk has failed")

    await table.do(*DUEL, down("Bob"))
    monkeypatch.setattr(history, "page", fail)
    assert await recap(table) == ["Ann won in 1 turn.", "Down: Bob (out cold)."]


BEST_BLOWS = {
    "1.0.0": "Best blow: Ganger 2's attack on Ganger 1 with the knife, for 6 boxes of physical in turn 2.",
    "1.1.0": "Best blow: Ganger 2's kick on Ganger 1, for 3 boxes of stun in turn 1.",
}


@pytest.mark.parametrize("release", BEST_BLOWS)
async def test_a_fight_of_an_earlier_release(release, tmp_path):
    stored = Path(__file__).parents[2] / "fixtures" / "releases" / release / "haymaker.db"
    table = FixtureTable(Path(shutil.copy(stored, tmp_path)), scripted_dice=False)
    async with table.running():
        take_seats(table)
        await table.do("restart")
        lines = await recap(table, channel="twilight")
        assert lines[0].startswith("It ended undecided after 1 turn. Still standing: Ann and Bob against Rat")
        closed = await table.bot.database.read(encounters.latest_in, table.channel("closed").id)
        card = closing(closed, *await aftermath.aftermath_of(table.bot.database, closed)).embed
        assert as_read(card.description).splitlines()[-1] == BEST_BLOWS[release]
