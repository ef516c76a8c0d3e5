"""An encounter as views read it. They get it through `secrecy`, never from the state itself."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from rules.characters import Sheet
from rules.engine import automatic, defenses, exchanges, sides, who
from rules.events import Event
from rules.frozen import replace
from rules.game import Game, GameFight, Health
from rules.model import Action, Exchange, Fighter, Modifier
from rules.orders import Orders
from rules.plans import Defense
from rules.terms import ConditionList, DefenseName, HoldKind, Part, Phase, Place


class FiguresView(Struct, frozen=True):
    """All that a secret hides of a fighter."""

    sheet: Sheet
    weapon: str | None
    health: Health
    orders: Orders
    lowered: Mapping[str, int] = {}
    modifiers: tuple[Modifier, ...] = ()


class HoldView(NamedTuple):
    by: int
    kind: HoldKind
    parts: tuple[Part, ...]
    amount: int | None  # None where it is secret


class FighterView(Struct, frozen=True):
    id: int
    name: str
    owner: int | None
    secret: bool
    at: int
    able: bool
    conditions: ConditionList
    holds: list[HoldView]  # those on this fighter
    wound: str
    damage: Mapping[Place, int]
    figures: FiguresView | None
    side: str = ""
    note: str = ""


class Waiting(Struct, frozen=True):
    events: list[Event]
    defenses: list[Defense] = []
    closed: Mapping[DefenseName, str] = {}  # each with the reason
    health: Health | None = None  # of whoever is asked, at a later stage


class Overview(Struct, frozen=True):
    game: Game
    phase: Phase
    turn: int
    settings: Mapping[str, str]  # those that differ from the default
    free_turns: bool
    fighters: Mapping[int, FighterView]
    actions: list[Action]  # of fighters who can act
    ready: list[Action]
    decided: bool
    awaited: list[int] = []  # those of the ready fighters who have to be played by hand
    owing: list[tuple[int, str]] = []  # who has to answer each, and with what

    @property
    def up(self) -> FighterView | None:
        return self.fighters[self.actions[0].fighter] if self.actions and not self.free_turns else None

    @property
    def by_side(self) -> dict[str, list[FighterView]]:
        sides: dict[str, list[FighterView]] = {}
        for fighter in self.fighters.values():
            sides.setdefault(fighter.side, []).append(fighter)
        return sides


def fighter_view(fight: GameFight, fighter: Fighter) -> FighterView:
    health, weapon = fight.game.wounds.health(fighter), fighter.sheet.weapon
    lowered = fight.game.conditions.lowered(fight, fighter)
    orders = fighter.orders if fighter.flees_at == "never" else replace(fighter.orders, flee=fighter.flees_at)
    return FighterView(
        id=fighter.id,
        name=fighter.name,
        owner=fighter.owner,
        secret=fighter.secret,
        at=fighter.at,
        able=fight.can_act(fighter),
        conditions=fight.conditions(fighter),
        holds=[HoldView(hold.by, hold.kind, hold.parts, hold.amount) for hold in fight.holds_on(fighter)],
        wound=health.level,
        damage=fighter.damage,
        figures=FiguresView(fighter.sheet, weapon.name if weapon else None, health, orders, lowered, fighter.modifiers),
        side=fighter.side,
        note=fighter.note,
    )


def overview(fight: GameFight) -> Overview:
    fighters = {fighter.id: fighter_view(fight, fighter) for fighter in fight.fighters.values()}
    defaults = fight.game.settings
    return Overview(
        game=fight.game,
        phase=fight.phase,
        turn=fight.turn,
        settings={name: value for name, value in fight.settings.items() if value != defaults[name].default},
        free_turns=fight.free_turns,
        fighters=fighters,
        actions=[action for action in fight.actions if fighters[action.fighter].able],
        ready=who.ready(fight),
        decided=sides.is_decided(fight),
        awaited=[action.fighter for action in automatic.awaited(fight)],
        owing=[(exchange.waits_for, exchanges.owed(fight, exchange)) for exchange in fight.exchanges],
    )


def waiting(fight: GameFight, exchange: Exchange) -> Waiting:
    events = exchanges.waiting_events(fight, exchange)
    if exchange.stage != "defense":
        return Waiting(events, health=fight.game.wounds.health(fight[exchange.waits_for]))
    return Waiting(events, *defenses.survey(fight, exchange))
