"""`/help`. Its pages are in help.toml."""

import re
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
_GUIDES = [
    FIRST_PAGE,
    "quick",
    *GAMES,
    "encounter",
    "brawl",
    "auto",
    "forecast",
    "karma",
    "flee",
    "modifier",
    "character",
    "healing",
    "party",
    "gm",
    "post",
    "dice",
    "roll",
    "history",
]


def _mentioning(typed: str) -> list[str]:
    """The pages that use a word, those that use it most first."""
    word = re.compile(rf"\b{re.escape(names.fold(typed))}")
    uses = {name: len(word.findall(" ".join(page.values()).casefold())) for name, page in TOPICS.items()}
    return sorted((name for name in TOPICS if uses[name]), key=lambda name: -uses[name])


def _named(typed: str) -> list[str]:
    return [
        name
        for name, page in TOPICS.items()
        if names.keyword(typed, (name, page["title"], *page.get("also", name).split(",")))
    ]


async def _suggest(typing: suggestions.Typing) -> suggestions.Suggested:
    typed = typing.typed.strip().removeprefix("/")
    found = (
        [*_named(typed), *names.matches(typed, TOPICS, str), *_mentioning(typed)]
        if typed
        else [*_GUIDES, *_MOVES, *TOPICS]
    )
    return [(name, TOPICS[name]["title"]) for name in dict.fromkeys(found)]


_topics = suggestions.suggests(_suggest, filtered=False)


class Help(commands.Cog):
    @app_commands.command(description="How to play: a first page, and a topic for each command and each game")
    @options(topic=("A command, a game or a subject", _topics))
    async def help(self, interaction: discord.Interaction, topic: str = FIRST_PAGE) -> None:
        await handle(interaction, _show, topic)


async def _show(call: Call, typed: str) -> None:
    typed = typed.strip().removeprefix("/")
    # `/help topic:gm damage` means the page on /gm.
    first_word = typed.partition(" ")[0]
    found = _named(typed) or ([] if names.matches(first_word, TOPICS, str) or not typed else _mentioning(typed))
    page = TOPICS[found[0] if found else names.pick(first_word, TOPICS, str, "help topic")]
    fields = {name: text.strip().split("\n") for name, text in page.items() if name not in ("title", "text", "also")}
    menus = [
        post.select(placeholder, [option(TOPICS[name]["title"], name) for name in topics], "help", index)
        for index, (placeholder, topics) in enumerate((("Games and guides", _GUIDES), ("Moves", _MOVES)))
    ]
    await call.update_private_reply(Post(embed=post.embed(page["title"], page["text"].strip(), fields), controls=menus))


@route("help")
async def _turn_to(call: Call, _menu: str) -> None:
    await _show(call, chosen(call))
