"""The process that trains: `python -m elbo_lab.runs.worker`.

It takes requests on standard input and answers on standard output, both private pipes to the
server that started it, and exits when that server does. Its running jobs share its time.
"""

import logging
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from elbo_lab.runs.job import GONE, Frame, Job, JobError, Recipe, Report, WorkerReply
from elbo_lab.runs.job_store import CROWDED_OUT, JobStore, budget

SLICE_SECONDS = 0.025
FRAME_SECONDS = 0.22
UNEXPECTED = "Something went wrong in this run. The server's log has the details."

Request = tuple[int, str, tuple[Any, ...]]  # number, a method of Worker, its arguments
log = logging.getLogger(__name__)


def explain(error: Exception) -> str:
    """Return what the visitor may read of an error, and log it if it was not meant for them."""
    if isinstance(error, JobError):
        return str(error)
    log.error("A run failed", exc_info=error)
    return UNEXPECTED


def frame_of(job: Job, kind: str) -> Frame:
    return getattr(job, kind, job.frame)()


class Worker:
    """Serves requests, and between them trains each running job for a slice of time."""

    def __init__(self, jobs: JobStore, send: Callable[[Report | WorkerReply], None]) -> None:
        self._jobs, self._send = jobs, send
        self._running: dict[int, float] = {}  # when each one's next frame is due, in slice order

    def serve(self, requests: SimpleQueue[Request]) -> None:
        while True:
            # One of each in turn, so that neither requests nor training can starve the other.
            if not self._running or not requests.empty():
                self._answer(*requests.get())
            if self._running:
                self._train_slice(next(iter(self._running)))

    def open(self, job_id: int, recipe: Recipe) -> None:
        try:
            self._jobs.add(job_id, recipe)
        except Exception as error:
            self._stop(job_id, error)

    def copy(self, job_id: int, source: int) -> None:
        """Make a paused job that is what another is now."""
        try:
            self._jobs.copy(job_id, source)
        except Exception as error:
            self._send(Report(job_id, None, error=explain(error), lost=True))

    def play(self, job_id: int) -> None:
        if job_id in self._jobs:
            self._running.setdefault(job_id, 0.0)

    def pause(self, job_id: int) -> None:
        self._running.pop(job_id, None)
        if job_id in self._jobs:
            self._report(job_id)

    def suspend(self, job_id: int) -> None:
        """Make way for another job. Unlike `pause`, this measures nothing for the last frame."""
        if self._running.pop(job_id, None) is not None:
            self._report(job_id, "waiting_frame")

    def step(self, job_id: int) -> None:
        if job_id in self._jobs and self._advance(job_id, seconds=0):
            self._report(job_id)

    def ask(self, job_id: int, method: str, *arguments: Any) -> Any:
        if job_id not in self._jobs:
            raise JobError(GONE)
        if method == "snapshot":
            return self._jobs.snapshot(job_id)
        return getattr(self._jobs.get(job_id), method)(*arguments)

    def tell(self, job_id: int, method: str, *arguments: Any) -> None:
        self.ask(job_id, method, *arguments)
        self._report(job_id, "frame" if job_id in self._running else "still_frame")

    def drop(self, job_id: int) -> None:
        self._running.pop(job_id, None)
        self._jobs.remove(job_id)

    def preview(self, recipe: Recipe) -> Frame:
        return frame_of(recipe.build(), "still_frame")

    def task(self, recipe: Recipe) -> Any:
        return recipe.build()

    def _answer(self, number: int, method: str, arguments: tuple[Any, ...]) -> None:
        try:
            self._send(WorkerReply(number, getattr(self, method)(*arguments)))
        except Exception as error:
            self._send(WorkerReply(number, error=explain(error)))
        for job_id in self._jobs.tidy(self._running):
            self._send(Report(job_id, None, error=CROWDED_OUT, lost=True))

    def _train_slice(self, job_id: int) -> None:
        self._running[job_id] = self._running.pop(job_id)
        if not self._advance(job_id, SLICE_SECONDS):
            return
        if self._jobs.get(job_id).finished:
            self.pause(job_id)
        elif (now := time.monotonic()) >= self._running[job_id]:
            self._running[job_id] = now + FRAME_SECONDS * max(1, len(self._running) / 2)
            self._report(job_id, "frame")

    def _advance(self, job_id: int, seconds: float) -> bool:
        """Step at least once and until the time is up. Return whether all went well."""
        end = time.monotonic() + seconds
        try:
            job = self._jobs.get(job_id)
            while not job.finished:
                job.step()
                self._jobs.steps[job_id] += 1
                if time.monotonic() >= end:
                    break
        except Exception as error:
            self._running.pop(job_id, None)
            self._report(job_id)
            self._stop(job_id, error)
            return False
        return True

    def _report(self, job_id: int, kind: str = "still_frame") -> None:
        try:
            job = self._jobs.get(job_id)
            self._send(Report(job_id, frame_of(job, kind), job.finished, self._jobs.steps[job_id]))
        except Exception as error:
            self._stop(job_id, error)

    def _stop(self, job_id: int, error: Exception) -> None:
        self._running.pop(job_id, None)
        self._send(Report(job_id, None, error=explain(error)))


def listen(pipe: BinaryIO, requests: SimpleQueue[Request]) -> None:
    """Pass requests on until the server closes the pipe or dies, then end the process."""
    try:
        with suppress(EOFError):
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server; we follow it out
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the replies
    # Loading NumPy inspects standard input. On Windows that waits for any read of the same pipe to
    # end, and `listen` is always reading (https://github.com/numpy/numpy/issues/24290).
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def send(message: Report | WorkerReply) -> None:
        with suppress(BrokenPipeError):  # the server is gone, and `listen` is about to notice
            outgoing.write(pickle.dumps(message))
            outgoing.flush()

    requests: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=listen, args=(incoming, requests), daemon=True).start()
    Worker(JobStore(budget()), send).serve(requests)


if __name__ == "__main__":
    main()
