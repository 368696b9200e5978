"""One Gaussian cannot match two humps, and each direction of KL settles for something else."""

from functools import lru_cache

import numpy as np
import streamlit as st

from elbo_lab.components.plot import plot
from elbo_lab.lessons.kl.directions import FORWARD, REVERSE, TEX_P, TEX_Q, Direction
from elbo_lab.palette import PRIOR, P, Q
from elbo_lab.widgets import controls, figures, film
from elbo_lab.widgets.layout import Reading, notes, number, readout
from vae_core.lessons import Gaussian
from vae_core.lessons.divergence import integrated_kl
from vae_core.lessons.fitting import TWO_HUMPS, fit, forward_kl, reverse_kl, sits_on_one_hump

S = np.linspace(-6, 6, 241)
USED_BY = {FORWARD: "as in maximum likelihood", REVERSE: "as in a VAE’s encoder"}


def show() -> None:
    st.markdown(
        rf"No Gaussian ${TEX_Q}$ can match this ${TEX_P}$. Make each KL as small as you can by "
        "hand, then let an optimiser for each direction carry on from there."
    )
    _explore()
    notes(
        "**Maximum likelihood** minimises KL(p‖q), with the data as p: a model is punished for "
        "any data that it misses. **The encoder** minimises KL(q‖p), with the true posterior as "
        "p, because that direction needs draws only from q. The price is that q may leave out "
        "part of the posterior.",
        "Start at μ = −1. Which hump does KL(q‖p) pick now?",
        "Start near μ = 0 with σ = 1: KL(q‖p) lands in a wide local minimum, worse than a hump.",
        "Look for a start that changes where KL(p‖q) ends.",
    )


@st.fragment
def _explore() -> None:
    left, right = st.columns([3, 1], gap="large", vertical_alignment="center")
    with left:
        keys = ("fit_mean", "fit_std")
        start = controls.gaussian("q", keys, Gaussian(1.0, 1.0), reach=4.0, widths=(0.2, 3.0))
    with right:
        optimising = controls.switch("**Run both optimisers**", "fit_optimise")
    paths = _paths(start) if optimising else {FORWARD: [start], REVERSE: [start]}

    def draw(frame: int) -> None:
        for column, (direction, path) in zip(
            st.columns(2, gap="large"), paths.items(), strict=True
        ):
            q = path[min(frame, len(path) - 1)]
            with column:
                _panel(direction, start, q)
                arrived = optimising and frame >= len(path) - 1
                st.markdown(_verdict(direction, q) if arrived else _hint(direction))

    film.play("two-humps", (start, optimising), max(map(len, paths.values())), draw)


@lru_cache(maxsize=256)
def _paths(start: Gaussian) -> dict[Direction, list[Gaussian]]:
    return {FORWARD: fit(forward_kl, TWO_HUMPS, start), REVERSE: fit(reverse_kl, TWO_HUMPS, start)}


def _panel(direction: Direction, start: Gaussian, q: Gaussian) -> None:
    kl = integrated_kl(*direction.order(TWO_HUMPS, q))  # type: ignore[arg-type]
    readout(
        Reading(direction.first, kl, f"{direction.name}, {USED_BY[direction]}"),
        Reading(Q, f"μ = {number(q.mean, 2)}, σ = {number(q.std, 2)}"),
    )
    traces = [figures.area(S, TWO_HUMPS.density(S), P), figures.curve(S, q.density(S), Q)]
    if q != start:
        traces.append(figures.curve(S, start.density(S), PRIOR, "your start", "dot"))
    plot(
        f"two-humps-{direction.first.key}",
        traces,
        {"xaxis": figures.axis("s", S[0], S[-1]), "yaxis": figures.axis("density", 0, 0.9)},
        height=figures.HEIGHT,
        description=f"The two humps of p, and the Gaussian q that is judged by {direction.name}",
    )


def _hint(direction: Direction) -> str:
    one, other = direction.first.name, direction.second.name
    return f"{direction.name} is large if {one} has mass where {other} has almost none."


def _verdict(direction: Direction, q: Gaussian) -> str:
    if direction == FORWARD:
        return "**It covers both humps**, by taking on the mean and variance of p."
    if sits_on_one_hump(TWO_HUMPS, q):
        return "**It picks one hump**, and ignores the other."
    return "**It is stuck in the wide local minimum.** Start further from 0 to reach a hump."
