import io
import sys

import pytest

from bot import config
from bot.cli import main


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


def test_check_and_backup_name_what_is_wrong(capsys, folder, monkeypatch):
    assert "DISCORD_TOKEN is not set" in failure(capsys, "check")
    assert "does not exist" in failure(capsys, "backup", "copy.db")
    (folder / "haymaker.db").write_text("not a database at all, just some words" * 9)
    assert "haymaker.db cannot be used: it is damaged" in failure(capsys, "check")
    assert "damaged" in failure(capsys, "backup", "copy.db") and not list(folder.glob("copy*"))
    assert "never overwrites" in failure(capsys, "backup", "haymaker.db")
    assert "Cannot write" in failure(capsys, "backup", "no/such/copy.db")
    assert "Cannot read" in failure(capsys, "verify", "nothing.json")
    monkeypatch.setenv("HAYMAKER_DATABASE", "no/such/folder.db")
    assert "folder is missing" in failure(capsys, "check")


def test_the_demo_plays_both_samples_to_their_end(capsys):
    main(["demo"])
    shown = capsys.readouterr().out
    for text in (
        "Ann kicks Bob, aimed at the head",
        "Bob falls unconscious",
        "The barn is over",
        "with a throw",
        "The alley is over",
    ):
        assert text in shown


def test_the_demo_plays_a_script_from_standard_input(capsys, monkeypatch):
    script = "\ufeffgm /encounter open rules:twilight\r\nann [Join]\r\nbob /join\r\n"
    script += "restart\r\ngm [start]\r\nann /dive target:bob\r\nbob [Take it]\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(script.encode())))
    main(["demo", "--script", "-"])
    assert "bob takes it" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("ann /juggle", "no command /juggle"),
        ("ann [Block]", "no button"),
        ("ann /kick", "target"),
        ("ann /move to:far", "to cannot be 'far'"),
        ("ann /next now", "no option 'now'"),
        ("ann /roll dice:d6 | d6 7", "1 to 6"),
        ("hello", "write a name"),
    ],
)
def test_a_bad_script_line_is_named(capsys, folder, line, saying):
    (folder / "script.txt").write_text(f"# a comment\n{line}\n")
    said = failure(capsys, "demo", "--script", "script.txt")
    assert "Line 2" in said and saying in said
