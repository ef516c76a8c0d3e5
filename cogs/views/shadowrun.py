"""Shadowrun's events in words."""

from cogs.views.narration import DAMAGE, DIFFICULTY, LOCATION, RESULT, ROLL, Said, Telling, Voice, tell
from cogs.views.text import counted, signed
from rules.shadowrun import model as m
from rules.shadowrun.gear import LEVELS, Code

_PURPOSES = {"resist": "resists", "knockdown": "to stay up", "stand": "to stand up"}
_SECTIONS = {"resist": DAMAGE, "knockdown": RESULT}


@tell.register
def _(event: m.Tested, voice: Voice) -> Telling:
    name = voice.name(event.fighter)
    who = f"{name} {_PURPOSES[event.purpose]}" if event.purpose in _PURPOSES else name
    section = _SECTIONS.get(event.purpose)
    if event.working is None:
        if not section:
            yield Said(DIFFICULTY, f"{who}: secret", working=True)
        if event.success is not None:
            yield Said(section or ROLL, f"{who}, in secret: {'some' if event.success else 'no'} success", bool(section))
        return
    test, fall = event.working.test, event.working.fall
    dice = f"{counted(test.dice, 'die', 'dice')} ({_terms(test.dice_terms)})"
    tn = f"TN {voice.strong(test.tn)}" + (
        f" ({_terms(test.tn_terms)})" if test.tn_terms != (("base", test.tn),) else ""
    )
    if fall is None:
        yield Said(DIFFICULTY, f"{who}: {tn} so far; the defense may add reach", working=True)
        yield Said(ROLL, f"{who}: {dice}, rolled once the defense is chosen")
    elif section:
        yield Said(section, f"{who}, {_terms(test.dice_terms)} against {tn}:", working=True)
        yield Said(section, _fall(fall, voice), working=True)
    else:
        yield Said(DIFFICULTY, f"{who}: {tn}", working=True)
        yield Said(ROLL, f"{who} rolls {dice}:", working=True)
        yield Said(ROLL, _fall(fall, voice), working=event.purpose not in ("check", "stand"))


def _terms(terms: m.Terms) -> str:
    (first, value), *others = terms
    return ", ".join([f"{first} {value}", *(f"{name} {signed(amount)}" for name, amount in others)])


def _fall(fall: m.Fall, voice: Voice) -> str:
    """Highest first, with the successes in brackets and the sixes added up."""
    total = counted(fall.successes, "success", "successes")
    if all(faces == (1,) for faces in fall.dice):
        total += f", {voice.strong('all ones')}: for the GM to narrate"
    if voice.brief:
        return total
    ranked = sorted(fall.dice, key=sum, reverse=True)
    shown = ["+".join(map(str, faces)) + (f"={sum(faces)}" if len(faces) > 1 else "") for faces in ranked]
    hits = [voice.strong(f"[{' '.join(shown[: fall.successes])}]")] if fall.successes else []
    return f"{' '.join(hits + shown[fall.successes :])} → {total}"


@tell.register
def _(event: m.Compared, voice: Voice) -> Telling:
    if not event.fighter:
        yield Said(ROLL, "No successes, so nobody wins")
    elif event.working == 0:
        yield Said(ROLL, f"Net {voice.strong(0)}: a tie, which goes to {voice.name(event.fighter)}")
    else:
        net = f", net {voice.strong(event.working)}" if event.working else ""
        yield Said(ROLL, f"{voice.name(event.fighter)} wins{net}")


@tell.register
def _(event: m.InVain, voice: Voice) -> Telling:
    needs = "a net of 1 or more" if event.needs == "net" else "a target who counter-attacks, at this table"
    yield Said(ROLL, f"But a {event.maneuver} needs {needs}")


def _code(code: Code, level: int) -> str:
    return f"{code.power}{LEVELS[level]}"


@tell.register
def _(event: m.Staged, voice: Voice) -> Telling:
    if (staging := event.working) is None:
        return
    base = staging.base
    text = f"{_code(base, base.level)} {'Stun' if base.stun else 'Physical'}" + " (Full Attack +2)" * staging.full
    if staging.level != base.level:
        causes = [f"net {staging.net}"] * (staging.net > 1) + ["the called shot"] * staging.aimed
        text += f", staged up by {' and '.join(causes)} to {voice.strong(_code(base, staging.level))}"
    yield Said(DAMAGE, text, working=True)


@tell.register
def _(event: m.Called, voice: Voice) -> Telling:
    yield Said(LOCATION, f"{voice.name(event.fighter)}'s {voice.strong(event.location)} ({event.how})", working=True)


@tell.register
def _(event: m.Resisted, voice: Voice) -> Telling:
    if event.working:
        code, level = event.working
        left = (
            "is not reduced"
            if level == code.level
            else f"goes down to {_code(code, level) if level >= 0 else 'nothing'}"
        )
        yield Said(DAMAGE, f"{_code(code, code.level)} {left}", working=True)


@tell.register
def _(event: m.BoxesFilled, voice: Voice) -> Telling:
    taken = f"{counted(event.boxes, 'box', 'boxes')} of {event.track.title()}" if event.boxes else "no damage"
    state = "Stun {}/10, Physical {}/10".format(*event.working) if event.working else event.level
    yield Said(DAMAGE, f"{voice.name(event.fighter)} takes {voice.strong(taken)} ({state})")


@tell.register
def _(event: m.InitiativeRolled, voice: Voice) -> Telling:
    if roll := event.working:
        wounds = f", wounds {signed(-roll.wounds)}" if roll.wounds else ""
        sum_ = f"Reaction {roll.reaction} + [{' '.join(map(str, roll.faces))}]{wounds}"
        yield Said(ROLL, f"{voice.name(event.fighter)}: initiative {voice.strong(roll.total)} ({sum_})", working=True)


@tell.register
def _(event: m.PoolSpent, voice: Voice) -> Telling:
    if event.working:
        yield Said(RESULT, f"{voice.name(event.fighter)} spends {counted(event.working, 'pool die', 'pool dice')}")
