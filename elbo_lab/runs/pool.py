"""The worker processes: started when there is work for them, ended when there is none."""

from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import Future

from elbo_lab.runs.job import Frame, Recipe, Report
from elbo_lab.runs.link import WorkerLink
from elbo_lab.runs.run import Run, State, Training

PREVIEWS_KEPT = 32
CROWD = 3  # visitors training at once


class Pool:
    """Used only under the service's lock. `trainings` is a live view of the service's."""

    def __init__(
        self,
        trainings: Collection[Training],
        on_report: Callable[[Report], None],
        on_exit: Callable[[WorkerLink], None],
    ) -> None:
        self.workers: list[WorkerLink] = []
        self._trainings, self._on_report, self._on_exit = trainings, on_report, on_exit
        self._previews: dict[str, Future[Frame]] = {}  # least recently used first
        self._previewed: Recipe | None = None

    @property
    def crowded(self) -> bool:
        active = (each for each in self._trainings if each.active)
        return len({run.owner for each in active for run in each.runs}) >= CROWD

    def pick(self, *, presenting: bool, most: int = 1) -> WorkerLink:
        """Return the least busy worker of a kind, or a new one if all of under `most` are busy."""
        load = Counter(each.worker for each in self._trainings if each.state is State.RUNNING)
        kind = [worker for worker in self.workers if worker.presenting == presenting]
        if len(kind) < most and all(load[worker] for worker in kind):
            new = WorkerLink(
                presenting=presenting, on_report=self._on_report, on_exit=self._on_exit
            )
            self.workers.append(new)
            if presenting and self._previewed:  # so that torch is loaded before Start is pressed
                new.request("preview", self._previewed)
            return new
        return min(kind, key=lambda worker: load[worker])

    def beside(self, run: Run) -> WorkerLink | None:
        """Return the worker that trains another run of this visitor, so that a pair keeps step."""
        busy = (other.worker for other in run.owner.runs.values() if other.active)
        return next((w for w in busy if w and w.presenting == run.owner.presenting), None)

    def preview(self, recipe: Recipe) -> Future[Frame]:
        key, self._previewed = repr(recipe), recipe
        future = self._previews.pop(key, None)
        self._previews[key] = future or self.pick(presenting=False).request("preview", recipe)
        if len(self._previews) > PREVIEWS_KEPT:
            del self._previews[next(iter(self._previews))]
        return self._previews[key]

    def tend(self, *, presenter: bool) -> None:
        """In a lecture, let pages and the presenter come before students' runs. End spare workers.

        Someone who is alone keeps normal priority, or their own browser would slow their run.
        """
        lecture = presenter or self.crowded
        needed = {each.worker for each in self._trainings}
        for worker in list(self.workers):
            if worker.presenting:
                spare = not presenter
            else:
                if lecture:
                    worker.lower_priority()
                last = sum(not other.presenting for other in self.workers) == 1
                spare = not last or (worker.lowered and not lecture)
            if spare and worker not in needed and worker.idle:
                self.dismiss(worker)

    def dismiss(self, worker: WorkerLink) -> None:
        self.workers.remove(worker)
        worker.close()
        self._previews.clear()  # so that the next visitor warms a worker up again
