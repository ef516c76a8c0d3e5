"""Making a long file fit an upload, without holding it in memory."""

import asyncio
import shutil
import zipfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from cogs.views.post import Upload
from rules.errors import Refusal

IN_MEMORY_UP_TO = 256 * 2**10
_WRITTEN_AT_ONCE = 32 * 2**10  # zipping more would hold up the event loop


@asynccontextmanager
async def packed(pieces: AsyncIterator[bytes], name: str, limit: int, folder: Path) -> AsyncIterator[Upload]:
    """The file as it is if it fits, or else zipped. A long one lies in `folder`, nameless, while this is open."""
    with (
        SpooledTemporaryFile(IN_MEMORY_UP_TO, dir=str(folder)) as plain,
        SpooledTemporaryFile(IN_MEMORY_UP_TO, dir=str(folder)) as zipped,
    ):
        try:
            if await _fits(pieces, plain, plain, limit):
                upload = _upload(name, plain)
            else:
                await _zip(plain, pieces, name, zipped, limit)
                upload = _upload(f"{name}.zip", zipped)
        except OSError as error:
            raise Refusal(
                f"I cannot prepare that file: {error.strerror}. Please tell whoever hosts this bot."
            ) from None
        yield upload


async def _fits(pieces: AsyncIterator[bytes], into: IO[bytes], measured: IO[bytes], limit: int) -> bool:
    async for piece in pieces:
        if len(piece) > _WRITTEN_AT_ONCE:
            await asyncio.to_thread(into.write, piece)
        else:
            into.write(piece)
        if measured.tell() > limit:
            return False
    return True


async def _zip(start: IO[bytes], rest: AsyncIterator[bytes], name: str, output: IO[bytes], limit: int) -> None:
    start.seek(0)
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive, archive.open(name, "w") as member:
        await asyncio.to_thread(lambda: shutil.copyfileobj(start, member))
        await _fits(rest, member, output, limit)
    if output.tell() > limit:
        raise Refusal(f"Even zipped, that is over the upload limit of {round(limit / 2**20)} MB. Try format:csv.")


def _upload(name: str, file: IO[bytes]) -> Upload:
    is_short = file.tell() <= IN_MEMORY_UP_TO
    file.seek(0)
    return name, file.read() if is_short else file
