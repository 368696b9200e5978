"""A full lecture hall on one server: `python -m benchmarks.hall [SCENE…]`.

The students run in this process, so they take their share of the same cores.
"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import partial

from benchmarks import visitors
from benchmarks.harness import Server, percentile, report, serve
from benchmarks.visitors import Tally

SECONDS = 40
LONG_RUN = "epochs=1000"


@asynccontextmanager
async def measuring(server: Server) -> AsyncIterator[Tally]:
    """Collect a scene's errors and peak memory, and report them when it ends."""
    tally, memory = Tally(), []

    async def sample() -> None:
        while True:
            memory.append(await asyncio.to_thread(server.megabytes))
            await asyncio.sleep(3)

    sampler = asyncio.create_task(sample())
    yield tally
    sampler.cancel()
    errors = len(tally.errors) + server.log().count("Traceback")
    report(f"  errors {' '.join(tally.errors[:1])}", errors, most=0)
    report("  the slowest page to open", max(tally.openings), "s")
    report("  peak memory", max(memory), "MB", most=1500)


async def editing(server: Server, students: int, seconds: float, tally: Tally) -> float:
    """Return the p95 of the students' edits, in milliseconds."""
    before = len(tally.seconds)
    await asyncio.gather(
        *(visitors.edit_graph(server.url, seconds, tally, n) for n in range(students))
    )
    return 1000 * percentile(tally.seconds[before:], 0.95)


async def edit(server: Server, crowds: tuple[int, ...] = (100,)) -> None:
    """Students edit graphs while the presenter trains."""
    async with (
        measuring(server) as tally,
        visitors.visiting(server.url, "train", LONG_RUN, tally) as presenter,
    ):
        await visitors.present(presenter)
        solo = await visitors.speed(presenter, 15)
        for students in crowds:
            crowd = asyncio.create_task(editing(server, students, SECONDS, tally))
            await asyncio.sleep(visitors.ARRIVAL)
            beside = await visitors.speed(presenter, SECONDS - visitors.ARRIVAL)
            p95 = await crowd
            report(f"{students} students editing every 2 s: p95", p95, "ms", most=300)
            report("  the presenter's share of solo speed", 100 * beside / solo, "%", least=70)
            if p95 > 1000:
                break


async def overload(server: Server) -> None:
    """The same, with more and more students until an edit takes a second."""
    await edit(server, tuple(range(125, 501, 25)))


async def watch(server: Server) -> None:
    async with (
        measuring(server) as tally,
        visitors.visiting(server.url, "train", LONG_RUN, tally) as presenter,
    ):
        query = await visitors.present(presenter)
        rates = await asyncio.gather(
            *(visitors.watch(server.url, query, SECONDS, tally) for _ in range(100))
        )
        report("100 watchers: new frames for the slowest", min(rates), "a second", least=1)


async def drag(server: Server) -> None:
    """A hundred drag the lessons' sliders, while thirty edit graphs."""
    async with measuring(server) as tally:
        crowd = asyncio.gather(*(visitors.drag(server.url, SECONDS, tally, n) for n in range(100)))
        p95 = await editing(server, 30, SECONDS, tally)
        report("100 drag sliders: p95 of 30 others' graph edits", p95, "ms")
        previews = [1000 * seconds for times in await crowd for seconds in times]
        report("  a slider's preview: median", percentile(previews, 0.5), "ms")
        report("  a slider's preview: p95", percentile(previews, 0.95), "ms")


async def huge(server: Server) -> None:
    """Two work flat out on the largest graphs allowed, while thirty edit ordinary ones."""
    async with measuring(server) as tally:
        seconds = SECONDS + visitors.ARRIVAL
        two = asyncio.gather(
            *(visitors.edit_huge_graph(server.url, seconds, tally, n) for n in range(2))
        )
        p95 = await editing(server, 30, SECONDS, tally)
        report("2 edit huge graphs: p95 of 30 others' graph edits", p95, "ms")
        report("  the slowest edit", 1000 * max(tally.seconds), "ms")
        clicks = [1000 * seconds for times in await two for seconds in times]
        report("  a click on a huge graph: median", percentile(clicks, 0.5), "ms")


async def start(server: Server, starters: int = 30) -> None:
    """Students with settings of their own press Start at one instant, while thirty edit graphs."""
    together, leave = asyncio.Barrier(starters), asyncio.Event()
    turns: list[float] = []
    async with measuring(server) as tally:
        crowd = asyncio.gather(
            *(visitors.train(server.url, n, tally, together, leave, turns) for n in range(starters))
        )
        p95 = await editing(server, 30, SECONDS, tally)
        report(
            f"{starters} press Start together: p95 of 30 others' graph edits", p95, "ms", most=500
        )
        report("  the slowest edit", 1000 * max(tally.seconds), "ms")
        deadline = time.monotonic() + 15 * starters
        while len(turns) < starters and not crowd.done() and time.monotonic() < deadline:
            await asyncio.sleep(1)
        leave.set()
        await crowd
        report("  got their turn", len(turns), least=starters)
        report("  the longest wait", max(turns), "s")


SCENES: dict[str, Callable[[Server], Coroutine[None, None, None]]] = {
    "edit": edit,
    "watch": watch,
    "drag": drag,
    "huge": huge,
    "start": start,
    "rush": partial(start, starters=100),
    "break": overload,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=list(SCENES), help=", ".join(SCENES))
    for scene in parser.parse_args().scenes:
        with serve(env=visitors.ENV) as server:
            asyncio.run(SCENES[scene](server))


if __name__ == "__main__":
    main()
