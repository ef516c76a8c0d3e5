"""The messages of an encounter that is gathering."""

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.post import Control, Post, button
from cogs.views.text import damage_by_place, safe
from rules.model import Fighter
from rules.queries.secrecy import PUBLIC
from rules.record.fairness import commitment


def gathering_buttons(encounter: Encounter) -> list[Control]:
    return [
        button("Join", "join", encounter.id, style="primary"),
        button("Weapon…", "weapon", encounter.id),
        button("Add NPCs…", "npcs", encounter.id),
        button("Start", "start", encounter.id, style="success"),
    ]


def opening(encounter: Encounter) -> Post:
    game = encounter.fight.game
    description = (
        f"A {game.title} melee. Players tap **Join**: without a character of your own you get a stock one. "
        "The GM adds NPCs, and taps **Start**. New here? Try /help."
    )
    fields = {
        "House rules": [f"{name}: {value}" for name, value in PUBLIC.overview(encounter.fight).settings.items()],
        "Hash of the dice's seed": [f"`{commitment(encounter.seed)}`"],
    }
    return Post(embed=post.embed(safe(encounter.name), description, fields), controls=gathering_buttons(encounter))


def offer_of_healing(encounter: Encounter, fighter: Fighter) -> Post:
    state = ", ".join(filter(None, (damage_by_place(fighter.damage), "dead" * fighter.dead)))
    text = f"**{safe(fighter.name)}** still carries wounds from before: {state}."
    if encounter.state.phase != "gathering":
        return Post(f"{text} The fight has started, so only a GM can heal them here, with /gm heal.")
    return Post(
        f"{text} If they have had time to mend, heal them in the open.",
        controls=[button("Heal it all", "fresh", encounter.id, fighter.id, style="success")],
    )
