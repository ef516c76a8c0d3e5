"""Write the database and exports that later releases have to open: `python -m tests.tools.release_fixture NAME`."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from tests.support.table import SHADOWRUN, TWILIGHT, Table

GUILD = 1456074443980800037
CHANNELS = ("closed", "twilight", "shadowrun", "karma", "guns", "rested")
SCRIPT = {
    "twilight": [
        *TWILIGHT,
        "gm /encounter set setting:knockdown value:on save:True",
        "gm /encounter set setting:remind value:30d",
        "gm /npc add sheet:novice name:Rat weapon:garrote armor:Pot (1: head) secret:True",
        "gm /encounter start",
        "ann /roll dice:4d6!k3 # luck secret:True",
        "gm /gm hit target:Rat damage:1d4",
        "ann /move to:1",
        "ann /dive target:Bob",
    ],
    "shadowrun": [
        SHADOWRUN[0] + " style:Sumo (throw +2) weapon:Chain (reach 2, (STR+1)M stun) armor:Coat (4/2)",
        *SHADOWRUN[1:],
        "gm /encounter set setting:turns value:free",
        "gm /encounter start",
        "scum /orders maneuver:kick pool:1",
        "scum /check what:Body",
        "scum /hold target:Van part:legs option:full",
    ],
    "karma": [
        "van /character create shadowrun name:Lucky body:5 quickness:6 strength:6 intelligence:4 willpower:4"
        " unarmed:20 karma:3 armor:Vest (3/1)",
        "gm /encounter open rules:shadowrun",
        "gm /encounter set setting:idle value:30d",
        "van /join sheet:Lucky side:Crew",
        "gm /npc add sheet:2 ganger, troll side:Gang",
        "gm /gm note target:Ganger* text:drunk",
        "gm /gm condition target:Ganger 2 condition:out",
        "gm /encounter start",
        "gm /gm turn target:Ganger 1",
        "gm /orders as:Lucky defense:none karma:never",
        "gm /auto",
        "gm /orders as:Lucky karma:ask",
        "gm /gm turn target:Lucky",
        "van /kick target:Troll modifier:6",
    ],
    "guns": [
        "gm /encounter open rules:shadowrun",
        "gm /npc add sheet:samurai ranged:Betty (SMG, smartlink) weapon:stun baton at:5 flee:serious",
        "gm /npc add sheet:troll side:Crew",
        "gm /npc save target:* name:Hit team",
        "gm /gm modifier target:* amount:-2 reason:bright turns:9",
        "gm /encounter start",
        "gm /orders as:Troll defense:smart",
        "gm /gm turn target:Samurai",
        "gm /shoot target:Troll say:Down!",
        "gm /auto smart:True",
    ],
    "rested": [
        "bob /character create twilight name:Sarge str:6 agl:5 con:5 initiative:3",
        "gm /encounter open rules:twilight",
        "bob /join sheet:Sarge",
        "gm /npc add sheet:novice",
        "gm /encounter start",
        "gm /gm damage target:Sarge amount:6 location:left arm",
        "gm /encounter close",
        "gm [Close encounter]",
        "gm /party rest time:12h",
    ],
}


class FixtureTable(Table):
    def new_guild(self):
        """Ids are handed out in turn, and each slash command has taken one. Wind back to where the fixtures began."""
        backend = self.env.backend
        milliseconds, first = divmod(GUILD, 1 << 22)
        backend._sequences[milliseconds] = first
        backend._reserved_ids = {each for each in backend._reserved_ids if each < GUILD}
        return super().new_guild()


def take_seats(table):
    """In a fixed order, which gives members and channels the ids that the fixture has for them."""
    for name in ("gm", "ann", "bob", "van", "scum"):
        table.member(name)
    for name in CHANNELS:
        table.channel(name)


async def write(folder):
    table = FixtureTable(folder / "haymaker.db", scripted_dice=False)
    async with table.running():
        take_seats(table)
        closed = [
            "gm /encounter open rules:shadowrun name:The alley",
            "gm /npc add sheet:ganger count:2",
            "gm /encounter start",
        ]
        closed += [f"gm /{move} target:Ganger {n}" for move in ("attack", "hold", "kick") * 3 for n in (1, 2)]
        for channel, lines in (
            {"closed": [*closed, "gm /undo", "gm /encounter close", "gm [Close encounter]"]} | SCRIPT
        ).items():
            await table.do(*(line.replace(" ", f"@{channel} ", 1) for line in lines))
            (folder / f"{channel}.json").write_bytes(await table.file(f"gm@{channel} /history export format:json"))
        cards = [card for channel in SCRIPT for card in table.with_button("Take it", channel)]
        ids = [button.custom_id for card in cards for button in card.components[0].children]
        (folder / "buttons.txt").write_text("\n".join(ids) + "\n")
    (folder / "haymaker.db.lock").unlink()
    with closing(sqlite3.connect(table.database)) as db:
        # A new simulated server hands out the same ids again, which real Discord never does.
        db.executescript(
            "UPDATE entries SET interaction = -rowid; UPDATE messages SET posted = CAST('{}' AS BLOB); VACUUM"
        )


if __name__ == "__main__":
    target = Path(__file__).parents[1] / "fixtures" / "releases" / sys.argv[1]
    target.mkdir(parents=True)
    asyncio.run(write(target))
