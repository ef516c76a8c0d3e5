"""The whole bot on simcord, with what each step sent laid out for assertions."""

import json
import re

import discord

from bot.demo.script import read_step
from bot.demo.server import Server

TWILIGHT = (
    "ann /character create twilight name:Ann str:8 agl:7 con:6 initiative:5 unarmed:5 armed:4",
    "bob /character create twilight name:Bob str:6 agl:5 con:5 initiative:3 unarmed:4 armed:3",
    "gm /encounter open rules:twilight",
    "ann /join",
    "bob /join",
)
DUEL = (*TWILIGHT, "gm /encounter start")
SHADOWRUN = (
    "van /character create shadowrun name:Van body:5 quickness:6 strength:6 intelligence:4 willpower:4 unarmed:5",
    "scum /character create shadowrun name:Scum body:4 quickness:4 strength:4 intelligence:3 willpower:3 unarmed:3",
    "gm /encounter open rules:shadowrun",
    "van /join",
    "scum /join",
)
BRAWL = (*SHADOWRUN, "gm /encounter start | d6 4 2")
_READABLE = ("content", "title", "description", "name", "value", "text", "label", "placeholder")


def strings(node):
    """Every text that a reader would see."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, dict | list):
            yield from strings(value)
        elif key in _READABLE and value and not (key == "value" and "label" in node):
            yield str(value)


def as_read(text):
    """Without markdown, and without the digits inside a mention or a timestamp."""
    marks = r"\\(.)|<(/[a-z ]+):\d+>|\*\*|<(?:@|t:)\d+(?::\w)?>"
    return re.sub(marks, lambda mark: mark[1] or mark[2] or "", text)


def labels(message):
    """Without the mark of smart play's choice, which changes whenever that is tuned."""
    children = (child for row in message.components for child in row.children)
    return [child.label.removesuffix(" ★") for child in children if hasattr(child, "label")]


class Table(Server):
    sent = ()

    async def do(self, *lines, any_dice=False):
        """Play lines. Each has to be answered, and to draw exactly the faces that follow its bar."""
        for line in lines:
            if line == "restart":
                await self.restart()
                continue
            start = len(self.env.http_requests)
            self.result = await self.play(read_step(line))
            self.note_requests(start)
            assert self.result.acknowledged, line
            assert any_dice or not self.unscripted, f"{line} drew {self.unscripted}: {self.said}"
            assert not any(self.faces.values()), f"{line} left {self.faces}: {self.said}"
        return self.said

    def add_manager(self, name):
        role = self.guild.create_role("mods", permissions=discord.Permissions(manage_guild=True))
        self.members[name] = self.guild.add_member(self.env.create_user(name), roles=[role])

    def note_requests(self, start):
        self.requests = self.env.http_requests[start:]
        self.sent = [(r, r.json.get("data") or r.json) for r in self.requests if isinstance(r.json, dict)]

    async def wait(self, seconds, faces=None, *, any_dice=False):
        start, self.faces, self.unscripted = len(self.env.http_requests), faces or {}, []
        await self.env.advance_time(seconds)
        self.note_requests(start)
        assert (any_dice or not self.unscripted) and not any(self.faces.values())

    async def refused(self, line, saying):
        channel = read_step(line).channel
        before = await self.export(channel=channel)
        await self.do(line)
        answer = self.result.response
        assert answer.ephemeral and saying in as_read(answer.content), answer.content
        assert await self.export(channel=channel) == before

    async def file(self, line):
        result = await self.play(read_step(line))
        return next(iter([await each.read() for each in result.response.attachments]), None)

    async def export(self, user="gm", channel="arena"):
        data = await self.file(f"{user}@{channel} /history export format:json")
        return data and json.loads(data)

    async def fighter(self, name, channel="arena"):
        return next(each for each in (await self.export(channel=channel))["fighters"] if each["name"] == name)

    async def last_command(self):
        return (await self.export())["entries"][-1]["command"]

    async def suggest(self, user, command, option, typed="", **filled):
        choices = await self.member(user).autocomplete(self.channel(), command, option, typed, **filled)
        return [choice["name"] for choice in choices]

    @property
    def said(self):
        return as_read("\n".join(strings([body for _, body in self.sent])))

    def field(self, name):
        fields = (f for _, body in self.sent for embed in body.get("embeds") or [] for f in embed.get("fields", []))
        return as_read("\n".join(field["value"] for field in fields if field["name"].startswith(name)))

    @property
    def posts(self):
        """The new public messages of the last step."""
        new = [body for request, body in self.sent if request.method == "POST" and request.json.get("type", 4) == 4]
        return [body for body in new if not discord.MessageFlags._from_value(body.get("flags") or 0).ephemeral]

    @property
    def pinged(self):
        """Only a new message notifies anybody."""
        allowed = {int(user) for body in self.posts for user in (body.get("allowed_mentions") or {}).get("users", [])}
        return sorted(name for name, member in self.members.items() if member.id in allowed)

    def public(self, channel="arena"):
        return [message for message in self.channel(channel).history() if not message.is_system()]

    def with_button(self, label, channel="arena"):
        return [each for each in self.public(channel) if any(text.startswith(label) for text in labels(each))]

    def board(self, channel="arena"):
        [message] = self.channel(channel).pinned_messages()
        return as_read("\n".join(strings(message.embeds[0].to_dict())))
