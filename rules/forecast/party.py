"""What a forecast starts from where no encounter is open (C38)."""

from collections.abc import Mapping, Sequence

from rules import commands as c
from rules.campaign.party import Party
from rules.campaign.wounds import is_dead
from rules.engine import roster
from rules.errors import Refusal, listing
from rules.games import GAMES, fight_of
from rules.model import MOST_FIGHTERS, State
from rules.terms import GameId


def party_to_forecast(parties: Sequence[Party], game: GameId | None) -> Party:
    """The living members, all of one game, of the first party that has any."""
    for gm, members in parties:
        living = [each for each in members if game in (None, each.character.game) and not is_dead(each.character)]
        if len(games := sorted({each.character.game for each in living})) > 1:
            raise Refusal(f"The party has characters of both games. Add {listing(f'rules:{each}' for each in games)}.")
        if living:
            return Party(gm, living)
    raise Refusal(f"The party has no living {f'{GAMES[game].title} ' if game else ''}character. /party show lists it.")


def gathered(party: Party, house_rules: Mapping[str, str]) -> State:
    """As if their GM had opened an encounter, and they had all joined it."""
    if len(party.members) >= MOST_FIGHTERS:
        raise Refusal(
            f"A fight holds {MOST_FIGHTERS} fighters, and the party alone has {len(party.members)}. "
            "Its GM can use /party remove for those who no longer play."
        )
    fight = fight_of(State(game=party.members[0].character.game, settings=house_rules))
    for member in party.members:
        roster.join(fight, c.Join(characters=(member.character,), by=c.Caller(member.owner)))
    return fight.freeze()
