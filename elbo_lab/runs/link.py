"""The server's end of a worker process."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from elbo_lab.runs.job import JobError, Report, WorkerReply

LOST = "This run was lost: the process that trained it has ended. Reset clears it."
LOW_PRIORITY = 10  # how much nicer than the server
# Otherwise glibc hands back every batch's memory, and page faults take a third of a run's start.
MALLOC = {"MALLOC_MMAP_THRESHOLD_": str(4 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(32 * 2**20)}


def _environment() -> dict[str, str]:
    """One thread each for torch and numpy, and the server's own import path."""
    threads = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**MALLOC, **os.environ, **threads, "PYTHONPATH": os.pathsep.join(path)}


class WorkerLink:
    """Starts a worker and talks to it without ever making the caller wait.

    A plain subprocess, since `multiprocessing` would run the app's main script again in it.
    """

    def __init__(
        self,
        *,
        presenting: bool,
        on_report: Callable[[Report], None],
        on_exit: Callable[["WorkerLink"], None],
    ) -> None:
        self.presenting = presenting
        self._on_report, self._on_exit = on_report, on_exit
        self.lowered = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "elbo_lab.runs.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_environment(),
        )
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        self._ended = False
        self._waiting: dict[int, Future[Any]] = {}
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        for work, pipe in (self._write, self.process.stdin), (self._read, self.process.stdout):
            threading.Thread(target=work, args=(pipe,), name="run-worker", daemon=True).start()

    @property
    def idle(self) -> bool:
        return not self._waiting

    def request(self, method: str, *arguments: Any) -> Future[Any]:
        """Have the worker call one of its methods. The future may hold a `JobError`."""
        future: Future[Any] = Future()
        with self._lock:
            if self._ended:
                future.set_exception(JobError(LOST))
            else:
                number = next(self._numbers)
                self._outbox.put(pickle.dumps((number, method, arguments)))
                self._waiting[number] = future
        return future

    def lower_priority(self) -> None:
        """Let other processes come first when the cores are busy. It cannot be undone."""
        if hasattr(os, "setpriority") and not self.lowered and not self._ended:
            self.lowered = True
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + LOW_PRIORITY)

    def close(self) -> None:
        self._outbox.put(None)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while message := self._outbox.get():
                pipe.write(message)
                pipe.flush()
                del message  # it may be a whole upload

    def _read(self, pipe: IO[bytes]) -> None:
        try:
            with suppress(EOFError, pickle.UnpicklingError), pipe:
                while True:
                    self._receive(pickle.load(pipe))
        finally:
            self._end()

    def _receive(self, message: Report | WorkerReply) -> None:
        if isinstance(message, Report):
            self._on_report(message)
            return
        with self._lock:
            future = self._waiting.pop(message.request)
        if message.error:
            future.set_exception(JobError(message.error))
        else:
            future.set_result(message.value)

    def _end(self) -> None:
        with self._lock:
            self._ended = True
        self._on_exit(self)
        while self._waiting:
            self._waiting.popitem()[1].set_exception(JobError(LOST))
        self.close()
        self.process.wait()
