"""Twilight's events in words."""

from cogs.views.text import counted, sentence, signed
from cogs.views.words.narration import (
    DAMAGE,
    DIFFICULTY,
    LOCATION,
    RESULT,
    ROLL,
    Phrase,
    Phrases,
    Wording,
    describe,
    dice_of,
    in_brief,
)
from rules.terms import DIFFICULTIES
from rules.twilight import model as m

_ARITHMETIC = (" × 4", " × 2", "", " ÷ 2", " ÷ 4")
# What the check is for, and what it means to pass it and to fail it.
_PURPOSES: dict[m.Purpose, tuple[str, str, str]] = {
    "attack": (" to hit", "hit", "miss"),
    "shot": (" to hit", "hit", "miss"),
    "leap": (" to hit", "hit", "botched, but on its way"),
    "catch": (" to set up a throw", "an opening", "no opening"),
    "block": (" to block", "blocked", "the block fails"),
    "avoid": (" to avoid", "avoided", "not avoided"),
    "throw": (" to throw", "the throw works", "the throw fails"),
    "landing": (" to land well", "lands well", "lands hard"),
    "escape": (" to escape", "success", "still held"),
    "wake": (" to wake", "success", "stays out cold"),
    "endure": (" to stay conscious", "stays conscious", "failure"),
    "check": ("", "success", "failure"),
}
_ATTACKS = ("attack", "leap", "shot")
_BLOCK_COSTS: dict[m.BlockCost, str] = {
    "action": "spends their next action",
    "debt": "spends next turn's first action",
    "nothing": "keeps their action",
}


@describe.register
def _(event: m.Checked, wording: Wording) -> Phrases:
    name, working = wording.name(event.fighter) if event.fighter else "", event.working
    purpose, passed, failed = _PURPOSES[event.purpose]
    verdict = passed if event.success else failed
    label = f"{name}{purpose}: " * bool(name)
    if wording.terse and event.exchange:
        label = f"{sentence(purpose.strip())}: " * (event.purpose not in _ATTACKS)
    purpose *= (wording.brief or wording.terse) and not event.exchange  # whose Difficulty is left out
    if working is None:
        yield Phrase(DIFFICULTY, f"{label}secret", working=True)
        yield Phrase(
            ROLL, f"{name} rolls{purpose} in secret: {verdict}{', catastrophically' if event.catastrophic else ''}"
        )
        return
    yield Phrase(DIFFICULTY, label + _difficulty(working.task, wording), working=True)
    text = f"{name + ' rolls' if name else 'Rolled'} {wording.strong(working.roll)}{purpose}: {verdict}"
    if working.outstanding:
        text += ", outstanding"
    elif (working.roll <= working.task.target) != event.success:
        text += f" (a {working.roll} always {'succeeds' if event.success else 'fails'})"
    if working.second_roll is not None:
        end = wording.strong("catastrophic") + ", for the GM to narrate" if event.catastrophic else "no worse"
        text += f", by 10 or more. Then {working.second_roll}: {end}"
    yield Phrase(ROLL, text)


@in_brief.register
def _(event: m.Checked, wording: Wording) -> list[str]:
    purpose, passed, failed = _PURPOSES[event.purpose]
    if working := event.working:
        rolled = f"{working.roll} {'≤' if event.success else '>'} {working.task.needs}"
    else:
        rolled = f"{passed if event.success else failed} in secret"
    is_plain = event.purpose in (*_ATTACKS, "block", "avoid", "throw")
    return [rolled + purpose * (not is_plain) + ", catastrophically" * event.catastrophic]


@in_brief.register
def _(event: m.Unchecked, wording: Wording) -> list[str]:
    return ["no check to hit"]


def _difficulty(task: m.Task, wording: Wording) -> str:
    shifts = ["untrained"] * task.untrained + [f"modifier {signed(task.modifier)}"] * bool(task.modifier)
    shifts += [*task.reasons, *[f"lasting {signed(task.lasting)}"] * bool(task.lasting)]
    level = wording.strong(DIFFICULTIES[task.level]) + (f" ({', '.join(shifts)})" if shifts else "")
    weapon = f" (with weapon {signed(task.weapon_modifier)})" if task.weapon_modifier else ""
    weapon += f" (with recoil {signed(-task.recoil)})" * bool(task.recoil)
    target = f"{_ARITHMETIC[task.level]} = {task.target}" if _ARITHMETIC[task.level] else ""
    return f"{level}, {task.trait} {task.asset}{weapon}{target} or less"


