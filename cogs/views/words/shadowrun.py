"""Shadowrun's events in words."""

from cogs.views.text import counted, signed
from cogs.views.words.narration import (
    DAMAGE,
    DIFFICULTY,
    LOCATION,
    RESULT,
    ROLL,
    STORY,
    Phrase,
    Phrases,
    Wording,
    describe,
    in_brief,
)
from rules.campaign.time_span import as_typed
from rules.events import Asked
from rules.shadowrun import model as m
from rules.shadowrun.gear import LEVELS, Code

_PURPOSES: dict[m.Purpose, str] = {
    "resist": " to resist",
    "knockdown": " to stay up",
    "stand": " to stand up",
    "shock": " against the shock",
}
_SECTIONS: dict[m.Purpose, str] = {"resist": DAMAGE, "knockdown": RESULT, "shock": RESULT}
_IN_BRIEF: dict[m.Purpose, str] = {"counter": " counters", "parry": " parries", "hold": " holds on"}


@describe.register
def _(event: m.Tested, wording: Wording) -> Phrases:
    name, purpose = wording.name(event.fighter) if event.fighter else "", _PURPOSES.get(event.purpose, "")
    label, rolls = (f"{name}{purpose}: ", f"{name} rolls") if name else ("", "Rolled")
    section = _SECTIONS.get(event.purpose)
    if event.working is None:
        if not section:
            yield Phrase(DIFFICULTY, f"{label}secret", working=True)
        if event.success is not None:
            text = f"{rolls}{purpose} in secret: {'some' if event.success else 'no'} success"
            yield Phrase(section or ROLL, text, bool(section))
        return
    test, fall = event.working.test, event.working.fall
    dice = f"{counted(test.dice, 'die', 'dice')} ({_terms(test.dice_terms)})"
    tn = f"TN {wording.strong(test.tn)}" + (
        f" ({_terms(test.tn_terms)})" if test.tn_terms != (("base", test.tn),) else ""
    )
    if fall is None:
        yield Phrase(DIFFICULTY, f"{label}{tn} so far; the defense may add reach", working=True)
        yield Phrase(ROLL, f"{label}{dice}, rolled once the defense is chosen")
    elif section:
        rolled = dice if len(test.dice_terms) > 1 else _terms(test.dice_terms)
        yield Phrase(section, f"{rolls} {rolled}{purpose}, against {tn}:", working=True)
        yield Phrase(section, _fall(fall, wording), working=True)
    else:
        yield Phrase(DIFFICULTY, f"{label}{tn}", working=True)
        yield Phrase(ROLL, f"{rolls} {dice}{purpose}:", working=True)
        yield Phrase(ROLL, _fall(fall, wording), working=event.purpose not in ("check", "stand"))


@in_brief.register
def _(event: m.Tested, wording: Wording) -> list[str]:
    if event.purpose in _SECTIONS:
        return []
    who = f"{wording.name(event.fighter)}{_IN_BRIEF[event.purpose]}, " if event.purpose in _IN_BRIEF else ""
    if event.working is None or event.working.fall is None:
        return [f"{who}in secret"]
    test, fall = event.working.test, event.working.fall
    ones = ", all ones" * fall.is_all_ones
    return [f"{who}{counted(test.dice, 'die', 'dice')} at TN {test.tn}: {wording.strong(fall.successes)}{ones}"]


@describe.register
def _(event: m.Rerolled, wording: Wording) -> Phrases:
    section, text = _SECTIONS.get(event.purpose, ROLL), f"{wording.name(event.fighter)} spends {event.cost} Karma"
    if event.working is None:
        yield Phrase(
            section,
            f"{text}, and rolls again in secret" + {True: ": it helps", False: ": no better", None: ""}[event.helped],
        )
        return
    again, total = event.working
    yield Phrase(section, f"{text}, and rolls {counted(len(again.dice), 'die', 'dice')} again")
    yield Phrase(section, f"{_fall(again, wording, whole=False)}, making {wording.strong(total)}", working=True)


@describe.register
def _(event: Asked, wording: Wording) -> Phrases:
    yield Phrase(STORY, f"{wording.name(event.fighter)} may {'spend Karma' if event.stage == 'karma' else 'dodge'}")


@describe.register
def _(event: m.KarmaKept, wording: Wording) -> Phrases:
    why = {"timeout": " (out of time)", "forced": " (no choice is left)"}.get(event.how, "")
    yield Phrase(
        STORY,
        f"{wording.name(event.fighter)} keeps the roll{why}"
        + ", and will be asked only when it is serious" * event.until_serious,
    )


@describe.register
def _(event: m.KarmaSpent, wording: Wording) -> Phrases:
    points = "{} Karma, and has {} left".format(*event.working) if event.working else "Karma"
    yield Phrase(STORY, f"{wording.name(event.fighter)} spends {points}")


@describe.register
def _(event: m.RerollOffered, wording: Wording) -> Phrases:
    yield from ()  # it is a button


@describe.register
def _(event: m.CleanMiss, wording: Wording) -> Phrases:
    why = ": {} of the dodge's dice succeed, against the shooter's {}".format(*event.working) if event.working else ""
    yield Phrase(DAMAGE, f"A {wording.strong('clean miss')}{why}")


@describe.register
def _(event: m.Shocked, wording: Wording) -> Phrases:
    if event.working:
        power, armor, successes, turns = event.working
        sum_ = (
            f"Power {power}"
            + f" − half Impact {armor}" * bool(armor)
            + f" − {counted(successes, 'success', 'successes')}"
        )
        yield Phrase(RESULT, f"{sum_}: {counted(turns, 'turn')} of shock", working=True)


