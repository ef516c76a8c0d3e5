"""The story of a fight that has closed, in about ten lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.store.records import Encounter
from cogs.views.text import counted, safe
from cogs.views.words.state import conditions_in_words
from rules.engine import sides
from rules.errors import listing
from rules.games import MOVES
from rules.queries.highlights import NOBODY, BlowStruck, Highlights
from rules.terms import TRACKS, Condition

_DEEDS: dict[Condition, str] = {"dead": "killed", "unconscious": "dropped", "immobilized": "immobilized"}


class _End(NamedTuple):
    """How the fight ended for one fighter."""

    id: int
    beaten: Condition | None
    has_left: bool = False
    is_dying: bool = False


class Recap:
    """It goes by name, since one who leaves and joins again has a new id. `most` is the length of each list."""

    def __init__(self, encounter: Encounter, highlights: Highlights, most: int) -> None:
        self._fight, self._highlights, self._most = encounter.fight, highlights, most
        fight, gone = self._fight, highlights.departures
        self._names = highlights.names | encounter.names
        self._ends = {self._names[each]: _End(each, beaten, has_left=True) for each, beaten in gone.items()} | {
            each.name: _End(
                each.id,
                None if fight.still_fights(each) else fight.incapacity(each),
                is_dying="dying" in fight.conditions(each),
            )
            for each in encounter.state.fighters
        }
        falls = {(self._names[on], what): by for (on, what), by in highlights.falls.items()}
        self._falls = {(name, what): by for (name, what), by in falls.items() if name in self._ends and what in _DEEDS}

    def lines(self) -> list[str]:
        if not self._fight.turn:
            return ["The fight never started."]
        best = [self._best_blow(self._highlights.best)] if self._highlights.best else []
        return [self._outcome(), *self._who_dropped_whom(), *best, *self._who_got_away()]

    def _listed(self, items: Iterable[str]) -> str:
        return listing(items, "and", most=self._most)

    def _outcome(self) -> str:
        fight, standing = self._fight, defaultdict[str, list[str]](list)
        turns = counted(self._highlights.last_turn or fight.turn, "turn")
        for each in fight.still_fighting():
            standing[each.side].append(safe(each.name))
        if not standing:
            return f"Nobody won: after {turns}, nobody was left standing."
        teams = [self._listed(names) for names in standing.values()]
        who = (
            " against ".join(teams) if len(teams) <= 2 else self._listed(n for each in standing.values() for n in each)
        )
        if not (winner := sides.victor(fight)):
            return f"It ended undecided after {turns}. Still standing: {who}."
        return f"**{safe(winner)}** won in {turns}." + f" Still standing: {who}." * (who != safe(winner))

    def _victim(self, name: str, what: Condition) -> str:
        """With what became of them, if that is something else."""
        end = self._ends[name]
        if end.beaten == what:
            return safe(name) + " (dying)" * end.is_dying
        return f"{safe(name)} ({'dead' if end.beaten == 'dead' else 'revived' if what == 'dead' else 'who came round'})"

    def _who_dropped_whom(self) -> Iterator[str]:
        deeds: dict[str, dict[Condition, list[str]]] = defaultdict(lambda: defaultdict(list))
        for (name, what), by in self._falls.items():
            is_outdone = what == "unconscious" and self._falls.get((name, "dead")) == by
            is_undone = what == "immobilized" and self._ends[name].beaten != what
            if by != NOBODY and self._names[by] != name and not (is_outdone or is_undone):
                deeds[self._names[by]][what].append(name)
        heroes = sorted(deeds, key=lambda hero: -sum(map(len, deeds[hero].values())))[: self._most]
        for hero in heroes:
            done = (
                f"{verb} {self._listed(self._victim(name, what) for name in deeds[hero][what])}"
                for what, verb in _DEEDS.items()
                if deeds[hero][what]
            )
            yield f"**{safe(hero)}** {', and '.join(done)}."
        told = {name for hero in heroes for names in deeds[hero].values() for name in names}
        rest = [
            self._fallen(name, end.beaten)
            for name, end in self._ends.items()
            if end.beaten in _DEEDS and name not in told
        ]
        if rest:
            yield f"{'Also down' if heroes else 'Down'}: {self._listed(rest)}."

    def _fallen(self, name: str, what: Condition) -> str:
        state = conditions_in_words(["dying" if self._ends[name].is_dying else what])
        is_own_doing = self._names.get(self._falls.get((name, what), NOBODY)) == name
        return f"{safe(name)} ({', '.join(state + ['by their own attack'] * is_own_doing)})"

    def _best_blow(self, blow: BlowStruck) -> str:
        attack, total, (place, *other_places) = blow.attack, blow.harm.total(), blow.harm
        if blow.is_counter:
            what = "counter-attack"
        elif attack.move == "shoot":
            what = "burst" if attack.burst else "shots" if attack.shots > 1 else "shot"
        else:
            what = "attack" if attack.move == "attack" else MOVES[attack.move].title.lower()
        weapon = f" with the {safe(attack.weapon)}" * bool(attack.weapon and not blow.is_counter)
        harm = f"{counted(total, 'box', 'boxes')} of {place}" if place in TRACKS else f"{total:,} damage"
        harm += f" to the {place}" * (place not in TRACKS and not other_places)
        by, on = safe(self._names[blow.by]), safe(self._names[blow.on])
        return f"Best blow: **{by}**'s {what} on {on}{weapon}, for {harm} in turn {blow.turn}."

    def _who_got_away(self) -> Iterator[str]:
        ways: dict[str, list[str]] = {"Fled": [], "Gave up": [], "Out of the fight": [], "Left": []}
        for name, end in self._ends.items():
            flight = self._highlights.flights.get(end.id)
            if end.beaten == "out":
                ways["Out of the fight" if flight is None else "Gave up" if flight.gives_up else "Fled"].append(name)
            elif end.has_left and end.beaten is None:
                ways["Left"].append(name)
        if any(ways.values()):
            yield " ".join(f"{way}: {self._listed(map(safe, names))}." for way, names in ways.items() if names)
