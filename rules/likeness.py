"""What is left of a fighter once all that cannot change an exchange is taken away."""

from typing import Generic

from msgspec import Struct

from rules.characters import Sheet
from rules.frozen import replace
from rules.model import F, Modifier
from rules.orders import Orders
from rules.terms import Place


class Likeness(Struct, Generic[F], frozen=True, cache_hash=True, gc=False):
    """Equal for fighters in the same situation, so that smart play weighs it once. Each game adds its own."""

    sheet: Sheet
    damage: tuple[tuple[Place, int], ...]  # rounded to what is usual for their wounds
    prone: bool
    surprised: bool
    modifier: int
    orders: Orders
    has_action: bool  # in a game where that matters to a defense

    def bare_fighter(self, id: int) -> F:
        """With the sheet, and what else is this game's own."""
        raise NotImplementedError

    def fighter(self, id: int, side: str, at: int) -> F:
        return replace(
            self.bare_fighter(id),
            side=side,
            at=at,
            damage=dict(self.damage),
            prone=self.prone,
            surprised=self.surprised,
            modifiers=(Modifier(amount=self.modifier),) if self.modifier else (),
            orders=self.orders,
        )

    def after(self, pool: int, *, full: bool = False) -> "Likeness[F]":
        """Once they have put these dice into an attack or a defense."""
        return self

    def rested(self) -> "Likeness[F]":
        return self
