"""A Twilight fighter, as smart play tells them apart."""

from rules.frozen import replace
from rules.likeness import Likeness
from rules.terms import Place
from rules.twilight.attacks import is_kept_at_bay
from rules.twilight.checks import is_outstanding
from rules.twilight.model import Checked, CheckWorking, Task, TwilightExchange, TwilightFight, TwilightFighter
from rules.twilight.settings import KNOCKDOWN
from rules.twilight.sheet import Sheet

_GRADED_STEP = 4


class TwilightLikeness(Likeness[TwilightFighter], frozen=True):
    sheet: Sheet
    graded: bool
    attacked_unarmed: bool
    owes_action: bool
    damage_this_turn: int
    in_contact: bool  # unless a long weapon would keep one of the two off

    def bare_fighter(self, id: int) -> TwilightFighter:
        return TwilightFighter(
            id=id,
            name="",
            sheet=self.sheet,
            owner=None if self.graded else id,
            stock="graded" if self.graded else None,
            attacked_unarmed=self.attacked_unarmed,
            owes_action=self.owes_action,
            damage_this_turn=self.damage_this_turn,
            was_at=0 if self.in_contact else None,
        )


def likeness(fight: TwilightFight, fighter: TwilightFighter, opponent: TwilightFighter) -> TwilightLikeness:
    graded = fighter.graded
    return TwilightLikeness(
        fighter.sheet,
        _usual_damage(fighter, graded) if fighter.damage else (),
        fighter.prone,
        fighter.surprised,
        fighter.modifier,
        fighter.orders,
        fight.next_action(fighter) is not None,
        graded,
        fighter.attacked_unarmed,
        fighter.owes_action,
        fighter.damage_this_turn if fighter.damage_this_turn and fight.setting(KNOCKDOWN) == "on" else 0,
        not is_kept_at_bay(fighter, opponent),
    )


def _usual_damage(fighter: TwilightFighter, graded: bool) -> tuple[tuple[Place, int], ...]:
    """Rounded within its wound level. A scratch counts only on the head, where there is little room."""
    if graded:
        return (("chest", (sum(fighter.damage.values()) - 1) // _GRADED_STEP * _GRADED_STEP + _GRADED_STEP - 1),)
    usual = []
    for location, damage in sorted(fighter.damage.items()):
        half = fighter.sheet.capacity(location) // 2
        if location == "head" or damage > half:
            usual.append((location, damage if location == "head" else (damage - 1) // half * half + half // 2 + 1))
    return tuple(usual)


def bare(exchange: TwilightExchange) -> TwilightExchange:
    if (check := exchange.check) is None:
        return exchange
    working = CheckWorking(Task("asset", 0, 0), 0, outstanding=is_outstanding(check))
    return replace(exchange, check=Checked(check.purpose, check.success, working))
