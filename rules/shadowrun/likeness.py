"""A Shadowrun fighter, as smart play tells them apart."""

from rules.frozen import replace
from rules.likeness import Likeness
from rules.shadowrun.model import Fall, RolledTest, ShadowrunExchange, ShadowrunFight, ShadowrunFighter, Test
from rules.shadowrun.sheet import Sheet

# For each number of boxes, one with the same wound modifier, which much the same blows would fill.
_USUAL_BOXES = (0, 1, 1, 4, 4, 4, 7, 7, 7, 9)


class ShadowrunLikeness(Likeness[ShadowrunFighter], frozen=True):
    sheet: Sheet
    pool_spent: int
    off_balance: bool

    def bare_fighter(self, id: int) -> ShadowrunFighter:
        return ShadowrunFighter(
            id=id, name="", sheet=self.sheet, pool_spent=self.pool_spent, off_balance=self.off_balance
        )

    def after(self, pool: int, *, full: bool = False) -> "ShadowrunLikeness":
        return replace(self, pool_spent=self.pool_spent + pool, off_balance=self.off_balance or full)

    def rested(self) -> "ShadowrunLikeness":
        return replace(self, pool_spent=0) if self.pool_spent else self


def likeness(fight: ShadowrunFight, fighter: ShadowrunFighter, _opponent: ShadowrunFighter) -> ShadowrunLikeness:
    damage = tuple(fighter.damage.items())
    if damage and not fighter.sheet.pain_resistance:
        damage = tuple([(track, _USUAL_BOXES[min(boxes, len(_USUAL_BOXES) - 1)]) for track, boxes in damage])
    return ShadowrunLikeness(
        fighter.sheet,
        damage,
        fighter.prone,
        fighter.surprised,
        fighter.modifier,
        fighter.orders,
        False,
        fighter.pool_spent,
        fighter.off_balance,
    )


def bare(exchange: ShadowrunExchange) -> ShadowrunExchange:
    shot = exchange.shot and RolledTest(0, "shot", Test((), ()), Fall(exchange.shot.fall.successes))
    return replace(exchange, counted=(), so_far=(), shot=shot)
