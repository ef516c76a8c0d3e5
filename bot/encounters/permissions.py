"""Who may do what, beyond the rules of the fight itself (C3)."""

from bot.store.records import Encounter, Entry, MadeFor, Origin
from rules.errors import Refusal


def require_current(encounter: Encounter, made_for: MadeFor | None) -> None:
    if made_for and made_for.encounter != encounter.id:
        raise Refusal("That button belongs to an earlier encounter. /board shows this one.")
    latest, alike = encounter.tracking.card_number, encounter.tracking.turn_cards_alike
    if made_for and made_for.card_number is not None and not latest - alike <= made_for.card_number <= latest:
        raise Refusal("The fight has moved on since that card. Use the newest one; /board brings it back.")


def require_gm_or_manager(encounter: Encounter, origin: Origin, verb: str) -> None:
    if not origin.manages_server and not encounter.is_gm(origin.user):
        raise Refusal(f"Only a GM of this encounter, or a member with Manage Server, can use /{verb}.")


def require_manager(origin: Origin) -> None:
    if not origin.manages_server:
        raise Refusal("Only a member with Manage Server can erase a channel's history.")


def require_may_undo(encounter: Encounter, origin: Origin, entry: Entry) -> None:
    if encounter.is_gm(origin.user):
        return
    if entry.by is None or entry.by.user != origin.user:
        raise Refusal("The last command was not yours, so only a GM can undo it.")
    if entry.rolls:
        raise Refusal("Your last command rolled dice, so only a GM can undo it.")
