import csv
import io
import json
import re
from itertools import product

import pytest

from bot.cli import main
from bot.store import encounters
from cogs.views.reports.exports import FORMATS
from tests.support.table import DUEL, TWILIGHT, Table, as_read


def numbers(table):
    return [int(n) for n in re.findall(r"^#(\d+) ·", table.said, re.MULTILINE)]


async def test_undo_reopens_a_defense_on_a_new_card_and_keeps_the_record(table):
    await table.do(*DUEL, "ann /kick target:Bob aimed:head | d20 3")
    [first] = table.with_button("Take it")
    await table.do("bob [Take it]")
    await table.refused("ann /undo", "not yours")
    assert "Undone: bob's /defend defense:none (#6)" in await table.do("restart", "gm /undo")
    [second] = table.with_button("Take it")
    assert (
        table.pinged == ["bob"]
        and second.components[0].children[0].custom_id != first.components[0].children[0].custom_id
    )
    await table.do("gm /undo")
    assert not table.with_button("Take it") and table.pinged == ["ann"]
    entries = (await table.export())["entries"][-4:]
    assert [(each["undone"], each["undone_by"]) for each in entries] == [(True, str(table.member("gm").id))] * 2 + [
        (False, None)
    ] * 2
    await table.do("ann /kick target:Bob | d20 14")
    assert (await table.export())["entries"][-1]["rolls"] == [{"sides": 20, "value": 14, "n": 2}]
    assert "undone by" in await table.do("eve /history show")


async def test_a_player_undoes_only_their_own_command_that_rolled_nothing(table):
    await table.do(*DUEL, "ann /move to:1", "bob /check what:CON | d20 2", "bob /roll dice:d6 | d6 1", "ann /undo")
    assert (await table.fighter("Ann"))["at"] == 0
    await table.do("ann /kick target:Bob | d20 14")
    await table.refused("ann /undo", "rolled dice")


async def test_paging_and_filters_survive_a_restart(table):
    await table.do(*DUEL, *["ann /next", "bob /next"] * 8, "eve /history show")
    assert table.result.ephemeral and numbers(table) == list(range(20, 12, -1))
    await table.do("restart", "eve [Older]", "eve [Older]")
    assert numbers(table) == [4, 3, 2, 1]
    await table.do("eve [Newer]")
    assert numbers(table) == list(range(12, 4, -1))
    await table.do("eve /history show user:gm")
    assert numbers(table) == [4, 1]
    await table.do("eve /history show fighter:b", "eve [Older]")
    assert numbers(table) == [3]
    await table.refused("eve /history show fighter:Bob user:gm", "nothing like that")
    await table.refused("eve /history show fighter:Zed", "Zed")


async def test_past_encounters_by_name_and_only_in_their_channel(table):
    close = ("gm /encounter close", "gm [Close encounter]")
    for name in ("The Barn", "Café", "The Barn"):
        await table.do(f"gm /encounter open rules:twilight name:{name}", *close)
    await table.do("gm /roll dice:d6 | d6 1", "eve /history show encounter:cafe")
    assert numbers(table) == [4, 3]
    await table.refused("eve /history show encounter:the barn", "#3 The Barn or #1 The Barn")
    assert json.loads(await table.file("eve /history export encounter:#2 format:json"))["name"] == "Café"
    assert b"Rolling 1d6" in await table.file("eve /history export encounter:Rolls outside encounters")
    await table.refused("eve@side /history export encounter:Café", "no encounter called")
    await table.refused("eve@side /history show", "nothing like that")


async def test_the_json_export(table):
    await table.do(*DUEL, "ann /grapple target:Bob | d20 3", "bob [Take it]", "bob /kick target:Ann | d20 2, d6 3")
    export = await table.export()
    assert [export[key] for key in ("format", "rules", "state", "turn", "up", "waiting")] == [
        1,
        "twilight",
        "fighting",
        2,
        "Ann",
        [],
    ]
    assert export["fighters"][1] == {
        "modifier": 0,
        "name": "Bob",
        "npc": False,
        "secret": False,
        "sheet": {"str": 6, "agl": 5, "con": 5, "initiative": 3, "unarmed": 4, "armed": 3},
        "at": 0,
        "pool": None,
        "side": "Players",
        "note": None,
        "karma": None,
        "damage": {},
        "wound": "unhurt",
        "conditions": [],
        "holds": [{"by": "Ann", "kind": "grapple", "amount": 4}],
    }
    assert export["dice"]["seed"] is None and re.fullmatch(
        r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", export["entries"][-1]["time"]
    )


