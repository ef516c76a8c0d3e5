"""The **Act…** menu."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace

import discord

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.fight.board import state_of
from cogs.views.fight.menu_draft import USUAL, Draft
from cogs.views.fight.opening import add_npcs_button
from cogs.views.fight.turn_card import ally_mark, passing_hint
from cogs.views.post import Control, Post, option
from cogs.views.reports.odds import odds_in_brief, percent
from cogs.views.text import safe, signed
from rules import commands as c
from rules import frozen
from rules.engine import who
from rules.engine.planning import if_legal, objection
from rules.errors import Refusal, listing
from rules.games import MOVES
from rules.model import Fighter
from rules.plans import MovePlan, Plan
from rules.queries import offers
from rules.queries.odds import MoveOdds, odds_of
from rules.terms import (
    LOCATIONS,
    PARTS,
)

MORE, END = "+more", "+end"
_NAMES: dict[str, str] = {name: move.title for name, move in MOVES.items()} | {
    "move": "Move toward",
    "stand": "Stand up",
    "release": "Let go",
    "wield": "Wield",
    "next": "Pass",
    "auto": "Let the bot play",
}
_Moves = dict[str, tuple[c.Deed, Plan]]


def menu(encounter: Encounter, user: int, draft: Draft) -> Post:
    return _Menu(encounter, user, draft).post()


class _Menu:
    def __init__(self, encounter: Encounter, user: int, draft: Draft) -> None:
        self._state, self._fight = encounter.state, encounter.fight
        self._by, self._secrecy = encounter.caller(user), encounter.secrecy(user)
        self._fighters = self._secrecy.overview(self._fight).fighters
        self._draft = draft

    @property
    def _actor(self) -> Fighter:
        return self._fight[self._draft.actor]

    def post(self) -> Post:
        playable = offers.fighters_to_play(self._fight, self._by)
        if self._draft.actor not in (fighter.id for fighter in playable):
            if len(playable) > 1 or self._draft.verb:
                return self._which_fighter(playable)
            self._draft = self._draft.changed("actor", str(playable[0].id))
        actor = self._actor
        targets = offers.targets_for(self._fight, actor)
        if self._draft.target not in targets:
            self._draft = replace(self._draft, target=targets[0] if targets else 0)
        moves = offers.legal_moves(self._fight, actor, self._draft.target or None)
        if self._draft.verb not in moves:
            self._draft = self._draft.changed("verb", "")
        controls = [self._fighter_select("Target", "target", targets, self._draft.target)] if len(targets) > 1 else []
        controls.append(self._move_select(moves))
        if not self._draft.verb:
            return Post(self._question(actor.name, moves), controls=controls + self._for_the_gm())
        command = self._draft.command()
        odds = self._odds(command, only_auto=False)
        against = f", against {self._target()}" if isinstance(command, c.Attack) else ""
        if odds:
            against = (against or f", against **{safe(odds.target)}**") + f"\n{odds_in_brief(odds)}"
        text = f"**{safe(actor.name)}**: {safe(self._title(self._draft.verb))}{against}"
        if self._aim_is_free(command) and not self._draft.detail:
            text += "\n**Where do you hit?** They are off guard, so aiming is free."
        return Post(text, controls=controls + self._details(command))

    def _which_fighter(self, playable: Sequence[Fighter]) -> Post:
        question = "For which fighter?"
        if not who.belongs_to(playable[0], self._by):
            question = "None of your fighters can act now. To play for a player all the same, pick their fighter."
        fighters = self._fighter_select("Fighter", "actor", [each.id for each in playable], 0)
        return Post(question, controls=[fighters, *self._for_the_gm()])

    def _for_the_gm(self) -> list[Control]:
        return [add_npcs_button(self._draft.encounter)] * self._by.gm

    def _mark(self, target: int) -> str:
        return ally_mark(self._fight, self._draft.actor, target)

    def _target(self) -> str:
        return f"**{safe(self._fighters[self._draft.target].name)}**{self._mark(self._draft.target)}"

    def _question(self, name: str, moves: _Moves) -> str:
        if not self._draft.target:
            return f"What does **{safe(name)}** do?"
        question = f"What does **{safe(name)}** do to {self._target()}?"
        return "\n".join([question, *(f"-# {safe(line)}" for line in self._not_offered(moves))])

    def _not_offered(self, moves: _Moves) -> list[str]:
        """Why attacks are missing, with those that share a reason together."""
        game, armed = self._fight.game, self._actor.sheet.weapon is not None
        missing: dict[str, list[str]] = {}
        for name, move in game.moves.items():
            if name not in moves and (armed or name != "attack"):
                attack = c.Attack(name, self._draft.target)
                missing.setdefault(objection(self._fight, self._actor, attack) or "", []).append(move.title)
        if not any(isinstance(command, c.Attack) for command, _ in moves.values()):
            return list(missing)[:1]
        answers = [
            f"{name.title()} is a defense here: it is on the card when you are hit."
            for name in game.vocabulary.defenses
            if name in MOVES
        ]
        return [f"No {listing(titles)}: {reason}" for reason, titles in missing.items()] + answers

    def _aim_is_free(self, command: c.Command) -> bool:
        is_free = self._fight.game.exchanges.aim_is_free
        return bool(
            is_free and isinstance(command, c.Attack) and is_free(command.move, self._fight[self._draft.target])
        )

    def _hint(self, verb: str, plan: Plan) -> str:
        """For a move without odds."""
        game = self._fight.game
        if isinstance(plan, MovePlan):
            return f"{plan.meters} m, " + ("which takes the action" if plan.cost else "and you can still act")
        if verb == "next" and game.turns.waiting_keeps and if_legal(self._fight, self._actor, c.Wait()):
            return passing_hint(game)
        return {"auto": "Get free, get up, attack or close in", "wait": "Act at the end of the turn"}.get(verb, "")

    def _select(self, placeholder: str, part: str, choices: list[discord.SelectOption]) -> Control:
        return post.select(placeholder, choices, "menu", part, *astuple(self._draft))

    def _fighter_select(self, placeholder: str, part: str, ids: list[int], current: int) -> Control:
        size = post.MOST_OPTIONS if len(ids) <= post.MOST_OPTIONS else post.MOST_OPTIONS - 1
        first = self._draft.page % math.ceil(len(ids) / size) * size
        at = self._fighters[self._draft.actor].at if part == "target" else None
        shown = (self._fighters[each] for each in ids[first : first + size])
        labels = {each.id: each.name + (self._mark(each.id) if part == "target" else "") for each in shown}
        choices = [
            option(label, each, state_of(self._fighters[each], at), chosen=each == current)
            for each, label in labels.items()
        ]
        return self._select(placeholder, part, choices + [option("More fighters…", MORE)] * (len(ids) > size))

    def _title(self, verb: str) -> str:
        name = _NAMES.get(verb, verb.title())
        name = "Crawl toward" if verb == "move" and self._actor.prone else name
        return f"{name} {self._fighters[self._draft.target].name}" if verb == "move" else name

    def _odds(self, command: c.Command, *, only_auto: bool) -> MoveOdds | None:
        """None for a move without odds, and where they are secret."""
        with suppress(Refusal):
            if isinstance(command, c.Attack | c.Escape):
                return odds_of(
                    self._state,
                    frozen.replace(command, actor=self._actor.id, by=self._by),
                    self._secrecy,
                    only_auto=only_auto,
                )
        return None

    def _move_select(self, moves: _Moves) -> Control:
        choices = []
        for verb, (command, plan) in moves.items():
            label, hint = self._title(verb), self._hint(verb, plan)
            # The chosen move's odds stand above the menu, with its aim and pool counted in.
            if verb != self._draft.verb and (odds := self._odds(command, only_auto=True)):
                [row] = odds.rows
                label += f" · {percent(row.lands)}"
                answer = f" if they {row.defense.name}" if row.defense and row.defense.name != "none" else ""
                hint = f"to land{answer}" + (f"; {percent(row.backfires)} to backfire" if row.backfires else "")
            choices.append(option(label, verb, hint, chosen=verb == self._draft.verb))
        return self._select("Pick a move", "verb", choices + [option("End the fight…", END)] * self._by.gm)

    def _legal(self, command: c.Deed, name: str, values: Sequence[str]) -> list[str]:
        return offers.legal_values(self._fight, self._actor, command, name, values)

    def _details(self, command: c.Deed) -> list[Control]:
        draft, controls = self._draft, []
        if draft.verb == "wield":
            stock = self._fight.game.sheets.by_key["weapon"].stock
            weapons = offers.legal_weapons(self._fight, self._actor)
            details = [(name, name, stock.get(name, "")) for name in weapons]
        elif parts := self._legal(command, "part", PARTS):
            details = [(f"Take the {part}", USUAL if part == parts[0] else part, "") for part in parts]
        else:
            aims = self._legal(command, "aimed", LOCATIONS)
            details = [("Not aimed", USUAL, ""), *((f"Aim at the {each}", each, "") for each in aims)] if aims else []
        if details:
            asks = self._aim_is_free(command)
            choices = [option(*each, chosen=each[1] == (draft.detail or ("" if asks else USUAL))) for each in details]
            controls.append(self._select("Where do you hit?" if asks else "Pick a weapon", "detail", choices))
        usual = isinstance(command, c.Attack | c.Escape) and if_legal(
            self._fight, self._actor, frozen.replace(command, pool=None)
        )
        if usual and (most := usual.pool.most):
            step = math.ceil((most + 1) / (post.MOST_OPTIONS - 2))
            choices = [option(f"Pool: the usual {usual.pool.dice}", USUAL, chosen=not draft.pool)]
            for dice in sorted({*range(0, most, step), most}):
                choices.append(option(f"Pool: {dice}", dice, chosen=str(dice) == draft.pool))
            controls.append(self._select("Pool dice", "pool", choices))
        incomplete = draft.verb == "wield" and not draft.detail
        go = f"Go: {self._title(draft.verb)}"
        controls.append(post.button(go, "menu", "go", *astuple(draft), style="success", disabled=incomplete))
        if self._legal(command, "option", ["full"]):
            controls.append(
                post.button(f"Full Attack: {'on' if draft.full else 'off'}", "menu", "full", *astuple(draft))
            )
        if "modifier" in (taken := self._fight.game.options.get(draft.verb, ())):
            given = [
                f"{name.title()} {signed(int(value))}"
                for name, value in (("modifier", int(draft.modifier or 0) or ""), ("friends", draft.friends))
                if value
            ]
            usual_label = "Modifier, friends…" if "friends" in taken else "Modifier…"
            controls.append(post.button(", ".join(given) or usual_label, "menu", "adjust", *astuple(draft)))
        return controls
