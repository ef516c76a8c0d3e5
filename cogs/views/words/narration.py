"""Events in words. Each game's view module registers its own events."""

from collections.abc import Iterator
from functools import singledispatch

from msgspec import Struct

from bot.store.records import Names
from cogs.views.text import counted, damage_by_place, safe, signed
from rules import events as e
from rules.engine.orders import describe_orders
from rules.games import GAMES, MOVES
from rules.notation.roll import Rolled, Shown, Total
from rules.terms import Condition, DefenseName

STORY, DIFFICULTY, ROLL, LOCATION, DAMAGE, RESULT = "", "Difficulty", "Roll", "Location", "Damage", "Result"


class Phrase(Struct, frozen=True, gc=False):
    """One with a `who` reads `lead who text (detail)`, and shares its sentence with others of that lead and text."""

    section: str
    text: str = ""
    working: bool = False  # which a summary leaves out
    lead: str = ""
    who: str = ""
    detail: str = ""
    tail: str | None = None  # what a terse card adds to the line above, in place of a line of its own


class Wording(Struct, frozen=True):
    names: Names
    markdown: bool = True
    brief: bool = False  # totals without their dice
    terse: bool = False  # for the card of an exchange, whose title and headings say the rest

    def name(self, fighter: int) -> str:
        return self.text(self.names[fighter])

    def text(self, words: str) -> str:
        return safe(words) if self.markdown else words

    def about(self, fighter: int, does: str = "", section: str = STORY, *, lead: str = "", detail: str = "") -> Phrase:
        """`does` begins with a verb in the singular."""
        return Phrase(section, does, lead=lead, who=self.name(fighter), detail=detail)

    def strong(self, text: object) -> str:
        return f"**{text}**" if self.markdown else str(text)

    def struck(self, text: str) -> str:
        return f"~~{text}~~" if self.markdown else f"({text} dropped)"


Phrases = Iterator[Phrase]

_DEFENSES: dict[DefenseName, str] = {
    "none": "takes it",
    "block": "tries to block",
    "avoid": "tries to avoid it",
    "throw": "tries a throw",
    "counter": "counter-attacks",
    "parry": "parries",
    "dodge": "dodges",
}
_CONDITIONS: dict[tuple[Condition, bool], str] = {
    ("prone", True): "falls prone",
    ("prone", False): "stands up",
    ("unconscious", True): "is out cold",
    ("unconscious", False): "comes round, still prone",
    ("out", True): "is out of the fight",
    ("out", False): "is back in the fight",
    ("dead", False): "is alive again",
    ("off-balance", True): "is off-balance, and can only parry",
}


@singledispatch
def describe(event: e.Event, wording: Wording) -> Phrases:
    raise TypeError(f"nothing tells {type(event).__name__}")


def always(kind: type[e.Event], text: str = "", section: str = STORY, *, lead: str = "") -> None:
    """For an event whose words never vary, but for the name of its fighter, if it has one. It may have no words."""

    @describe.register(kind)
    def _(event: e.Event, wording: Wording) -> Phrases:
        if text or lead:
            yield wording.about(event.fighter, text, section, lead=lead) if event.fighter else Phrase(section, text)


always(e.Closed, "The encounter is closed")
always(e.Revealed, "The encounter's secrets are revealed, and so is the seed of its dice")
always(e.HistoryErased, "The history of this channel up to here was erased")
always(e.Left, "leaves the encounter")
always(e.Waited, "waits until the end of the turn")
always(e.Passed, "passes")
always(e.PassedOver, "is passed over, since it does not apply", RESULT)
always(e.ActionGiven, "an extra action", lead="The GM gives")
always(e.RuledInSecret, lead="The GM makes a secret ruling on")
always(e.TurnEnded)  # these two are headings: see `cogs.views.words.story`
always(e.TurnBegan)


@singledispatch
def in_brief(event: e.Event, wording: Wording) -> list[str] | None:
    """How an exchange was rolled, for the brackets of its short line. None for an event that tells its outcome."""
    return None