async def test_markdown_tells_the_story(table):
    await table.do(
        *DUEL, "ann /kick target:Bob aimed:head | d20 3", "bob [Take it]", "bob /next", "ann /next", "gm /undo"
    )
    text = (await table.file("gm /history export")).decode()
    assert re.findall("^#+ (.*)", text, re.MULTILINE) == [
        "Encounter 1",
        "Before the fight",
        "Turn 1",
        "Turn 2",
        "As it stands, after 2 turns",
    ]
    assert "Bob takes **6** on the head" in text and "~~Ann passes.~~ Undone by gm." in text


async def test_csv_holds_no_formula(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:elite name:=1+1", "gm /npc add sheet:novice name:Jürgen;@SUM(A1)")
    data = await table.file("gm /history export format:csv")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row["text"] for row in rows[-2:]] == [
        "'=1+1 enters the encounter.",
        "Jürgen;'@SUM(A1) enters the encounter.",
    ]


async def test_the_dice_report(table):
    assert "No dice" in await table.do("ann /history dice")
    await table.do(
        f"ann /roll dice:30d6 | d6 {'1 2 3 4 5 6 ' * 5}",
        f"ann /roll dice:40d4+d20 | d4 {'4 ' * 40}, d20 7",
        "ann /history dice",
    )
    assert "Nothing unusual" in table.field("d6, 30 rolls") and "6:\u00a05" in table.field("d6")
    assert "Very unusual" in table.field("d4") and "Too few to tell" in table.field("d20")


@pytest.fixture
async def real_export(tmp_path):
    """Of a closed encounter with the bot's own dice."""
    table = Table(tmp_path / "real.db", scripted_dice=False)
    async with table.running():
        await table.do(*TWILIGHT[2:3])
        posted = table.field("Hash of the dice's seed").strip("`")
        await table.do("ann /join", "bob /join", "gm /gm hit target:ann damage:2d2", "ann /roll dice:2d6", "gm /undo")
        await table.do("gm /gm hit target:bob damage:2d2", "gm /encounter close", "gm [Close encounter]")
        export = await table.export("ann")
        assert export["dice"]["hash"] == posted and export["dice"]["seed"] in table.said
        assert f"Digest `{export['dice']['digest']}`" in table.field("Proof of the dice")
    return export


def verify(export, tmp_path, capsys, *options):
    (path := tmp_path / "export.json").write_text(
        export if isinstance(export, str) else json.dumps(export), encoding="utf-8-sig"
    )
    try:
        main(["verify", str(path), *options])
    except SystemExit as stop:
        return stop.code, capsys.readouterr().err
    return 0, capsys.readouterr().out


async def test_verify_accepts_a_real_export_and_so_do_the_manuals_lines(
    real_export, tmp_path, capsys, monkeypatch, pytestconfig
):
    code, said = verify(real_export, tmp_path, capsys)
    assert code == 0 and "The 6 dice" in said and "2 of those" in said
    (tmp_path / "fight.json").write_text(json.dumps(real_export))
    monkeypatch.chdir(tmp_path)
    [lines] = re.findall(
        r"```python\n(.*?)```", (pytestconfig.rootpath / "docs/dice.md").read_text(encoding="utf-8"), re.DOTALL
    )
    exec(lines, {})  # noqa: S102
    said = capsys.readouterr().out
    assert "6 dice" in said and real_export["dice"]["digest"] in said


async def test_verify_names_the_entry_that_was_tampered_with(real_export, tmp_path, capsys):
    def change_a_face(export):
        export["entries"][3]["rolls"][1]["value"] ^= 3

    def pass_it_off_as_unseeded(export):
        export["entries"][6]["rolls"][0]["n"] = None

    for tamper, saying in [
        (change_a_face, "Entry 4 "),
        (pass_it_off_as_unseeded, "Entry 7 "),
        (lambda export: export["entries"][3]["rolls"].pop(), "Entry 4 "),
        (lambda export: export["entries"][6]["rolls"].pop(0), "Entry 7 "),
        (lambda export: export.update(entries=export["entries"][:6]), "after entry 6"),
        (lambda export: export["dice"].update(seed="00" * 32), "from entry 4 on"),
        (lambda export: export["dice"].update(seed="xyz"), "seed is damaged"),
        (lambda export: export["dice"].update(seed=None), "until a GM taps Reveal"),
        (lambda export: export.update(state="fighting", dice=export["dice"] | {"seed": None}), "once it is closed"),
        (lambda export: export["entries"][3]["rolls"][0].update(sides=0), "not a whole JSON export"),
        (lambda export: export.update(format=2), "format 2"),
    ]:
        tamper(export := json.loads(json.dumps(real_export)))
        code, said = verify(export, tmp_path, capsys)
        assert code == 1 and saying in said and said.count("\n") == 1, said
    for damaged in (json.dumps(real_export)[:-50], "", "[]", "[" * 100_000):
        assert "not a whole JSON export" in verify(damaged, tmp_path, capsys)[1]


