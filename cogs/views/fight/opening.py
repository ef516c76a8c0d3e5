"""The messages of an encounter that is gathering."""

from bot.store.records import Encounter
from cogs.views import post
from cogs.views.fight.board import arms, modifiers
from cogs.views.fight.seeds import with_hash
from cogs.views.post import Control, Post, button
from cogs.views.text import damage_by_place, safe
from cogs.views.words.state import state_in_words
from rules.model import Fighter
from rules.queries.overview import FighterView
from rules.queries.secrecy import PUBLIC


def add_npcs_button(encounter: int) -> Control:
    return button("Add NPCs…", "npcs", encounter)


def gathering_buttons(encounter: Encounter) -> list[Control]:
    """Those that still apply."""
    join, npcs = button("Join", "join", encounter.id, style="primary"), add_npcs_button(encounter.id)
    forecast = button("Forecast", "forecast", encounter.id)
    if encounter.state.phase != "gathering":
        return [join, npcs, forecast] if encounter.is_open else []
    return [
        join,
        button("Weapon…", "weapon", encounter.id),
        npcs,
        forecast,
        button("Start", "start", encounter.id, style="success"),
    ]


def opening(encounter: Encounter, news: str = "") -> Post:
    """The one card of setting up, which is kept current. Once the fight has begun, the board takes over the details."""
    view = PUBLIC.overview(encounter.fight)
    stage = {
        "gathering": "Players tap **Join**: without a character of your own you get a stock one. "
        "The GM adds NPCs, and taps **Start**. New here? Try /help.",
        "fighting": "The fight has begun, and latecomers can still join.",
        "closed": "It is over.",
    }[view.phase]
    description = f"A {view.game.title} melee. {stage}"
    rules = [f"{name}: {value}" for name, value in view.settings.items() if view.phase == "gathering"]

    def layout(detailed: bool) -> post.Embed:
        sides = {
            safe(side): [_entrant(each) for each in fighters]
            if detailed
            else [", ".join(safe(each.name) for each in some) for some in _tens(fighters)]
            for side, fighters in view.by_side.items()
        }
        return post.embed(safe(encounter.name), description, {"House rules": rules} | sides)

    layouts = map(layout, (True, False) if view.phase == "gathering" else (False,))
    return Post(news, with_hash(post.first_that_fits(layouts), encounter), gathering_buttons(encounter))


def facts_on_opening(encounter: Encounter) -> int:
    """This changes whenever the opening card does, and costs far less than drawing it."""
    state = encounter.state
    if state.phase == "gathering":
        return encounter.tracking.revision
    return hash((state.phase, encounter.name, *((each.name, each.side) for each in state.fighters)))


def _tens(fighters: list[FighterView]) -> list[list[FighterView]]:
    return [fighters[first : first + 10] for first in range(0, len(fighters), 10)]


def _entrant(fighter: FighterView) -> str:
    facts = [safe(fighter.name), *arms(fighter), *state_in_words(fighter), *modifiers(fighter)]
    return " · ".join(filter(None, [*facts, f"at {fighter.at} m" * bool(fighter.at), safe(fighter.note)]))


def offer_of_healing(encounter: Encounter, fighter: Fighter) -> Post:
    state = ", ".join(filter(None, (damage_by_place(fighter.damage), "dead" * fighter.dead)))
    text = f"**{safe(fighter.name)}** still carries wounds from before: {state}."
    if encounter.state.phase != "gathering":
        return Post(f"{text} The fight has started, so only a GM can heal them here, with /gm heal.")
    return Post(
        f"{text} If they have had time to mend, heal them in the open.",
        controls=[button("Heal it all", "fresh", encounter.id, fighter.id, style="success")],
    )
