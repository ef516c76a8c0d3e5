"""`/party`: the players' characters between fights, and the buttons that let them rest."""

from collections.abc import Callable
from contextlib import suppress

from bot.encounters import tending
from bot.encounters.transaction import Transaction
from bot.store import encounters, parties
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.delivery import publish
from cogs.interaction.routes import answers, route
from cogs.interaction.slash import group, slash, slash_for
from cogs.views.post import Post
from cogs.views.sheets import party as views
from cogs.views.text import damage_by_place, safe
from rules import commands as c
from rules.campaign import party
from rules.campaign.party import Member, Party
from rules.campaign.time_span import as_typed, read_minutes
from rules.campaign.wounds import is_dead
from rules.errors import Refusal

_USUAL_TIMES = {"1h": "an hour", "8h": "a night", "1d": "a day", "3d": "three days", "1w": "a week", "4w": "four weeks"}


def _members(allowed: Callable[[int, list[Party]], list[Member]]) -> suggestions.Suggest:
    async def source(typing: suggestions.Typing) -> suggestions.Suggested:
        return [
            (each.name, "dead" if is_dead(each.character) else damage_by_place(each.character.damage) or "unhurt")
            for each in allowed(typing.interaction.user.id, await typing.parties())
        ]

    return suggestions.suggests(source)


async def _times(typing: suggestions.Typing) -> suggestions.Suggested:
    typed = typing.typed.strip()
    with suppress(Refusal):
        return [(as_typed(read_minutes(typed)), "")]
    if typed.isdecimal():
        return [(f"{typed}{unit[0]}", unit) for unit in ("minutes", "hours", "days", "weeks")]
    return _USUAL_TIMES.items()


_ONE_OR_ALL = ("One member (usually all of them)", _members(party.led_by))
group("party", "The players' characters between fights")


@slash("party show", "The party that you are the GM of, or play in, with its wounds")
@route("party")
async def _show(call: Call, page: str = "0") -> None:
    if not (pages := views.pages_of(await call.read(parties.seen_by, call.owner))):
        raise Refusal(party.NO_PARTY)
    number = int(page) % len(pages)
    fighting = await call.read(parties.in_a_fight, call.owner.guild, pages[number].members)
    shown = await call.bot.work.quick.run(call.user, lambda: views.party_page(pages, number, call.user, fighting))
    await call.reply_privately(shown)


async def _tend(call: Call, step: Callable[[Transaction], tending.Tended]) -> None:
    entry, members = await call.commit(step)
    fighting = await call.read(parties.in_a_fight, call.owner.guild, members)
    card = views.tending_card(entry, [each.name for each in members if each.character.id in fighting])
    await publish(call, card, aside=call.tapped_in_private)


@slash_for(
    c.RestParty,
    "GM: let time heal the party, by its game's rules; the channel sees it",
    time=("How long, such as 90m, 8h, 3d or 2w (up to a year)", suggestions.suggests(_times, filtered=False)),
    sheet=_ONE_OR_ALL,
)
async def _rest(call: Call, command: c.RestParty) -> None:
    await _tend(call, lambda transaction: tending.let_rest(transaction, command))


@slash_for(
    c.HealParty,
    "GM: heal the party at once, even the dead; the channel sees it",
    sheet=_ONE_OR_ALL,
    amount="How much, from each location or track (usually all of it)",
    location="Twilight: only here",
)
async def _heal(call: Call, command: c.HealParty) -> None:
    await _tend(call, lambda transaction: tending.heal(transaction, command))


@route("ask rest")
async def _ask_how_long(call: Call, encounter_id: str = "") -> None:
    """On an encounter's summary, it must not rest the party of some other GM who taps it."""
    if encounter_id and call.user not in (await call.read(encounters.tracking_of, int(encounter_id))).gms:
        raise Refusal("Only this encounter's GM can let its party rest. /party show has the wounds.")
    tending.able_to_rest(party.to_tend(call.user, await call.read(parties.seen_by, call.owner), None))
    await call.open_form(views.rest_form(call.interaction.id))


@route("rest")
async def _rest_as_entered(call: Call) -> None:
    await _rest(call, c.RestParty(answers(call).get("time", "")))


@slash(
    "party remove",
    "GM or its owner: take a character out of the party",
    sheet=("The member", _members(party.removable_by)),
)
async def _remove(call: Call, *, sheet: str) -> None:
    member = await call.bot.database.write(parties.remove, call.owner, sheet)
    call.took_effect = True
    text = "is out of the party, and is otherwise unchanged. They join one again when their next encounter closes."
    await call.reply_privately(Post(f"{safe(member.name)} {text}"))
