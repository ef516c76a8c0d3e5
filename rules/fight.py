"""A working copy of an encounter, which one command changes and then freezes."""

from collections.abc import Callable, Mapping
from typing import Generic, Protocol, TypedDict, TypeVar, Unpack

from msgspec import Struct, structs

from rules.characters import Sheet
from rules.commands import Attack
from rules.dice import Dice, NoDice
from rules.errors import Refusal
from rules.events import (
    ConditionChanged,
    Event,
    HoldChanged,
    HoldWay,
    ModifierChanged,
    ModifierCounted,
    Verdict,
    public_fields,
)
from rules.frozen import replace
from rules.model import Action, EncounterState, F, Hold, Modifier, X
from rules.names import Keyword, fold
from rules.orders import Orders
from rules.settings import TURNS, Setting, V
from rules.terms import SETTABLE_CONDITIONS, Condition, ConditionList, ConditionSet, GameId, HoldKind, Part, Place

E = TypeVar("E", bound=Event)

_NEAR = 3


class Implied(Struct, frozen=True):
    """The conditions that a fighter's wounds force on them."""

    unconscious: bool
    dying: bool
    dead: bool


class ConditionRules(Struct, Generic[F, X], frozen=True, kw_only=True):
    implied: Callable[[F], Implied]
    own: Callable[["Fight[F, X]", F], ConditionSet]  # this game's; `immobilized` stops a fighter acting
    lowered: Callable[["Fight[F, X]", F], Mapping[str, int]] = lambda *_: {}  # figures, as holds have lowered them


class GameBasics(Protocol[F, X]):
    """All that a fight has to know of its game, to keep its fighters' conditions right."""

    @property
    def id(self) -> GameId: ...

    @property
    def conditions(self) -> ConditionRules[F, X]: ...


class FighterChanges(TypedDict, total=False):
    name: str
    sheet: Sheet
    at: int
    damage: Mapping[Place, int]
    prone: bool
    surprised: bool
    unconscious: bool
    dead: bool
    orders: Orders
    last_attack: Attack
    last_attack_turn: int
    side: str
    out: bool
    note: str
    karma_spent: int
    modifiers: tuple[Modifier, ...]
    missed_the_draw: bool


class ActionChanges(TypedDict, total=False):
    left: int
    begun: bool
    moved: bool
    waited: bool
    last_target: int
    defended: Mapping[int, int]
    recoil: int
    fired: int


class HoldChanges(TypedDict, total=False):
    controls: bool
    choking_since: int | None
    parts: tuple[Part, ...]


def _way(before: int, after: int) -> HoldWay:
    if not before or not after:
        return "starts" if after else "ends"
    return "tightens" if after > before else "loosens" if after < before else "stays"


