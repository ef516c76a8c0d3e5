"""Settings, from the environment or from `.env` in the current folder."""

import io
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values

from rules.errors import Refusal
from rules.sheets.decoding import decode

DEFAULT_DATABASE = "haymaker.db"
HOW_TO_GET_ONE = "Get one at https://discord.com/developers/applications (your application, Bot, Reset Token)"


class Failure(Exception):
    """Something that the host has to mend. The message is one line."""


class Unreachable(Exception):
    """Discord did not answer. Unlike a `Failure`, this is worth trying again."""


@dataclass(frozen=True)
class Config:
    token: str = field(repr=False)
    database: Path

    def required_token(self) -> str:
        if not self.token:
            raise Failure(f"DISCORD_TOKEN is not set. {HOW_TO_GET_ONE}, and put it in .env, as .env.example shows.")
        if not re.fullmatch(r"[!-~]+", self.token):
            raise Failure(f"DISCORD_TOKEN holds spaces or odd characters, so it is no token. {HOW_TO_GET_ONE}.")
        return self.token


def load() -> Config:
    file = _dotenv(Path(".env"))

    def setting(name: str) -> str:
        return (os.environ.get(name) or file.get(name) or "").strip()

    # Not `Path.expanduser`, which raises for a user who does not exist.
    database = Path(os.path.expanduser(setting("HAYMAKER_DATABASE") or DEFAULT_DATABASE))  # noqa: PTH111
    return Config(setting("DISCORD_TOKEN").removeprefix("Bot ").strip(), database)


def _dotenv(path: Path) -> dict[str, str]:
    try:
        data = path.read_bytes() if path.is_file() else b""
        # Notepad may save UTF-16. A plain file does not load the decoder, which would stay in the bot's memory.
        text = data.decode() if data.isascii() and b"\0" not in data else decode(data)[0]
    except (OSError, Refusal) as error:
        raise Failure(f"Cannot read .env: {error}") from None
    # Backslashes are hidden from the parser, which would find a line break in "C:\new".
    values = dotenv_values(stream=io.StringIO(text.replace("\\", "\0")))
    for name in re.findall(r"^\s*(?:export )?(DISCORD_TOKEN|HAYMAKER_DATABASE)\b", text, re.MULTILINE):
        if name not in values:
            raise Failure(f"The line for {name} in .env cannot be read. Write {name}=value, and close any quotes.")
    return {name: value.replace("\0", "\\") for name, value in values.items() if value}
