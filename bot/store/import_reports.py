"""What a user's last import had to say, kept for the buttons under its reply."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from msgspec import Struct, json, structs

from bot.store.characters import Owner
from rules.record import codec


class Report(Struct, frozen=True, omit_defaults=True):
    """Its lines are markdown, with users' text escaped."""

    remarks: Sequence[str] = ()
    left_out: Sequence[str] = ()
    unused: str = ""  # the gist of `left_over`
    sources: Mapping[str, str] = {}  # for each value as it is shown, where it came from
    left_over: Sequence[str] = ()
    id: int = 0  # once it is kept


def keep(db: Connection, owner: Owner, report: Report) -> Report:
    """In place of the owner's last one."""
    query = "REPLACE INTO import_reports (user, guild, report) VALUES (?, ?, ?)"
    return structs.replace(report, id=db.execute(query, (*owner, codec.encode(report))).lastrowid or 0)


def by_id(db: Connection, owner: Owner, report: str) -> Report | None:
    query = "SELECT id, report FROM import_reports WHERE user = ? AND guild = ? AND id = ?"
    for id_, data in db.execute(query, (*owner, int(report or 0))):
        return structs.replace(json.decode(data, type=Report), id=id_)
    return None
