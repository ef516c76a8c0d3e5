"""Every use of what discord.py and aiosqlite do not promise. tests/bot/test_internals.py tries each."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

import aiosqlite

T = TypeVar("T")


class Connection(aiosqlite.Connection):
    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """A whole function on the connection's thread, where aiosqlite alone would hop there for each statement."""
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result
