import asyncio
import threading

from bot.limits.background import BackgroundWork


async def test_quick_work_never_queues_behind_heavy_work_even_the_same_users():
    work, may_end = BackgroundWork(), threading.Event()
    imports = [asyncio.create_task(work.heavy.run(user, lambda: may_end.wait(20))) for user in (1, 2)]
    await asyncio.sleep(0)
    await work.quick.run(1, may_end.set)
    assert await asyncio.gather(*imports) == [True, True]
