"""What a forecast is asked, checked before any fight is played."""

from typing import NamedTuple

from rules.characters import Character
from rules.engine import roster, sides, taking_up
from rules.engine.npcs import adding, size_of
from rules.engine.sheet_choice import sheets_wanted
from rules.errors import Refusal, quote, within
from rules.frozen import replace
from rules.game import GameFight
from rules.games import fight_of
from rules.model import MOST_FIGHTERS, OPPONENTS, PLAYERS, State
from rules.names import fold
from rules.queries.secrecy import Secrecy
from rules.templates import Saved, Squad

USUAL_FIGHTS, MOST_FIGHTS = 200, 5000


class Against(NamedTuple):
    """A sheet or a squad, of which more and more come."""

    sheet: Saved
    party: str  # the side that they come against
    most: int  # that there is room for

    def added_to(self, state: State, count: int) -> State:
        fight = fight_of(state)
        roster.add_npcs(fight, adding(self.sheet.name, [self.sheet], count))
        return fight.freeze()


class ForecastQuestion(NamedTuple):
    state: State
    fights: int = USUAL_FIGHTS
    against: Against | None = None


def question_about(
    state: State,
    secrecy: Secrecy,
    *,
    add: str | None = None,
    against: str | None = None,
    fights: int = USUAL_FIGHTS,
    own: tuple[Saved, ...] = (),
    behind: tuple[Character, ...] = (),
) -> ForecastQuestion:
    """`own` are the caller's sheets, and `behind` the fighters', whose wounds a start would take up (C22)."""
    if secrecy.hides(*state.fighters):
        raise Refusal("A forecast would give away a secret NPC's figures, so only a GM can have one of this fight.")
    within("The number of fights", fights, 1, MOST_FIGHTS)
    fight = fight_of(state)
    if not secrecy.lifted:
        _forget_secret_durations(fight)
    if fight.phase == "gathering":
        taking_up.take_up_all(fight, behind)
    if add is not None:
        roster.add_npcs(fight, adding(add, own))
    if against is not None:
        return ForecastQuestion(fight.freeze(), fights, _against(fight, against, own))
    if sides.is_decided(fight):
        raise Refusal(
            "Nobody who can fight has an enemy here, so there is nothing to forecast. "
            f"Imagine some with add:, such as /forecast add:2 {fight.game.sheets.newcomer}."
        )
    return ForecastQuestion(fight.freeze(), fights)


def _forget_secret_durations(fight: GameFight) -> None:
    """A secret NPC who has left may have left a modifier behind. As on a player's board, it has no end."""
    for fighter in list(fight.fighters.values()):
        known = (replace(each, turns=None) if each.from_a_secret else each for each in fighter.modifiers)
        fight.update(fighter, modifiers=tuple(known))


def _against(fight: GameFight, typed: str, own: tuple[Saved, ...]) -> Against:
    (sheet, count), *more = sheets_wanted(fight.game, adding(typed, own))
    if more or count > 1:
        raise Refusal(f"against: takes one sheet, and tries 1, 2, 3… of it. Put a list like {quote(typed)} in add:.")
    standing = fight.still_fighting()
    parties = [each.side for each in standing if each.side != OPPONENTS and each.owner is not None]
    parties += [PLAYERS for each in standing if each.side == PLAYERS]
    if not parties:
        raise Refusal("against: needs a party that can fight, and there is none. Players join with /join.")
    room = (MOST_FIGHTERS - len(fight.fighters)) // size_of(sheet)
    against = Against(sheet, PLAYERS if PLAYERS in parties else parties[0], room)
    if isinstance(sheet, Squad) and {fold(each.side) for each in sheet.members} == {fold(against.party)}:
        raise Refusal(f"All of {sheet.name} are on the party's own side. For allies, use add:.")
    against.added_to(fight.freeze(), max(1, room))  # refuses if there is no room, or no name for the last of them
    return against
