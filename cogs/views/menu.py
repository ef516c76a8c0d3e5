"""The **Act…** menu. What has been chosen so far travels in the ids of its controls."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from typing import Self

import discord

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.board import state_of
from cogs.views.odds import odds_in_brief, percent
from cogs.views.post import Control, Post, option
from cogs.views.text import safe
from rules import commands as c
from rules import frozen
from rules.engine.apply import objection
from rules.errors import Refusal
from rules.games import MOVES
from rules.queries import offers
from rules.queries.odds import Forecast, forecast
from rules.terms import (
    LOCATIONS,
    PARTS,
    among,
    one_of,
)

MORE, END, USUAL = "+more", "+end", "-"
_NAMES: dict[str, str] = {name: move.title for name, move in MOVES.items()} | {
    "move": "Move toward",
    "stand": "Stand up",
    "release": "Let go",
    "wield": "Wield",
    "next": "Pass",
}
_PLAIN: dict[str, type[c.FighterCommand]] = {each.slash: each for each in (c.Stand, c.Release, c.Wait, c.Next)}


@dataclass(frozen=True)
class Draft:
    encounter: int
    prompt: int
    actor: int = 0
    target: int = 0
    page: int = 0
    full: int = 0
    verb: str = ""
    detail: str = ""  # the location, the part or the weapon
    pool: str = ""

    @classmethod
    def decode(cls, fields: Sequence[str]) -> Self:
        encounter, prompt, actor, target, page, full = map(int, fields[:6])
        return cls(encounter, prompt, actor, target, page, full, *fields[6:])

    def changed(self, part: str, value: str) -> "Draft":
        """A choice clears those after it, which it may have made illegal."""
        value = "" if value == USUAL else value
        match part:
            case "actor":
                return Draft(self.encounter, self.prompt, int(value))
            case "target":
                return replace(self, target=int(value))
            case "verb":
                return replace(self, verb=value, detail="", pool="", full=0)
            case "full":
                return replace(self, full=1 - self.full, pool="")
        return replace(self, detail=value) if part == "detail" else replace(self, pool=value)

    def command(self) -> c.FighterCommand:
        pool, detail = int(self.pool) if self.pool else None, self.detail or None
        if self.verb in _PLAIN:
            return _PLAIN[self.verb](actor=self.actor)
        match self.verb:
            case "move":
                return c.Move(toward=self.target, actor=self.actor)
            case "wield":
                return c.Wield(self.detail, actor=self.actor)
            case "escape":
                return c.Escape(pool=pool, actor=self.actor)
        return c.Attack(
            one_of(self.verb, MOVES),
            self.target,
            among(detail, LOCATIONS),
            part=among(detail, PARTS),
            option="full" if self.full else None,
            pool=pool,
            actor=self.actor,
        )


def menu(encounter: Encounter, user: int, draft: Draft) -> Post:
    return _Menu(encounter, user, draft).post()


class _Menu:
    def __init__(self, encounter: Encounter, user: int, draft: Draft) -> None:
        self._state, self._fight = encounter.state, encounter.fight
        self._by, self._secrecy = encounter.caller(user), encounter.secrecy(user)
        self._fighters = self._secrecy.overview(self._fight).fighters
        self._draft = draft

    def post(self) -> Post:
        playable = [fighter.id for fighter in offers.fighters_to_play(self._fight, self._by)]
        if self._draft.actor not in playable:
            if len(playable) > 1:
                return Post("For which fighter?", controls=[self._fighter_select("Fighter", "actor", playable, 0)])
            self._draft = self._draft.changed("actor", str(playable[0]))
        actor = self._fight[self._draft.actor]
        targets = offers.targets_for(self._fight, actor)
        if self._draft.target not in targets:
            self._draft = replace(self._draft, target=targets[0] if targets else 0)
        moves = offers.legal_moves(self._state, self._by, actor.id, self._draft.target or None)
        if self._draft.verb not in moves:
            self._draft = self._draft.changed("verb", "")
        controls = [self._fighter_select("Target", "target", targets, self._draft.target)] if len(targets) > 1 else []
        controls.append(self._move_select(moves))
        if not self._draft.verb:
            return Post(self._question(actor.name, moves), controls=controls)
        command = frozen.replace(self._draft.command(), by=self._by)
        odds = self._odds(command, only_auto=False)
        against = f", against **{safe(odds.target)}**\n{odds_in_brief(odds)}" if odds else ""
        text = f"**{safe(actor.name)}**: {safe(self._title(self._draft.verb))}{against}"
        return Post(text, controls=controls + self._details(command))

    def _question(self, name: str, moves: dict[str, c.FighterCommand]) -> str:
        if not self._draft.target:
            return f"What does **{safe(name)}** do?"
        question = f"What does **{safe(name)}** do to **{safe(self._fighters[self._draft.target].name)}**?"
        if any(isinstance(command, c.Attack) for command in moves.values()):
            return question
        plainest = c.Attack(
            next(iter(self._fight.game.moves)), self._draft.target, by=self._by, actor=self._draft.actor
        )
        return f"{question}\n-# {safe(objection(self._state, plainest) or '')}"

    def _select(self, placeholder: str, part: str, choices: list[discord.SelectOption]) -> Control:
        return post.select(placeholder, choices, "menu", part, *astuple(self._draft))

    def _fighter_select(self, placeholder: str, part: str, ids: list[int], current: int) -> Control:
        size = post.MOST_OPTIONS if len(ids) <= post.MOST_OPTIONS else post.MOST_OPTIONS - 1
        first = self._draft.page % math.ceil(len(ids) / size) * size
        at = self._fighters[self._draft.actor].at if part == "target" else None
        shown = (self._fighters[each] for each in ids[first : first + size])
        choices = [option(each.name, each.id, state_of(each, at), chosen=each.id == current) for each in shown]
        return self._select(placeholder, part, choices + [option("More fighters…", MORE)] * (len(ids) > size))

    def _title(self, verb: str) -> str:
        name = _NAMES.get(verb, verb.title())
        return f"{name} {self._fighters[self._draft.target].name}" if verb == "move" else name

    def _odds(self, command: c.Command, *, only_auto: bool) -> Forecast | None:
        """None for a move without odds, and where they are secret."""
        with suppress(Refusal):
            if isinstance(command, c.Attack | c.Escape):
                return forecast(self._state, command, self._secrecy, only_auto=only_auto)
        return None

    def _move_select(self, moves: dict[str, c.FighterCommand]) -> Control:
        choices = []
        for verb, command in moves.items():
            label, hint = self._title(verb), ""
            # The chosen move's odds stand above the menu, with its aim and pool counted in.
            if verb != self._draft.verb and (odds := self._odds(command, only_auto=True)):
                [row] = odds.rows
                label += f" · {percent(row.lands)}"
                answer = f" if they {row.defense.name}" if row.defense and row.defense.name != "none" else ""
                hint = f"to land{answer}" + (f"; {percent(row.backfires)} to backfire" if row.backfires else "")
            choices.append(option(label, verb, hint, chosen=verb == self._draft.verb))
        return self._select("Pick a move", "verb", choices + [option("End the fight…", END)] * self._by.gm)

    def _legal(self, command: c.Command, name: str, values: Sequence[str]) -> list[str]:
        return offers.legal_values(self._state, command, name, values)

    def _details(self, command: c.FighterCommand) -> list[Control]:
        draft, controls = self._draft, []
        if draft.verb == "wield":
            stock = self._fight.game.sheets.by_key["weapon"].stock
            weapons = offers.legal_weapons(self._state, self._by, draft.actor)
            details = [(name, name, stock.get(name, "")) for name in weapons]
        elif parts := self._legal(command, "part", PARTS):
            details = [(f"Take the {part}", USUAL if part == parts[0] else part, "") for part in parts]
        else:
            aims = self._legal(command, "aimed", LOCATIONS)
            details = [("Not aimed", USUAL, ""), *((f"Aim at the {each}", each, "") for each in aims)] if aims else []
        if details:
            choices = [option(*each, chosen=each[1] == (draft.detail or USUAL)) for each in details]
            controls.append(self._select("Pick a weapon", "detail", choices))
        if len(pools := offers.legal_pools(self._state, command)) > 1:
            step = math.ceil(len(pools) / (post.MOST_OPTIONS - 2))
            usual = offers.usual_pool(self._state, command)
            choices = [option(f"Pool: the usual {usual}", USUAL, chosen=not draft.pool)]
            for dice in sorted({*pools[::step], pools[-1]}):
                choices.append(option(f"Pool: {dice}", dice, chosen=str(dice) == draft.pool))
            controls.append(self._select("Pool dice", "pool", choices))
        incomplete = draft.verb == "wield" and not draft.detail
        go = f"Go: {self._title(draft.verb)}"
        controls.append(post.button(go, "menu", "go", *astuple(draft), style="success", disabled=incomplete))
        if self._legal(command, "option", ["full"]):
            controls.append(
                post.button(f"Full Attack: {'on' if draft.full else 'off'}", "menu", "full", *astuple(draft))
            )
        return controls
