"""A message that is ready to send, and Discord's limits on it."""

import io
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import IO, Any, cast

import discord
from msgspec import Struct

from cogs.views.routes import Route
from cogs.views.text import chunks, clip, mention, safe_advice, size
from rules.frozen import replace

CONTENT, TITLE, DESCRIPTION, FIELD, EMBED, LABEL, OPTION, MOST_OPTIONS = 2000, 256, 4096, 1024, 6000, 80, 100, 25
_MOST_FIELDS, _ROOM_FOR_NUMBERS = 25, 50
_NUMBERS = re.compile(r"`(#\d+(?: · #\d+)*)`$", re.MULTILINE)
NEUTRAL, WAITING, HIT, MISS, BACKFIRE = 0x5865F2, 0xF0B232, 0xDA373C, 0x80848E, 0x9B59B6

Control = discord.ui.Button[discord.ui.View] | discord.ui.Select[discord.ui.View]
Input = discord.ui.Item[discord.ui.Modal]
Upload = tuple[str, bytes | IO[bytes]]  # a file's name and content


class Post(Struct, frozen=True):
    text: str = ""
    embed: discord.Embed | None = None
    controls: Sequence[Control] = ()
    pings: Sequence[int] = ()
    file: Upload | None = None
    alt_text: str | None = None
    unpinged: Collection[int] = ()  # those of `pings` who have been notified already, and are only named

    @property
    def looks(self) -> int:
        """The same for two posts that a reader could not tell apart."""
        labels = [getattr(control, "label", None) for control in self.controls]
        return hash((self.text, str(None if self.embed is None else self.embed.to_dict()), *self.pings, *labels))

    def to_edit(self) -> dict[str, Any]:
        content = " ".join(filter(None, (*map(mention, self.pings), self.text)))
        users = [discord.Object(user) for user in self.pings if user not in self.unpinged]
        return {
            "content": clip(content, CONTENT) or None,
            "embed": self.embed,
            "view": self._view(),
            "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users),
        }

    def to_send(self) -> dict[str, Any]:
        parts = {key: value for key, value in self.to_edit().items() if value is not None}
        return parts | {"files": self._files()} if self.file else parts

    def to_fill_in(self) -> dict[str, Any]:
        """For the "thinking" message of a deferral."""
        return self.to_edit() | {"attachments": self._files()} if self.file else self.to_edit()

    def _files(self) -> list[discord.File]:
        if self.file is None:
            return []
        name, content = self.file
        stream = io.BytesIO(content) if isinstance(content, bytes) else cast(io.BufferedIOBase, content)
        stream.seek(0)
        return [discord.File(stream, name, description=self.alt_text)]

    def numbered(self, *entries: int) -> "Post":
        """With its place in the history, for `/history show entry:`. A card that waited has two."""
        numbers = " · ".join(f"#{n}" for n in dict.fromkeys(entries) if n)
        if numbers and self.embed is not None:
            self.embed.set_footer(text=numbers)  # each view makes its embed anew, so nothing else has this one
            return self
        return replace(self, text=f"{clip(self.text, CONTENT - _ROOM_FOR_NUMBERS)} `{numbers}`") if numbers else self

    def shortened(self) -> "Post":
        """For when Discord refuses the message as it is. The buttons still work."""
        text = (self.embed and self.embed.title) or clip(self.text, 200)
        return replace(
            self, text=f"{text} (Discord refused the full message: see /history show)", embed=None, file=None
        )

    def _view(self) -> discord.ui.View | None:
        if not self.controls:
            return None
        view = discord.ui.View(timeout=None)
        for control in self.controls:
            view.add_item(control)
        view.stop()  # so that discord.py keeps nothing in memory: `cogs.interaction.routes` answers every tap
        return view


def numbers_on(message: discord.Message) -> list[int]:
    """Those that `Post.numbered` gave it."""
    footer = message.embeds[0].footer.text if message.embeds else None
    found = _NUMBERS.search(f"`{footer}`" if footer else message.content)
    return [int(each[1:]) for each in found[1].split(" · ")] if found else []


def routes_on(message: discord.Message) -> list[list[str]]:
    """The route and arguments of each of its buttons."""
    controls = (control for row in message.components for control in getattr(row, "children", ()))
    return [(control.custom_id or "").split(":")[1:] for control in controls if control.custom_id]


def plain(text: str) -> Post:
    return Post(safe_advice(text))


def embed(
    title: str,
    description: str = "",
    fields: Mapping[str, Sequence[str]] | None = None,
    *,
    color: int = NEUTRAL,
    footer: str = "",
) -> discord.Embed:
    """A field that is too long goes on in another."""
    result = discord.Embed(title=clip(title, TITLE), description=description or None, color=color)
    for name, lines in (fields or {}).items():
        whole = "\n".join(lines)
        for index, text in enumerate([whole] if 0 < size(whole) <= FIELD else map("\n".join, chunks(lines, FIELD))):
            result.add_field(name=f"{name}, continued" if index else name, value=text, inline=False)
    return result.set_footer(text=footer) if footer else result


def fits(candidate: discord.Embed) -> bool:
    fields, description, footer = candidate.fields, candidate.description or "", candidate.footer.text or ""
    total = size("".join([candidate.title or "", description, footer, *(f"{f.name}{f.value}" for f in fields)]))
    room = EMBED - _ROOM_FOR_NUMBERS * (not footer)
    return total <= room and size(description) <= DESCRIPTION and len(fields) <= _MOST_FIELDS


def first_that_fits(layouts: Iterable[Callable[[], discord.Embed]]) -> discord.Embed:
    """From the richest layout to the barest. If even that is too large, it is cut."""
    for layout in layouts:
        if fits(result := layout()):
            return result
    result.description = clip(result.description or "", DESCRIPTION)
    return with_foot(result, {})


def with_foot(card: discord.Embed, foot: Mapping[str, Sequence[str]]) -> discord.Embed:
    """With these as its last fields. It is those above them that give way, if it would not fit."""
    above = len(card.fields)
    for each in embed("", "", foot).fields:
        card.add_field(name=each.name, value=each.value, inline=False)
    while above and not fits(card):
        card.remove_field(above := above - 1)
    return card


def custom_id(route: Route, *arguments: object) -> str:
    return ":".join(("hm", route, *("" if each is None else str(each) for each in arguments)))


def button(label: str, route: Route, *arguments: object, style: str = "secondary", disabled: bool = False) -> Control:
    return discord.ui.Button(
        label=clip(label, LABEL),
        custom_id=custom_id(route, *arguments),
        style=discord.ButtonStyle[style],
        disabled=disabled,
    )


def option(label: str, value: object, description: str = "", *, chosen: bool = False) -> discord.SelectOption:
    return discord.SelectOption(
        label=clip(label, OPTION), value=str(value), description=clip(description, OPTION) or None, default=chosen
    )


def select(placeholder: str, options: Sequence[discord.SelectOption], route: Route, *arguments: object) -> Control:
    return discord.ui.Select(
        placeholder=placeholder, options=list(options[:MOST_OPTIONS]), custom_id=custom_id(route, *arguments)
    )


def form(title: str, inputs: Mapping[str, Input], route: Route, *arguments: object) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clip(title, 45), custom_id=custom_id(route, *arguments), timeout=None)
    for label, component in inputs.items():
        modal.add_item(discord.ui.Label(text=clip(label, 45), component=component))
    modal.stop()  # as with views: the answer is routed by its id, and so survives a restart
    return modal
