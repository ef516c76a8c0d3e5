"""What people ask of an encounter: a class for each slash command, with its options in their shown order."""

from collections.abc import Iterator
from functools import cache
from typing import ClassVar

from msgspec import Struct, structs

from rules.characters import Character
from rules.errors import Refusal
from rules.templates import Squad
from rules.terms import (
    ActionOrder,
    AttackOption,
    DefenseName,
    DefenseOrder,
    Difficulty,
    FleeOrder,
    GameId,
    KarmaOrder,
    Location,
    ManeuverName,
    MoveName,
    Part,
    SettableCondition,
    Stage,
    Track,
)
from rules.typed_text import Typed

# A fighter: the id from a button, or the name as it was typed.
Ref = int | Typed

FIGHTER_OPTIONS = ("target", "toward", "as")
BY_SLASH: dict[str, type["Command"]] = {}


class Caller(Struct, frozen=True, omit_defaults=True):
    user: int = 0
    gm: bool = False


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True):
    slash: ClassVar[str]
    group_option: ClassVar[str | None] = None  # the field in which a GM may name several fighters (C26)
    # Fields that the bot fills in, which nobody types.
    unspoken: ClassVar[tuple[str, ...]] = ()
    typed_as: ClassVar[dict[str, object]] = {}  # for a field that holds more than can be typed

    by: Caller = Caller()
    entry: int = 0  # the number that it will have in the history

    def __init_subclass__(cls) -> None:
        if "slash" in vars(cls):
            BY_SLASH[cls.slash] = cls

    @property
    def verb(self) -> str:
        return self.slash

    def options(self) -> Iterator[tuple[str, int | str]]:
        """The options that were given, under their slash names."""
        for field, name, usual in spoken(type(self)):
            if (value := getattr(self, field)) is not usual:
                yield name, value


def option_name(field: str) -> str:
    return "as" if field == "actor" else field.rstrip("_").replace("_", "-")


@cache
def spoken(kind: type[Command]) -> list[tuple[str, str, bool | None]]:
    """Each field that is an option, with its slash name, and the value that it has when left out."""
    fields = sorted(structs.fields(kind), key=lambda field: field.name == "actor")
    return [
        (field.name, option_name(field.name), False if field.default is False else None)
        for field in fields
        if field.name not in ("by", "entry", *kind.unspoken)
    ]


class GmCommand(Command, frozen=True, kw_only=True):
    """For GMs alone."""


class GroupCommand(GmCommand, frozen=True):
    group_option = "target"
    target: Ref


class FighterCommand(Command, frozen=True, kw_only=True):
    """Done by one fighter: `actor`, or by default the caller's (C5)."""

    actor: Ref | None = None


class Open(Command, frozen=True):
    slash = "encounter open"
    rules: GameId
    name: str | None = None
    by_post: bool | None = None


class NameGm(Command, frozen=True):
    slash = "encounter gm"
    unspoken = ("name",)
    user: int
    name: str
    remove: bool = False


class Close(Command, frozen=True):
    slash = "encounter close"


class Reveal(Command, frozen=True):
    slash = "encounter reveal"


class Undo(Command, frozen=True):
    slash = "undo"


class Start(GmCommand, frozen=True):
    slash = "encounter start"
    unspoken = ("first", "characters")
    first: int | None = None  # the fighter whose attack begins a quick fight
    characters: tuple[Character, ...] = ()  # the fighters' own, as they stand now


class Set(GmCommand, frozen=True):
    slash = "encounter set"
    setting: str
    value: str
    save: bool = False


class Join(Command, frozen=True, kw_only=True):
    slash = "join"
    unspoken = ("display_name", "characters", "squads", "new_sheet")
    sheet: str | None = None
    name: str | None = None
    at: int | None = None
    fresh: bool = False
    display_name: str = "Player"
    characters: tuple[Character, ...] = ()
    squads: tuple[Squad, ...] = ()  # only to say why one is refused
    side: str | None = None
    new_sheet: bool = False  # for a fighter who is in already


class Leave(FighterCommand, frozen=True):
    slash = "leave"


class AddNpc(GmCommand, frozen=True, kw_only=True):
    """An option that is None leaves a squad's members as they were saved."""

    slash = "npc add"
    unspoken = ("characters", "squads", "keeps_tactics")
    sheet: str
    name: str | None = None
    count: int | None = None
    weapon: str | None = None
    armor: str | None = None
    at: int | None = None
    surprised: bool = False
    secret: bool | None = None
    characters: tuple[Character, ...] = ()
    squads: tuple[Squad, ...] | None = None  # the bot fills in the caller's, unless this says which
    side: str | None = None
    auto: bool | None = None
    ranged: str | None = None
    smart: bool | None = None
    flee: FleeOrder | None = None
    keeps_tactics: bool = False  # `auto` came ticked in a form, so those who already fight by themselves keep their way


class Remove(GroupCommand, frozen=True):
    slash = "npc remove"


