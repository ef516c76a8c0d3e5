"""Each option that a command can have, declared once. Its type is that of its field in `rules.commands`.

An option is private by default: hidden from players where it is about a secret NPC, and blanked by erasure.
"""

from msgspec import Struct

from rules import commands as c
from rules.terms import GameId


class Option(Struct, frozen=True):
    about: str = ""  # its description, unless a command gives its own
    games: tuple[GameId, ...] = ()  # for one that is a game's own. A move takes only those of its row
    public: bool = False  # players may see it in a command that is about a secret NPC
    kept: bool = False  # it holds no words of a user's, so erasure leaves it
    ruling: bool = False  # it bends the rules by hand, for `/history show only:rulings`


_TWILIGHT: tuple[GameId, ...] = ("twilight",)
_SHADOWRUN: tuple[GameId, ...] = ("shadowrun",)
_BOTH = _TWILIGHT + _SHADOWRUN

OPTIONS = {
    "as": Option("The fighter to act for, if you have several or are a GM", public=True, kept=True),
    "target": Option("Whom to attack", public=True, kept=True),
    "aimed": Option("Aim for this location: harder to hit", _BOTH, public=True, kept=True),
    "location": Option(
        "Twilight, GM only: impose this location, at no penalty", _TWILIGHT, public=True, kept=True, ruling=True
    ),
    "part": Option("Shadowrun: what a hold takes (usually the arms)", _SHADOWRUN, public=True, kept=True),
    "option": Option(
        "Shadowrun: full is any pool and +2 Power, but then only parries; pulled spares Killing Hands",
        _SHADOWRUN,
        public=True,
        kept=True,
    ),
    "pool": Option("Shadowrun: Combat Pool dice to add (usually half of what is left)", _SHADOWRUN, kept=True),
    "friends": Option(
        "Shadowrun: how many more friends you have in this melee than they have (-4 to 4)",
        _SHADOWRUN,
        public=True,
        kept=True,
        ruling=True,
    ),
    "modifier": Option(
        "Harder when positive: up to 4 levels in Twilight, 20 TN in Shadowrun", _BOTH, kept=True, ruling=True
    ),
    "with": Option("The ranged weapon (usually your first that reaches)", _BOTH),
    "shots": Option(
        "Twilight: how many, 1 to 5. Recoil above your STR costs accuracy", _TWILIGHT, public=True, kept=True
    ),
    "burst": Option("Shadowrun: +3 Power and a level worse, for 3 recoil", _SHADOWRUN, public=True, kept=True),
    "say": Option("A line of narration for the card (up to 200 characters)", public=True),
    "ranged": Option("Guns and thrown weapons, stock or your own, separated by ;"),
    "flee": Option("The wound at which they flee or give up, when the bot plays them", kept=True),
    "smart": Option("Weigh every move by its odds; False is plain play (usually smart for a player)", kept=True),
    "serious": Option("Keep the roll, and from now on ask only when it is serious", _SHADOWRUN, kept=True),
    "reason": Option("What it is for, such as darkness (up to 30 characters). It replaces one with the same"),
    "turns": Option("It ends when this many turns have (1 to 1,000; usually it lasts until removed)", kept=True),
    "maneuver": Option("Shadowrun: the maneuver to defend with", _SHADOWRUN, public=True, kept=True),
    "simple": Option("Shadowrun: it is a simple maneuver, half an action", _SHADOWRUN, public=True, kept=True),
    "track": Option("Shadowrun: only this track", _SHADOWRUN, public=True, kept=True),
    "difficulty": Option("Twilight: how hard (usually Difficult)", _TWILIGHT, kept=True),
    "tn": Option("Shadowrun: the target number (2 to 40; usually 4)", _SHADOWRUN, kept=True),
    "at": Option("A position on the line, in meters (-1000 to 1000; usually 0)", public=True, kept=True),
    "weapon": Option("A stock weapon, none, or your own with its figures in brackets"),
    "armor": Option("Stock armor or your own, several pieces separated by ;"),
    "style": Option("A martial arts style, or your own: Sumo (strike -1, throw +2)"),
    "side": Option("A side: one that is here, or a new name (up to 32 characters)", public=True),
    "auto": Option("They fight by themselves, as soon as they are up", kept=True),
    "action": Option(
        "ask waits for you; auto fights plainly, smart by the odds; defend never attacks; a move goes first", kept=True
    ),
    "karma": Option("Shadowrun: whether to be asked about rerolls with Karma", _SHADOWRUN, kept=True),
    "keep": Option("Keep the roll as it is", _SHADOWRUN, public=True, kept=True),
    "spend": Option("Write off this many points, used for something else", _SHADOWRUN, kept=True),
    "ballistic": Option(
        "Shadowrun: Ballistic armor counts, not Impact (usually so if you give successes)",
        _SHADOWRUN,
        public=True,
        kept=True,
    ),
    "successes": Option("Shadowrun: the shooter's successes (0 to 99; usually 0)", _SHADOWRUN, kept=True),
    "rating": Option("For any skill: its asset in Twilight, its dice in Shadowrun (1 to 60)", kept=True),
    # These mean something else in each command that has them, and are described there.
    **dict.fromkeys(("toward", "to", "count", "surprised", "secret"), Option(public=True, kept=True)),
    **dict.fromkeys(("defense", "amount", "condition", "remove"), Option(public=True, kept=True)),
    **dict.fromkeys(("name", "what", "damage", "text"), Option(public=True)),
    **dict.fromkeys(("reset", "fresh", "save", "time", "rules", "by-post"), Option(kept=True)),
    **dict.fromkeys(("sheet", "setting", "value", "dice", "user"), Option()),
}
GAME_OPTIONS = frozenset(name for name, each in OPTIONS.items() if each.games)


def option(name: str) -> Option:
    return OPTIONS.get(name, Option())


def is_public(verb: str, name: str) -> bool:
    """Orders name a defense before anybody has seen it made, and a lasting modifier is private whole (C35)."""
    is_private = verb == c.GiveOrders.slash or (verb == c.SetModifier.slash and name != "target")
    return option(name).public and not is_private


def options_in(game: GameId) -> dict[str, tuple[str, ...]]:
    """For each command but the moves: those of `GAME_OPTIONS` that it takes in this game."""
    return {
        verb: tuple(name for name in kind.__struct_fields__ if game in option(name).games)
        for verb, kind in c.BY_SLASH.items()
    }
