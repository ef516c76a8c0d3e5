"""Shadowrun's part of the state, and its events."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Literal

from msgspec import Struct

from rules.characters import HealingStep
from rules.events import Answered, ConditionChanged, Event, HoldChanged, ModifierCounted, Noticed, Public, Verdict
from rules.fight import Fight
from rules.model import Exchange, Fighter
from rules.names import Keyword
from rules.shadowrun.gear import Code, Weapon
from rules.shadowrun.ranged import Ranged
from rules.shadowrun.sheet import Sheet
from rules.terms import FleeOrder, HowAnswered, Location, ManeuverName, Part, Place, Track

Terms = tuple[tuple[Keyword, int], ...]
Purpose = Literal[
    "attack", "counter", "parry", "escape", "hold", "resist", "knockdown", "stand", "check", "shot", "shock"
]
BASE_TN, LEAST_TN = 4, 2
_NERVE: dict[int, FleeOrder] = {1: "light", 2: "moderate", 3: "serious"}  # by Professional Rating (S39)
_AMOUNT: Callable[[tuple[str, int]], int] = itemgetter(1)


def named(*terms: tuple[str, int]) -> Terms:
    """The first term, and those of the others that make a difference."""
    return (terms[0], *filter(_AMOUNT, terms[1:]))


class Test(Struct, frozen=True, gc=False):
    """A test before it is rolled: where its dice come from, and what makes up its target number."""

    dice_terms: Terms
    tn_terms: Terms

    @property
    def dice(self) -> int:
        return sum(map(_AMOUNT, self.dice_terms))

    @property
    def tn(self) -> int:
        return max(LEAST_TN, sum(map(_AMOUNT, self.tn_terms)))

    @property
    def in_brief(self) -> str:
        return f"{self.dice} {'die' if self.dice == 1 else 'dice'} at TN {self.tn}"


class Fall(Struct, frozen=True, gc=False):
    """How a test's dice fell. Each die is its faces, of which there are several if it showed sixes."""

    successes: int
    dice: tuple[tuple[int, ...], ...] = ()

    @property
    def is_all_ones(self) -> bool:
        return all(faces == (1,) for faces in self.dice)

    def successes_after(self, first: int, tn: int) -> int:
        return sum(sum(faces) >= tn for faces in self.dice[first:])


class TestWorking(Struct, frozen=True, omit_defaults=True, gc=False):
    test: Test
    fall: Fall | None = None  # None while the attack waits


class Tested(Noticed, frozen=True):
    purpose: Public[Purpose]
    success: Public[bool | None]  # None while the attack waits
    working: TestWorking | None


class Rerolled(Noticed, frozen=True):
    """`working` is the dice that were rolled again, and the test's successes now."""

    purpose: Public[Purpose]
    cost: Public[int]
    working: tuple[Fall, int] | None
    helped: Public[bool | None] = None


class CleanMiss(Noticed, frozen=True):
    """`working` is the successes of the dodge alone, and the shooter's."""

    working: tuple[int, int] | None


class Shocked(Event, frozen=True):
    """`working` is the Power, the half of Impact, the successes, and the turns that those leave."""

    working: tuple[int, int, int, int] | None


class KarmaKept(Noticed, frozen=True):
    how: Public[HowAnswered]
    until_serious: Public[bool] = False  # and from now on they are asked only then


class KarmaSpent(Noticed, frozen=True):
    """Points that were written off, and those left."""

    working: tuple[int, int] | None


class RerollOffered(Noticed, frozen=True):
    """What Karma would buy. It is only ever shown, on a button."""

    cost: Public[int]
    dice: int | None


class AtStake(Noticed, frozen=True):
    """What will happen if the roll is kept. It is only ever shown, on a card that asks about Karma."""

    outcome: Public[Literal["lands", "fails", "backfires", Track]]
    boxes: Public[int] = 0


class FriendCounted(Noticed, frozen=True):
    """`fighter` is on `other` too. `more` are on them and not named."""

    more: Public[int] = 0


class Compared(Event, frozen=True):
    """`fighter` won the opposed test, unless nobody did. `working` is the net."""

    working: int | None


class InVain(Event, frozen=True):
    """A maneuver that won its test, and still does nothing."""

    maneuver: ManeuverName
    needs: Literal["net", "counter"]


