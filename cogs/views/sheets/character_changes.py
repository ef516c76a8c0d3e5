"""What a new sheet, a deletion or a rest means for a character's wounds, and for the encounters that it is in."""

from collections.abc import Iterable, Sequence

from bot.store.characters import Appearance
from bot.store.records import Encounter
from cogs.views.post import Control, Post, button
from cogs.views.text import clip, damage_by_place, safe
from rules.campaign.wounds import implied_for
from rules.characters import Character
from rules.errors import listing
from rules.games import GAMES
from rules.model import Fighter
from rules.settings import WOUNDS
from rules.terms import Place

_MOST_OFFERS = 4  # they share a message with the menus for editing


def where(encounters: Iterable[Encounter]) -> str:
    return listing(dict.fromkeys(f"**{safe(each.name)}** in <#{each.channel}>" for each in encounters), "and", most=3)


def differences(old: Character, new: Character) -> str:
    labels = {field.key: field.label for field in GAMES[new.game].sheets.fields}
    was, now = ({key: clip(safe(str(value)), 60) for key, value in each.values.items()} for each in (old, new))
    parts = {
        "": [f"{labels[key]} {was[key]} → {now[key]}" for key in now if was.get(key, now[key]) != now[key]],
        "loses ": [f"{labels[key]} {was[key]}" for key in was if key not in now],
        "gains ": [f"{labels[key]} {now[key]}" for key in now if key not in was],
    }
    listed = "; ".join(lead + ", ".join(each) for lead, each in parts.items() if each)
    return f"**{safe(old.name)}**: {listed or 'the sheet is the same'}"


def worse_off(old: Character, new: Character) -> list[str]:
    """If the old wounds weigh more on the new sheet."""
    if not old.damage or old.dead:
        return []
    was, now = implied_for(old), implied_for(new)
    if (now.dead, now.dying) <= (was.dead, was.dying):
        return []
    return [
        f"Under the new sheet, {safe(new.name)}'s wounds ({damage_by_place(new.damage)}) leave them "
        f"**{'dead' if now.dead else 'dying'}**. /character heal can change that."
    ]


def old_sheet_kept(appearances: Sequence[Appearance], channel: int) -> tuple[list[str], list[Control]]:
    """Where a character fights on under the sheet that it joined with, and the way to use the new one there."""
    present = [(encounter, fighter) for encounter, fighter in appearances if isinstance(fighter, Fighter)]
    gathering = [(encounter, fighter) for encounter, fighter in present if encounter.state.phase == "gathering"]
    here = [(encounter, fighter) for encounter, fighter in gathering if encounter.channel == channel][:_MOST_OFFERS]
    lines = []
    for among, advice in (
        ([each for each in present if each not in gathering], "Its GM can change that with /gm edit."),
        ([each for each in gathering if each not in here], "To use the new one there, /leave and /join again."),
        (here, "It has not started, so you can still use the new one."),
    ):
        if among:
            lines.append(f"The open encounter {where(each for each, _ in among)} keeps the old sheet. {advice}")
    label = "Use the new sheet" + " for {}" * (len(here) > 1)
    return lines, [
        button(label.format(fighter.name), "new sheet", encounter.id, fighter.character, style="primary")
        for encounter, fighter in here
    ]


def deleting_question(character: Character, appearances: Sequence[Appearance]) -> Post:
    text = f"Delete **{safe(character.name)}** for good? /character export keeps a copy, with its wounds."
    if appearances:
        text += (
            f"\nIt is in the open encounter {where(each.encounter for each in appearances)}. Its fighter stays there, "
            "but what happens to it there is in no export, and will not be kept."
        )
    buttons = [button("Delete character", "delete", character.id, style="danger"), button("Cancel", "cancel")]
    return Post(text, controls=buttons)


def hurt_in_a_fight(character: Character, appearances: Sequence[Appearance], only: Place | None) -> Post | None:
    """For a rest that finds nothing to heal, since the wounds have yet to reach the character."""
    for encounter, fighter in appearances:
        if only in fighter.damage if only else fighter.damage or fighter.dead:
            way = "A GM can heal that there, with /gm heal."
            if not isinstance(fighter, Fighter):
                way = "They have left it, and would have to join again for a GM's /gm heal."
            if encounter.fight.setting(WOUNDS) != "practice":
                way += " Otherwise you can heal it once it closes."
            return Post(f"{safe(character.name)} is hurt only in {where([encounter])}, which is still open. {way}")
    return None