@in_brief.register
def _(event: e.Answered, wording: Wording) -> list[str]:
    return [_answer(event, wording)] * (event.defense != "none")


@describe.register
def _(event: e.Opened, wording: Wording) -> Phrases:
    yield Phrase(
        STORY, f"{wording.text(event.name) or 'The encounter'} opens, with the rules of {GAMES[event.game].title}"
    )


@describe.register
def _(event: e.Started, wording: Wording) -> Phrases:
    yield Phrase(STORY, "The fight begins" + (f", with {wording.name(event.fighter)} first" if event.fighter else ""))


@describe.register
def _(event: e.GmNamed, wording: Wording) -> Phrases:
    member = wording.text(event.member) or "An erased user"
    yield Phrase(STORY, f"{member} is {'no longer' if event.removed else 'now'} a GM")


@describe.register
def _(event: e.SettingChanged, wording: Wording) -> Phrases:
    saved = ", here and in this GM's future encounters" if event.saved else ""
    yield Phrase(STORY, f"The setting {event.setting} is now {wording.strong(event.value)}{saved}")


@describe.register
def _(event: e.Undone, wording: Wording) -> Phrases:
    yield Phrase(STORY, f"Entry #{event.entry} is taken back")


@describe.register
def _(event: e.Joined, wording: Wording) -> Phrases:
    side = f", on the side {wording.text(event.side)}" if event.side else ""
    hurt = f"hurt: {damage_by_place(event.damage)}" if event.damage else ""
    yield wording.about(event.fighter, f"{'enters' if event.npc else 'joins'} the encounter{side}", detail=hurt)


@describe.register
def _(event: e.WoundsTakenUp, wording: Wording) -> Phrases:
    now = (damage_by_place(event.damage) or "unhurt") + ", and alive again" * event.revived
    yield Phrase(RESULT, f"{wording.name(event.fighter)}'s wounds have changed elsewhere: now {now}")


@describe.register
def _(event: e.SideChanged, wording: Wording) -> Phrases:
    side = f"the side {wording.strong(wording.text(event.side))}" if event.side else "another side"
    yield wording.about(event.fighter, f"is now on {side}")


@describe.register
def _(event: e.Noted, wording: Wording) -> Phrases:
    noted = f"The GM notes “{wording.text(event.note)}” on" if event.note else "The GM puts a note on"
    yield wording.about(event.fighter, lead="The GM removes the note on" if event.removed else noted)


@describe.register
def _(event: e.PlayedAutomatically, wording: Wording) -> Phrases:
    why = {"asked": "as asked", "idle": "out of time", "orders": "standing orders"}[event.why]
    yield Phrase(RESULT, f"The bot plays for {wording.name(event.fighter)} ({why})", working=event.why != "idle")


def reason_in_words(event: e.Reasoned) -> str:
    """Empty where there is nothing to add to what they do, or where it is secret."""
    blow = "shot" if event.move == "shoot" else MOVES[event.move].title.lower() if event.move else ""
    if event.to == "let go":
        return "the fight is decided"
    if event.lands is None:
        return ""
    if event.to == "hold back":
        likelier = event.backfires and event.backfires > event.lands
        return (
            f"a {blow} would backfire {event.backfires}% of the time" if likelier else f"a {blow} is not worth its cost"
        )
    if event.to == "attack":
        return f"{event.lands}% to land" + f", {event.drops}% to put them down" * bool(event.drops)
    if event.to == "escape":
        return f"{event.lands}% to loosen the hold"
    return f"it leaves the attack {event.lands}% to land" if event.lands < 100 else "it may lessen the wound"


@describe.register
def _(event: e.Reasoned, wording: Wording) -> Phrases:
    name, reason = wording.name(event.fighter), reason_in_words(event)
    if event.to == "hold back":
        yield Phrase(STORY, f"{name} holds back" + f": {reason}" * bool(reason))
    elif reason:
        yield Phrase(RESULT, f"Chosen for {name}: {reason}", working=True)


