"""For migrations: stored states as plain JSON, whatever the code's classes have become since."""

import json
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

Json = dict[str, Any]
# A damaged row is left as it is, for `haymaker check` to name. It must not keep the whole file from opening.
DAMAGED = (ValueError, KeyError, TypeError, AttributeError)
_PRESENT = 2**62


def encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def rewrite_states(db: Connection, change: Callable[[Json, int, int], None]) -> None:
    """Also those that `/undo` goes back to. `change` gets each with its encounter, and the entry that it precedes."""
    for table, place in (("encounters", f"id, {_PRESENT}"), ("undo", "encounter, entry")):
        for (row,) in db.execute(f"SELECT rowid FROM {table}").fetchall():
            stored, encounter, entry = db.execute(
                f"SELECT state, {place} FROM {table} WHERE rowid = ?", (row,)
            ).fetchone()
            with suppress(*DAMAGED):
                change(state := json.loads(stored), encounter, entry)
                db.execute(f"UPDATE {table} SET state = ? WHERE rowid = ?", (encoded(state), row))
