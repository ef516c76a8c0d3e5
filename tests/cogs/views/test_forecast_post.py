from collections import Counter

import pytest

from cogs.views import post
from cogs.views.reports.forecast import forecast_post
from rules.characters import Character
from rules.forecast.answer import Forecast, Outlook
from rules.forecast.question import Against, ForecastQuestion
from rules.forecast.tally import Entrant, Tally
from tests.support.table import as_read

ANN, BOB = Entrant(1, "Ann", "Players", True, False), Entrant(2, "Bob", "Players", True, True)
GUARDS = [Entrant(2 + n, f"Guard {n}", "Opponents", False, False) for n in range(1, 6)]
AGAINST = ForecastQuestion(None, 100, Against(Character("shadowrun", "guard", {}), "Players", 49))


def tally(wins):
    return Tally(wins=Counter(Players=wins, Opponents=100 - wins), turns=Counter({2: 100}))


def test_a_forecast_in_full():
    careless = Tally(
        unfinished=1,
        nobody=1,
        wins=Counter(Players=78, Opponents=120),
        turns=Counter({1: 19, 2: 31, 3: 100, 6: 49, 40: 1}),
        down=Counter({1: 121, 2: 200, 3: 190, 4: 150, 5: 120, 6: 102, 7: 100}),
        dead=Counter({2: 1, 3: 40}),
        fled=Counter({7: 102}),
    )
    forecast = Forecast([Outlook([ANN, BOB, *GUARDS], careless, tally(100))], was_stopped=False)
    embed = forecast_post("Docks", ForecastQuestion(None), forecast).embed
    assert as_read(embed.description) == "Players: Ann and Bob (down)\nOpponents: Guard 1 to Guard 5"
    assert as_read(embed.fields[0].value).replace("\xa0", " ").splitlines() == [
        "Players: 39% ±7 to win",
        "Opponents: 60% ±7 to win",
        "Nobody left standing: 1%",
        "Unfinished after 40 turns: 1%",
        "About 3 turns, mostly 2 to 6",
        "Drops: Ann (60%), likely Guard 1 to Guard 4",
        "Dies: Bob (1%)",
        "Flees: likely Guard 5",
    ]


@pytest.mark.parametrize(
    ("wins", "verdict"),
    [
        ([98, 55, 4], "2 × Guard (55%)"),
        ([100, 80, 9], "2 × Guard is nearest (80%)"),
        ([3], "1 × Guard is too many (3%)"),
        ([100] * 49, "more than 49 × Guard (100%)"),
    ],
)
def test_the_number_that_makes_an_even_fight(wins, verdict):
    outlooks = [Outlook([ANN, *GUARDS], tally(0), tally(each)) for each in wins]
    shown = forecast_post("Docks", AGAINST, Forecast(outlooks, was_stopped=False))
    assert f"Careful players: {verdict}\nCareless players: 1 × Guard is too many" in as_read(shown.embed.description)
    assert shown.file[1].startswith(b"\x89PNG")


def test_the_longest_names_and_the_most_sides_fit():
    entrants = [Entrant(n, f"{'*' * 29}{n}x", f"{'_' * 29}{n % 25}x", n < 25, False) for n in range(50)]
    everybody = Counter(dict.fromkeys(range(50), 100))
    worst = [Tally(turns=Counter({2: 100}), down=everybody, dead=everybody, fled=everybody) for _ in range(2)]
    embed = forecast_post(
        "*" * 100, ForecastQuestion(None), Forecast([Outlook(entrants, *worst)], was_stopped=True)
    ).embed
    assert post.fits(embed) and any(each.name == "Careful players" for each in embed.fields)
