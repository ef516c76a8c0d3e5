import pytest

from tests.support.process import TOKEN, hosting


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path) as host:
        host.expects_errors = False
        yield host
    logs = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("*.log"))
    assert TOKEN not in logs and "Traceback" not in logs, logs
    assert host.expects_errors or " ERROR " not in logs, logs
