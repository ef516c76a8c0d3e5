"""Looking at the fight: `/board` and `/status`."""

from cogs.interaction import suggestions
from cogs.interaction.call import Call
from cogs.interaction.slash import slash
from cogs.messages.keeper import MessageKeeper
from cogs.views.fight.board import board
from cogs.views.reports.status import status
from cogs.views.words.games import PICTURES
from rules.engine import who
from rules.errors import Refusal


@slash("board", "Show the fight as it stands, and bring back any card that is missing")
async def _board(call: Call) -> None:
    encounter = await call.encounter()
    with (keeper := MessageKeeper.of(call.bot)).holding(call.channel):
        messages = keeper.updated(encounter, call)
        await call.reply_privately(board(encounter))
        messages.check_everything()


@slash(
    "status",
    "One fighter in full, with a picture of their wounds",
    target=("The fighter (usually your own)", suggestions.fighter),
)
async def _status(call: Call, *, target: str | None = None) -> None:
    encounter = await call.encounter()
    fight, caller = encounter.fight, encounter.caller(call.user)
    if target is None:
        own = [fighter for fighter in fight.fighters.values() if who.belongs_to(fighter, caller)]
        up = who.up(fight)
        candidates = [each.id for each in own if each.id in up] or [each.id for each in own] or up
        if len(candidates) != 1:
            raise Refusal("Say which fighter, with target:.")
    view = encounter.secrecy(call.user).overview(fight)
    fighter = view.fighters[candidates[0] if target is None else who.find(fight, target).id]
    figures, draw = fighter.figures, PICTURES[view.game.id]
    picture = await call.bot.work.quick.run(call.user, lambda: draw(figures.health)) if figures else None
    await call.reply_privately(status(view, fighter, picture))
