"""Twilight's part of the state, and its events."""

from typing import Literal, Self

from msgspec import Struct, field

from rules.events import Event, Noticed, Public
from rules.fight import Fight
from rules.frozen import replace
from rules.model import Exchange, Fighter
from rules.names import Keyword
from rules.notation.roll import Total
from rules.terms import DIFFICULTIES, Location
from rules.twilight.gear import Weapon
from rules.twilight.ranged import Ranged
from rules.twilight.sheet import Sheet
from rules.twilight.stages import LocationDice
from rules.typed_text import Typed

EASY, AVERAGE, DIFFICULT, FORMIDABLE, IMPOSSIBLE = range(5)  # places in DIFFICULTIES
Purpose = Literal[
    "attack", "leap", "block", "catch", "avoid", "throw", "landing", "escape", "wake", "endure", "check", "shot"
]
# An asset is one that was typed.
Trait = Literal["Unarmed", "Armed", "Small Arms", "Thrown", "Agility", "STR", "CON", "asset"]
HarmSource = Literal["UCD", "CON", "absorbed", "dice", "grip"]  # grip is the UCD that changes a hold
BlockCost = Literal["action", "debt", "nothing"]


class Task(Struct, frozen=True, omit_defaults=True, gc=False):
    """A check before it is rolled. `level` is the difficulty after every shift."""

    trait: Trait
    asset: int
    level: int
    untrained: bool = False
    modifier: int = 0
    weapon_modifier: int = 0
    lasting: int = 0  # the sum of lasting modifiers
    recoil: int = 0
    reasons: tuple[Keyword, ...] = ()  # for a shot's being harder
    highest: int = 19  # above this, a face always fails

    @property
    def target(self) -> int:
        return (self.asset * 4) >> self.level

    @property
    def needs(self) -> int:
        """The highest face that passes."""
        return min(self.highest, max(1, self.target))

    @property
    def in_brief(self) -> str:
        return f"{DIFFICULTIES[self.level]}, {self.needs} or less"


class CheckWorking(Struct, frozen=True, omit_defaults=True, gc=False):
    task: Task
    roll: int
    second_roll: int | None = None
    outstanding: bool = False


class Checked(Noticed, frozen=True):
    purpose: Public[Purpose]
    success: Public[bool]
    working: CheckWorking | None
    catastrophic: Public[bool] = False


class Unchecked(Noticed, frozen=True):
    """An attack that needs no check."""

    surprised: Public[bool]


class Located(Noticed, frozen=True):
    location: Public[Location]
    how: Public[Literal["aimed", "imposed", LocationDice]]
    face: Public[int | None] = None
    free_aim: Public[bool] = False  # the attacker could have picked it, at no cost


class HarmWorking(Struct, frozen=True, omit_defaults=True, gc=False):
    source: HarmSource
    base: int
    total: int
    times: Keyword = ""
    dice: Total | None = None
    doubled: bool = False
    halved: bool = False
    stopped: int = 0  # dice of a bullet, by armor


class Harm(Event, frozen=True):
    """Damage before armor. `fighter` is the one whose figures it comes from."""

    working: HarmWorking | None


class CollisionWorking(Struct, frozen=True):
    roll: int
    attacker_con: int
    target_str: int  # 0 if surprised
    target_con: int


class Collided(Event, frozen=True):
    working: CollisionWorking | None


class WoundWorking(Struct, frozen=True, omit_defaults=True, gc=False):
    total: int
    capacity: int
    absorbed: int = 0
    doubled: bool = False


class Wounded(Noticed, frozen=True):
    location: Public[Location]
    amount: Public[int]
    level: Public[Keyword]
    working: WoundWorking | None
    armor: Typed = field(default="", name="words")  # that absorbed some of it

    @property
    def harm(self) -> int:
        return self.amount


class BlockPaid(Noticed, frozen=True):
    cost: Public[BlockCost]


class Choked(Noticed, frozen=True):
    pass


class StunWorking(Struct, frozen=True):
    face: int
    damage: int
    con: int


class StunRolled(Noticed, frozen=True):
    stunned: Public[bool]
    working: StunWorking | None


class Stun(Struct, frozen=True):
    turn: int  # of the blow
    level: int  # of the check to wake


class TwilightFighter(Fighter, frozen=True, kw_only=True):
    sheet: Sheet
    attacked_unarmed: bool = False
    owes_action: bool = False
    damage_this_turn: int = 0
    was_at: int | None = None  # where they stood when the last turn ended
    # Those whose contact they broke by moving away. With `was_at`, this tells who was in contact at any moment.
    left_this_turn: tuple[int, ...] = ()
    left_last_turn: tuple[int, ...] = ()
    stun: Stun | None = None

    def knocked_out(self) -> Self:
        return replace(self, unconscious=True, prone=True, stun=None)

    @property
    def graded(self) -> bool:
        return self.owner is None and (self.stock or self.sheet.grade) is not None


class TwilightExchange(Exchange, frozen=True, kw_only=True):
    imposed: Location | None = None
    weapon: Weapon | None = None
    check: Checked | None = None
    gun: Ranged | None = None
    shots: int = 1


TwilightFight = Fight[TwilightFighter, TwilightExchange]
