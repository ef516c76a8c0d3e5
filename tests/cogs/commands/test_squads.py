import json

import pytest

from bot.store import maintenance, squads
from tests.cogs.commands.test_damage import check, spoil
from tests.cogs.commands.test_importing import form_text
from tests.cogs.commands.test_privacy import DAY, erasing, on_disk, rows
from tests.support.table import TWILIGHT

PREPARE = (
    "gm@prep /encounter open rules:twilight",
    "gm@prep /npc add sheet:novice name:Marauder count:2 weapon:club at:8 side:Raiders auto:True",
    "gm@prep /npc add sheet:elite name:Boss at:12 side:Raiders secret:True smart:True",
    "gm@prep /gm note target:Boss text:red beret",
)
SAVE = "gm@prep /npc save target:Raiders* name:Bunker"
BUNKER = (*PREPARE, SAVE)
EXPORT = "gm /character export sheet:Bunker"
CREATE = "gm /character create twilight str:8 agl:7 con:6 initiative:5 name:"


def typed(text):
    return "gm <sheet:" + text.replace("\n", "\\n") + ">"


async def names(table):
    return [each["name"] for each in (await table.export())["fighters"]]


async def test_saving_is_private_and_shows_what_was_kept(table):
    before = (await table.do(*PREPARE), await table.export(channel="prep"))[1]
    said = await table.do(SAVE)
    assert not table.posts and await table.export(channel="prep") == before
    assert "Bunker: squad of 3 · Twilight" in said and "Marauder 1 and Marauder 2 · Raiders · 8\u00a0m\n" in said
    assert "Boss · Raiders · 12\u00a0m · secret · red beret\nOrders: defense smart, action smart\nSTR 8" in said
    await table.do("restart", *TWILIGHT)
    assert "Boss enter the encounter, on the side Raiders" in await table.do("gm /npc add sheet:Bunker")
    assert "and Boss 2 enter the encounter, on the side Raiders. Veteran enters" in await table.do(
        "gm /npc add sheet:Bunker, veteran"
    )
    await table.do("gm /undo")
    assert await names(table) == ["Ann", "Bob", "Marauder 1", "Marauder 2", "Boss"]


