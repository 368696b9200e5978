"""A live page's timer against the visitor's own clicks, with no browser to space them out."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from benchmarks.client import Session


async def press_among_ticks(url):
    async with Session(url, timeout=30, auto_rerun=False) as session:
        await session.open("train", "dataset=moons&epochs=1000")
        for button, other in [("Start", "Pause"), ("Pause", "Start")] * 4:
            fragment = session.find("train_board").fragment_id
            click = asyncio.create_task(session.click(button))
            while not click.done():
                await asyncio.sleep(0.001)
                await session.tick(fragment)
            await click
            assert session.find(button).proto.disabled
            assert not session.find(other).proto.disabled


def test_a_timer_never_swallows_the_page_that_a_click_drew(server):
    with ThreadPoolExecutor() as apart:  # Playwright has this thread's event loop
        apart.submit(asyncio.run, press_among_ticks(server.url)).result()
