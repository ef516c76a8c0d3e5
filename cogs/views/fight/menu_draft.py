"""What has been chosen so far in the **Act…** menu. It travels in the ids of the controls."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self

import discord
from discord.ui import Select

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.post import option
from cogs.views.text import sentence
from rules import commands as c
from rules.engine import who
from rules.games import MOVES
from rules.queries import offers
from rules.shadowrun.settings import FRIENDS
from rules.terms import LOCATIONS, PARTS, among, one_of

USUAL = "-"
_PLAIN: dict[str, type[c.Stand | c.Release | c.Wait | c.Next | c.Auto]] = {
    each.slash: each for each in (c.Stand, c.Release, c.Wait, c.Next, c.Auto)
}


@dataclass(frozen=True)
class Draft:
    encounter: int
    card_number: int
    actor: int = 0
    target: int = 0
    page: int = 0
    full: int = 0
    verb: str = ""
    detail: str = ""  # the location, the part or the weapon
    pool: str = ""
    modifier: str = ""
    friends: str = ""

    @classmethod
    def decode(cls, fields: Sequence[str]) -> Self:
        encounter, card_number, actor, target, page, full = map(int, fields[:6])
        return cls(encounter, card_number, actor, target, page, full, *fields[6:])

    def changed(self, part: str, value: str) -> "Draft":
        """A choice clears those after it, which it may have made illegal."""
        value = "" if value == USUAL else value
        match part:
            case "actor":
                return Draft(self.encounter, self.card_number, int(value))
            case "target":
                return replace(self, target=int(value))
            case "verb":
                return replace(self, verb=value, detail="", pool="", full=0, modifier="", friends="")
            case "full":
                return replace(self, full=1 - self.full, pool="")
        return replace(self, detail=value) if part == "detail" else replace(self, pool=value)

    def command(self) -> c.Deed:
        pool, friends = (int(each) if each else None for each in (self.pool, self.friends))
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
            option="full" if self.full else None,
            pool=pool,
            friends=friends,
            modifier=modifier,
            actor=self.actor,
        )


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
    if counts := offers.legal_values(fight, who.find(fight, draft.actor), draft.command(), "friends", range(-9, 10)):
        usual = "Counted from the sides" if fight.setting(FRIENDS) == "counted" else "None"
        more = [option(_friends_in_words(each), each, chosen=str(each) == draft.friends) for each in counts]
        inputs["Friends in the melee"] = Select(
            custom_id="friends", options=more, required=False, min_values=0, placeholder=usual
        )
    return post.form("Adjust this roll", inputs, "menu", "adjusted", *astuple(draft))


def _friends_in_words(more: int) -> str:
    return f"{'You' if more > 0 else 'They'} have {abs(more)} more" if more else "As many on each side"
