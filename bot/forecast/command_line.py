"""`haymaker forecast`."""

import argparse
import json
import sys
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table

from bot.forecast import cores
from bot.forecast.line_up import line_up
from rules.errors import Refusal, quote, within
from rules.forecast.tally import Entrant, Tally, entrants_of, seed_of
from rules.model import FARTHEST, State
from rules.tactics.playing_out import MOST_TURNS, with_orders

MOST_FIGHTS = 1_000_000
_TACTICS = ("smart", "plain")


def forecast(options: argparse.Namespace) -> None:
    if len(options.sides) < 2:
        raise Refusal('A fight needs two sides, each in its own quotes: "samurai, troll" "3 ganger".')
    fights = within("--fights", options.fights, 1, MOST_FIGHTS)
    jobs = within("--jobs", cores.usable_cores() if options.jobs is None else options.jobs, 1, cores.MOST_JOBS)
    apart, remarks = within("--apart", options.apart, 0, FARTHEST), list[str]()
    tactics = _tactics(options.tactics, len(options.sides))
    state, sides = line_up(options.rules, options.sides, apart, remarks.append)
    sys.stderr.writelines(f"haymaker: {each}\n" for each in dict.fromkeys(remarks))
    tactics_of = dict(zip(sides, tactics, strict=True))
    seed = seed_of(state) if options.seed is None else options.seed
    state = with_orders(state, lambda fighter: tactics_of[fighter.side] == "smart")
    tally, seconds = _play(state, seed, fights, jobs, with_bar=not options.json and sys.stderr.isatty())
    members = {side: [each for each in entrants_of(state) if each.side == side] for side in sides}
    if options.json:
        sys.stdout.write(json.dumps(_as_data(options.rules, members, tally, seconds)) + "\n")
    else:
        console = Console(highlight=False, markup=False, emoji=False)
        console.print(_table(members, tactics_of, tally), *_summary(tally, seconds), sep="\n")


def _tactics(typed: str | None, sides: int) -> list[str]:
    if typed is None:
        return ["smart"] + ["plain"] * (sides - 1)
    given = typed.lower().replace(",", " ").split()
    if len(given) not in (1, sides) or not set(given) <= set(_TACTICS):
        raise Refusal(f"--tactics takes smart or plain, once or for each of the {sides} sides, not {quote(typed)}.")
    return given * (sides // len(given))


def _play(state: State, seed: str, fights: int, jobs: int, *, with_bar: bool) -> tuple[Tally, float]:
    """With the seconds from the start of the first fight to the end of the last."""
    tally, times = Tally(), list[float]()
    with Progress(console=Console(stderr=True), transient=True, disable=not with_bar) as progress:
        bar = progress.add_task("Fighting", total=fights)
        for batch in cores.batches(state, seed, fights, jobs):
            tally.add(batch.tally)
            times += batch.began, batch.ended
            progress.update(bar, completed=tally.fights)
    return tally, max(times) - min(times)


def _as_data(game: str, members: dict[str, list[Entrant]], tally: Tally, seconds: float) -> dict[str, object]:
    def fighter(each: Entrant) -> dict[str, object]:
        return {
            "name": each.name,
            "down": tally.down[each.id],
            "dead": tally.dead[each.id],
            "fled": tally.fled[each.id],
        }

    return {
        "rules": game,
        "fights": tally.fights,
        "unfinished": tally.unfinished,
        "nobody": tally.nobody,
        "median_turns": tally.turns_within(50),
        "seconds": round(seconds, 4),
        "sides": [{"wins": tally.wins[side], "fighters": list(map(fighter, some))} for side, some in members.items()],
    }


def _table(members: dict[str, list[Entrant]], tactics_of: dict[str, str], tally: Tally) -> Table:
    figures = (Column(name, justify="right") for name in ("Wins", "Down", "Dead", "Fled"))
    table = Table(Column("", overflow="fold"), *figures, box=box.SIMPLE_HEAD, show_edge=False)
    for side, fighters in members.items():
        chance = tally.chance(side)
        table.add_row(f"{side}, {tactics_of[side]}", f"{chance.percent}% ±{chance.margin}", style="bold")
        for each in fighters:
            fates = (tally.share(times[each.id]) for times in (tally.down, tally.dead, tally.fled))
            table.add_row(f"  {each.name}", "", *(f"{fate.percent}%" for fate in fates))
    return table


def _summary(tally: Tally, seconds: float) -> Iterator[str]:
    short, usual, long = map(tally.turns_within, (10, 50, 90))
    yield f"\nTurns: about {usual}" + f", mostly {short} to {long}" * (short < long) + "."
    if tally.nobody:
        yield f"Nobody left standing: {tally.share(tally.nobody).percent}%."
    if tally.unfinished:
        yield f"Unfinished after {MOST_TURNS} turns: {tally.share(tally.unfinished).percent}%."
    yield f"Fights: {tally.fights:,}, in {seconds:.1f} s. ± is the 95% margin of error."
