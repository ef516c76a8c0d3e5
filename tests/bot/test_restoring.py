"""Making a backup, and putting one in place: by `haymaker restore`, or by hand."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli import main
from bot.store import meta
from bot.store.database import Database
from bot.store.errors import StoreError
from tests.support.table import DUEL, Table

RELEASES = sorted((Path(__file__).parents[1] / "fixtures" / "releases").glob("*"))
DATABASE, BACKUP = Path("haymaker.db"), Path("backup.db")
ROLL = ("gm /gm hit target:Bob damage:20d6", "gm /undo")
CLOSE = ("gm /encounter close", "gm [Close encounter]")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISCORD_TOKEN", "x")
    monkeypatch.delenv("HAYMAKER_DATABASE", raising=False)
    return tmp_path


@pytest.fixture
def haymaker(capsys):
    def run(*arguments, fails=False):
        capsys.readouterr()
        if not fails:
            main(list(map(str, arguments)))
            return capsys.readouterr().out
        with pytest.raises(SystemExit, match=r"^1$"):
            main(list(map(str, arguments)))
        [line] = capsys.readouterr().err.splitlines()
        return line

    return run


def by_command():
    main(["restore", str(BACKUP)])


def by_hand():
    shutil.copyfile(BACKUP, DATABASE)


def notes(path=DATABASE):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return sorted(key for (key,) in db.execute("SELECT key FROM meta WHERE key LIKE 'note%'"))


async def running(note=None):
    await (database := Database(DATABASE)).open()
    if note:
        await database.write(meta.put, note, "x" * 50_000)
    return database


async def killed_after_a_backup():
    """The files as a kill leaves them: the last note is only in the log."""
    database = await running("note 1")
    main(["backup", str(BACKUP)])
    await database.write(meta.put, "note 2", "x" * 50_000)
    left = {each: each.read_bytes() for each in Path().glob("haymaker.db*")}
    await database.close()
    for each, data in left.items():
        each.write_bytes(data)


@pytest.mark.parametrize("put_in_place", [by_command, by_hand])
async def test_a_left_over_log_neither_undoes_nor_damages_a_restore(put_in_place):
    await killed_after_a_backup()
    log = Path("haymaker.db-wal").read_bytes()
    put_in_place()
    await (await running()).close()
    assert notes() == ["note 1"]
    assert [each.read_bytes() for each in Path().glob("haymaker.db.replaced-*-wal")] == [log]


async def test_check_and_backup_pass_over_a_left_over_log_too(haymaker):
    await killed_after_a_backup()
    by_hand()
    assert "is sound" in haymaker("check") and haymaker("backup", "second.db")
    assert notes("second.db") == ["note 1"] and DATABASE.read_bytes() == BACKUP.read_bytes()


async def test_restore_keeps_what_it_replaces_so_that_it_can_be_taken_back(haymaker):
    await killed_after_a_backup()
    before = BACKUP.read_bytes()
    [first] = re.findall(r"haymaker\.db\.replaced-[\d-]+\d", haymaker("restore", BACKUP))
    assert notes() == ["note 1"] and BACKUP.read_bytes() == before and DATABASE.stat().st_mode & 0o077 == 0
    assert first not in haymaker("restore", first).partition("is now")[2].split()
    assert notes() == ["note 1", "note 2"] == notes(first)


@pytest.mark.parametrize("was_there", [None, b"", b"no database, but some words" * 99])
async def test_restore_needs_no_sound_database_to_replace(haymaker, was_there):
    await (await running("note 1")).close()
    DATABASE.rename(BACKUP)
    if was_there is not None:
        DATABASE.write_bytes(was_there)
    assert ("is now" in haymaker("restore", BACKUP)) == (was_there is not None)
    assert notes() == ["note 1"]


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can give files away")
async def test_restore_as_root_leaves_the_files_to_the_bots_user(haymaker, folder):
    await (await running()).close()
    DATABASE.rename(BACKUP)
    Path("haymaker.db.lock").unlink()
    os.chown(folder, 4321, 4321)
    haymaker("restore", BACKUP)
    assert {each.name: each.stat().st_uid for each in folder.glob("haymaker.db*")} == dict.fromkeys(
        ("haymaker.db", "haymaker.db.lock"), 4321
    )


async def test_a_refused_restore_changes_nothing(haymaker):
    database = await running("note 1")
    haymaker("backup", BACKUP)
    assert "Stop it first" in haymaker("restore", BACKUP, fails=True)
    await database.close()
    data = BACKUP.read_bytes()
    for name, content in {"empty": b"", "cut": data[:9000], "words": b"Dear diary, " * 99, "newer": data}.items():
        Path(name).write_bytes(content)
    with closing(sqlite3.connect("newer")) as db:
        db.execute("PRAGMA user_version = 999")
    before = {each: each.read_bytes() for each in Path().iterdir()}
    for name, saying in {
        "empty": "it is empty",
        "cut": "it is damaged",
        "words": "not a database",
        "newer": "newer release",
        "nothing": "does not exist",
        ".": "is a folder",
        "haymaker.db": "the database itself",
    }.items():
        said = haymaker("restore", name, fails=True)
        assert said.startswith(f"haymaker: {name} cannot be restored") and saying in said
    assert {each: each.read_bytes() for each in Path().iterdir()} == before


@pytest.mark.parametrize("kind", ["a backup", "a plain copy", "a plain copy of this run"])
async def test_a_copy_over_a_running_database_is_noticed_and_left_whole(kind):
    await (await running("note 1")).close()
    if kind == "a plain copy":
        shutil.copyfile(DATABASE, BACKUP)
    database = await running()
    try:
        if kind == "a backup":
            main(["backup", str(BACKUP)])
        elif kind == "a plain copy of this run":
            shutil.copyfile(DATABASE, BACKUP)
            await database.write(meta.put, "note 3", "x" * 5_000_000)  # which SQLite moves from the log to the file
        await database.write(meta.put, "note 2", "x" * 50_000)
        by_hand()
        for use in (database.remove_traces, lambda: database.write(meta.put, "note 4", "")):
            with pytest.raises(StoreError, match="while the bot ran"):
                await use()
        with pytest.raises(StoreError, match="while the bot ran"):
            await database.read(meta.get, "note 1")
    finally:
        await database.close()
    assert DATABASE.read_bytes() == BACKUP.read_bytes()
    await (await running()).close()
    assert notes() == ["note 1"]


async def test_what_another_program_does_through_sqlite_is_no_replacement():
    database = await running("note 1")
    try:
        with closing(sqlite3.connect(DATABASE, isolation_level=None)) as other:
            for statement in ("DELETE FROM meta", "VACUUM", "INSERT INTO meta VALUES ('note 2', zeroblob(99999))"):
                other.executescript(f"{statement}; PRAGMA wal_checkpoint(TRUNCATE)")
                DATABASE.touch()
                await database.write(meta.put, "note 3", statement)
    finally:
        await database.close()
    assert notes() == ["note 2", "note 3"]


async def restart_from_backup(table, put_in_place):
    """Returns the hashes that the bot then posts."""
    await table.bot.close()
    put_in_place()
    start = len(table.env.http_requests)
    await table.restart()
    await table.env.settle()
    table.note_requests(start)
    return re.findall("[0-9a-f]{64}", json.dumps(table.posts))


async def next_dice(table):
    await table.do(*ROLL)
    return tuple(roll["value"] for roll in (await table.export())["entries"][-2]["rolls"][:20])


@pytest.mark.parametrize("put_in_place", [by_command, by_hand])
async def test_a_restored_fight_goes_on_with_a_new_seed_each_time_and_still_verifies(haymaker, folder, put_in_place):
    table = Table(folder / DATABASE, scripted_dice=False)
    async with table.running():
        await table.do(*DUEL, *ROLL)
        opening = (await table.export())["dice"]["hash"]
        haymaker("backup", BACKUP)
        drawn, posted = {await next_dice(table)}, set()
        for _ in range(2):
            await table.do(*CLOSE)
            [second] = await restart_from_backup(table, put_in_place)
            posted.add(second)
            drawn.add(await next_dice(table))
        assert len(drawn) == 3 and len(posted - {opening}) == 2
        assert await restart_from_backup(table, lambda: None) == []

        BACKUP.unlink()
        haymaker("backup", BACKUP)
        [third] = await restart_from_backup(table, put_in_place)
        await table.do(*ROLL)
        assert [each["seed"] for each in (await table.export())["dice"]["later_seeds"]] == [None, None]
        await table.do(*CLOSE)
        export, story = await table.export("ann"), (await table.file("ann /history export")).decode()
    assert export["dice"]["hash"] == opening and all(each["seed"] in story for each in export["dice"]["later_seeds"])
    Path("fight.json").write_text(json.dumps(export))
    said = haymaker("verify", "fight.json", "--digest", export["dice"]["digest"])
    assert re.findall("[0-9a-f]{64}", said) == [opening, second, third]
    [lines] = re.findall(r"```python\n(.*?)```", (RELEASES[0].parents[3] / "docs/dice.md").read_text("utf-8"), re.S)
    exec(lines, {})  # noqa: S102
    for change in ({"seed": "00" * 32}, {"first_die": 1}, {"first_die": 10**6}, {"seed": None}):
        *others, last = export["dice"]["later_seeds"]
        dice = export["dice"] | {"later_seeds": [*others, last | change]}
        Path("fight.json").write_text(json.dumps(export | {"dice": dice}))
        assert "Not verified" in haymaker("verify", "fight.json", fails=True)


async def test_a_new_hash_that_could_not_be_posted_is_posted_later(haymaker, folder):
    table = Table(folder / DATABASE, scripted_dice=False)
    async with table.running():
        await table.do(*DUEL, "gm /npc add sheet:elite secret:True")
        haymaker("backup", BACKUP)
        table.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=2)
        await restart_from_backup(table, by_hand)
        await table.do("restart", "ann /board")
        [later] = (await table.export("ann"))["dice"]["later_seeds"]
        assert sum(later["hash"] in each.content for each in table.public()) == 1
        assert later["first_die"] is None  # it would tell how many dice were secret


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_a_backup_that_an_earlier_release_made_gets_new_seeds_from_restore(haymaker, folder, release):
    shutil.copyfile(release / "haymaker.db", BACKUP)
    haymaker("restore", BACKUP)
    async with Table(folder / DATABASE).running():
        pass
    with closing(sqlite3.connect(DATABASE)) as db:
        rows = db.execute("SELECT is_open, ledger FROM encounters").fetchall()
    assert {(is_open, b"later_seeds" in ledger) for is_open, ledger in rows} == {(0, False), (1, True)}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
@pytest.mark.parametrize(
    ("name", "column", "named"),
    [
        ("entries", "events", "entry #"),
        ("entries", "rolls", "entry #"),
        ("entries", "line", "entry #"),
        ("encounters", "state", "encounter #"),
        ("encounters", "ledger", "encounter #"),
        ("undo", "state", "an undo step"),
        ("characters", "sheet", "the character"),
    ],
)
async def test_check_backup_and_restore_agree_on_damage_in_any_release(haymaker, release, name, column, named):
    shutil.copyfile(release / "haymaker.db", DATABASE)
    assert "is sound" in haymaker("check") and "checked the copy" in haymaker("backup", "sound.db")
    with closing(sqlite3.connect(DATABASE)) as db, db:
        db.execute(f"UPDATE {name} SET {column} = CAST(x'ff' || substr({column}, 2) AS BLOB)")
    before = DATABASE.read_bytes()
    [damage] = re.findall(r"damaged in (.*?)\. ", haymaker("check", fails=True))
    assert named in damage and damage in haymaker("backup", BACKUP, fails=True)
    assert damage in haymaker("restore", BACKUP, fails=True) and DATABASE.read_bytes() == before
    assert damage in haymaker("restore", BACKUP, "--despite-damage")
    await (await running()).close()
    assert damage in haymaker("check", fails=True)
