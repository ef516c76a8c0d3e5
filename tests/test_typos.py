"""A word of the rules that is mistyped in the source is an error before anything runs."""

import re
from pathlib import Path

from mypy import api

import cogs.extension  # noqa: F401 (importing it registers every route)
from cogs.interaction import routes
from cogs.views.routes import ROUTES

ROOT = Path(__file__).parents[1]
PRELUDE = """\
from cogs.interaction.routes import route
from rules import commands as c
from rules.twilight.checks import task
from rules.twilight.model import TwilightFight
from rules.twilight.settings import KNOCKDOWN
from rules.twilight.sheet import SHEETS

fight: TwilightFight
"""
# Each as it should be, and with a slip.
PAIRS = [
    ("fight.setting(KNOCKDOWN)", 'fight.setting("knock-down")'),
    ('fight.setting(KNOCKDOWN) == "on"', 'fight.setting(KNOCKDOWN) == "yes"'),
    ('"controlled" in fight.conditions(fight[1])', '"controled" in fight.conditions(fight[1])'),
    ('task(fight[1], "Agility", 1, 0)', 'task(fight[1], "Agilty", 1, 0)'),
    ('route("karma")', 'route("karm")'),
    ('SHEETS.by_key["weapon"]', 'SHEETS.by_key["wepon"]'),
    ('fight[1].sheet.values().get("agl")', 'fight[1].sheet.values().get("agility")'),
    ('c.AddNpc(sheet="novice", secret=True)', 'c.AddNpc("novice", None, 1, None, None, 0, False, True)'),
]


def test_mypy_finds_each_slip_and_nothing_else(tmp_path):
    lines = [line for pair in PAIRS for line in pair]
    (source := tmp_path / "slips.py").write_text(PRELUDE + "\n".join(lines))
    report, *_ = api.run([str(source), "--config-file", str(ROOT / "pyproject.toml")])
    faulty = {(PRELUDE.splitlines() + lines)[int(n) - 1] for n in re.findall(r"slips.py:(\d+): error", report)}
    assert faulty == {slip for _, slip in PAIRS}


def test_every_route_leads_somewhere():
    assert set(routes._ROUTES) == set(ROUTES)
