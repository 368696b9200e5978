"""The run service: who trains now, who waits, who shares a job, and when a run is let go.

A seed gives one run. So runs with equal recipes share one job for as long as the same is done to
them, and a run whose owner does something else gets a copy.
"""

import logging
import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from elbo_lab.course.schema import Limits
from elbo_lab.runs.job import GONE, Frame, JobError, Recipe, Report
from elbo_lab.runs.link import LOST, WorkerLink
from elbo_lab.runs.pool import Pool
from elbo_lab.runs.run import PRESENTING, Run, State, Training, Visitor
from elbo_lab.runs.tasks import TaskProcess

TICK_SECONDS = 0.25
TURN_GROWTH = 3  # a turn is this many times as long as all of the job's earlier ones
FIRST_STEPS = 50  # enough for a curve: a first turn waits for them,
FIRST_TURN_STRETCH = 3  # until it is this many times its usual length
CROWD_JOINS_LATER = 5  # times `Budget.join_seconds`
SWITCH_SECONDS = 0.5  # about what it takes a worker to make or reload a job
log = logging.getLogger(__name__)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Budget:
    """What the server spends on training. A presenter is outside the first three."""

    runs: int = Limits().runs_at_once
    turn_seconds: float = Limits().turn_seconds  # before a run makes way for one that waits
    run_seconds: float = Limits().run_minutes * 60  # in all, for one run
    workers: int = min(_cores(), 4)
    first_turn_seconds: float = 1.25  # about what the default VAE needs, on half a core
    join_seconds: float = 1  # how far a job may have got for an equal run to share it
    away_seconds: float = 15  # a closed tab's runs stop after this long,
    forget_seconds: float = 300  # and are gone after this long,
    presenter_forget_seconds: float = 3600  # or this, so that a watch link outlasts a break


# A watch token is read from the back row, so no two of its signs look alike. It has 39 bits.
CODE_LETTERS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 8


