"""The card of an exchange that waits for a defense, or for an answer about Karma."""

from bot.store.records import Encounter, Entry
from cogs.views import post
from cogs.views.fight import run
from cogs.views.fight.card import embed_of
from cogs.views.post import Post, button
from cogs.views.text import counted, safe
from cogs.views.words.narration import Wording
from cogs.views.words.story import arranged, prose
from rules import events as e
from rules.model import Exchange
from rules.queries.secrecy import PUBLIC
from rules.shadowrun.model import RerollOffered


def waiting_card(encounter: Encounter, exchange: Exchange) -> Post:
    waiting = PUBLIC.waiting(encounter.fight, exchange)
    told, name = arranged(waiting.events, Wording(encounter.names)), safe(waiting.target.name)
    embed, ids = embed_of(waiting.events, told), (encounter.id, exchange.id)
    if reroll := next((each for each in waiting.events if isinstance(each, RerollOffered)), None):
        left = f" ({waiting.target.figures.health.karma} left)" if waiting.target.figures else ""
        lines = [prose(told.story[1:]), f"Waiting for {name} to spend Karma{left}, or keep the roll."]
        dice = counted(reroll.dice, "failed die", "failed dice") if reroll.dice else "the failed dice"
        buttons = [
            button(f"Karma {reroll.cost}: reroll {dice}", "karma", *ids, style="primary"),
            button("Keep the roll", "keep roll", *ids),
        ]
        if not waiting.target.secret and encounter.fight[waiting.target.id].karma_order == "ask":
            buttons.append(button("Only when serious", "karma serious", *ids))
        if reroll.secret:
            buttons.append(button("GM: show the dice", "working", exchange.rolled_in or exchange.entry, 0))
    else:
        said = arranged([each for each in waiting.events if isinstance(each, e.Said)], Wording(encounter.names)).story
        lines = [
            *said,
            f"Waiting for {name} to defend.",
            *(f"-# No {each}: {why}." for each, why in waiting.closed.items()),
        ]
        buttons = [
            button(": ".join(filter(None, (each.name.title(), each.rolls))), "defend", *ids, each.name, style="primary")
            for each in waiting.defenses
        ]
        buttons += [button("Choose…", "choose", *ids)] if encounter.fight.game.vocabulary.maneuvers else []
        buttons.append(button("Take it", "defend", *ids, "none"))
    embed.description, embed.color = "\n".join(lines), post.WAITING
    player = encounter.player_of(waiting.target.owner)
    return Post(embed=embed, controls=buttons, pings=[player] if player else []).numbered(exchange.entry)


def own_wait(entry: Entry, encounter: Encounter) -> Exchange | None:
    """The exchange that the command itself has left waiting, and not the run after it."""
    own, _ = run.split(entry.events)
    ids = {event.exchange for event in own if isinstance(event, e.Declared) and not event.recap}
    ids |= {event.question for event in own if isinstance(event, e.Asked)}
    return next((exchange for exchange in encounter.state.exchanges if exchange.id in ids), None)
