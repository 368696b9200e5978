"""Inside the VAE: one observation's gap, and the latent space around it."""

import streamlit as st

from elbo_lab import links, prose
from vae_core import VaeError

with st.spinner("Loading the model…"):  # the server's first visitor here waits for torch
    from elbo_lab.inside import gap_view, latent_views, source, state

VIEWS = {
    "gap": ("The gap", gap_view.show),
    "plane": ("Latent space", latent_views.show_plane),
    "between": ("Interpolate", latent_views.show_between),
    "dimensions": ("KL per dimension", latent_views.show_dimensions),
}


def switch_view() -> None:
    state.change(view=st.session_state["inside.view"])


notices = st.container()
with notices:
    choice = state.read_link()

with st.container(horizontal=True, vertical_alignment="center"):
    st.session_state["inside.view"] = choice.view
    st.segmented_control(
        "View",
        list(VIEWS),
        format_func=lambda view: VIEWS[view][0],
        key="inside.view",
        on_change=switch_view,
        required=True,
        label_visibility="collapsed",
    )
    with st.container(
        horizontal=True, horizontal_alignment="right", vertical_alignment="center", gap="xsmall"
    ):
        run = source.choose(choice.run, notices)

try:
    VIEWS[choice.view][1](run, choice)
except VaeError as error:
    st.warning(prose.escape_markdown(str(error)))

with st.expander("About this run"):
    if source.is_bundled(run):
        st.markdown(f"It comes with the app, and was made by `{source.BUNDLED_COMMAND}`.")
    st.markdown(" ".join(map(prose.escape_markdown, run.dataset.notes)))
    links.page_link("train", "Train a run of your own, then come back to look inside it")
