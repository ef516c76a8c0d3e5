"""The commands that turn one attack into a fight (C30)."""

from rules import commands as c
from rules import names
from rules.campaign.wounds import implied_for
from rules.characters import Character
from rules.dice import RecordedDice
from rules.engine import who
from rules.engine.apply import carry_out
from rules.engine.planning import objection
from rules.engine.sheet_choice import sheet_to_join_with, sheets_on_offer
from rules.errors import Refusal
from rules.frozen import replace
from rules.game import Game
from rules.games import GAMES, fight_of
from rules.model import State


def games_for(attack: c.Attack) -> list[Game]:
    return [game for game in GAMES.values() if attack.move in game.moves and attack.target is not None]


def invited(attack: c.Attack) -> int | None:
    return who.mentioned(str(attack.target))


def commands_for(state: State, join: c.Join, attack: c.Attack) -> list[c.Command]:
    """For an encounter that has just opened. They are tried out here, so that a refusal comes before any real die."""
    character, _ = sheet_to_join_with(GAMES[state.game], join)
    join = replace(join, fresh=character.dead or implied_for(character).unconscious)  # it is only practice
    if (member := invited(attack)) is not None:
        if member == join.by.user:
            raise Refusal("You cannot attack yourself. Name another member, or an NPC such as veteran or ganger.")
        return [join]
    supposed = fight_of(state, RecordedDice(lambda sides: 1))
    add = replace(_opponent(supposed.game, str(attack.target), join.characters), by=join.by, squads=())
    for command in (join, add):
        carry_out(supposed, command)
    caller, opponent = supposed.fighters.values()
    carry_out(supposed, start := c.Start(caller.id, by=join.by))
    attack = replace(attack, target=opponent.id, actor=caller.id, by=join.by)
    if reason := objection(supposed, supposed[caller.id], attack):
        raise Refusal(f"No fight was started. {reason}")
    return [join, add, start, attack]


def _opponent(game: Game, typed: str, characters: tuple[Character, ...]) -> c.AddNpc:
    """Only a whole name counts, so that Sam does not become the samurai."""
    typed = names.without_hint(typed)
    for sheet in sheets_on_offer(game, characters):
        if names.fold(sheet.name) == names.fold(typed):
            return c.AddNpc(sheet=sheet.name, characters=characters, auto=True)
    return c.AddNpc(sheet=game.sheets.newcomer, name=typed, characters=characters, auto=True)
