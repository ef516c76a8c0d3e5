"""`/help`. Its pages are in help.toml."""

import re
import tomllib
from importlib import resources

from bot.client import Haymaker
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.routes import chosen, route
from cogs.interaction.slash import slash
from cogs.views import post
from cogs.views.post import Post, option
from rules import names
from rules.games import GAMES, MOVES
from rules.terms import GameId

FIRST_PAGE = "start"
TOPICS: dict[str, dict[str, str]] = tomllib.loads((resources.files("cogs.commands") / "help.toml").read_text("utf-8"))
_MOVES = [*MOVES, "escape", "defend"]
_RULES = ["initiative", "wounds", "armor", "aiming", "reach", "knockdown", "off-balance", "surprise"]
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


async def _game_in(bot: Haymaker, channel: int) -> GameId | None:
    return encounter.state.game if (encounter := await bot.encounters.if_any_in(channel)) else None


def _page(name: str, game: GameId | None) -> dict[str, str]:
    """Without the other game's part, where it has one for each."""
    page = TOPICS[name]
    others = [each.title() for each in GAMES if each != game] if game and game.title() in page else []
    return {key: text for key, text in page.items() if key not in others}


def _is_another_games(name: str, game: GameId | None) -> bool:
    others = (each for each in GAMES if game not in (None, each))
    return any(name == each or TOPICS[name]["text"].startswith(f"{each.title()} only") for each in others)


def _mentioning(typed: str, game: GameId | None) -> list[str]:
    """The pages that use a word: this game's first, and then those that use it most."""
    word = re.compile(r"\b" + "[ -]?".join(map(re.escape, re.split("[ -]", names.fold(typed)))))
    uses = {name: len(word.findall(" ".join(_page(name, game).values()).casefold())) for name in TOPICS}
    return sorted(filter(uses.get, TOPICS), key=lambda name: (_is_another_games(name, game), -uses[name]))


def _named(typed: str) -> list[str]:
    return [
        name
        for name, page in TOPICS.items()
        if names.keyword(typed, (name, page["title"], *page.get("also", name).split(",")))
    ]


async def _suggest(typing: suggestions.Typing) -> suggestions.Suggested:
    typed, game = typing.typed.strip().removeprefix("/"), await _game_in(typing.bot, typing.channel)
    found = (
        [*_named(typed), *names.matches(typed, TOPICS, str), *_mentioning(typed, game)]
        if typed
        else [*_GUIDES, *_MOVES]
    )
    return [(name, TOPICS[name]["title"]) for name in dict.fromkeys(found)]


def _topic(typed: str, game: GameId | None) -> str:
    first_word = typed.partition(" ")[0]  # `gm damage` means the page on /gm
    found = _named(typed) or ([] if names.matches(first_word, TOPICS, str) or not typed else _mentioning(typed, game))
    return found[0] if found else names.pick(first_word, TOPICS, str, "help topic")


@slash(
    "help",
    "How to play: a first page, and a topic for each command and each game",
    topic=("A command, a game or a subject", suggestions.suggests(_suggest, filtered=False)),
)
async def _show(call: Call, *, topic: str = FIRST_PAGE) -> None:
    """It is for the game of the channel's encounter, or for one that is named first, as in `shadowrun initiative`."""
    typed, game = topic.strip().removeprefix("/"), await _game_in(call.bot, call.channel)
    first_word, _, rest = typed.partition(" ")
    if (named := names.keyword(first_word, GAMES)) and _named(rest):
        typed, game = rest, named
    page = _page(topic := _topic(typed, game), game)
    fields = {name: text.strip().split("\n") for name, text in page.items() if name not in ("title", "text", "also")}
    left_out = (f"For {each}: /help topic:{each.lower()} {topic}" for each in TOPICS[topic] if each not in page)
    menus = [
        post.select(placeholder, [option(TOPICS[name]["title"], name) for name in topics], "help", index)
        for index, (placeholder, topics) in enumerate(
            (("Games and guides", _GUIDES), ("Moves", _MOVES), ("Rules", _RULES))
        )
    ]
    embed = post.embed(page["title"], page["text"].strip(), fields, footer=" ".join(left_out))
    await call.update_private_reply(Post(embed=embed, controls=menus))


@route("help")
async def _turn_to(call: Call, _menu: str) -> None:
    await _show(call, topic=chosen(call))