@describe.register
def _(event: e.SheetEdited, wording: Wording) -> Phrases:
    def shown(value: int | str | None) -> str:
        return "none" if value is None else wording.text(str(value))

    changes = [*([("Name", *event.renamed)] if event.renamed else []), *event.figures, *event.gear]
    listed = "; ".join(f"{label} {shown(before)} → {shown(after)}" for label, before, after in changes)
    name = wording.name(event.fighter)
    does = f"{name} takes their new sheet" if event.by_player else f"The GM edits {name}'s sheet"
    yield Phrase(STORY, does + (f": {listed}" if listed else ""))


@describe.register
def _(event: e.Acted, wording: Wording) -> Phrases:
    yield Phrase(STORY, f"{wording.name(event.fighter)} acts" + (f": {wording.text(event.what)}" if event.what else ""))


@describe.register
def _(event: e.Wielded, wording: Wording) -> Phrases:
    does = f"wields {_weapon(event, wording) or 'a weapon'}" if event.armed else "puts their weapon away"
    yield Phrase(STORY, f"{wording.name(event.fighter)} {does}")


def _weapon(event: e.Wielded | e.Declared | e.Answered, wording: Wording) -> str:
    return f"the {wording.text(event.weapon)}" if event.weapon else ""


@describe.register
def _(event: e.Moved, wording: Wording) -> Phrases:
    does = "is placed at" if event.placed else f"moves {abs(event.to - event.start)} m, to"
    yield wording.about(event.fighter, f"{does} {event.to} m")


@describe.register
def _(event: e.OrdersGiven, wording: Wording) -> Phrases:
    orders = describe_orders(event.working) if event.working else ""
    yield wording.about(event.fighter, "has new standing orders", detail=orders)


@describe.register
def _(event: e.Attempted, wording: Wording) -> Phrases:
    if event.what == "rating":
        skill = wording.text(event.label) or "a skill"
        yield Phrase(STORY, f"{wording.name(event.fighter)} checks {skill}" if event.fighter else f"A check of {skill}")
        return
    does = "tries to stand up" if event.what == "stand" else f"checks {event.what}"
    if event.what == "escape":
        does = f"tries to escape from {wording.name(event.other)}"
    yield Phrase(STORY, f"{wording.name(event.fighter)} {does}")


@describe.register
def _(event: e.Declared, wording: Wording) -> Phrases:
    text = f"{wording.name(event.fighter)} {MOVES[event.move].does} {wording.name(event.other)}"
    text += " with a head-butt" * event.head_butt
    text += f" with {weapon}" if (weapon := _weapon(event, wording)) else ""
    text += f", aimed at the {event.aimed}" if event.aimed else ""
    how = ["Full Attack"] * event.full + ["pulled"] * event.pulled + ["a burst"] * event.burst
    how += [f"{event.shots} shots"] * (event.shots > 1)
    yield Phrase(STORY, text + "".join(f" ({each})" for each in how))


@describe.register
def _(event: e.Said, wording: Wording) -> Phrases:
    if event.line:
        yield Phrase(STORY, f"{wording.name(event.fighter)}: “{wording.text(event.line)}”")


@describe.register
def _(event: e.Fled, wording: Wording) -> Phrases:
    yield Phrase(STORY, f"{wording.name(event.fighter)} {wording.strong('gives up' if event.gives_up else 'flees')}")


def modifier_in_words(reason: str, amount: int, turns: int | None = None) -> str:
    return f"{reason or 'modifier'} {signed(amount)}" + (f" for {counted(turns, 'turn')}" if turns else "")


@describe.register
def _(event: e.ModifierChanged, wording: Wording) -> Phrases:
    reason = wording.text(event.reason)
    begins, ends = f"Lasting {modifier_in_words(reason, event.amount, event.turns)}", f"No more {reason or 'modifier'}"
    yield wording.about(event.fighter, section=RESULT, lead=f"{begins if event.amount else ends} on")


@describe.register
def _(event: e.ModifierCounted, wording: Wording) -> Phrases:
    modifier = modifier_in_words(wording.text(event.reason), event.amount)
    yield Phrase(DIFFICULTY, working=True, lead=f"Lasting on {wording.name(event.fighter)}:", who=modifier)


