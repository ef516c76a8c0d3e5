"""The **Act…** menu."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

import discord
from msgspec.structs import astuple

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.fight.advice import STAR, smart_move, starred
from cogs.views.fight.board import state_of
from cogs.views.fight.menu_draft import BURST, FULL, PULLED, USUAL, Draft, guns_of
from cogs.views.fight.opening import add_npcs_button
from cogs.views.fight.turn_card import ally_mark, details_of, passing_hint
from cogs.views.post import Control, Post, option
from cogs.views.reports.odds import odds_in_brief, percent
from cogs.views.text import clip, counted, safe, signed
from rules import commands as c
from rules.engine import who
from rules.engine.planning import if_legal, objection
from rules.errors import Refusal, listing
from rules.frozen import replace
from rules.games import MOVES
from rules.model import Fighter
from rules.plans import MovePlan, Plan
from rules.queries import offers
from rules.queries.odds import MoveOdds, odds_of
from rules.terms import LOCATIONS, PARTS
from rules.twilight.shots import MOST_SHOTS

MORE, END = "+more", "+end"
_NAMES: dict[str, str] = {name: move.title for name, move in MOVES.items()} | {
    "move": "Move toward",
    "stand": "Stand up",
    "release": "Let go",
    "wield": "Wield",
    "next": "Pass",
    "auto": "Let the bot play",
}
_MOST_SELECTS = 4  # a message has five rows, and the last holds the buttons
T = TypeVar("T")
_Moves = dict[str, tuple[c.Deed, Plan]]


def menu(encounter: Encounter, user: int, draft: Draft) -> Post:
    return _Menu(encounter, user, draft).post()


class _Menu:
    def __init__(self, encounter: Encounter, user: int, draft: Draft) -> None:
        self._state, self._fight = encounter.state, encounter.fight
        self._by, self._secrecy = encounter.caller(user), encounter.secrecy(user)
        self._fighters = self._secrecy.overview(self._fight).fighters
        self._draft = self._best = draft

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
        best, why = smart_move(self._fight, actor)
        self._best = self._draft.of(self._fight, best)
        moves = self._moves()
        if self._draft.verb not in moves:
            self._draft = self._draft.changed("verb", "")
        controls = [self._fighter_select("Target", "target", targets, self._draft.target)] if len(targets) > 1 else []
        controls.append(self._move_select(moves))
        if not self._draft.verb:
            advice = self._in_words(self._best)
            text = f"{self._question(actor.name, moves)}\n-# {STAR} is smart play's choice{why}."
            go = post.button(starred(f"Smart: {advice}", True), "menu", "go", *astuple(self._best), style="success")
            return Post(text, controls=[*controls, go, *self._for_the_gm()])
        guns = self._gun_select()
        command = self._draft.command(self._fight)
        odds = self._odds(command, only_auto=False)
        against = f", against {self._target()}" if isinstance(command, c.Attack) else ""
        if odds:
            against = (against or f", against **{safe(odds.target)}**") + f"\n{odds_in_brief(odds)}"
        text = f"**{safe(actor.name)}**: {safe(self._title(self._draft))}{against}"
        if self._aim_is_free(command) and not self._draft.detail:
            text += "\n**Where do you hit?** They are off guard, so aiming is free."
        selects = [*controls, *guns, *self._detail_select(command), *self._amount_select(command)]
        # Only a shot in Twilight can need more rows than there are, and by then its target has been picked.
        return Post(text, controls=selects[-_MOST_SELECTS:] + self._buttons(command))

    def _moves(self) -> _Moves:
        """One who has no gun is offered a stock one only if no blow reaches, or if they have been shooting."""
        fight, actor, target = self._fight, self._actor, self._draft.target
        moves = offers.legal_moves(fight, actor, target or None)
        has_shot = actor.last_attack and actor.last_attack.move == "shoot"
        if not actor.sheet.ranged and (has_shot or not any(isinstance(each, c.Attack) for each, _ in moves.values())):
            for gun in guns_of(fight, actor.id):
                if plan := if_legal(fight, actor, c.Attack("shoot", target, with_=gun)):
                    return moves | {"shoot": (c.Attack("shoot", target), plan)}
        return moves

    def _in_words(self, draft: Draft) -> str:
        command = draft.command(self._fight)
        if not isinstance(command, c.Attack):
            return self._title(draft)
        aims_at = f"{self._title(draft)} on {clip(self._fighters[draft.target].name, 16)}".replace(
            "Shoot on", "Shoot", 1
        )
        return ", ".join([aims_at, *details_of(self._fight.game, command)])

    def _is_best(self, part: str, value: object) -> bool:
        """Whether this is smart play's choice, and those before it are too."""
        best, draft = self._best, self._draft
        has_target = best.verb == "move" or best.verb in MOVES
        if part == "target":
            return has_target and value == best.target
        so_far = (not has_target or best.target == draft.target) and (part == "verb" or best.verb == draft.verb)
        return so_far and getattr(best, part) == ("" if value == USUAL else str(value))

    def _option(self, part: str, label: str, value: object, hint: str = "") -> discord.SelectOption:
        is_chosen = str(value) == (getattr(self._draft, part) or USUAL)
        return option(starred(label, self._is_best(part, value)), value, hint, chosen=is_chosen)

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
        game, sheet = self._fight.game, self._actor.sheet
        has = {"attack": sheet.weapon is not None, "shoot": bool(sheet.ranged)}
        missing: dict[str, list[str]] = {}
        for name, move in game.moves.items():
            if name not in moves and has.get(name, True):
                attack = c.Attack(name, self._draft.target)
                missing.setdefault(objection(self._fight, self._actor, attack) or "", []).append(move.title)
        if not any(name in moves and not move.ranged for name, move in game.moves.items()):
            return [f"{'No blow: ' * ('shoot' in moves)}{reason}" for reason in missing][:1]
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
        if verb == "shoot" and not self._actor.sheet.ranged:
            return "With a stock gun, since the sheet has none"
        return {"auto": "It plays the rest of this action", "wait": "Act at the end of the turn"}.get(verb, "")

    def _select(self, placeholder: str, part: str, choices: list[discord.SelectOption]) -> Control:
        return post.select(placeholder, choices, "menu", part, *astuple(self._draft))

    def _fighter_select(self, placeholder: str, part: str, ids: list[int], current: int) -> Control:
        size = post.MOST_OPTIONS if len(ids) <= post.MOST_OPTIONS else post.MOST_OPTIONS - 1
        first = self._draft.page % math.ceil(len(ids) / size) * size
        at = self._fighters[self._draft.actor].at if part == "target" else None
        shown = (self._fighters[each] for each in ids[first : first + size])
        labels = {each.id: each.name + (self._mark(each.id) if part == "target" else "") for each in shown}
        choices = [
            option(
                starred(label, part == "target" and self._is_best(part, each)),
                each,
                state_of(self._fighters[each], at),
                chosen=each == current,
            )
            for each, label in labels.items()
        ]
        return self._select(placeholder, part, choices + [option("More fighters…", MORE)] * (len(ids) > size))

    def _title(self, draft: Draft) -> str:
        verb = draft.verb
        name = _NAMES.get(verb, verb.title())
        name = "Crawl toward" if verb == "move" and self._actor.prone else name
        return f"{name} {self._fighters[draft.target].name}" if verb == "move" else name

    def _odds(self, command: c.Command, *, only_auto: bool) -> MoveOdds | None:
        """None for a move without odds, and where they are secret."""
        with suppress(Refusal):
            if isinstance(command, c.Attack | c.Escape):
                return odds_of(
                    self._state,
                    replace(command, actor=self._actor.id, by=self._by),
                    self._secrecy,
                    only_auto=only_auto,
                )
        return None

    def _move_select(self, moves: _Moves) -> Control:
        choices = []
        for verb, (command, plan) in moves.items():
            label, hint = self._title(replace(self._draft, verb=verb)), self._hint(verb, plan)
            # The chosen move's odds stand above the menu, with its aim and pool counted in.
            if verb != self._draft.verb and (odds := self._odds(command, only_auto=True)):
                [row] = odds.rows
                label += f" · {percent(row.lands)}"
                answer = f" if they {row.defense.name}" if row.defense and row.defense.name != "none" else ""
                hint = f"to land{answer}" + (f"; {percent(row.backfires)} to backfire" if row.backfires else "")
            choices.append(self._option("verb", label, verb, hint))
        return self._select("Pick a move", "verb", choices + [option("End the fight…", END)] * self._by.gm)

    def _legal(self, command: c.Deed, name: str, values: Sequence[T]) -> list[T]:
        return offers.legal_values(self._fight, self._actor, command, name, values)

    def _gun_select(self) -> list[Control]:
        """It also settles the draft's gun: one that reaches this target, and a burst only if that has one."""
        draft, guns = self._draft, guns_of(self._fight, self._draft.actor)
        if draft.verb != "shoot":
            return []
        legal = self._legal(c.Attack("shoot", draft.target), "with_", list(guns))
        places = {name: str(place) for place, name in enumerate(guns) if name in legal}
        if draft.gun not in places.values():
            last = ((self._actor.last_attack and self._actor.last_attack.with_) or "").partition(" (")[0]
            first = legal[0] if self._actor.sheet.ranged else ""
            self._draft = draft.changed("gun", places.get(last) or places.get(first, ""))
        if len(guns) == 1:
            return []
        choices = [self._option("gun", name, place, guns[name]) for name, place in places.items()]
        return [self._select("Pick a gun", "gun", choices)]

    def _detail_select(self, command: c.Deed) -> list[Control]:
        if self._draft.verb == "wield":
            stock = self._fight.game.sheets.by_key["weapon"].stock
            details = [(name, name, stock.get(name, "")) for name in offers.legal_weapons(self._fight, self._actor)]
        elif parts := self._legal(command, "part", PARTS):
            details = [(f"Take the {part}", USUAL if part == parts[0] else part, "") for part in parts]
        elif not self._fight.game.vocabulary.called_shot and (aims := self._legal(command, "aimed", LOCATIONS)):
            details = [("Not aimed", USUAL, ""), *((f"Aim at the {each}", each, "") for each in aims)]
        else:
            return []
        choices, asks = [self._option("detail", *each) for each in details], self._aim_is_free(command)
        choices[0].default &= not asks
        return [self._select("Where do you hit?" if asks else "Pick a weapon", "detail", choices)]

    def _amount_select(self, command: c.Deed) -> list[Control]:
        """Of shots, or of pool dice."""
        if not isinstance(command, c.Attack | c.Escape):
            return []
        if len(counts := self._legal(command, "shots", range(1, MOST_SHOTS + 1))) > 1 and isinstance(command, c.Attack):
            plans = {each: if_legal(self._fight, self._actor, replace(command, shots=each)) for each in counts}
            choices = [
                self._option(
                    "shots", counted(n, "shot"), n if n > 1 else USUAL, plan.test.in_brief if plan.test else ""
                )
                for n, plan in plans.items()
                if plan
            ]
            return [self._select("Shots", "shots", choices)]
        usual = if_legal(self._fight, self._actor, replace(command, pool=None))
        if not usual or not (most := usual.pool.most):
            return []
        step = math.ceil((most + 1) / (post.MOST_OPTIONS - 2))
        choices = [self._option("pool", f"Pool: the usual {usual.pool.dice}", USUAL)]
        choices += [self._option("pool", f"Pool: {dice}", dice) for dice in sorted({*range(0, most, step), most})]
        return [self._select("Pool dice", "pool", choices)]

    def _buttons(self, command: c.Deed) -> list[Control]:
        draft, best, game = self._draft, self._best, self._fight.game
        incomplete = not {"wield": draft.detail, "shoot": draft.gun}.get(draft.verb, True)
        go = f"Go: {self._title(draft)}"
        buttons = [post.button(go, "menu", "go", *astuple(draft), style="success", disabled=incomplete)]
        usual = replace(command, pool=None) if isinstance(command, c.Attack) else command
        options = self._legal(usual, "option", ["full", *["pulled"] * ("unarmed-damage" in self._actor.sheet.values())])
        called = game.vocabulary.called_shot
        switches = (
            ("Full Attack", "full", "full" in options, draft.option == FULL, best.option == FULL),
            ("Pulled", "pulled", "pulled" in options, draft.option == PULLED, best.option == PULLED),
            ("Burst", "burst", self._legal(command, "burst", [True]), draft.shots == BURST, best.shots == BURST),
            ("Called shot", "called", called and self._legal(command, "aimed", [called]), draft.detail, best.detail),
        )
        for title, part, is_offered, is_on, is_best in switches:
            if is_offered:
                label = starred(
                    f"{title}: {'on' if is_on else 'off'}", bool(is_best) and self._is_best("verb", draft.verb)
                )
                buttons.append(
                    post.button(label, "menu", part, *astuple(draft), style="primary" if is_on else "secondary")
                )
        if "modifier" in (taken := game.options.get(draft.verb, ())):
            given = [
                f"{name.title()} {signed(int(value))}"
                for name, value in (("modifier", int(draft.modifier or 0) or ""), ("friends", draft.friends))
                if value
            ]
            usual_label = "Modifier, friends…" if "friends" in taken else "Modifier…"
            buttons.append(post.button(", ".join(given) or usual_label, "menu", "adjust", *astuple(draft)))
        return buttons
