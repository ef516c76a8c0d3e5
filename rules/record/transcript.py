"""A command as the history writes it: what one would type to do the same."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from rules import commands as c
from rules.engine import actions, answers, groups, roster, turns, who
from rules.errors import Refusal
from rules.events import Event, Healed, Joined, Rested
from rules.game import GameFight
from rules.model import Fighter
from rules.names import tidy, without_hint
from rules.options import option

_RULINGS = {verb for verb, kind in c.BY_SLASH.items() if issubclass(kind, c.GmCommand | c.Undo | c.NameGm)}
_RULINGS -= {c.Start.slash, c.AddNpc.slash}


class CommandLine(Struct, frozen=True, array_like=True):
    verb: str
    options: tuple[tuple[str, str | int], ...] = ()  # a number is a fighter's id; a group stands as it was typed
    secret: bool = False

    @property
    def names_a_group(self) -> bool:
        return any(name in c.FIGHTER_OPTIONS and isinstance(value, str) for name, value in self.options)

    def text(self, names: Mapping[int, str]) -> str:
        options = (f"{name}:{names[value] if isinstance(value, int) else value}" for name, value in self.options)
        return " ".join((f"/{self.verb}", *options))


def is_ruling(line: CommandLine, events: Sequence[Event]) -> bool:
    """Whether a command changed the fight by hand, and not by its rules."""
    bent = any(option(name).ruling and value != "0" for name, value in line.options)
    return bent or line.verb in _RULINGS or any(isinstance(event, Healed | Rested) for event in events)


def line_of(verb: str, *, secret: bool = False, **options: str | int | None) -> CommandLine:
    given = options | {"secret": secret}
    return CommandLine(verb, tuple((name, tidy(str(value))) for name, value in given.items() if value), secret)


def subject_of(before: GameFight, command: c.Command) -> Fighter | None:
    """The fighter whom a legal command is for, if they are there already."""
    match command := answers.as_meant(before, command):
        case c.Answer():
            return answers.answerer(before, command)
        case c.Check():
            return actions.checker(before, command)
        case c.Leave():
            return roster.leaver(before, command)
        case c.Next():
            return turns.passer(before, command)
        case c.FighterCommand():
            return who.actor(before, command)
    target = dict(command.options()).get("target")
    return None if target is None else who.find(before, target)


def transcribe(before: GameFight, command: c.Command, events: Sequence[Event]) -> CommandLine:
    if members := groups.group_of(before, command):
        typed = ((name, tidy(without_hint(str(value)))) for name, value in command.options())
        return CommandLine(command.verb, tuple(typed), any(member.secret for member in members))
    subject = subject_of(before, command)
    options: dict[str, str | int] = {
        name: who.find(before, value).id if name in c.FIGHTER_OPTIONS else tidy(str(value))
        for name, value in command.options()
    }
    if subject and isinstance(command, c.FighterCommand) and not isinstance(command.actor, str):
        options.pop("as", None)
        tapped = command.actor is not None or (isinstance(command, c.Answer) and command.exchange is not None)
        if tapped and _needs_as(before, command, subject.id):
            options["as"] = subject.id
    secret = subject.secret if subject else any(event.secret for event in events if isinstance(event, Joined))
    return CommandLine(command.verb, tuple(options.items()), secret)


def _needs_as(fight: GameFight, command: c.FighterCommand, fighter: int) -> bool:
    if isinstance(command, c.Next) and command.by.gm and not fight.free_turns:
        return False
    if isinstance(command, c.Auto) and command.idle:
        return True
    preferred = who.owing(fight, command.stage) if isinstance(command, c.Answer) else who.up(fight)
    try:
        return who.default_actor(fight, command.by, preferred).id != fighter
    except Refusal:
        return True
