"""What the cards leave out, and where they put the rest."""

import re

import pytest

from bot.store.records import Encounter, Entry, Tracking
from cogs.views.fight import card
from cogs.views.fight.board import board
from cogs.views.fight.opening import opening
from cogs.views.fight.turn_card import turn_card
from cogs.views.fight.waiting_card import waiting_card
from cogs.views.post import numbers_on
from cogs.views.reports.history import blocks_that_fit
from cogs.views.reports.status import status
from cogs.views.words.state import conditions_in_words
from rules.games import GAMES, fight_of
from rules.queries.secrecy import PUBLIC
from rules.record.texts import rewritten
from rules.record.transcript import transcribe
from tests.support.random_play import accepted_steps
from tests.support.table import DUEL, SHADOWRUN, TWILIGHT


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        (["off-balance", "prone"], ["off-balance", "prone"]),
        (["prone", "unconscious"], ["out cold"]),
        (["dying", "prone", "unconscious"], ["dying"]),
        (["out", "prone"], ["out of the fight"]),
    ],
)
def test_a_condition_that_another_implies_is_left_out(conditions, words):
    assert conditions_in_words(conditions) == words


async def test_the_hash_ends_the_opening_card_however_many_sides_there_are(table):
    await table.do("gm /encounter open rules:twilight")
    await table.do(*(f"gm /npc add sheet:novice side:Side {n}" for n in range(26)))
    opening = table.public()[0]
    assert opening.embeds[0].fields[-1].value == f"`{(await table.export())['dice']['hash']}`"


GANG = (*SHADOWRUN, "gm /npc add sheet:ganger name:orc count:3")
ORCS = "orc 1, orc 2 and orc 3"


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("/npc remove target:orc*", f"{ORCS} leave the encounter."),
        ("/gm condition target:orc* condition:unconscious", f"{ORCS} are out cold."),
        ("/gm condition target:orc* condition:prone", f"{ORCS} fall prone."),
        ("/gm side target:orc* side:the mob", f"{ORCS} are now on the side the mob."),
        ("/gm note target:orc* text:drunk", f"The GM notes “drunk” on {ORCS}."),
        ("/gm modifier target:orc* amount:2 reason:fog", f"Lasting fog +2 on {ORCS}."),
        ("/gm place target:orc* at:5", f"{ORCS} are placed at 5 m."),
        ("/gm damage target:orc* amount:3", f"The GM deals damage to {ORCS}. {ORCS} take 3 Stun (3/10)."),
        ("/orders as:orc* defense:none", f"{ORCS} have new standing orders (defense none"),
    ],
)
async def test_a_groups_command_names_its_members_together(table, line, told):
    said = await table.do(*GANG, f"gm {line}")
    assert all(each.rstrip(".") in said for each in told.split(". "))
    assert (await table.export())["entries"][-1]["text"].startswith(told)


async def test_members_keep_their_own_figures_and_their_own_dice(table):
    await table.do(*GANG, "gm /gm damage target:orc 1 amount:8", "gm /gm damage target:orc 1, orc 2 amount:2")
    assert table.field("Damage") == "orc 1 (10/10) and orc 2 (2/10) take 2 Stun"
    await table.do("gm /gm heal target:orc*")
    assert table.public()[-1].content.startswith("The GM heals orc 1 (stun 10) and orc 2 (stun 2). ")
    await table.do("gm /gm hit target:orc 2, orc 3 damage:9M | d6 1 1 1 2, d6 1 1 2 2")
    assert "orc 2 and orc 3 are hit" in table.said and table.field("Damage").count("takes 3 Physical") == 2


async def test_the_board_says_nothing_of_what_is_nil(table):
    await table.do(SHADOWRUN[0] + " threat:2", *SHADOWRUN[1:], "gm /encounter start | d6 4 2")
    assert (
        "\n▶ Van · acts at 9\nScum · acts at 5 · pool 5\n" in table.board() and "pool" not in table.public()[-1].content
    )
    await table.do("gm /gm damage target:Scum amount:10")
    assert "\nScum · out cold · Stun 10/10\n" in table.board()
    assert "out cold · side" in await table.do("gm /status target:Scum")
    assert "**Scum**: out cold, Stun 10/10\n" in (await table.file("gm /history export")).decode()


async def test_what_wait_is_for_is_told_on_one_turn_card(table):
    assert "Wait keeps a block" in await table.do(*DUEL)
    assert "Wait keeps" not in await table.do("restart", "ann [Wait]") + await table.do("bob [Pass]", "ann [Pass]")
    assert table.with_button("Wait")


