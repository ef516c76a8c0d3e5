"""Work out for stored entries what is now recorded as they are made.

Fighters of open encounters get no `came_with`, so closing replaces their characters' wounds, as it did in format 1.
"""

import hashlib
import json
from contextlib import suppress
from sqlite3 import Connection

from bot.store.migrations.states import DAMAGED


def migrate(db: Connection) -> None:
    _mark_rulings(db)
    _drop_placeholders(db)
    for encounter, channel, seed, ledger in db.execute(
        "SELECT id, channel, seed, ledger FROM encounters WHERE is_open"
    ).fetchall():
        _hide_telling_dice(db, channel, encounter)
        with suppress(*DAMAGED):
            ledger = json.dumps(json.loads(ledger) | {"digest": _digest(db, channel, encounter, seed)}).encode()
            db.execute("UPDATE encounters SET ledger = ? WHERE id = ?", (ledger, encounter))
    # Format 1 could leave erased text in the file.
    db.execute("REPLACE INTO meta (key, value) SELECT 'traces', 'pages' FROM participants WHERE user IS NULL LIMIT 1")


def _digest(db: Connection, channel: int, encounter: int, seed: bytes) -> str:
    digest = hashlib.sha256(seed).hexdigest()
    query = "SELECT rolls FROM entries WHERE channel = ? AND encounter = ? ORDER BY n"
    for (rolls,) in db.execute(query, (channel, encounter)):
        with suppress(*DAMAGED):
            for roll in filter(lambda roll: "n" in roll, json.loads(rolls)):
                digest = hashlib.sha256(f"{digest} {roll['n']} {roll['sides']} {roll['value']}".encode()).hexdigest()
    return digest


def _mark_rulings(db: Connection) -> None:
    def ruling(stored: bytes) -> int:
        try:
            verb, options, secret = json.loads(stored)
            given = {name for name, value in options if value != "0"}
        except DAMAGED:
            return 0
        if str(verb).startswith("gm ") or verb in ("npc remove", "undo", "encounter set", "encounter gm"):
            return 1
        return 1 if given & {"location", "friends", "fresh"} else ("modifier" in given) * (2 if secret else 1)

    db.create_function("ruling_of", 1, ruling)
    db.execute("UPDATE entries SET ruling = ruling_of(line) WHERE ruling_of(line)")
    db.create_function("ruling_of", 1, None)


def _drop_placeholders(db: Connection) -> None:
    """Erased words are now left out, where format 1 put "(erased)" in their place."""
    db.execute(
        "UPDATE entries SET events = CAST(replace(CAST(events AS TEXT), :old, :new) AS BLOB)"
        " WHERE instr(CAST(events AS TEXT), :old)",
        {"old": '"words":"(erased)"', "new": '"words":""'},
    )


def _hide_telling_dice(db: Connection, channel: int, encounter: int) -> None:
    """Format 1 left public the dice that were rolled against a secret figure, and a net of 0."""
    query = "SELECT n, rolls, events FROM entries WHERE channel = ? AND encounter = ?"
    for n, stored_rolls, stored_events in db.execute(query, (channel, encounter)).fetchall():
        with suppress(*DAMAGED):
            events = json.loads(stored_events)
            if any(event["type"] in ("Tested", "Compared") and event.get("secret") for event in events):
                rolls = [roll | {"secret": True} for roll in json.loads(stored_rolls)]
                events = [event | {"secret": True} if event["type"] == "InVain" else event for event in events]
                values = (json.dumps(rolls).encode(), json.dumps(events, ensure_ascii=False).encode(), channel, n)
                db.execute("UPDATE entries SET rolls = ?, events = ? WHERE channel = ? AND n = ?", values)
