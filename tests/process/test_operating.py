import asyncio
import resource
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli import main
from tests.support.process import ANN, BOB, CHANNEL, GM, hosting, is_private


async def test_the_log_has_the_invite_link_and_no_seed(host):
    await host.start()
    await host.brawl()
    [(seed,)] = host.query("SELECT seed FROM encounters")
    assert "permissions=2252074692758528" in host.log and seed.hex() not in host.log and repr(seed) not in host.log
    assert host.database.stat().st_mode & 0o077 == 0


async def test_a_second_process_is_refused_before_it_logs_in(host):
    await host.start()
    await host.brawl()
    requests = len(host.fake.requests)
    code, log = await host.fails_to_start()
    assert code == 78 and "another Haymaker is already running" in log and len(host.fake.requests) == requests
    assert not is_private(await host.fake.slash(CHANNEL, ANN, "next"))


async def test_a_read_only_file():
    with tempfile.TemporaryDirectory() as folder:
        async with hosting(Path(folder)) as host:
            await host.start()
            host.process.terminate()
            await host.process.wait()
            host.folder.chmod(0o777)
            host.database.with_name("haymaker.db.lock").unlink()
            host.database.chmod(0o444)
            before = host.database.read_bytes()
            code, log = await host.fails_to_start("unprivileged")
            assert (
                code == 78
                and log.endswith("cannot be used: it is read-only.\n")
                and host.database.read_bytes() == before
            ), log


async def test_sigterm_finishes_the_commands_in_flight_and_closes_the_file(host):
    await host.start()
    await host.brawl()
    with closing(sqlite3.connect(host.database, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        await host.fake.slash(CHANNEL, ANN, "kick", target="Bob", wait=False)
        await host.fake.slash(CHANNEL, GM, "help")  # answered, so the kick has arrived
        host.process.terminate()
        await host.fake.until(lambda: "Stopping" in host.log)
        late = await host.fake.slash(CHANNEL, GM, "undo")
    assert await asyncio.wait_for(host.process.wait(), 30) == 0
    assert not host.database.with_name("haymaker.db-wal").exists()
    assert "shutting down" in late.messages[0]["content"] and host.commands()[-1] == "kick" and host.showing("Parry")


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_disk_that_takes_no_more(host):
    host.expects_errors = True
    await host.start()
    await host.brawl()
    room = host.database.with_name("haymaker.db-wal").stat().st_size + 100
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    refused = await host.fake.slash(CHANNEL, ANN, "kick", target="Bob")
    assert is_private(refused) and "disk is full or failing. Nothing was changed" in refused.messages[0]["content"]
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert not is_private(await host.fake.slash(CHANNEL, ANN, "kick", target="Bob"))
    assert host.commands()[4:] == ["kick"] and host.query("PRAGMA integrity_check") == [("ok",)]


async def test_a_backup_of_a_running_bot_can_be_restored(host, monkeypatch, capsys):
    await host.start()
    await host.brawl()
    await host.fake.slash(CHANNEL, ANN, "kick", target="Bob")
    await host.quiet()
    monkeypatch.setenv("HAYMAKER_DATABASE", str(host.database))
    monkeypatch.setenv("DISCORD_TOKEN", "x")
    main(["backup", str(copy := host.folder / "copy.db")])
    main(["check"])
    assert "open encounters: 1, history entries: 5" in capsys.readouterr().out
    await host.fake.slash(CHANNEL, GM, "gm damage", target="Ann", amount=1)
    await host.kill()
    host.database.write_bytes(copy.read_bytes())  # and the log stays
    await host.start()
    await host.fake.until(lambda: any("a new seed" in each["content"] for each in host.fake.messages.values()))
    await host.quiet()
    assert not is_private(await host.tap("Parry", BOB)) and host.commands()[4:] == ["kick", "(restored)", "defend"]
    with pytest.raises(SystemExit):
        main(["restore", str(copy)])
    assert "Stop it first" in capsys.readouterr().err


async def test_with_the_database_deleted_nothing_is_confirmed_and_the_history_can_be_saved(host):
    host.expects_errors = True
    await host.start()
    await host.brawl()
    host.database.unlink()
    refused = await host.fake.slash(CHANNEL, ANN, "kick", target="Bob")
    assert is_private(refused) and "while the bot ran. Nothing was changed" in refused.messages[0]["content"]
    assert b"Bob" in (await host.fake.slash(CHANNEL, GM, "history export")).files["encounter-1.md"]


async def test_a_deadline_that_passed_while_the_machine_slept(host):
    await host.start("sleepy")
    await host.brawl()
    await host.fake.slash(CHANNEL, GM, "encounter set", setting="timeout", value="12h")
    await host.fake.slash(CHANNEL, ANN, "kick", target="Bob")
    await host.quiet()
    assert host.showing("Parry")
    (host.folder / "slept").touch()
    await host.fake.until(lambda: not host.showing("Parry"))
    assert host.commands()[-2:] == ["kick", "defend"]
