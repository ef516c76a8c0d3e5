"""A forecast, on one screen of a phone."""

from collections.abc import Iterator
from itertools import groupby

from bot.forecast.forecaster import MOST_SECONDS
from cogs.views import post
from cogs.views.pictures.chances import Curve, draw_chances
from cogs.views.post import Post
from cogs.views.text import as_many_as_fit, counted, safe
from rules.errors import listing
from rules.forecast.answer import Forecast, Outlook, most_even
from rules.forecast.question import Against, ForecastQuestion
from rules.forecast.tally import Entrant, Tally
from rules.names import stem_and_number
from rules.tactics.playing_out import MOST_TURNS

_MOST_SIDES, _MOST_NAMES, _MOST_NPCS_AT_RISK = 5, 8, 3
_LIKELY, _NEARLY_EVEN = 50, range(35, 66)  # in percent
_ROOM_FOR_SIDES = 800


def forecast_post(encounter: str, question: ForecastQuestion, forecast: Forecast) -> Post:
    title, footer = f"Forecast: {safe(encounter)}", _footer(question, forecast)
    if (against := question.against) is None:
        return Post(embed=_embed(title, [], forecast.outlooks[0], footer))
    ways = [_ways(each) for each in forecast.outlooks]
    curves = [Curve(way, [each[way].chance(against.party) for each in ways]) for way in reversed(ways[0])]
    even, name = most_even(curves[0].chances), _name(against)
    verdicts = [_verdict(curve, safe(name)) for curve in curves]
    embed = _embed(title, ["**An even fight**", *verdicts, ""], forecast.outlooks[even - 1], footer)
    told = (f"{label}: {', '.join(f'{each.percent}%' for each in chances)}." for label, chances in curves)
    alt_text = f"The chance of {against.party} against 1, 2, 3… × {name}. {' '.join(told)}"
    return Post(embed=embed, file=("forecast.png", draw_chances(curves, even)), alt_text=alt_text)


def _embed(title: str, verdicts: list[str], outlook: Outlook, footer: str) -> post.Embed:
    description = "\n".join([*verdicts, as_many_as_fit(list(_sides(outlook.entrants)), _ROOM_FOR_SIDES)])
    fields = {way: list(_results(tally, outlook.entrants)) for way, tally in _ways(outlook).items()}
    return post.first_that_fits([post.embed(title, description, fields, footer=footer)])


def _ways(outlook: Outlook) -> dict[str, Tally]:
    if outlook.has_players:
        return {"Careless players": outlook.careless, "Careful players": outlook.careful}
    return {"By their orders": outlook.careful}


def _name(against: Against) -> str:
    return against.sheet.name if against.sheet.id else against.sheet.name.title()


def _verdict(curve: Curve, name: str) -> str:
    count = most_even(curve.chances)
    percent, verdict = curve.chances[count - 1].percent, f"**{count} × {name}**"
    if count == 1 and percent < _NEARLY_EVEN.start:
        verdict = f"{verdict} is too many"
    elif count == len(curve.chances) and percent >= _NEARLY_EVEN.stop:
        verdict = f"more than {verdict}"
    elif percent not in _NEARLY_EVEN:
        verdict = f"{verdict} is nearest"
    return f"{curve.label}: {verdict} ({percent}%)"


def _sides(entrants: list[Entrant]) -> Iterator[str]:
    if all(each.side == each.name for each in entrants):
        yield f"**All against all**: {_names(entrants)}"
        return
    for side in dict.fromkeys(each.side for each in entrants):
        yield f"**{safe(side)}**: {_names([each for each in entrants if each.side == side])}"


def _names(entrants: list[Entrant], most: int = _MOST_NAMES) -> str:
    """A long run of numbered names is given by its ends."""

    def run_of(placed: tuple[int, Entrant]) -> tuple[str, int, bool]:
        stem, number = stem_and_number(placed[1].name)
        return stem, number - placed[0], placed[1].is_down

    parts = []
    for (_, _, is_down), run in groupby(enumerate(entrants), run_of):
        names = [safe(each.name) for _, each in run]
        parts += [name + " (down)" * is_down for name in ([f"{names[0]} to {names[-1]}"] if len(names) > 3 else names)]
    return listing(parts, "and", most)


def _results(tally: Tally, entrants: list[Entrant]) -> Iterator[str]:
    sides = list(dict.fromkeys(each.side for each in entrants))
    if len(sides) > _MOST_SIDES:
        sides.sort(key=lambda side: -tally.wins[side])
    for side in sides[:_MOST_SIDES]:
        yield f"{safe(side)}: **{tally.chance(side).percent}%** ±{tally.chance(side).margin} to win"
    if others := sides[_MOST_SIDES:]:
        yield f"The other {len(others)}: {tally.share(sum(tally.wins[side] for side in others)).percent}% in all"
    if tally.nobody:
        yield f"Nobody left standing: {tally.share(tally.nobody).percent}%"
    if tally.unfinished:
        yield f"Unfinished after {MOST_TURNS} turns: {tally.share(tally.unfinished).percent}%"
    short, usual, long = map(tally.turns_within, (10, 50, 90))
    yield f"About {counted(usual, 'turn')}" + f", mostly {short} to {long}" * (short < long)
    standing = [each for each in entrants if not each.is_down]
    fates = ("Drops", tally.down, standing), ("Dies", tally.dead, entrants), ("Flees", tally.fled, standing)
    for fate, times, who in fates:
        if at_risk := ", ".join(_at_risk({each: tally.share(times[each.id]).percent for each in who})):
            yield f"{fate}: {at_risk}"


def _at_risk(risks: dict[Entrant, int]) -> Iterator[str]:
    """The players' fighters, with any risk at all; and the NPCs for whom it is likely."""
    players = sorted((each for each in risks if each.is_a_players and risks[each]), key=lambda each: -risks[each])
    yield from (f"{safe(each.name)}\u00a0({risks[each]}%)" for each in players[:_MOST_NAMES])
    if others := players[_MOST_NAMES:]:
        yield f"{len(others)} more (up to {risks[others[0]]}%)"
    if npcs := [each for each in risks if not each.is_a_players and risks[each] > _LIKELY]:
        yield f"likely {_names(npcs, _MOST_NPCS_AT_RISK)}"


def _footer(question: ForecastQuestion, forecast: Forecast) -> str:
    played = sorted(each.careful.fights for each in forecast.outlooks)
    has_players = forecast.outlooks[0].has_players
    fights = f"{played[0]:,} to " * (played[0] < played[-1]) + counted(played[-1], "fight")
    fights += " each way" * has_players + " at each count" * bool(question.against)
    if forecast.was_stopped:
        fights = f"Stopped at {MOST_SECONDS} s, after {fights}"
    ways = " Careless is plain play, and careful is smart play." * has_players
    return f"{fights}.{ways} No Karma is spent. ± is the 95% margin of error."
