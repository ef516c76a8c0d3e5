import asyncio
import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec import structs

from bot.encounters import reading
from bot.encounters.transaction import Transaction
from bot.store import database, encounters, history, schema
from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.records import Origin
from rules import commands as c
from rules.errors import Refusal
from rules.games import GAMES
from rules.record import audit
from tests.support.random_play import GM, SEEDS, random_command
from tests.support.table import Table
from tests.tools.release_fixture import take_seats

RELEASES = sorted((Path(__file__).parents[1] / "fixtures" / "releases").glob("*"))


@pytest.fixture
def memory():
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        schema.migrate(db, 0)
        yield db


def run(db, user, step):
    return database._transact(db, "BEGIN", lambda db: step(Transaction(db, Origin(1, 1, 0, user, "somebody"), None)))


def without_ids(state):
    """An undo never hands out an id twice, so those alone may differ."""
    return structs.replace(state, last_id=0, exchanges=tuple(structs.replace(each, id=0) for each in state.exchanges))


@pytest.mark.property
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_any_command_followed_by_undo_restores_the_fight(memory, game, seed, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", random.Random(seed).randbytes)
    rng, table = random.Random(seed), run(memory, GM.user, lambda t: t.open(game, None)).encounter
    stack, undone, settled = [], 0, set()
    for _ in range(500):
        command, changes = random_command(rng, table.state), memory.total_changes
        try:
            after = run(memory, command.by.user, lambda t, command=command: t.play(command)).encounter
        except Refusal:
            assert encounters.open_in(memory, 1) == table and memory.total_changes <= changes + 1
            continue
        stack += [table.state] * (after.state != table.state)
        while True:
            settled |= {each.id for each in table.state.exchanges} - {each.id for each in after.state.exchanges}
            assert not settled & {each.id for each in after.state.exchanges}
            assert after.tracking.dice >= table.tracking.dice and after.state.last_id >= table.state.last_id
            assert encounters.open_in(memory, 1) == (table := after)
            if not stack or rng.random() > 0.3:
                break
            after = run(memory, GM.user, Transaction.undo).encounter
            assert without_ids(after.state) == without_ids(stack.pop())
            undone += 1
    numbers = [
        roll.n for entry in history.page(memory, history.Filter(1), None, 9999, forward=True) for roll in entry.rolls
    ]
    assert undone > 30 and numbers == list(range(1, table.tracking.dice + 1))


def test_undo_goes_100_deep_and_keeps_no_more(memory):
    run(memory, 1, lambda t: t.open("twilight", None))
    run(memory, 1, lambda t: t.play(c.AddNpc("novice")))
    for at in range(1, 131):
        run(memory, 1, lambda t, at=at: t.play(c.Place("Novice", at)))
    assert memory.execute("SELECT count(*) FROM undo").fetchone() == (100,)
    assert [run(memory, 1, Transaction.undo).encounter.state.fighters[0].at for _ in range(100)] == list(
        range(129, 29, -1)
    )
    with pytest.raises(Refusal, match="nothing left"):
        run(memory, 1, Transaction.undo)


@pytest.mark.parametrize(
    "read",
    [
        lambda db: Transaction(db, Origin(1, 1, 0, 1, "somebody"), None).play(c.Place("Novice 2", -1)),
        lambda db: reading.page(db, history.Filter(1, user=2), 1, None, 9),
        lambda db: reading.page(db, history.Filter(1, fighter="novice 2"), 1, None, 9),
        lambda db: reading.page(db, history.Filter(1, encounter=history.OUTSIDE_ENCOUNTERS), 1, None, 9),
        lambda db: reading.page(db, history.Filter(1, only_rulings=True), 1, None, 9),
    ],
    ids=["a command", "by user", "by fighter", "by encounter", "rulings"],
)
def test_work_does_not_grow_with_the_history(memory, read):
    def steps():
        count = []
        memory.set_progress_handler(lambda: count.append(1), 1)
        memory.execute("BEGIN")
        read(memory)
        memory.rollback()
        memory.set_progress_handler(None, 1)
        return len(count)

    run(memory, 2, lambda t: t.roll("d6", False))
    run(memory, 1, lambda t: t.open("twilight", None))
    run(memory, 1, lambda t: t.play(c.AddNpc("novice", count=2)))
    short = steps()
    for at in range(1, 1000):
        run(memory, 1, lambda t, at=at: t.play(c.Move(at, actor="Novice 1")))
    assert steps() < short * 1.5


async def opened(path):
    db = Database(path)
    await db.open()
    return db


async def test_the_file_is_set_up_for_durability_and_the_reader_cannot_write(tmp_path):
    db = await opened(tmp_path / "a b#?%.db")
    try:
        pragmas = ("journal_mode", "synchronous", "secure_delete")
        assert [await db.write(lambda db, p=p: db.execute(f"PRAGMA {p}").fetchone()[0]) for p in pragmas] == [
            "wal",
            2,
            1,
        ]
        with pytest.raises(StoreError, match="read-only"):
            await db.read(lambda db: db.execute("DELETE FROM meta"))
    finally:
        await db.close()


async def test_a_full_disk_and_a_locked_file_roll_back(tmp_path, monkeypatch):
    def write_two(db):
        db.execute("INSERT INTO meta VALUES ('small', '')")
        db.execute("INSERT INTO meta VALUES ('large', zeroblob(99999))")

    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    db = await opened(tmp_path / "a.db")
    try:
        with closing(sqlite3.connect(db.path, isolation_level=None)) as blocker:
            blocker.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError, match="locked"):
                await db.write(write_two)
        await db.write(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
        with pytest.raises(StoreError, match="disk is full"):
            await db.write(write_two)
        assert await db.read(lambda db: db.execute("SELECT * FROM meta").fetchall()) == []
    finally:
        await db.close()


async def test_writes_that_share_a_commit_fail_alone_and_finish_in_order(tmp_path):
    def put(db, key):
        db.execute("INSERT INTO meta VALUES (?, '')", (key,))
        if key == "b":
            raise Refusal("no")
        return key

    db, statements = await opened(tmp_path / "a.db"), []
    try:
        await db.write(lambda db: db.set_trace_callback(statements.append))
        statements.clear()
        results = await asyncio.gather(*(db.write(put, key) for key in "abac"), return_exceptions=True)
        assert [each if isinstance(each, str) else type(each) for each in results] == [
            "a",
            Refusal,
            sqlite3.IntegrityError,
            "c",
        ]
        assert await db.read(lambda db: db.execute("SELECT key FROM meta").fetchall()) == [("a",), ("c",)]
        assert statements.count("COMMIT") == 1
    finally:
        await db.close()


def sql(script):
    def change(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)

    return change


@pytest.mark.parametrize(
    ("spoil", "saying"),
    [
        (sql("PRAGMA user_version = 999"), "newer release"),
        (sql("PRAGMA application_id = 7"), "another program"),
        (lambda path: path.write_text("Dear diary, " * 99), "not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes((data := path.read_bytes())[:8192] + b"\xff" * 4096 + data[12288:]), "damaged"),
    ],
)
async def test_a_bad_file_is_refused_and_left_as_it_was(tmp_path, spoil, saying):
    await (await opened(path := tmp_path / "a.db")).close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=saying):
        await opened(path)
    assert path.read_bytes() == before


def test_migrations_apply_all_or_nothing(memory, monkeypatch):
    def add_a_row(db):
        db.execute("INSERT INTO two VALUES (2)")

    first = schema.migrations()
    monkeypatch.setattr(schema, "migrations", lambda: [*first, "CREATE TABLE two (x);", add_a_row, "NOT SQL;"])
    with pytest.raises(sqlite3.Error):
        schema.migrate(memory, len(first))
    memory.rollback()
    monkeypatch.setattr(
        schema, "migrations", lambda: [*first, "CREATE TABLE two (x DEFAULT ';'); -- the; end", add_a_row]
    )
    schema.migrate(memory, schema.version_of(memory))
    assert schema.version_of(memory) == len(first) + 2 and memory.execute("SELECT * FROM two").fetchall() == [(2,)]


def contains(new, old):
    """A later release may add keys, and word an entry's text anew."""
    if isinstance(old, dict):
        return all(key in new and (key == "text" or contains(new[key], value)) for key, value in old.items())
    return len(new) == len(old) and all(map(contains, new, old)) if isinstance(old, list) else new == old


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_a_released_database_opens_whole_and_plays_on(release, tmp_path):
    table = Table(Path(shutil.copy(release / "haymaker.db", tmp_path)), scripted_dice=False)
    async with table.running():
        take_seats(table)
        await table.restart()
        for path in release.glob("*.json"):
            old = json.loads(path.read_text(encoding="utf-8"))
            new = await table.file(f"gm@{path.stem} /history export format:json")
            assert contains(json.loads(new), old), path.name
        assert audit.verify((release / "closed.json").read_text(encoding="utf-8")).seeded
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


async def test_an_encounter_left_open_in_format_1_closes_as_it_did_and_gets_a_digest(tmp_path):
    table = Table(Path(shutil.copy(RELEASES[0] / "haymaker.db", tmp_path)), scripted_dice=False)
    sql("UPDATE characters SET damage = CAST('{\"head\": 2}' AS BLOB) WHERE name = 'Ann'")(table.database)
    async with table.running():
        take_seats(table)
        await table.do("restart", "gm@twilight /gm damage target:Ann amount:4 location:chest")
        assert "/gm hit" in await table.do("gm@twilight /history show only:rulings") and "/move" not in table.said
        await table.do("gm@twilight /encounter close", "gm@twilight [Close encounter]")
        verified = audit.verify((await table.file("ann@twilight /history export format:json")).decode())
        assert verified.seeded and verified.states_digest and verified.digest in table.said
        assert "Wounds: chest 4\n" in await table.do("ann /character show") + "\n"
        assert (await table.export(channel="closed"))["dice"]["digest"] is None
