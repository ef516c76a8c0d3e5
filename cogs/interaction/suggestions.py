"""Autocomplete. Users may ignore it and type anything, so none of this is a check."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import cast

import discord
from discord.app_commands import Choice
from msgspec import Struct

from bot.client import Haymaker
from bot.store import characters, encounters, history, parties, squads
from bot.store.errors import StoreError
from bot.store.records import Encounter
from cogs.views.fight.board import state_of
from cogs.views.post import MOST_OPTIONS, OPTION
from cogs.views.reports.exports import OUTSIDE
from cogs.views.sheets.sheet import squad_summary
from cogs.views.text import clip, counted, signed
from rules import commands as c
from rules.campaign.party import Party
from rules.characters import Character
from rules.engine import groups, sides, who
from rules.engine.sheet_choice import sheets_on_offer
from rules.errors import Refusal
from rules.forecast.party import party_to_forecast
from rules.game import Game
from rules.games import GAMES
from rules.names import HINT_SEPARATOR, fold, keyword
from rules.queries.offers import targets_for
from rules.templates import Saved, Squad
from rules.terms import SheetKey, among

Suggested = Iterable[tuple[str | int, str]]  # each value, with a hint that is shown beside it
Suggest = Callable[[discord.Interaction, str], Coroutine[object, object, list[Choice[str | int | float]]]]


class Typing(Struct, frozen=True):
    bot: Haymaker
    interaction: discord.Interaction
    typed: str

    @property
    def channel(self) -> int:
        return self.interaction.channel_id or 0

    def option(self, name: str) -> str | None:
        value = getattr(self.interaction.namespace, name, None)
        return str(value) if value else None

    async def encounter(self) -> Encounter:
        return await self.bot.encounters.required_in(self.channel)

    async def game(self) -> Game:
        """That of `/character create <game>`, or else of the channel, or for a forecast that of the party."""
        command = self.interaction.command.name if self.interaction.command else None
        if command == "forecast" and not await self.bot.database.read(encounters.open_id_in, self.channel):
            party = party_to_forecast(await self.parties(), among(self.option("rules"), GAMES))
            return GAMES[party.members[0].character.game]
        return GAMES[among(command, GAMES) or (await self.encounter()).state.game]

    async def parties(self) -> list[Party]:
        return await self.bot.database.read(parties.seen_by, self.owner)

    @property
    def owner(self) -> characters.Owner:
        return characters.Owner(self.interaction.user.id, self.interaction.guild_id or 0)

    async def characters(self) -> tuple[Character, ...]:
        return await self.bot.database.read(characters.owned, self.owner)

    async def saved(self, *, with_squads: bool) -> tuple[Saved, ...]:
        return await self.bot.database.read(squads.with_characters if with_squads else characters.owned, self.owner)


def suggests(source: Callable[[Typing], Awaitable[Suggested]], *, filtered: bool = True) -> Suggest:
    async def suggest(interaction: discord.Interaction, current: str) -> list[Choice[str | int | float]]:
        typing = Typing(cast(Haymaker, interaction.client), interaction, str(current or "")[:OPTION])
        found: list[tuple[str | int, str]] = []
        with suppress(Refusal, StoreError):
            found = list(await source(typing))
        if filtered:
            wanted = fold(typing.typed)
            found = [each for each in found if wanted in fold(str(each[0]))]
            found.sort(key=lambda each: not fold(str(each[0])).startswith(wanted))
        labelled = ((value, signed(value) if isinstance(value, int) else value, hint) for value, hint in found)
        return [
            Choice(name=clip(HINT_SEPARATOR.join(filter(None, (label, hint))), OPTION), value=value)
            for value, label, hint in labelled
            if 0 < len(label) <= OPTION
        ][:MOST_OPTIONS]

    return suggest


async def _fighters(typing: Typing, *, as_targets: bool = False, only_own: bool = False) -> Suggested:
    encounter = await typing.encounter()
    fight, caller = encounter.fight, encounter.caller(typing.interaction.user.id)
    view = encounter.secrecy(caller.user).overview(fight)
    ids, at, own_side = list(view.fighters), None, None
    if as_targets:
        with suppress(Refusal):
            actor = who.actor(fight, c.FighterCommand(actor=typing.option("as"), by=caller))
            ids, at, own_side = targets_for(fight, actor), actor.at, actor.side
    elif only_own:
        owing = who.up(fight) + who.owing(fight)
        ids = sorted(
            (each for each in ids if caller.gm or fight[each].owner == caller.user), key=lambda i: i not in owing
        )
    allies = {each.id for each in view.by_side.get(own_side or "", ())} if len(view.by_side) > 1 else set()
    return [(view.fighters[each].name, "ally, " * (each in allies) + state_of(view.fighters[each], at)) for each in ids]


async def _targets(typing: Typing) -> Suggested:
    """With no encounter, whom a quick fight could be against."""
    with suppress(Refusal):
        return await _fighters(typing, as_targets=True)
    command, owned = typing.interaction.command, await typing.characters()
    games = (game for game in GAMES.values() if command and command.name in game.moves)
    return [(each.name, f"a quick fight in {game.title}") for game in games for each in sheets_on_offer(game, owned)]


def _after_comma(typed: str, candidates: Suggested) -> Suggested:
    """Complete the last item of a list."""
    before, comma, last = typed.rpartition(",")
    lead, wanted = f"{before.strip()}, " if comma else "", fold(last)
    listed = set(map(fold, before.split(",")))
    found = [
        (str(value), hint)
        for value, hint in candidates
        if wanted in fold(str(value)) and fold(str(value)) not in listed
    ]
    whole = [(value, hint) for value, hint in candidates if comma and fold(str(value)).startswith(fold(typed))]
    found.sort(key=lambda each: not fold(each[0]).startswith(wanted))
    return [*whole, *((lead + value, hint) for value, hint in found)]


async def _fighters_and_groups(typing: Typing, *, only_own: bool = False) -> Suggested:
    encounter, fighters = await typing.encounter(), list(await _fighters(typing, only_own=only_own))
    offered = groups.on_offer(encounter.fight) if encounter.is_gm(typing.interaction.user.id) else {}
    named = [(name, counted(size, "fighter")) for name, size in offered.items()]
    # Discord shows 25, so in a crowd the groups come first.
    return _after_comma(typing.typed, [*named, *fighters] if len(fighters) > MOST_OPTIONS // 2 else [*fighters, *named])


fighter = suggests(_fighters)
target = suggests(_targets)
actor = suggests(lambda typing: _fighters(typing, only_own=True))
group = suggests(_fighters_and_groups, filtered=False)
actor_or_group = suggests(lambda typing: _fighters_and_groups(typing, only_own=True), filtered=False)


@suggests
async def side(typing: Typing) -> Suggested:
    fight = (await typing.encounter()).fight
    sizes = Counter(each.side for each in fight.fighters.values())
    known = {name: counted(sizes[name], "fighter") for name in sides.known_sides(fight)}
    if typing.typed.strip():
        known.setdefault(sides.side_named(fight, typing.typed), "a new side")
    return known.items()


async def _sheets(typing: Typing, *, with_squads: bool = False) -> Suggested:
    game = await typing.game()
    return [
        (each.name, _hint(game, each)) for each in sheets_on_offer(game, await typing.saved(with_squads=with_squads))
    ]


def _hint(game: Game, sheet: Saved) -> str:
    if isinstance(sheet, Squad):
        return f"your squad of {len(sheet.members)}"
    return "yours" if sheet.id else f"stock: {stock_hint(game, sheet)}"


async def _sheet_lists(typing: Typing) -> Suggested:
    count = re.match(r" *([0-9]{1,2}) ", f"{typing.typed.rpartition(',')[2]} ")
    sheets = list(await _sheets(typing, with_squads=True))
    return _after_comma(typing.typed, sheets + [(f"{count[1]} {name}", hint) for name, hint in sheets if count])


sheet = suggests(_sheets)
sheet_or_squad = suggests(lambda typing: _sheets(typing, with_squads=True))
sheet_list = suggests(_sheet_lists, filtered=False)


def stock_hint(game: Game, character: Character) -> str:
    values = character.values
    return ", ".join(
        f"{field.label} {values[field.key]}" if field.limits else str(values[field.key])
        for field in sorted(game.sheets.fields, key=lambda field: bool(field.limits))
        if field.key in values
    )


def namer(owned: Iterable[Saved]) -> Callable[[Saved], str]:
    """Names a character with its game, if the user has one of that name in each."""
    counts = Counter(fold(each.name) for each in owned)
    return lambda each: f"{each.name} ({each.game})" if counts[fold(each.name)] > 1 else each.name


async def _own(typing: Typing, *, with_squads: bool = False) -> Suggested:
    name_of = namer(owned := await typing.saved(with_squads=with_squads))
    return [
        (name_of(each), squad_summary(each) if isinstance(each, Squad) else GAMES[each.game].title) for each in owned
    ]


own_character = suggests(_own)
own_character_or_squad = suggests(lambda typing: _own(typing, with_squads=True))


def gear(key: SheetKey, *, several: bool = False) -> Suggest:
    def candidates(typed: str, game: Game) -> Iterator[tuple[str, str]]:
        field = game.sheets.by_key[key]
        before, separator, last = typed.rpartition(";") if several else ("", "", typed)
        lead = f"{before.strip()}; " if separator else ""
        if "(" in last:
            try:
                field.checked(typed)
                yield typed, "your own"
            except Refusal:
                yield typed, f"write it like {field.example}"
        for name in (*field.stock, *(() if lead else ("none",))):
            if fold(last) in fold(name):
                yield lead + name, field.stock.get(name, "")

    async def source(typing: Typing) -> Suggested:
        return candidates(typing.typed, await typing.game())

    return suggests(source, filtered=False)


async def _ranged_weapons(typing: Typing) -> Suggested:
    """The shooter's own come first. With no encounter, those that a quick fight could use."""
    try:
        encounter = await typing.encounter()
    except Refusal:
        games = list(GAMES.values())
        sheets = [GAMES[each.game].sheets.build(each.values) for each in await typing.characters()]
    else:
        games, sheets = [encounter.fight.game], []
        with suppress(Refusal):
            shooter = c.FighterCommand(actor=typing.option("as"), by=encounter.caller(typing.interaction.user.id))
            sheets = [who.actor(encounter.fight, shooter).sheet]
    if "(" in typing.typed:
        return [(typing.typed, "your own, like " + " or ".join(game.sheets.by_key["ranged"].example for game in games))]
    found = {each.name: f"yours: {each.figures}" for sheet in sheets for each in sheet.ranged}
    for game in games:
        for name, figures in game.sheets.by_key["ranged"].stock.items():
            found.setdefault(name, figures if len(games) == 1 else "stock")
    return found.items()


