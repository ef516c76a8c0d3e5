"""`/help`. Its pages are in help.toml."""

import tomllib
from importlib import resources

import discord
from discord import app_commands
from discord.ext import commands

from cogs.interaction import suggestions
from cogs.interaction.call import Call, handle
from cogs.interaction.options import options
from cogs.interaction.routes import chosen, route
from cogs.views import post
from cogs.views.post import Post, option
from rules import names
from rules.games import GAMES, MOVES

FIRST_PAGE = "start"
TOPICS: dict[str, dict[str, str]] = tomllib.loads((resources.files("cogs.commands") / "help.toml").read_text("utf-8"))
_MOVES = [*MOVES, "escape", "defend"]
_GUIDES = [FIRST_PAGE, *GAMES, "encounter", "character", "healing", "gm", "post", "dice", "roll", "history"]


@suggestions.suggests
async def _topics(_: suggestions.Typing) -> suggestions.Suggested:
    return [(name, TOPICS[name]["title"]) for name in dict.fromkeys([*_GUIDES, *_MOVES, *TOPICS])]


class Help(commands.Cog):
    @app_commands.command(description="How to play: a first page, and a topic for each command and each game")
    @options(topic=("A command, a game or a subject", _topics))
    async def help(self, interaction: discord.Interaction, topic: str = FIRST_PAGE) -> None:
        await handle(interaction, _show, topic)


async def _show(call: Call, typed: str) -> None:
    typed = typed.strip().removeprefix("/")
    by_title = [
        name
        for name, page in TOPICS.items()
        if names.keyword(typed, (name, page["title"], *page.get("also", name).split(",")))
    ]
    # `/help topic:gm damage` means the page on /gm.
    page = TOPICS[by_title[0] if by_title else names.pick(typed.partition(" ")[0], TOPICS, str, "help topic")]
    fields = {name: text.strip().split("\n") for name, text in page.items() if name not in ("title", "text", "also")}
    menus = [
        post.select(placeholder, [option(TOPICS[name]["title"], name) for name in topics], "help", index)
        for index, (placeholder, topics) in enumerate((("Games and guides", _GUIDES), ("Moves", _MOVES)))
    ]
    await call.update_private_reply(Post(embed=post.embed(page["title"], page["text"].strip(), fields), controls=menus))


@route("help")
async def _turn_to(call: Call, _menu: str) -> None:
    await _show(call, chosen(call))
