import sqlite3
from contextlib import closing

import pytest

from bot.store import schema


@pytest.fixture
def memory():
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        schema.migrate(db, 0)
        yield db
