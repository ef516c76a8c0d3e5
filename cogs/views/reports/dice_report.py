"""How a channel's dice have fallen."""

from collections.abc import Mapping

from cogs.views import post
from cogs.views.post import Post
from cogs.views.text import counted
from rules.record.fairness import ROLLS_A_FACE, chance_of_as_uneven

_LARGEST_DIE_BY_FACE = 100

_MOST_KINDS_OF_DIE = 10


def _verdict(counts: list[int]) -> str:
    chance = chance_of_as_uneven(counts)
    if chance is None:
        return f"Too few to tell: that takes {ROLLS_A_FACE * len(counts):,} rolls."
    if chance >= 0.05:
        return f"Nothing unusual: fair dice fall at least this unevenly {chance:.0%} of the time."
    once_in = f"about 1 time in {round(1 / chance):,}" if chance > 1e-6 else "less than 1 time in a million"
    return f"{'Uncommon' if chance >= 0.001 else 'Very unusual'}: fair dice fall this unevenly {once_in}."


def _headline(chances: Mapping[int, float]) -> str:
    """Of several kinds of die, one is the more likely to look odd by chance."""
    if not chances:
        return "There have been too few rolls to say whether these dice are fair."
    sides = min(chances, key=chances.__getitem__)
    if (chance := chances[sides] * len(chances)) >= 0.05:
        return "These dice look fair: no face has come up more often than luck explains."
    if chance >= 0.001:
        return f"The d{sides} has had a streak, as fair dice do now and then."
    return f"The d{sides} has fallen more unevenly than luck is likely to explain. Tell whoever hosts this bot."


def dice_report(faces: Mapping[int, Mapping[int, int]]) -> Post:
    if not faces:
        return Post("No dice have been rolled in this channel yet.")
    fields, chances = {}, {}
    for sides in sorted(sorted(faces, key=lambda sides: -sum(faces[sides].values()))[:_MOST_KINDS_OF_DIE]):
        counts = [faces[sides].get(face, 0) for face in range(1, sides + 1)]
        average = sum(face * count for face, count in enumerate(counts, 1)) / sum(counts)
        lines = [_verdict(counts)] if sides > 1 else []
        if sides > 1 and (chance := chance_of_as_uneven(counts)) is not None:
            chances[sides] = chance
        lines.append(f"Average {average:.1f}, against {(sides + 1) / 2:.1f} for fair dice.")
        if sides <= _LARGEST_DIE_BY_FACE:
            lines.append(
                " · ".join(f"**{face}**:\u00a0{count}" for face, count in enumerate(counts, 1) if count or sides <= 20)
            )
        fields[f"d{sides}, {counted(sum(counts), 'roll')}"] = lines
    footer = "Undone rolls count. Dice that are still secret do not."
    if len(faces) > _MOST_KINDS_OF_DIE:
        footer += f" These are the {_MOST_KINDS_OF_DIE} most rolled kinds."
    embed = post.embed("How this channel's dice have fallen", _headline(chances), fields, footer=footer)
    return Post(embed=post.first_that_fits([embed]))
