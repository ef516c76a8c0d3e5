"""The gate that all typed text passes before anything reads it. The rules have closer limits of their own."""

from collections.abc import Iterator

import discord

from rules.errors import Refusal

LONGEST_OPTION, LONGEST_FORM_INPUT = 2000, 4000


def require_short(interaction: discord.Interaction) -> None:
    longest = LONGEST_FORM_INPUT if interaction.type is discord.InteractionType.modal_submit else LONGEST_OPTION
    for name, text in _typed(interaction.data):
        if len(text) > longest:
            raise Refusal(f"The text in {name}: can have at most {longest:,} characters; that has {len(text):,}.")


def _typed(node: object) -> Iterator[tuple[str, str]]:
    """Each option and input by its name, however deep in subcommands and rows."""
    if isinstance(node, list):
        for each in node:
            yield from _typed(each)
    elif isinstance(node, dict):
        if isinstance(value := node.get("value"), str):
            yield str(node.get("name") or node.get("custom_id")), value
        yield from _typed(node.get("options") or node.get("components") or node.get("component"))
