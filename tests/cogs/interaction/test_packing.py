import io
import random
import tracemalloc
import zipfile

import pytest

from cogs.interaction.packing import packed
from rules.errors import Refusal

MEGABYTE = 2**20


async def pieces(megabytes, bits=0):
    """Of each kilobyte, so many bits are noise."""
    noise = random.Random(1)
    for _ in range(megabytes * 1024):
        yield noise.randbytes(bits // 8).ljust(1024, b"x")


@pytest.mark.parametrize(("limit", "name"), [(6, "a.json"), (5, "a.json.zip")])
async def test_a_long_file_is_zipped_only_if_need_be_and_is_never_in_memory(tmp_path, limit, name):
    tracemalloc.start()
    try:
        async with packed(pieces(6, 2048), "a.json", limit * MEGABYTE, tmp_path) as upload:
            assert tracemalloc.get_traced_memory()[1] < 1.5 * MEGABYTE
            assert upload[0] == name and not list(tmp_path.iterdir())
            data = upload[1].read()
    finally:
        tracemalloc.stop()
    content = zipfile.ZipFile(io.BytesIO(data)).read("a.json") if name.endswith("zip") else data
    assert content == b"".join([each async for each in pieces(6, 2048)])


@pytest.mark.parametrize(("folder", "saying"), [(".", "Even zipped.* 1 MB"), ("gone", "cannot prepare that file")])
async def test_a_file_that_cannot_be_sent_is_refused(tmp_path, folder, saying):
    with pytest.raises(Refusal, match=saying):
        async with packed(pieces(2, 8192), "a.json", MEGABYTE, tmp_path / folder):
            pass
