"""What is known about each option of a command. One that is not listed is hidden, and erased."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Option:
    public: bool = False  # players may see it in a command that is about a secret NPC
    kept: bool = False  # it holds no words of a user's, so erasure leaves it
    ruling: bool = False  # it bends the rules by hand, for `/history show only:rulings`


_HARMLESS = Option(public=True, kept=True)

OPTIONS = {
    **dict.fromkeys(("target", "toward", "as", "at", "to", "count", "surprised", "secret"), _HARMLESS),
    **dict.fromkeys(("aimed", "part", "option", "defense", "maneuver", "simple"), _HARMLESS),
    **dict.fromkeys(("amount", "track", "condition", "remove"), _HARMLESS),
    **dict.fromkeys(("location", "friends"), Option(public=True, kept=True, ruling=True)),
    **dict.fromkeys(("name", "what", "damage"), Option(public=True)),
    **dict.fromkeys(("pool", "tn", "difficulty", "reset", "fresh", "save", "rules"), Option(kept=True)),
    "modifier": Option(kept=True, ruling=True),
}


def option(name: str) -> Option:
    return OPTIONS.get(name, Option())


def is_public(verb: str, name: str) -> bool:
    """Orders name a defense before anybody has seen it made."""
    return option(name).public and verb != "orders"
