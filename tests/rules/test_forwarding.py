import importlib
import re
from pathlib import Path

import pytest

from rules import forwarding

ROOT = Path(__file__).parents[2]
RELEASED = (ROOT / "tests/fixtures/names-1.0.0.txt").read_text(encoding="utf-8").splitlines()


def test_the_names_of_the_first_release_are_still_found():
    modules = (line.split() for line in RELEASED)
    assert [
        f"{m}.{name}" for m, *names in modules for name in names if not hasattr(importlib.import_module(m), name)
    ] == []


@pytest.mark.parametrize("old", forwarding.MOVED)
def test_everything_in_the_table_leads_somewhere(old):
    module, _, name = old.partition(":")
    assert getattr(importlib.import_module(module), name or "__name__")


def test_a_name_that_never_was_is_still_an_error():
    assert not any(hasattr(importlib.import_module(module), "nothing") for module in ("rules.odds", "rules.dice"))


def test_a_script_for_the_first_release_still_runs():
    import sqlite3

    from bot.records import Origin, Ticket
    from bot.transaction import Transaction
    from rules.secrecy import Veil

    from bot import reading
    from bot.store import encounters, history, schema
    from rules import commands, odds

    db = sqlite3.connect(":memory:", isolation_level=None)
    schema.migrate(db, 0)

    def transaction():
        return Transaction(db, Origin(1, 1, 0, 7, "gm"), None)

    table = transaction().open("twilight", None).table
    transaction().play(commands.AddNpc("elite", count=2))
    kick = commands.Attack("kick", "Elite 2", actor="Elite 1", by=table.caller(7))
    assert odds.forecast(encounters.open_table(db, 1).state, kick, Veil(lifted=True)).rows[-1].lands == 0.75
    assert transaction().close(Ticket(table.id)).table.veil(None).lifted and table.ledger.gms == (7,)
    assert len(reading.page(db, history.Filter(1), 7, None, 9)) == 3
    db.close()


def test_haymaker_itself_uses_no_old_path():
    """Old names fail mypy, which knows nothing of the table. Old modules are looked for here."""
    old = "|".join(re.escape(name) for name in forwarding.MOVED if ":" not in name)
    files = (path for top in ("bot", "cogs", "rules", "tests") for path in (ROOT / top).rglob("*.py"))
    users = {path.name for path in files if re.search(rf"^ *(from|import) ({old})\b", path.read_text("utf-8"), re.M)}
    assert users == {"test_forwarding.py"}
