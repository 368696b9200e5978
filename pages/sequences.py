"""Sequences: the graph says what an encoder must look at, and training bears it out."""

import streamlit as st

from elbo_lab.sequences import encoders, markup, pendulum, unrolled
from elbo_lab.widgets.layout import sections

st.html(markup.STYLE)
sections(
    "sequences_view",
    {
        "The graph": unrolled.show,
        "Five encoders": encoders.show,
        "Pendulum": pendulum.show,
    },
)
