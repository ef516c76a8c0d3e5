import asyncio
import json
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from bot.store import files, meta, schema
from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.records import Encounter, Reminder, Tracking
from rules.errors import Refusal
from rules.model import State


async def opened(path):
    db = Database(path)
    await db.open()
    return db


async def test_the_file_is_set_up_for_durability_and_the_reader_cannot_write(tmp_path):
    db = await opened(tmp_path / "a b#?%.db")
    try:
        pragmas = ("journal_mode", "synchronous", "secure_delete", "fullfsync")
        assert [await db.write(lambda db, p=p: db.execute(f"PRAGMA {p}").fetchone()[0]) for p in pragmas] == [
            "wal",
            2,
            1,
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

    monkeypatch.setattr(files, "BUSY_SECONDS", 0)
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
        results = await asyncio.gather(*(db.write(put, key) for key in "zabac"), return_exceptions=True)
        assert [each if isinstance(each, str) else type(each) for each in results] == [
            "z",
            "a",
            Refusal,
            sqlite3.IntegrityError,
            "c",
        ]
        assert await db.read(lambda db: db.execute("SELECT key FROM meta").fetchall()) == [("a",), ("c",), ("z",)]
        assert statements.count("COMMIT") == 2  # the first went alone, and the rest came while it was written
        with pytest.raises(Refusal):
            await db.write(put, "b")
        assert await db.read(lambda db: db.execute("SELECT 1 FROM meta WHERE key = 'b'").fetchall()) == []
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
    with pytest.raises(StoreError, match="syntax error"):
        schema.migrate(memory, len(first))
    memory.rollback()
    monkeypatch.setattr(
        schema, "migrations", lambda: [*first, "CREATE TABLE two (x DEFAULT ';'); -- the; end", add_a_row]
    )
    schema.migrate(memory, schema.version_of(memory))
    assert schema.version_of(memory) == len(first) + 2 and memory.execute("SELECT * FROM two").fetchall() == [(2,)]


@pytest.mark.parametrize("suffix", ["", "-wal"])
async def test_nothing_is_confirmed_while_a_file_is_gone(tmp_path, suffix):
    db, file, elsewhere = await opened(tmp_path / "a.db"), tmp_path / f"a.db{suffix}", tmp_path / "elsewhere"
    try:
        file.rename(elsewhere)
        for _ in ("gone", "replaced"):
            with pytest.raises(StoreError, match="deleted, moved or replaced"):
                await db.write(meta.put, "lost", "")
            file.write_bytes(elsewhere.read_bytes())
        elsewhere.replace(file)
        await db.write(meta.put, "kept", "")
        assert await db.read(lambda db: db.execute("SELECT key FROM meta").fetchall()) == [("kept",)]
    finally:
        await db.close()


async def test_an_old_sqlite_is_refused_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35 or later, and this Python has 3\.34\.1"):
        await opened(tmp_path / "a.db")
    assert not list(tmp_path.iterdir())


async def test_the_sqlite_of_ubuntu_22_04_serves_unless_it_lacks_json(tmp_path, monkeypatch):
    class WithoutJson(sqlite3.Connection):
        def execute(self, sql):
            return super().execute(sql.replace("json_each", "left_out"))

    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 37, 2))
    await (await opened(tmp_path / "a.db")).close()
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=WithoutJson))
    with pytest.raises(StoreError, match="JSON functions"):
        await opened(tmp_path / "a.db")


def test_a_row_that_a_migration_cannot_read_is_no_traceback(memory, monkeypatch):
    first = schema.migrations()
    for step in ("SELECT json('{');", lambda _: json.loads("{")):
        monkeypatch.setattr(schema, "migrations", lambda step=step: [*first, step])
        with pytest.raises(StoreError, match="damaged row"):
            schema.migrate(memory, len(first))
        memory.rollback()


def test_an_encounter_never_prints_its_seed():
    encounter = Encounter(1, 2, 3, "Ambush", b"hidden", Tracking(), State(game="twilight"))
    assert "hidden" not in f"{encounter} {Reminder(encounter, [])!r}"
