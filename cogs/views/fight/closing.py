"""The question before an encounter closes, and its recap."""

from collections import Counter
from collections.abc import Sequence

from bot.store.errors import or_else
from bot.store.records import Encounter
from cogs.views import post
from cogs.views.fight.recap import Recap
from cogs.views.fight.seeds import proof_of_dice, reveal_button, with_proof
from cogs.views.post import Post, button
from cogs.views.sheets.party import wounds_of
from cogs.views.text import clip, safe
from rules.campaign.wounds import kept_at_closing
from rules.characters import Character
from rules.errors import listing
from rules.model import Departure, Fighter
from rules.queries.highlights import Highlights
from rules.settings import WOUNDS


def closing_question(encounter: Encounter, characters: Sequence[Character], user: int) -> Post:
    """`characters` are those of its fighters that still exist."""
    saved = {character.id for character in characters}
    kept = [safe(each.name) for each in kept_at_closing(encounter.state) if each.character in saved]
    deleted = [safe(each.name) for each in kept_at_closing(encounter.state) if each.character not in saved]
    everybody: list[Fighter | Departure] = [*encounter.state.fighters, *encounter.state.departed]
    stock = [safe(each.name) for each in everybody if each.owner is not None and each.character is None]
    lines = [f"Close **{safe(encounter.name)}**? It cannot be undone."]
    fighting = Counter(each.side for each in encounter.fight.still_fighting())
    beaten = [gone.side for gone in encounter.state.departed if gone.beaten]
    if len(teams := dict.fromkeys([each.side for each in encounter.state.fighters] + beaten)) > 1:
        lines.append(f"Still fighting: {listing((f'{safe(side)} {fighting[side]}' for side in teams), 'and', most=8)}.")
    if encounter.fight.setting(WOUNDS) == "practice":
        lines.append("This is a practice fight, so no character changes.")
    else:
        fates = {
            "This fight's wounds and healing are kept for": kept,
            "Nothing is kept for those on stock sheets:": stock,
            "Nothing is kept for characters that were deleted:": deleted,
        }
        lines += [f"{fate} {listing(names, 'and', most=10)}." for fate, names in fates.items() if names]
    buttons = [button("Close encounter", "close", encounter.id, style="danger")]
    if encounter.tracking.has_secrets:
        lines.append("Its secrets stay hidden, and so does the dice's seed, until a GM reveals them.")
        if encounter.is_gm(user):
            buttons.append(button("Reveal and close", "close", encounter.id, "reveal", style="danger"))
    return Post("\n".join(lines), controls=[*buttons, button("Keep playing", "cancel")])


def closing(encounter: Encounter, highlights: Highlights, characters: Sequence[Character]) -> Post:
    """`characters` are as closing has left them."""

    def layout(most: int) -> post.Embed:
        # A damaged entry must not keep back the seed.
        story = or_else(
            lambda: Recap(encounter, highlights, most).lines(), lambda: Recap(encounter, Highlights(), most).lines()
        )
        lines = [*story, *_wounds(encounter, characters, 2 * most)]
        return with_proof(post.embed(f"{clip(safe(encounter.name), 100)} is over", "\n".join(lines)), encounter)

    rest = [button("Rest…", "ask rest", encounter.id)] * bool(characters)
    embed = post.first_that_fits(map(layout, (4, 1)))
    return Post(embed=embed, controls=[*reveal_button(encounter), *rest])


def _wounds(encounter: Encounter, characters: Sequence[Character], most: int) -> list[str]:
    if encounter.fight.setting(WOUNDS) == "practice":
        return ["It was practice, so no character has changed."]
    names = {each.character: safe(each.name) for each in kept_at_closing(encounter.state)}
    hurt = [f"{names[each.id]}: {wounds_of(each)}" for each in characters if each.damage or each.dead]
    if not hurt:
        unhurt = listing((names[each.id] for each in characters), "and", most=most)
        return [f"{unhurt} {'go' if len(characters) > 1 else 'goes'} home unhurt."] * bool(characters)
    more = [f"… and {len(hurt) - most} more: see /party show."] * (len(hurt) > most)
    return ["\n**Wounds that go home**", *hurt[:most], *more]


def reveal_question(encounter: Encounter) -> Post:
    return Post(
        f"Reveal the secrets of **{safe(encounter.name)}**? Everybody can then read its secret NPCs' sheets, "
        "real names and dice. It cannot be undone.",
        controls=[*reveal_button(encounter), button("Cancel", "cancel")],
    )


def reveal_notice(encounter: Encounter) -> Post:
    return Post(
        f"The secrets of **{safe(encounter.name)}** are revealed. /history show and /history export have them, "
        f"under encounter:#{encounter.number}.\n{proof_of_dice(encounter)}"
    )
