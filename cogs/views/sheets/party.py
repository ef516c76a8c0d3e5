"""A party with its wounds, and the card of its healing or rest."""

from collections.abc import Collection, Sequence

import discord

from bot.store.records import Entry
from cogs.views import post
from cogs.views.pictures.party import draw_party
from cogs.views.post import Post, button
from cogs.views.text import as_many_as_fit, chunks, mention, safe
from cogs.views.words.games import SKETCHES
from cogs.views.words.narration import Wording
from cogs.views.words.rest import next_steps, time_in_words, what_rest_did
from cogs.views.words.story import in_order
from rules.campaign.party import Member, Party
from rules.campaign.rest import passed_over_as
from rules.campaign.wounds import as_fighter, implied_for, is_dead
from rules.characters import Character
from rules.errors import listing
from rules.events import Rested
from rules.game import Health
from rules.games import GAMES

_ON_A_PAGE = 9
_ROOM_ON_A_CARD, _MOST_NAMED = 2000, 8
_BELOW = "\n\u2003"
_PASSED_OVER = {"unhurt": "Unhurt", "dying": "Dying, which rest cannot heal", "dead": "Dead"}


def pages_of(parties: Sequence[Party]) -> list[Party]:
    return [
        Party(gm, members[first : first + _ON_A_PAGE])
        for gm, members in parties
        for first in range(0, len(members), _ON_A_PAGE)
    ]


def _health(character: Character) -> Health:
    return GAMES[character.game].wounds.health(as_fighter(character))


def _condition(character: Character) -> str:
    implied = implied_for(character)
    return "dead" if is_dead(character) else "dying" if implied.dying else "out cold" * implied.unconscious


def wounds_of(character: Character) -> str:
    condition, hurt = _condition(character), (each for each in _health(character).gauges if each.damage)
    places = [f"{each.name} {each.damage}/{each.capacity}" + f" ({each.level})" * (not condition) for each in hurt]
    return ", ".join(filter(None, [condition, *places])) or "unhurt"


def _member(number: int, member: Member, *, fighting: bool) -> str:
    character = member.character
    lines = [f"**{number} · {safe(member.name)}**: {wounds_of(character)}"]
    if character.unfinished and not passed_over_as(character):
        lines.append(next_steps(character.damage, character.unfinished))
    return _BELOW.join(lines + ["In a fight, whose wounds count once it closes"] * fighting)


def party_page(pages: Sequence[Party], page: int, viewer: int, fighting: Collection[int | None]) -> Post:
    gm, members = pages[page]
    lines = [_member(number, each, fighting=each.character.id in fighting) for number, each in enumerate(members, 1)]
    title, text = ("Your party", "") if gm == viewer else ("The party", f"Its GM is {mention(gm)}.")
    embed = post.first_that_fits([post.embed(title, "\n".join(lines)), post.embed(title, fields={"Members": lines})])
    picture = draw_party(
        [(name, _condition(character), SKETCHES[character.game], _health(character)) for character, *_, name in members]
    )
    controls = [button("Rest…", "ask rest", style="primary")] * (gm == viewer)
    controls += [button(f"Next page ({page + 1} of {len(pages)})", "party", page + 1)] * (len(pages) > 1)
    told = (f"{each.name}: {wounds_of(each.character)}." for each in members)
    return Post(text, embed, controls, file=("party.png", picture), alt_text=" ".join(told))


def rest_form(unique: int) -> discord.ui.Modal:
    time = discord.ui.TextInput[discord.ui.Modal](custom_id="time", placeholder="90m, 8h, 3d or 2w", max_length=100)
    return post.form("The party rests", {"For how long? Up to a year": time}, "rest", f"~{unique}")


def tending_card(entry: Entry, fighting: Sequence[str]) -> Post:
    """`fighting` names those who are also in a fight that is under way."""
    if rests := [each for each in entry.events if isinstance(each, Rested)]:
        who = "The party" if len(rests) > 1 else safe(rests[0].character)
        title = f"{who} rests for {time_in_words(rests[0].minutes)}"
        lines = [
            f"**{safe(each.character)}**: " + what_rest_did(each, _BELOW) for each in rests if not each.passed_over
        ]
        passed = {
            label: [safe(each.character) for each in rests if each.passed_over == why]
            for why, label in _PASSED_OVER.items()
        }
    else:
        title, lines, passed = "The GM heals the party", in_order(entry.events, Wording({})), {}
    shown = as_many_as_fit(lines, _ROOM_ON_A_CARD)
    named = passed | {"Still as hurt in the fight that they are in": list(map(safe, fighting))}
    notes = [f"{label}: {listing(names, 'and', _MOST_NAMED)}" for label, names in named.items() if names]
    is_whole = shown == "\n".join(lines) and all(len(names) <= _MOST_NAMED for names in passed.values())
    label = "Show the dice" if entry.rolls else "" if is_whole else "Show everybody"
    embed = post.first_that_fits([post.embed(title, "\n".join([shown, *notes]))])
    return Post(embed=embed, controls=[button(label, "tended", entry.n, 0)] if label else []).numbered(entry.n)


def in_full(entry: Entry, page: int) -> Post:
    pages = list(chunks(in_order(entry.events, Wording({})), post.DESCRIPTION // 2))
    number = page % len(pages)
    more = button(f"Next page ({number + 1} of {len(pages)})", "tended", entry.n, number + 1)
    return Post(embed=post.embed(f"All of #{entry.n}", "\n".join(pages[number])), controls=[more] * (len(pages) > 1))
