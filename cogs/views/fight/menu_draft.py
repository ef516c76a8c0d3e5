"""What has been chosen so far in the **Act…** menu. It travels in the ids of the controls."""

from collections.abc import Mapping, Sequence
from typing import Self

import discord
from discord.ui import Select
from msgspec import Struct
from msgspec.structs import astuple

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.post import option
from cogs.views.text import sentence
from rules import commands as c
from rules.engine import who
from rules.frozen import replace
from rules.game import GameFight
from rules.games import MOVES
from rules.queries import offers
from rules.shadowrun.settings import FRIENDS
from rules.terms import LOCATIONS, PARTS, AttackOption, among, one_of

USUAL, BURST = "-", "burst"
FULL, PULLED = 1, 2
_OPTIONS: tuple[AttackOption | None, ...] = (None, "full", "pulled")
_PLAIN: dict[str, type[c.Stand | c.Release | c.Wait | c.Next | c.Auto]] = {
    each.slash: each for each in (c.Stand, c.Release, c.Wait, c.Next, c.Auto)
}


class Draft(Struct, frozen=True):
    encounter: int
    card_number: int
    actor: int = 0
    target: int = 0
    page: int = 0
    option: int = 0  # FULL or PULLED
    verb: str = ""
    detail: str = ""  # the location, the part or the weapon
    pool: str = ""
    modifier: str = ""
    friends: str = ""
    gun: str = ""  # its place among `guns_of`, since a name would not fit an id
    shots: str = ""  # how many, or BURST

    @classmethod
    def decode(cls, fields: Sequence[str]) -> Self:
        encounter, card_number, actor, target, page, chosen = map(int, fields[:6])
        return cls(encounter, card_number, actor, target, page, chosen, *fields[6:])

    def changed(self, part: str, value: str) -> "Draft":
        """A choice clears those after it, which it may have made illegal. A button's value is what it turns on."""
        value = "" if value == USUAL else value
        match part:
            case "actor":
                return Draft(self.encounter, self.card_number, int(value))
            case "target":
                return replace(self, target=int(value))
            case "verb":
                return Draft(self.encounter, self.card_number, self.actor, self.target, self.page, verb=value)
            case "full" | "pulled":
                tapped = FULL if part == "full" else PULLED
                return replace(self, option=0 if self.option == tapped else tapped, pool="")
            case "called":
                return replace(self, detail="" if self.detail else value)
            case "burst":
                return replace(self, shots="" if self.shots else BURST)
            case "gun":
                return replace(self, gun=value, shots="", pool="")
            case "shots":
                return replace(self, shots=value)
        return replace(self, detail=value) if part == "detail" else replace(self, pool=value)

    def of(self, fight: GameFight, command: c.Deed) -> "Draft":
        """The choices that make a command of smart play's."""
        draft = self.changed("verb", command.verb)
        if isinstance(command, c.Move):
            return replace(draft, target=int(command.toward or 0))
        if not isinstance(command, c.Attack):
            return draft
        names = list(guns_of(fight, self.actor))
        places = {str(each): str(names.index(each.name)) for each in fight[self.actor].sheet.ranged}
        return replace(
            draft,
            target=int(command.target or 0),
            option=_OPTIONS.index(command.option) if command.option in _OPTIONS else 0,
            detail=command.aimed or command.part or "",
            pool="" if command.pool is None else str(command.pool),
            gun=places.get(command.with_ or "", ""),
            shots=BURST if command.burst else str(command.shots) if (command.shots or 1) > 1 else "",
        )

    def command(self, fight: GameFight) -> c.Deed:
        pool, friends, shots = (
            int(each) if each.lstrip("-").isdecimal() else None for each in (self.pool, self.friends, self.shots)
        )
        modifier, detail = int(self.modifier or 0) or None, self.detail or None
        if self.verb in _PLAIN:
            return _PLAIN[self.verb](actor=self.actor)
        match self.verb:
            case "move":
                return c.Move(toward=self.target, actor=self.actor)
            case "wield":
                return c.Wield(self.detail, actor=self.actor)
            case "escape":
                return c.Escape(pool=pool, modifier=modifier, actor=self.actor)
        return c.Attack(
            one_of(self.verb, MOVES),
            self.target,
            among(detail, LOCATIONS),
            part=among(detail, PARTS),
            option=_OPTIONS[self.option],
            pool=pool,
            friends=friends,
            with_=dict(enumerate(guns_of(fight, self.actor))).get(int(self.gun)) if self.gun else None,
            shots=shots,
            burst=self.shots == BURST,
            modifier=modifier,
            actor=self.actor,
        )


def guns_of(fight: GameFight, fighter: int) -> Mapping[str, str]:
    """With their figures: the fighter's own or, if they have none, the stock ones."""
    own = {each.name: each.figures for each in who.find(fight, fighter).sheet.ranged}
    return own or fight.game.sheets.by_key["ranged"].stock


def adjustment_form(encounter: Encounter, draft: Draft) -> discord.ui.Modal:
    """A message has room for five rows, so what is seldom needed is in a form."""
    game, inputs = encounter.fight.game, dict[str, post.Input]()
    nearest = sorted(sorted(game.vocabulary.modifiers, key=abs)[: post.MOST_OPTIONS])
    levels = [
        option(sentence(game.vocabulary.modifiers[each]), each, chosen=each == int(draft.modifier or 0))
        for each in nearest
    ]
    inputs["Modifier"] = Select(custom_id="modifier", options=levels, required=False, min_values=0)
    fight = encounter.fight
    if counts := offers.legal_values(
        fight, who.find(fight, draft.actor), draft.command(fight), "friends", range(-9, 10)
    ):
        usual = "Counted from the sides" if fight.setting(FRIENDS) == "counted" else "None"
        more = [option(_friends_in_words(each), each, chosen=str(each) == draft.friends) for each in counts]
        inputs["Friends in the melee"] = Select(
            custom_id="friends", options=more, required=False, min_values=0, placeholder=usual
        )
    return post.form("Adjust this roll", inputs, "menu", "adjusted", *astuple(draft))


def _friends_in_words(more: int) -> str:
    return f"{'You' if more > 0 else 'They'} have {abs(more)} more" if more else "As many on each side"
