"""Small pieces that the sections share."""

from pathlib import Path

import streamlit as st

from elbo_lab import assets
from elbo_lab.runs.job import Frame

STYLE = assets.style(Path(__file__).with_suffix(".css"))


def show(markup: str) -> None:
    """Show HTML of our own making. Unlike `st.html`, this keeps SVG and updates in place."""
    st.markdown(markup, unsafe_allow_html=True)


def progress(frame: Frame | None) -> str:
    return f"step {frame['steps']:,} of {frame['total']:,}" if frame else "step 0"
