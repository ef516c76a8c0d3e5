"""C24. The secret NPC's figures are numbers that nothing else in these fights can produce."""

import json
import re

import pytest

from bot.demo.script import ScriptError
from tests.support.table import SHADOWRUN, TWILIGHT, as_read, strings

TWILIGHT_SECRETS = r"\b(17|19|37|36|38|33|72|108|57|74|83)\b|Zzyzx|Qqq|Hidden"
TWILIGHT_PLAY = [
    "gm /character create twilight name:Hidden str:19 agl:17 con:17 initiative:19 unarmed:18 armed:19 ucd:1 "
    "weapon:Zzyzx (short, +0, 1d83/83) armor:Qqq (57: head)",
    TWILIGHT[0],
    *TWILIGHT[2:4],
    "gm /npc add sheet:Hidden name:Brute secret:True armor:Qqq (57: head)",
    "gm /orders defense:ask",
    "gm /encounter set setting:late-block value:on",
    "gm [Start]",
    "gm /strike target:Ann | d20 17",
    "ann [Block] | d20 9, d6 4",
    "gm /attack target:Ann | d20 17, d10 4, d83 83",
    "ann /kick target:Brute aimed:head | d20 2",
    "gm [Block] | d20 19",
    "gm /check what:CON | d20 17",
    "gm /gm turn",
    "gm /grapple target:Ann | d20 17",
    "ann [Take it]",
    "gm /wield weapon:Zzyzx (long, +0, 1d83)",
    "ann /dive target:Brute",
    "gm [Take it] | d6 1, d10 4",
    "gm /gm hit target:Brute damage:1 location:head armor:Qqq (57: head)",
    "gm /undo",
    "gm /roll dice:1d83 # Zzyzx secret:True | d83 74",
]
SHADOWRUN_SECRETS = r"\b(23|27|29|47|53|26|19|17|58|31)\b|Zzyzx|Qqq|Hidden|Savate"
SHADOWRUN_PLAY = [
    "gm /character create shadowrun name:Hidden body:23 quickness:27 strength:29 intelligence:26 willpower:26 "
    "unarmed:19 armed:19 style:Savate reaction:47 pool:53 weapon:Zzyzx (reach 0, 31L) armor:Qqq (58/17)",
    SHADOWRUN[0].replace("van /", "ann /").replace("Van", "Ann"),
    SHADOWRUN[2],
    "ann /join",
    "gm /npc add sheet:Hidden name:Brute secret:True",
    "gm /orders defense:ask pool:17",
    "gm [Start] | d6 1 6",
    "gm /attack target:Ann pool:17",
    f"ann [Take it] | d6 4 {'1 ' * 35} {'1 ' * 10}",
    "gm /act what:grins simple:True pool:17",
    "gm /gm turn target:Ann",
    "ann /strike target:Brute pool:0",
    f"gm /defend defense:parry pool:0 | d6 5 1 1 1 1 {'1 ' * 19} {'2 ' * 23}",
    "ann /strike target:Brute pool:0",
]
AS_A_PLAYER = [
    *(f"ann /{move} target:Brute" for move in ("status", "gm edit", "gm heal", "npc remove", "sweep", "escape")),
    *(f"ann /odds move:{move} target:Brute" for move in ("kick", "dive", "throw", "hold", "escape")),
    *(
        f"ann /{line} as:Brute"
        for line in ("orders", "check what:Armed", "next", "wield weapon:none", "defend defense:parry pool:99")
    ),
    *(f"ann /character {verb} sheet:Hid" for verb in ("show", "export", "edit", "delete")),
    *("ann /board", "ann /status", "ann /history dice", "ann /history show fighter:Brute", "ann /privacy", "ann /undo"),
    *("ann [Act]", "ann [Show]", "ann [Choose]", "ann /history show", "ann [Older]", "ann [Older]"),
]
# Hashes, times, ids, entry numbers, and faces that nobody rolled.
NOISE = r"[0-9a-f]{64}|\d{4}-\d\d-\d\d[T ][\d:]+|\d{15,}|\d+ \w+ 20\d\d|"
NOISE += r"#\d+|^\d+,|\"n\": \d+|\d+ history|\d+:\xa00"


