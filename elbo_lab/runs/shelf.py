"""A worker's jobs: the recently used ones in memory, the others saved in a temporary folder."""

from collections.abc import Container
from pathlib import Path

from elbo_lab.runs.job import Job, Recipe

IDLE_IN_MEMORY = 3


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._factories: dict[int, str] = {}
        self._loaded: dict[int, Job] = {}  # least recently used first
        self._unsavable: set[int] = set()

    def __contains__(self, run: int) -> bool:
        return run in self._factories

    def add(self, run: int, recipe: Recipe) -> None:
        self._loaded[run] = recipe.build()
        self._factories[run] = recipe.factory

    def get(self, run: int) -> Job:
        if run in self._loaded:
            job = self._loaded.pop(run)
        else:
            job = Recipe(self._factories[run], {"saved": self._file(run).read_bytes()}).build()
            self._file(run).unlink()
        self._loaded[run] = job
        return job

    def remove(self, run: int) -> None:
        self._factories.pop(run, None)
        self._loaded.pop(run, None)
        self._unsavable.discard(run)
        self._file(run).unlink(missing_ok=True)

    def tidy(self, busy: Container[int]) -> None:
        """Move all but the last few idle jobs out of memory."""
        idle = [run for run in self._loaded if run not in busy and run not in self._unsavable]
        for run in idle[:-IDLE_IN_MEMORY]:
            self._unsavable.add(run)  # until shown otherwise, so that a failure is not repeated
            if (saved := self._loaded[run].save()) is not None:
                self._file(run).write_bytes(saved)
                self._unsavable.remove(run)
                del self._loaded[run]

    def _file(self, run: int) -> Path:
        return self._folder / str(run)
