"""Recognising a Haymaker file, and bringing it up to date."""

import importlib
import sqlite3
from collections.abc import Callable
from contextlib import closing
from importlib import resources

from bot.store.errors import UNREADABLE, StoreError, explained

APPLICATION_ID = 0x4841594D  # "HAYM"
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
_FOLDER = "bot.store.migrations"

Migration = str | Callable[[sqlite3.Connection], None]


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed, found = (".".join(map(str, each)) for each in (OLDEST_SQLITE, sqlite3.sqlite_version_info))
        raise StoreError(f"it needs SQLite {needed} or later, and this Python has {found}, so install a newer Python")
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT * FROM json_each('[]')")
        except sqlite3.OperationalError:  # before 3.38 a build could leave them out, though few did
            raise StoreError("this Python's SQLite lacks the JSON functions, so install a newer Python") from None


def migrations() -> list[Migration]:
    """Each numbered file in turn: a script of SQL, or a Python module's `migrate`."""
    files = sorted((each for each in resources.files(_FOLDER).iterdir() if each.name[0].isdigit()), key=str)
    return [
        file.read_text(encoding="utf-8")
        if file.name.endswith(".sql")
        else importlib.import_module(f"{_FOLDER}.{file.name.removesuffix('.py')}").migrate
        for file in files
        if file.name.endswith((".sql", ".py"))
    ]


def version_of(connection: sqlite3.Connection, check: str = "quick_check") -> int:
    """Only reads, so a file that is refused is left exactly as it was."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    is_empty = not version and not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
    if not is_empty and connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise StoreError("it belongs to another program")
    if version > len(migrations()):
        raise StoreError(f"it was written by a newer release (format {version}), so upgrade Haymaker")
    if connection.execute(f"PRAGMA {check}(1)").fetchone()[0] != "ok":
        raise StoreError("it is damaged, and a backup has to be restored")
    return version


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """All that is pending, in one transaction. With nothing pending it still writes, to prove that it can."""
    steps = migrations()
    connection.execute("BEGIN IMMEDIATE")
    for step in steps[version:]:
        try:
            if isinstance(step, str):
                _run_script(connection, step)
            else:
                step(connection)
        except (sqlite3.Error, AttributeError, *UNREADABLE) as error:
            if isinstance(error, sqlite3.Error) and isinstance(explained(error), StoreError):
                raise
            raise StoreError(f"a damaged row keeps it from being brought up to date ({error!r:.80})") from error
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(steps)}")
    connection.execute("COMMIT")


def _run_script(connection: sqlite3.Connection, script: str) -> None:
    """A statement at a time, because `executescript` would commit what came before."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""
    connection.execute(statement)
