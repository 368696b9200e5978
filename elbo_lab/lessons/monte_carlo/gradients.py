"""Why reparameterise: two unbiased estimates of one gradient, and their spreads."""

import streamlit as st

from elbo_lab import links
from elbo_lab.components.plot import plot
from elbo_lab.lessons import controls, figures
from elbo_lab.lessons.elbo.example import MODEL, OBSERVATION
from elbo_lab.lessons.layout import Reading, notes, number, readout
from elbo_lab.lessons.monte_carlo import shared
from elbo_lab.palette import EVIDENCE, PRIOR, RECONSTRUCTION, Quantity
from vae_core.lessons.distributions import Array
from vae_core.lessons.monte_carlo import Estimator, reparameterised, score_function


def show() -> None:
    st.markdown(
        "Training needs the *gradient* of reconstruction with respect to q. Here are two ways "
        f"to estimate it from L draws, each tried {shared.REPEATS:,} times."
    )
    samples, q, seed = shared.choose()
    left, right = st.columns(2, gap="large")
    verdict, switch = st.columns([3, 1], gap="large")
    with switch:
        by_std = controls.switch("Gradient in σ instead of μ", "mc_by_std")
    smooth = reparameterised(MODEL, OBSERVATION, q, by_std=by_std)
    rough = score_function(MODEL, OBSERVATION, q, by_std=by_std)

    # One range for both histograms, which L does not change.
    exact, reach = smooth.expectation, 1.5 * max(smooth.spread(1), rough.spread(1))
    span = (exact - reach, exact + reach)
    estimates = [each.repeat(samples, shared.REPEATS, seed)[-1] for each in (smooth, rough)]
    traces = [
        shared.histogram_of(values, *span, quantity)
        for values, quantity in zip(estimates, (RECONSTRUCTION, PRIOR), strict=True)
    ]
    top = figures.room_for(max(trace["y"].max() for trace in traces), 0.13)
    symbol = "σ" if by_std else "μ"
    with left:
        _readings("reparameterised", RECONSTRUCTION, estimates[0], smooth)
        title = f"reparameterised estimate of the gradient in {symbol}"
        _histogram("reparameterised", traces[0], title, span, top, exact)
    with right:
        _readings("score function", PRIOR, estimates[1], rough)
        title = f"score-function estimate of the gradient in {symbol}"
        _histogram("score-function", traces[1], title, span, top, exact)
    ratio = rough.spread(1) / smooth.spread(1)
    verdict.markdown(
        f"Both are centred on the exact gradient. The score function’s spread is **{ratio:,.1f} "
        f"times** as large, so it needs **{ratio**2:,.0f} times** the draws to be as steady."
    )
    notes(
        "**Reparameterising** writes a draw as s = μ + σ·ε, so the gradient flows through it: "
        r"$\frac{\partial}{\partial s} \log p(o|s) \cdot \frac{\partial s}{\partial \phi}$. The "
        "decoder says which way s should move. The **score function** holds the draw still and "
        r"uses $\log p(o|s) \cdot \frac{\partial}{\partial \phi} \log q(s)$. The decoder says only "
        "how good s was, and the direction has to emerge from many draws.",
        "Set L = 1. Which estimate would you rather take a step along?",
        "Make σ small. One estimate becomes almost exact, and the other gets worse.",
    )
    links.page_link("train", "That is every part of a VAE. **Now train a real one →**")


def _readings(name: str, quantity: Quantity, estimates: Array, estimator: Estimator) -> None:
    readout(
        Reading(quantity, estimates.std(ddof=1), f"{name}: spread"),
        Reading(quantity, estimates.mean(), "mean"),
        "≈",
        Reading(EVIDENCE, estimator.expectation, "exact gradient"),
    )


def _histogram(
    key: str, trace: figures.Spec, title: str, span: tuple[float, float], top: float, exact: float
) -> None:
    plot(
        f"gradients-{key}",
        [trace],
        shared.histogram_layout(title, *span, top, exact, EVIDENCE),
        height=figures.HEIGHT,
        description=f"A histogram of the {title}, centred on the exact value {number(exact)}",
    )