@describe.register
def _(event: m.Unchecked, wording: Wording) -> Phrases:
    why = f"{wording.name(event.other)} is caught off guard" if event.surprised else "a diving blow needs none"
    yield Phrase(DIFFICULTY, f"No check to hit: {why}", working=True)


@describe.register
def _(event: m.Located, wording: Wording) -> Phrases:
    if event.face is None:
        how = "aimed" if event.how == "aimed" else "the GM's choice"
    else:
        die, _, bonus = event.how.partition("+")
        how = f"{die} rolls {event.face}" + (f", + {bonus} = {event.face + int(bonus)}" if bonus else "")
        how += "; aiming was free, with aimed:" * event.free_aim
    yield Phrase(LOCATION, f"{wording.name(event.fighter)}'s {wording.strong(event.location)} ({how})", working=True)


@describe.register
def _(event: m.Harm, wording: Wording) -> Phrases:
    if (harm := event.working) is None:
        return
    if harm.source == "absorbed":
        yield Phrase(DAMAGE, f"Hitting armor hurts: {harm.base} ÷ 2 = {harm.total}", working=True)
        return
    if harm.source == "grip":
        doubled = f" × {harm.times} for the garrote = {harm.total}" if harm.times else ""
        yield Phrase(RESULT, f"{wording.name(event.fighter)}'s UCD is {harm.base}{doubled}", working=True)
        return
    if harm.stopped:
        yield Phrase(DAMAGE, f"Armor stops {counted(harm.stopped, 'die', 'dice')}, at 1 each", working=True)
    if harm.dice:
        text = f"{harm.dice.reading}: {dice_of(harm.dice, wording) if not wording.brief else 'rolled'} = {harm.base}"
    else:
        owner = f"{wording.name(event.fighter)}'s " if harm.source == "CON" else ""
        text = f"{f'{harm.times} × ' if harm.times else ''}{owner}{harm.source} {harm.base}"
    text += ", doubled for an outstanding hit" * harm.doubled + ", halved" * harm.halved
    yield Phrase(DAMAGE, text + (f" = {harm.total}" if harm.total != harm.base or harm.times else ""), working=True)


@describe.register
def _(event: m.Collided, wording: Wording) -> Phrases:
    if dive := event.working:
        braced = f"STR {dive.target_str} + " if dive.target_str else ""
        force, resistance = dive.roll + 2 * dive.attacker_con, dive.target_str + dive.target_con
        against = f"against {braced}CON {dive.target_con}" + f" = {resistance}" * bool(braced)
        yield Phrase(DAMAGE, f"1d6 [{dive.roll}] + 2 × CON {dive.attacker_con} = {force}, {against}", working=True)


@describe.register
def _(event: m.Wounded, wording: Wording) -> Phrases:
    name, wound = wording.name(event.fighter), event.working
    if wound and wound.absorbed:
        absorbs = f"{wording.text(event.armor) or 'armor'} absorbs {wound.absorbed}"
        yield Phrase(DAMAGE, f"{name}'s {absorbs}", working=True, tail=f", {absorbs}")
    if wound and wound.doubled:
        yield Phrase(DAMAGE, "Doubled for an NPC's head", working=True)
    state = f"{wound.total}/{wound.capacity}, {event.level}" if wound and not wording.brief else event.level
    is_told = bool(event.amount) and not (wording.brief and state == "scratch")
    does = f"takes {wording.strong(event.amount)}"
    if wording.terse and wound and is_told:
        yield wording.about(event.fighter, does, DAMAGE, detail=f"{event.location} {state}")
    else:
        yield wording.about(event.fighter, f"{does} on the {event.location}", DAMAGE, detail=state * is_told)


@describe.register
def _(event: m.BlockPaid, wording: Wording) -> Phrases:
    yield wording.about(event.fighter, _BLOCK_COSTS[event.cost], RESULT)


@describe.register
def _(event: m.Choked, wording: Wording) -> Phrases:
    yield Phrase(RESULT, f"{wording.name(event.fighter)} goes on strangling {wording.name(event.other)}")


@describe.register
def _(event: m.StunRolled, wording: Wording) -> Phrases:
    name, end = wording.name(event.fighter), "is stunned" if event.stunned else "is not stunned"
    if stun := event.working:
        total = f"1d6 [{stun.face}] + {stun.damage} damage = {stun.face + stun.damage}"
        end += f": {total}, {'above' if event.stunned else 'not above'} CON {stun.con}"
    yield Phrase(RESULT, f"{name} {end}", working=not event.stunned)
