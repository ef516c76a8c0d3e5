"""Events in words. Each game's view module registers its own events."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import singledispatch
from typing import NamedTuple

from bot.records import Names
from cogs.views.text import counted, damage_by_place, safe, sentence
from rules import events as e
from rules.engine.exchanges import describe_orders
from rules.games import GAMES
from rules.notation.roll import Result, Rolled, Shown

STORY, DIFFICULTY, ROLL, LOCATION, DAMAGE, RESULT = "", "Difficulty", "Roll", "Location", "Damage", "Result"


class Said(NamedTuple):
    section: str
    text: str
    working: bool = False  # a detail, which a summary leaves out


@dataclass(frozen=True)
class Voice:
    names: Names
    markdown: bool = True
    brief: bool = False  # totals without their dice

    def name(self, fighter: int) -> str:
        return self.text(self.names[fighter])

    def text(self, words: str) -> str:
        return safe(words) if self.markdown else words

    def strong(self, text: object) -> str:
        return f"**{text}**" if self.markdown else str(text)

    def struck(self, text: str) -> str:
        return f"~~{text}~~" if self.markdown else f"({text} dropped)"


Telling = Iterator[Said]

_ATTACKS = {
    "strike": "strikes",
    "kick": "kicks",
    "attack": "attacks",
    "leapkick": "makes a leaping kick at",
    "dive": "dives at",
    "grapple": "grapples",
    "strangle": "strangles",
    "throw": "throws",
    "sweep": "sweeps",
    "hold": "goes for a hold on",
}
_DEFENSES = {
    "none": "takes it",
    "block": "tries to block",
    "avoid": "tries to avoid it",
    "throw": "tries a throw",
    "counter": "counter-attacks",
    "parry": "parries",
}
_HOW = {"orders": "standing orders", "timeout": "out of time, so the bot chose"}
_CONDITIONS = {
    ("prone", True): "falls prone",
    ("prone", False): "stands up",
    ("unconscious", True): "falls unconscious",
    ("unconscious", False): "comes round, still prone",
    ("dead", False): "is alive again",
    ("off-balance", True): "is off-balance, and can only parry until their next action",
}


@singledispatch
def tell(event: e.Event, voice: Voice) -> Telling:
    raise TypeError(f"nothing tells {type(event).__name__}")


@tell.register
def _(event: e.Opened, voice: Voice) -> Telling:
    yield Said(
        STORY, f"{voice.text(event.words) or 'The encounter'} opens, with the rules of {GAMES[event.game].title}"
    )


@tell.register
def _(event: e.Started, voice: Voice) -> Telling:
    yield Said(STORY, "The fight begins")


@tell.register
def _(event: e.Closed, voice: Voice) -> Telling:
    yield Said(STORY, "The encounter is closed")


@tell.register
def _(event: e.GmNamed, voice: Voice) -> Telling:
    member = voice.text(event.words) or "An erased user"
    yield Said(STORY, f"{member} is {'no longer' if event.removed else 'now'} a GM")


@tell.register
def _(event: e.SettingChanged, voice: Voice) -> Telling:
    saved = ", here and in this GM's future encounters" if event.saved else ""
    yield Said(STORY, f"The setting {event.setting} is now {voice.strong(event.value)}{saved}")


@tell.register
def _(event: e.Undone, voice: Voice) -> Telling:
    yield Said(STORY, f"Entry #{event.entry} is taken back")


@tell.register
def _(event: e.HistoryErased, voice: Voice) -> Telling:
    yield Said(STORY, "The history of this channel up to here was erased")


@tell.register
def _(event: e.Joined, voice: Voice) -> Telling:
    hurt = f", hurt ({damage_by_place(event.damage)})" if event.damage else ""
    yield Said(STORY, f"{voice.name(event.fighter)} {'enters' if event.npc else 'joins'} the encounter{hurt}")


@tell.register
def _(event: e.Left, voice: Voice) -> Telling:
    yield Said(STORY, f"{voice.name(event.fighter)} leaves the encounter")


@tell.register
def _(event: e.SheetEdited, voice: Voice) -> Telling:
    def shown(value: int | str | None) -> str:
        return "none" if value is None else voice.text(str(value))

    changes = [*([("Name", *event.renamed)] if event.renamed else []), *event.figures, *event.gear]
    listed = "; ".join(f"{label} {shown(before)} → {shown(after)}" for label, before, after in changes)
    yield Said(STORY, f"The GM edits {voice.name(event.fighter)}'s sheet" + (f": {listed}" if listed else ""))


@tell.register
def _(event: e.TurnEnded | e.TurnBegan, voice: Voice) -> Telling:
    yield from ()  # these are headings: see `cogs.views.card`


@tell.register
def _(event: e.ActionGiven, voice: Voice) -> Telling:
    yield Said(STORY, f"The GM gives {voice.name(event.fighter)} an extra action")


@tell.register
def _(event: e.Waited, voice: Voice) -> Telling:
    yield Said(STORY, f"{voice.name(event.fighter)} waits until the end of the turn")


@tell.register
def _(event: e.Passed, voice: Voice) -> Telling:
    yield Said(STORY, f"{voice.name(event.fighter)} passes")


@tell.register
def _(event: e.Acted, voice: Voice) -> Telling:
    yield Said(STORY, f"{voice.name(event.fighter)} acts" + (f": {voice.text(event.words)}" if event.words else ""))


@tell.register
def _(event: e.Wielded, voice: Voice) -> Telling:
    does = f"wields {_weapon(event, voice) or 'a weapon'}" if event.armed else "puts their weapon away"
    yield Said(STORY, f"{voice.name(event.fighter)} {does}")


def _weapon(event: e.Event, voice: Voice) -> str:
    return f"the {voice.text(event.words)}" if event.words else ""


@tell.register
def _(event: e.Moved, voice: Voice) -> Telling:
    does = "is placed at" if event.placed else f"moves {abs(event.to - event.start)} m, to"
    yield Said(STORY, f"{voice.name(event.fighter)} {does} {event.to} m")


@tell.register
def _(event: e.OrdersGiven, voice: Voice) -> Telling:
    orders = f": {describe_orders(event.working)}" if event.working else ""
    yield Said(STORY, f"{voice.name(event.fighter)} has new standing orders{orders}")


@tell.register
def _(event: e.Attempted, voice: Voice) -> Telling:
    does = "tries to stand up" if event.what == "stand" else f"checks {event.what}"
    if event.what == "escape":
        does = f"tries to escape from {voice.name(event.other)}"
    yield Said(STORY, f"{voice.name(event.fighter)} {does}")


@tell.register
def _(event: e.Declared, voice: Voice) -> Telling:
    text = f"{voice.name(event.fighter)} {_ATTACKS[event.move]} {voice.name(event.other)}"
    text += f" with {weapon}" if (weapon := _weapon(event, voice)) else ""
    text += f", aimed at the {event.aimed}" if event.aimed else ""
    yield Said(STORY, text + (" (Full Attack)" if event.full else ""))


@tell.register
def _(event: e.Answered, voice: Voice) -> Telling:
    does = "has no defense" if event.how == "forced" else _DEFENSES[event.defense]
    maneuver = f" with a {event.maneuver}" if event.maneuver else ""
    why = event.working or _HOW.get(event.how)
    yield Said(STORY, f"{voice.name(event.fighter)} {does}{maneuver}{f' ({why})' if why else ''}")


@tell.register
def _(event: e.Verdict, voice: Voice) -> Telling:
    landed = "lands, badly for both" if event.backfired else "lands"
    end = landed if event.landed else "backfires" if event.backfired else "fails"
    yield Said(STORY, f"{voice.name(event.fighter)}'s attack {voice.strong(end)}")


@tell.register
def _(event: e.Dropped, voice: Voice) -> Telling:
    yield Said(STORY, f"{voice.name(event.fighter)}'s attack on {voice.name(event.other)} is dropped")


@tell.register
def _(event: e.ConditionChanged, voice: Voice) -> Telling:
    usual = f"is {event.condition}" if event.gained else f"is no longer {event.condition}"
    yield Said(RESULT, f"{voice.name(event.fighter)} {_CONDITIONS.get((event.condition, event.gained), usual)}")


@tell.register
def _(event: e.HoldChanged, voice: Voice) -> Telling:
    hold = f"{voice.name(event.fighter)}'s {event.kind} on {voice.name(event.other)}"
    text = f"{hold} {event.way}"
    if event.amount:
        text += f" {'at' if event.way in ('starts', 'stays') else 'to'} {voice.strong(event.amount)}"
    yield Said(RESULT, text + (f" ({event.working} would leave them helpless)" if event.working else ""))


@tell.register
def _(event: e.Healed, voice: Voice) -> Telling:
    name = voice.name(event.fighter) if event.fighter else voice.text(event.words) or "A character"
    start = {"gm": f"The GM heals {name}", "fresh": f"{name} starts fresh, healed", "rest": f"{name} is healed"}
    text = start[event.how] + (f" of {event.amount} damage" if event.amount else "")
    text += f" ({damage_by_place(event.healed)})" if event.healed else ""
    text += ", and is alive again" * event.revived
    yield Said(STORY, text + (f". Still hurt: {damage_by_place(event.left)}" if event.left else ""))


@tell.register
def _(event: e.StruckFromOutside, voice: Voice) -> Telling:
    name = voice.name(event.fighter)
    yield Said(STORY, f"{name} is hit" if event.through_armor else f"The GM deals damage to {name}")


@tell.register
def _(event: Rolled, voice: Voice) -> Telling:
    if event.working is None:
        yield Said(STORY, "A secret roll")
        return
    label = f" ({voice.text(event.words)})" if event.words else ""
    yield Said(STORY, sentence(f"rolling {event.working[0].reading}{label}"))
    for result in event.working:
        total = voice.strong(counted(result.total, "success", "successes") if result.successes else result.total)
        yield Said(ROLL, total if voice.brief else f"{dice_of(result, voice)} = {total}")


def dice_of(result: Result, voice: Voice) -> str:
    def shown(die: Shown) -> str:
        faces = "+".join(map(str, die.faces))
        return voice.struck(faces) if die.dropped else voice.strong(f"{faces}✓") if die.success else faces

    return "".join(part if isinstance(part, str) else f"[{', '.join(map(shown, part))}]" for part in result.parts)
