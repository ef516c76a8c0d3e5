import logging
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.table import Table

FUZZING = bool(os.environ.get("HAYMAKER_FUZZ"))
settings.register_profile(
    "haymaker",
    max_examples=20_000 if FUZZING else 300,
    derandomize=not FUZZING,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("haymaker")


class ErrorLog(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.seen = []

    def emit(self, record):
        self.seen.append(self.format(record))

    def take(self):
        """For a test that expects an error."""
        seen, self.seen = self.seen, []
        return "\n".join(seen)


@pytest.fixture(autouse=True)
def error_log():
    """discord.py only logs what goes wrong in a button or a suggestion, so any ERROR record fails the test."""
    log = ErrorLog()
    logging.getLogger().addHandler(log)
    yield log
    logging.getLogger().removeHandler(log)
    assert not log.seen


@pytest.fixture
async def table(tmp_path, error_log):
    table = Table(tmp_path / "test.db")
    async with table.running():
        yield table
