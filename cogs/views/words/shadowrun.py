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
    always,
    describe,
    in_brief,
)
from rules.campaign.time_span import as_typed
from rules.events import Asked
from rules.shadowrun import model as m
from rules.shadowrun.gear import LEVELS, Code
from rules.terms import TRACKS

_PURPOSES: dict[m.Purpose, str] = {
    "resist": " to resist",
    "knockdown": " to stay up",
    "stand": " to stand up",
    "shock": " against the shock",
}
_AFTER_THE_BLOW = ("resist", "knockdown", "shock")
always(m.RerollOffered)  # it is a button


@describe.register
def _(event: m.Tested, wording: Wording) -> Phrases:
    name, purpose = wording.name(event.fighter) if event.fighter else "", _PURPOSES.get(event.purpose, "")
    label, is_after = f"{name}{purpose}: " * bool(name), event.purpose in _AFTER_THE_BLOW
    if event.working is None:
        if not is_after:
            yield Phrase(DIFFICULTY, f"{label}secret", working=True)
        if event.success is not None:
            text = f"{name} rolls{purpose} in secret: {'some' if event.success else 'no'} success"
            yield Phrase(DAMAGE if is_after else ROLL, text, is_after)
        return
    test, fall = event.working.test, event.working.fall
    dice, tn, terms = _terms(test.dice_terms), f"TN {wording.strong(test.tn)}", _terms(test.tn_terms)
    tn += f" ({terms})" * (test.tn_terms != (("base", test.tn),))
    against = terms if [amount for _, amount in test.tn_terms] == [test.tn] else tn
    if fall is None:
        yield Phrase(DIFFICULTY, f"{label}{tn} so far", working=True)
        yield Phrase(ROLL, f"{label}{counted(test.dice, 'die', 'dice')} ({dice}) to roll")
    elif not is_after:
        yield Phrase(DIFFICULTY, f"{label}{tn}", working=True)
        yield Phrase(ROLL, f"{name}{purpose} ({dice}):" if name else f"{counted(test.dice, 'die', 'dice')}:", True)
        yield Phrase(ROLL, _fall(fall, wording), working=event.purpose not in ("check", "stand"))
    elif wording.terse and event.purpose == "knockdown":
        yield Phrase(DAMAGE, f"{'Stays up' if event.success else 'Falls'}: {_faces(fall, wording)} vs {against}", True)
    else:
        who = "" if wording.terse and event.purpose == "resist" else f"{name}{purpose}, "
        yield Phrase(DAMAGE, f"{who}{dice} vs {against}:", working=True)
        yield Phrase(DAMAGE, _fall(fall, wording), working=True)


@in_brief.register
def _(event: m.Tested, wording: Wording) -> list[str]:
    if event.purpose in _AFTER_THE_BLOW:
        return []
    fall = event.working and event.working.fall
    return [_successes(fall.successes) + ", all ones" * fall.is_all_ones if fall else "in secret"]


@in_brief.register
def _(event: m.Rerolled, wording: Wording) -> list[str]:
    made = f"{_successes(event.working[1])} with" if event.working else "again with"
    return [f"{made} Karma{_PURPOSES.get(event.purpose, '')}"]


@describe.register
def _(event: m.Rerolled, wording: Wording) -> Phrases:
    section = DAMAGE if event.purpose in _AFTER_THE_BLOW else ROLL
    text = f"{wording.name(event.fighter)} spends {event.cost} Karma"
    if event.working is None:
        yield Phrase(
            section,
            f"{text}, and rolls again in secret" + {True: ": it helps", False: ": no better", None: ""}[event.helped],
        )
        return
    again, total = event.working
    yield Phrase(section, f"{text} to roll again" + ":" * (not wording.brief))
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
def _(event: m.CleanMiss, wording: Wording) -> Phrases:
    why = ": {} of the dodge's dice succeed, against the shooter's {}".format(*event.working) if event.working else ""
    yield Phrase(DAMAGE, f"A {wording.strong('clean miss')}{why}")


@describe.register
def _(event: m.Shocked, wording: Wording) -> Phrases:
    if event.working:
        power, armor, successes, turns = event.working
        sum_ = f"Power {power}" + f" − half Impact {armor}" * bool(armor) + f" − {_successes(successes)}"
        yield Phrase(DAMAGE, f"{sum_}: {counted(turns, 'turn')} of shock", working=True)