class Fight(Generic[F, X]):
    """Fighters are immutable, so one in hand goes stale after a change: `fight[fighter.id]` is always current."""

    def __init__(self, game: GameBasics[F, X], state: EncounterState[F, X], dice: Dice | None = None) -> None:
        self.game = game
        self.dice: Dice = dice or NoDice()
        self.events: list[Event] = []
        self.phase = state.phase
        self.turn = state.turn
        self.play_by(state.settings)
        self.fighters = {fighter.id: fighter for fighter in state.fighters}
        self.departed = list(state.departed)
        self.former_names = state.former_names
        self.had_sides = state.had_sides
        self.actions = list(state.actions)
        self.holds = list(state.holds)
        self.exchanges = list(state.exchanges)
        self.last_id = state.last_id
        self.entry = 0  # the number that the command being played will have in the history
        self.current_exchange = 0  # the exchange that new events belong to

    def freeze(self) -> EncounterState[F, X]:
        return EncounterState(
            game=self.game.id,
            phase=self.phase,
            turn=self.turn,
            settings=self.settings,
            fighters=tuple(self.fighters.values()),
            departed=tuple(self.departed),
            former_names=self.former_names,
            had_sides=self.had_sides,
            actions=tuple(self.actions),
            holds=tuple(self.holds),
            exchanges=tuple(self.exchanges),
            last_id=self.last_id,
        )

    def __getitem__(self, fighter_id: int) -> F:
        return self.fighters[fighter_id]

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def setting(self, setting: Setting[V]) -> V:
        return setting.among(self.settings)

    def play_by(self, settings: Mapping[Keyword, Keyword]) -> None:
        self.settings, self.free_turns = settings, settings.get(TURNS.name) == "free"

    def stamp(self, event: E) -> E:
        """Mark an event with its exchange, and as secret if it is about a secret NPC."""
        subject = self.fighters.get(event.fighter)
        secret = event.secret or (subject is not None and subject.secret)
        return replace(event, exchange=self.current_exchange, secret=secret)

    def emit(self, event: Event) -> None:
        """The dice drawn since the last event are this one's, and are as secret as it is (C24)."""
        self.events.append(event := self.stamp(event))
        self.dice.tell(in_secret=event.secret and "face" not in public_fields(type(event)))

    def put(self, fighter: F) -> F:
        self.fighters[fighter.id] = fighter
        return fighter

    def update(self, fighter: F, **changes: Unpack[FighterChanges]) -> F:
        """For what every game knows of a fighter. A game changes its own fields with `put`."""
        return self.put(structs.replace(self[fighter.id], **changes))

    # Actions

    def action(self, action_id: int) -> Action:
        first = self.actions[0]
        return first if first.id == action_id else self.actions[self._place_of(action_id)]

    def update_action(self, action_id: int, **changes: Unpack[ActionChanges]) -> None:
        place = self._place_of(action_id)
        self.actions[place] = structs.replace(self.actions[place], **changes)

    def _place_of(self, action_id: int) -> int:
        for place, action in enumerate(self.actions):
            if action.id == action_id:
                return place
        raise LookupError(action_id)

    def next_action(self, fighter: F) -> Action | None:
        unspent = [action for action in self.actions if action.fighter == fighter.id and action.left]
        if self.free_turns:
            unspent.sort(key=lambda action: action.rank)
        return unspent[0] if unspent else None

    def exchange_of(self, fighter: F) -> X | None:
        return next((each for each in self.exchanges if fighter.id in (each.attacker, each.target)), None)

    def require_within(self, attacker: F, target: F, reach: int) -> None:
        if (distance := abs(attacker.at - target.at)) > reach:
            raise Refusal(f"{target.name} is {distance} m away, and that attack reaches {reach} m. Use /move toward:.")

    def give_verdict(self, exchange: X, *, landed: bool, backfired: bool = False) -> None:
        """An attack backfires if it hurts or floors the attacker."""
        self.emit(Verdict(landed, backfired, fighter=exchange.attacker, other=exchange.target))

    # Sides

    @property
    def has_sides(self) -> bool:
        """Otherwise everybody is everybody's enemy (C25)."""
        return self.had_sides or len({each.side for each in self.fighters.values()}) > 1

    def are_enemies(self, one: F, other: F) -> bool:
        return one.side != other.side or (one.id != other.id and not self.has_sides)

    def those_on(self, fighter: F) -> list[F]:
        """Whoever is at them hand to hand (C31)."""
        return [
            each
            for each in self.fighters.values()
            if (attack := each.last_attack)
            and attack.target == fighter.id
            and attack.move != "shoot"
            and each.last_attack_turn in (self.turn, self.turn - 1)
            and abs(each.at - fighter.at) <= _NEAR
            and self.can_act(each)
        ]

    def enemies_on(self, fighter: F) -> int:
        return sum(self.are_enemies(fighter, each) for each in self.those_on(fighter))

    # Lasting modifiers

    def modifier_like(self, fighter: F, reason: str) -> Modifier | None:
        return next((each for each in self[fighter.id].modifiers if fold(each.reason) == fold(reason)), None)

    def set_modifier(self, fighter: F, modifier: Modifier) -> None:
        """In place of one with the same reason. At 0 there is none."""
        like = self.modifier_like(fighter, modifier.reason)
        others = [each for each in self[fighter.id].modifiers if each is not like]
        self.update(fighter, modifiers=(*others, modifier) if modifier.amount else tuple(others))
        turns = None if modifier.from_a_secret else modifier.turns
        self.emit(ModifierChanged(modifier.amount, turns, fighter=fighter.id, reason=modifier.reason))

    def modifiers_counted(self, fighter: F) -> list[Event]:
        return [ModifierCounted(each.amount, fighter=fighter.id, reason=each.reason) for each in fighter.modifiers]

    def name_modifiers(self, fighter: F) -> None:
        for event in self.modifiers_counted(fighter):
            self.emit(event)

    # Conditions

    def conditions(self, fighter: F) -> ConditionList:
        fighter = self[fighter.id]
        if fighter.dead:
            return ConditionList(["dead"])
        found = self.game.conditions.own(self, fighter)
        found.update(name for name in SETTABLE_CONDITIONS if getattr(fighter, name))
        if fighter.unconscious and self.game.conditions.implied(fighter).dying:
            found.add("dying")
        return ConditionList(sorted(found))

    def incapacity(self, fighter: F) -> Condition | None:
        """Why a fighter has no action and no defense, if that is so."""
        fighter = self.fighters[fighter.id]
        if fighter.dead or fighter.out:
            return "dead" if fighter.dead else "out"
        if fighter.unconscious or fighter.surprised:
            return "unconscious" if fighter.unconscious else "surprised"
        return "immobilized" if self.holds and self._is_immobilized(fighter) else None

    def still_fights(self, fighter: F) -> bool:
        """Whether they can act, or will once surprise has ended."""
        fighter = self.fighters[fighter.id]
        return not (
            fighter.dead or fighter.out or fighter.unconscious or (self.holds and self._is_immobilized(fighter))
        )

    def still_fighting(self) -> list[F]:
        awake = [each for each in self.fighters.values() if not (each.dead or each.out or each.unconscious)]
        return [each for each in awake if not self._is_immobilized(each)] if self.holds else awake

    def _is_immobilized(self, fighter: F) -> bool:
        return "immobilized" in self.game.conditions.own(self, fighter)

    def can_act(self, fighter: F) -> bool:
        return self.incapacity(fighter) is None

    def announce(self, fighter: F, condition: Condition, gained: bool = True) -> None:
        self.emit(ConditionChanged(condition, gained, fighter=fighter.id))

    def floor(self, fighter: F) -> None:
        fighter = self[fighter.id]
        if not fighter.prone and not fighter.dead:
            self.announce(self.update(fighter, prone=True), "prone")

    def stand_up(self, fighter: F) -> None:
        self.announce(self.update(fighter, prone=False), "prone", gained=False)

    def knock_out(self, fighter: F) -> None:
        fighter = self[fighter.id]
        if not fighter.unconscious and not fighter.dead:
            self.announce(self.put(fighter.knocked_out()), "unconscious")
            self.release(fighter)

    def wake(self, fighter: F) -> None:
        self.announce(self.update(fighter, unconscious=False), "unconscious", gained=False)
        self.holds = [replace(hold, choking_since=None) if hold.on == fighter.id else hold for hold in self.holds]

    def kill(self, fighter: F) -> None:
        if not self[fighter.id].dead:
            self.put(self[fighter.id].knocked_out())
            self.announce(self.update(fighter, dead=True, surprised=False, out=False), "dead")
            self._end_holds_of(fighter)

    def put_out(self, fighter: F) -> None:
        self.announce(self.update(fighter, out=True), "out")
        self._end_holds_of(fighter)

    def _end_holds_of(self, fighter: F) -> None:
        self.end_holds([hold for hold in self.holds if fighter.id in (hold.by, hold.on)])

    def suffer(self, before: F) -> None:
        """Impose what a fighter's wounds now imply. `before` is the fighter as they were without the new ones."""
        implied = self.game.conditions.implied(self[before.id])
        if implied.dead:
            self.kill(before)
        elif implied.unconscious and not self[before.id].dead:
            self.knock_out(before)
            if implied.dying and not self.game.conditions.implied(before).dying:
                self.announce(before, "dying")

    # Holds

    def holds_on(self, fighter: F) -> list[Hold]:
        return [hold for hold in self.holds if hold.on == fighter.id]

    def amount_held(self, fighter: F) -> int:
        """What the holds on a fighter add up to."""
        return sum([hold.amount for hold in self.holds if hold.on == fighter.id])

    def holds_by(self, fighter: F) -> list[Hold]:
        return [hold for hold in self.holds if hold.by == fighter.id]

    def require_unheld(self, fighter: F, to: str) -> None:
        if self.holds_on(fighter):
            raise Refusal(f"{fighter.name} is held, and cannot {to}. Try /escape.")

    def hold_between(self, holder: F, held: F, kind: HoldKind) -> Hold:
        """The hold as it stands, or an empty one."""
        existing = (hold for hold in self.holds_on(held) if (hold.by, hold.kind) == (holder.id, kind))
        return next(existing, None) or Hold(by=holder.id, on=held.id, kind=kind)

    def change_hold(self, hold: Hold, change: int, enough: int = 0, **more: Unpack[HoldChanges]) -> None:
        """Add to a hold or take from it. Whoever it leaves helpless lets go of their own holds (C16)."""
        held = self[hold.on]
        before = self.game.conditions.own(self, held)
        changed = structs.replace(hold, amount=max(0, hold.amount + change), **more)
        place = self.holds.index(hold) if hold.amount else len(self.holds)
        self.holds[place : place + 1] = [changed] if changed.amount else []
        goal = enough if 0 < changed.amount < enough else None
        facts = (hold.kind, changed.amount - hold.amount, changed.amount, goal, _way(hold.amount, changed.amount))
        self.emit(HoldChanged(*facts, fighter=hold.by, other=hold.on, secret=held.secret))
        self.notice_restraint(held, before)

    def notice_restraint(self, fighter: F, before: ConditionSet) -> None:
        after = self.game.conditions.own(self, self[fighter.id])
        if not self[fighter.id].dead:
            for condition in sorted(before ^ after):
                self.announce(fighter, condition, gained=condition in after)
        if after - before:
            self.release(fighter)

    def end_holds(self, holds: list[Hold]) -> None:
        for hold in holds:
            self.change_hold(hold, -hold.amount)

    def release(self, fighter: F, sparing: int | None = None) -> None:
        if self.holds:
            self.end_holds([hold for hold in self.holds_by(fighter) if hold.on != sparing])
