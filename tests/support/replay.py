"""The odds' reference: every outcome of the dice, played through the real resolver."""

from collections import Counter
from fractions import Fraction
from functools import cache, singledispatch
from itertools import product

from msgspec import structs

from rules.dice import OneDie, RecordedDice
from rules.engine import exchanges, turns
from rules.engine.planning import plan
from rules.events import Verdict
from rules.games import fight_of
from rules.notation.roll import Amount, Total
from rules.shadowrun.model import Fall
from rules.shadowrun.stages import success_weights
from rules.shadowrun.trials import Successes
from rules.twilight.checks import D20


@singledispatch
def weighted_outcomes(trial: OneDie):
    return [(face, 1) for face in range(1, trial.sides + 1)]


@weighted_outcomes.register
def _(trial: D20):
    rolls = [trial.roll(RecordedDice(lambda _, face=face: face)) for face in range(1, 21)]
    kinds = Counter(roll[1:] for roll in rolls)
    return [(next(roll for roll in rolls if roll[1:] == kind), weight) for kind, weight in kinds.items()]


@weighted_outcomes.register
def _(trial: Successes):
    return [(Fall(successes), weight) for successes, weight in enumerate(success_weights(trial.dice, trial.tn))]


@weighted_outcomes.register
def _(trial: Amount):
    return [(Total(total), weight) for total, weight in trial.weights().items()]


def split_outcomes(trial, first):
    """For a dodge, where it matters which of the dice succeed."""

    def part(dice):
        return [
            ([(trial.tn,)] * n + [(1,)] * (dice - n), n, ways) for n, ways in enumerate(success_weights(dice, trial.tn))
        ]

    pairs = product(part(first), part(trial.dice - first))
    return [(Fall(one[1] + other[1], (*one[0], *other[0])), one[2] * other[2]) for one, other in pairs]


@cache
def chances(trial, body=None):
    is_dodge = isinstance(trial, Successes) and body is not None and trial.dice > body
    outcomes = split_outcomes(trial, body) if is_dodge else weighted_outcomes(trial)
    total = sum(weight for _, weight in outcomes)
    return [(outcome, Fraction(weight, total)) for outcome, weight in outcomes]


class Path:
    """Dice that replay some choices, then take each trial's first outcome and note the others."""

    def __init__(self, replay):
        self.replay, self.taken, self.branches = replay, [], []
        self.body = None  # of the target of a shot

    def draw(self, trial):
        if len(self.taken) < len(self.replay):
            choice = self.replay[len(self.taken)]
        else:
            choice, *others = ((result, self.chance * chance) for result, chance in chances(trial, self.body))
            self.branches += [[*self.taken, other] for other in others]
        self.taken.append(choice)
        return choice[0]

    def tell(self, *, in_secret):
        pass

    @property
    def chance(self):
        return self.taken[-1][1] if self.taken else Fraction(1)


def every_outcome(state, play):
    unexplored = [[]]
    while unexplored:
        fight = fight_of(state, path := Path(unexplored.pop()))
        play(fight)
        unexplored += path.branches
        yield fight, path.chance


def figures(odds):
    """A row of odds, as `by_replay` gives one."""
    return [
        odds.lands,
        odds.backfires,
        *(toll.exact(n) for toll in (odds.target, odds.attacker) for n in structs.astuple(toll)[:4]),
    ]


def by_replay(state, attack, defense):
    orders = ((each, structs.replace(each.orders, defense="ask", karma="never")) for each in state.fighters)
    state = structs.replace(state, fighters=tuple(structs.replace(each, orders=new) for each, new in orders))

    def play(fight):
        planned = plan(fight, attack)
        target = fight[planned.exchange.target]
        fight.dice.body = target.sheet.body if (state.game, attack.move) == ("shadowrun", "shoot") else None
        turns.commit(fight, planned)
        if fight.exchanges:
            exchanges.defend(fight, fight.exchanges[0], defense, "chosen")

    before, totals = fight_of(state), [Fraction(0)] * 10
    for after, chance in every_outcome(state, play):
        verdict = next(event for event in after.events if isinstance(event, Verdict))
        tolls = (n for each in (verdict.other, verdict.fighter) for n in _toll(before, after, each))
        totals = [
            sum_ + chance * n if n else sum_
            for sum_, n in zip(totals, (verdict.landed, verdict.backfired, *tolls), strict=True)
        ]
    return totals


def _toll(before, after, fighter):
    old, new = before[fighter], after[fighter]
    had = {(hold.by, hold.kind): hold.amount for hold in before.holds_on(old)}
    return (
        sum(new.damage.values()) - sum(old.damage.values()),
        before.still_fights(old) and not after.still_fights(new),
        new.prone and not old.prone,
        any(hold.amount > had.get((hold.by, hold.kind), 0) for hold in after.holds_on(new)),
    )
