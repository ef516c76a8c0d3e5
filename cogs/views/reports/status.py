"""One fighter in full."""

from cogs.views import post
from cogs.views.fight import board
from cogs.views.post import Post
from cogs.views.sheets.sheet import sheet_lines
from cogs.views.text import clip, counted, safe
from cogs.views.words.state import state_in_words
from rules.engine.orders import describe_orders
from rules.game import Gauge, Health
from rules.queries.overview import FighterView, Overview


def _gauge_text(gauge: Gauge, health: Health) -> str:
    amount = str(gauge.damage) if health.total and gauge is not health.total else f"{gauge.damage}/{gauge.capacity}"
    notes = [gauge.level] * bool(gauge.damage) + [f"armor {gauge.armor}"] * bool(gauge.armor)
    return ", ".join([f"{gauge.name.capitalize()} {amount}", *notes])


def wound_lines(health: Health) -> list[str]:
    return [_gauge_text(gauge, health) for gauge in (*health.gauges, health.total) if gauge]


def status(view: Overview, fighter: FighterView, picture: bytes | None) -> Post:
    state = [*(state_in_words(fighter) or [fighter.wound]), *board.holds(view, fighter)]
    state += [f"at {fighter.at} m"] * any(other.at for other in view.fighters.values())
    state += [
        f"has {safe(other.name)} in a {board.hold_in_words(hold)}"
        for other in view.fighters.values()
        for hold in other.holds
        if hold.by == fighter.id
    ]
    state += [f"side: {safe(fighter.side)}", *[f"*{safe(fighter.note)}*"] * bool(fighter.note)]
    title, description = safe(fighter.name), clip(" · ".join(state), 2000)
    if fighter.figures is None:
        taken = [f"{where.capitalize()} {amount}" for where, amount in fighter.damage.items()]
        return Post(
            embed=post.embed(title, description, {"Damage taken": taken}, footer="The rest is the GM's secret.")
        )
    health = fighter.figures.health
    pool = [f"{counted(health.pool, 'die', 'dice')} left"] if health.pool is not None else []
    fields = {
        "Wounds": wound_lines(health),
        "With these wounds": [health.effects] if health.effects else [],
        "Lasting modifiers": board.modifiers(fighter),
        "While held": [f"{name} {value}" for name, value in fighter.figures.lowered.items()],
        "Combat Pool": pool
        if "threat" not in fighter.figures.sheet.values()
        else ["None: the Threat Rating adds its dice instead"],
        "Karma Pool": [f"{counted(health.karma, 'point')} left"] if health.karma is not None else [],
        "Sheet": [each for each in sheet_lines(view.game, fighter.figures.sheet) if not each.startswith("Ranged:")],
        "Ranged weapons": [f"{safe(each.name)}: {each.figures}" for each in fighter.figures.sheet.ranged],
        "Standing orders": [describe_orders(fighter.figures.orders)],
    }
    footer = "A secret NPC: players see none of these figures." if fighter.secret else ""
    embed = post.first_that_fits([post.embed(title, description, fields, footer=footer)])
    alt_text = f"{fighter.name}'s wounds. {'. '.join(wound_lines(health))}."
    return Post(embed=embed, file=("wounds.png", picture) if picture else None, alt_text=alt_text)
