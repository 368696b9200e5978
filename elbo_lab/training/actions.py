"""What the page's buttons do. A refusal becomes a message under the controls."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from elbo_lab import course
from elbo_lab.runs.job import JobError
from elbo_lab.runs.run import Run, Visitor
from elbo_lab.runs.session import service, visitor
from elbo_lab.training import choices
from elbo_lab.training.bench import Bench, card, names
from elbo_lab.training.limits import SizeLimits
from vae_core.settings import Settings, suggested_epochs


def bench(owner: Visitor | None = None) -> Bench:
    limits = course.current().limits
    size = SizeLimits(limits.parameters, limits.draws_per_step)
    return Bench(service(), owner or visitor(), size)


@contextmanager
def attempt(about: str = "") -> Iterator[Bench]:
    """Work on the visitor's bench, then tell them of a refusal or of kept runs that made room."""
    mine = bench()
    before = [run for run in (*mine.kept.values(), mine.current) if run and run.frame]
    named = dict(zip(before, names(before), strict=True)) if before else {}
    kept = set(mine.kept.values())
    try:
        yield mine
    except JobError as error:
        say(f"{about}{error}")
    if gone := [name for run, name in named.items() if run in kept - {*mine.owner.runs.values()}]:
        say(f"To make room, the oldest kept run was forgotten: {'; '.join(gone)}.")


def say(message: str) -> None:
    """Leave a message for the page, which has it in view from wherever the button was."""
    st.session_state.train_message = message


def prepare() -> list[Run]:
    with attempt() as mine:
        return mine.prepare(choices.chosen())
    return []


def demonstrate(all_settings: Sequence[Settings], note: str) -> None:
    """Start runs side by side, with a sentence on what to watch."""
    with attempt() as mine:
        mine.begin(all_settings)
        choices.choose(all_settings[-1])
        for run in mine.together():
            card(run).note = note
            service().start(run)
    st.session_state.train_demonstrations = False  # its menu would cover the picture


def load(saved: bytes, name: str) -> None:
    with attempt(f"{name} was not loaded. ") as mine:
        choices.choose(mine.load(saved))
    st.session_state.train_demonstrations = False


def load_upload() -> None:
    if file := st.session_state.train_run_file:
        load(file.getvalue(), file.name)


def read_table(label: str | None = None) -> None:
    if file := st.session_state.get("train_csv"):
        with attempt(f"{file.name} was not read. ") as mine:
            frame = mine.read_table(file.getvalue(), label).frame
            if frame and label is None:
                epochs = suggested_epochs(frame["train_rows"])
                choices.choose(replace(choices.chosen(), epochs=epochs))


def keep() -> None:
    with attempt() as mine:
        mine.keep()


def bring_back(slot: str) -> None:
    with attempt() as mine:
        if slot in mine.kept:
            choices.choose(mine.bring_back(slot))


def forget(slot: str) -> None:
    service().remove(visitor(), slot)
