"""The turn card: who is up, and buttons to play without typing."""

from collections.abc import Mapping

from bot.store.records import Encounter
from cogs.views.opening import gathering_buttons
from cogs.views.post import Post, button
from cogs.views.text import counted, safe
from rules.errors import listing
from rules.model import WHOLE, Fighter
from rules.queries.overview import FighterView, Overview
from rules.queries.secrecy import PUBLIC


def turn_card(encounter: Encounter) -> Post | None:
    """None while the channel needs none, as when an attack's own card is what everybody waits on."""
    view = PUBLIC.overview(encounter.fight)
    if view.phase == "gathering" and view.fighters:
        ready = f"{counted(len(view.fighters), 'fighter')} so far: {_names(list(view.fighters.values()))}."
        return Post(ready, controls=gathering_buttons(encounter))
    if view.phase != "fighting" or (view.attacks and not view.free_turns):
        return None
    ids = (encounter.id, encounter.tracking.prompt)
    if not view.actions:
        text, buttons = "Nobody can act. The GM ends the turn.", [button("Pass: end the turn", "pass", *ids)]
    else:
        text = _free(view) if view.free_turns else _ordered(view)
        buttons = [button("Act…", "act", *ids, style="primary"), button(_again(encounter, view), "again", *ids)]
        buttons += [] if view.free_turns else [button("Wait", "wait", *ids)]
        buttons.append(button("Pass", "pass", *ids))
    if view.decided:
        buttons.append(button("End fight…", "end", encounter.id, style="danger"))
    return Post(f"**Turn {view.turn}** · {text}", controls=buttons)


def _names(fighters: list[FighterView]) -> str:
    return listing((safe(fighter.name) for fighter in fighters), "and", most=10)


def _ordered(view: Overview) -> str:
    action = view.actions[0]
    fighter = view.fighters[action.fighter]
    notes = [*fighter.conditions, *["held"] * bool(fighter.holds)]
    if action.left < WHOLE:
        notes.append("one simple maneuver left")
    if fighter.figures and fighter.figures.health.pool is not None:
        notes.append(f"pool {fighter.figures.health.pool}")
    return f"**{safe(fighter.name)}** is up" + (f" ({', '.join(notes)})." if notes else ".")


def _free(view: Overview) -> str:
    if not view.ready:
        return "Waiting for defenses."
    return f"In any order: {_names([view.fighters[action.fighter] for action in view.ready])}."


def _again(encounter: Encounter, view: Overview) -> str:
    last = view.up and encounter.fight[view.up.id].last_attack
    if not last or not isinstance(last.target, int) or last.target not in view.fighters:
        return "Again"
    return f"Again: {last.move} {view.fighters[last.target].name}"


def reminder(encounter: Encounter, owed: Mapping[int, Fighter]) -> Post | None:
    """`owed` is by the id of an exchange or an action."""
    exchanges = {exchange.id for exchange in encounter.state.exchanges}
    debts = (f"{safe(f.name)} ({'a defense' if each in exchanges else 'an action'})" for each, f in owed.items())
    players = dict.fromkeys(filter(None, (encounter.player_of(fighter.owner) for fighter in owed.values())))
    lines = [f"The fight is waiting for {listing(debts, 'and', most=8)}."] if owed else []
    if not encounter.tracking.gms:
        lines.append(
            "This encounter has no GM. A member with Manage Server can name one with /encounter gm, or close it."
        )
    return Post(" ".join(lines), pings=list(players)) if lines else None
