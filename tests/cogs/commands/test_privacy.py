import random
import re
import sqlite3
from contextlib import closing

import discord
import pytest

from bot.store import encounters
from bot.store.errors import StoreError
from rules.events import Event
from rules.games import GAMES
from rules.names import Keyword
from rules.record.erasure import erased_event, erased_line
from rules.record.transcript import CommandLine
from tests.support.random_play import SEEDS
from tests.support.table import DUEL, SHADOWRUN, TWILIGHT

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
    story = (await table.file("bob /history export")).decode()
    assert "an erased user" in await table.do("bob /history show")
    assert "Rolling 1d6. " in story and "'s armor absorbs" in story and "((erased))" not in story
    assert export["fighters"][1]["sheet"]["weapon"] == "custom weapon (short, +0, 1d6)"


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


async def test_data_in_use_never_falls_to_the_sweep(table):
    assert {tuple(each.to_dict(table.bot.tree)["integration_types"]) for each in table.bot.tree.get_commands()} == {
        (0,)
    }
    await table.do(*DUEL)
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})
    for _ in range(2):
        await table.wait(20 * DAY)
        assert "STR 8" in await table.do("ann /character show")
    await table.wait(29 * DAY)
    assert (rows(table, "characters"), rows(table, "encounters")) == (2, 1)
    await table.wait(3 * DAY)
    assert (rows(table, "characters"), rows(table, "encounters")) == (0, 0)


def erasing(name):
    return tuple(line.replace("zelda", name) for line in ERASE)


@pytest.mark.parametrize(
    ("before", "name", "owed"), [((), "ann", "an action"), (("ann /kick target:Bob | d20 2",), "bob", "a defense")]
)
async def test_what_an_erased_player_owed_goes_to_the_gm(table, before, name, owed):
    assert owed in await table.do(*DUEL, *before, *erasing(name)) and table.pinged == ["gm"]


async def test_the_only_gm_is_warned_and_the_table_is_told_how_to_go_on(table):
    table.add_manager("mod")
    await table.do(*TWILIGHT, "gm /npc add sheet:elite", "gm /encounter start", "ann /next")
    assert "only GM" not in await table.do(*erasing("ann")[:2])
    assert "You are the only GM of Encounter 1 in <#" in await table.do(*erasing("gm")[:2])
    assert "has no GM" in await table.do("gm [Erase for good]")
    assert "(an action)" in await table.do("mod /encounter gm user:bob") and table.pinged == ["bob"]


async def test_erasure_changes_no_figure(table):
    gear = " armor:Coat (4/3); Bike helmet (0/2) style:Sumo (throw +2) weapon:Chain (reach 2, 6M)"
    await table.do(SHADOWRUN[0] + gear, *SHADOWRUN[2:4])
    assert "Impact 5" in await table.do("gm /status target:Van")
    said = await table.do(*erasing("van"), "gm /status target:Erased")
    assert "Impact 5" in said and "custom style (throw +2)" in said and "custom helmet (0/2)" in said


async def test_an_erasure_that_fails_changes_nothing(table, monkeypatch, error_log):
    def full_disk(*_):
        raise StoreError("the disk is full")

    await table.do(*DUEL, *erasing("ann")[:2])
    monkeypatch.setattr(encounters, "save", full_disk)
    await table.refused("ann [Erase for good]", "Nothing was changed")
    assert rows(table, "characters") == 2 and "disk is full" in error_log.take()


async def test_traces_that_another_programs_read_holds_are_cleared_later(table):
    await table.do(TWILIGHT[0].replace("ann /", "zelda /").replace("Ann", "Qwerty"))
    with closing(sqlite3.connect(table.database, isolation_level=None)) as backup:
        # A copy in a free page, as a program without secure_delete leaves one.
        backup.executescript("PRAGMA secure_delete = OFF; CREATE TABLE old AS SELECT * FROM characters; DROP TABLE old")
        backup.execute("BEGIN").execute("SELECT * FROM characters").fetchall()
        assert "Traces of it are still in the host's file" in await table.do(*ERASE)
        await table.wait(100)
        await table.do("bob /roll dice:d6 | d6 1", "restart")
        assert rows(table, "characters") == 0
    await table.wait(100)
    assert b"qwerty" not in on_disk(table)


