"""An interaction's token, which posts follow-ups, and changes what it posted, even where the bot has no access."""

import time
from typing import NamedTuple

import discord

TOKEN_SECONDS = 14 * 60  # Discord gives 15 minutes


class Token(NamedTuple):
    webhook: discord.Webhook
    since: float

    @classmethod
    def of(cls, interaction: discord.Interaction) -> "Token":
        return cls(interaction.followup, time.monotonic())

    @property
    def seconds_left(self) -> float:
        return self.since + TOKEN_SECONDS - time.monotonic()


def if_valid(token: Token | None) -> Token | None:
    return token if token and token.seconds_left > 0 else None


class Senders:
    """The token that posted each of a channel's latest messages."""

    def __init__(self) -> None:
        self._tokens: dict[int, Token] = {}

    def note(self, message: int, token: Token, keep: int) -> None:
        valid = [each for each in self._tokens.items() if if_valid(each[1])]
        self._tokens = dict([*valid, (message, token)][-keep:])

    def of(self, message: int | None) -> Token | None:
        return if_valid(self._tokens.get(message or 0))

    def forget(self, message: int) -> None:
        self._tokens.pop(message, None)
