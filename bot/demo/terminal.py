"""Discord messages, drawn in a terminal."""

import re
from datetime import UTC, datetime

import discord
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text
from simcord import ChannelHandle, InteractionResult, MemberActor

from bot.demo.server import Server

_WIDTH = 100
_MARKUP = re.compile(
    r"\\(.)|(\*\*?|__|~~|`)|<@([0-9]+)>|<(/[a-z ]+):[0-9]+>|<t:([0-9]+):([Rf])>|^-# |^> ", re.MULTILINE
)
_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_STYLES = {"**": "bold", "*": "italic", "__": "underline", "~~": "strike", "`": "cyan"}


class Terminal:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._seen: dict[int, object] = {}
        self.console = Console(highlight=False)
        self.console.width = min(self.console.width, _WIDTH)

    def comment(self, text: str) -> None:
        self.console.print()
        self.console.print(Text(text, style="bold magenta"))

    def typed(self, user: str, action: str) -> None:
        self.console.print()
        self.console.print(Text.assemble((user, "bold green"), " ", (action, "green")))

    def show_changes(
        self, member: MemberActor | None, channel: ChannelHandle, result: InteractionResult | None = None
    ) -> None:
        """New messages, and edited ones. The board changes with every command, so it is shown only when posted."""
        for message in channel.history(viewer=member):
            if member is None and message.flags.ephemeral:
                continue
            looks = (message.content, [embed.to_dict() for embed in message.embeds], repr(message.components))
            is_news = message.id not in self._seen or (self._seen[message.id] != looks and not message.pinned)
            self._seen[message.id] = looks
            if is_news and not message.is_system():
                self.console.print(Padding(Group(*self._parts(message)), (0, 0, 0, 2), expand=False))
        if result and result.modal:
            inputs = " ".join(f"{each['component']['custom_id']}:…" for each in result.modal["components"])
            self.console.print(Text(f"  A form opens, “{result.modal['title']}”: <{inputs}>", style="dim"))

    def _parts(self, message: discord.Message) -> list[RenderableType]:
        parts: list[RenderableType] = [Text("Only they can see this:", style="dim")] * message.flags.ephemeral
        parts += [self._text(message.content)] if message.content else []
        parts += map(self._embed, message.embeds)
        parts += (Text(f"Attached: {each.filename}", style="dim") for each in message.attachments)
        for row in message.components:
            labels = (
                f"[{each.label}]"
                if isinstance(each, discord.Button)
                else " ".join(f"{{{o.label}}}" for o in each.options)
                for each in getattr(row, "children", ())
            )
            parts.append(Text(" ".join(labels), style="blue"))
        return parts

    def _embed(self, embed: discord.Embed) -> Panel:
        fields = Table.grid(padding=(0, 2))
        fields.add_column(style="bold", max_width=24)
        fields.add_column(overflow="fold")
        for field in embed.fields:
            fields.add_row(self._text(field.name or ""), self._text(field.value or ""))
        title = self._text(embed.title or "")
        title.stylize("bold")
        texts = [self._text(embed.description)] if embed.description else []
        footer = [Text(embed.footer.text, style="dim")] if embed.footer.text else []
        return Panel(Group(title, *texts, fields, *footer), border_style=str(embed.color or "white"), expand=False)

    def _text(self, markdown: str) -> Text:
        names = {str(member.id): name for name, member in self._server.members.items()}
        text, start = Text(), 0
        styles: set[str] = set()
        for mark in _MARKUP.finditer(markdown):
            text.append(markdown[start : mark.start()] + (mark[1] or ""), " ".join(styles))
            start = mark.end()
            if mark[2]:
                styles ^= {_STYLES[mark[2]]}
            elif mark[3]:
                text.append(f"@{names.get(mark[3], 'somebody')}", "bold blue")
            elif mark[4]:
                text.append(mark[4], "bold blue")
            elif mark[5]:
                text.append(self._time(datetime.fromtimestamp(int(mark[5]), UTC), relative=mark[6] == "R"))
        return text.append(markdown[start:], " ".join(styles))

    def _time(self, time: datetime, *, relative: bool) -> str:
        ahead = (time - self._server.env.now()).total_seconds()
        if not relative:
            return f"{time:%d %B %Y %H:%M}".lstrip("0")
        return "just now" if abs(ahead) < 1 else f"in {in_words(ahead)}" if ahead > 0 else f"{in_words(-ahead)} ago"


def in_words(seconds: float) -> str:
    """In the largest unit of which it has two, as 90 seconds or 24 hours."""
    unit = next((unit for unit, length in _UNITS.items() if seconds >= 2 * length), "second")
    return f"{(count := int(seconds // _UNITS[unit]))} {unit}{'s' * (count != 1)}"
