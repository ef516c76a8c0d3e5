"""Two fighters and all that bears on a blow between them, as a value that can be compared and remembered."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from rules import commands as c
from rules.frozen import replace
from rules.game import GameFight
from rules.games import fight_of
from rules.likeness import Likeness
from rules.model import OPPONENTS, PLAYERS, WHOLE, Action, Exchange, Fighter, Hold, State
from rules.orders import Orders
from rules.terms import GameId, MoveName

ATTACKER, TARGET, BYSTANDER = 1, 2, 3
_MOST_OTHERS = 4
_FAR = 20  # beyond any blow's reach
_FRESH = Action(id=1, fighter=ATTACKER)


class Scene(Struct, frozen=True, cache_hash=True, gc=False):
    game: GameId
    settings: tuple[tuple[str, str], ...]
    attacker: Likeness[Fighter]
    target: Likeness[Fighter]
    distance: int
    holds: tuple[Hold, ...] = ()
    helping: int = 0  # others who are on the target
    hindering: int = 0  # and on the attacker
    is_on_attacker: bool = False  # the target
    left: int = WHOLE  # of the attacker's action
    moved: bool = False
    last_target: Literal["none", "same", "other"] = "none"
    defended: int = 0
    recoil: int = 0
    fired: int = 0
    is_outnumbered: bool = False  # the attacker's side

    def turned(self) -> "Scene":
        """With the target attacking, in an action of their own."""
        swap = {ATTACKER: TARGET, TARGET: ATTACKER, BYSTANDER: BYSTANDER}
        holds = tuple(replace(hold, by=swap[hold.by], on=swap[hold.on]) for hold in self.holds)
        fighters = self.target.rested(), self.attacker
        return Scene(self.game, self.settings, *fighters, min(1, self.distance), holds, self.hindering, self.helping)

    def fight(self) -> GameFight:
        """A small fight in which it is so, for the real rules to plan in."""
        attacker = self.attacker.fighter(ATTACKER, PLAYERS, 0)
        target = self.target.fighter(TARGET, OPPONENTS, self.distance)
        others = [(attacker, target)] * self.helping + [(target, attacker)] * self.hindering
        last_target = {"none": None, "same": TARGET, "other": BYSTANDER}[self.last_target]
        action = replace(
            _FRESH,
            left=self.left,
            begun=True,
            moved=self.moved,
            last_target=last_target,
            defended={TARGET: self.defended},
            recoil=self.recoil,
            fired=self.fired,
        )
        fighters = (
            replace(attacker, surprised=False),
            _on(target, attacker, TARGET, at=target.at) if self.is_on_attacker else target,
            replace(target, id=BYSTANDER),
            *(_on(mate, opponent, id, at=opponent.at) for id, (mate, opponent) in enumerate(others, BYSTANDER + 1)),
        )
        actions = (action, *[Action(id=2, fighter=TARGET)] * self.target.has_action)
        settings = {name: value for name, value in self.settings if name != "turns"}
        return fight_of(
            State(
                game=self.game,
                phase="fighting",
                turn=1,
                settings=settings,
                fighters=fighters,
                actions=actions,
                holds=self.holds,
            )
        )


def as_in_a_scene(exchange: Exchange) -> Exchange:
    return replace(
        exchange, id=0, action=_FRESH.id, attacker=ATTACKER, target=TARGET, entry=0, rolled_in=0, attacker_says=""
    )


def _on(fighter: Fighter, opponent: Fighter, id: int, *, at: int) -> Fighter:
    attack = c.Attack("strike", opponent.id)
    return replace(fighter, id=id, at=at, surprised=False, last_attack=attack, last_attack_turn=1)


class Onlooker:
    """Makes scenes of a fight as one fighter knows it. To a player's, a secret NPC is the usual stock sheet (C34)."""

    def __init__(self, fight: GameFight, viewer: Fighter, attacked_with: MoveName | None = None) -> None:
        self._fight, self._likeness = fight, fight.game.smart.likeness
        self._is_kept_in_the_dark = viewer.owner is not None
        self._lent = fight.game.smart.lent.get(attacked_with, {}) if attacked_with else {}
        self._settings = tuple(fight.settings.items())
        self._counts_friends = "friends" in fight.game.options["strike"]
        self._on: dict[int, list[Fighter]] = {}
        self._attacked = [each.last_attack.target for each in fight.fighters.values() if each.last_attack]

    def those_on(self, fighter: Fighter) -> list[Fighter]:
        if fighter.id not in self._attacked:
            return []
        if (found := self._on.get(fighter.id)) is None:
            found = self._on[fighter.id] = self._fight.those_on(fighter)
        return found

    def scene(self, attacker: Fighter, target: Fighter, action: Action | None, is_outnumbered: bool = False) -> Scene:
        """The attacker's pool is left out: one scene serves for any."""
        fight, distance = self._fight, abs(attacker.at - target.at)
        if self._is_kept_in_the_dark and (attacker.secret or target.secret):
            attacker, target = self._as_known(attacker), self._as_known(target)
            action = action and replace(action, recoil=0, fired=0) if attacker.secret else action
        shoots, helping, hindering, is_on = bool(attacker.sheet.ranged), 0, 0, False
        if (shoots or self._counts_friends) and attacker.side != target.side:
            for each in self.those_on(target):
                helping += each.side == attacker.side and each.id != attacker.id
            for each in self.those_on(attacker):
                hindering += each.side == target.side and each.id != target.id
                is_on = is_on or (shoots and each.id == target.id)
            if not shoots:
                helping, hindering = max(0, helping - hindering), max(0, hindering - helping)
        action = action or _FRESH
        return Scene(
            fight.game.id,
            self._settings,
            self._likeness(fight, attacker, target).rested(),
            self._likeness(fight, target, attacker),
            (distance if shoots else min(distance, _FAR)) or 1,
            tuple(self._holds(attacker, target)) if fight.holds else (),
            min(helping, _MOST_OTHERS),
            min(hindering, _MOST_OTHERS),
            is_on,
            action.left,
            action.moved and shoots,
            "none" if action.last_target is None else "same" if action.last_target == target.id else "other",
            action.defended.get(target.id, 0),
            action.recoil,
            action.fired,
            is_outnumbered,
        )

    def _holds(self, attacker: Fighter, target: Fighter) -> Iterator[Hold]:
        roles = {attacker.id: ATTACKER, target.id: TARGET}
        for hold in self._fight.holds:
            if hold.on in roles:
                is_unknown = self._is_kept_in_the_dark and (self._fight[hold.by].secret or self._fight[hold.on].secret)
                amount = 1 if is_unknown else hold.amount
                yield replace(
                    hold, by=roles.get(hold.by, BYSTANDER), on=roles[hold.on], amount=amount, choking_since=None
                )

    def _as_known(self, fighter: Fighter) -> Fighter:
        if not fighter.secret:
            return fighter
        sheets = self._fight.game.sheets
        return self._fight.game.types.fighter(
            id=fighter.id,
            name=fighter.name,
            sheet=sheets.build({**sheets.stock[sheets.newcomer], **self._lent}),
            stock=sheets.newcomer,
            secret=True,
            side=fighter.side,
            at=fighter.at,
            damage=fighter.damage,
            prone=fighter.prone,
            surprised=fighter.surprised,
            orders=Orders(defense="auto"),
            **{name: getattr(fighter, name) for name in self._fight.game.smart.in_view},
        )
