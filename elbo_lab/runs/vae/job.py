"""A VAE in training, as the run service sees it. This module runs in a worker process."""

import math
import pickle
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

import vae_core
from elbo_lab.course.limits import SizeLimits
from elbo_lab.runs.job import JobError
from elbo_lab.runs.vae.frames import Spaces, VaeFrame, WholeRun
from elbo_lab.runs.vae.held_table import HeldTable, facts, restore
from elbo_lab.runs.vae.views import GAP_POINTS, Views, curves, gap_curves, thinned
from vae_core import GapPoint, Settings, Trainer, VaeError
from vae_core.evidence import is_exact
from vae_core.notation import Notation
from vae_core.notebook import notebook
from vae_core.saved.run_file import write_run
from vae_core.timeline import Moment, Timeline

GAP_SECONDS = 1.0  # between measurements of the gap, unless they would then take more than
GAP_SHARE = 0.08  # this share of the time
VIEW_SECONDS = 0.45  # likewise for the latent map and the other slower views
VIEW_SHARE = 0.03
SMALL_VIEW_SHARE = 0.3  # points and tables train in seconds, and their views are what one watches
SPEED_SECONDS = 6.0  # the speed shown is the mean over this long


@contextmanager
def for_the_visitor() -> Iterator[None]:
    """Pass on `vae_core`'s errors, whose messages are written to be shown."""
    try:
        yield
    except VaeError as error:
        raise JobError(str(error)) from error


class PeriodicTask:
    """Paces work on the side: every so often, but in the long run for only a share of the time."""

    def __init__(self, seconds: float, share: float, first: float = 0.0) -> None:
        self._seconds, self._share = seconds, share
        self.due = self.due_if_urgent = first

    @contextmanager
    def done_at(self, now: float) -> Iterator[None]:
        start = time.thread_time()
        yield
        cost = time.thread_time() - start
        # At first the wait is tied to the run's age, since that is when the most changes.
        affordable = min(cost / self._share - cost, 3 * now)
        self.due = now + max(min(self._seconds - cost, now), affordable)
        self.due_if_urgent = min(self.due, now + max(self._seconds, 2 * cost))