def _answer(event: e.Answered, wording: Wording) -> str:
    does = "has no defense" if event.how == "forced" else _DEFENSES[event.defense]
    means = _weapon(event, wording) or (event.maneuver and f"a {event.maneuver}")
    return f"{wording.name(event.fighter)} {does}" + (f" with {means}" if means else "")


@describe.register
def _(event: e.Answered, wording: Wording) -> Phrases:
    how = {"timeout": "out of time, so the bot chose", "orders": "" if wording.terse else "standing orders"}
    why = event.working or how.get(event.how)
    yield Phrase(STORY, _answer(event, wording) + (f" ({why})" if why else ""))


@describe.register
def _(event: e.Verdict, wording: Wording) -> Phrases:
    whose = "The" if wording.terse else f"{wording.name(event.fighter)}'s"
    yield Phrase(STORY, f"{whose} attack {wording.strong(verdict_in_words(event))}")


def verdict_in_words(event: e.Verdict) -> str:
    landed = "lands, badly for both" if event.backfired else "lands"
    return landed if event.landed else "backfires" if event.backfired else "fails"


@describe.register
def _(event: e.Dropped, wording: Wording) -> Phrases:
    yield Phrase(STORY, f"{wording.name(event.fighter)}'s attack on {wording.name(event.other)} is dropped")


@describe.register
def _(event: e.ConditionChanged, wording: Wording) -> Phrases:
    usual = f"is {event.condition}" if event.gained else f"is no longer {event.condition}"
    yield wording.about(event.fighter, _CONDITIONS.get((event.condition, event.gained), usual), RESULT)


@describe.register
def _(event: e.HoldChanged, wording: Wording) -> Phrases:
    hold = f"{wording.name(event.fighter)}'s {event.kind} on {wording.name(event.other)}"
    text = f"{hold} {event.way}"
    if event.amount:
        text += f" {'at' if event.way in ('starts', 'stays') else 'to'} {wording.strong(event.amount)}"
    yield Phrase(RESULT, text + (f" ({event.working} would leave them helpless)" if event.working else ""))


@describe.register
def _(event: e.Healed, wording: Wording) -> Phrases:
    name = wording.name(event.fighter) if event.fighter else wording.text(event.character) or "A character"
    name = wording.strong(name) if event.owner else name  # one of a party's list
    ways = {"gm": ("The GM heals", ""), "fresh": ("", "starts fresh, healed"), "rest": ("", "is healed")}
    lead, does = ways[event.how]
    facts = [damage_by_place(event.healed) or f"{event.amount} damage" * bool(event.amount)]
    facts += ["alive again" * event.revived, f"leaving {damage_by_place(event.left)}" * bool(event.left)]
    yield Phrase(STORY, does, lead=lead, who=name, detail=", ".join(filter(None, facts)))


@describe.register
def _(event: e.StruckFromOutside, wording: Wording) -> Phrases:
    lead, does = ("", "is hit") if event.through_armor else ("The GM deals damage to", "")
    yield wording.about(event.fighter, does, lead=lead)


@describe.register
def _(event: Rolled, wording: Wording) -> Phrases:
    if event.working is None:
        yield Phrase(STORY, "A secret roll")
        return
    label = f" ({wording.text(event.label)})" if event.label else ""
    yield Phrase(STORY, f"Rolling {event.working[0].reading}{label}")
    for result in event.working:
        total = wording.strong(counted(result.total, "success", "successes") if result.successes else result.total)
        yield Phrase(ROLL, total if wording.brief else f"{dice_of(result, wording)} = {total}")


def dice_of(result: Total, wording: Wording) -> str:
    def shown(die: Shown) -> str:
        faces = "+".join(map(str, die.faces))
        return wording.struck(faces) if die.dropped else wording.strong(f"{faces}✓") if die.success else faces

    return "".join(part if isinstance(part, str) else f"[{', '.join(map(shown, part))}]" for part in result.parts)
