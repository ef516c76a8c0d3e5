"""A simulated Discord server that plays the lines of a script. The tests sit at it too."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import discord
import simcord
from discord import AppCommandOptionType as Kind
from simcord import ChannelHandle, GuildHandle, InteractionResult, MemberActor
from simcord.backend.errors import BackendError, SetupError

from bot.client import Haymaker, create_bot
from bot.demo.script import ScriptError, Step, split_options
from bot.encounters.transaction import system_die
from bot.limits.flood import FloodLimit, Rate
from bot.limits.pacing import Pacing
from rules.dice import Die
from rules.names import keyword

_UNLIMITED = Rate(burst=10**9, per_second=1)  # the simulated clock stands still, so a bucket would never refill


class Server:
    env: simcord.Env
    bot: Haymaker

    def __init__(self, database: Path, *, scripted_dice: bool = True) -> None:
        self.database = database
        self.scripted_dice = scripted_dice
        self.faces: dict[int, list[int]] = {}
        self.unscripted: list[int] = []  # the dice that the last step drew beyond its faces
        self.unscripted_die: Die = system_die
        self.members: dict[str, MemberActor] = {}
        self.channels: dict[str, ChannelHandle] = {}
        self._forms: dict[str, InteractionResult] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # Not simcord.run, which cannot be entered in one task and left in another, as a pytest fixture is.
        self.env = simcord.Env(self._new_bot())
        self.env.backend.bot_user.name = "Haymaker"
        await self.env.start()
        try:
            self.guild = self.new_guild()
            yield
        finally:
            await self.bot.close()
            await self.env.shutdown()
        self.env.raise_errors()

    def new_guild(self) -> GuildHandle:
        return self.env.create_guild("Haymaker demo")

    async def restart(self) -> None:
        await self.bot.close()
        await self.env.restart_bot(self._new_bot())

    def write_commands_plainly(self) -> None:
        """The browser table cannot draw a tappable command."""
        self.bot.registration.ids = {}

    def _new_bot(self) -> Haymaker:
        self.bot = create_bot(self.database, die=self._die if self.scripted_dice else None)
        self.bot.flood_limit = FloodLimit(_UNLIMITED)
        # A script outruns Discord's limit, and a request that waits for its turn would hang while the clock stands.
        self.bot.pacing = Pacing(a_second=100_000)
        return self.bot

    def _die(self, sides: int) -> int:
        if self.faces.get(sides):
            return self.faces[sides].pop(0)
        self.unscripted.append(sides)
        return self.unscripted_die(sides)

    def member(self, name: str) -> MemberActor:
        if name not in self.members:
            self.members[name] = self.guild.add_member(self.env.create_user(name))
        return self.members[name]

    def channel(self, name: str = "arena") -> ChannelHandle:
        if name not in self.channels:
            self.channels[name] = self.guild.create_text_channel(name)
        return self.channels[name]

    async def play(self, step: Step) -> InteractionResult:
        self.faces, self.unscripted = step.faces, []
        member, channel, inner = self.member(step.user), self.channel(step.channel), step.action[1:-1]
        try:
            match step.action[0]:
                case "/":
                    result = await self._type(member, channel, step.action[1:])
                case "[":
                    result = await self._press(member, channel, inner)
                case "{":
                    result = await self._choose(member, channel, inner)
                case _:
                    result = await self._submit(member, inner)
        except (SetupError, BackendError) as error:
            raise ScriptError(str(error)) from None
        if result.modal:
            self._forms[step.user] = result
        return result

    async def _type(self, member: MemberActor, channel: ChannelHandle, text: str) -> InteractionResult:
        options: list[Any] = [command.to_dict(self.bot.tree) for command in self.bot.tree.get_commands()]
        path: list[str] = []
        while not path or any(Kind(each["type"]) in (Kind.subcommand, Kind.subcommand_group) for each in options):
            word, _, text = text.strip().partition(" ")
            path.append(word.lower())
            found = next((each for each in options if each["name"] == path[-1]), None)
            if found is None:
                raise ScriptError(f"there is no command /{' '.join(path)}")
            options = found.get("options", [])
        specs = {each["name"]: each for each in options}
        values = {name: self._value(specs[name], typed) for name, typed in split_options(text, list(specs)).items()}
        return await member.slash(channel, " ".join(path), **values)

    def _value(self, spec: Any, typed: str) -> object:
        try:
            match Kind(spec["type"]):
                case Kind.integer:
                    return int(typed)
                case Kind.boolean:
                    return {"true": True, "false": False}[typed.lower()]
                case Kind.user:
                    return self.member(typed.removeprefix("@").lower())
                case Kind.attachment:
                    return Path(typed).name, Path(typed).read_bytes()
        except (ValueError, KeyError, OSError):
            raise ScriptError(f"{spec['name']} cannot be {typed!r}") from None
        choice = keyword(typed, [each["value"] for each in spec.get("choices", [])])
        return choice or re.sub(r"<@([a-z]\w*)>", lambda mention: str(self.member(mention[1]).mention), typed)

    @staticmethod
    def controls(
        member: MemberActor, channel: ChannelHandle
    ) -> Iterator[tuple[discord.Message, discord.Button | discord.SelectMenu]]:
        """Those that this member can see, newest first."""
        for message in reversed(channel.history(viewer=member)):
            children = (child for row in message.components for child in getattr(row, "children", ()))
            yield from ((message, child) for child in children if not child.disabled)

    async def _press(self, member: MemberActor, channel: ChannelHandle, label: str) -> InteractionResult:
        for message, control in self.controls(member, channel):
            if isinstance(control, discord.Button) and _begins(control.label, label):
                return await member.click(message, custom_id=control.custom_id)
        raise ScriptError(f"there is no button {label!r}")

    async def _choose(self, member: MemberActor, channel: ChannelHandle, label: str) -> InteractionResult:
        for message, control in self.controls(member, channel):
            for option in getattr(control, "options", ()):
                if _begins(option.label, label):
                    return await member.select(message, [option.value], custom_id=control.custom_id)
        raise ScriptError(f"no menu offers {label!r}")

    async def _submit(self, member: MemberActor, text: str) -> InteractionResult:
        if (shown := self._forms.pop(member.name, None)) is None or shown.modal is None:
            raise ScriptError(f"{member.name} has no form open")
        inputs = {each["component"]["custom_id"]: each["component"] for each in shown.modal["components"]}
        values: dict[str, object] = {}
        for name, typed in split_options(text, list(inputs)).items():
            options = inputs[name].get("options")
            picks = (
                next((o["value"] for o in options if _begins(o["label"], each)), each) for each in typed.split("+")
            )
            values[name] = list(picks) if options else typed.replace("\\n", "\n")
        return await member.submit_modal(shown, values)


def _begins(label: str | None, typed: str) -> bool:
    return (label or "").lower().startswith(typed.strip().lower())
