"""One bad byte in the database."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.store import damage, maintenance
from rules.errors import Refusal
from rules.games import GAMES
from rules.record import audit
from tests.support.random_play import accepted_steps
from tests.support.table import DUEL, Table

MISSPELT = ("events", b'"fighter"', b'"fighxer"')
KICK = "ann /kick target:Bob | d20 2"


def spoil(table, name, column, old=b"{", new=b"\xff", where="1"):
    with closing(sqlite3.connect(table.database)) as db, db:
        for rowid, data in db.execute(f"SELECT rowid, CAST({column} AS BLOB) FROM {name} WHERE {where}").fetchall():
            assert old in data
            db.execute(f"UPDATE {name} SET {column} = ? WHERE rowid = ?", (data.replace(old, new, 1), rowid))


def check(table):
    return ", ".join(maintenance.check(table.database).damaged) or "is sound"


@pytest.mark.parametrize(
    "bad_byte", [("state",), ("ledger",), ("state", b'"id":1,', b'"id":9,')], ids=["state", "ledger", "senseless"]
)
async def test_a_gm_sets_a_damaged_encounter_aside(table, error_log, bad_byte):
    await table.do(*DUEL, "gm /gm damage target:Bob amount:1 location:head", KICK)
    spoil(table, "encounters", *bad_byte)
    assert f"the open encounter #1 of channel {table.channel().id}" in check(table)
    await table.do("restart")
    assert "damaged in my database. Nothing was changed" in await table.do("bob /board") and table.result.ephemeral
    assert "Only a GM" in await table.do("bob [Set it aside]")
    assert "Ann kicks Bob" in await table.do("bob /history show")
    await table.do("gm /board")
    assert "haymaker check" in error_log.take()
    assert "was damaged, and is set aside" in await table.do("gm [Set it aside]")
    assert not table.channel().pinned_messages() and not table.with_button("Block")
    assert "no longer open and damaged" in await table.do("bob [Set it aside]")
    export = await table.export("bob")
    assert export["state"] == "closed" and "set aside" in export["entries"][-1]["text"]
    await table.do("gm /encounter open rules:twilight", "bob /join")
    assert (await table.fighter("Bob"))["damage"] == {} and "is sound" in check(table)


@pytest.mark.parametrize("column", ["state", "ledger"])
async def test_the_dice_still_verify_after_a_damaged_entry_and_encounter(tmp_path, error_log, column):
    table = Table(tmp_path / "a.db", scripted_dice=False)
    async with table.running():
        await table.do(*DUEL, "gm /gm hit target:Bob damage:2d2")
        spoil(table, "entries", "events", where="n = 5")
        spoil(table, "encounters", column)
        await table.do("gm /encounter close", "gm [Set it aside]")
        if column == "ledger":  # with that unreadable, it is taken to have secrets
            await table.do("gm [Reveal]")
        assert error_log.take() and audit.verify(json.dumps(await table.export()).encode()).seeded == 3
        spoil(table, "entries", "rolls", b"[", where="n = 5")
        with pytest.raises(Refusal, match="Entry 5 is marked as damaged"):
            audit.verify(json.dumps(await table.export()).encode())


async def test_a_damaged_encounter_keeps_its_secrets_until_it_is_set_aside(table):
    await table.do(*DUEL, "gm /npc add sheet:elite name:Spy secret:true")
    spoil(table, "encounters", "ledger")
    assert "elite" in (await table.do("gm /history show")).lower()
    assert "elite" not in (await table.do("ann /history show")).lower()


@pytest.mark.parametrize(
    "bad_byte",
    [("events",), ("line", b"["), ("rolls", b"["), ("events", b'"fighter":1', b'"fighter":9'), MISSPELT],
    ids=str,
)
async def test_a_damaged_entry_is_shown_as_damaged(table, error_log, bad_byte):
    await table.do(*DUEL, KICK, "ann /roll dice:d6 | d6 4")
    spoil(table, "entries", *bad_byte, where="n = 5")
    assert check(table) == f"entry #5 of channel {table.channel().id}"
    page = await table.do("ann /history show")
    assert page.count("This entry is damaged") == 1 and "Bob" in page
    for kind in ("markdown", "csv", "json"):
        assert (await table.file(f"ann /history export format:{kind}")).count(b"This entry is damaged") == 1
    assert "d6" in await table.do("ann /history dice")
    assert "Undone: ann's" in await table.do("gm /undo")
    assert (await table.export())["waiting"] == []
    assert ("Entry #5" in error_log.take()) == (bad_byte is MISSPELT)


async def test_a_blow_that_cannot_be_told_does_not_keep_back_the_closing_card(table):
    await table.do(*DUEL, KICK, "bob [Take it] | d6 1")
    spoil(table, "entries", *MISSPELT, where="n = (SELECT max(n) FROM entries)")
    assert "Proof of the dice" in await table.do("gm /encounter close", "gm [Close encounter]")


async def test_the_working_of_a_run_that_cannot_be_told_says_so(table, error_log):
    await table.do("gm /encounter open rules:twilight", "ann /join", "ann /orders defense:none")
    await table.do("gm /npc add sheet:elite auto:True", "gm /encounter start | d20 19")
    spoil(table, "entries", *MISSPELT, where="n = 5")
    assert "This entry is damaged" in await table.do("ann [Show the working]") and "Entry #5" in error_log.take()


async def test_a_restart_gets_past_an_unshown_entry_that_cannot_be_told(table, error_log):
    await table.do(*DUEL, "ann /kick target:Bob | d20 15")
    spoil(table, "entries", *MISSPELT, where="n = 5")
    spoil(table, "messages", "posted", b'"shown":5', b'"shown":4')
    await table.restart()
    assert "Entry #5" in error_log.take()
    assert "Turn 2 · Ann is up" in await table.do("bob /next")


async def test_a_damaged_secret_roll_stays_secret(table):
    await table.do("ann /roll dice:d6 secret:true | d6 4")
    spoil(table, "entries", "line", b"[")
    assert (await table.export("bob"))["entries"][0]["rolls"] == []


async def test_check_reads_the_other_rows_too_and_none_of_them_stops_the_fight(table):
    await table.do(*DUEL)
    spoil(table, "undo", "state")
    spoil(table, "messages", "posted")
    spoil(table, "characters", "sheet", where="name = 'Bob'")
    assert all(each in check(table) for each in ("an undo step", "the message ids", "the character 'Bob'"))
    await table.do("restart", "gm /undo")
    assert "can go no further back" in table.said
    await table.do(KICK)
    assert table.with_button("Block")


async def test_a_bad_byte_in_a_name_spoils_one_letter(table):
    await table.do(*DUEL)
    with closing(sqlite3.connect(table.database)) as db, db:
        db.execute("UPDATE fighters SET name = CAST(x'42ff62' AS TEXT) WHERE name = 'Bob'")
    assert "B\ufffdb" in await table.do("ann /history show")


async def test_nothing_that_a_release_stored_is_taken_for_damage(tmp_path, pytestconfig):
    for release in (pytestconfig.rootpath / "tests/fixtures/releases").iterdir():
        table = Table(shutil.copy(release / "haymaker.db", tmp_path / release.name))
        async with table.running():
            assert check(table) == "is sound"


@pytest.mark.property
@pytest.mark.parametrize("game", GAMES)
def test_no_state_that_play_can_reach_is_taken_for_damage(game):
    assert all(damage.makes_sense(state) for _, _, state, _, _ in accepted_steps(game, 1, 600))


async def test_dice_can_be_rolled_beside_a_damaged_encounter(table):
    await table.do(*DUEL)
    spoil(table, "encounters", "state")
    await table.do("ann /roll dice:d6 | d6 4")
    assert not table.result.ephemeral and "**4**" in table.result.response.embeds[0].description
    assert "Erase for good" in await table.do("gm /privacy", "gm [Erase my data]")


async def test_erasure_clears_what_it_cannot_read(table):
    await table.do(*DUEL, "ann /act what:whistles")
    spoil(table, "entries", "events", where="n = 5")
    spoil(table, "encounters", "state")
    assert "Your data is erased." in await table.do("ann /privacy", "ann [Erase my data]", "ann [Erase for good]")
    stored = b"".join(each.read_bytes() for each in table.database.parent.iterdir())
    assert b"whistles" not in stored and b"Ann" not in stored and (await table.export())["state"] == "closed"


async def test_a_damaged_character_hides_no_other_and_can_be_made_again(table, error_log):
    create = "ann /character create twilight name:{} str:8 agl:7 con:6 initiative:5"
    await table.do(create.format("Ann"), create.format("Zed"))
    spoil(table, "characters", "sheet", where="name = 'Ann'")
    assert "Zed" in await table.do("ann /character list") and "is damaged" in error_log.take()
    await table.do(create.format("Ann"), "ann [Replace]")
    assert "is sound" in check(table)
    error_log.take()
