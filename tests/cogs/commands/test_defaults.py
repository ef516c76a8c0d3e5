"""Results that are right with nothing set and nothing remembered."""

from tests.support.table import BRAWL, DUEL, SHADOWRUN, TWILIGHT

ORDERS_ALONE = (
    "gm /encounter open rules:twilight",
    "gm /npc add sheet:novice name:Red side:Reds auto:True",
    "gm /npc add sheet:novice name:Blue auto:True",
)
THREE_TURNS_OF_MISSES = "d20" + " 10" * 6
MASKED = (TWILIGHT[0], *TWILIGHT[2:4], "gm /npc add sheet:elite name:Mask secret:True", "gm /orders defense:none")


async def test_the_turn_card_says_why_orders_are_not_playing(table):
    assert "Orders pause" in await table.do(*ORDERS_ALONE, f"gm /encounter start | {THREE_TURNS_OF_MISSES}")
    assert "Turn 7" in await table.do(f"gm [Auto] | {THREE_TURNS_OF_MISSES}")
    assert "Orders pause" in await table.do("gm /undo")
    assert "Orders rest" in await table.do("gm /gm condition target:Blue condition:out")
    assert "Orders" not in await table.do("gm /orders action:ask as:Red")


async def test_a_shooters_successes_meet_ballistic_armor_unless_the_gm_says_not(table):
    await table.do(*SHADOWRUN[2:3], "gm /npc add sheet:troll")
    assert "Ballistic −5" in await table.do("gm /gm hit target:Troll damage:9M successes:0 | d6" + " 4" * 10)
    shot = "/gm hit target:Troll damage:9M ballistic:False successes:2"
    assert "Impact −3" in await table.do(f"gm {shot} | d6" + " 6" * 10)
    assert await table.last_command() == shot
    assert "Impact −3" in await table.do("gm /gm hit target:Troll damage:9M | d6" + " 6" * 10)


async def test_a_check_by_rating_asks_whose_it_is_where_wounds_would_count(table):
    check = "van /check what:Athletics rating:2 tn:4"
    await table.do(*SHADOWRUN[:4], "van /join sheet:guard name:Spare", f"{check} | d6 4 4")
    await table.do("gm /gm damage target:Van amount:6")
    await table.refused(check, "as: Van or Spare")
    assert "wounds +3" in await table.do("gm /gm condition target:Spare condition:dead", f"{check} | d6 4 4")


async def test_a_called_shot_has_a_location_only_if_it_lands(table):
    await table.do(*BRAWL, "van /strike target:Scum aimed:head pool:0")
    await table.do("scum /defend defense:counter pool:0 | d6 1 1 2 2 3, d6 4 1 1, d6 4 4 4 4 4")
    assert "backfires" in table.said and not table.field("Location")
    await table.do("van /strike target:Scum aimed:head pool:0")
    await table.do("scum [Take it] | d6 6 1 1 1 1 2, d6 6 6 6 6, d6 6 1 1 1")
    assert table.field("Location") == "Scum's head (called shot)"


async def test_a_blow_at_somebody_off_guard_says_that_aiming_was_free(table):
    await table.do(*TWILIGHT, "gm /gm condition target:Bob condition:surprised", DUEL[-1])
    await table.do("ann /strike target:Bob | d6 4")
    assert "aiming was free" in table.field("Location")
    await table.do("ann /strike target:Bob | d20 2", "bob [Take it] | d6 4")
    assert "free" not in table.field("Location")


async def test_a_player_gets_no_die_that_would_tell_a_secret_figure(table):
    await table.do(*MASKED, "ann /wield weapon:knife", "gm /encounter start", "gm /next")
    await table.do("ann /attack target:Mask | d20 2, d10 4, d6 5")
    assert "[5]" not in table.said
    await table.do("ann /dive target:Mask | d6 6, d10 7")
    rolls = {user: [each["rolls"] for each in (await table.export(user))["entries"]] for user in ("ann", "gm")}
    faces = {user: [roll["value"] for entry in entries for roll in entry] for user, entries in rolls.items()}
    assert faces == {"ann": [2, 4, 7], "gm": [2, 4, 5, 6, 7]}
    assert "d6" not in await table.do("ann /history dice") and "d10" in table.said


async def test_odds_say_what_they_are_for(table):
    await table.do(*SHADOWRUN, "van /odds move:kick target:Scum option:full pool:4")
    assert table.field("Take it").startswith("Full Attack, 9 dice at TN 3\n")
    await table.do("scum /wield weapon:staff", "van /odds move:kick target:Scum")
    assert table.field("Counter").startswith("Attack, 9 dice at TN 5\n")
    await table.do(*(line.replace(" /", "@two /", 1) for line in TWILIGHT), "ann@two /odds move:kick aimed:head")
    assert table.field("Block").startswith("Formidable, 6 or less\n")