async def seen_by_the_player(table):
    texts = [[*strings([each.to_dict() for each in message.embeds]), message.content] for message in table.public()]
    texts += [[child.label for row in message.components for child in row.children] for message in table.public()]
    for line in AS_A_PLAYER:
        try:
            texts.append([await table.do(line)])
        except ScriptError:  # that button is not there at this moment
            assert "[" in line
    for command in table.bot.tree.walk_commands():
        for parameter in getattr(command, "parameters", ()):
            if parameter.autocomplete and parameter.display_name in ("target", "as", "toward", "sheet", "fighter"):
                texts.append(await table.suggest("ann", command.qualified_name, parameter.display_name))
    for kind in ("json", "csv", "markdown"):
        texts.append([(await table.file(f"ann /history export format:{kind}")).decode()])
    return re.sub(NOISE, "", as_read("\n".join(text for group in texts for text in group)), flags=re.MULTILINE)


@pytest.mark.parametrize(
    ("play", "secrets", "pause"),
    [(TWILIGHT_PLAY, TWILIGHT_SECRETS, 12), (SHADOWRUN_PLAY, SHADOWRUN_SECRETS, 8)],
    ids=["twilight", "shadowrun"],
)
async def test_c24_a_player_finds_the_figures_nowhere_until_they_are_revealed(table, play, secrets, pause):
    for part in (play[:pause], play[pause:]):
        await table.do(*part)
        seen = await seen_by_the_player(table)
        assert "Brute" in seen and not [found[0] for found in re.finditer(f".{{0,40}}(?:{secrets}).{{0,20}}", seen)]
    export = await table.export("ann")
    assert {roll["n"] for entry in export["entries"] for roll in entry["rolls"]} == {None}
    assert "Zzyzx" in await table.do("gm /status target:Brute") and re.search(
        secrets, await table.do("gm /history show")
    )
    await table.do("gm /encounter close", "gm [Close encounter]")
    assert not re.findall(secrets, await seen_by_the_player(table))
    await table.do("gm [Reveal]")
    assert "Qqq" in json.dumps(await table.export("ann"))


