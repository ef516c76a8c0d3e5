from pathlib import Path

from tests.support.table import SHADOWRUN, TWILIGHT

SHEETS = Path(__file__).parents[2] / "fixtures" / "sheets"


def squad(folder, first, count):
    path = folder / f"squad{first}.csv"
    path.write_text(
        "Name,STR,AGL,CON,Init\n" + "".join(f"{'_' * 20}x{n},8,7,6,5\n" for n in range(first, first + count))
    )
    return path


async def test_create_checks_its_values_and_warns_the_untrained(table):
    await table.refused(
        "ann /character create twilight name:Ann str:21 agl:7 con:6 initiative:5", "STR must be from 1 to 20"
    )
    await table.refused(SHADOWRUN[0] + " style:Krav Maga", "Aikido")
    assert "one level harder" in await table.do(
        "ann /character create twilight name:Ann str:8 agl:7 con:6 initiative:5"
    )
    said = await table.do(SHADOWRUN[0] + " style:capeoria style-rating:6 initiative-dice:2")
    assert table.result.ephemeral and "Style rating 6 · Initiative dice 2" in said and "Style: Capoeira" in said


async def test_import_shows_what_was_read_and_what_was_not(table):
    said = await table.do(f"ann /character import file:{SHEETS / 'twilight-blog.txt'}")
    assert "STR 7 · AGL 8 · CON 6 · Initiative 4" in said
    assert "such as EDU 5  CHA 4" in table.field("Not used")


async def test_one_bad_row_saves_nothing(table):
    await table.do("ann /character import")
    await table.refused(r"ann <sheet:Name,STR,AGL,CON,Init\nAnn,8,7,6,5\nBob,high,5,5,3>", "Line 3")
    assert "no characters" in await table.do("ann /character list")


async def test_replacing_asks_first_and_the_question_survives_a_restart(table):
    stronger = ("ann /character import", r"ann <sheet:Name: ANN\nSTR 9 AGL 7 CON 6 Init 5>")
    assert "You already have ANN" in await table.do(TWILIGHT[0], *stronger)
    assert "STR 8" in await table.do("ann [Cancel]", "ann /character show sheet:ann")
    assert "STR 9" in await table.do(*stronger, "restart", "ann [Replace]", "ann /character show sheet:ann")


async def test_export_then_import(table, tmp_path):
    await table.do(
        SHADOWRUN[0].replace("Van", "*Van*") + " style:Sumo (throw +2) weapon:Chain (reach 2, (STR+1)M stun)"
    )
    (tmp_path / "van.txt").write_bytes(await table.file("van /character export sheet:*van"))
    await table.do(f"bob /character import file:{tmp_path / 'van.txt'}")
    assert await table.do("bob /character show sheet:*") == await table.do("van /character show sheet:*")


async def test_edit_and_delete(table):
    await table.do(TWILIGHT[0], TWILIGHT[0].replace("Ann", "Zoe"), "ann /character edit sheet:Zoe")
    await table.refused(r"ann <sheet:Name: ann\nSTR 9 AGL 7 CON 6 Init 5>", "already have")
    await table.do("ann /character edit sheet:Zoe", r"ann <sheet:Name: Zed\nSTR 9 AGL 7 CON 6 Init 5>")
    await table.refused("bob /character delete sheet:Zed", "no characters")
    assert "Zed" in await table.do("ann /character delete sheet:Zed", "ann [Cancel]", "ann /character list")
    assert "Zed" not in await table.do("ann /character delete sheet:Zed", "ann [Delete]", "ann /character list")


async def test_one_name_in_both_games(table):
    await table.do(TWILIGHT[0], SHADOWRUN[0].replace("van /", "ann /").replace("Van", "Ann"))
    await table.refused("ann /character show sheet:Ann", "Ann (shadowrun) or Ann (twilight)")
    assert "Body 5" in await table.do("ann /character show sheet:Ann (shadowrun)")


async def test_limits(table, tmp_path):
    (big := tmp_path / "big.txt").write_bytes(b"x" * (256 * 1024 + 1))
    await table.refused(f"ann /character import file:{big}", "256 KB")
    assert [request.method for request in table.requests] == ["POST"]
    await table.do(*(f"ann /character import file:{squad(tmp_path, first, 100)}" for first in (0, 100)))
    assert "Saved 100 characters" in table.said
    await table.refused(TWILIGHT[0], "200 characters")
    assert "page (3 of 5)" in await table.do("ann /character list", "ann [Next page]", "ann [Next page]")
    assert "x99" in await table.do("gm /encounter open rules:twilight", "ann [Join]", *["ann [More characters]"] * 7)
