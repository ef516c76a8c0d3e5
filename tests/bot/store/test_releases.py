import importlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.store import schema
from rules.record import audit, codec
from tests.tools.release_fixture import FixtureTable, take_seats

RELEASES = sorted((Path(__file__).parents[2] / "fixtures" / "releases").glob("*"))


def contains(new, old):
    """A later release may add keys, and word an entry's text anew."""
    if isinstance(old, dict):
        return all(key in new and (key == "text" or contains(new[key], value)) for key, value in old.items())
    return len(new) == len(old) and all(map(contains, new, old)) if isinstance(old, list) else new == old


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_a_released_database_opens_whole_and_plays_on(release, tmp_path):
    table = FixtureTable(Path(shutil.copy(release / "haymaker.db", tmp_path)), scripted_dice=False)
    async with table.running():
        take_seats(table)
        await table.restart()
        for path in release.glob("*.json"):
            old = json.loads(path.read_text(encoding="utf-8"))
            new = await table.file(f"gm@{path.stem} /history export format:json")
            assert contains(json.loads(new), old), path.name
        assert audit.verify((release / "closed.json").read_bytes()).seeded
        assert "Sumo" in await table.do("van /character show sheet:Van") and "knockdown: on" in await table.do(
            "gm@new /encounter open rules:twilight"
        )
        for channel, defender in (("twilight", "bob"), ("shadowrun", "van")):
            assert (
                table.with_button("Take it", channel)[0].components[0].children[-1].custom_id
                in (release / "buttons.txt").read_text().split()
            )
            await table.do(f"{defender}@{channel} [Take it]", *[f"gm@{channel} /undo"] * 4)
            assert [entry["undone"] for entry in (await table.export(channel=channel))["entries"]].count(True) == 4


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)
async def test_a_released_question_about_karma_can_be_answered(release, tmp_path):
    table = FixtureTable(Path(shutil.copy(release / "haymaker.db", tmp_path)), scripted_dice=False)
    async with table.running():
        take_seats(table)
        assert "Lucky spends 1 Karma" in await table.do("restart", "van@karma [Karma]")


@pytest.mark.parametrize("release", RELEASES[2:], ids=lambda path: path.name)
async def test_a_released_squad_party_and_unfinished_rest_are_kept(release, tmp_path):
    table = FixtureTable(Path(shutil.copy(release / "haymaker.db", tmp_path)), scripted_dice=False)
    async with table.running():
        take_seats(table)
        await table.do("restart", "gm@new /encounter open rules:shadowrun", "gm@new /npc add sheet:Hit team")
        samurai, troll = (await table.export(channel="new"))["fighters"]
        assert "Betty" in samurai["sheet"]["ranged"] and troll["side"] == "Crew"
        assert "left arm 6/" in await table.do("gm@rested /party show")
        await table.do("gm@rested /party rest time:12h")  # which completes the scratch's day
        assert "left arm" not in await table.do("gm@rested /party show")


async def test_an_encounter_left_open_in_format_1_loses_no_wound_and_gets_a_digest(tmp_path):
    table = FixtureTable(Path(shutil.copy(RELEASES[0] / "haymaker.db", tmp_path)), scripted_dice=False)
    with closing(sqlite3.connect(table.database)) as db, db:
        db.execute("UPDATE characters SET damage = ? WHERE name = 'Ann'", (b'{"head": 2}',))
    async with table.running():
        take_seats(table)
        await table.do("restart", "gm@twilight /gm damage target:Ann amount:4 location:chest")
        assert "/gm hit" in await table.do("gm@twilight /history show only:rulings") and "/move" not in table.said
        await table.do("gm@twilight /encounter close", "gm@twilight [Reveal and close]")
        verified = audit.verify(await table.file("ann@twilight /history export format:json"))
        assert verified.seeded and verified.states_digest and verified.digest in table.said
        assert "Wounds: head 2, chest 4\n" in await table.do("ann /character show") + "\n"
        assert (await table.export(channel="closed"))["dice"]["digest"] is None