async def test_a_command_that_names_secret_figures_is_not_answered_in_public(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:elite name:Brute secret:True")
    assert table.result.ephemeral and any("Brute enters" in message.content for message in table.public())


async def test_a_secret_roll_is_for_the_roller_and_the_gms_even_after_closing(table):
    assert "777" in await table.do(*TWILIGHT, "ann /roll dice:1d1000 secret:True | d1000 777")
    assert table.result.ephemeral and table.public()[-1].content.startswith("ann rolls in secret.")
    await table.do("gm /encounter close", "gm [Close encounter]")
    await table.refused("bob [Show]", "Only the roller")
    assert "777" in await table.do("gm [Show]") and "777" in await table.do("ann /history show")
    assert "777" not in await table.do("bob /history show") and "d1000" not in await table.do("bob /history dice")


async def test_dice_against_a_secret_figure_and_the_amount_of_a_hold_stay_secret(table):
    await table.do(*SHADOWRUN, "gm /npc add sheet:troll secret:True", "gm [Start] | d6 1 1 1", "gm /gm turn target:Str")
    await table.do("gm /strike target:Scum pool:0", "scum [Take it] | d6 5 1 1 1 1, d6 6 1 1 1 2, d6 6 1 1 1 3")
    await table.do("gm /hold target:Scum pool:0", "scum [Take it] | d6 5 5 5 1 1")
    assert "Stranger's hold on Scum starts" in table.said and "in Stranger's hold (arms)" in table.board()
    export = await table.export("scum")
    assert [entry["rolls"] for entry in export["entries"][-4:]] == [[]] * 4
    assert export["fighters"][1]["holds"] == [{"by": "Stranger", "kind": "hold", "amount": None}]
    assert (await table.fighter("Scum"))["holds"][0]["amount"] == 3


VILLAIN = (
    TWILIGHT[0],
    *TWILIGHT[2:4],
    "gm /character create twilight name:Reyes str:19 agl:7 con:6 initiative:1 unarmed:18 ucd:2",
    "gm /npc add sheet:Reyes name:Mask secret:True",
    "gm /encounter start",
    "ann /next",
    "gm /strike target:Ann modifier:1 | d20 19",
)
CLOSING = ("gm /encounter close", "gm [Close encounter]")
SEED = r"\b[0-9a-f]{64}\b"


async def is_hidden(table, encounter="#1"):
    """Each way to the secret has to give the same answer."""
    export = json.loads(await table.file(f"ann /history export encounter:{encounter} format:json"))
    story = (await table.file(f"ann /history export encounter:{encounter}")).decode()
    [answer] = {
        "Reyes" not in await table.do(f"ann /history show encounter:{encounter}"),
        "Unarmed 37" not in table.said,
        "Unarmed 37" not in await table.do("ann /history show entry:6"),
        "/strike" not in await table.do(f"ann /history show encounter:{encounter} only:rulings"),
        "d20" not in await table.do("ann /history dice"),
        export["fighters"][1]["sheet"] == {},
        export["dice"]["seed"] is None,
        export["dice"]["digest"] is None,
        export["dice"]["count"] is None,
        len(re.findall(SEED, story)) == 1,
    }
    return answer


async def test_c24_secrets_and_the_seed_outlast_the_encounter_until_a_gm_reveals_them(table):
    summary = await table.do(*VILLAIN, *CLOSING)
    assert "Mask" in table.field("Opponents") and "Digest" not in summary and await is_hidden(table)
    assert "Reyes" in await table.do("gm /history show")
    table.add_manager("mod")
    for member in ("ann", "mod"):
        await table.refused(f"{member} [Reveal]", "Only a GM")
    await table.do("restart", "gm [Reveal]")
    notice, dice = table.public()[-1].content, (await table.export("ann"))["dice"]
    assert dice["seed"] in notice and dice["digest"] in notice and not await is_hidden(table)
    assert await table.last_command() == "/encounter reveal"
    await table.refused("gm [Reveal]", "no secrets")


async def test_reveal_and_close_is_offered_only_to_a_gm_with_secrets(table):
    table.add_manager("mod")
    assert "Reveal" not in await table.do(*TWILIGHT, "gm /encounter close")
    assert "Reveal" not in await table.do("gm [Close encounter]") and "seed" in table.said
    assert "Reveal and close" not in await table.do(*VILLAIN[1:], "mod /encounter close")
    summary = await table.do("gm /encounter close", "gm [Reveal and close]")
    assert (await table.export("ann"))["dice"]["seed"] in summary and not table.with_button("Reveal")
    assert "Reyes" in await table.do("ann /history show")


async def test_an_old_encounter_is_revealed_beside_a_newer_one_which_goes_on_as_it_was(table):
    await table.do(*VILLAIN, *CLOSING, *TWILIGHT[2:4], "gm /npc add sheet:elite secret:True name:Second")
    await table.do("gm /encounter set setting:remind value:1h", "gm /encounter start", "gm /next")
    assert await is_hidden(table)
    await table.refused("gm /encounter reveal encounter:#2", "still open")
    await table.refused("ann /encounter reveal", "Only a GM")
    await table.refused("gm@side /encounter reveal", "No closed encounter")
    assert "Reveal the secrets of Encounter 1?" in await table.do("gm /encounter reveal") and await is_hidden(table)
    await table.do("gm [Reveal]")
    assert not await is_hidden(table) and "elite" not in await table.do("ann /history show")
    await table.wait(3601)
    assert "The fight is waiting" in table.said and "/next" in await table.do("gm /undo")


async def test_with_no_gm_left_a_manager_may_reveal(table):
    table.add_manager("mod")
    await table.do(*VILLAIN, *CLOSING, "gm /privacy", "gm [Erase my data]", "gm [Erase for good]")
    await table.refused("ann /encounter reveal", "Only a GM")
    await table.do("mod /encounter reveal", "mod [Reveal]")
    assert (await table.export("ann"))["dice"]["seed"]
