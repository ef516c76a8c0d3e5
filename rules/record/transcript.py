"""A command as the history writes it: what one would type to do the same."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from rules import commands as c
from rules.engine import who
from rules.errors import Refusal
from rules.events import Event, Healed
from rules.fight import AnyFight
from rules.names import tidy
from rules.options import option

_RULINGS = frozenset(
    {each.slash for each in c.GmCommand.__subclasses__()} - {c.Start.slash, c.AddNpc.slash} | {"undo", "encounter gm"}
)


class Line(Struct, frozen=True, array_like=True):
    verb: str
    options: tuple[tuple[str, str | int], ...] = ()  # a number is a fighter's id
    secret: bool = False

    def text(self, names: Mapping[int, str]) -> str:
        options = (f"{name}:{names[value] if isinstance(value, int) else value}" for name, value in self.options)
        return " ".join((f"/{self.verb}", *options))


def is_ruling(line: Line, events: Sequence[Event]) -> bool:
    """Whether a command changed the fight by hand, and not by its rules."""
    bent = any(option(name).ruling and value != "0" for name, value in line.options)
    return bent or line.verb in _RULINGS or any(isinstance(event, Healed) for event in events)


def line_of(verb: str, *, secret: bool = False, **options: str | bool | None) -> Line:
    return Line(verb, tuple((name, tidy(str(value))) for name, value in options.items() if value), secret)


def transcribe(before: AnyFight, command: c.Command, events: Sequence[Event]) -> Line:
    # The first thing that a command reports is about the fighter that it is for.
    subject = next(event for event in events if not event.recap)
    options: dict[str, str | int] = {
        name: who.find(before, value).id if name in c.FIGHTER_OPTIONS else tidy(str(value))
        for name, value in command.options()
    }
    if isinstance(command, c.FighterCommand) and not isinstance(command.actor, str):
        options.pop("as", None)
        tapped = command.actor is not None or (isinstance(command, c.Defend) and command.exchange is not None)
        if tapped and _needs_as(before, command, subject.fighter):
            options["as"] = subject.fighter
    return Line(command.verb, tuple(options.items()), subject.secret)


def _needs_as(fight: AnyFight, command: c.FighterCommand, fighter: int) -> bool:
    if isinstance(command, c.Next) and command.by.gm and not fight.free_turns:
        return False
    preferred = who.attacked(fight) if isinstance(command, c.Defend) else who.up(fight)
    try:
        return who.default_actor(fight, command.by, preferred).id != fighter
    except Refusal:
        return True
