"""Recognising a Haymaker file, and bringing it up to date."""

import sqlite3
from importlib import resources

from bot.store.errors import StoreError

APPLICATION_ID = 0x4841594D  # "HAYM"


def migrations() -> list[str]:
    folder = resources.files("bot.store") / "migrations"
    scripts = sorted((each for each in folder.iterdir() if each.name.endswith(".sql")), key=lambda each: each.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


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
    scripts = migrations()
    stamps = (f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {len(scripts)}")
    connection.executescript("\n;".join(("BEGIN IMMEDIATE", *scripts[version:], *stamps, "COMMIT")))