async def test_a_group_needs_a_name_and_an_npc_and_may_be_of_one(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:elite")
    await table.refused("gm /npc save target:*", "needs a name")
    await table.refused("gm /npc save target:Players* name:Us", "only players' fighters")
    await table.refused("ann /npc save target:* name:Us", "Only a GM")
    said = await table.do("gm /npc save target:* name:All")
    assert "Passed over, as players' fighters: Ann and Bob" in said and "squad of 1" in said
    assert "squad of 1" in await table.do("gm /npc save target:Elite* name:One")
    assert "Saved 1 character" in await table.do("gm /npc save target:Elite")
    assert "One · squad of 1 · Twilight: 2000\nYou have 1 character and 2 squads" in await table.do(
        "gm /character list"
    )
    assert "Your character" in await table.do("gm /character show")


async def test_saving_over_a_squad_replaces_it_and_hands_back_the_old_one(table):
    await table.do(*BUNKER)
    old = await table.file(EXPORT)
    assert await table.file(SAVE) is None
    await table.do("gm /character delete sheet:Bunker")
    assert await table.file("gm@prep /npc save target:Boss* name:BUNKER") == old
    assert "deleted or replaced since" in await table.do("gm [Delete squad]")
    assert "BUNKER · squad of 1 · Twilight: 2000\nYou have 1 squad" in await table.do("gm /character list")
    assert "BUNKER is deleted" in await table.do("gm /character delete sheet:bunker", "gm [Delete squad]")
    assert rows(table, "squads") == 0


async def test_a_squad_and_a_character_never_share_a_name(table):
    await table.do(*BUNKER, f"{CREATE}Sarge")
    text, clash = (await table.file(EXPORT)).decode(), "You have a squad called Bunker"
    await table.refused(f"{CREATE}bünker", clash)
    await table.refused("gm@prep /npc save target:Boss name:Bunker", clash)
    assert clash in await table.do("gm /character import", typed("Name: Bunker\nB5 Q6 S6 I4 W4"))
    await table.do("gm /character edit sheet:Sarge")
    assert clash in await table.do(typed(form_text(table).replace("Sarge", "Bunker")))
    clash = "You have a character called sarge"
    await table.refused("gm@prep /npc save target:* name:sarge", clash)
    both = text.replace("Bunker", "Barn") + text.replace("Bunker", "sarge")
    assert clash in await table.do("gm /character import", typed(both))
    assert clash in await table.do("gm /character edit sheet:Bunker", typed(text.replace("Bunker", "sarge")))
    assert "Sarge · Twilight: 2000\nBunker · squad of 3" in await table.do("gm /character list")
    assert rows(table, "squads") == 1
    # Nor by a question that was asked before the squad had the name.
    await table.do(f"{CREATE}Sarge", "gm /character delete sheet:Sarge", "gm [Delete character]")
    assert "squad called Sarge" in await table.do("gm@prep /npc save target:* name:Sarge", "gm [Replace]")


async def test_a_squad_goes_only_where_npcs_of_its_game_do(table):
    await table.do(*BUNKER, "gm /encounter open rules:shadowrun")
    await table.refused("gm /npc add sheet:2 Bunker", "Bunker is for another game")
    assert await table.suggest("gm", "npc add", "sheet", "bun") == []
    await table.refused("gm@prep /join sheet:Bunker", "Bunker is a squad")
    await table.refused("gm /character heal sheet:Bunker", "keeps no wounds")
    await table.do("gm /npc add sheet:2 troll", "gm /npc save target:* name:Bunker")
    assert "squad of 3" in await table.do("gm /character show sheet:Bunker (twilight)")


@pytest.mark.parametrize(("target", "opponent"), [("Bunker", "Bunker"), ("experienced", "Experienced")])
async def test_a_quick_fight_takes_no_squad(table, target, opponent):
    await table.do(*BUNKER, "gm@prep /npc save target:* name:Experienced")
    assert await table.suggest("gm", "kick", "target", "bun") == []
    await table.do(f"gm /kick target:{target}", "gm [Twilight]", any_dice=True)
    assert await names(table) == ["gm", opponent]


async def test_it_is_suggested_where_it_works(table):
    await table.do(*BUNKER, *TWILIGHT)
    for command, option in (("npc add", "sheet"), ("forecast", "add"), ("forecast", "against")):
        assert await table.suggest("gm", command, option, "bun") == ["Bunker · your squad of 3"]
    assert await table.suggest("gm", "npc add", "sheet", "elite, 2 bu") == ["elite, 2 Bunker · your squad of 3"]
    for verb in ("show", "edit", "export", "delete"):
        assert await table.suggest("gm", f"character {verb}", "sheet") == ["Bunker · squad of 3 · Twilight: 2000"]
    for command in ("join", "character heal"):
        assert await table.suggest("gm", command, "sheet", "bun") == []
    assert "Players* · 2 fighters" in await table.suggest("gm", "npc save", "target")


async def test_nobody_else_learns_of_it_not_even_another_gm(table):
    await table.do(*TWILIGHT, "gm /encounter gm user:bob")
    asked = ("npc add sheet:Bunker", "join sheet:Bunker", "forecast against:Bunker", "character show sheet:Bunker")

    async def answers():
        lines = [f"{user} /{line}" for user in ("ann", "bob") for line in (*asked, "character list", "history show")]
        return [await table.do(line) for line in lines], await table.suggest("bob", "npc add", "sheet")

    before = await answers()
    await table.do(*BUNKER, "gm /character delete sheet:Bunker")
    assert await answers() == before
    with pytest.raises(Exception, match="deleted or replaced"):
        await table.bot.database.write(squads.delete, squads.Owner(table.member("bob").id, table.guild.id), 1)


async def test_once_it_arrives_a_secret_member_keeps_its_secrets(table):
    await table.do(*BUNKER, *TWILIGHT)
    seen = [await table.do("gm /npc add sheet:Bunker, veteran armor:Plugh (1: head)")]
    seen += [await table.do(f"ann /{line}") for line in ("history show", "board", "status target:Boss")]
    seen += [(await table.file(f"ann /history export format:{kind}")).decode() for kind in ("json", "csv", "markdown")]
    assert (await table.fighter("Boss"))["sheet"]["grade"] == "elite" and "sheet:Bunker" in await table.last_command()
    seen += [await table.do("gm /undo")]
    assert [word for word in ("bunker", "elite", "smart") for text in seen if word in text.lower()] == []
    assert json.loads(seen[4])["entries"][-1]["command"] == "/npc add"
    await table.do("gm /npc add sheet:Bunker secret:False")
    assert (await table.export("ann"))["entries"][-1]["command"] == "/npc add sheet:Bunker secret:False"
    assert "STR 8" in await table.do("ann /status target:Boss")


@pytest.mark.parametrize(
    ("marks", "marauder", "boss"), [("They fight", "action auto", "action smart"), ("Surprised", "", "")]
)
async def test_the_form_takes_a_squad_and_its_usual_tick_spares_smart_play(table, marks, marauder, boss):
    await table.do(*BUNKER, *TWILIGHT, "gm [Add NPCs]", f"gm <sheet:Bunker\\nveteran marks:{marks}>")
    for name, action in (("Marauder 1", marauder), ("Boss", boss), ("Veteran", marauder)):
        await table.do(f"gm /status target:{name}")
        assert [each for each in table.field("Standing orders").split(", ") if "action" in each] == [action] * bool(
            action
        )
    assert "STR" not in await table.do("ann /status target:Boss")


async def test_a_forecast_takes_it_in_private(table):
    table.env.settle_timeout = 30
    await table.do(*BUNKER, *TWILIGHT)
    assert "Raiders: Marauder 1, Marauder 2 and Boss" in await table.do("gm /forecast add:Bunker fights:2")
    assert "× Bunker" in await table.do("gm /forecast against:Bunker fights:2") and not table.posts
    await table.do("gm /encounter close", "gm [Close encounter]")
    assert await table.suggest("gm", "forecast", "against", "bun") == ["Bunker · your squad of 3"]
    assert "Players: Ann and Bob\nRaiders: Marauder 1" in await table.do("gm /forecast add:Bunker fights:2")


async def test_a_file_takes_a_squad_to_another_gm(table, tmp_path):
    await table.do(*BUNKER)
    (path := tmp_path / "bunker.txt").write_bytes(file := await table.file(EXPORT))
    assert "Saved 1 squad" in await table.do(f"bob /character import file:{path}") and not table.posts
    assert await table.file("bob /character export sheet:Bunker") == file
    assert "Farm: squad of 3" in await table.do(f"bob /character import file:{path} name:Farm")
    path.write_bytes(file.replace(b"Secret: yes", b"Secret: yse"))
    await table.refused(f"gm /character import file:{path}", "Secret can be yes")
    await table.do("gm [Fix]")
    assert "Saved 1 squad" in await table.do(typed(form_text(table).replace("yse", "no")))
    assert await table.file(EXPORT) == file.replace(b"Secret: yes", b"Secret: no")


async def test_editing_renames_it_and_a_slip_loses_nothing(table):
    await table.do(*BUNKER, "gm@prep /npc save target:Boss* name:Barn", "gm /character edit sheet:Bunker")
    text = form_text(table)
    assert "already have a squad called Barn" in await table.do(typed(text.replace("Bunker", "barn")))
    assert "for one squad" in await table.do("gm [Fix]", typed("STR 8"))
    await table.do("gm [Fix]", typed(text.replace("Bunker", "Farm").replace("Position: 12", "Position: 30")))
    assert "Boss · Raiders · 30\u00a0m" in table.said
    assert "Farm · squad of 3 · Twilight: 2000\nYou have 2 squads" in await table.do("gm /character list")


async def test_the_limits(table, tmp_path):
    member = "Name: *_{0}_* {0}*_*_*_*_*_*_*_*_*_*_\nSheet: elite\nNote: " + "*" * 60 + "\nPosition: {0}\n"
    heading = "Haymaker squad: Squad {0}\nGame: twilight\n"
    largest = heading.format(0) + "".join(map(member.format, range(50)))
    (path := tmp_path / "all.txt").write_text(largest + "".join((heading + member).format(n) for n in range(1, 100)))
    assert "Saved 100 squads" in await table.do(*PREPARE, f"gm /character import file:{path}")
    await table.refused(SAVE, "You can keep 100 squads in a server, and that would make 101")
    assert "replaced your earlier Squad 1" in await table.do("gm@prep /npc save target:* name:Squad 1")
    assert "/character export has their sheets" in await table.do("gm /character show sheet:Squad 0")
    await table.refused("gm /character edit sheet:Squad 0", "too large for a form")
    await table.refused("gm@prep /npc add sheet:Squad 0", "That is 50 more")
    await table.do("gm /encounter open rules:twilight", "gm /npc add sheet:Squad 0")
    assert len(await names(table)) == 50


async def test_erasure_takes_a_squad_and_the_words_that_came_with_it(table):
    await table.do(*BUNKER, *TWILIGHT, "gm /npc add sheet:Bunker")
    assert "0 characters, 1 squad, and" in await table.do("gm /privacy")
    assert "squads" in await table.do("gm [Erase my data]")
    words = (b"bunker", b"marauder", b"boss", b"raiders", b"beret")
    assert all(word in on_disk(table) for word in words)
    await table.do(*erasing("gm"))
    assert [word for word in words if word in on_disk(table)] == []


async def test_a_server_with_nothing_but_a_squad_goes_after_30_days(table, tmp_path):
    (path := tmp_path / "one.txt").write_text("Haymaker squad: One\nGame: shadowrun\nName: Tiny\nSheet: troll")
    await table.do(f"gm /character import file:{path}")
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})
    await table.wait(29 * DAY)
    assert (rows(table, "squads"), rows(table, "channels")) == (1, 0)
    await table.wait(2 * DAY)
    assert rows(table, "squads") == 0


@pytest.mark.parametrize(("old", "new"), [(b"{", b"\xff"), (b'"secret"', b'"secrex"'), (b'"club"', b'"clux"')])
async def test_a_backup_holds_it_and_a_check_finds_its_damage(table, tmp_path, error_log, old, new):
    await table.do(*BUNKER, *TWILIGHT)
    copy = maintenance.backup(table.database, tmp_path / "copy.db")
    assert (copy.squads, copy.damaged) == (1, [])
    spoil(table, "squads", "members", old, new)
    assert check(table) == f"the squad 'Bunker' of user {table.member('gm').id}"
    await table.do("gm /npc add sheet:Bunker")
    assert await names(table) == ["Ann", "Bob"]
    await table.do(SAVE)
    assert check(table) == "is sound"
    assert ("Squad 1 is damaged" in error_log.take()) == (old != b'"club"')
