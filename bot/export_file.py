"""Reading an export from the disk, for `haymaker verify`, in little more memory than its size."""

import codecs
import zipfile
import zlib
from pathlib import Path
from typing import IO

from rules.errors import Refusal
from rules.sheets.decoding import decode

# An entry takes under 500 bytes, so this is an encounter of 200,000: a command a minute, day and night, for months.
LARGEST_EXPORT = 100 * 2**20
_PIECE = 2**20


def read(path: Path) -> bytearray | str:
    """As UTF-8 if that is what it is, since text can take four times the room. A large export arrives zipped."""
    data = _unzipped(path) if zipfile.is_zipfile(path) else _plain(path)
    return data if _is_plain_utf8(data) else decode(bytes(data))


def _plain(path: Path) -> bytearray:
    with path.open("rb") as file:
        return _whole(file, path.stat().st_size)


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


def _is_plain_utf8(data: bytearray) -> bool:
    if not data.startswith(b"{") or b"\0" in data or data.endswith(b"\x1a"):
        return False
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _PIECE):
            decoder.decode(data[start : start + _PIECE])
    except UnicodeDecodeError:
        return False
    return True
