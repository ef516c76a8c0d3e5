"""`/forecast`, and its button on the opening card."""

from bot.store import characters, encounters, parties, squads
from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.routes import route
from cogs.interaction.slash import slash
from cogs.views.reports.forecast import forecast_post
from rules.errors import Refusal
from rules.forecast.party import gathered, party_to_forecast
from rules.forecast.question import MOST_FIGHTS, USUAL_FIGHTS, question_about
from rules.games import GAMES
from rules.model import State
from rules.queries.secrecy import PUBLIC
from rules.terms import GameId


@slash(
    "forecast",
    "Play this fight, or one of your party, many times in private, to see who would win",
    add=("More NPCs, for the forecast alone: a squad, or a list such as 3 ganger, troll", suggestions.sheet_list),
    against=("One sheet or squad, of which to try 1, 2, 3… and find an even fight", suggestions.sheet_or_squad),
    fights=f"How many to play each way (1 to {MOST_FIGHTS:,}; usually {USUAL_FIGHTS})",
    rules="With no encounter, for a party that has both games: which of them",
)
@route("forecast", in_encounter=True)
async def _forecast(
    call: Call,
    *,
    add: str | None = None,
    against: str | None = None,
    fights: int = USUAL_FIGHTS,
    rules: GameId | None = None,
) -> None:
    offload = call.bot.work.quick.run
    if call.made_for or await call.read(encounters.open_id_in, call.channel) is not None:
        encounter = await call.encounter()
        title, state, secrecy = encounter.name, encounter.state, encounter.secrecy(call.user)
        if rules not in (None, state.game):
            raise Refusal(
                f"This channel's encounter is {encounter.fight.game.title}. Leave rules: out, or use another channel."
            )
    else:
        title, state, secrecy = "the party", await _gathered_party(call, rules), PUBLIC
        if add is None and against is None:
            example = GAMES[state.game].sheets.newcomer
            raise Refusal(f"Say whom the party would meet: /forecast add:3 {example}, or /forecast against:{example}.")
    own = await call.read(squads.with_characters, call.owner)
    behind = await call.read(characters.behind, state.fighters)
    question = await offload(
        call.user,
        lambda: question_about(state, secrecy, add=add, against=against, fights=fights, own=own, behind=behind),
    )
    forecast = await call.bot.forecaster.answer(call.user, question)
    await call.reply_privately(await offload(call.user, lambda: forecast_post(title, question, forecast)))


async def _gathered_party(call: Call, game: GameId | None) -> State:
    if not (seen := await call.read(parties.seen_by, call.owner)):
        raise Refusal(f"{encounters.NO_ENCOUNTER} Without one, a forecast is of your party, and you have none yet.")
    party = party_to_forecast(seen, game)
    gm, game = call.owner._replace(user=party.gm), party.members[0].character.game
    house_rules = await call.read(characters.house_rules, gm, game)
    return await call.bot.work.quick.run(call.user, lambda: gathered(party, house_rules))
