"""Odds, and how the dice have fallen."""

from collections.abc import Mapping
from fractions import Fraction

from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import counted, safe
from rules.fairness import ROLLS_A_FACE, chance_of_as_uneven
from rules.odds import Forecast, Odds

_LARGEST_DIE_BY_FACE = 100
_MOST_KINDS_OF_DIE = 10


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
    return "\n".join(lines)


def odds_post(forecast: Forecast) -> Post:
    title = f"Odds of {safe(forecast.attacker)}'s {forecast.move}, against {safe(forecast.target)}"
    footer = "Exact. Expected damage is the average over all outcomes, misses included, after armor."
    return Post(embed=post.embed(title, fields=dict(_row(row, forecast) for row in forecast.rows), footer=footer))


def _verdict(counts: list[int]) -> str:
    chance = chance_of_as_uneven(counts)
    if chance is None:
        return f"Too few to tell: that takes {ROLLS_A_FACE * len(counts):,} rolls."
    if chance >= 0.05:
        return f"Nothing unusual: fair dice fall at least this unevenly {chance:.0%} of the time."
    once_in = f"about 1 time in {round(1 / chance):,}" if chance > 1e-6 else "less than 1 time in a million"
    return f"{'Uncommon' if chance >= 0.001 else 'Very unusual'}: fair dice fall this unevenly {once_in}."


def dice_report(faces: Mapping[int, Mapping[int, int]]) -> Post:
    if not faces:
        return Post("No dice have been rolled in this channel yet.")
    fields = {}
    for sides in sorted(sorted(faces, key=lambda sides: -sum(faces[sides].values()))[:_MOST_KINDS_OF_DIE]):
        counts = [faces[sides].get(face, 0) for face in range(1, sides + 1)]
        average = sum(face * count for face, count in enumerate(counts, 1)) / sum(counts)
        lines = [_verdict(counts)] if sides > 1 else []
        lines.append(f"Average {average:.1f}, against {(sides + 1) / 2:.1f} for fair dice.")
        if sides <= _LARGEST_DIE_BY_FACE:
            lines.append(
                " · ".join(f"**{face}**:\u00a0{count}" for face, count in enumerate(counts, 1) if count or sides <= 20)
            )
        fields[f"d{sides}, {counted(sum(counts), 'roll')}"] = lines
    footer = "Undone rolls count. Dice that are still secret do not."
    if len(faces) > _MOST_KINDS_OF_DIE:
        footer += f" These are the {_MOST_KINDS_OF_DIE} most rolled kinds."
    return Post(
        embed=post.first_that_fits(
            [lambda: post.embed("How this channel's dice have fallen", "", fields, footer=footer)]
        )
    )
