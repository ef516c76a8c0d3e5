"""What the bot says when Discord keeps it from its own messages."""

from typing import Literal

from cogs.views.post import Post
from cogs.views.text import mention
from rules.frozen import replace

Request = Literal["post", "edit", "delete", "pin"]
ChannelKind = Literal["text", "thread", "voice"]

BLOCKED_BY_AUTOMOD = "This server's AutoMod blocks my messages, perhaps for a fighter's name."
NOT_SHOWN = "That took effect, but I could not show it in the channel yet. See /board or /history show."
_NEEDS: dict[Request, str] = {
    "post": "View Channel, Send Messages (in a thread, Send Messages in Threads) and Embed Links",
    "edit": "View Channel, Read Message History and Embed Links",
    "pin": "Pin Messages",
}


def missing_permission(request: Request) -> str:
    return (
        f"I may not {request} my messages here, so I carry on without. For that I need {_NEEDS[request]}, "
        "and a thread must not be locked. Once that is mended, use /board."
    )


def no_access(bot: int, kind: ChannelKind) -> str:
    way_in = {
        "text": "I cannot see this channel. To let me in, add me to its permissions with View Channel, and use /board.",
        "thread": f"I cannot see this thread. To let me in, mention {mention(bot)} in a message here. "
        "In its channel I need View Channel and Send Messages in Threads.",
        "voice": "I cannot see this voice channel's chat. To let me in, give me Connect and View Channel here, and use "
        "/board. I never join the call.",
    }[kind]
    pin = "pin, or " * (kind != "voice")
    return f"{way_in}\nYou can play meanwhile, but I cannot {pin}post later than 15 minutes after a command."


def without_buttons(turn_card: Post) -> Post:
    """For one that can never be changed again. It stays, since it tells whoever comes back that they are up."""
    return replace(turn_card, text=f"{turn_card.text}\n-# /board brings back the buttons.", controls=())
