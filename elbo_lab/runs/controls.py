"""Start, Pause, Step and Reset, and the part of a page that follows a run.

A page with one run needs two calls:

    recipe = Recipe("package.module:Job", {"noise": noise})
    controls.buttons("pendulum", recipe)
    controls.live("pendulum", draw, preview=recipe)
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait

import streamlit as st

from elbo_lab import prose
from elbo_lab.runs import pace
from elbo_lab.runs.job import Frame, Recipe
from elbo_lab.runs.run import Run, State
from elbo_lab.runs.session import lost_slots, service, visitor

PATIENCE = 1.0  # seconds that a page waits for the worker before it goes on without it
FORGOTTEN = "Your run was lost: the server restarted, or this tab was away for too long."


def current(slot: str) -> Run | None:
    return visitor().runs.get(slot)


def buttons(slot: str, recipe: Recipe) -> Run | None:
    """Show the four buttons for the run in a slot, which Start or Step makes from the recipe."""

    def prepare() -> list[Run]:
        return [current(slot) or service().open(visitor(), slot, recipe)]

    run = current(slot)
    button_row(slot, [run] if run else [], prepare)
    show_trouble(slot)
    if run and run.recipe != recipe:
        st.info("This run keeps the settings it began with. Press Reset to use the new ones.")
    return run


def button_row(
    slot: str, runs: Sequence[Run], prepare: Callable[[], Sequence[Run]], *, anew: bool = False
) -> None:
    """Show the four buttons for runs that train together; Reset removes the one in `slot`.

    `prepare` returns the runs to start or step, making them if need be. `anew` says that it
    would make new ones, so that Start is of use whatever state the present ones are in.
    """

    def start() -> None:
        for run in prepare():
            service().start(run)

    def step() -> None:
        for run in prepare():
            service().step(run)
            run.settle(PATIENCE)

    def pause() -> None:
        for run in runs:
            service().pause(run)
            run.settle(PATIENCE)

    def reset() -> None:
        pause()
        service().remove(visitor(), slot)
        lost_slots().discard(slot)

    states = {run.state for run in runs}
    active = any(run.active for run in runs)
    can_start = anew or not runs or State.PAUSED in states
    actions = (
        ("Start", start, can_start, ":material/play_arrow:"),
        ("Pause", pause, active, ":material/pause:"),
        ("Step", step, can_start or active, ":material/skip_next:"),
        ("Reset", reset, bool(runs) or slot in lost_slots(), ":material/replay:"),
    )
    with st.container(horizontal=True, width="content", gap="xsmall"):
        for label, action, enabled, icon in actions:
            st.button(
                label,
                key=f"{slot}_{label.lower()}",
                on_click=action,
                disabled=not enabled,
                icon=icon,
                type="primary" if label == "Start" else "secondary",
            )


def show_trouble(slot: str) -> None:
    """Say so if the slot's run was stopped or lost."""
    run = current(slot)
    if run and run.message:
        st.warning(prose.escape_markdown(run.message))
    elif slot in lost_slots():
        st.warning(FORGOTTEN)


def status(run: Run | None) -> str:
    """Say in a few words what a run is doing."""
    if run is None:
        return "Ready: press Start"
    if run.state is State.QUEUED:
        place = service().place(run)
        return f"Waiting for a turn: number {place} in the queue" if place else "On hold"
    if run.state is State.RUNNING:
        return "Training" if run.frame else "Starting…"
    return run.state.value.capitalize()


def preview_frame(recipe: Recipe) -> Frame | None:
    """Return what a job looks like before its first step, once a worker has made it."""
    future = _preview(recipe)
    return future.result() if future.done() and not future.exception() else None


def _preview(recipe: Recipe) -> Future[Frame]:
    """The session holds on to its own, since a hall can want more than the service keeps."""
    future: Future[Frame] | None
    held, future = st.session_state.get("run_preview", (None, None))
    if future is None or held != recipe or (future.done() and future.exception()):
        future = service().preview(recipe)
        st.session_state.run_preview = recipe, future
        if held:  # a setting has changed: the old picture stays if the new one is quick
            wait([future], PATIENCE)
    return future


def live(slot: str, draw: Callable[[Frame | None], None], *, preview: Recipe | None = None) -> None:
    """Show the status of a slot's run and call `draw` with its newest frame, as often as needed.

    Before Start the frame is that of `preview`. It is None while there is none yet.
    """
    run = current(slot)

    def show() -> None:
        st.caption(status(run))
        draw((run.frame if run else None) or (preview_frame(preview) if preview else None))

    follow(show, [run] if run else [], preview=None if run else preview)


def follow(show: Callable[[], None], runs: Sequence[Run], *, preview: Recipe | None = None) -> None:
    """Call `show` now and then again while the runs move. A change of state reruns the page."""

    def pace_now() -> float | None:
        previewing = preview is not None and not _preview(preview).done()
        return pace.interval(service(), visitor(), runs, previewing=previewing)

    def phase() -> list[tuple[State, bool]]:
        return [(run.state, run.settled) for run in runs]

    drawn, interval = phase(), pace_now()
    first = True

    @st.fragment(run_every=pace.staggered(interval))
    def refresh() -> None:
        nonlocal first
        if not first and (phase() != drawn or pace.outdated(interval, pace_now())):
            st.rerun()
        first = False
        show()

    refresh()
