"""The turn card: who is up, and buttons to play without typing."""

import re
from collections.abc import Mapping
from math import ceil

import discord

from bot.encounters.waiting import idle_has_stopped, idlers
from bot.store.records import Encounter
from cogs.views.fight.board import HALF_AN_ACTION, answers_owed, modifiers, reserves
from cogs.views.post import Control, Post, button, numbers_on
from cogs.views.text import clip, deadline, safe
from rules import commands as c
from rules.engine import automatic, exchanges, sides
from rules.engine.planning import if_legal
from rules.errors import listing
from rules.frozen import replace
from rules.game import Game, GameFight
from rules.model import WHOLE, Fighter
from rules.names import without_hint
from rules.queries import offers
from rules.queries.overview import Overview
from rules.queries.secrecy import PUBLIC


def turn_card(encounter: Encounter, *, hint: bool = False) -> Post:
    fight = encounter.fight
    view, ids = PUBLIC.overview(fight), (encounter.id, encounter.tracking.card_number)
    buttons: list[Control] = []
    if not view.actions:
        text, buttons = "Nobody can act. The GM ends the turn.", [button("Pass: end the turn", "pass", *ids)]
    else:
        text = _free(view) if view.free_turns or view.owing else _ordered(view)
        text += _out_of_time(encounter, view)
    if view.ready:
        buttons.append(button("Act…", "act", *ids, style="primary"))
        if attacks := {each: attack for each, attack in offers.repeatable_by(fight).items() if each in view.awaited}:
            buttons.append(button(_again(fight, view, attacks), "again", *ids))
        if any(not automatic.busy_quarry(fight, fight[action.fighter]) for action in view.ready):
            buttons.append(button("Auto", "auto", *ids))
        # Waiting for oneself alone is legal, but the button would tell that a secret NPC has another action.
        others_to_come = len({action.fighter for action in view.actions}) > 1
        if view.up and (others_to_come or not view.up.secret) and if_legal(fight, fight[view.up.id], c.Wait()):
            buttons.append(button("Wait", "wait", *ids))
            text += f"\n-# {passing_hint(view.game)}" if hint and view.game.turns.waiting_keeps else ""
        buttons.append(button("Pass", "pass", *ids))
    text += _strangling(view, fight) + _why_orders_are_not_playing(fight)
    if view.decided:
        buttons.append(button("Close encounter…", "end", encounter.id, style="danger"))
    return Post(f"**Turn {view.turn}** · {_who_has_won(fight) if view.decided else ''}{text}", controls=buttons)


def is_turn_card(message: discord.Message) -> bool:
    return bool(re.match(r"(<@\d+> )*\*\*Turn \d+\*\* · ", message.content)) and not numbers_on(message)


def passing_hint(game: Game) -> str:
    return f"Unlike Pass, Wait keeps {game.turns.waiting_keeps}."


def _out_of_time(encounter: Encounter, view: Overview) -> str:
    """Only the next deadline, since the card is drawn anew after it."""
    if not (idle := [(ceil(due), fighter) for due, fighter in idlers(encounter)]):
        is_deserted = idle_has_stopped(encounter) and not view.decided
        return "\nNobody came for a whole turn, so the bot waits until somebody plays." * is_deserted
    first, _ = min(idle)
    names = [safe(view.fighters[fighter].name) for due, fighter in idle if due == first]
    whom = "them" if len(names) == len(view.awaited) and not view.owing else listing(names, "and", most=3)
    return f"\nThe bot plays for {whom} {deadline(first)}."


def _why_orders_are_not_playing(fight: GameFight) -> str:
    if automatic.next_by_orders(fight):
        return f"\nOrders pause after {automatic.MOST_TURNS} turns in a row, or an undo. **Auto** plays on."
    return "\nOrders rest now." * bool(fight.actions and automatic.orders_rest(fight))


def _who_has_won(fight: GameFight) -> str:
    winner = sides.victor(fight)
    return f"The fight is decided: {f'**{safe(winner)}**' if winner else 'nobody has'} won.\n"


