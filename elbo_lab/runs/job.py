"""What the run service needs from something that trains."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Protocol

GONE = "This run is gone."

Frame = Any
"""What a job shows of itself: a record of the job's own, which the service only passes on."""


class JobError(Exception):
    """A job cannot be made or cannot go on. The message is written for the visitor."""


class Job(Protocol):
    """Something that trains in small steps. It lives in a worker process and may use torch."""

    @property
    def finished(self) -> bool:
        """Whether there is nothing left to do."""

    def step(self) -> None:
        """Make one small update. The Step button calls this once, a running job over and over."""

    def frame(self) -> Frame:
        """Return what there is to draw, as plain data and numpy arrays but no tensors.

        A job that cuts corners here for speed may also have a `still_frame`, which is used instead
        when it is paused, and a `waiting_frame`, for when it has to make way for another job.
        """

    def save(self) -> bytes | None:
        """Return the whole job, for its factory to take as `saved=`, or None if it cannot be saved.

        An idle job that can be saved leaves memory when others need the room. It may also have
        `extras`, bytes that it can do without: they come back as `extras=` if there was room.
        """


@dataclass(frozen=True)
class Recipe:
    """How to make a job: "module:factory", named so that the server need not import it."""

    factory: str
    options: Mapping[str, Any] = field(default_factory=dict)
    shared: bool = False
    """Whether visitors with equal recipes may share one job. It must then follow from the recipe
    alone, go on exactly after `save`, and change through `RunService.tell` only."""

    def build(self) -> Job:
        job: Job = resolve_name(self.factory)(**self.options)
        return job

    def without_files(self) -> "Recipe":
        """Return the recipe less any uploaded bytes, which are too large to keep around."""
        kept = {name: value for name, value in self.options.items() if not isinstance(value, bytes)}
        return replace(self, options=kept)


@dataclass(frozen=True)
class Report:
    """A worker's news of one job. `frame` is None when an error left nothing new to draw."""

    job: int
    frame: Frame | None
    finished: bool = False
    steps: int = 0
    error: str = ""
    lost: bool = False  # the job is gone, so it cannot even be saved


@dataclass(frozen=True)
class WorkerReply:
    """A worker's answer to one request."""

    request: int
    value: Any = None
    error: str = ""