async def test_a_counter_attack_names_its_weapon_on_a_card_and_in_a_short_line(table):
    await table.do(*GANG, "van /wield weapon:McClaw (reach 1, 6M)", "van /orders defense:counter pool:0")
    await table.do("gm /orders as:orc* pool:0", "scum /leave", "gm /encounter start | d6 1 6 5 4")
    table.unscripted_die = lambda sides: 1
    assert "Van counter-attacks with the McClaw." in await table.do("gm /kick target:Van", any_dice=True)
    await table.do("gm /orders as:orc 2 action:kick", "gm /gm turn target:orc 2", any_dice=True)
    assert (
        "orc 2 kicks Van: fails (0 successes, all ones; Van counter-attacks with the McClaw, 0 successes" in table.said
    )


async def test_a_secret_npcs_counter_attack_names_no_weapon(table):
    await table.do(*SHADOWRUN, "gm /npc add sheet:guard weapon:katana secret:True", "gm /encounter start | d6 6 1 1")
    said = await table.do("van /kick target:Stranger", any_dice=True)
    assert "counter-attacks with a weapon" in said and "katana" not in said + str(await table.export("van"))


@pytest.mark.parametrize(
    ("count", "line"),
    [
        (4, "• Thug 1 kicks Ann: lands (2 ≤ 9). Ann takes 1 on the abdomen."),
        (5, "• Thug 1 kicks Ann: 1 on the abdomen."),
        (9, "• Ann: hit by 5 of 5 attacks (Thug 1, Thug 3, Thug 5 and 2 more), takes 5"),
    ],
)
async def test_a_larger_mob_gets_fewer_words_and_its_undo_names_it(table, count, line):
    await table.do(*TWILIGHT, f"gm /npc add sheet:novice name:Thug count:{count} auto:True", DUEL[-1], "ann /next")
    table.unscripted_die = lambda sides: 2
    await table.do("bob /next", any_dice=True)
    assert line in table.field("Played by the bot").splitlines() and table.with_button("Show the working")
    await table.do("gm /undo")
    assert table.result.response.content == (
        "Undone: bob's \\/next (#7), and the turn that the bot played for "
        f"Thug 1, Thug 2, Thug 3 and {count - 3} more. `#8`"
    )


@pytest.mark.parametrize("answer", ["scum [Counter]", "scum /defend defense:counter"])
async def test_a_karma_card_takes_the_attacks_place_and_its_number_leads_to_its_dice(table, answer):
    await table.do(SHADOWRUN[0] + " karma:3", *SHADOWRUN[1:], "gm /orders pool:0 as:*", "gm /encounter start | d6 4 2")
    await table.do("van /strike target:Scum", f"{answer} | d6 4 1 2 2 3, d6 4 5 1")
    [card] = [each for each in table.public() if "Van strikes" in each.content + str([e.title for e in each.embeds])]
    assert table.pinged == ["van"] and [card] == table.with_button("Karma")
    assert "[4] 3 2 2 1" in await table.do(f"van /history show entry:{numbers_on(card)[-1]}")
    await table.do("gm /undo")
    assert len(table.with_button("Counter")) == 1 and not table.with_button("Karma")


def typed_oddly(value):
    """Each text of a user's begins small, and has a capital in it."""
    return rewritten(value, lambda each: f"qX {each.text}")


@pytest.mark.property
@pytest.mark.parametrize("game", GAMES)
def test_a_users_text_keeps_its_letter_case(game):
    names, seen = {}, 0
    for before, command, state, happened, rolls in accepted_steps(game, 2, 1000):
        line = transcribe(fight_of(before), command, happened)
        state, happened = typed_oddly(state), typed_oddly(tuple(happened))
        names |= {fighter.id: fighter.name for fighter in state.fighters}
        entry = Entry(1, 1, 0, None, line, tuple(rolls), happened, names)
        stored = Encounter(1, 1, 1, "qX fight", b"seed", Tracking(gms=(1,)), state)
        view = PUBLIC.overview(stored.fight)
        posts = [card.entry_card(entry), card.summary(entry), card.run_card(entry), card.undone_card(entry, entry)]
        posts += [board(stored), opening(stored), turn_card(stored)]
        posts += [status(view, each, None) for each in view.fighters.values()]
        posts += [waiting_card(stored, exchange) for exchange in state.exchanges]
        shown = [(p.text, p.embed, [each.label for each in p.controls]) for p in posts if p]
        found = re.findall("qx", str([shown, blocks_that_fit([entry])]), re.IGNORECASE)
        assert set(found) == {"qX"}, command
        seen += len(found)
    assert seen > 1000
