import asyncio
import io
import re

import pytest
from PIL import Image

from bot.forecast import forecaster
from tests.support.table import DUEL, TWILIGHT, as_read

PARTY = ("gm /encounter open rules:twilight name:The *barn*", "ann /join sheet:veteran name:Ann_")


@pytest.fixture(autouse=True)
def patience(table):
    table.env.settle_timeout = 30


async def test_a_forecast_is_private_changes_nothing_and_is_the_same_each_time(table):
    await table.do(*PARTY, "gm /npc add sheet:novice")
    before = await table.export()
    assert table.bot.forecaster.process is None
    said = await table.do("ann /forecast add:4 elite fights:6")
    assert not table.posts and await table.export() == before
    assert "Forecast: The *barn*\n" in f"{said}\n" and "Players: Ann_\nOpponents: Novice and Elite 1 to Elite 4" in said
    assert "6 fights each way" in said and "Stopped" not in said
    assert await table.do("gm /forecast add:4 elite fights:6") == said
    for way in ("Careless", "Careful"):
        assert re.match(
            r"Players: \d+% ±\d+ to win\nOpponents: \d+% ±\d+ to win\n(.*\n)?About \d+ turn", table.field(way)
        )
    assert re.search(r"Drops: Ann_\s\(\d+%\)", table.field("Careless"))


async def test_against_has_a_chart_and_names_the_even_fight(table):
    await table.do(*PARTY, "gm /forecast against:veteran fights:8")
    answer = table.channel().history(viewer=table.member("gm"))[-1]
    [picture] = answer.attachments
    assert answer.flags.ephemeral and Image.open(io.BytesIO(await picture.read())).size == (600, 340)
    assert re.search(r"Careful players: (\d+%, )+0%\. Careless players: \d+%", picture.description)
    assert re.match(r"An even fight\nCareful players: \d × Veteran.* \(\d+%\)\n", as_read(answer.embeds[0].description))


async def test_the_button_and_a_time_limit_that_says_how_many_were_played(table, monkeypatch):
    await table.do(*PARTY, "gm /npc add sheet:novice")
    assert "200 fights each way" in await table.do("gm [Forecast]") and not table.posts
    monkeypatch.setattr(forecaster, "MOST_SECONDS", 0.5)
    said = await table.do("gm /forecast fights:5000")
    assert re.search(r"Stopped at \S+ s, after [\d,]+ fights? each way", said)
    monkeypatch.setattr(forecaster, "MOST_SECONDS", 0)
    assert "even once" in await table.do("gm /forecast")


async def test_refusals_start_no_process(table):
    assert "/encounter open" in await table.do("gm /forecast against:novice") and table.result.ephemeral
    await table.do(*PARTY, "gm /character create twilight name:Boss str:9 agl:9 con:9 initiative:6")
    await table.refused("gm [Forecast]", "/forecast add:2 experienced")
    await table.refused("ann /forecast add:Boss", "no sheet called")
    await table.refused("ann /forecast against:Boss", "no sheet called")
    await table.refused("gm /forecast add:Boss fights:5001", "from 1 to 5,000")
    await table.do("gm /npc add sheet:Boss secret:True")
    await table.refused("ann /forecast", "only a GM")
    await table.refused("ann [Forecast]", "only a GM")
    assert table.bot.forecaster.process is None


async def test_a_gathering_fight_takes_up_wounds_from_elsewhere_as_its_start_would(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:novice", "gm@side /encounter open rules:twilight", "bob@side /join")
    await table.do("gm@side /gm condition target:Bob condition:dead", "gm@side /encounter close", "gm@side [Close enc]")
    assert "Players: Ann\n" in await table.do("gm /forecast fights:1")


async def test_a_crowd_fits_a_screen(table):
    await table.do(*PARTY[:1], *(f"gm /npc add sheet:novice name:{'*' * 29}{n}x" for n in range(12)))
    said = await table.do("gm /forecast fights:2")
    assert "All against all" in said and "The other 7" in table.field("By their orders") and len(said) < 1000


async def test_the_worker_ends_when_idle_and_a_dead_one_is_replaced(table):
    await table.do(*DUEL, "ann /forecast fights:1")
    first = table.bot.forecaster.process
    await table.do("ann /forecast fights:2")
    assert table.bot.forecaster.process is first
    first.kill()
    await asyncio.wait_for(first.wait(), 30)
    assert "All against all: Ann and Bob" in await table.do("ann /forecast fights:1")
    second = table.bot.forecaster.process
    await table.wait(forecaster.IDLE_SECONDS)
    assert second.returncode is not None and table.bot.forecaster.process is None
