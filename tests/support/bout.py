"""A fight against the bare rules, in the words of the demo's scripts."""

import pytest
from msgspec import structs

from bot.demo.script import read_step, split_options
from rules import commands as c
from rules.characters import Character
from rules.dice import RecordedDice
from rules.engine import defenses, who
from rules.engine.apply import apply
from rules.errors import Refusal
from rules.games import GAMES, fight_of
from rules.model import EncounterState
from rules.tactics.usual import TACTICS

COMMANDS = c.BY_SLASH
NUMBERS = {
    "amount",
    "at",
    "count",
    "friends",
    "modifier",
    "pool",
    "rating",
    "shots",
    "turns",
    "spend",
    "successes",
    "tn",
    "to",
}

# Unarmed 13, Armed 12, UCD 4; capacities 12, 42 and 28.
ANN = {"str": 8, "agl": 7, "con": 6, "initiative": 5, "unarmed": 5, "armed": 4}
# Unarmed 10, Armed 9, UCD 2; capacities 10, 33 and 22.
BOB = {"str": 6, "agl": 5, "con": 5, "initiative": 3, "unarmed": 4, "armed": 3}
CAT = {"str": 7, "agl": 6, "con": 7, "initiative": 2, "unarmed": 5}
# Reaction 5, pool 7.
VAN = {"body": 5, "quickness": 6, "strength": 6, "intelligence": 4, "willpower": 4, "unarmed": 5, "armed": 4}
# Reaction 3, pool 5.
SCUM = {"body": 4, "quickness": 4, "strength": 4, "intelligence": 3, "willpower": 3, "unarmed": 3, "armed": 3}


def caller(name):
    return c.Caller(int.from_bytes(name.encode()[:6]), gm=name == "gm")


def command_of(user, action):
    words = action[1:].split(" ")
    length = 2 if " ".join(words[:2]) in COMMANDS else 1
    verb, text = " ".join(words[:length]), " ".join(words[length:])
    kind = COMMANDS.get(verb, c.Attack)
    values = {} if verb in COMMANDS else {"move": verb}
    for name, typed in split_options(text, [*kind.__struct_fields__, "as", "with"]).items():
        value = int(typed) if name in NUMBERS else {"True": True, "False": False}.get(typed, typed)
        values[{"as": "actor", "with": "with_"}.get(name, name)] = value
    return kind(**values, by=caller(user))


class Bout:
    def __init__(self, game, **sheets):
        self.state = EncounterState(game=game)
        self.events = ()
        self.characters = {}
        for number, (name, values) in enumerate(sheets.items(), 1):
            stated = {key: value for key, value in values.items() if value is not None}
            self.characters[name] = Character(game, name.title(), stated, id=number)
            self.play(f"{name} /join")

    def play(self, *lines):
        """Each line has to draw exactly the faces that follow its bar."""
        for line in lines:
            step = read_step(line)
            self.apply(command_of(step.user, step.action), step.faces, step.user)
        return self

    def apply(self, command, faces=None, user=None):
        faces = faces or {}

        def die(sides):
            assert faces.get(sides), f"{command} drew an unscripted d{sides}"
            return faces[sides].pop(0)

        if isinstance(command, c.Join | c.AddNpc) and user in self.characters:
            command = structs.replace(command, characters=(self.characters[user],))
        self.state, self.events = apply(self.state, command, RecordedDice(die), TACTICS)
        assert not any(faces.values()), f"{command} left {faces}"

    def refuses(self, line, saying):
        with pytest.raises(Refusal) as refusal:
            self.play(line)
        assert saying in str(refusal.value)
        return self

    def edit(self, name, **changes):
        fighter = self[name]
        character = Character(self.state.game, name, {**fighter.sheet.values(), **changes})
        self.apply(c.Edit(name, character, by=caller("gm")))
        return self

    @property
    def fight(self):
        return fight_of(self.state)

    def __getitem__(self, name):
        return who.find(self.fight, name)

    @property
    def names(self):
        return [fighter.name for fighter in self.state.fighters]

    @property
    def up(self):
        return [self.fight[each].name for each in who.up(self.fight)]

    @property
    def order(self):
        return [(self.fight[action.fighter].name, action.initiative) for action in self.state.actions]

    @property
    def defenses(self):
        return [defense.name for defense in defenses.legal(self.fight, self.state.exchanges[0])]

    def conditions(self, name):
        return self.fight.conditions(self[name])

    def holds(self, name):
        return [(self.fight[hold.by].name, hold.kind, hold.amount) for hold in self.fight.holds_on(self[name])]

    def health(self, name):
        return GAMES[self.state.game].wounds.health(self[name])

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def twilight(*before, ann=None, bob=None, **others):
    """Ann against Bob, with these changes to their sheets, started after the lines `before`."""
    bout = Bout("twilight", ann=ANN | (ann or {}), bob=BOB | (bob or {}), **others)
    return bout.play(*before, "gm /encounter start")


def shadowrun(*before, van=None, scum=None, dice="4 2", **others):
    """Van against Scum, who add no pool unless told to."""
    bout = Bout("shadowrun", van=VAN | (van or {}), scum=SCUM | (scum or {}), **others)
    return bout.play("van /orders pool:0", "scum /orders pool:0", *before, f"gm /encounter start | d6 {dice}")
