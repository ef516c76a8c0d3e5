from pathlib import Path

from bot.store import damage
from tests.support.table import SHADOWRUN, TWILIGHT, as_read

WILD = Path(__file__).parents[2] / "fixtures" / "sheets" / "wild"
PASTE = "ann /character import"


def form_text(table, name="sheet"):
    inputs = {each["component"]["custom_id"]: each["component"] for each in table.result.modal["components"]}
    return inputs[name].get("value")


async def submit(table, **values):
    start = len(table.env.http_requests)
    table.result = await table.member("ann").submit_modal(table.result, values)
    table.note_requests(start)
    return table.said


async def test_the_preview_leads_with_what_may_be_wrong_and_folds_the_rest(table, tmp_path):
    sheet = tmp_path / "clerk.txt"
    sheet.write_bytes((WILD / "sr-archetype-footnote.txt").read_bytes().replace(b"Colt America L36", b"crossbow"))
    await table.do(f"{PASTE} file:{sheet}")
    fields = table.result.response.embeds[0].fields
    assert [each.name for each in fields] == ["Check", "Left out", "Night Clerk (Shadowrun)", "Note", "Not used"]
    assert table.field("Check").startswith("No armor found.\nTook Reaction 5, not the 9 marked *.")
    assert table.field("Left out") == "crossbow: Haymaker has no rules for it."
    assert "other entries, such as Charisma: 4" in table.field("Not used")


async def test_edit_opens_what_was_saved(table):
    await table.do(f"{PASTE} file:{WILD / 'sr-row-wrapped-skills.txt'} name:Sysop", "restart", "ann [Edit]")
    assert "Karma Pool: 4" in (text := form_text(table))
    said = await submit(table, sheet=text.replace("Quickness: 4", "Quickness: 6"))
    assert "Reaction 6" in said and "Combat Pool follows its formula, from 7 to 8" in said


async def test_several_sheets_get_a_menu(table):
    await table.do(PASTE, r"ann <sheet:Name,STR,AGL,CON,Init\nAnn,8,7,6,5\nBob,6,5,5,3>", "ann {Bob}")
    assert form_text(table).startswith("Name: Bob\n")


async def test_fix_marks_the_gaps_and_outlives_a_restart(table):
    await table.refused(f"{PASTE} file:{WILD / 'sr-notes-blank-attributes.txt'}", "needs Strength, Intelligence and")
    await table.do("restart", "ann [Fix]")
    text = form_text(table)
    assert "Quickness: 4\nStrength: ???\nIntelligence: ???\n" in text and "Armor: Armor Jacket (5/3)" in text
    assert "Willpower has to be" in await submit(table, sheet=text.replace("???", "4", 2))
    await table.do("ann [Fix]")
    assert "Saved 1 character" in await submit(table, sheet=form_text(table).replace("???", "3"))
    assert "Strength 4 · Intelligence 4 · Willpower 3" in table.said
    assert "draft has gone" in await table.do("ann [Fix]")


async def test_a_refused_paste_is_not_lost(table):
    await table.do(PASTE + " name:Ann")
    assert "no sheet here" in await submit(table, sheet="Dear diary", name=form_text(table, "name"))
    await table.do("ann [Fix]")
    assert (form_text(table), form_text(table, "name")) == ("Dear diary", "Ann")
    await submit(table, sheet="STR 8 AGL 7 CON 6, very quick")
    await table.do("ann [Back to my text]")
    assert form_text(table) == "STR 8 AGL 7 CON 6, very quick"


async def test_sheets_that_the_form_has_no_room_for_wait_in_the_draft(table, tmp_path):
    rows = "".join(f"Fighter {n},{'high' if n == 77 else 8},7,6,5\n" for n in range(100))
    (path := tmp_path / "squad.csv").write_text("Name,STR,AGL,CON,Init\n" + rows)
    await table.refused(f"{PASTE} file:{path}", "Line 79")
    await table.do("ann [Fix]")
    opened, text = table.result, form_text(table)
    assert text.startswith("Name: Fighter 77\n") and text.count("Name:") < 100
    await table.do(f"{PASTE} file:{path}")
    table.result = opened
    assert "only the sheets in the form are left" in await submit(table, sheet=text)
    await table.do(f"{PASTE} file:{path}", "ann [Fix]")
    assert "Saved 100 characters" in await submit(table, sheet=text.replace("???", "9"))


async def test_the_form_shows_both_games_and_takes_a_file(table):
    await table.do(PASTE)
    example = table.result.modal["components"][0]["component"]["placeholder"]
    file = ("latch.json", (WILD / "sr-foundry-character.json").read_bytes())
    assert "Latch (Shadowrun)" in await submit(table, file=file)
    await table.do(PASTE)
    assert "both a text and a file" in await submit(table, sheet=example, file=file)
    await table.do("ann [Fix]")
    said = await submit(table, sheet=form_text(table))
    assert "Ann (Twilight: 2000)" in said and "Van (Shadowrun)" in said


async def test_a_pdf_is_refused_for_being_one(table, tmp_path):
    (path := tmp_path / "runner.pdf").write_bytes(b"%PDF" + b"x" * 300_000)
    await table.refused(f"{PASTE} file:{path}", "That file is a PDF")
    await table.do("ann [Fix]")
    assert table.result.modal["title"] == "Import characters"


async def test_a_file_that_is_not_unicode(table, tmp_path):
    (path := tmp_path / "squad.csv").write_bytes("Name;STR;AGL;CON;Init\nŁukasz;8;7;6;5".encode("cp1250"))
    assert "read the file as Windows-1252" in await table.do(f"{PASTE} file:{path}")


