"""The result of a `/roll`."""

import discord

from bot.store.records import Entry
from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import safe
from cogs.views.words.narration import Wording
from cogs.views.words.story import in_order
from rules.notation.labels import other_readings


def roll_card(entry: Entry, roller: str) -> Post:
    def layout(wording: Wording, echo: bool = True) -> discord.Embed:
        told = [in_order([event], wording) for event in entry.events]
        lines = (line for reading, *results in told for line in ([reading] if echo else []) + results)
        return post.embed(f"{safe(roller)} rolls", "\n".join(lines))

    brief = Wording({}, brief=True)
    barest = Wording({}, markdown=False, brief=True)
    embed = post.first_that_fits((lambda: layout(Wording({})), lambda: layout(brief), lambda: layout(barest, False)))
    advice = other_readings(str(dict(entry.line.options).get("dice", "")))
    return Post("\n".join(f"-# {safe(each)}" for each in advice), embed).numbered(entry.n)
