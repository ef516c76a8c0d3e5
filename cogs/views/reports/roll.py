"""The result of a `/roll`."""

from itertools import starmap

from bot.store.records import Entry
from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import safe
from cogs.views.words.narration import Wording
from cogs.views.words.story import in_order
from rules.notation.labels import other_readings


def roll_card(entry: Entry, roller: str) -> Post:
    def layout(wording: Wording, echo: bool) -> post.Embed:
        told = [in_order([event], wording) for event in entry.events]
        lines = (line for reading, *results in told for line in ([reading] if echo else []) + results)
        return post.embed(f"{safe(roller)} rolls", "\n".join(lines))

    layouts = (Wording({}), True), (Wording({}, brief=True), True), (Wording({}, markdown=False, brief=True), False)
    embed = post.first_that_fits(starmap(layout, layouts))
    advice = other_readings(str(dict(entry.line.options).get("dice", "")))
    return Post("\n".join(f"-# {safe(each)}" for each in advice), embed).numbered(entry.n)