class VaeJob:
    def __init__(self, trainer: Trainer, moments: dict[int, Moment] | None = None) -> None:
        self.trainer = trainer
        self.timeline = Timeline(trainer, moments)
        self._views = Views(trainer)
        self._spaces: Spaces | None = None
        self._trained = 0.0  # processor seconds spent in steps: the clock for the periodic tasks
        self._gap = PeriodicTask(GAP_SECONDS, GAP_SHARE, first=0.25)
        images = trainer.dataset.kind == "images"
        self._redraw = PeriodicTask(VIEW_SECONDS, VIEW_SHARE if images else SMALL_VIEW_SHARE)
        self._seen: deque[tuple[float, int]] = deque()  # when, and how many observations by then

    @property
    def finished(self) -> bool:
        return self.trainer.finished and not self.trainer.diverged

    @property
    def _frozen(self) -> bool:
        return self.trainer.settings.frozen(self.trainer.epoch)

    def step(self) -> None:
        start, was_frozen = time.thread_time(), self._frozen
        with for_the_visitor():
            self.trainer.step()
        self._trained += time.thread_time() - start
        self.timeline.follow()
        if self.trainer.finished or self._frozen != was_frozen:  # the gap shrinks from here on
            self._present()
        elif self.trainer.steps in self.timeline.moments and self._trained >= self._gap_due:
            with self._gap.done_at(self._trained):
                self.timeline.measured(self.trainer.steps)

    @property
    def _gap_due(self) -> float:
        """Sooner while the curves wait for log p(o), as in `readouts.beneath_the_evidence`."""
        history = self.trainer.history
        held = history.gaps and history.points[-1].test.elbo > history.gaps[-1].log_evidence
        return self._gap.due_if_urgent if held else self._gap.due

    def frame(self) -> VaeFrame:
        if self._trained >= self._redraw.due:
            with self._redraw.done_at(self._trained):
                self._spaces = self._views.spaces()
        latest = next((gap for gap in reversed(self.trainer.history.gaps) if gap.point), None)
        frame = self._frame(self._views, self._spaces or self._views.spaces(), latest)
        return replace(frame, speed=self._speed())

    def waiting_frame(self) -> VaeFrame:
        frame = replace(self.frame(), speed=None)
        self._seen.clear()
        return frame

    def still_frame(self) -> VaeFrame:
        """Return a frame in which every number and picture is of the weights as they are now."""
        self._seen.clear()
        self._spaces = self._views.spaces()
        return self._frame(self._views, self._spaces, self._present().gap)

    def frame_at(self, step: int) -> VaeFrame:
        """Return the frame of the kept moment nearest to `step`. Its curves are the whole run's."""
        moment = self.timeline.measured(step := self.timeline.nearest(step))
        now = step == self.trainer.steps
        views = self._views if now else self._views.of(self.timeline.model_at(step))
        spaces = views.spaces()
        latents = replace(spaces.latents, kl=np.array(moment.kl_per_dimension))
        frame = self._frame(views, replace(spaces, latents=latents), moment.gap)
        progress = min(1.0, step / self.trainer.total_steps)
        return replace(frame, steps=step, epoch=moment.point.epoch, progress=progress)

    def save(self) -> bytes:
        return vae_core.save_run(self.trainer)

    def save_at(self, step: int) -> bytes:
        """Return the kept moment nearest to `step` as a saved run, for looking into."""
        return write_run(self.timeline.run_at(self.timeline.nearest(step)))

    def extras(self) -> bytes:
        """Return the timeline as a pickle, which never leaves the server."""
        return pickle.dumps(self.timeline.moments)

    def curves_csv(self) -> str:
        return self.trainer.curves_csv()

    def extend(self, epochs: int) -> None:
        with for_the_visitor():
            self.trainer.extend(epochs)

    def finish(self, seconds: float) -> str:
        """Train to the end, or else say why not. Nothing is measured by the clock meanwhile, so
        the same moments are kept each time."""
        self._gap.due = self._gap.due_if_urgent = math.inf
        end = time.monotonic() + seconds
        try:
            while not self.finished:
                if time.monotonic() > end:
                    return "This run was stopped at the course's time limit."
                self.step()
        except JobError as error:
            return str(error)
        return ""

    def every_frame(self) -> list[VaeFrame]:
        """Return a frame for each kept moment. The last is the present."""
        self._present()
        *earlier, _ = sorted(self.timeline.moments)
        for step in earlier:  # first, so that each frame has the whole curve of the gap
            self.timeline.measured(step)
        last = self.still_frame()
        return [*map(self.frame_at, earlier), last]

    def _present(self) -> Moment:
        self.timeline.keep(self.trainer.now())
        return self.timeline.measured(self.trainer.steps)

    def _frame(self, views: Views, spaces: Spaces, equation: GapPoint | None) -> VaeFrame:
        trainer, exact = self.trainer, is_exact(self.trainer.model)
        # A blown-up decoder gets only the bound, which must not be drawn as log p(o).
        gaps = [gap for gap in trainer.history.gaps if gap.point and gap.exact == exact]
        shown = thinned(gaps, GAP_POINTS)
        marked = [each.point for each in shown if each.point]
        marked += [moment.point for moment in self.timeline.moments.values()]
        return VaeFrame(
            settings=trainer.settings,
            data=facts(trainer.dataset),
            steps=trainer.steps,
            epoch=trainer.epoch,
            progress=trainer.progress,
            curves=curves(trainer.history.curve(), marked),
            test_rows=len(trainer.curve_split),
            gaps=gap_curves(shown, exact=exact, rows=len(trainer.curve_split)),
            pictures=views.pictures(),
            spaces=spaces,
            equation=equation,
            moments=tuple(self.timeline.moments),
        )

    def _speed(self) -> float | None:
        """Return observations a second by the wall clock, so with all that the page costs."""
        now, seen = time.monotonic(), self.trainer.seen
        self._seen.append((now, seen))
        while len(self._seen) > 2 and self._seen[1][0] < now - SPEED_SECONDS:
            self._seen.popleft()
        then, seen_then = self._seen[0]
        return (seen - seen_then) / (now - then) if now > then else None


def make(
    settings: Settings | None = None,
    *,
    saved: bytes | None = None,
    extras: bytes | None = None,
    held: bytes | None = None,
    limits: SizeLimits | None = None,
) -> VaeJob:
    """Continue a saved run, or begin one with these settings.

    A new run's data is that of the saved `HeldTable` in `held`, or else bundled.
    """
    with for_the_visitor():
        earlier = None if saved is None else vae_core.read_run(saved)
        chosen = earlier.settings if earlier else settings or Settings()
        own = earlier.dataset if earlier else restore(held).dataset if held else None
        dataset = own or vae_core.load_dataset(chosen.dataset)
        if limits:
            limits.check(chosen, dataset.width, len(dataset.classes))
        trainer = Trainer.resume(earlier) if earlier else Trainer(chosen, dataset)
        return VaeJob(trainer, pickle.loads(extras) if extras else None)


def whole_run(source: Settings | bytes, seconds: float, notation: Notation) -> WholeRun:
    """Train a run with these settings, or open a saved one as it stands, for a static site."""
    job = make(saved=source) if isinstance(source, bytes) else make(source)
    trainer = job.trainer
    stopped = (trainer.diverged or "") if isinstance(source, bytes) else job.finish(seconds)
    written = notebook(trainer.settings, trainer.dataset, notation, public=True)
    return WholeRun(job.every_frame(), job.curves_csv(), written, stopped)


def hold(saved: bytes) -> HeldTable:
    """Hold a table. Coming through this module, it has the worker load torch before Start."""
    return restore(saved)
