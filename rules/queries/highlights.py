"""What a fight's events add up to: who put whom down, the best blow, and who ran."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from rules import events as e
from rules.shadowrun.model import BoxesFilled
from rules.terms import Condition, Place
from rules.twilight.model import Choked, Wounded

NOBODY = 0  # for what a GM rules
_BEATEN: tuple[Condition, ...] = ("dead", "out", "unconscious", "immobilized")  # the worst first


class BlowStruck(Struct):
    """An exchange, and the harm that its winner did. All the shots of one attack are one blow."""

    attack: e.Declared
    turn: int
    is_counter: bool = False
    harm: Counter[Place] = field(default_factory=Counter)
    drops: bool = False

    @property
    def by(self) -> int:
        return self.attack.other if self.is_counter else self.attack.fighter

    @property
    def on(self) -> int:
        return self.attack.fighter if self.is_counter else self.attack.other

    @property
    def weight(self) -> tuple[int, bool]:
        return self.harm.total(), self.drops


class Highlights:
    """It is given a history entry by entry, and grows only with the number of fighters."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}  # the last of each
        self.falls: dict[tuple[int, Condition], int] = {}  # who last brought each on a fighter
        self.flights: dict[int, e.Fled] = {}
        self.departures: dict[int, Condition | None] = {}  # each with what had put them out of the fight by then
        self.best: BlowStruck | None = None
        self.last_turn = 0  # in which anybody attacked, fell or ran
        self._turn = 0
        self._conditions: set[tuple[int, Condition]] = set()
        self._dealt: defaultdict[int, Counter[int]] = defaultdict(Counter)  # to each fighter, by whom

    def note(self, events: Iterable[e.Event], names: Mapping[int, str]) -> None:
        """An entry that goes on with an exchange repeats how it began, so each can be read by itself."""
        self.names.update(names)
        blow: BlowStruck | None = None
        strikes_back, turn_is_ending, stranglers = False, False, dict[int, int]()
        for event in events:
            match event:
                case e.Declared():
                    blow, strikes_back, self.last_turn = BlowStruck(event, self._turn), False, self._turn
                case e.Answered():
                    strikes_back = event.defense in ("counter", "throw")
                case e.Verdict() if blow:
                    blow.is_counter = strikes_back and event.backfired and not event.landed
                case e.TurnEnded():
                    turn_is_ending, stranglers = True, {}
                case e.TurnBegan():
                    turn_is_ending, self._turn = False, event.turn
                case Choked():
                    stranglers[event.other] = event.fighter
                case e.Fled():
                    self.flights[event.fighter], self.last_turn = event, self._turn
                case e.Left() if self._turn:
                    beaten = (each for each in _BEATEN if (event.fighter, each) in self._conditions)
                    self.departures[event.fighter] = next(beaten, None)
                case e.ConditionChanged(gained=False):
                    self._conditions.discard((event.fighter, event.condition))
                    if event.condition == "out":
                        self.flights.pop(event.fighter, None)
                case e.Healed() if not event.left:
                    self._dealt.pop(event.fighter, None)
                case Wounded() | BoxesFilled() | e.ConditionChanged(gained=True) if not event.recap:
                    if blow and event.exchange:
                        self._suffered(event, blow.by, blow)
                    elif turn_is_ending:
                        self._suffered(event, stranglers.get(event.fighter) or self._worst_foe_of(event.fighter))
                    else:
                        self._suffered(event, NOBODY)

    def _worst_foe_of(self, fighter: int) -> int:
        """Who is behind it, when somebody passes out from their wounds."""
        return max(dealt := self._dealt[fighter], key=dealt.__getitem__, default=NOBODY)

    def _suffered(
        self, event: Wounded | BoxesFilled | e.ConditionChanged, by: int, blow: BlowStruck | None = None
    ) -> None:
        blow = blow if blow and event.fighter == blow.on else None
        if isinstance(event, e.ConditionChanged):
            if event.condition in _BEATEN:
                self._conditions.add((event.fighter, event.condition))
                self.falls[event.fighter, event.condition], self.last_turn = by, self._turn
                if blow:
                    blow.drops = True
        elif event.harm:
            self._dealt[event.fighter][by] += event.harm
            if blow:
                blow.harm[event.location if isinstance(event, Wounded) else event.track] += event.harm
        if blow and blow.harm and (self.best is None or blow.weight > self.best.weight):
            self.best = blow
