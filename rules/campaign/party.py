"""The parties that one user may see, and which of their members a command means (C37)."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rules import names
from rules.characters import Character
from rules.errors import Refusal

NO_PARTY = "You have no party in this server. Players' characters form one with their GM when an encounter closes."


class Member(NamedTuple):
    character: Character
    owner: int
    owner_name: str | None  # as far as a history still has it
    name: str  # the character's, with what tells it from any namesake


class Party(NamedTuple):
    gm: int
    members: list[Member]  # in order of name


_DIFFERENCES: tuple[Callable[[Member], str | None], ...] = (
    lambda each: each.owner_name,
    lambda each: each.character.game,
    lambda each: f"#{each.character.id}",
)


def _told_apart(members: Sequence[Member]) -> Sequence[Member]:
    for difference in _DIFFERENCES:
        bearers = Counter(names.fold(each.name) for each in members)
        alike = Counter((names.fold(each.name), difference(each)) for each in members)
        members = [
            each._replace(name=f"{each.name} ({mark})")
            if (mark := difference(each)) and alike[names.fold(each.name), mark] < bearers[names.fold(each.name)]
            else each
            for each in members
        ]
    return members


def parties_of(user: int, members: Sequence[Member], led: Mapping[int, set[int]]) -> list[Party]:
    """`led` is each GM's characters. The user's own party is first, then the largest; none that adds nobody."""
    members = sorted(_told_apart(members), key=lambda each: (names.fold(each.character.name), names.fold(each.name)))
    parties: list[Party] = []
    for gm in sorted(led, key=lambda gm: (gm != user, -len(led[gm]), gm)):
        if not any(led[gm] <= led[earlier.gm] for earlier in parties):
            parties.append(Party(gm, [each for each in members if each.character.id in led[gm]]))
    return [party for party in parties if party.members]


def in_any(parties: Sequence[Party]) -> list[Member]:
    return list({each.character.id: each for party in parties for each in party.members}.values())


def led_by(user: int, parties: Sequence[Party]) -> list[Member]:
    return next((party.members for party in parties if party.gm == user), [])


def removable_by(user: int, parties: Sequence[Party]) -> list[Member]:
    led = {each.character.id for each in led_by(user, parties)}
    return [each for each in in_any(parties) if each.owner == user or each.character.id in led]


def _pick(parties: Sequence[Party], typed: str) -> Member:
    """Among all that the user sees, so that the name of somebody else's is never taken for a beginning."""
    return names.pick(typed, in_any(parties), lambda each: each.name, "member of the party")


def to_tend(user: int, parties: Sequence[Party], typed: str | None) -> list[Member]:
    """For a GM to heal or rest: one, or all."""
    if not parties:
        raise Refusal(NO_PARTY)
    if not (led := led_by(user, parties)):
        raise Refusal("Only the party's GM can heal it or let it rest. For your own character, use /character heal.")
    if typed is None:
        return led
    if (member := _pick(parties, typed)) not in led:
        raise Refusal(f"{member.name} is in another GM's party, so only that GM can do this.")
    return [member]


def to_remove(user: int, parties: Sequence[Party], typed: str) -> Member:
    if not parties:
        raise Refusal(NO_PARTY)
    if (member := _pick(parties, typed)) not in removable_by(user, parties):
        raise Refusal(f"Only {member.name}'s owner, or the party's GM, can take them out of it.")
    return member
