"""Smart play's choice, as a mark and in words (C34). Choosing can take tens of milliseconds: keep it off the loop."""

from cogs.views.words.narration import reason_in_words
from rules import commands as c
from rules.engine.actions import plan_fleeing
from rules.events import Reasoned
from rules.game import GameFight
from rules.model import Exchange, Fighter
from rules.plans import Defense
from rules.queries.secrecy import PUBLIC
from rules.tactics import smart

STAR = "★"
_PLAIN_REASONS = {"close in": ": the best attack is from close by", "stand": ": they fight better on their feet"}


def starred(label: str, is_the_choice: bool) -> str:
    return f"{label} {STAR}" if is_the_choice else label


def _because(reason: Reasoned | None) -> str:
    """Chances against a secret NPC may be those of its stand-in, so not even a GM is given them."""
    words = reason_in_words(reason) if reason and not reason.secret else ""
    return f": {words}" * bool(words)


def smart_move(fight: GameFight, fighter: Fighter) -> tuple[c.Deed, str]:
    """With its reason, to follow the move's name. It is for whoever controls the fighter."""
    if plan_fleeing(fight, fighter):
        return c.Auto(), ": their orders are to flee"
    choice, _ = smart.choose(fight, fighter)
    return choice.command, _because(choice.reason) or _PLAIN_REASONS.get(choice.reason.to, "")


def smart_defense(fight: GameFight, exchange: Exchange) -> tuple[Defense, str] | None:
    """For a public card. None where it would follow from a secret: only a player's fighter meets a stand-in."""
    target = fight[exchange.target]
    if target.owner is None and PUBLIC.hides(target, fight[exchange.attacker]):
        return None
    defense, reason = smart.choose_defense(fight, exchange)
    return defense, _because(reason) if reason else ": no defense is worth its cost"
