"""An attack in a channel with no encounter, and the button that makes a fight of it (C30)."""

from bot.encounters import lifecycle
from bot.store import characters, encounters
from cogs.interaction import presenting
from cogs.interaction.call import Call
from cogs.interaction.delivery import commit_and_show, perform
from cogs.interaction.routes import chosen, route
from cogs.views import post
from cogs.views.fight import card, opening, seeds
from cogs.views.fight.waiting_card import own_wait
from cogs.views.post import Post, button, option
from cogs.views.text import safe
from rules import commands as c
from rules.engine import quick_fight
from rules.errors import Refusal
from rules.frozen import replace
from rules.games import GAMES
from rules.terms import one_of

KEPT_FOR_MINUTES = 15
_MOST_BUTTONS = 5


def _keep(call: Call, attack: c.Attack) -> int:
    """It waits for its button in memory only, under the id of the interaction that made it."""
    draft, drafts = call.interaction.id, call.bot.refused_attacks

    async def forget() -> None:
        drafts.pop(draft, None)

    drafts[draft] = attack
    call.bot.work.later(("refused attack", draft), KEPT_FOR_MINUTES * 60, forget)
    return draft


async def attack_or_offer(call: Call, attack: c.Attack) -> None:
    try:
        await perform(call, attack)
    except Refusal:
        games, encounter = quick_fight.games_for(attack), await call.read(encounters.open_in, call.channel)
        if encounter or not games:
            raise
        draft = _keep(call, attack)
        text = (
            "There is no open encounter in this channel. Pick a game for a quick fight that begins with this attack. "
            "It is practice, so no character is changed.\n-# For a whole scene, use /encounter open."
        )
        if attack.move == "shoot" and attack.with_ is None:
            text += " If your character has no gun, or you have no character, name one in with:."
        buttons = [button(game.title, "quick", draft, game.id, style="primary") for game in games]
        await call.reply_privately(Post(text, controls=buttons))


@route("quick")
async def _start(call: Call, draft: str, game_id: str, character: str = "") -> None:
    game, drafts = one_of(game_id, GAMES), call.bot.refused_attacks
    if (attack := drafts.get(int(draft))) is None:
        raise Refusal(
            f"That attack has been made or forgotten: I keep one for {KEPT_FOR_MINUTES} minutes. Type it again."
        )
    own = [each for each in await call.read(characters.owned, call.owner) if each.game == game]
    sheet = None if attack.actor is None else str(attack.actor)
    if character:
        sheet = (await call.read(characters.by_id, call.owner, int(character))).name
    if sheet is None and len(own) > 1:
        await call.update_private_reply(_ask_which({each.id: each.name for each in own}, draft, game))
        return

    async def present(result: presenting.Committed) -> None:
        drafts.pop(int(draft), None)
        await _present(result, quick_fight.invited(attack), borrowed=sheet is None and not own)

    await commit_and_show(
        call, lambda transaction: lifecycle.start_quick_fight(transaction, game, attack, sheet), present
    )


def _ask_which(names: dict[int | None, str], draft: str, game: str) -> Post:
    if len(names) <= _MOST_BUTTONS:
        return Post(
            "Fight as whom?", controls=[button(name, "quick", draft, game, each) for each, name in names.items()]
        )
    more = " For one that is not listed, type the attack again with as:." * (len(names) > post.MOST_OPTIONS)
    choices = [option(name, each) for each, name in names.items()]
    return Post(f"Fight as whom?{more}", controls=[post.select("Your characters", choices, "quick as", draft, game)])


@route("quick as")
async def _start_as(call: Call, draft: str, game_id: str) -> None:
    await _start(call, draft, game_id, chosen(call))


async def _present(result: presenting.Committed, invited: int | None, *, borrowed: bool) -> None:
    """The board comes first, and advice stays where the offer was, so that a phone shows the attack's own card."""
    call, show, outcome, _ = result
    encounter, entry, game = outcome.encounter, outcome.entry, outcome.encounter.fight.game
    if borrowed:
        await call.update_private_reply(Post(f"You use {card.stock_sheet_hint(game.sheets.newcomer, game.id)}"))
    else:
        await call.acknowledge()
    caller = encounter.state.fighters[0]
    fresh = f" {safe(caller.name)} is out cold, but starts it unhurt." * bool(caller.came_with.healed)
    if invited is not None:
        text = f"{safe(caller.name)} challenges you. Tap **Join**, and then they tap **Start**."
        text += f"\n-# A practice fight.{fresh}" * bool(fresh)
        await show.opening(replace(opening.opening(encounter, text), pings=[invited]))
        return
    practice = f"-# A practice fight, until /encounter close.{fresh}"
    await show.board_first()
    if waiting := own_wait(entry, encounter):
        # The card of a wait is drawn again, and the hash has to stay.
        await show.publish(Post(f"{practice}\n{seeds.hash_in_small_print(encounter)}"))
        await presenting.present_wait(result, waiting)
    else:
        first = card.entry_card(entry)
        embed = first.embed and seeds.with_hash(first.embed, encounter)
        await show.with_hash(replace(first, text=practice, embed=embed))
