"""C37 at the table. Ann's capacities are 12 for the head, 42 for the chest and 28 elsewhere."""

import io
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from bot.encounters import tending
from bot.store import damage
from rules.record.audit import verify
from tests.cogs.commands.test_privacy import DAY, erasing, on_disk, rows
from tests.support.table import SHADOWRUN, TWILIGHT, labels

SHEET = "str:8 agl:7 con:6 initiative:5"


def close(gm="gm"):
    return f"{gm} /encounter close", f"{gm} [Close encounter]"


def scene(gm, *players, rules="twilight"):
    return f"{gm} /encounter open rules:{rules}", *(f"{each} /join" for each in players), *close(gm)


HURT = (*TWILIGHT, "gm /gm damage target:Ann amount:25 location:chest", *close())
STUNNED = (*SHADOWRUN, "gm /gm damage target:Van amount:2", *close())


async def suggested(table, user, command):
    return [each.partition(" · ")[0] for each in await table.suggest(user, f"party {command}", "sheet")]


async def is_a_stranger(table, user):
    for command in ("show", "heal", "heal sheet:Ann", "rest time:1d", "remove sheet:Ann"):
        await table.refused(f"{user} /party {command}", "You have no party")
    await table.refused(f"{user} /forecast against:novice", "you have none yet")
    assert [await suggested(table, user, each) for each in ("heal", "rest", "remove")] == [[], [], []]


async def test_the_gm_and_the_owners_see_the_party_in_private(table):
    await table.do(*HURT)
    for user in ("gm", "bob"):
        said = await table.do(f"{user}@side /party show")
        assert "Ann: chest 25/42 (slight)" in said and "unhurt" in said and not table.posts
        assert ("Rest…" in said) == (user == "gm")
    assert Image.open(io.BytesIO(await table.file("gm /party show"))).width == 600
    await is_a_stranger(table, "cat")


async def test_only_the_gm_heals_and_only_gm_or_owner_removes(table):
    await table.do(*HURT)
    for command in ("heal", "heal sheet:Ann", "rest time:1w"):
        await table.refused(f"ann /party {command}", "Only the party's GM")
    await table.refused("bob /party remove sheet:Ann", "Only Ann's owner")
    assert [await suggested(table, "bob", each) for each in ("heal", "rest", "remove")] == [[], [], ["Bob"]]
    assert await table.suggest("gm", "party rest", "sheet") == ["Ann · chest 25", "Bob · unhurt"]
    await table.do("gm /party remove sheet:Bob", "ann /party remove sheet:ann")
    for user in ("gm", "ann", "bob"):
        await is_a_stranger(table, user)
    assert "chest 25" in await table.do("ann /character show")


async def test_the_name_of_anothers_character_is_not_taken_for_the_beginning_of_ones_own(table):
    await table.do(*HURT, f"cat /character create twilight name:Anna {SHEET}", *scene("gm", "cat"))
    await table.refused("cat /party remove sheet:Ann", "Only Ann's owner")


async def test_a_character_goes_to_the_gms_of_its_last_encounter(table):
    await table.do(*HURT, "gm /party show", "gm [Rest]", *scene("dm", "ann"))
    await table.refused("gm <time:1w>", "Bob is unhurt")
    await table.refused("gm /party heal sheet:Ann", "no member of the party called")
    assert "Ann" not in await table.do("gm /party show") + await table.do("bob /party show")
    assert "Bob" not in await table.do("dm /party show") and "chest 25" in table.said


async def test_every_gm_at_closing_has_the_party_but_no_former_one_nor_the_manager_who_closes(table):
    table.add_manager("mod")
    await table.do(*HURT[:-2], "gm /encounter gm user:dm", "gm /encounter gm user:cat", "bob /leave")
    await table.do("dm /encounter gm user:gm remove:True", *close("mod"))
    for user in ("gm", "mod"):
        await is_a_stranger(table, user)
    assert await suggested(table, "cat", "heal") == await suggested(table, "dm", "heal") == ["Ann", "Bob"]
    assert "Next page" not in await table.do("ann /party show")
    await table.do("cat /party remove sheet:Ann")
    assert await suggested(table, "dm", "heal") == ["Bob"]


async def test_a_gm_who_plays_elsewhere_sees_that_party_and_cannot_heal_it(table):
    await table.do(*HURT, f"cat /character create twilight name:Cat {SHEET}", *scene("bob", "cat"))
    assert "Cat" in await table.do("bob /party show") and "Ann" not in table.said
    assert "Ann" in await table.do("bob [Next page]") and "Rest…" not in table.said
    await table.refused("bob /party heal sheet:Ann", "another GM's party")
    await table.refused("bob /party heal", "Cat has no damage")
    assert "Ann" not in await table.do("cat /party show")