def _strangling(view: Overview, fight: GameFight) -> str:
    ready = {action.fighter for action in view.ready}
    victims = [safe(fight[hold.on].name) for hold in fight.holds if hold.by in ready and hold.choking_since is not None]
    return f"\nPassing goes on strangling {listing(victims, 'and', most=3)}: **Act…** can let go." * bool(victims)


def _ordered(view: Overview) -> str:
    action = view.actions[0]
    fighter = view.fighters[action.fighter]
    notes = [*fighter.conditions, *["held"] * bool(fighter.holds)]
    if action.left < WHOLE:
        notes.append(HALF_AN_ACTION)
    notes += modifiers(fighter) + reserves(fighter)
    return f"**{safe(fighter.name)}** is up" + (f" ({', '.join(notes)})." if notes else ".")


def _free(view: Overview) -> str:
    names = [
        safe(view.fighters[action.fighter].name) + f" ({HALF_AN_ACTION})" * (action.left < WHOLE)
        for action in view.ready
        if action.fighter in view.awaited
    ]
    ready = (
        [f"In any order: {listing(names, 'and', most=10)}."]
        if len(names) > 1
        else [f"{each} may act." for each in names]
    )
    return " ".join([*ready, *(f"Waiting for {each[0].lower()}{each[1:]}." for each in answers_owed(view))])


def _again(fight: GameFight, view: Overview, attacks: Mapping[int, c.Attack]) -> str:
    marks = {fighter: ally_mark(fight, fighter, int(attack.target or 0)) for fighter, attack in attacks.items()}
    if len(attacks) > 1:
        on_allies = listing((f"{clip(fight[each].name, 12)}'s" for each, mark in marks.items() if mark), "and", most=2)
        return "Again: your last attack" + f" (on an ally: {on_allies})" * bool(on_allies)
    [(fighter_id, attack)] = attacks.items()
    fighter, target = view.fighters[fighter_id], view.fighters[int(attack.target or 0)]
    details = details_of(fight.game, replace(attack, pool=None, with_=None) if fighter.secret else attack)
    whose = f"{clip(fighter.name, 20)}'s " if len(view.awaited) > 1 else ""
    whom = f"{'on ' * bool(whose)}{clip(target.name, 20)}{marks[fighter_id]}"
    return ", ".join([f"Again: {whose}{attack.move} {whom}", *details])


def details_of(game: Game, attack: c.Attack) -> list[str]:
    """Its options, each in a word or two."""
    gun = without_hint(attack.with_ or "").partition("(")[0].strip()
    details = [
        clip(gun, 20),
        attack.aimed and ("called shot" if game.vocabulary.called_shot else f"at the {attack.aimed}"),
        attack.part,
        attack.option and {"attack": "", "full": "Full Attack", "pulled": "pulled"}[attack.option],
        "burst" * attack.burst,
        f"{attack.shots} shots" * ((attack.shots or 1) > 1),
        f"pool {attack.pool}" * (attack.pool is not None),
        None if attack.friends is None else f"friends {attack.friends:+d}",
    ]
    return list(filter(None, details))


def ally_mark(fight: GameFight, actor: int, target: int) -> str:
    """To follow the target's name."""
    return "" if fight.are_enemies(fight[actor], fight[target]) else " (ally)"


def reminder(encounter: Encounter, owed: Mapping[int, Fighter]) -> Post | None:
    """`owed` is by the id of an exchange or an action."""
    kinds = {each.id: exchanges.owed(encounter.fight, each) for each in encounter.state.exchanges}
    debts = (f"{safe(fighter.name)} ({kinds.get(each, 'an action')})" for each, fighter in owed.items())
    players = dict.fromkeys(filter(None, (encounter.player_of(fighter.owner) for fighter in owed.values())))
    lines = [f"The fight is waiting for {listing(debts, 'and', most=8)}."] if owed else []
    if not encounter.tracking.gms:
        lines.append(
            "This encounter has no GM. A member with Manage Server can name one with /encounter gm, or close it."
        )
    return Post(" ".join(lines), pings=list(players)) if lines else None
