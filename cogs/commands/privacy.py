"""`/privacy`: what is stored, and erasing it."""

from bot.encounters import outside, retention
from bot.encounters.permissions import require_manager
from bot.store import erasure, user_erasure
from cogs.interaction.call import Call
from cogs.interaction.delivery import publish
from cogs.interaction.routes import route
from cogs.interaction.slash import slash
from cogs.messages.keeper import MessageKeeper
from cogs.views import post
from cogs.views.post import Post, button
from cogs.views.routes import Route
from cogs.views.text import counted, safe
from rules.errors import listing

_STORED = (
    "Haymaker stores your characters, squads, party and house rules, and each channel's fights with their history: who "
    "gave which command (Discord id and display name), when, with what text, and the dice. It cannot read your "
    "messages. The data is in one file on its host's machine, and goes nowhere else.\n\n"
    f"It is kept until it is erased here, or until {erasure.KEPT_FOR_DAYS} days after its channel is deleted "
    "or the bot leaves the server."
)

_TRACES = (
    "Traces of it are still in the host's file, which I cannot clear just now, as when a backup is reading it. "
    "I will keep trying until they are gone."
)


@slash("privacy", "What Haymaker stores about you, and erasing it")
async def _explain(call: Call) -> None:
    stored = await call.read(user_erasure.stored_about, call.user)
    squads = f", {counted(stored.squads, 'squad')}" if stored.squads else ""
    yours = (
        f"{counted(stored.characters, 'character')}{squads}, "
        f"and {counted(stored.entries, 'history entry', 'history entries')} in {counted(stored.channels, 'channel')}."
    )
    buttons = [button("Erase my data…", "ask erase me")]
    if call.origin.manages_server:
        buttons.append(button("Erase this channel's history…", "ask erase channel"))
    await call.reply_privately(
        Post(embed=post.embed("Privacy", _STORED, {"Yours, in all servers": [yours]}), controls=buttons)
    )


def _confirmation(question: str, route_name: Route) -> Post:
    text = f"{question}\n\nMessages already in Discord stay there. **This cannot be undone.**"
    return Post(text, controls=[button("Erase for good", route_name, style="danger"), button("Cancel", "cancel")])


@route("ask erase me")
async def _ask_to_erase_user(call: Call) -> None:
    question = (
        "Erase your characters, squads, party and house rules in every server, and from every history your id, "
        "mentions of it, your name and what you typed? The dice stay. What others typed stays too, such as their "
        "notes and labels, even if it has your name in it.\n\n"
        "In open encounters, your fighters become nameless NPCs and you stop being a GM. Where you have left anything, "
        "the whole table loses /undo for all that came before."
    )
    if found := await call.read(user_erasure.sole_gm_of, call.user):
        where = listing((f"{safe(encounter.name)} in <#{encounter.channel}>" for encounter in found), "and", most=5)
        question += (
            f"\n\n**You are the only GM of {where}.** Name another there with /encounter gm, or close it, first. "
            "Otherwise only a member with Manage Server can do so."
        )
    await call.update_private_reply(_confirmation(question, "erase me"))


@route("erase me")
async def _erase_user(call: Call) -> None:
    async with call.bot.work.heavy.turn_of(call.user):
        changed = await retention.erase_user(call.bot.database, call.user)
    call.took_effect = True
    for result in changed:
        call.bot.work.start(MessageKeeper.of(call.bot).announce(result))
    gone = await call.bot.traces.remove()
    await call.update_private_reply(
        Post("Your data is erased." if gone else f"Your data is erased from Haymaker. {_TRACES}")
    )


@route("ask erase channel")
async def _ask_to_erase_channel(call: Call) -> None:
    require_manager(call.origin)
    question = "Erase every encounter and roll of this channel? A line that says you did it will be left."
    await call.update_private_reply(_confirmation(question, "erase channel"))


@route("erase channel")
async def _erase_channel(call: Call) -> None:
    entry = await call.commit(outside.erase_channel)
    gone = await call.bot.traces.remove()
    notice = Post(f"{safe(call.display_name)} erased this channel's history.").numbered(entry.n)
    await publish(call, notice, aside=True)
    if not gone:
        await call.reply_privately(Post(_TRACES))
