"""The rules alone, by turns with those of the release that their targets are set against."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE, ROUNDS = "a57c570", 5
HERE = Path(__file__).parents[2]
GAMES = "shadowrun", "twilight"


def milliseconds(tree, *timing):
    command = [sys.executable, Path(__file__).with_name("rules_timings.py"), *timing]
    return float(subprocess.run(command, cwd=tree, check=True, capture_output=True, text=True).stdout)


def against_the_release(report):
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.run(["git", "archive", RELEASE, "rules"], cwd=HERE, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", release], input=archive.stdout, check=True)

        def compare(before, *rows):
            """Each row is its name, what it times and its target."""
            jobs = [(release, *before), *((HERE, *timing) for _, timing, _ in rows)]
            old, *new = zip(*([milliseconds(*job) for job in jobs] for _ in range(ROUNDS)), strict=True)
            for (name, _, target), times in zip(rows, new, strict=True):
                gain = statistics.median(then / now for then, now in zip(old, times, strict=True))
                detail = f"{statistics.median(times):.1f} ms against {statistics.median(old):.1f}"
                report(name, gain, target, at_least=True, detail=detail)

        compare(["odds"], (f"Odds of 100 blows, against {RELEASE}", ["odds"], 50))
        for game in GAMES:
            compare(
                ["fight", game],
                (f"A {game} fight by /auto, against {RELEASE}", ["fight", game], 1.5),
                ("  played out, in plain play", ["plain", game], 1.5),
                ("  played out, with the three in smart play", ["smart", game], 1),
            )


def cold_decisions(report, attack):
    """`attack` is an ordinary one's time, in milliseconds."""
    for game in GAMES:
        time = statistics.median(milliseconds(HERE, "decision", game) for _ in range(ROUNDS))
        report(f"A cold {game} decision, against an attack", time / attack, 3, detail=f"{time:.1f} ms")