async def test_practice_stock_sheets_and_npcs_make_no_party(table):
    await table.do(*TWILIGHT, "gm /encounter set setting:wounds value:practice", *close())
    await table.do(
        "ann /encounter open rules:twilight", "ann /npc add sheet:Ann", "bob /join sheet:elite", *close("ann")
    )
    assert not table.with_button("Rest")
    for user in ("gm", "ann", "bob"):
        await is_a_stranger(table, user)


async def test_a_party_is_of_one_server(table):
    await table.do(*HURT)
    users = {name: member.user for name, member in table.members.items()}
    table.guild, table.channels = table.new_guild(), {}
    table.members = {name: table.guild.add_member(user) for name, user in users.items()}
    await table.do("restart")
    for user in ("gm", "ann"):
        await is_a_stranger(table, user)


async def test_namesakes_are_told_apart_by_owner_and_game(table):
    await table.do(
        *HURT,
        f"cat /character create twilight name:ann {SHEET}",
        "cat /character create shadowrun name:Ann body:4 quickness:4 strength:4 intelligence:3 willpower:3",
        *scene("gm", "cat"),
        *scene("gm", "cat", rules="shadowrun"),
    )
    assert await suggested(table, "gm", "heal") == ["Ann (ann)", "Ann (cat) (shadowrun)", "ann (cat) (twilight)", "Bob"]
    await table.refused("gm /party heal sheet:Ann", "could be Ann (ann), Ann (cat) (shadowrun) or")
    assert "Ann (ann) is healed (chest 25)" in await table.do("gm /party heal sheet:Ann (ann) · chest 25")


async def test_a_member_stays_through_a_new_sheet_and_goes_when_deleted(table):
    await table.do(*HURT, "gm /party rest time:2d", f"ann /character create twilight name:Ann {SHEET}", "ann [Replace]")
    await table.do("ann /character edit sheet:Ann", "ann <sheet:Name: Anka\\nSTR 8 AGL 7 CON 6 Initiative 4>")
    assert "Anka: chest 25 → 21" in await table.do("gm /party rest time:1d")
    assert "Ann rests for 2 days" in await table.do("gm /history show encounter:Rolls outside encounters")
    await table.do(
        "ann /character delete sheet:Anka", "ann [Delete]", f"ann /character create twilight name:Anka {SHEET}"
    )
    assert await suggested(table, "gm", "heal") == ["Bob"] and rows(table, "parties") == 1
    await is_a_stranger(table, "ann")


async def test_healing_takes_each_games_options_and_is_a_ruling(table):
    await table.do(*HURT)
    await table.refused("gm /party heal track:stun", "does not take “track:stun”")
    await table.do(*STUNNED)
    await table.refused("gm /party heal amount:0", "amount must be")
    await table.refused("gm /party heal location:head", "The party has no head damage")
    await table.refused("gm /party heal sheet:Van location:head", "does not take “location:head”")
    assert "Ann" not in await table.do("gm /party heal amount:1 track:stun") and len(table.posts) == 1
    said = await table.do("gm /party heal amount:4")
    assert "Ann (chest 4, leaving chest 21) and Van (" in said
    await table.do("gm /party rest time:90 minutes sheet:an")
    said = await table.do("bob /history show only:rulings")
    assert "/party heal amount:4" in said and "/party rest time:1h 30m sheet:Ann" in said


async def test_a_rest_is_one_card_with_its_dice_behind_a_button(table):
    await table.do(*HURT, *SHADOWRUN, "gm /gm damage target:Van amount:2")
    await table.do("gm /gm damage target:Scum amount:10 track:physical", *close())
    said = await table.do("gm /party rest time:45m | d6 6 5 1 1 1, d6 1 1 2 2 2")
    assert len(table.posts) == 1 and "The party rests for 45 minutes" in said and "successes" not in said
    assert "Ann: chest still 25\n\u2003Next: chest to 21 in 2d 23h 15m\nVan: stun 2 → 1" in said
    assert "stun is tested again in 45m" in said and "Unhurt: Bob\nDying, which rest cannot heal: Scum" in said
    said = await table.do("restart", "cat [Show the dice]")
    assert "Stun 2, Body 5 at TN 3: [6 5] 1 1 1 → 2 successes; to 1 in 30m" in said and not table.posts
    assert "nothing heals in 1h" in said and "Scum is dying" in said
    assert "stun is tested again in 45m" in await table.do("van /party show")
    await table.do("gm /party rest time:45m")