async def test_the_first_line_of_verify_claims_only_what_it_checked(real_export, tmp_path, capsys):
    posted = real_export["dice"]["digest"]
    real_export["entries"][3]["text"] = "Ann takes 99."
    first = verify(real_export, tmp_path, capsys, "--digest", posted)[1].splitlines()[0]
    assert "none is changed or missing" in first and "text and commands are not checked" in first
    cut = real_export | {"entries": real_export["entries"][:4]}
    cut["dice"] |= {"count": 3, "digest": None}
    first = verify(cut, tmp_path, capsys)[1].splitlines()[0]
    assert "Verified" not in first and "missing" not in first and re.search("Not checked: .* dice were cut", first)
    assert verify(cut, tmp_path, capsys, "--digest", posted)[0] == 1


async def test_verify_prints_the_true_faces_of_an_entry(real_export, tmp_path, capsys):
    faces = " ".join(f"d{roll['sides']}:{roll['value']}" for roll in real_export["entries"][3]["rolls"])
    for n, code, ending in [(4, 0, f": {faces}"), (5, 0, "cannot be checked."), (1, 0, "no dice."), (99, 1, "99.")]:
        result = verify(real_export, tmp_path, capsys, "--entry", str(n))
        assert result[0] == code and result[1].endswith(f"{ending}\n"), result


async def test_no_export_has_the_seed_while_secrets_are_kept(tmp_path, capsys):
    table = Table(tmp_path / "real.db", scripted_dice=False)
    async with table.running():
        await table.do(*TWILIGHT, "gm /npc add sheet:elite secret:True", "gm /check what:CON")
        await table.do("gm /encounter close", "gm [Close encounter]")
        encounter = await table.bot.database.read(encounters.latest_in, table.channel().id)
        for user, kind in product(("gm", "ann"), FORMATS):
            text = (await table.file(f"{user} /history export format:{kind}")).decode()
            assert encounter.seed.hex() not in text and encounter.tracking.digest[:16] not in text
        export = await table.export()
    assert export["dice"]["revealed"] is False
    code, said = verify(export, tmp_path, capsys)
    assert code == 1 and "cannot be checked yet" in said and "Reveal" in said


async def test_verify_finds_dice_that_were_given_other_sides(real_export, tmp_path, capsys):
    posted = real_export["dice"]["digest"]
    assert posted in verify(real_export, tmp_path, capsys, "--digest", posted.upper())[1]
    for entry in real_export["entries"]:
        entry["rolls"] = [roll | {"sides": 1, "value": 1} for roll in entry["rolls"]]
    code, said = verify(real_export, tmp_path, capsys)
    assert code == 1 and "not those that were rolled" in said
    del real_export["dice"]["digest"]
    code, said = verify(real_export, tmp_path, capsys)
    assert posted not in said and "sides are not proved" in said
    assert verify(real_export, tmp_path, capsys, "--digest", posted)[0] == 1


@pytest.mark.parametrize(("kind", "name"), [("markdown", "markdown"), ("csv", "CSV")])
async def test_verify_names_an_export_of_another_format(table, tmp_path, capsys, kind, name):
    await table.do(*TWILIGHT)
    code, said = verify((await table.file(f"gm /history export format:{kind}")).decode("utf-8-sig"), tmp_path, capsys)
    assert code == 1 and f"the {name} export" in said and "format:json" in said


async def test_no_digest_is_given_before_closing(table):
    await table.do(*DUEL, "ann /kick target:Bob | d20 14")
    assert (await table.export())["dice"]["digest"] is None