async def test_format_1_fights_keep_typed_friends_and_get_sides(tmp_path):
    table = FixtureTable(Path(shutil.copy(RELEASES[0] / "haymaker.db", tmp_path)), scripted_dice=False)
    async with table.running():
        take_seats(table)
        await table.do("restart", *["gm@shadowrun /undo"] * 3)
        assert (await table.export(channel="shadowrun"))["settings"]["friends"] == "typed"
        assert [each["side"] for each in (await table.export(channel="twilight"))["fighters"]] == [
            "Players",
            "Players",
            "Opponents",
        ]


def test_stored_stock_gear_gets_its_new_figures_and_ones_own_keeps_its_own():
    baton = {"name": "stun baton", "reach": 1, "damage": {"power": 6, "level": 2, "stun": True}}
    armor = [
        {"name": "full heavy armor", "impact": 6},
        {"name": "helmet", "impact": 1},
        {"name": "armor jacket", "impact": 3, "ballistic": 0},
    ]
    sheet = dict.fromkeys(("body", "quickness", "strength", "intelligence", "willpower"), 4)
    fighters = [
        {"id": 1, "name": "Cop", "sheet": sheet | {"weapon": baton, "armor": armor}},
        {"id": 2, "name": "Rat", "sheet": sheet | {"weapon": baton | {"reach": 2}}},
    ]
    exchange = {"id": 3, "action": 4, "attacker": 1, "target": 2, "move": "attack", "weapon": baton}
    stored = json.dumps({"game": "shadowrun", "fighters": fighters, "exchanges": [exchange]}).encode()
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("CREATE TABLE encounters (id, game, state); CREATE TABLE undo (encounter, entry, state)")
        db.execute("CREATE TABLE characters (id)")
        db.execute("INSERT INTO encounters (id, game, state) VALUES (1, 'shadowrun', ?)", (stored,))
        db.execute("INSERT INTO undo (encounter, state) VALUES (1, ?)", (stored,))
        schema.migrations()[3](db)
        schema.migrations()[9](db)  # which adds shock
        rows = db.execute("SELECT state FROM encounters UNION ALL SELECT state FROM undo").fetchall()
    for state in (codec.decode_state("shadowrun", data) for (data,) in rows):
        cop, rat = (fighter.sheet.values() for fighter in state.fighters)
        assert (cop["weapon"], cop["armor"]) == ("stun baton", "full heavy armor; helmet; armor jacket (0/3)")
        assert rat["weapon"] == "stun baton (reach 2, 6S stun)" and state.exchanges[0].weapon.half_impact
    assert len(rows) == 2


@pytest.mark.parametrize("release", RELEASES[:2], ids=lambda path: path.name)
async def test_fights_left_open_keep_pinning_holds(release, tmp_path):
    table = FixtureTable(Path(shutil.copy(release / "haymaker.db", tmp_path)), scripted_dice=False)
    async with table.running():
        take_seats(table)
        await table.do("restart", *["gm@twilight /undo"] * 3, "gm@new /encounter open rules:twilight")
        settings = [(await table.export(channel=each))["settings"] for each in ("twilight", "new")]
        assert [each.get("holds", "loose") for each in settings] == ["pin", "loose"]


async def test_a_stored_diving_blow_at_a_secret_npc_loses_its_public_die(table):
    await table.do("gm /encounter open rules:twilight", "ann /join", "gm /npc add sheet:novice secret:True")
    await table.do("gm /orders defense:none", "gm /encounter start", "ann /dive target:Stranger | d6 6, d10 4")
    with closing(sqlite3.connect(table.database)) as db:
        db.execute("UPDATE entries SET rolls = CAST(replace(CAST(rolls AS TEXT), ',\"secret\":true', '') AS BLOB)")
        db.commit()
        assert (await table.export("ann"))["entries"][-1]["rolls"][0]["value"] == 6
        importlib.import_module("bot.store.migrations.005_holds_and_dives").migrate(db)
        db.commit()
    assert not (await table.export("ann"))["entries"][-1]["rolls"]