async def test_the_summary_offers_its_gm_a_rest(table):
    await table.do(f"cat /character create twilight name:Cat {SHEET}", *scene("dm", "cat"))
    await table.refused("dm [Rest]", "Cat is unhurt")
    await table.do(*HURT, "restart")
    for user in ("ann", "dm", "eve"):
        await table.refused(f"{user} [Rest]", "Only this encounter's GM")
    await table.do("gm [Rest]")
    await table.refused("gm <time:soon>", "with its unit")
    assert "Ann: chest 25 → 21" in await table.do("gm [Rest]", "gm <time:3 days>") and len(table.posts) == 1
    assert (
        "Ann: chest 21 → 0" in await table.do("gm /party show", "gm [Rest]", "gm <time:1d>") and len(table.posts) == 1
    )
    await table.do(*scene("dm", "ann", "bob"))
    [_, summary, _] = table.with_button("Rest")
    tapped = await table.member("gm").click(summary, label="Rest…")
    assert "You have no party" in tapped.response.content


async def test_members_roll_in_order_of_name(table):
    await table.do(*SHADOWRUN, "gm /gm damage target:* amount:1", *close())
    said = await table.do("gm /party rest time:15m | d6 3 3 3 3, d6 3 1 1 1 1")
    assert "Scum: stun 1 → 0, and is unhurt\nVan: stun still 1" in said


async def test_a_rest_that_would_do_nothing_is_refused(table):
    await table.do(*TWILIGHT, "gm /gm condition target:Bob condition:dead", *close())
    await table.refused("gm /party rest time:1w", "Ann is unhurt and Bob is dead")
    assert "Bob is healed (alive again)" in await table.do("gm /party heal")
    await table.refused("gm /party rest time:8", "with its unit")
    await table.refused("gm /party rest time:2y", "a minute to a year")
    assert await table.suggest("gm", "party rest", "time", "1.5 days") == ["1d 12h"]
    assert "8h · hours" in await table.suggest("gm", "party rest", "time", "8")


async def test_a_rest_during_a_fight_leaves_the_fighter_alone_and_the_dice_provable(table):
    await table.do(*STUNNED, *SHADOWRUN[2:], "gm /encounter start | d6 4 2", "gm /gm damage target:Van amount:3")
    await table.do("gm /party rest time:1h | d6 3 3 1 1 1, d6 3 3 1 1 1")
    assert "fight that they are in: Van" in table.said and (await table.fighter("Van"))["damage"] == {"stun": 5}
    await table.do("restart")
    assert len(table.with_button("Show the dice")) == 1 and "In a fight" in await table.do("gm /party show")
    assert "stun 3/10" in await table.do(*close(), "gm /party show")


async def test_an_export_with_a_rest_in_it_is_verified(table):
    await table.do(*STUNNED, *SHADOWRUN[2:], "gm /party rest time:1m | d6 1 1 1 1 1", *close())
    verify(await table.file("gm /history export format:json"))
    assert len((await table.export())["entries"][-2]["rolls"]) == 5


async def test_a_large_party_with_long_names_fits(table, monkeypatch):
    names = [f"{'*_' * 14}😀{n:02}" for n in range(30)]
    await table.do(*(f"ann /character create twilight name:{name} {SHEET}" for name in names))
    await table.do("gm /encounter open rules:twilight", *(f"ann /join sheet:{name}" for name in names))
    for location in ("chest", "abdomen", "left arm", "right arm", "left leg", "right leg"):
        await table.do(f"gm /gm damage target:* amount:50 location:{location}")
    await table.do(*close(), "gm /party rest time:4d 1m")
    assert len(table.posts) == 1 and "more" in table.said and labels(table.public()[-1]) == ["Show everybody"]
    pages = [await table.do("bob [Show everybody]"), *[await table.do("bob [Next page]") for _ in range(9)]]
    assert all(name in "".join(pages) for name in names)
    pages = [await table.do("gm /party show"), *[await table.do("gm [Next page]") for _ in range(3)]]
    assert "".join(pages).count("left leg 28/28 (slight)\n") == 30
    monkeypatch.setattr(tending, "MOST_RESTING", 29)
    await table.refused("gm /party rest time:1d", "At most 29")
    assert "more" in await table.do("gm /party heal") and len(table.posts) == 1


ZELDA = (
    f"zelda /character create twilight name:Qwerty {SHEET}",
    *TWILIGHT,
    "zelda /join",
    "gm /gm damage target:* amount:25 location:chest",
    *close(),
    "gm@camp /party rest time:1d",
    "gm@camp /party rest time:1d sheet:Qwerty",
    "gm@camp /party heal sheet:Qwerty amount:1",
    "gm@camp /party heal sheet:Ann amount:1",
)


async def test_erasing_an_owner_blanks_their_character_in_the_gms_entries(table):
    await table.do(*ZELDA, *erasing("zelda"))
    user = table.member("zelda").id
    assert not [
        each for each in (b"qwerty", b"zelda", str(user).encode(), user.to_bytes(8).lower()) if each in on_disk(table)
    ]
    said = await table.do("gm@camp /history show")
    assert said.count("A character") == 3 and "sheet:Ann" in said and "Bob rests for 1 day: chest still 25" in said
    assert await suggested(table, "gm", "rest") == ["Ann", "Bob"]