class StagingWorking(Struct, frozen=True, omit_defaults=True):
    base: Code  # with Strength added in
    level: int
    net: int = 0
    full: bool = False
    aimed: bool = False
    burst: bool = False

    @property
    def code(self) -> Code:
        """That the victim has to resist."""
        return Code(self.base.power, self.level, self.base.stun)


class Staged(Event, frozen=True):
    working: StagingWorking | None


class Called(Noticed, frozen=True):
    """A location, which in this game is only named."""

    location: Public[Location]
    how: Public[Keyword]


class Resisted(Event, frozen=True):
    working: tuple[Code, int] | None  # the code that was met, and the level that is left (-1 for none)
    against: int = 0  # a shooter's successes


class BoxesFilled(Noticed, frozen=True):
    track: Public[Track]
    boxes: Public[int]
    level: Public[Keyword]
    working: tuple[int, int] | None  # both tracks afterwards

    @property
    def harm(self) -> int:
        return self.boxes


class InitiativeWorking(Struct, frozen=True):
    reaction: int
    faces: tuple[int, ...]
    wounds: int
    total: int


class InitiativeRolled(Event, frozen=True):
    working: InitiativeWorking | None


class PoolSpent(Event, frozen=True):
    working: int | None


class HealingTested(Event, frozen=True):
    """At rest, with this many `boxes` on a track (S40)."""

    track: Place
    boxes: int
    test: Test
    fall: Fall
    step: HealingStep


# What an exchange can have told before it asks about Karma.
ToldSoFar = (
    Answered
    | Tested
    | Rerolled
    | Compared
    | Verdict
    | Called
    | Staged
    | ConditionChanged
    | HoldChanged
    | KarmaKept
    | ModifierCounted
)


class RolledTest(Struct, frozen=True, omit_defaults=True, gc=False):
    """A test as it stands, which Karma may yet improve."""

    fighter: int
    purpose: Purpose
    test: Test
    fall: Fall
    secret: bool = False
    rerolls: int = 0


class Contest(Struct, frozen=True, omit_defaults=True):
    """An exchange's opposed test, and how its defense was made."""

    attack: RolledTest
    defense: RolledTest | None = None
    maneuver: ManeuverName | None = None
    part: Part | None = None
    weapon: Weapon | None = None  # the defender's, without its name

    @property
    def is_countered(self) -> bool:
        return self.defense is not None and self.defense.purpose == "counter"


class Resistance(Struct, frozen=True, omit_defaults=True):
    rolled: RolledTest
    code: Code
    dealer: int = 0
    against: int = 0  # a shooter's successes
    is_shot: bool = False
    shocks: bool = False


@lru_cache(maxsize=64)
def _full_pool(sheet: Sheet) -> int:
    """It is asked for several times in each exchange, and has to look through the armor's names."""
    return sheet.full_pool


class ShadowrunFighter(Fighter, frozen=True, kw_only=True):
    sheet: Sheet
    pool_spent: int = 0
    off_balance: bool = False

    @property
    def pool(self) -> int:
        return max(0, _full_pool(self.sheet) - self.pool_spent)

    @property
    def flees_at(self) -> FleeOrder:
        by_rating = _NERVE.get(self.sheet.professional or 0) if self.owner is None else None
        return self.orders.flee or by_rating or "never"

    @property
    def karma(self) -> int | None:
        return None if self.sheet.karma is None else max(0, self.sheet.karma - self.karma_spent)


class ShadowrunExchange(Exchange, frozen=True, kw_only=True):
    weapon: Weapon | None = None
    part: Part | None = None
    full: bool = False
    pool: int = 0
    friends: int = 0
    modifier: int = 0
    second_target: bool = False
    pulled: bool = False
    gun: Ranged | None = None
    burst: bool = False
    shot: RolledTest | None = None
    counted: tuple[FriendCounted, ...] = ()
    # While it asks about Karma: one of these two, and what its card has to repeat.
    contest: Contest | None = None
    resistance: Resistance | None = None
    so_far: tuple[ToldSoFar, ...] = ()


ShadowrunFight = Fight[ShadowrunFighter, ShadowrunExchange]