class RunService:
    """Owns every run. Safe to call from any thread; only `load` and `task` wait for a worker."""

    def __init__(self, budget: Budget, connected: Callable[[str], bool]) -> None:
        """`connected` says whether the tab with a token is still open, which renews its lease."""
        self.budget, self._connected = budget, connected
        self._lock = threading.RLock()
        self._visitors: dict[str, Visitor] = {}
        self._trainings: dict[int, Training] = {}
        self._queue: list[Training] = []
        self._pool = Pool(self._trainings.values(), self._on_report, self._on_exit)
        self._small_tasks, self._large_tasks = TaskProcess(), TaskProcess()
        self._closed = threading.Event()
        threading.Thread(target=self._tick, name="run-service", daemon=True).start()

    # Visitors

    def visitor(self, token: str) -> Visitor:
        """Return the visitor whose tab holds this secret token, and who is present now."""
        with self._lock:
            visitor = self._visitors.setdefault(token, Visitor())
            visitor.last_seen, visitor.present = time.monotonic(), True
            return visitor

    def known(self, token: str) -> Visitor | None:
        return self._visitors.get(token)

    def leave(self, token: str) -> None:
        """Forget a visitor and all their runs."""
        with self._lock:
            if visitor := self._visitors.pop(token, None):
                visitor.watch_token = ""
                for slot in list(visitor.runs):
                    self.remove(visitor, slot)

    def present(self, visitor: Visitor) -> None:
        """Make a visitor a presenter, and start the worker that students never share."""
        with self._lock:
            visitor.watch_token = visitor.watch_token or "".join(
                secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)
            )
            visitor.used.add(PRESENTING)
            self._pool.pick(presenting=True)
            for run in visitor.runs.values():  # a job shared with students would wait with them
                was_active = run.active
                self._branch(run, "present")
                if was_active:
                    self.start(run)
            self._schedule()

    def stop_presenting(self, visitor: Visitor) -> None:
        """End the watch link. The visitor's runs pause, since they now count as a student's."""
        with self._lock:
            visitor.watch_token = ""
            for run in visitor.runs.values():
                self.pause(run)

    def presenter(self, watch_token: str) -> Visitor | None:
        with self._lock:
            presenters = [visitor for visitor in self._visitors.values() if visitor.presenting]
        given = watch_token.encode()
        return next(
            (p for p in presenters if secrets.compare_digest(p.watch_token.encode(), given)), None
        )

    # Runs

    def open(self, visitor: Visitor, slot: str, recipe: Recipe) -> Run:
        """Put a new paused run in a slot, in place of any other. Its job is made when needed."""
        with self._lock:
            self.remove(visitor, slot)
            public = recipe.without_files()
            training = Training(recipe, (recipe,) if recipe.shared and recipe == public else None)
            run = visitor.runs[slot] = Run(visitor, public, training)
            training.runs.append(run)
            self._trainings[training.id] = training
            visitor.used.add(slot)
            return run

    def load(self, visitor: Visitor, slot: str, recipe: Recipe) -> Run:
        """Like `open`, but make the job now. If that raises `JobError`, the slot is untouched."""
        trial = secrets.token_hex(8)
        with self._lock:
            if visitor not in self._visitors.values():  # gone while a task was under way
                raise JobError("This tab was away for too long. Reload the page.")
            run = self.open(visitor, trial, recipe)
            run.training.history = None
            self._request(run.training, "pause")
        run.settle()
        if run.frame is None:
            message = run.message
            self.remove(visitor, trial)
            raise JobError(message)
        self.move(visitor, trial, slot)
        return run

    def task(self, recipe: Recipe, *, large: bool) -> Any:
        """Call a function where it holds up no run. Small tasks never wait for large ones."""
        return (self._large_tasks if large else self._small_tasks).run(recipe)

    def replace(self, slot: str, run: Run, copy_slot: str, as_of: Future[Any] | None) -> bool:
        """Put a copy in a run's place, unless the run has moved on since the request `as_of`."""
        with self._lock:
            unchanged = run.owner.runs.get(slot) is run and run.last_request is as_of
            if unchanged:
                self.move(run.owner, copy_slot, slot)
            else:
                self.remove(run.owner, copy_slot)
            return unchanged

    def move(self, visitor: Visitor, source: str, target: str) -> None:
        with self._lock:
            self.remove(visitor, target)
            visitor.runs[target] = visitor.runs.pop(source)
            visitor.used.add(target)

    def remove(self, visitor: Visitor, slot: str) -> None:
        with self._lock:
            if run := visitor.runs.pop(slot, None):
                gone = Training(run.recipe, state=State.STOPPED, message=GONE, frame=run.frame)
                self._attach(run, gone)
                self._schedule()

    def start(self, run: Run) -> None:
        with self._lock:
            if run.state is State.PAUSED and (own := self._branch(run, "start")):
                self._set_state(own, State.QUEUED)
                self._schedule()

    def pause(self, run: Run) -> None:
        with self._lock:
            if run.active and (own := self._branch(run, "pause")):
                self._halt(own, State.PAUSED)
            self._schedule()

    def step(self, run: Run) -> None:
        """Pause, and make one step. That is too little work to queue for."""
        with self._lock:
            self.pause(run)
            if run.state is State.PAUSED and (own := self._branch(run, "step")):
                self._request(own, "step")

    def tell(self, run: Run, method: str, *arguments: Any) -> None:
        """Call a method that changes the job; a new frame follows."""
        with self._lock:
            if run.training.id not in self._trainings or run.state is State.LOST:
                return
            if run.active and len(run.training.runs) > 1:
                self.pause(run)
                self.tell(run, method, *arguments)
                self.start(run)
            elif own := self._branch(run, (method, *arguments)):
                self._request(own, "tell", method, *arguments)

    def place(self, run: Run) -> int:
        """Return a run's place in the queue, from 1, or 0 if it is not waiting."""
        with self._lock:
            waiting = self._waiting()
            return waiting.index(run.training) + 1 if run.training in waiting else 0

    def wait_seconds(self, run: Run) -> float:
        """Estimate how long it is until a waiting run's turn, if nobody else comes or goes."""
        with self._lock:
            waiting = self._waiting()[: self.place(run)]
            turns = [(each, each.trained - each.turn_began) for each in self._students_running()]
            if not waiting or not turns:
                return 0
            for following in waiting:
                left = [max(self._turn_left(*turn, following), 0) for turn in turns]
                soonest = min(left)
                turns[left.index(soonest)] = following, -soonest - SWITCH_SECONDS
            return soonest

    def preview(self, recipe: Recipe) -> Future[Frame]:
        """Return a job's first frame, made once for everyone. Asking also warms a worker up."""
        with self._lock:
            return self._pool.preview(recipe)

    def counts(self) -> dict[str, int]:
        with self._lock:
            states = Counter(run.state for each in self._trainings.values() for run in each.runs)
            return {
                "visitors": len(self._visitors),
                "runs": states.total(),
                "jobs": len(self._trainings),
                "workers": len(self._pool.workers),
                **{state.value: states[state] for state in State},
            }

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            for token in list(self._visitors):
                self.leave(token)
            for worker in list(self._pool.workers):
                self._pool.dismiss(worker)
        for process in self._small_tasks, self._large_tasks:
            process.tend(linger=0)

    # Sharing

    def _branch(self, run: Run, action: object) -> Training | None:
        """Return a training that this run has to itself, on which the caller must do the action.

        Return None if the run could instead join one on which the same has just been done.
        """
        source = run.training
        if source.history is None or source.message or run.owner.presenting:
            history = None
        elif source.worker is None and action == "pause":  # it had not begun
            history = source.history[:1]
        elif source.active:  # all who act between two of its frames get the same moment
            history = (*source.history, (source.id, source.frames), action)
        else:
            history = (*source.history, action)
        if history and (twin := self._joinable(history)):
            self._attach(run, twin)
            return None
        if len(source.runs) > 1:
            self._attach(run, self._copy(source))
        run.training.history, run.training.history_ended = history, source.trained
        return run.training

    def _joinable(self, history: tuple[object, ...]) -> Training | None:
        """Find a training with this history that has not got far since.

        To join late is to miss the first seconds, so the limit is higher in a crowd only.
        """
        most = self.budget.join_seconds * (CROWD_JOINS_LATER if self._pool.crowded else 1)
        lead = {
            each: each.trained - each.history_ended
            for each in self._trainings.values()
            if each.history == history and not each.message
            if each.active or history[-1] != "start"
        }
        return min(
            (each for each in lead if lead[each] <= most), key=lead.__getitem__, default=None
        )

    def _copy(self, source: Training) -> Training:
        copy = Training(
            source.recipe,
            state=State.PAUSED if source.active else source.state,
            message=source.message,
            frame=source.frame,
            frames=source.frames,
            steps=source.steps,
            seconds=source.seconds,
            trained=source.trained,
            worker=source.worker,
        )
        self._trainings[copy.id] = copy
        if copy.worker:
            self._request(copy, "copy", source.id)
        return copy

    def _attach(self, run: Run, training: Training) -> None:
        """Move a run to a training, and drop the one that it leaves if nobody else has that."""
        left, run.training = run.training, training
        training.runs.append(run)
        left.runs.remove(run)
        if not left.runs:
            self._set_state(left, State.STOPPED)
            del self._trainings[left.id]
            if left.worker:
                left.worker.request("drop", left.id)

    # The queue

    def _waiting(self) -> list[Training]:
        """In the order in which they came, but those that have never trained first."""
        attended = (each for each in self._queue if each.attended)
        return sorted(attended, key=lambda each: each.trained > 0)

    def _running(self) -> list[Training]:
        return [each for each in self._trainings.values() if each.state is State.RUNNING]

    def _students_running(self) -> list[Training]:
        return [each for each in self._running() if not each.presenting]

    def _turn_left(self, training: Training, used: float, following: Training) -> float:
        """Turns begin short and grow, so that a whole class soon has its first curves."""
        before = training.turn_began if training.state is State.RUNNING else training.trained
        earned = TURN_GROWTH * before if following.trained else 0
        first = self.budget.first_turn_seconds
        if training.state is State.RUNNING and training.steps < FIRST_STEPS:
            first = min(max(first, used + TICK_SECONDS), FIRST_TURN_STRETCH * first)
        return min(max(earned, first), self.budget.turn_seconds) - used

    def _schedule(self) -> None:
        """Start waiting jobs in order. With no room, one that has had its turn goes to the back."""
        running = self._students_running()
        for training in self._waiting():
            if not training.presenting:
                if len(running) >= self.budget.runs:
                    left = {
                        each: self._turn_left(each, each.trained - each.turn_began, training)
                        for each in running
                    }
                    if left[due := min(left, key=left.__getitem__)] > 0:
                        continue
                    self._halt(due, State.QUEUED)
                    running.remove(due)
                running.append(training)
            self._request(training, "play")
            self._set_state(training, State.RUNNING)
            training.turn_began = training.trained

    def _halt(self, training: Training, state: State, message: str = "") -> None:
        if training.worker:
            self._request(training, "suspend" if state is State.QUEUED else "pause")
        self._set_state(training, state, message)

    def _set_state(self, training: Training, state: State, message: str = "") -> None:
        if training.state is State.QUEUED:
            self._queue.remove(training)
        training.state, training.message = state, message
        if state is State.QUEUED:
            self._queue.append(training)

    # Time

    def _tick(self) -> None:
        before = time.monotonic()
        while not self._closed.wait(TICK_SECONDS):
            now = time.monotonic()
            try:
                with self._lock:
                    self._renew_leases(now)
                    self._charge(min(now - before, 5))  # a sleeping laptop trains nothing
                    self._schedule()
                    self._pool.tend(presenter=any(v.presenting for v in self._visitors.values()))
                for process in self._small_tasks, self._large_tasks:
                    process.tend()
            except Exception:
                log.exception("The run service missed a tick")
            before = now

    def _renew_leases(self, now: float) -> None:
        for token, visitor in list(self._visitors.items()):
            if self._connected(token):
                visitor.last_seen = now
            away = now - visitor.last_seen
            visitor.present = away < self.budget.away_seconds
            if visitor.presenting:
                patience = self.budget.presenter_forget_seconds
            else:
                patience = self.budget.forget_seconds if visitor.runs else self.budget.away_seconds
            if away >= patience:
                self.leave(token)

    def _charge(self, seconds: float) -> None:
        for training in self._running():
            training.seconds += seconds
            if training.settled:  # a turn is not used up while the worker is still getting ready
                training.trained += seconds
            if training.seconds >= self.budget.run_seconds and not training.presenting:
                limit = (
                    f"This server trains one run for at most {self.budget.run_seconds:g} seconds."
                )
                self._halt(training, State.STOPPED, limit)
            elif not training.attended:
                self._halt(training, State.QUEUED)  # and goes on by itself if the tab comes back

    # Workers

    def _request(self, training: Training, method: str, *arguments: Any) -> None:
        if training.worker is None:
            most = 1 if training.presenting else min(self.budget.workers, self.budget.runs)
            training.worker = self._pool.beside(training.runs[0]) or self._pool.pick(
                presenting=training.presenting, most=most
            )
            training.worker.request("open", training.id, training.recipe)
            training.recipe = training.recipe.without_files()
        training.last_request = training.worker.request(method, training.id, *arguments)

    def _on_report(self, report: Report) -> None:
        with self._lock:
            if (training := self._trainings.get(report.job)) is None:
                return
            if report.frame is not None:
                training.frame, training.steps = report.frame, report.steps
                training.frames += 1
            if report.error:
                self._set_state(
                    training, State.LOST if report.lost else State.STOPPED, report.error
                )
            elif report.finished and training.state not in (State.STOPPED, State.LOST):
                self._set_state(training, State.FINISHED)
            elif training.state is State.FINISHED:  # `tell` gave it more to do
                training.state = State.PAUSED
            self._schedule()  # a first turn may have waited for this frame

    def _on_exit(self, worker: WorkerLink) -> None:
        with self._lock:
            if worker not in self._pool.workers:
                return
            log.error("A training process ended unexpectedly")
            self._pool.dismiss(worker)
            for training in self._trainings.values():
                if training.worker is worker:
                    self._set_state(training, State.LOST, LOST)
