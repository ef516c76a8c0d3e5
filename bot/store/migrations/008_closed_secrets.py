"""Closing used to end an encounter's secrets, so those that are closed already stay revealed."""

import json
from contextlib import suppress
from sqlite3 import Connection

from bot.store.migrations.states import DAMAGED, encoded


def migrate(db: Connection) -> None:
    for encounter, stored in db.execute("SELECT id, ledger FROM encounters WHERE NOT is_open").fetchall():
        with suppress(*DAMAGED):
            if (tracking := json.loads(stored)).pop("has_secrets", False):
                db.execute("UPDATE encounters SET ledger = ? WHERE id = ?", (encoded(tracking), encounter))
