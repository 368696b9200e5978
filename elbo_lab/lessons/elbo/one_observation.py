"""Move q, and the ELBO and the gap trade places under a log p(o) that stays where it is."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from elbo_lab import lecture
from elbo_lab.components.plot import plot
from elbo_lab.lessons.elbo import example
from elbo_lab.palette import ELBO, EVIDENCE, GAP, KL, PRIOR, RECONSTRUCTION, P, Q
from elbo_lab.widgets import controls, figures, film
from elbo_lab.widgets.layout import Reading, notes, number, readout
from vae_core.lessons import Bound, Gaussian, LinearGaussian, bound
from vae_core.lessons.learning import least_gap, optimise_q
from vae_core.lessons.models import Model

S = np.linspace(-4, 4, 321)
DEPTH = 4  # nats shown below log p(o)
CLIMB = "elbo:climb"


def show() -> None:
    _explore()
    notes(
        "The **gap** is a KL, so it is never negative, and the **ELBO** (evidence lower bound) "
        "never exceeds log p(o). A real model’s gap is out of reach, but its ELBO is not, and "
        "a q that raises one lowers the other. **Reconstruction** pulls q towards the s that "
        "explain o; the **KL to prior** holds it back. The posterior is their best compromise.",
        "Drag μ away, then press **Optimise φ**. What happens to log p(o)?",
        "Make q the prior (μ = 0, σ = 1). One KL is now 0; is the other?",
        "Switch to the nonlinear decoder and optimise: s and −s now explain o equally well.",
        watch_out="There are two KL terms: the *gap* is to the posterior, the *KL to prior* is "
        "part of the ELBO. And reconstruction is a log-likelihood, not an error: higher is better.",
    )


@st.fragment
def _explore() -> None:
    opening = st.empty()
    sliders, button, decoder = st.columns([3.4, 0.8, 1], gap="medium", vertical_alignment="bottom")
    picture = st.container()
    with sliders:
        q = example.choose_q()
    with decoder:
        kind = example.choose_decoder()
    model, o = example.choose_model(kind)
    button.button("Optimise φ", type="primary", on_click=_optimise, args=(model, o, q))
    opening.markdown(
        f"{example.describe(model, o)} What was s? Move your guess ${Q.tex('q')}$, whose "
        f"parameters are φ = (μ, σ), towards the true posterior ${P.tex('p(s|o)')}$."
    )

    path = _path_to(model, o, q)
    with picture:
        film.play("bound", path, len(path), lambda frame: _draw(model, o, path[frame]))
    equations = (lecture.BOUND, lecture.TERMS)
    for column, equation in zip(picture.columns(2, gap="large"), equations, strict=True):
        column.markdown(f"${equation}$", text_alignment="center")


def _optimise(model: Model, o: float, start: Gaussian) -> None:
    """Put the sliders at the end of the climb, and keep the way there to be played."""
    *way, top = optimise_q(model, o, start)
    top = Gaussian(round(top.mean, 4) + 0.0, round(top.std, 4))
    controls.assign(mu=top.mean, sigma=top.std)
    st.session_state[CLIMB] = (model, o, [*way, top])


def _path_to(model: Model, o: float, q: Gaussian) -> Sequence[Gaussian]:
    """The optimiser's way to q, or q alone once the visitor has moved something."""
    match st.session_state.get(CLIMB):
        case (climbed, seen, list(path)) if (climbed, seen, path[-1]) == (model, o, q):
            return path
    st.session_state.pop(CLIMB, None)
    return [q]


def _draw(model: Model, o: float, q: Gaussian) -> None:
    parts = bound(model, o, q)
    left, right = st.columns(2, gap="large")
    with left:
        elbo = Reading(ELBO, parts.elbo)
        readout(Reading(EVIDENCE, parts.log_evidence), "=", elbo, "+", Reading(GAP, parts.gap))
        _densities(model, o, q)
    with right:
        reconstruction = Reading(RECONSTRUCTION, parts.reconstruction)
        readout(elbo, "=", reconstruction, "−", Reading(KL, parts.kl_to_prior))
        _bars(parts)
    st.markdown(_verdict(model, o, parts.gap))


def _densities(model: Model, o: float, q: Gaussian) -> None:
    posterior = model.posterior_density(o, S)
    plot(
        "bound-densities",
        [
            figures.curve(S, model.prior.density(S), PRIOR, "prior", "dot"),
            figures.area(S, posterior, P, "true posterior"),
            figures.curve(S, q.density(S), Q),
        ],
        {
            "xaxis": figures.axis("s", S[0], S[-1]),
            "yaxis": figures.axis("density", 0, 2.1 * posterior.max()),
        },
        height=figures.HEIGHT,
        description="The prior, the true posterior and q, as densities over s",
    )


def _bars(parts: Bound) -> None:
    """Two ways to the same ELBO: down from log p(o) by the gap, and down from 0 by its terms."""
    floor = parts.log_evidence - DEPTH
    elbo = max(parts.elbo, floor)
    reconstruction = max(parts.reconstruction, floor)
    columns = ("ELBO + gap", "the ELBO’s two terms")
    traces = [
        figures.spans(columns[:1], [floor], [elbo], ELBO),
        figures.spans(columns[:1], [elbo], [parts.log_evidence], GAP),
        figures.spans(columns[1:], [0], [reconstruction], RECONSTRUCTION),
        figures.spans(columns[1:], [reconstruction], [elbo], KL),
    ]
    inside = {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0, "width": 0.5}
    in_sight = parts.elbo > floor + 0.5
    plot(
        "bound-bars",
        [trace | inside | {"text": trace["name"]} for trace in traces],
        {
            "barmode": "overlay",
            "legend": {"traceorder": "normal"},
            "uniformtext": {"mode": "hide", "minsize": 11},
            "xaxis": {"range": [-0.5, 1.5]},
            "yaxis": figures.axis("nats (higher is better)", floor, 0),
            "shapes": [
                figures.rule(EVIDENCE, y=parts.log_evidence) | {"layer": "below"},
                figures.rule(ELBO, y=elbo) | {"layer": "below"},
            ],
            "annotations": [
                figures.label("log p(o)", 0.5, parts.log_evidence, EVIDENCE),
                figures.label("ELBO", 0.5, elbo, ELBO, yanchor="top")
                if in_sight
                else figures.label("ELBO ↓", 0.5, elbo, ELBO),
            ],
        },
        height=figures.HEIGHT,
        description="The ELBO and the gap stack up to log p(o). Beside them, reconstruction and "
        "the KL to the prior lead from 0 down to the ELBO",
    )


def _verdict(model: Model, o: float, gap: float) -> str:
    if isinstance(model, LinearGaussian):
        exact = model.posterior(o)
        posterior = f"μ = {number(exact.mean, 2)}, σ = {number(exact.std, 2)}"
        if gap < 5e-5:
            return (
                f"**The gap is closed:** q is the posterior ({posterior}), and the bound is tight."
            )
        return f"This posterior is a Gaussian ({posterior}), so q can close the gap completely."
    least = least_gap(model, o)
    if gap - least < 5e-5:
        return f"**This is the best Gaussian, and a gap of {number(least)} remains.**"
    return (
        f"This posterior is no Gaussian: even the best q leaves a gap of {number(least)}. "
        "If the optimiser stops short of that, start it from another μ."
    )
