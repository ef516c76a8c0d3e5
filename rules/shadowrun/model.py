"""Shadowrun's part of the state, and its events."""

from typing import Literal, Self

from msgspec import Struct

from rules.events import Event
from rules.fight import Fight
from rules.frozen import replace
from rules.gear import without_own_names
from rules.model import Exchange, Fighter
from rules.names import Keyword
from rules.shadowrun.gear import WEAPONS, Code, Weapon
from rules.shadowrun.sheet import Sheet
from rules.terms import (
    Location,
    ManeuverName,
    Part,
    Track,
)

Terms = tuple[tuple[Keyword, int], ...]
Purpose = Literal["attack", "counter", "parry", "escape", "hold", "resist", "knockdown", "stand", "check"]
BASE_TN, LEAST_TN = 4, 2


class Test(Struct, frozen=True):
    """A test before it is rolled: where its dice come from, and what makes up its target number."""

    dice_terms: Terms
    tn_terms: Terms

    @property
    def dice(self) -> int:
        return sum(value for _, value in self.dice_terms)

    @property
    def tn(self) -> int:
        return max(LEAST_TN, sum(value for _, value in self.tn_terms))


class Fall(Struct, frozen=True):
    """How a test's dice fell. Each die is its faces, of which there are several if it showed sixes."""

    successes: int
    dice: tuple[tuple[int, ...], ...] = ()


class TestWorking(Struct, frozen=True, omit_defaults=True):
    test: Test
    fall: Fall | None = None  # None while the attack waits


class Tested(Event, frozen=True):
    public = ("purpose", "success")
    purpose: Purpose
    success: bool | None  # None while the attack waits
    working: TestWorking | None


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


class Staged(Event, frozen=True):
    working: StagingWorking | None


class Called(Event, frozen=True):
    """A location, which in this game is only named."""

    public = ("location", "how")
    location: Location
    how: Keyword


class Resisted(Event, frozen=True):
    working: tuple[Code, int] | None  # the code that was met, and the level that is left (-1 for none)


class BoxesFilled(Event, frozen=True):
    public = ("track", "boxes", "level")
    track: Track
    boxes: int
    level: Keyword
    working: tuple[int, int] | None  # both tracks afterwards


class InitiativeWorking(Struct, frozen=True):
    reaction: int
    faces: tuple[int, ...]
    wounds: int
    total: int


class InitiativeRolled(Event, frozen=True):
    working: InitiativeWorking | None


class PoolSpent(Event, frozen=True):
    working: int | None


EVENTS = (Tested, Compared, InVain, Staged, Called, Resisted, BoxesFilled, InitiativeRolled, PoolSpent)


class ShadowrunFighter(Fighter, frozen=True, kw_only=True):
    sheet: Sheet
    pool_spent: int = 0
    off_balance: bool = False

    @property
    def pool(self) -> int:
        return max(0, self.sheet.full_pool - self.pool_spent)


class ShadowrunExchange(Exchange, frozen=True, kw_only=True):
    weapon: Weapon | None = None
    part: Part | None = None
    full: bool = False
    pool: int = 0
    friends: int = 0
    modifier: int = 0
    second_target: bool = False

    def without_own_names(self) -> Self:
        return replace(self, weapon=self.weapon and WEAPONS.read(without_own_names(str(self.weapon), "weapon")))


ShadowrunFight = Fight[ShadowrunFighter, ShadowrunExchange]
