import json
import re
import sys
from pathlib import Path

import pytest

from bot.cli import main
from bot.forecast.line_up import line_up

HURT = {"str": 8, "agl": 7, "con": 6, "initiative": 5, "damage": {"head": 3}}
ANN = "Name: Zoë [red]\nSTR 8 AGL 7 CON 6 Initiative 5\nUnarmed 5\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    Path("ann.txt").write_text(ANN, "utf-8")
    return tmp_path


@pytest.fixture
def forecast(capsys):
    def run(*arguments):
        main(["forecast", "--fights", "12", "--jobs", "1", "--json", *arguments])
        data = json.loads(capsys.readouterr().out)
        assert data.pop("seconds") > 0
        return data

    return run


def test_a_seed_gives_the_same_result_on_any_number_of_cores(forecast, folder):
    sides = ("twilight", "veteran, novice", "2 veteran")
    data = forecast(*sides, "--seed", "1")
    assert data == forecast(*sides, "--seed", "1", "--jobs", "2") != forecast(*sides, "--seed", "2")
    assert list(data) == ["rules", "fights", "unfinished", "nobody", "median_turns", "sides"]
    assert sum(side["wins"] for side in data["sides"]) + data["unfinished"] + data["nobody"] == data["fights"] == 12
    names = [[each["name"] for each in side["fighters"]] for side in data["sides"]]
    assert names == [["Veteran", "Novice"], ["Veteran 2", "Veteran 3"]]
    assert list(data["sides"][0]["fighters"][0]) == ["name", "down", "dead", "fled"]
    assert [each.name for each in folder.iterdir()] == ["ann.txt"]


def test_tactics_and_distance(forecast):
    def wins(*options):
        return [side["wins"] for side in forecast("twilight", "veteran", "veteran", *options)["sides"]]

    assert wins() == wins("--tactics", "smart,plain") and wins()[0] > 8 and wins("--tactics", "Plain, Smart")[1] > 8
    assert wins("--tactics", "plain") == wins("--tactics", "plain,plain") != wins()
    assert forecast("twilight", "novice", "novice", "--apart", "1000", "--tactics", "plain")["median_turns"] > 10


def test_the_table_and_a_progress_bar_only_on_a_terminal(capsys, monkeypatch):
    arguments = ["forecast", "twilight", "ann.txt", "novice", "2 novice", "--fights", "3", "--jobs", "1"]
    main(arguments)
    out, err = capsys.readouterr()
    assert re.search(r"Side 1, smart +\d+% ±\d+ *\n +Zoë \[red\] +\d+% +\d+% +0%", out) and "Side 3, plain" in out
    assert "Fights: 3," in out and "Fighting" not in err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    main(arguments)
    assert "Fighting" in capsys.readouterr().err


def test_sheet_files_as_members():
    Path("two, both.csv").write_text("Name,STR,AGL,CON,Init\nCat,7,6,7,2\nDee,5,5,5,1\n")
    Path("Nameless one.txt").write_bytes(json.dumps(HURT).encode("utf-16"))
    Path("odd.txt").write_text(f"{ANN}Weapon: halberd\n", "utf-8")
    remarks, lists = [], ["2 ann.txt, novice; Nameless one.txt x2", "two, both.csv", "odd.txt"]
    state, _ = line_up("twilight", lists, 20, remarks.append)
    assert [(each.name, each.side[-1], each.at, each.damage) for each in state.fighters] == [
        ("Zoë [red] 1", "1", 0, {}),
        ("Zoë [red] 2", "1", 0, {}),
        ("Novice", "1", 0, {}),
        ("Nameless one 1", "1", 0, {"head": 3}),
        ("Nameless one 2", "1", 0, {"head": 3}),
        ("Cat", "2", 20, {}),
        ("Dee", "2", 20, {}),
        ("Zoë [red] 3", "3", 20, {}),
    ]
    assert state.fighters[0].sheet.values()["unarmed"] == 5
    assert any("odd.txt" in each and "halberd" in each for each in remarks)


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        (["twilight", "novice", "veteran, dragon"], "Side 2, “dragon”: There is no sheet"),
        (["twilight", "novice", "bob.txt"], "“bob.txt”: There is no such file"),
        (["twilight", "novice", "x" * 5000], "There is no sheet"),
        (["twilight", "novice", "half.txt"], "“half.txt”: Line 1 (Bob): The sheet needs"),
        (["twilight", "novice", "picture.png"], "is a picture"),
        (["twilight", "novice", "0 ann.txt"], "from 1 to 50"),
        (["shadowrun", "troll", "ann.txt"], "is for twilight, not shadowrun"),
        (["twilight", "30 novice", "30 novice"], "at most 50 fighters, and this one has 30.\n"),
        (["twilight", "novice", " , "], "Side 2 is empty"),
        (["twilight", "novice"], "two sides"),
        (["chess", "novice", "novice"], "'chess'"),
        *(
            (["twilight", "novice", "novice", option, value], option)
            for option, value in (
                ("--fights", "0"),
                ("--fights", "many"),
                ("--jobs", "0"),
                ("--apart", "1001"),
                ("--tactics", "clever,plain"),
                ("--tactics", "smart,plain,plain"),
                ("--speed", "9"),
            )
        ),
    ],
)
def test_a_bad_sheet_or_option_gets_one_line_that_names_it(capsys, arguments, saying):
    Path("half.txt").write_text("Name: Bob\nSTR 8 AGL 7 CON 6\n")
    Path("picture.png").write_bytes(b"\x89PNG")
    with pytest.raises(SystemExit) as stop:
        main(["forecast", *arguments])
    out, err = capsys.readouterr()
    assert stop.value.code and not out and err.count("\n") == 1 and saying in err and len(err) < 400


def test_a_squads_file_is_a_member_of_a_side(forecast, capsys):
    members = "Name: Boss\nSheet: elite\nPosition: 4\nSide: Raiders\nName: Grunt\nSheet: novice\nOrders: flee slight"
    Path("bunker.txt").write_text(f"Haymaker squad: Bunker\nGame: Twilight\n{members}")
    remarks = []
    state, _ = line_up("twilight", ["ann.txt", "2 bunker.txt, novice"], 10, remarks.append)
    assert [(each.name, each.side, each.at, each.orders.flee) for each in state.fighters[1:]] == [
        ("Boss", "Side 2", 14, None),
        ("Grunt", "Side 2", 10, "slight"),
        ("Boss 2", "Side 2", 14, None),
        ("Grunt 2", "Side 2", 10, "slight"),
        ("Novice", "Side 2", 10, None),
    ]
    assert "bunker.txt, Bunker: it has several sides, and all of them fight for Side 2." in remarks
    assert len(forecast("twilight", "bunker.txt", "veteran")["sides"][0]["fighters"]) == 2
    with pytest.raises(SystemExit) as stopped:
        forecast("shadowrun", "bunker.txt", "troll")
    assert "Bunker is for twilight, not shadowrun" in f"{stopped.value}{capsys.readouterr().err}"
