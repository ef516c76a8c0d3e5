"""The buttons of a waiting card, and those that show all of a long entry."""

from collections.abc import Callable
from functools import partial

from discord.ui import Select, TextInput

from bot.encounters import reading
from bot.store.records import Entry
from cogs.interaction.call import Call
from cogs.interaction.delivery import perform
from cogs.interaction.routes import answers, route
from cogs.views import post
from cogs.views.fight.run import working_page
from cogs.views.post import Post, option
from cogs.views.reports.damage import told_or_damaged
from cogs.views.sheets.party import in_full
from rules import commands as c
from rules.engine import defenses
from rules.engine.answers import exchange_to_answer
from rules.errors import Refusal, quote
from rules.terms import DEFENSE_NAMES, MANEUVER_NAMES, PARTS, among, one_of


@route("defend", in_encounter=True)
async def _defend(call: Call, exchange: str, defense: str, maneuver: str = "", part: str = "", pool: str = "") -> None:
    if pool and not pool.isdecimal():
        raise Refusal(f"Pool dice has to be a number, not {quote(pool)}.")
    command = c.Defend(
        one_of(defense, DEFENSE_NAMES),
        among(maneuver, MANEUVER_NAMES),
        among(part, PARTS),
        int(pool) if pool else None,
        exchange=int(exchange),
    )
    await perform(call, command)


@route("karma", in_encounter=True)
async def _reroll(call: Call, exchange: str) -> None:
    await perform(call, c.Karma(exchange=int(exchange)))


@route("keep roll", in_encounter=True)
async def _keep_roll(call: Call, exchange: str) -> None:
    await perform(call, c.Karma(keep=True, exchange=int(exchange)))


@route("karma serious", in_encounter=True)
async def _keep_until_serious(call: Call, exchange: str) -> None:
    await perform(call, c.Karma(serious=True, exchange=int(exchange)))


@route("choose", in_encounter=True)
async def _ask_how_to_defend(call: Call, exchange: str) -> None:
    encounter = await call.encounter()
    waiting = exchange_to_answer(
        encounter.fight, c.Defend("none", exchange=int(exchange), by=encounter.caller(call.user))
    )
    choices = [(each, each.pool.most) for each in defenses.every_way(encounter.fight, waiting, pool=0)]
    ways = [
        option(
            f"{defense.name.title()}: {defense.rolls}" + (f", taking the {defense.part}" if defense.part else ""),
            f"{defense.name}/{defense.maneuver or ''}/{defense.part or ''}",
            f"Up to {most} pool dice" if most else "No pool dice",
        )
        for defense, most in choices
    ]
    largest, inputs = max(most for _, most in choices), dict[str, post.Input]()
    if len(ways) > 1 or not largest:
        inputs["Defense"] = Select(custom_id="way", options=ways, required=True)
    if largest >= post.MOST_OPTIONS:
        inputs[f"Pool dice, 0 to {largest}"] = TextInput(custom_id="pool", required=False, max_length=2)
    elif largest:
        pools = []
        for dice in range(largest + 1):
            takers = {defense.name for defense, most in choices if most >= dice}
            only = f"Only for a {takers.pop()}" if takers != {defense.name for defense, _ in choices} else ""
            pools.append(option(str(dice), dice, only))
        inputs["Pool dice"] = Select(
            custom_id="pool", options=pools, required=False, min_values=0, placeholder="The usual number"
        )
    title = f"{encounter.fight[waiting.target].name} defends"
    await call.open_form(post.form(title, inputs, "chosen", encounter.id, exchange, ways[0].value))


@route("chosen", in_encounter=True)
async def _defend_as_chosen(call: Call, exchange: str, only_way: str = "") -> None:
    given = answers(call)
    defense, maneuver, part = given.get("way", only_way).split("/")
    await _defend(call, exchange, defense, maneuver, part, given.get("pool", "").strip())


async def _show_page(view: Callable[[Entry, int], Post], call: Call, n: str, page: str) -> None:
    def tell(entry: Entry | None) -> Post:
        if entry is None:
            raise Refusal("That has been erased from the history.")
        return told_or_damaged(lambda each: view(each, int(page)), entry)

    await call.update_private_reply(
        await call.read_history(lambda db: reading.one_entry(db, call.channel, call.user, int(n)), tell)
    )


route("working")(partial(_show_page, working_page))
route("tended")(partial(_show_page, in_full))