MARKER = "Zq7mark"
# For each text option that takes a marker in no plainer way: text with one in it, by game where that matters.
WITH_A_MARKER = {
    "weapon": {"twilight": "{} (short, 0, 1d6)", "shadowrun": "{} (reach 0, 6M)"},
    "armor": {"twilight": "{} (1: torso, head, arms, legs)", "shadowrun": "{} helmet (1/1)"},
    "style": "{} (throw +1)",
    "damage": {"twilight": "1d6", "shadowrun": "9M"},
    "dice": "d6 # {}",
    "setting": "remind · {}",
    "value": "9d · {}",
    "what": "Unarmed · {}",
    "sheet": {"twilight": "elite · {}", "shadowrun": "guard · {}"},
    "target": "bob · {}",
    "toward": "bob · {}",
}


def marked_line(rng, command, game):
    """Every text option holds the marker, and every other option that is needed has a likely value."""
    options = {}
    for option in command.parameters:
        name = option.display_name
        if option.type is discord.AppCommandOptionType.string and not option.choices:
            text = WITH_A_MARKER.get(name, "{} " + str(rng.randrange(99)))
            options[name] = (text[game] if isinstance(text, dict) else text).format(MARKER)
        elif option.required:
            options[name] = rng.choice(option.choices).value if option.choices else rng.randint(1, 5)
    if "as" in options:
        options["as"] = f"{rng.choice(['bob', 'cat'])} · {MARKER}"
        options |= dict.fromkeys(
            {"target", "toward"} & set(options), f"{'cat' if 'bob' in options['as'] else 'bob'} · {MARKER}"
        )
    return f"zelda /{command.qualified_name} " + " ".join(f"{name}:{value}" for name, value in options.items())