@describe.register
def _(event: m.AtStake, wording: Wording) -> Phrases:
    name = wording.name(event.fighter)
    if event.boxes:
        boxes = f"{counted(event.boxes, 'box', 'boxes')} of {event.outcome.title()}"
        yield Phrase(STORY, f"As it stands, {name} takes {wording.strong(boxes)}")
    else:
        yield Phrase(STORY, f"As it stands, {name}'s attack {wording.strong(event.outcome)}")


@describe.register
def _(event: m.FriendCounted, wording: Wording) -> Phrases:
    more = f" and {event.more} more" if event.more else ""
    yield Phrase(DIFFICULTY, wording.name(event.fighter) + more, True, f"Also attacking {wording.name(event.other)}")


def _terms(terms: m.Terms) -> str:
    (first, value), *others = terms
    return ", ".join([f"{first} {value}", *(f"{name} {signed(amount)}" for name, amount in others)])


def _fall(fall: m.Fall, wording: Wording, *, whole: bool = True) -> str:
    """Highest first, with the successes in brackets and the sixes added up."""
    total = counted(fall.successes, "success", "successes")
    if whole and fall.is_all_ones:
        total += f", {wording.strong('all ones')}: for the GM to narrate"
    if wording.brief:
        return total
    ranked = sorted(fall.dice, key=sum, reverse=True)
    shown = ["+".join(map(str, faces)) + (f"={sum(faces)}" if len(faces) > 1 else "") for faces in ranked]
    hits = [wording.strong(f"[{' '.join(shown[: fall.successes])}]")] if fall.successes else []
    return f"{' '.join(hits + shown[fall.successes :])} → {total}"


@describe.register
def _(event: m.Compared, wording: Wording) -> Phrases:
    if not event.fighter:
        yield Phrase(ROLL, "No successes, so nobody wins")
    elif event.working == 0:
        yield Phrase(ROLL, f"Net {wording.strong(0)}: a tie, which goes to {wording.name(event.fighter)}")
    else:
        net = f", net {wording.strong(event.working)}" if event.working else ""
        yield Phrase(ROLL, f"{wording.name(event.fighter)} wins{net}")


@in_brief.register
def _(event: m.Compared, wording: Wording) -> list[str]:
    return []


@in_brief.register
def _(event: m.Staged, wording: Wording) -> list[str]:
    return [_code(event.working.base, event.working.level)] if event.working else []


@describe.register
def _(event: m.InVain, wording: Wording) -> Phrases:
    needs = "a net of 1 or more" if event.needs == "net" else "a target who counter-attacks, at this table"
    yield Phrase(ROLL, f"But a {event.maneuver} needs {needs}")


def _code(code: Code, level: int) -> str:
    return f"{code.power}{LEVELS[level]}"


@describe.register
def _(event: m.Staged, wording: Wording) -> Phrases:
    if (staging := event.working) is None:
        return
    base = staging.base
    text = (
        f"{_code(base, base.level)} {'Stun' if base.stun else 'Physical'}"
        + " (Full Attack +2)" * staging.full
        + " (burst +3)" * staging.burst
    )
    if staging.level != base.level:
        causes = (
            [f"net {staging.net}"] * (staging.net > 1)
            + ["the called shot"] * staging.aimed
            + ["the burst"] * staging.burst
        )
        text += f", staged up by {' and '.join(causes)} to {wording.strong(_code(base, staging.level))}"
    yield Phrase(DAMAGE, text, working=True)


@describe.register
def _(event: m.Called, wording: Wording) -> Phrases:
    yield Phrase(
        LOCATION, f"{wording.name(event.fighter)}'s {wording.strong(event.location)} ({event.how})", working=True
    )


@describe.register
def _(event: m.Resisted, wording: Wording) -> Phrases:
    if event.working:
        code, level = event.working
        to = _code(code, level) if level >= 0 else "nothing"
        left = "is not reduced" if level == code.level else f"goes {'up' if level > code.level else 'down'} to {to}"
        shooter = f"Against the shooter's {counted(event.against, 'success', 'successes')}, " if event.against else ""
        yield Phrase(DAMAGE, f"{shooter}{_code(code, code.level)} {left}", working=True)


@describe.register
def _(event: m.BoxesFilled, wording: Wording) -> Phrases:
    taken = f"{counted(event.boxes, 'box', 'boxes')} of {event.track.title()}" if event.boxes else "no damage"
    state = "Stun {}/10, Physical {}/10".format(*event.working) if event.working else event.level
    yield Phrase(DAMAGE, f"{wording.name(event.fighter)} takes {wording.strong(taken)} ({state})")


@describe.register
def _(event: m.InitiativeRolled, wording: Wording) -> Phrases:
    if roll := event.working:
        wounds = f", wounds {signed(-roll.wounds)}" if roll.wounds else ""
        sum_ = f"Reaction {roll.reaction} + [{' '.join(map(str, roll.faces))}]{wounds}"
        yield Phrase(
            ROLL, f"{wording.name(event.fighter)}: initiative {wording.strong(roll.total)} ({sum_})", working=True
        )


@describe.register
def _(event: m.PoolSpent, wording: Wording) -> Phrases:
    if event.working:
        yield Phrase(RESULT, f"{wording.name(event.fighter)} spends {counted(event.working, 'pool die', 'pool dice')}")


@describe.register
def _(event: m.HealingTested, wording: Wording) -> Phrases:
    if wording.brief:
        return
    test, step = event.test, event.step
    result = f"{'nothing heals' if step.leaves == event.boxes else f'to {step.leaves}'} in {as_typed(step.minutes)}"
    rolled = f"{_terms(test.dice_terms)} at TN {test.tn}: {_fall(event.fall, wording, whole=False)}"
    yield Phrase(ROLL, f"{event.track.capitalize()} {event.boxes}, {rolled}; {result}", working=True)
