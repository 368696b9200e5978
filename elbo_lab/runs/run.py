"""Runs, the jobs behind them and the visitors who own them, as the server sees them."""

import itertools
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from elbo_lab.runs.job import Frame, JobError, Recipe
from elbo_lab.runs.link import WorkerLink

PRESENTING = "presenting"
"""Not a slot, but the tab remembers it like one, so that its loss is noticed too."""

_numbers = itertools.count(1)


class State(StrEnum):
    PAUSED = "paused"
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"  # by an error or the time limit; `Run.message` says which
    LOST = "lost"


@dataclass(eq=False)
class Training:
    """One job in a worker, and the latest that was heard of it. Only the service changes it."""

    recipe: Recipe
    history: tuple[object, ...] | None = None
    """The recipe and all that was done since. Equal histories give equal jobs, so their runs can
    share one. None if it is private."""
    runs: list["Run"] = field(default_factory=list)
    id: int = field(default_factory=lambda: next(_numbers))
    state: State = State.PAUSED
    message: str = ""
    frame: Frame | None = None
    frames: int = 0  # how many have come, so that a drawing can be made once and shared
    steps: int = 0  # made by the time of that frame
    seconds: float = 0.0  # spent running
    trained: float = 0.0  # of those, with the worker ready
    turn_began: float = 0.0  # `trained`, when it last left the queue
    history_ended: float = 0.0  # `trained`, when the last thing in its history was done
    worker: WorkerLink | None = None  # None until it first has to compute something
    last_request: Future[Any] | None = None

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    @property
    def settled(self) -> bool:
        return self.last_request is None or self.last_request.done()

    @property
    def presenting(self) -> bool:
        return all(run.owner.presenting for run in self.runs)

    @property
    def attended(self) -> bool:
        return any(run.owner.present for run in self.runs)


@dataclass(eq=False)
class Run:
    """A visitor's run. Others may share its `training`, until one of them does something to it."""

    owner: "Visitor"
    recipe: Recipe
    training: Training
    id: int = field(default_factory=lambda: next(_numbers))
    notes: dict[str, Any] = field(default_factory=dict)  # for the page's own use

    @property
    def state(self) -> State:
        return self.training.state

    @property
    def message(self) -> str:
        return self.training.message

    @property
    def frame(self) -> Frame | None:
        return self.training.frame

    @property
    def frames(self) -> int:
        return self.training.frames

    @property
    def worker(self) -> WorkerLink | None:
        return self.training.worker

    @property
    def last_request(self) -> Future[Any] | None:
        return self.training.last_request

    @property
    def active(self) -> bool:
        return self.training.active

    @property
    def settled(self) -> bool:
        """Whether the worker has done all that was asked, so that `frame` shows the result."""
        return self.training.settled

    def settle(self, timeout: float | None = None) -> None:
        if self.last_request:
            wait([self.last_request], timeout)

    def ask(self, method: str, *arguments: Any) -> Any:
        """Call a method that leaves the job as it is, and wait for it. May raise `JobError`."""
        training = self.training
        if training.worker is None:
            raise JobError(training.message or "This run has not begun yet.")
        return training.worker.request("ask", training.id, method, *arguments).result()

    def snapshot(self) -> dict[str, bytes]:
        """The options from which the recipe's factory makes this run again, or none."""
        options: dict[str, bytes] = self.ask("snapshot")
        return options


@dataclass(eq=False)
class Visitor:
    """One browser tab, across reloads. Each of its runs sits in a named slot, such as "train"."""

    runs: dict[str, Run] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # every slot that has held a run
    last_seen: float = field(default_factory=time.monotonic)
    present: bool = True
    watch_token: str = ""  # only a presenter has one
    notes: dict[str, Any] = field(default_factory=dict)  # for the pages' own use

    @property
    def presenting(self) -> bool:
        return bool(self.watch_token)