@pytest.mark.property
@pytest.mark.parametrize("seed", list(SEEDS)[:2])
@pytest.mark.parametrize("game", GAMES)
async def test_a_marker_typed_into_every_text_option_is_gone_after_erasure(table, game, seed):
    rng = random.Random(seed)
    table.unscripted_die = lambda sides: rng.randint(1, sides)
    commands = [each for each in table.bot.tree.walk_commands() if hasattr(each, "parameters")]
    typed = [each for each in commands if MARKER in marked_line(rng, each, game) and each.name != "remove"]
    await table.do(f"zelda /encounter open rules:{game} name:{MARKER}", "bob /join", "cat /join", "dan /join")
    await table.do("zelda /encounter gm user:gm", "gm /encounter start", "zelda /gm edit target:dan", any_dice=True)
    sheet = table.result.modal["components"][0]["component"]["value"].replace("dan", f"{MARKER} dan")
    armor = WITH_A_MARKER["armor"][game].format(MARKER)
    await table.do("zelda <sheet:" + re.sub("Armor:.*", f"Armor: {armor}", sheet).replace("\n", r"\n") + ">")
    for command in rng.sample(typed, len(typed)):
        line = marked_line(rng, command, game)
        turn = re.search(r"as:(\w+)", line)
        await table.do(*[f"gm /gm turn target:{turn and turn[1]}"] * bool(turn), line, any_dice=True)
        for waiting in table.with_button("Take it"):
            await table.member("gm").click(waiting, label="Take it")
    # Others repeat what the marker's owner left on their fighters.
    await table.do(
        "gm /gm turn target:bob", f"bob /attack target:{MARKER} dan", "gm /gm turn target:cat", any_dice=True
    )
    await table.do(f"gm /gm hit target:<@dan> damage:{WITH_A_MARKER['damage'][game]}", any_dice=True)
    assert len({each["command"].split(":")[0] for each in (await table.export())["entries"]}) > 12
    assert on_disk(table).count(MARKER.lower().encode()) > 20
    await table.do(*ERASE)
    with closing(sqlite3.connect(table.database)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        cells = [(name, cell) for name in names for row in db.execute(f"SELECT * FROM {name}") for cell in row]
    assert [each for each in cells if MARKER.lower() in str(each).lower()] == []
    assert MARKER.lower().encode() not in on_disk(table)
    assert await table.file("bob /history export")


def test_erasure_blanks_what_is_not_declared_safe():
    class Taunted(Event, frozen=True):
        loudness: int
        tone: Keyword
        insults: tuple[str, ...] = ()
        jibe: str = ""

    assert erased_event(Taunted(3, "rude", ("oaf",), "oaf")) == Taunted(3, "rude")
    assert erased_line(CommandLine("taunt", (("pool", "2"), ("jibe", "oaf")))).text({}) == "/taunt pool:2 jibe:(erased)"


async def test_erasure_reaches_groups_sides_and_notes_and_keeps_who_is_with_whom(table):
    await table.do(
        "gm /encounter open rules:twilight", f"zelda /join name:{MARKER} side:{MARKER}s", "bob /join", "cat /join"
    )
    await table.do("gm /encounter gm user:zelda", f"zelda /gm note target:* text:{MARKER}")
    await table.do(
        f"zelda /gm side target:bob side:{MARKER}s", f"gm /gm condition target:cat, {MARKER} condition:prone"
    )
    await table.do(*ERASE)
    fighters = (await table.export())["fighters"]
    assert [(each["side"], each["note"]) for each in fighters] == [
        ("Side #1", None),
        ("Side #1", None),
        ("Players", None),
    ]
    assert MARKER.lower().encode() not in on_disk(table)


async def sides_and_notes(table):
    return [(each["side"], each["note"]) for each in (await table.export())["fighters"]]


async def test_erasure_leaves_a_side_that_somebody_else_named_first_and_anothers_equal_note(table):
    await table.do(TWILIGHT[2], "bob /join side:Reds", "zelda /join side:reds", "cat /join")
    await table.do("gm /encounter gm user:zelda", "zelda /gm side target:cat side:Blues", "gm /undo")
    await table.do("gm /gm side target:cat side:Blues", "gm /gm note target:bob text:armed")
    await table.do("zelda /gm note target:cat text:armed", *ERASE)
    assert await sides_and_notes(table) == [("Reds", "armed"), ("Reds", None), ("Blues", None)]


async def test_two_erasures_do_not_make_one_side_of_two(table):
    await table.do(TWILIGHT[2], "zelda /join side:Reds", "bob /join side:Reds", "cat /join side:Blues", *ERASE)
    await table.do("gm /gm side target:bob side:Blues", "gm /gm side target:cat side:Players", *erasing("cat"))
    assert len(set(await sides_and_notes(table))) == 3


async def test_a_mention_goes_from_what_others_typed_also_where_the_user_never_played(table):
    user = table.member("zelda").id
    await table.do(*TWILIGHT, "zelda /join", f"gm /gm note target:Bob text:owes <@{user}> a beer")
    await table.do("gm /encounter start", f"ann /act what:waves to <@!{user}>, who is {user}")
    await table.do(f"gm@side /encounter open rules:twilight name:For <@{user}>", "bob@side /join")
    await table.do(f"gm@side /npc add sheet:novice name:<@{user}> side:<@{user}> weapon:<@{user}> (short, 0, 1d6)")
    await table.do(f"bob@far /roll dice:d6 # <@{user}> | d6 3", *ERASE)
    assert str(user).encode() not in on_disk(table)
    assert (await table.fighter("Bob"))["note"] == "owes (erased) a beer"
    assert "waves to (erased), who is (erased)" in await table.do("bob /history show")
    side = await table.export(channel="side")
    assert [each["name"] for each in side["fighters"]] == ["Bob", "Erased #2"] and side["name"] == "Encounter 1"


async def test_the_question_says_what_stays_and_that_undo_goes(table):
    said = await table.do(*ERASE[:2])
    assert "What others typed stays" in said and "/undo" in said


async def test_what_a_gm_said_for_anothers_fighter_goes_from_the_answer_that_repeats_it(table):
    await table.do(*DUEL, "gm /encounter gm user:zelda", f"zelda /kick target:Bob as:Ann say:{MARKER} | d20 2")
    await table.do("bob /defend defense:none say:ouch", *ERASE, any_dice=True)
    assert MARKER.lower().encode() not in on_disk(table) and "ouch" in await table.do("bob /history show")
