"""A message that is ready to send, and Discord's limits on it."""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, Any, NamedTuple, cast

import discord
from msgspec import Struct

from cogs.views.routes import Route
from cogs.views.text import chunks, clip, mention, safe_advice, size
from rules.frozen import replace

CONTENT, TITLE, DESCRIPTION, FIELD, EMBED, LABEL, OPTION, MOST_OPTIONS = 2000, 256, 4096, 1024, 6000, 80, 100, 25
_MOST_FIELDS, _ALT_TEXT, _ROOM_FOR_NUMBERS = 25, 1024, 50
_NUMBERS = re.compile(r"`(#\d+(?: · #\d+)*)`$", re.MULTILINE)
NEUTRAL, WAITING, HIT, MISS, BACKFIRE = 0x5865F2, 0xF0B232, 0xDA373C, 0x80848E, 0x9B59B6

Control = discord.ui.Button[discord.ui.View] | discord.ui.Select[discord.ui.View]
Input = discord.ui.Item[discord.ui.Modal]
Upload = tuple[str, bytes | IO[bytes]]  # a file's name and content


class EmbedField(NamedTuple):
    name: str
    value: str


class Embed(Struct, frozen=True):
    title: str
    description: str
    fields: tuple[EmbedField, ...]
    color: int
    footer: str


class Post(Struct, frozen=True):
    text: str = ""
    embed: Embed | None = None
    controls: Sequence[Control] = ()
    pings: Sequence[int] = ()
    file: Upload | None = None
    alt_text: str = ""  # for a file that is a picture, which the embed shows
    unpinged: Collection[int] = ()  # those of `pings` who have been notified already, and are only named

    @property
    def looks(self) -> int:
        """The same for two posts that a reader could not tell apart."""
        labels = [getattr(control, "label", None) for control in self.controls]
        return hash((self.text, self.embed, *self.pings, *labels))

    def to_edit(self) -> dict[str, Any]:
        content = " ".join(filter(None, (*map(mention, self.pings), self.text)))
        users = [discord.Object(user) for user in self.pings if user not in self.unpinged]
        return {
            "content": clip(content, CONTENT) or None,
            "embed": self._embed(),
            "view": self._view(),
            "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users),
        }

    def to_send(self) -> dict[str, Any]:
        parts = {key: value for key, value in self.to_edit().items() if value is not None}
        return parts | {"files": [self._file(*self.file)]} if self.file else parts

    def to_fill_in(self) -> dict[str, Any]:
        """For the "thinking" message of a deferral."""
        return self.to_edit() | {"attachments": [self._file(*self.file)]} if self.file else self.to_edit()

    def _file(self, name: str, content: bytes | IO[bytes]) -> discord.File:
        stream = io.BytesIO(content) if isinstance(content, bytes) else cast(io.BufferedIOBase, content)
        stream.seek(0)
        return discord.File(stream, name, description=clip(self.alt_text, _ALT_TEXT) or None)

    def _embed(self) -> discord.Embed | None:
        if (card := self.embed) is None:
            return None
        built = discord.Embed(title=card.title, description=card.description, color=card.color)
        for name, value in card.fields:
            built.add_field(name=name, value=value, inline=False)
        if self.file and self.alt_text:
            built.set_image(url=f"attachment://{self.file[0]}")
        return built.set_footer(text=card.footer) if card.footer else built

    def numbered(self, *entries: int) -> "Post":
        """With its place in the history, for `/history show entry:`. A card that waited has two."""
        numbers = " · ".join(f"#{n}" for n in dict.fromkeys(entries) if n)
        if numbers and self.embed:
            return replace(self, embed=replace(self.embed, footer=numbers))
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
) -> Embed:
    return Embed(clip(title, TITLE), description, tuple(_fields(fields or {})), color, footer)


def _fields(lines_by_name: Mapping[str, Sequence[str]]) -> Iterator[EmbedField]:
    """One that is too long goes on in another."""
    for name, lines in lines_by_name.items():
        for index, some in enumerate(chunks(lines, FIELD)):
            yield EmbedField(f"{name}, continued" if index else name, "\n".join(some))


def fits(card: Embed) -> bool:
    total = size("".join([card.title, card.description, card.footer, *chain(*card.fields)]))
    room = EMBED - _ROOM_FOR_NUMBERS * (not card.footer)
    return total <= room and size(card.description) <= DESCRIPTION and len(card.fields) <= _MOST_FIELDS


def first_that_fits(layouts: Iterable[Embed]) -> Embed:
    """From the richest layout to the barest. If even that is too large, it is cut."""
    for card in layouts:
        if fits(card):
            return card
    return with_foot(replace(card, description=clip(card.description, DESCRIPTION)), {})


def with_foot(card: Embed, foot: Mapping[str, Sequence[str]]) -> Embed:
    """With these as its last fields. It is those above them that give way, if it would not fit."""
    above, below = card.fields, tuple(_fields(foot))
    while not fits(card := replace(card, fields=above + below)) and above:
        above = above[:-1]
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
