"""`/encounter`: opening one, its settings and GMs, and closing it."""

import discord

from bot.encounters import lifecycle, playing, revealing
from bot.encounters.permissions import require_gm_or_manager
from bot.store import characters, encounters
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.delivery import commit_and_show, perform, publish
from cogs.interaction.routes import route
from cogs.interaction.slash import group, played, slash, slash_for
from cogs.views.fight.closing import closing_question, reveal_notice, reveal_question
from cogs.views.post import Post
from rules import commands as c
from rules.campaign.wounds import kept_at_closing
from rules.errors import Refusal
from rules.names import tidy

group("encounter", "Run a fight in this channel")


@slash_for(
    c.Open,
    "Open an encounter in this channel, with you as its GM",
    rules="Which game to play",
    name="What to call it in the history",
    by_post="Play by post: free turns, a reminder after 12h, and the bot defends after 24h and acts after 2d",
)
async def _open(call: Call, command: c.Open) -> None:
    await commit_and_show(call, lambda transaction: lifecycle.open_encounter(transaction, command))


played(c.Start, "GM: begin turn 1")
played(
    c.Set,
    "GM: change the turn order, time limits, reminders, or a house rule",
    setting=("What to change", suggestions.setting),
    value=("Its new value", suggestions.setting_value),
    save="Also make this your default for this game, in this server",
)


@slash(c.Undo.slash, "Take back the last command: a GM any, a player their own if it rolled nothing")
async def _undo(call: Call) -> None:
    await commit_and_show(call, playing.undo)


@slash(
    c.NameGm.slash,
    "GM or Manage Server: name another GM, or remove one",
    user="The member",
    remove="Remove them instead",
)
async def _name_gm(call: Call, *, user: discord.User, remove: bool = False) -> None:
    if user.bot:
        raise Refusal("A bot cannot be a GM. Pick a member.")
    await commit_and_show(
        call, lambda transaction: lifecycle.name_gm(transaction, user.id, tidy(user.display_name) or "A member", remove)
    )


@slash(c.Close.slash, "GM or Manage Server: end the encounter for good, and post its recap")
@route("end", in_encounter=True)
async def ask_to_close(call: Call) -> None:
    encounter = await call.encounter()
    require_gm_or_manager(encounter, call.origin, c.Close.slash)
    saved = await call.read(characters.behind, kept_at_closing(encounter.state))
    await call.update_private_reply(closing_question(encounter, saved, call.user))


@route("close", in_encounter=True)
async def _close(call: Call, reveal: str = "") -> None:
    await commit_and_show(call, lambda transaction: lifecycle.close(transaction, reveal=bool(reveal)))


@slash(
    c.Reveal.slash,
    "GM: show everybody a closed encounter's secret NPCs, and its dice's seed",
    encounter=("Which one (usually the latest that has secrets)", suggestions.encounter),
)
async def _ask_to_reveal(call: Call, *, encounter: str | None = None) -> None:
    named = await call.read(encounters.pick, call.channel, encounter) if encounter else None
    await call.reply_privately(reveal_question(await call.read(revealing.to_reveal, call.origin, named)))


@route("reveal")
async def _reveal(call: Call, encounter_id: str) -> None:
    encounter, entry = await call.commit(lambda transaction: revealing.reveal(transaction, int(encounter_id)))
    await publish(call, reveal_notice(encounter).numbered(entry.n), aside=call.tapped_in_private)


@route("cancel")
async def _cancel(call: Call) -> None:
    await call.update_private_reply(Post("Nothing was changed."))


@route("start", in_encounter=True)
async def _start(call: Call) -> None:
    await perform(call, c.Start())
