import sqlite3
from contextlib import closing

from tests.support.table import DUEL, TWILIGHT

DAY = 86_400
ERASE = ("zelda /privacy", "zelda [Erase my data]", "zelda [Erase for good]")


def on_disk(table):
    return b"".join(
        path.read_bytes() for path in table.database.parent.glob("test.db*") if path.suffix != ".lock"
    ).lower()


def rows(table, name):
    with closing(sqlite3.connect(table.database)) as db:
        return db.execute(f"SELECT count(*) FROM {name}").fetchone()[0]


async def test_erasing_leaves_nothing_of_the_user_in_the_file_and_keeps_the_dice(table):
    await table.do(
        "zelda /character create twilight name:Qwerty str:8 agl:7 con:6 initiative:9 "
        "weapon:Xyzzy (short, 0, 1d6) armor:Plugh (1: head)",
        "zelda@side /encounter open rules:twilight name:Frobozz",
        "zelda@side /encounter set setting:turns value:free save:True",
        "zelda@side /npc add sheet:Qwerty name:Grue",
        "zelda@side /encounter close",
        "zelda@side [Close encounter]",
        *TWILIGHT[1:3],
        "bob /join",
        "zelda /join",
        "bob /wield weapon:knife",
        "gm /encounter gm user:zelda",
        "gm /encounter start",
        "zelda /roll dice:d6 # zorkmid | d6 5",
        "zelda /act what:says zorkmid",
        "gm /gm hit target:Qwerty damage:1 location:head",
        "gm /attack target:Bob as:Qwerty | d20 2",
    )
    user = table.member("zelda").id
    traces = [
        b"zelda",
        b"qwerty",
        b"xyzzy",
        b"plugh",
        b"frobozz",
        b"grue",
        b"zorkmid",
        str(user).encode(),
        user.to_bytes(8).lower(),
    ]
    assert all(trace in on_disk(table) for trace in traces)
    assert "1 character, and 7 history entries in 2 channels" in await table.do(ERASE[0])
    await table.do(ERASE[1], "zelda [Cancel]")
    assert rows(table, "characters") == 2
    await table.do(*ERASE)
    assert [trace for trace in traces if trace in on_disk(table)] == []
    assert "Qwerty" not in table.board()
    await table.refused("gm /undo", "nothing left")
    await table.do("bob [Take it] | d10 4, d6 3")
    export = await table.export()
    assert [roll["value"] for entry in export["entries"] for roll in entry["rolls"]] == [5, 2, 4, 3]
    assert "an erased user" in await table.do("bob /history show")


async def test_a_manager_erases_a_channel_and_leaves_a_line(table):
    table.add_manager("mod")
    await table.do(*DUEL, "ann@side /roll dice:d6 | d6 1")
    assert "Erase this channel" not in await table.do("gm /privacy")
    erase = ("mod /privacy", "mod [Erase this channel]")
    await table.do(*erase)
    await table.refused("mod [Erase for good]", "/encounter close")
    await table.do("mod /encounter close", "mod [Close encounter]", *erase, "mod [Erase for good]")
    [entry] = (await table.export())["entries"]
    assert (entry["user_name"], entry["text"]) == ("mod", "The history of this channel up to here was erased.")
    assert [rows(table, name) for name in ("encounters", "fighters", "mentions", "entries", "characters")] == [
        0,
        0,
        0,
        2,
        2,
    ]


async def test_a_deleted_channel_goes_after_30_days(table):
    await table.do(*DUEL, "ann@side /roll dice:d6 | d6 1")
    with table.env.time_context():
        await table.bot.get_channel(table.channel().id).delete()
    await table.wait(29 * DAY)
    assert rows(table, "encounters") == 1
    await table.wait(2 * DAY)
    assert [rows(table, name) for name in ("encounters", "undo", "entries", "participants", "characters")] == [
        0,
        0,
        1,
        1,
        2,
    ]


async def test_a_channel_deleted_while_the_bot_was_down_is_noticed(table):
    await table.do(*DUEL)
    await table.bot.close()
    del table.env.backend.channels[table.channel().id]
    table.env.backend.guilds[table.guild.id].channel_ids.remove(table.channel().id)
    await table.do("restart")
    await table.wait(31 * DAY)
    assert rows(table, "entries") == 0


async def test_a_server_that_removed_the_bot_goes_after_30_days_but_not_one_in_an_outage(table):
    await table.do(*DUEL)
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id), "unavailable": True})
    await table.wait(40 * DAY)
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})
    await table.wait(29 * DAY)
    assert rows(table, "characters") == 2
    await table.wait(2 * DAY)
    assert [rows(table, name) for name in ("encounters", "entries", "characters", "channels", "gone_guilds")] == [0] * 5
