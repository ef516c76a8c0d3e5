"""Odds, as percentages."""

from fractions import Fraction

from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import safe
from rules.queries.odds import Forecast, Odds


def one_decimal(value: Fraction) -> str:
    """Rounded half up, as by hand."""
    tenths = int(value * 10 + Fraction(1, 2))
    return f"{tenths // 10}.{tenths % 10}"


def percent(chance: Fraction) -> str:
    """What is only nearly certain, or nearly impossible, is not rounded to seem so."""
    text = one_decimal(chance * 100)
    if 0 < chance < 1 and text in ("0.0", "100.0"):
        return "under 0.1%" if text == "0.0" else "over 99.9%"
    return f"{text}%"


def _row(odds: Odds, forecast: Forecast) -> tuple[str, list[str]]:
    if odds.defense is None:
        return "Against the holder", [f"Loosens or ends the hold: **{percent(odds.lands)}**"]
    name, rolls = odds.defense.name, odds.defense.rolls
    back = f", and {one_decimal(odds.damage_back)} to {safe(forecast.attacker)}" if odds.damage_back else ""
    lines = [
        f"Lands **{percent(odds.lands)}** · backfires {percent(odds.backfires)}",
        f"Expected damage: {one_decimal(odds.damage)}{back}",
    ]
    return "Take it" if name == "none" else f"{name.title()} ({rolls})", lines


def odds_in_brief(forecast: Forecast) -> str:
    """A line for each defense, to leave a phone's screen to the menu."""
    lines = []
    for row in forecast.rows:
        answer = row.defense and (
            "If they take it: " if row.defense.name == "none" else f"If they {row.defense.name}: "
        )
        facts = [f"**{percent(row.lands)}** to land"]
        facts += [f"{one_decimal(row.damage)} damage"] * bool(row.damage)
        facts += [f"{percent(row.backfires)} to backfire"] * bool(row.backfires)
        lines.append((answer or "") + ", ".join(facts))
    return "\n".join([*lines, *(f"-# Counting {each}." for each in forecast.remarks)])


def odds_post(forecast: Forecast) -> Post:
    title = f"Odds of {safe(forecast.attacker)}'s {forecast.move}, against {safe(forecast.target)}"
    footer = "Exact. Expected damage is the average over all outcomes, misses included, after armor."
    remarks = " ".join(f"Counting {each}." for each in forecast.remarks)
    return Post(embed=post.embed(title, remarks, dict(_row(row, forecast) for row in forecast.rows), footer=footer))
