"""A slash command for each move, and `/odds`. Their options follow from the games' tables of moves."""

from inspect import Parameter
from typing import Any, Literal

from cogs.commands.quick_fight import attack_or_offer
from cogs.interaction.call import Call
from cogs.interaction.slash import Described, declare, option, options_of
from cogs.views.reports.odds import odds_post
from rules import commands as c
from rules.games import GAMES, MOVES
from rules.queries.odds import odds_of
from rules.terms import MoveName

_DESCRIPTIONS: dict[MoveName, str] = {
    "strike": "Punch, elbow or head-butt a fighter",
    "kick": "Melee attack: kick a fighter with your foot (this removes nobody from the server)",
    "attack": "Attack a fighter with the weapon that you wield",
    "leapkick": "Twilight: a flying kick that floors the target, or you",
    "dive": "Twilight: a diving blow, body against body",
    "grapple": "Twilight: grab a fighter, building up hits until you control them",
    "strangle": "Twilight: choke a fighter, twice as hard with a garrote",
    "throw": "Shadowrun: throw a fighter. Twilight: answer an attack with a throw",
    "sweep": "Shadowrun: take a fighter's legs away",
    "hold": "Shadowrun: take or tighten a hold on a fighter",
    "shoot": "Fire a gun at a fighter, or throw a knife",
}
_OWN_OPTIONS: dict[MoveName, dict[str, Described]] = {
    "throw": {
        "target": "Whom to throw (needed in Shadowrun)",
        "aimed": "Shadowrun: a called shot, harder but one level worse",
    }
}
_OPTIONS = options_of(c.Attack)


def _taken_by(*moves: MoveName) -> list[Parameter]:
    """Those that any game takes for any of these, but for `say`."""
    taken = {name for game in GAMES.values() for move in moves for name in game.options.get(move, ())}
    return [each for field, each in _OPTIONS.items() if c.option_name(field) in ("target", *taken, "as")]


def _declare(move: MoveName) -> None:
    async def attack(call: Call, **given: Any) -> None:
        await attack_or_offer(call, c.Attack(move, **given))

    target, *others, actor = _taken_by(move)
    # A move that is also a defense answers the attack that waits, so it needs no target.
    if not any(move in game.vocabulary.defenses for game in GAMES.values()):
        target = option("target", str)
    declare(move, _DESCRIPTIONS[move], attack, [target, *others, _OPTIONS["say"], actor], _OWN_OPTIONS.get(move, {}))


async def _odds(call: Call, **given: Any) -> None:
    encounter = await call.encounter()
    command = c.Attack(**given, by=encounter.caller(call.user))
    result = await call.bot.work.quick.run(
        call.user, lambda: odds_of(encounter.state, command, encounter.secrecy(call.user))
    )
    await call.reply_privately(odds_post(result))


for _move in MOVES:
    _declare(_move)
declare(
    "odds",
    "The exact chances of a move, against each legal defense",
    _odds,
    [option("move", Literal[MoveName, "escape"]), *_taken_by(*MOVES)],
    {"move": "The move", "target": "Against whom (usually your likeliest target; for an escape, the strongest holder)"},
)
