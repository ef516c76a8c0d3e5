"""Making the commands that a message names tappable. This is done as it is sent, since their ids differ by bot."""

import re
from collections.abc import Mapping

from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import mention, size
from rules.frozen import replace

# An escaped character, a code span, or a slash that begins a word. `safe` escapes the slashes of users' text.
_PARTS = re.compile(r"\\.|```.*?```|`[^`]*`|(?<![\w/<:])/(?P<words>[a-z]+(?: [a-z]+){0,2})", re.DOTALL)
# With an option it is an example to type, which a tap would not fill in.
_NOT_A_BARE_COMMAND = re.compile(r"[\w/-]| [a-z-]+:")
_MAY_NAME_A_COMMAND = re.compile(r"/[a-z]")
_MENTION = re.compile(r"(?<!\\)</[a-z ]+:\d+>")


def with_tappable_commands(message: Post, ids: Mapping[str, int]) -> Post:
    """Only where they fit. In an embed they would not respond on a phone, so its commands are listed above it."""
    embed = message.embed
    inside = "" if embed is None else "\n".join([embed.description, *(each.value for each in embed.fields)])
    if not _MAY_NAME_A_COMMAND.search(message.text + inside):
        return message
    text = _tappable(message.text, ids)
    if listed := [each for each in dict.fromkeys(_MENTION.findall(_tappable(inside, ids))) if each not in text]:
        text = f"{text}\n-# {' · '.join(listed)}".lstrip()
    room = post.CONTENT - sum(len(mention(user)) + 1 for user in message.pings)
    return replace(message, text=text) if size(text) <= room else message


def _tappable(text: str, ids: Mapping[str, int]) -> str:
    def replacement(part: re.Match[str]) -> str:
        if part[0].startswith("`/") and (name := part[0][2:-1]) in ids:
            return f"</{name}:{ids[name]}>"
        name = part["words"] or ""
        while name and name not in ids:
            name = name.rpartition(" ")[0]
        if not name or _NOT_A_BARE_COMMAND.match(text, part.start() + 1 + len(name)):
            return part[0]
        return f"</{name}:{ids[name]}>{part['words'][len(name) :]}"

    return _PARTS.sub(replacement, text)