class Damage(GroupCommand, frozen=True):
    slash = "gm damage"
    amount: int
    location: Location | None = None
    track: Track | None = None


class Hit(GroupCommand, frozen=True, kw_only=True):
    slash = "gm hit"
    damage: str
    location: Location | None = None
    armor: str | None = None
    ballistic: bool | None = None  # by default, whether there is a shooter
    successes: int | None = None
    pool: int | None = None


class Heal(GroupCommand, frozen=True):
    slash = "gm heal"
    amount: int | None = None
    location: Location | None = None
    track: Track | None = None


class HealCharacter(Command, frozen=True):
    slash = "character heal"
    sheet: str | None = None
    amount: int | None = None
    location: Location | None = None
    track: Track | None = None


class HealParty(HealCharacter, frozen=True):
    slash = "party heal"


class RestParty(Command, frozen=True):
    slash = "party rest"
    time: str
    sheet: str | None = None


class SetCondition(GroupCommand, frozen=True):
    slash = "gm condition"
    condition: SettableCondition
    remove: bool = False


class SetPosition(GroupCommand, frozen=True):
    slash = "gm place"
    at: int


class SetSide(GroupCommand, frozen=True):
    slash = "gm side"
    side: str


class Note(GroupCommand, frozen=True):
    slash = "gm note"
    text: str | None = None


class SetModifier(GroupCommand, frozen=True):
    slash = "gm modifier"
    amount: int
    reason: str | None = None
    turns: int | None = None


class GiveTurn(GmCommand, frozen=True):
    slash = "gm turn"
    target: Ref | None = None


class Edit(GmCommand, frozen=True):
    slash = "gm edit"
    unspoken = ("character",)
    target: Ref
    character: Character


class Attack(FighterCommand, frozen=True):
    unspoken = ("move",)
    move: MoveName
    target: Ref | None = None
    aimed: Location | None = None
    location: Location | None = None
    part: Part | None = None
    option: AttackOption | None = None
    pool: int | None = None
    friends: int | None = None
    with_: Typed | None = None
    shots: int | None = None
    burst: bool = False
    modifier: int | None = None
    say: Typed | None = None

    @property
    def verb(self) -> str:
        return self.move


class Answer(FighterCommand, frozen=True, kw_only=True):
    """To an exchange that waits at this command's stage."""

    stage: ClassVar[Stage]
    unspoken = ("exchange", "timed_out")
    exchange: int | None = None  # a button answers its own wait and no other
    timed_out: bool = False

    @property
    def answers(self) -> bool:
        """False where the command is put to another use."""
        return True


class Defend(Answer, frozen=True):
    slash, stage = "defend", "defense"
    typed_as: ClassVar[dict[str, object]] = {"defense": DefenseName}
    defense: DefenseOrder  # `auto` or `smart` only when it has timed out
    maneuver: ManeuverName | None = None
    part: Part | None = None
    pool: int | None = None
    modifier: int | None = None
    say: Typed | None = None


class Karma(Answer, frozen=True, kw_only=True):
    slash, stage = "karma", "karma"
    keep: bool = False
    spend: int | None = None
    serious: bool = False  # keep the roll, and from now on be asked only when it is serious

    @property
    def answers(self) -> bool:
        if (self.keep or self.serious) and self.spend is not None:
            raise Refusal("Give either keep: or spend:, not both.")
        return self.spend is None


class Escape(FighterCommand, frozen=True, kw_only=True):
    slash = "escape"
    target: Ref | None = None
    pool: int | None = None
    modifier: int | None = None


class GiveOrders(FighterCommand, frozen=True, kw_only=True):
    slash = "orders"
    group_option = "actor"
    defense: DefenseOrder | None = None
    maneuver: ManeuverName | None = None
    pool: int | None = None
    reset: bool = False
    action: ActionOrder | None = None
    karma: KarmaOrder | None = None
    flee: FleeOrder | None = None


class Act(FighterCommand, frozen=True):
    slash = "act"
    what: str
    simple: bool = False
    pool: int | None = None


class Check(FighterCommand, frozen=True, kw_only=True):
    slash = "check"
    what: str
    difficulty: Difficulty | None = None
    tn: int | None = None
    modifier: int | None = None
    pool: int | None = None
    rating: int | None = None


class Release(FighterCommand, frozen=True):
    slash = "release"


class Stand(FighterCommand, frozen=True):
    slash = "stand"


class Wield(FighterCommand, frozen=True):
    slash = "wield"
    weapon: str


class Move(FighterCommand, frozen=True, kw_only=True):
    slash = "move"
    to: int | None = None
    toward: Ref | None = None


class Wait(FighterCommand, frozen=True):
    slash = "wait"


class Next(FighterCommand, frozen=True):
    slash = "next"


class Auto(FighterCommand, frozen=True):
    slash = "auto"
    unspoken = ("idle",)
    smart: bool | None = None
    idle: bool = False  # the timer gave it


# What a fighter does on their own move, and so what has a plan.
Deed = Attack | Escape | Act | Release | Stand | Wield | Move | Wait | Next | Auto