ranged_weapon = suggests(_ranged_weapons)


async def _modifiers(typing: Typing) -> Suggested:
    modifiers, digits = (await typing.game()).vocabulary.modifiers, typing.typed.lstrip("+")
    nearest = sorted((each for each in modifiers if digits in str(each)), key=abs)[:MOST_OPTIONS]
    return [(each, modifiers[each]) for each in sorted(nearest)]


modifier = suggests(_modifiers, filtered=False)


@suggests
async def trait(typing: Typing) -> Suggested:
    return [(each, "") for each in (await typing.game()).vocabulary.traits]


@suggests
async def setting(typing: Typing) -> Suggested:
    fight = (await typing.encounter()).fight
    return [(name, f"{each.about} (now {fight.setting(each)})") for name, each in fight.game.settings.items()]


@suggests
async def setting_value(typing: Typing) -> Suggested:
    settings = (await typing.game()).settings
    name = keyword(typing.option("setting") or "", settings)
    return settings[name].values.items() if name else ()


async def _encounters(typing: Typing) -> Suggested:
    listed = await typing.bot.database.read(encounters.named_like, typing.channel, typing.typed, MOST_OPTIONS - 1)
    found = [
        (f"#{each.number}", f"{each.name}, {datetime.fromtimestamp(each.opened_at, UTC):%d %b %Y}") for each in listed
    ]
    return [*found, (OUTSIDE, "")] if fold(OUTSIDE).startswith(fold(typing.typed)) else found


async def _past_fighters(typing: Typing) -> Suggested:
    return [
        (each.name, "")
        for each in await typing.bot.database.read(history.fighters_named_like, typing.channel, typing.typed)
    ]


encounter = suggests(_encounters, filtered=False)
past_fighter = suggests(_past_fighters, filtered=False)
