"""Reading an export from the disk, for `haymaker verify`, in little more memory than its size."""

import codecs
import zipfile
import zlib
from pathlib import Path
from typing import IO

from rules.errors import Refusal

# A usual entry takes under 500 bytes, so this is an encounter of 200,000: a command a minute, for months.
LARGEST_EXPORT = 100 * 2**20
_PIECE = 2**20


def read(path: Path) -> bytearray:
    """Left as UTF-8, since text can take four times the room. A large export arrives zipped."""
    if zipfile.is_zipfile(path):
        data = _unzipped(path)
    else:
        with path.open("rb") as file:
            data = _whole(file, path.stat().st_size)
    if data.startswith(codecs.BOM_UTF8):
        del data[: len(codecs.BOM_UTF8)]
    return data


def _unzipped(path: Path) -> bytearray:
    try:
        with zipfile.ZipFile(path) as archive, archive.open(member := archive.infolist()[0]) as file:
            return _whole(file, member.file_size)
    except (zipfile.BadZipFile, zlib.error, IndexError, RuntimeError, EOFError):
        raise Refusal("The zip file is damaged. Download it again.") from None


def _whole(file: IO[bytes], stated_size: int) -> bytearray:
    data = bytearray()
    while max(stated_size, len(data)) <= LARGEST_EXPORT:  # a pipe states none
        if not (piece := file.read(_PIECE)):
            return data
        data += piece
    raise Refusal(f"An export is at most {LARGEST_EXPORT // 2**20} MB.")
