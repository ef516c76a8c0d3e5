from tests.support.table import TWILIGHT

NOTE = "limps, and keeps one hand on the detonator in his left pocket"[:60]


async def mob(table, count, name="Thug"):
    await table.do(*TWILIGHT, f"gm /npc add sheet:novice name:{name} count:{count}", "gm /encounter start")
    await table.do("gm /gm damage target:* amount:3 location:chest", f"gm /gm note target:* text:{NOTE}", any_dice=True)
    return table.board()


async def test_notes_stay_while_there_is_room(table):
    board = await mob(table, 8)
    assert board.count(NOTE) == 10 and "(chest 3/" in board and "/status" not in board


async def test_notes_are_shed_before_wounds(table):
    board = await mob(table, 48)
    assert board.count(" 3/") == 50 and NOTE not in board and "notes are in /status" in board


async def test_the_barest_board_still_says_who_is_hurt(table):
    assert (await mob(table, 48, "_" * 29)).count("slight wound") == 48
