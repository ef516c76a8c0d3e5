"""The bot dies after a commit, at each of the requests that show it, and before it has stored any message's id."""

from collections import Counter

import pytest
from simcord.backend.errors import BackendError
from simcord.http import router

from bot.demo.script import read_step
from bot.store import encounters
from tests.support.table import DUEL, SHADOWRUN, TWILIGHT, as_read, labels, strings

MOB = (*TWILIGHT, "gm /npc add sheet:novice name:Thug count:2 auto:True", "gm /encounter start")
LUCKY = (SHADOWRUN[0] + " karma:3", *SHADOWRUN[1:], "gm /orders pool:0 as:*")
STRUCK = (*LUCKY, "gm /encounter start | d6 4 2", "van /strike target:Scum")
COUNTER = "| d6 4 1 2 2 3, d6 4 5 1"
SLOW_ANN = "ann /character create twilight name:Ann str:8 agl:1 con:6 initiative:1 unarmed:5"
FREE = "gm /encounter set setting:turns value:free"
# The lines before, the line that the kill interrupts, and what the channel then has to say exactly once.
SCENES = {
    "a run after a tapped pass": ((*MOB, "ann /next"), "bob [Pass] | d20 10 10", "Thug 2 kicks"),
    "a run after a typed pass": ((*MOB, "ann /next"), "bob /next | d20 10 10", "Thug 2 kicks"),
    "a run after orders": (DUEL, "ann /orders action:kick | d20 14", "Ann kicks Bob"),
    "a run after a defense": (
        (*MOB, "ann /wait", "bob /wait | d20 9"),
        "ann [Take it] | d6 2, d20 10",
        "Thug 2 kicks",
    ),
    "a run after a defense with free turns": (
        (SLOW_ANN, *TWILIGHT[2:4], MOB[-2], FREE, "gm /encounter start | d20 9"),
        "ann [Take it] | d6 2, d20 10",
        "Thug 2 kicks",
    ),
    "a turn card that becomes its result": (
        (*TWILIGHT[:4], "gm /npc add sheet:novice", DUEL[-1], "ann /next"),
        "gm [Auto] | d20 10",
        "Novice kicks Ann",
    ),
    "a typed attack that waits": (DUEL, "ann /kick target:Bob | d20 2", "Waiting for Bob"),
    "a correction under a waiting card": (
        (*DUEL, "ann /kick target:Bob | d20 2"),
        "gm /gm note target:Bob text:x",
        "The GM notes",
    ),
    "a question after a tapped defense": (STRUCK, f"scum [Counter] {COUNTER}", "keep the roll."),
    "a question after a typed defense": (STRUCK, f"scum /defend defense:counter {COUNTER}", "keep the roll."),
    "a second question on the same card": (
        (*STRUCK, f"scum [Counter] {COUNTER}"),
        "van [Karma] | d6 1 1 2 3",
        "keep the roll.",
    ),
    "a dodge after a question about Karma": (
        (*LUCKY, "gm /encounter start | d6 4 2", "van /shoot target:Scum with:heavy pistol | d6 1 2 2 2 2 2"),
        "van [Karma] | d6 6 1 1 1 1 1 6",
        "Waiting for Scum",
    ),
    "an undo": ((*DUEL, "ann /next"), "gm /undo", "Undone by"),
    "a closing": ((*DUEL, "gm /encounter close"), "gm [Close encounter]", "Encounter 1 is over"),
}


def texts(table):
    return [
        as_read("\n".join([each.content, *strings([embed.to_dict() for embed in each.embeds])]))
        for each in table.public()
    ]


async def killed_after(table, monkeypatch, line, requests, *more):
    """Returns whether there was more to send."""
    last = len(table.env.http_requests) + requests

    def cut_off(*_):
        if len(table.env.http_requests) > last:
            raise BackendError(500, 0, "The bot is dead")

    with monkeypatch.context() as dead:
        dead.setattr(router, "_check_faults", cut_off)
        dead.setattr(encounters, "save_posted", lambda *_: None)
        for each in (line, *more):
            await table.play(read_step(each))
        await table.bot.close()
    was_cut = len(table.env.http_requests) > last
    await table.do("restart")
    return was_cut


@pytest.mark.parametrize("scene", SCENES)
async def test_all_is_shown_once(table, monkeypatch, scene):
    before, line, once = SCENES[scene]
    for requests in range(10):
        table.channels.clear()
        await table.do(*(each for each in before if "/character" not in each or not requests), any_dice=True)
        was_cut = await killed_after(table, monkeypatch, line, requests)
        shown = texts(table)
        assert sum(once in each for each in shown) == 1, (requests, shown)
        live = Counter(label for each in table.public() for label in labels(each))
        is_open = (await table.export())["state"] != "closed"
        assert live["Pass"] + live["Take it"] + live["Keep the roll"] == is_open, (requests, shown)
        assert not is_open or {"Pass", "Take it", "Keep the roll"} & set(labels(table.public()[-1])), (requests, shown)
        if not was_cut:
            break


@pytest.mark.parametrize("requests", [0, 1])
@pytest.mark.parametrize("scene", ["a run after a tapped pass", "a second question on the same card"])
async def test_where_the_bot_may_not_read_the_channel(table, monkeypatch, scene, requests):
    before, line, once = SCENES[scene]
    await table.do(*before)
    table.env.inject_error("GET", "/channels/*", status=403, code=50013, times=None)
    await killed_after(table, monkeypatch, line, requests)
    assert sum(once in each for each in texts(table)) == 1


async def test_a_restart_repeats_nothing_and_asks_for_nothing(table):
    await table.do(*MOB, "ann /next", "bob /roll dice:d6 | d6 3")
    shown, requests = texts(table), len(table.env.http_requests)
    await table.do("restart")
    assert texts(table) == shown
    assert not [each for each in table.env.http_requests[requests:] if each.path.endswith("/messages")]


async def test_an_exchange_that_never_had_a_card_gets_one_with_its_result(table, monkeypatch):
    await table.do(*DUEL)
    await killed_after(table, monkeypatch, "ann /kick target:Bob | d20 2", 0, "bob /defend defense:none | d6 4")
    assert sum("Bob takes 6" in each for each in texts(table)) == 1
