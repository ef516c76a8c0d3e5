"""A long run of automatic actions is one entry, which can take megabytes."""

import json
import re
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.store import history
from cogs.views.words import story
from rules.record import codec
from tests.support.table import DUEL

COPIES = 2000


@pytest.fixture
async def huge(table):
    """Entries 5 to 7 each hold one kick many times over."""
    await table.do(*DUEL, "ann /kick target:Bob | d20 14", "gm /undo", "ann /roll dice:d6 | d6 1")
    with closing(sqlite3.connect(table.database)) as db, db:
        [(line, *lists)] = db.execute("SELECT line, rolls, events FROM entries WHERE n = 5")
        lists = [json.dumps(json.loads(each) * COPIES).encode() for each in lists]
        db.execute("UPDATE entries SET line = ?, rolls = ?, events = ? WHERE n >= 5", (line, *lists))
    return table


@pytest.fixture
def work(monkeypatch):
    """How many bytes each slice decodes, and the threads on which entries are put in words."""
    slices, threads = [], set()
    entries, decode, phrases = history._entries, codec.decode_events, story._phrases

    def decoding(data):
        slices[-1] += len(data)
        return decode(data)

    monkeypatch.setattr(history, "_entries", lambda *args, **named: slices.append(0) or entries(*args, **named))
    monkeypatch.setattr(codec, "decode_events", decoding)
    monkeypatch.setattr(story, "_phrases", lambda *args: threads.add(threading.current_thread()) or phrases(*args))
    return slices, threads


def size_of_one(table):
    with closing(sqlite3.connect(table.database)) as db:
        return db.execute("SELECT length(events) FROM entries WHERE n = 5").fetchone()[0]


async def test_a_page_decodes_only_what_it_shows_and_paging_misses_nothing(huge, work):
    seen = []
    for line in ("/history show", *["[Older]"] * 3, *["[Newer]"] * 3, "/history show entry:6"):
        seen.append("".join(re.findall(r"^#(\d) ·", await huge.do(f"eve {line}"), re.MULTILINE)))
    assert seen == ["7", "6", "5", "4321", "5", "6", "7", "6"] and "…" in huge.said
    assert max(work[0]) < size_of_one(huge) / 2 and threading.main_thread() not in work[1]


@pytest.mark.parametrize("kind", ["json", "csv", "markdown"])
async def test_an_export_is_whole_and_takes_one_at_a_time_off_the_event_loop(huge, work, kind):
    text = (await huge.file(f"eve /history export format:{kind}")).decode()
    assert text.count("Ann kicks Bob") == 3 * COPIES
    assert max(work[0]) == size_of_one(huge) and threading.main_thread() not in work[1]


async def test_the_dice_report_goes_by_bytes_too(huge, monkeypatch):
    monkeypatch.setattr(history, "SLICE_BYTES", 1000)
    assert len(await huge.bot.database.read(history.rolls_after, huge.channel().id, 4, 300)) == 1
    assert f"d20, {3 * COPIES:,} rolls" in await huge.do("eve /history dice") or f"{3 * COPIES} rolls" in huge.said
