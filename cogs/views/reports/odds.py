"""Odds, as percentages."""

from fractions import Fraction

from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import safe
from rules.plans import Odds, Toll
from rules.queries.odds import MoveOdds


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


def _damage(toll: Toll) -> str:
    return one_decimal(toll.exact(toll.damage))


def _row(odds: Odds, move: MoveOdds) -> tuple[str, list[str]]:
    option = {"attack": "Attack", "full": "Full Attack", "pulled": "Pulled", None: ""}[move.option]
    tested = [", ".join(filter(None, (option, odds.test.in_brief)))] if odds.test else []
    if odds.defense is None:
        return "Against the holder", [*tested, f"Loosens or ends the hold: **{percent(odds.lands)}**"]
    name, rolls = odds.defense.name, odds.defense.rolls
    back = f", and {_damage(odds.attacker)} to {safe(move.attacker)}" if odds.attacker.damage else ""
    lines = [
        *tested,
        f"Lands **{percent(odds.lands)}**" + f" · backfires {percent(odds.backfires)}" * (move.move != "shot"),
        f"Expected damage: {_damage(odds.target)}{back}",
    ]
    if not move.has_defenses:
        return "No defense is possible", lines
    return "Take it" if name == "none" else f"{name.title()} ({rolls})", lines


def odds_in_brief(move: MoveOdds) -> str:
    """A line for each defense, to leave a phone's screen to the menu."""
    lines = []
    for row in move.rows:
        name = row.defense.name if row.defense and move.has_defenses else ""
        answer = name and f"If they {'take it' if name == 'none' else name}: "
        facts = [f"**{percent(row.lands)}** to land"]
        facts += [f"{_damage(row.target)} damage"] * bool(row.target.damage)
        facts += [f"{percent(row.backfires)} to backfire"] * bool(row.backfires)
        lines.append(answer + ", ".join(facts))
    return "\n".join([*lines, *(f"-# Counting {each}." for each in move.remarks)])


def odds_post(move: MoveOdds) -> Post:
    title = f"Odds of {safe(move.attacker)}'s {move.move}, against {safe(move.target)}"
    footer = "Exact. Expected damage is the average over all outcomes, misses included, after armor."
    remarks = " ".join(f"Counting {each}." for each in move.remarks)
    return Post(embed=post.embed(title, remarks, dict(_row(row, move) for row in move.rows), footer=footer))
