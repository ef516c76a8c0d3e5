"""Making the commands that a message names tappable. This is done as it is sent, since their ids differ by bot."""

import re
from collections.abc import Mapping
from dataclasses import replace

import discord

from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import mention, size

# An escaped character, a code span, or a slash that begins a word. `safe` escapes the slashes of users' text.
_PARTS = re.compile(r"\\.|```.*?```|`[^`]*`|(?<![\w/<:])/(?P<words>[a-z]+(?: [a-z]+){0,2})", re.DOTALL)
# With an option it is an example to type, which a tap would not fill in.
_NOT_A_BARE_COMMAND = re.compile(r"[\w/-]| [a-z-]+:")


def with_tappable_commands(message: Post, ids: Mapping[str, int]) -> Post:
    """Where Discord shows mentions: the text, and an embed's description and values. And only where they fit."""
    text = _tappable(message.text, ids, post.CONTENT - sum(len(mention(user)) + 1 for user in message.pings))
    return replace(message, text=text, embed=message.embed and _in_embed(message.embed, ids))


def _in_embed(embed: discord.Embed, ids: Mapping[str, int]) -> discord.Embed:
    before = [embed.description or "", *(field.value or "" for field in embed.fields)]
    description = _tappable(before[0], ids, post.DESCRIPTION)
    values = [_tappable(value, ids, post.FIELD) for value in before[1:]]
    if [description, *values] == before:
        return embed
    # Not `Embed.copy`, which shares its fields with the original.
    linked = discord.Embed.from_dict({**embed.to_dict(), "fields": []})
    linked.description = description or None
    for field, value in zip(embed.fields, values, strict=True):
        linked.add_field(name=field.name, value=value, inline=field.inline)
    return linked if post.fits(linked) else embed


def _tappable(text: str, ids: Mapping[str, int], limit: int) -> str:
    def replacement(part: re.Match[str]) -> str:
        if part[0].startswith("`/") and (name := part[0][2:-1]) in ids:
            return f"</{name}:{ids[name]}>"
        name = part["words"] or ""
        while name and name not in ids:
            name = name.rpartition(" ")[0]
        if not name or _NOT_A_BARE_COMMAND.match(text, part.start() + 1 + len(name)):
            return part[0]
        return f"</{name}:{ids[name]}>{part['words'][len(name) :]}"

    if "/" not in text:
        return text
    linked = _PARTS.sub(replacement, text)
    return linked if size(linked) <= limit else text
