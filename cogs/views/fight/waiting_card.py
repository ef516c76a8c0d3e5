"""The card of an exchange that waits for a defense, or for an answer about Karma."""

import asyncio

from bot.encounters.waiting import timeouts
from bot.store.records import Encounter, Entry
from cogs.views import post
from cogs.views.fight import run
from cogs.views.fight.advice import STAR, smart_defense, starred
from cogs.views.fight.card import embed_of
from cogs.views.post import Control, Post, button
from cogs.views.text import counted, deadline, safe
from cogs.views.words.narration import Wording, describe
from cogs.views.words.story import arranged, prose
from rules import events as e
from rules.frozen import replace
from rules.model import Exchange
from rules.plans import TAKE_IT, Defense
from rules.queries.overview import Waiting
from rules.queries.secrecy import PUBLIC
from rules.shadowrun.model import RerollOffered, Tested
from rules.tactics.smart import is_quick_for

_Question = tuple[list[str], list[Control]]


def is_quick_to_draw(encounter: Encounter, exchange: Exchange) -> bool:
    fight = encounter.fight
    return is_quick_for(fight, fight[exchange.target])


async def waiting_card_off_the_loop(encounter: Encounter, exchange: Exchange) -> Post:
    """Not in a lane of `BackgroundWork`, where the whole table would wait behind somebody's picture."""
    if is_quick_to_draw(encounter, exchange):
        return waiting_card(encounter, exchange)
    return await asyncio.to_thread(waiting_card, encounter, exchange)


def waiting_card(encounter: Encounter, exchange: Exchange) -> Post:
    waiting, wording = PUBLIC.waiting(fight := encounter.fight, exchange), Wording(encounter.names, terse=True)
    told = arranged(waiting.events, wording)
    if reroll := next((each for each in waiting.events if isinstance(each, RerollOffered)), None):
        story, (lines, buttons) = told.story[1:], _about_karma(encounter, exchange, waiting, reroll)
    else:
        story = [said.text for each in waiting.events if isinstance(each, e.Said) for said in describe(each, wording)]
        lines, buttons = _defenses(encounter, exchange, waiting)
    then = "The roll stands" if reroll else "The bot chooses"
    lines[0] += "".join(f" {then} {deadline(due)}." for due, each in timeouts(encounter) if each.id == exchange.id)
    description = "\n".join(filter(None, [prose(story), *lines]))
    embed = replace(embed_of(waiting.events, told), description=description, color=post.WAITING)
    player = encounter.player_of(fight[exchange.waits_for].owner)
    return Post("", embed, buttons, [player] if player else []).numbered(exchange.entry, exchange.rolled_in)


def _about_karma(encounter: Encounter, exchange: Exchange, waiting: Waiting, reroll: RerollOffered) -> _Question:
    ids, asked = (encounter.id, exchange.id), encounter.fight[exchange.waits_for]
    left = f" ({waiting.health.karma} left)" if waiting.health else ""
    dice = counted(reroll.dice, "failed die", "failed dice") if reroll.dice else "the failed dice"
    buttons = [
        button(f"Karma {reroll.cost}: reroll {dice}", "karma", *ids, style="primary"),
        button("Keep the roll", "keep roll", *ids),
    ]
    if not asked.secret and asked.karma_order == "ask":
        buttons.append(button("Only when serious", "karma serious", *ids))
    if any(event.secret and isinstance(event, Tested) for event in waiting.events):
        buttons.append(button("GM: show the dice", "working", exchange.rolled_in or exchange.entry, 0))
    return [f"Waiting for {safe(asked.name)} to spend Karma{left}, or keep the roll."], buttons


def _defenses(encounter: Encounter, exchange: Exchange, waiting: Waiting) -> _Question:
    """Smart play's choice is green. If it has another maneuver or pool than the usual, it has a button of its own."""
    ids, fight = (encounter.id, exchange.id), encounter.fight
    lines = [
        f"Waiting for {safe(fight[exchange.target].name)} to defend.",
        *(f"-# No {each}: {why}." for each, why in waiting.closed.items()),
    ]
    best, why = smart_defense(fight, exchange) or (None, "")

    def answer(defense: Defense, usual_style: str) -> Control:
        label, style = starred(_label(defense), defense == best), "success" if defense == best else usual_style
        return button(label, "defend", *ids, defense.name, style=style)

    buttons = [answer(each, "primary") for each in waiting.defenses]
    if best and best not in (*waiting.defenses, TAKE_IT):
        label = starred(f"Smart {_label(best).replace(best.name.title(), best.name, 1)}", True)
        pool = best.pool.dice if best.pool.most else None
        buttons.append(button(label, "defend", *ids, best.name, best.maneuver, best.part, pool, style="success"))
    buttons += [button("Choose…", "choose", *ids)] if fight.game.vocabulary.maneuvers else []
    lines += [f"{STAR} is smart play's choice{why}."] * bool(best)
    return lines, [*buttons, answer(TAKE_IT, "secondary")]


def _label(defense: Defense) -> str:
    if defense.name == "none":
        return "Take it"
    part = f", taking the {defense.part}" if defense.part else ""
    return ": ".join(filter(None, (defense.name.title(), defense.rolls + part)))


def own_wait(entry: Entry, encounter: Encounter) -> Exchange | None:
    """The exchange that the command itself has left waiting, and not the run after it."""
    own, _ = run.split(entry.events)
    ids = {event.exchange for event in own if isinstance(event, e.Declared) and not event.recap}
    ids |= {event.question for event in own if isinstance(event, e.Asked)}
    return next((exchange for exchange in encounter.state.exchanges if exchange.id in ids), None)
