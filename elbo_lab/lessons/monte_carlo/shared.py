"""The controls and the histogram that the Monte Carlo sections share."""

import streamlit as st

from elbo_lab.lessons import controls, figures
from elbo_lab.lessons.elbo import example
from elbo_lab.palette import Quantity
from vae_core.lessons import Gaussian
from vae_core.lessons.distributions import Array
from vae_core.lessons.monte_carlo import histogram

MOST_SAMPLES = 100
REPEATS = 2000
BINS = 81


def choose() -> tuple[int, Gaussian, int]:
    """L, q and the seed."""
    count, sliders, button = st.columns([1.6, 2.4, 1.1], gap="medium", vertical_alignment="center")
    with count:
        samples = controls.slider("Samples L", "mc_samples", (1, MOST_SAMPLES), 5, 1)
    with sliders:
        q = example.choose_q(("mc_mean", "mc_std"))
    with button:
        return samples, q, controls.seed("mc_seed")


def histogram_of(estimates: Array, low: float, high: float, quantity: Quantity) -> figures.Spec:
    centres, shares = histogram(estimates, low, high, BINS)
    return figures.bars(centres, shares, quantity)


def histogram_layout(
    title: str, low: float, high: float, top: float, exact: float, quantity: Quantity
) -> figures.Spec:
    """Axes for a histogram of estimates, with the exact value marked."""
    return {
        "bargap": 0.05,
        "showlegend": False,
        "xaxis": figures.axis(title, low, high),
        "yaxis": figures.axis(f"share of {REPEATS:,} estimates", 0, top, tickformat=".0%"),
        "shapes": [figures.rule(quantity, x=exact)],
        "annotations": [figures.label("exact", exact, 1, quantity, yref="paper")],
    }
