"""Which run the page looks into: the visitor's own, the bundled one, or one of the course's."""

from pathlib import Path

import streamlit as st

from elbo_lab import course
from elbo_lab.inside import state
from elbo_lab.inside.specimen import Specimen, open_run
from elbo_lab.prose import escape_markdown
from elbo_lab.runs.controls import FORGOTTEN
from elbo_lab.runs.job import JobError
from elbo_lab.runs.session import lost_slots
from elbo_lab.training.current import SLOT, CurrentRun, current_run
from vae_core import VaeError

BUNDLED_FILE = Path(__file__).with_name("bundled.safetensors")
BUNDLED_COMMAND = "elbo-lab train --epochs 20 --seed 0"
OWN, BUNDLED = "own", "bundled"
TITLES = {OWN: "Your run", BUNDLED: "Bundled run"}
MENU, SNAPSHOT = "inside.menu", "inside.snapshot"


def choose(wanted: str, notices: "st.delta_generator.DeltaGenerator") -> Specimen:
    """Show the menu of runs and open the chosen one, or the bundled run if that fails."""
    own = current_run()
    files = {BUNDLED: BUNDLED_FILE} | {run.title: run.file for run in course.current().runs}
    names = [OWN, *files] if own else list(files)
    name = wanted if wanted in names else names[0]
    if wanted in ("", OWN) and SLOT in lost_slots():
        notices.warning(f"{FORGOTTEN} Here is the bundled run instead.")
    if wanted not in ("", OWN, name):
        notices.warning(f"There is no run called “{escape_markdown(wanted)}” here.")

    try:
        run = _snapshot(own) if own and name == OWN else _from_file(files[name])
    except (VaeError, JobError) as error:
        notices.warning(f"{escape_markdown(str(error))} Here is the bundled run instead.")
        name, run = BUNDLED, _from_file(BUNDLED_FILE)

    st.caption(_describe(run), width="content")
    if own and name == OWN and own.training:
        st.button("Take the latest weights", on_click=_forget_snapshot)
    st.session_state[MENU] = name
    st.selectbox(
        "Run",
        names,
        format_func=lambda option: TITLES.get(option, option),
        key=MENU,
        on_change=lambda: state.change(run=st.session_state[MENU]),
        label_visibility="collapsed",
        width=300 if course.current().runs else 170,
    )
    return run


@st.cache_resource(show_spinner=False)
def _from_file(file: Path) -> Specimen:
    return open_run(file.read_bytes())


def _snapshot(own: CurrentRun) -> Specimen:
    """The visitor's run. While it trains we keep one moment of it, so that pictures hold still."""
    taken_from, run = st.session_state.get(SNAPSHOT, (None, None))
    if taken_from != own.id or (not own.training and run.steps != own.steps):
        run = open_run(own.saved())
        st.session_state[SNAPSHOT] = own.id, run
    assert isinstance(run, Specimen)
    return run


def _forget_snapshot() -> None:
    st.session_state.pop(SNAPSHOT, None)


def _describe(run: Specimen) -> str:
    settings = run.settings
    parts = [run.dataset.title, f"latent size {settings.latent}"]
    if settings.autoencoder:
        parts.append("plain auto-encoder")
    elif settings.beta != 1:
        parts.append(f"β = {settings.beta:g}")
    parts.append(f"epoch {round(run.epoch, 2):g}" if run.steps else "untrained")
    return " · ".join(parts)


def is_bundled(run: Specimen) -> bool:
    return run is _from_file(BUNDLED_FILE)
