import asyncio
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from unittest.mock import AsyncMock, Mock

import pytest

from bot import config
from bot.cli import main
from bot.demo import clock
from bot.demo.script import read_step
from bot.export_file import LARGEST_EXPORT
from bot.store.database import Database
from bot.store.errors import StoreError
from rules.record.fairness import commitment
from tests.support.process import ROOT
from tests.support.table import DUEL, labels


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.delenv("HAYMAKER_DATABASE", raising=False)
    monkeypatch.setenv("COLUMNS", "100")
    return tmp_path


def failure(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    said = capsys.readouterr().err
    assert stop.value.code and said.count("\n") == 1
    return said


def test_without_a_token_run_says_how_to_get_one(capsys, folder):
    assert "discord.com/developers/applications" in failure(capsys, "run")
    assert not list(folder.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_dotenv_as_people_save_it(folder, monkeypatch, encoding):
    (folder / ".env").write_bytes('DISCORD_TOKEN = "Bot a.b.c "\r\nHAYMAKER_DATABASE=fights.db\r\n'.encode(encoding))
    assert (config.load().token, config.load().database.name) == ("a.b.c", "fights.db")
    monkeypatch.setenv("DISCORD_TOKEN", "other")
    assert config.load().token == "other" and "other" not in repr(config.load())


@pytest.mark.parametrize("quote", ["", '"', "'"])
@pytest.mark.parametrize("path", [r"C:\new\bots\fights.db", r"\\nas\tables\a.db"])
def test_a_windows_path_in_dotenv_keeps_its_backslashes(folder, quote, path):
    (folder / ".env").write_text(f"HAYMAKER_DATABASE={quote}{path}{quote}\nDISCORD_TOKEN=a")
    assert (str(config.load().database), config.load().token) == (path, "a")


def test_a_setting_that_cannot_be_read_is_not_passed_over(capsys, folder):
    (folder / ".env").write_text('HAYMAKER_DATABASE="fights.db\nDISCORD_TOKEN=a')
    assert "HAYMAKER_DATABASE in .env" in failure(capsys, "check")


@pytest.mark.parametrize("command", [["check"], ["backup", "copy.db"], ["restore", "copy.db"]], ids=str)
@pytest.mark.parametrize(
    ("path", "saying"),
    [
        (".", "is a folder"),
        (r"\\nas\tables\a.db", "network"),
        ("~nobody-at-all/a.db", "folder is missing|does not exist"),
        ("a" * 300, "long"),
    ],
    ids=["folder", "network", "home", "long"],
)
async def test_a_path_that_is_no_place_for_a_database(capsys, folder, monkeypatch, command, path, saying):
    monkeypatch.setenv("HAYMAKER_DATABASE", path)
    assert re.search(saying, failure(capsys, *command))
    with pytest.raises(StoreError, match=saying):
        await Database(config.load().database).open()
    assert not list(folder.iterdir()) and not folder.with_name(f"{folder.name}.lock").exists()


def test_check_and_backup_name_what_is_wrong(capsys, folder, monkeypatch):
    assert "DISCORD_TOKEN is not set" in failure(capsys, "check")
    assert "does not exist" in failure(capsys, "backup", "copy.db")
    (folder / "haymaker.db").write_text("not a database at all, just some words" * 9)
    assert "haymaker.db cannot be used: it is damaged" in failure(capsys, "check")
    assert "damaged" in failure(capsys, "backup", "copy.db") and not list(folder.glob("copy*"))
    assert "never overwrites" in failure(capsys, "backup", "haymaker.db")
    assert "is a folder" in failure(capsys, "backup", ".")
    assert "Cannot write" in failure(capsys, "backup", "no/such/copy.db")
    assert "Cannot read" in failure(capsys, "verify", "nothing.json")
    monkeypatch.setenv("HAYMAKER_DATABASE", "no/such/folder.db")
    assert "folder is missing" in failure(capsys, "check")


def test_an_empty_file_is_neither_sound_nor_worth_a_backup(capsys, folder):
    (folder / "haymaker.db").touch()
    (log := folder / "haymaker.db-wal").write_text("what may still be saved")
    assert "it is empty" in failure(capsys, "check") and log.read_text()
    assert "it is empty" in failure(capsys, "backup", "copy.db") and not list(folder.glob("copy*"))


def run_limited(limit, amount, *arguments):
    """The command in a process of its own, which the system holds to a limit."""
    code = f"import resource, bot.cli; resource.setrlimit(resource.{limit}, ({amount},) * 2); bot.cli.main()"
    command, environment = [sys.executable, "-c", code, *arguments], os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.skipif(sys.platform != "linux", reason="needs its resource limits")
async def test_a_backup_with_no_room_blames_the_copy(folder):
    await (database := Database(folder / "haymaker.db")).open()
    await database.close()
    result = run_limited("RLIMIT_FSIZE", 50_000, "backup", "copy.db")
    assert result.stderr == "haymaker: Cannot write copy.db: its disk is full or failing.\n"
    assert result.returncode == 1 and not list(folder.glob("copy*"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs its resource limits")
def test_verify_takes_the_largest_export_in_256_mb_and_names_its_limit(capsys, folder):
    seed = bytes(32)
    head = json.dumps({"format": 1, "dice": {"hash": commitment(seed), "seed": seed.hex(), "count": 0}})[:-1]
    entry = json.dumps(
        {"n": 1, "command": "/act", "rolls": [], "dice_so_far": 0, "text": "🥊" * 99}, ensure_ascii=False
    )
    with (
        zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a", "w") as file,
    ):
        file.write(f'{head}, "entries": [{entry}'.encode())
        piece = f",{entry}".encode() * 1000
        for _ in range(LARGEST_EXPORT // len(piece) - 1):
            file.write(piece)
        file.write(b"]}")
    result = run_limited("RLIMIT_AS", 256 * 2**20, "verify", "a.zip")
    assert result.stdout.startswith("The 0 dice"), result.stderr
    assert "not enough memory" in run_limited("RLIMIT_AS", 128 * 2**20, "verify", "a.zip").stderr
    with (folder / "larger.json").open("wb") as file:
        file.truncate(LARGEST_EXPORT + 1)
    assert "at most 100 MB" in failure(capsys, "verify", "larger.json")


def test_the_demo_plays_its_samples_to_their_end(capsys):
    main(["demo"])
    shown = capsys.readouterr().out
    for text in (
        "Ann kicks Bob, aimed at the head",
        "Bob is out cold",
        "The barn is over",
        "with a throw",
        "The alley is over",
        "Guard 2 flees",
        "out of time, so the bot chose",
        "Careful players",
        "Max dropped Marauder 3",
        "The party rests for 2 days",
    ):
        assert text in shown


def test_the_demo_plays_a_script_from_standard_input(capsys, monkeypatch):
    script = "\ufeffgm /encounter open rules:twilight\r\nann [Join]\r\nbob /join\r\n"
    script += "restart\r\ngm [start]\r\nann /dive target:bob\r\nbob [Take it]\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(script.encode())))
    main(["demo", "--script", "-"])
    assert "bob takes it" in capsys.readouterr().out


def test_the_demos_clock_stands_still_but_for_wait(capsys, folder):
    timers = [f"gm /encounter set setting:{each} value:15s" for each in ("idle", "timeout")]
    lines = [
        "gm /encounter open rules:twilight",
        "wait /join",
        "bob /join",
        *timers,
        "gm [Start]",
        "wait /dive target:bob",
    ]
    (folder / "script.txt").write_text("\n".join([*lines, "wait 14s", "restart", "Wait 1s | d20 1", "wait 2d"]))
    main(["demo", "--script", "script.txt"])
    before, at_15, later = " ".join(capsys.readouterr().out.split()).split("The clock moves on by")[1:]
    assert "out of time" not in before and "bob rolls 1" in at_15 and "The bot plays for bob" in later


async def test_the_demos_browser_table_meets_its_deadlines(tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "_TICK_SECONDS", 0.05)
    server, refreshed = clock.ClockedServer(tmp_path / "demo.db"), asyncio.Event()
    async with server.running():
        for line in (*DUEL, "gm /encounter set setting:timeout value:1s", "ann /dive target:Bob"):
            await server.play(read_step(line))
        assert "Take it" in labels(server.channel().history()[-1])
        ticking = asyncio.create_task(server.keep_time(Mock(refresh=AsyncMock(side_effect=refreshed.set))))
        await asyncio.wait_for(refreshed.wait(), 60)
        ticking.cancel()
        assert "Pass" in labels(server.channel().history()[-1])


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("ann /juggle", "no command /juggle"),
        ("ann [Block]", "no button"),
        ("ann /kick", "target"),
        ("ann /move to:far", "to cannot be 'far'"),
        ("ann /next now", "does not take 'now'"),
        ("ann /roll dice:d6 | d6 7", "1 to 6"),
        ("wait", "wait takes a time"),
        ("wait 2 fortnights", "wait takes a time"),
        ("wait off", "wait takes a time"),
        ("hello", "write a name"),
    ],
)
def test_a_bad_script_line_is_named(capsys, folder, line, saying):
    (folder / "script.txt").write_text(f"# a comment\n{line}\n")
    said = failure(capsys, "demo", "--script", "script.txt")
    assert "Line 2" in said and saying in said
