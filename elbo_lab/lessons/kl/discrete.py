"""KL as a sum over three outcomes."""

import math

import streamlit as st

from elbo_lab.components.plot import plot
from elbo_lab.lessons.kl.directions import FORWARD, REVERSE, TEX_P, TEX_Q, Direction
from elbo_lab.palette import P, Q, Quantity
from elbo_lab.widgets import controls, figures
from elbo_lab.widgets.layout import Reading, notes, number, readout
from vae_core.lessons.divergence import discrete_kl, discrete_terms, normalise

OUTCOMES = ("A", "B", "C")
WORKED = {"p1": 5.0, "p2": 4.0, "p3": 1.0, "q1": 3.0, "q2": 3.0, "q3": 3.0}
TALLEST = 0.8  # a larger term is cut off here; its label still gives its value
HEIGHT = 250


def show() -> None:
    st.markdown(
        rf"How badly does ${TEX_Q}$ describe outcomes that really follow ${TEX_P}$? "
        rf"$\mathrm{{KL}}({TEX_P} \,\|\, {TEX_Q}) = \sum {TEX_P} \log({TEX_P}/{TEX_Q})$, "
        "with one term for each outcome. Move a weight, and its share of the probability follows."
    )
    _explore()
    notes(
        "A term is **positive** where the second distribution expects an outcome too seldom, and "
        "**negative** where it expects it too often. The positive ones always win: KL is never "
        "negative, and is 0 exactly when p = q. Logarithms are natural, so the unit is the *nat*.",
        "Try to make a total negative.",
        "Set one weight of q to 0. Why is only one direction infinite?",
        "Find p and q that differ, yet have the same KL in both directions.",
        watch_out="KL is not a distance: KL(p‖q) and KL(q‖p) are different numbers. "
        "The first argument is the one that you average over.",
    )


@st.fragment
def _explore() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        p = _distribution(P)
    with right:
        q = _distribution(Q)
    if p and q:
        both, forward, reverse = st.columns(3, gap="medium")
        with both:
            _probabilities(p, q)
        with forward:
            _terms(FORWARD, p, q)
        with reverse:
            _terms(REVERSE, p, q)
    _shortcuts()


def _distribution(quantity: Quantity) -> list[float] | None:
    weights = []
    for place, column in enumerate(st.columns(len(OUTCOMES), wrap=False)):
        key = f"{quantity.name}{place + 1}"
        with column:
            label = f"Weight of {OUTCOMES[place]} in {quantity.name}"
            weights.append(controls.slider(label, key, (0.0, 10.0), WORKED[key], 0.1))
    try:
        return normalise(weights)
    except ValueError as error:
        st.info(f"{quantity.name} is not a distribution yet. {error}")
        return None


def _probabilities(p: list[float], q: list[float]) -> None:
    pairs = ((P, p), (Q, q))
    readout(*(Reading(who, ", ".join(f"{x:.2f}" for x in values)) for who, values in pairs))
    named = {"textposition": "outside", "cliponaxis": False}
    plot(
        "discrete-distributions",
        [figures.bars(OUTCOMES, values, who) | named | {"text": who.name} for who, values in pairs],
        {"yaxis": figures.axis("probability", 0, 1), "showlegend": False},
        height=HEIGHT,
        description="The probabilities that p and q give to the outcomes A, B and C",
    )


def _terms(direction: Direction, p: list[float], q: list[float]) -> None:
    first, second = direction.order(p, q)
    terms = discrete_terms(first, second)
    readout(Reading(direction.first, discrete_kl(first, second), direction.name))
    labels = [number(term) + (" ↑" if TALLEST < term < math.inf else "") for term in terms]
    trace = figures.bars(OUTCOMES, [min(term, TALLEST) for term in terms], direction.first)
    trace["marker"]["pattern"] = {"shape": ["/" if term < 0 else "" for term in terms]}
    plot(
        f"discrete-terms-{direction.first.key}",
        [trace | {"text": labels, "textposition": "outside", "cliponaxis": False}],
        {"yaxis": figures.axis(direction.term, -0.55, TALLEST)},
        height=HEIGHT,
        description=f"The terms of {direction.name}: {', '.join(labels)}",
    )
    st.caption(_reasons(direction, first, second))


def _reasons(direction: Direction, first: list[float], second: list[float]) -> str:
    """Why a term is 0 or ∞, where a probability is 0."""
    one, other = direction.first.name, direction.second.name
    reasons = []
    for outcome, a, b in zip(OUTCOMES, first, second, strict=True):
        if a == 0:
            reasons.append(f"**{outcome} counts 0:** it never happens under {one}.")
        elif b == 0:
            reasons.append(f"**{outcome} gives ∞:** {one} can give it, {other} rules it out.")
    return " ".join(reasons) or f"The three terms add up to {direction.name}."


def _shortcuts() -> None:
    p, q = ([st.session_state[f"{name}{place}"] for place in (1, 2, 3)] for name in "pq")
    with st.container(horizontal=True):
        for label, weights in (("Make q equal p", p + p), ("Swap p and q", q + p)):
            st.button(
                label, on_click=controls.assign, kwargs=dict(zip(WORKED, weights, strict=True))
            )
        st.button("Back to the worked example", on_click=controls.assign, kwargs=WORKED)