async def test_erasing_the_gm_ends_the_party_and_harms_no_character(table):
    await table.do(*ZELDA, *erasing("gm"))
    assert table.member("gm").id.to_bytes(8).lower() not in on_disk(table) and rows(table, "parties") == 0
    said = await table.do("ann@camp /history show")
    assert "an erased user" in said and "Qwerty rests for 1 day" in said and "Ann is healed (" in said
    assert "Bob: chest 25 → 16" in await table.do(*scene("dm", "bob"), "dm /party rest time:2d")
    await table.do(*erasing("zelda"))
    assert b"qwerty" not in on_disk(table)


async def test_the_button_of_an_erased_rest_says_so(table):
    table.add_manager("mod")
    await table.do(*STUNNED, "gm /party rest time:1m | d6 1 1 1 1 1")
    await table.do("mod /privacy", "mod [Erase this channel]", "mod [Erase for good]")
    await table.refused("van [Show the dice]", "erased")
    assert await suggested(table, "gm", "rest") == ["Scum", "Van"]


async def test_a_party_goes_with_its_server(table):
    await table.do(*ZELDA)
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})
    await table.wait(31 * DAY)
    assert rows(table, "parties") == 0 and b"qwerty" not in on_disk(table)


@pytest.mark.parametrize(
    ("harm", "found"),
    [
        ("UPDATE characters SET unfinished = '{\"chest\":{\"minutes\":1' WHERE name = 'Ann'", "the character 'Ann'"),
        ("UPDATE characters SET unfinished = replace(unfinished, 'chest', 'head')", "the character 'Ann'"),
        ("UPDATE parties SET character = character + 9", "the party of user"),
    ],
)
async def test_check_finds_damage_to_a_party_and_to_unfinished_healing(table, harm, found):
    await table.do(*HURT, "gm /party rest time:1d")
    with closing(sqlite3.connect(table.database)) as db:
        assert not list(damage.everywhere(db))
        db.execute(harm)
        [told] = damage.everywhere(db)
    assert found in told


async def test_with_no_encounter_the_forecast_is_the_partys(table):
    table.env.settle_timeout = 30
    await table.do(*STUNNED[:-2], "gm /gm damage target:Scum amount:10", *close())
    await table.refused("gm /forecast", "/forecast add:3 guard")
    await table.refused("gm /forecast add:novice rules:twilight", "no living Twilight")
    assert "troll" in (await table.suggest("gm", "forecast", "against", "tr"))[0]
    said = await table.do("gm /forecast add:ganger fights:2")
    assert "Forecast: the party" in said and "Players: Scum (down) and Van\nOpponents: Ganger" in said
    assert not table.posts and await table.do("van /forecast add:ganger fights:2") == said
    await table.do(*TWILIGHT, "gm /gm condition target:Bob condition:dead")
    await table.refused("gm /forecast rules:shadowrun", "encounter is Twilight")
    await table.do(*close())
    await table.refused("gm /forecast add:ganger", "rules:shadowrun or rules:twilight")
    assert "elite" in (await table.suggest("gm", "forecast", "add", "el", rules="twilight"))[0]
    assert "Players: Ann\n" in await table.do("gm /forecast add:elite rules:twilight fights:1")


@pytest.mark.parametrize(("stun", "starts_with"), [(9, {"stun": 9}), (10, {}), (30, {})])
async def test_a_quick_fight_starts_unhurt_only_for_one_who_is_out_cold(table, stun, starts_with):
    await table.do(*SHADOWRUN, f"gm /gm damage target:Van amount:{stun}", *close())
    before, table.unscripted_die = await table.do("van /character show"), lambda sides: 1
    await table.do("van /strike target:ganger", "van [Shadowrun]", any_dice=True)
    assert ("Van is out cold, but starts it unhurt" in table.said) == (not starts_with)
    assert (await table.fighter("Van"))["damage"] == starts_with
    assert await table.do(*close("van"), "van /character show") == before
    assert await suggested(table, "gm", "heal") == ["Scum", "Van"]


async def test_one_who_is_out_cold_is_still_unhurt_when_their_challenge_starts(table):
    await table.do(*SHADOWRUN, "gm /gm damage target:Van amount:10", *close())
    assert "Van is out cold, but starts it unhurt" in await table.do("van /strike target:<@scum>", "van [Shadowrun]")
    await table.do("scum [Join]", "van [Start] | d6 4 2")
    fighter = await table.fighter("Van")
    assert (fighter["damage"], fighter["conditions"]) == ({}, [])
