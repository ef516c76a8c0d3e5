"""Open Twilight fights go on as they began, with holds that pin, and lose a die that gave a secret away."""

import json
from sqlite3 import Connection

_OPEN = "SELECT id FROM encounters WHERE is_open AND game = 'twilight'"


def migrate(db: Connection) -> None:
    for table, encounter in (("encounters", "id"), ("undo", "encounter")):
        db.execute(
            f"""UPDATE {table} SET state = CAST(json_patch(CAST(state AS TEXT), ?) AS BLOB)
                WHERE {encounter} IN ({_OPEN}) AND json_valid(CAST(state AS TEXT))""",
            ('{"settings": {"holds": "pin"}}',),
        )
    dives = f"""SELECT rowid, rolls, events FROM entries WHERE encounter IN ({_OPEN})
                AND instr(CAST(events AS TEXT), '"Collided"')
                AND json_valid(CAST(events AS TEXT)) AND json_valid(CAST(rolls AS TEXT))"""
    for row, rolls, events in db.execute(dives).fetchall():
        if any(event.get("type") == "Collided" and event.get("secret") for event in json.loads(events)):
            hidden = [roll | {"secret": True} for roll in json.loads(rolls)]
            db.execute("UPDATE entries SET rolls = ? WHERE rowid = ?", (json.dumps(hidden).encode(), row))
