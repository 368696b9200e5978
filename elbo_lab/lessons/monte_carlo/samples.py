"""One estimate of the ELBO, draw by draw."""

import numpy as np
import streamlit as st

from elbo_lab.components.plot import figure
from elbo_lab.lessons.elbo.example import MODEL, OBSERVATION, describe
from elbo_lab.lessons.monte_carlo import shared
from elbo_lab.palette import ELBO, EVIDENCE, RECONSTRUCTION, Q
from elbo_lab.widgets import figures, picture
from elbo_lab.widgets.layout import Reading, notes, number, readings
from elbo_lab.widgets.picture import Part, Picture, row
from vae_core.lessons import Gaussian, bound
from vae_core.lessons.monte_carlo import Draws, draw


def show() -> None:
    st.markdown(
        f"{describe(MODEL, OBSERVATION)} Reconstruction is an average over ${Q.tex('q')}$, so "
        "draws can estimate it: $"
        + RECONSTRUCTION.tex(r"\mathbb{E}_q[\log p(o|s)] \approx \frac1L \sum_l \log p(o|s^{(l)})")
        + "$."
    )
    _explore()
    notes(
        "Each draw starts as noise ε ~ N(0, 1), becomes a state s = μ + σ·ε, and is scored by the "
        "decoder. The **KL to prior** has a "
        "closed form and needs no draws. Taking it from the mean of the terms gives the estimate "
        r"$\tilde{\mathcal{L}}$ that stochastic gradient ascent climbs. A real decoder is a "
        "network, and then this estimate is all there is.",
        "Set L = 1 and draw again a few times. A VAE usually trains on just that.",
        "Move μ and σ: the ε stay as they are, and every s follows.",
        "How often is the ELBO’s estimate above log p(o) = "
        f"{number(MODEL.log_evidence(OBSERVATION))}? Only the exact ELBO is a bound.",
        watch_out=r"Each term of the sum has its own draw $s^{(l)}$, though some notes drop the "
        r"index. And $\tilde{\mathcal{L}}$ is maximised: the *loss* is $-\tilde{\mathcal{L}}$.",
    )


@picture.fragment
def _explore() -> None:
    shared.choose()
    picture.show("samples", _picture)


def _picture(*, mc_samples: int, mc_mean: float, mc_std: float, mc_seed: int) -> Picture:
    q = Gaussian(mc_mean, mc_std)
    draws = draw(MODEL, OBSERVATION, q, mc_samples, mc_seed)
    exact = bound(MODEL, OBSERVATION, q)
    reconstruction = readings(
        Reading(RECONSTRUCTION, draws.reconstruction, "mean of the terms"),
        "≈",
        Reading(RECONSTRUCTION, exact.reconstruction, "exact reconstruction"),
    )
    elbo = readings(
        Reading(ELBO, draws.elbo, "estimate of the ELBO"),
        "≈",
        Reading(ELBO, exact.elbo, "exact ELBO"),
    )
    left = [reconstruction, _terms(q, draws, exact.reconstruction)]
    return [row(left, [elbo, _table(draws)], widths=(3, 2))]


def _terms(q: Gaussian, draws: Draws, exact: float) -> Part:
    reach = figures.room_for(abs(q.mean - 1) + 3 * q.std, 2.5)
    s = np.linspace(1 - reach, 1 + reach, 201)
    typical = MODEL.log_likelihood(OBSERVATION, q.from_noise(np.array([-3.0, 3.0])))
    depth = figures.room_for(-typical.min(), 9)
    ends = [s[0], s[-1]]
    return figure(
        [
            figures.area(s, q.density(s), Q) | {"yaxis": "y2"},
            figures.dots(draws.s, np.zeros_like(draws.s), Q, size=7) | {"yaxis": "y2"},
            figures.curve(s, MODEL.log_likelihood(OBSERVATION, s), EVIDENCE, "log p(o|s)", "dot"),
            figures.dots(draws.s, draws.terms, RECONSTRUCTION, "terms"),
            figures.curve(ends, [draws.reconstruction] * 2, RECONSTRUCTION, "their mean"),
            figures.curve(ends, [exact] * 2, RECONSTRUCTION, "exact", "dash"),
        ],
        {
            "xaxis": figures.axis("s", s[0], s[-1], anchor="y2", zeroline=False),
            "yaxis": figures.axis("nats (higher is better)", -1.03 * depth, 0, domain=[0.22, 1]),
            "yaxis2": {"domain": [0, 0.2], "visible": False},
        },
        height=figures.HEIGHT,
        description="Draws from q, the term of each, the terms’ mean and the exact value",
    )


def _table(draws: Draws) -> str:
    columns = {"noise ε": draws.epsilon, "s = μ + σ·ε": draws.s, "term log p(o|s)": draws.terms}
    head = "".join(f"<th>{title}</th>" for title in ("l", *columns))
    rows = (
        f"<tr><td>{place}</td>{''.join(f'<td>{number(value)}</td>' for value in values)}</tr>"
        for place, values in enumerate(zip(*columns.values(), strict=True), start=1)
    )
    return (
        f'<div class="draws" tabindex="0" role="region" aria-label="The draws" '
        f'style="height: {figures.HEIGHT}px"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table></div>"
    )