async def test_every_card_shows_its_entry_and_the_history_opens_there(table):
    for line, number in [
        ("ann /move to:1", "#5"),
        ("ann /kick target:Bob | d20 3", "#6"),
        ("bob [Take it] | d6 1", "#6 · #7"),
        ("bob /roll dice:d6 | d6 1", "#8"),
        ("gm /npc add sheet:novice", "#9"),
        ("gm /undo", "#10"),
    ]:
        assert number in await table.do(*DUEL * (number == "#5"), line)
    await table.do("eve /history show entry:6")
    assert numbers(table) == [6, 5, 4, 3, 2, 1]
    await table.do("eve [Newer]")
    assert numbers(table) == [10, 9, 8, 7]
    await table.do("eve /history show entry:10")
    assert numbers(table)[0] == 10 and table.result.response.components[0]["components"][0]["disabled"]
    for n in (0, -1, 11):
        await table.refused(f"eve /history show entry:{n}", "Its latest is #10")
    await table.refused("eve /history show entry:6 user:bob", "fits those filters")


async def test_rulings_are_what_was_changed_by_hand(table):
    by_hand = [
        "gm /encounter set setting:knockdown value:on",
        "gm /gm damage target:Ann amount:1 location:head",
        "gm /gm heal target:Ann",
        "gm /undo",
        "gm /gm place target:Bob at:1",
        "ann /kick target:Bob modifier:-1 | d20 20",
        "gm /gm turn",
        "gm /kick target:Bob location:head as:Ann | d20 14",
        "gm /npc remove target:Novice",
    ]
    await table.do(*DUEL, "gm /npc add sheet:novice", "bob /check what:CON modifier:0 | d20 2", *by_hand, "bob /next")
    await table.do("eve /history show only:rulings")
    assert numbers(table) == list(range(15, 7, -1))
    await table.do("restart", "eve [Older]")
    assert numbers(table) == [7]
    await table.do("eve /history show only:rulings fighter:Bob user:ann")
    assert numbers(table) == [12]


async def test_a_secret_modifier_makes_no_ruling_for_players(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:elite secret:True", "gm /check what:CON modifier:1 | d20 2")
    await table.refused("ann /history show only:rulings", "nothing like that")
    assert "modifier:1" in await table.do("gm /history show only:rulings")


async def test_an_edit_records_before_and_after_and_a_rename_rewrites_nothing(table):
    await table.do(*DUEL, "ann /kick target:Bob | d20 14")
    before = (await table.export())["entries"]
    await table.do("gm /gm edit target:Bob", r"gm <sheet:Name: Rob\nSTR 9 AGL 5 CON 5 Init 3 Unarmed 4\nWeapon: knife>")
    assert "Bob's sheet: Name Bob → Rob; STR 6 → 9; Armed 3 → none; Weapon none → knife" in table.said
    await table.do("bob /move to:1", "gm /undo", "gm /undo", "bob /move to:1")
    entries = (await table.export())["entries"]
    assert entries[:5] == before and entries[5]["command"] == "/gm edit target:Bob"
    assert [entries[n]["text"].split()[0] for n in (6, 9)] == ["Rob", "Bob"]
    await table.do("eve /history show fighter:Rob")
    assert numbers(table) == [10, 7, 6, 5, 3]


async def test_a_members_new_display_name_rewrites_nothing(table):
    await table.do(*DUEL, "ann /move to:1", "ann /undo")
    before = (await table.file("gm /history export format:csv")).decode()
    table.env.backend.guilds[table.guild.id].members[table.member("ann").id].nick = "Annabel"
    await table.do("ann /move to:2")
    after = (await table.file("gm /history export format:csv")).decode()
    assert after.startswith(before) and "Annabel" in after.removeprefix(before)


async def test_undone_cards_are_marked(table):
    def marked():
        return [as_read(each.content) for each in table.public() if each.content.startswith("**Undone**")]

    await table.do(*DUEL, "ann /move to:1", "ann /kick target:Bob aimed:head | d20 3", "bob /defend defense:none")
    await table.do("restart", "gm /undo")
    assert len(marked()) == 2 and all("by gm: ~~Bob takes it~~" in each and "#7" in each for each in marked())
    assert not any(
        embed.title.startswith("Ann kicks") and not each.components for each in table.public() for embed in each.embeds
    )
    await table.do("gm /undo")
    assert sum("~~Ann kicks Bob" in each for each in marked()) == 2 and not table.with_button("Take it")
    with table.env.time_context():
        await next(each for each in table.public() if each.content.startswith("Ann moves")).delete()
    assert "ann's /move to:1 (#5)" in await table.do("ann /undo") and len(marked()) == 3