async def test_a_sheet_that_would_replace_one_can_be_edited_first(table):
    await table.do(TWILIGHT[0], PASTE, r"ann <sheet:Name: Ann\nSTR 9 AGL 7 CON 6 Init 5>", "ann [Edit]")
    await submit(table, sheet=form_text(table).replace("Ann", "Annie"))
    assert "You have 2 characters" in await table.do("ann /character list")


async def test_a_refused_edit_is_not_lost(table):
    await table.do(TWILIGHT[0], "ann /character edit sheet:Ann")
    typed = form_text(table).replace("STR: 8", "STR: 9").replace("Weapon:", "Weapon: lightsaber")
    assert "lightsaber" in await submit(table, sheet=typed)
    await table.do("ann [Fix]")
    assert form_text(table) == typed
    assert "STR 9" in await submit(table, sheet=typed.replace("lightsaber", "knife"))
    assert "You have 1 character" in await table.do("ann /character list")


async def test_each_opening_of_a_form_has_its_own_id_and_released_forms_still_work(table):
    await table.do(*SHADOWRUN)
    for line in ("van /character edit sheet:Van", "gm /gm edit target:Van"):
        ids = {(await table.do(line), table.result.modal["custom_id"])[1] for _ in range(2)}
        assert len(ids) == 2 and len({each.rpartition(":~")[0] for each in ids}) == 1
    await table.do(TWILIGHT[0], "ann /character edit sheet:Ann")
    table.result.modal["custom_id"] = table.result.modal["custom_id"].rpartition(":~")[0]
    assert "STR 9" in await submit(table, sheet=form_text(table).replace("STR: 8", "STR: 9"))


async def test_erasure_takes_the_draft(table):
    await table.do(PASTE, "ann <sheet:Dear diary>", "ann /privacy", "ann [Erase my data]", "ann [Erase]")
    assert "draft has gone" in await table.do("ann [Fix]")


async def test_text_stays_text(table):
    await table.do(PASTE, r"ann <sheet:Ann\nSTR 8 AGL 7 CON 6 Init 5\nWeapon: @everyone [x](y)>")
    value = table.result.response.embeds[0].fields[1].value
    assert "@everyone" not in value and r"\[x\]" in value and "[x](y)" in as_read(value)


async def test_names_with_commas_can_be_listed(table):
    await table.do(f"gm /character import file:{WILD / 'tw-roster.csv'}", "gm /encounter open rules:twilight")
    await table.do("gm /npc add sheet:Nowak, Adam, novice, lis, ewa")
    await table.do("gm [Add NPCs]", r"gm <sheet:2 Nowak, Adam\nLis, Ewa x1\nveteran>")
    names = ["Nowak, Adam", "Novice", "Lis, Ewa", "Nowak, Adam 2", "Nowak, Adam 3", "Lis, Ewa 2", "Veteran"]
    assert [each["name"] for each in (await table.export())["fighters"]] == names


async def test_details_show_each_value_beside_its_source_and_all_the_rest(table):
    await table.do(f"{PASTE} file:{WILD / 'sr-other-people.txt'}")
    assert table.field("Left out").startswith("Rival: Tiny, Armed Combat 8 and To buy next: katana, armor jacket")
    said = await table.do("restart", "ann [Details]")
    assert "Body 5 ← line 2: Body 5" in said and "Unarmed 5 ← line 3: Unarmed Combat 5" in said
    assert "line 4: Rival: Tiny, Armed Combat 8\nline 5: To buy next: katana, armor jacket" in said


async def test_details_come_in_pages_and_lose_nothing(table, tmp_path):
    notes = [f"Rumor {n} is about the bridge at Kalisz." for n in range(120)]
    (path := tmp_path / "ann.txt").write_text("\n".join(["Ann", "STR 8 AGL 7 CON 6 Init 5", *notes, "Wants: an axe"]))
    pages = [await table.do(f"{PASTE} file:{path}", "ann [Details]")]
    pages += [await table.do("ann [Next page]") for _ in range(3)]
    assert "Not used\nline 123: Wants: an axe" in pages[0]
    assert all(note.rstrip(".") in "".join(pages) for note in notes)


async def test_what_was_left_over_outlives_fix_and_replace(table):
    sheet = r"ann <sheet:Van\nB5 Q6 S6 I4\nReaction 5/7\nRival: Tiny, Armed Combat 8\nBike 3>"
    for question in ([], ["ann [Replace]"]):
        assert "Reaction could be 5 or 7" in await table.do(PASTE, sheet)
        assert "line 5: Bike 3" in await table.do("ann [Details]")
        await table.do("ann [Fix]")
        assert "Reaction: ???" in (text := form_text(table))
        await submit(table, sheet=text.replace("???", "7"))
        await table.do(*question) if question else None
        assert "Saved 1" in table.said and "Tiny, Armed Combat 8" in table.field("Left out")
        said = await table.do("ann [Details]")
        assert "line 5: Bike 3" in said and "Body 5 ← line 2: B 5" in said and "Reaction 7 ← line 13" in said


async def test_details_go_with_the_character_or_with_erasure(table):
    for steps in (
        ("ann /character delete sheet:Ann", "ann [Delete]"),
        ("ann /privacy", "ann [Erase my]", "ann [Erase]"),
    ):
        await table.do(PASTE, r"ann <sheet:Ann\nSTR 8 AGL 7 CON 6 Init 5\nBorn in Lodz>", *steps)
        assert "details have gone" in await table.do("ann [Details]")


async def test_a_workbook(table):
    said = await table.do(f"{PASTE} file:{WILD / 'tw-roster.xlsx'}")
    assert "Saved 2 characters" in said and "flak jacket; steel helmet" in said


async def test_a_refused_import_is_no_damage_to_the_database(table):
    await table.do(PASTE, "ann <sheet:Dear diary>")
    assert await table.bot.database.read(lambda db: list(damage.everywhere(db))) == []
