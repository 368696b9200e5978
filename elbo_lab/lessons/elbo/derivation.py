"""The derivation of the bound, a line at a time, with every term's present value."""

import math
from dataclasses import dataclass
from itertools import accumulate

import streamlit as st

from elbo_lab.components.plot import plot
from elbo_lab.lessons.elbo import example
from elbo_lab.palette import ELBO, EVIDENCE, GAP, KL, PRIOR, RECONSTRUCTION, Quantity
from elbo_lab.widgets import controls, figures
from elbo_lab.widgets.layout import Reading, notes, number, readout
from vae_core.lessons.bound import derivation


@dataclass(frozen=True)
class Term:
    quantity: Quantity
    name: str
    formula: str
    subtracted: bool = False


_GAP = Term(GAP, "gap", r"\mathrm{KL}(q \,\|\, p(s|o))")
LINES = {
    "Start from the evidence.": [Term(EVIDENCE, "log p(o)", r"\log p(o)")],
    "It does not depend on s, so averaging over q changes nothing.": [
        Term(EVIDENCE, "E[log p(o)]", r"\mathbb{E}_q[\log p(o)]")
    ],
    "Product rule: p(o) = p(o,s) / p(s|o).": [
        Term(PRIOR, "E[log p(o,s)]", r"\mathbb{E}_q[\log p(o,s)]"),
        Term(PRIOR, "−E[log p(s|o)]", r"\mathbb{E}_q[\log p(s|o)]", subtracted=True),
    ],
    "Add and subtract log q.": [
        Term(GAP, "first term", r"\mathbb{E}_q[\log q - \log p(s|o)]"),
        Term(ELBO, "second term", r"\mathbb{E}_q[\log p(o,s) - \log q]"),
    ],
    "The first term is a KL, the **gap**. Call the second the **ELBO**.": [
        _GAP,
        Term(ELBO, "ELBO", r"\mathcal{L}(\theta, \phi; o)"),
    ],
    "p(o,s) = p(o|s) p(s) splits the ELBO into its two terms.": [
        _GAP,
        Term(RECONSTRUCTION, "reconstruction", r"\mathbb{E}_q[\log p(o|s)]"),
        Term(KL, "−KL to prior", r"\mathrm{KL}(q \,\|\, p(s))", subtracted=True),
    ],
}


def show() -> None:
    _explore()
    notes(
        r"Here $p$ is the model $p_\theta$ and $q$ is $q_\phi(s|o)$. Nothing was assumed about "
        r"$q$, so line 5 holds for every one. A KL is never negative, and so "
        r"$\mathcal{L} \le \log p_\theta(o)$: that is the bound. The ELBO is the part that can be "
        "computed without knowing the posterior.",
        "On line 5, move μ. Both terms change; by how much does their sum?",
        "On line 6, find the two terms that add up to the ELBO of line 5.",
    )


@st.fragment
def _explore() -> None:
    opening = st.empty()
    stepper, sliders, decoder = st.columns([2.4, 2, 1], gap="medium", vertical_alignment="center")
    lines, picture = st.columns([5, 2], gap="medium")
    with stepper:
        shown = _choose_line()
    with sliders:
        q = example.choose_q()
    with decoder:
        kind = example.choose_decoder()
    model, o = example.choose_model(kind)
    opening.markdown(
        f"{example.describe(model, o)} Each line rewrites the one before, so its terms change "
        "and its total cannot."
    )

    steps = list(zip(LINES.items(), derivation(model, o, q), strict=True))[:shown]
    with lines.container(key="derivation"):
        for place, ((rule, terms), values) in enumerate(steps):
            reason, formula, total = st.columns([3, 4.7, 1.1], vertical_alignment="center")
            reason.markdown(f"**{place + 1}.** {rule}")
            equals = "=" if place else r"\phantom{=}\;"
            formula.markdown(f"${equals}{_formula(terms, values)}$")
            with total:
                readout(Reading(EVIDENCE, math.fsum(values), "total"))
    with picture:
        (_, terms), values = steps[-1]
        _waterfall(terms, values)


def _choose_line() -> int:
    slider, button = st.columns([3, 2], vertical_alignment="center")
    with slider:
        line = controls.slider("Line", "line", (1, len(LINES)), 1, 1)
    label, following = ("Next line", line + 1) if line < len(LINES) else ("Start over", 1)
    button.button(
        label, key="next-line", type="primary", on_click=controls.assign, kwargs={"line": following}
    )
    return line


def _formula(terms: list[Term], values: tuple[float, ...]) -> str:
    pieces = []
    for term, value in zip(terms, values, strict=True):
        shown = number(-value if term.subtracted else value).replace("−", "-")
        braced = term.quantity.tex(rf"\underbrace{{{term.formula}}}_{{\textstyle {shown}}}")
        pieces.append(("-" if term.subtracted else "+") + braced)
    return "".join(pieces).removeprefix("+")


def _waterfall(terms: list[Term], values: tuple[float, ...]) -> None:
    levels = list(accumulate(values, initial=0.0))
    reach = figures.room_for(max(map(abs, levels)), 4)
    moves = zip(terms, levels, levels[1:], strict=False)
    arrows = {"textposition": "inside", "insidetextanchor": "end", "textangle": 0, "width": 0.6}
    ceiling = {"name": EVIDENCE.name, "showlegend": True}
    plot(
        "derivation-terms",
        [
            figures.spans([term.name], [start], [end], term.quantity)
            | arrows
            | {"text": "▲" if end > start else "▼", "showlegend": False}
            for term, start, end in moves
        ],
        {
            "barmode": "overlay",
            "showlegend": True,
            "xaxis": {"range": [-0.5, 2.5], "tickangle": 0},
            "yaxis": figures.axis("running total, nats", -1.1 * reach, 1.1 * reach),
            "shapes": [figures.rule(EVIDENCE, y=levels[-1]) | ceiling],
        },
        height=380,
        description="The terms of this line, laid end to end from 0, arrive at log p(o)",
    )