@describe.register
def _(event: m.AtStake, wording: Wording) -> Phrases:
    name = wording.name(event.fighter)
    if event.boxes:
        boxes = f"{event.boxes} {event.outcome.title()}"
        yield Phrase(STORY, f"As it stands, {name} takes {wording.strong(boxes)}")
    else:
        yield Phrase(STORY, f"As it stands, {name}'s attack {wording.strong(event.outcome)}")


@describe.register
def _(event: m.FriendCounted, wording: Wording) -> Phrases:
    for who in [wording.name(event.fighter)] + [f"{event.more} more"] * bool(event.more):
        yield Phrase(DIFFICULTY, working=True, lead=f"Also attacking {wording.name(event.other)}:", who=who)


def _terms(terms: m.Terms) -> str:
    (first, value), *others = terms
    return ", ".join([f"{first} {value}", *(f"{name} {signed(amount)}" for name, amount in others)])


def _successes(count: int) -> str:
    return counted(count, "success", "successes")


def _faces(fall: m.Fall, wording: Wording) -> str:
    """Highest first, with the successes in brackets and the sixes added up."""
    ranked = sorted(fall.dice, key=sum, reverse=True)
    shown = ["+".join(map(str, faces)) + (f"={sum(faces)}" if len(faces) > 1 else "") for faces in ranked]
    hits = [wording.strong(f"[{' '.join(shown[: fall.successes])}]")] if fall.successes else []
    return " ".join(hits + shown[fall.successes :])


def _fall(fall: m.Fall, wording: Wording, *, whole: bool = True) -> str:
    total = _successes(fall.successes)
    if whole and fall.is_all_ones:
        total += f" ({wording.strong('all ones')}, for the GM to narrate)"
    return total if wording.brief else f"{_faces(fall, wording)} → {total}"


@describe.register
def _(event: m.Compared, wording: Wording) -> Phrases:
    if not event.fighter:
        yield Phrase(ROLL, "No successes, so nobody wins", tail="")
    elif event.working == 0:
        yield Phrase(ROLL, f"A tie goes to {wording.name(event.fighter)}")
    else:  # where the net counts, a card has it with the damage or the hold
        net = f", net {wording.strong(event.working)}" if event.working else ""
        yield Phrase(ROLL, f"{wording.name(event.fighter)} wins{net}", bool(event.exchange), tail="")


@in_brief.register
def _(event: m.Compared, wording: Wording) -> list[str]:
    return []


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
        causes = [f"net {staging.net}"] * (staging.net > 1) + ["called shot"] * staging.aimed
        text += f"{''.join(f', {each}' for each in causes)} → {wording.strong(_code(base, staging.level))}"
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
        shooter = f"Against the shooter's {_successes(event.against)}, " if event.against else ""
        tail = f" to {event.against}" * bool(event.against) + f", so {to}"
        yield Phrase(DAMAGE, f"{shooter}{_code(code, code.level)} {left}", working=True, tail=tail)


@describe.register
def _(event: m.BoxesFilled, wording: Wording) -> Phrases:
    taken, state = f"{event.boxes} {event.track.title()}" if event.boxes else "no damage", event.level
    if event.working:
        hurt = {track: boxes for track, boxes in zip(TRACKS, event.working, strict=True) if boxes}
        state = ", ".join(f"{track.title()} " * (len(hurt) > 1) + f"{boxes}/10" for track, boxes in hurt.items())
    yield wording.about(event.fighter, f"takes {wording.strong(taken)}", DAMAGE, detail=state * bool(event.boxes))


@describe.register
def _(event: m.InitiativeRolled, wording: Wording) -> Phrases:
    if roll := event.working:
        wounds = f", wounds {signed(-roll.wounds)}" if roll.wounds else ""
        sum_ = f"Reaction {roll.reaction} + [{' '.join(map(str, roll.faces))}]{wounds}"
        yield Phrase(ROLL, f"{wording.name(event.fighter)}: initiative {wording.strong(roll.total)} ({sum_})", True)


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
